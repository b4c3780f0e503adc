/* SPDX-License-Identifier: GPL-2.0 */
/* What a module's file says about itself. */
#ifndef PMEMUCTL_DOCTOR_MODINFO_H
#define PMEMUCTL_DOCTOR_MODINFO_H

#include <limits.h>

#include "tools/lib/base/error.h"

/* What the file does not have is empty. */
struct pmemu_modinfo {
	char path[PATH_MAX];
	/* Of the kernel that it was built for. */
	char release[65];
	/* Such as "PKCS#7". */
	char signature[16];
	/* The name and the serial number ("1A:2B") of the signing certificate. */
	char signer[128];
	char serial[128];
};

/*
 * module is a file's path, or a name that modprobe would look for under the
 * kernel release. ENOENT if that is no module; ENOEXEC if modinfo(8) is missing.
 */
int pmemu_modinfo_read(const char *release, const char *module,
		       struct pmemu_modinfo *info, struct pmemu_error *err);

#endif
