/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_BASE_REPLACE_H
#define PMEMU_BASE_REPLACE_H

#include <sys/types.h>

#include "tools/lib/base/error.h"

#define PMEMU_DRAFT_SUFFIX ".pmemu-draft"

struct pmemu_rights {
	mode_t mode;
	/* Given where the caller may. -1 keeps the caller's. */
	uid_t owner;
	gid_t group;
};

/*
 * Writes a draft beside path and renames it, so that a full disk or our death
 * leaves what was there. A path has one writer at a time.
 */
int pmemu_replace_file(const char *path, const void *bytes, size_t size,
		       const struct pmemu_rights *rights,
		       struct pmemu_error *err);

#endif
