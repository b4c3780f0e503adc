/* SPDX-License-Identifier: GPL-2.0 */
/* The stored calibration: one file, which readers see whole or not at all. */
#ifndef PMEMU_CALIBRATION_STORE_H
#define PMEMU_CALIBRATION_STORE_H

#include "tools/lib/calibration/profile.h"

#define PMEMU_STORE_FILE "calibration.json"

/* $PMEMU_STATE_DIR, or /var/lib/pmemu. */
const char *pmemu_store_directory(void);

/* ENOENT if none is stored, EBADMSG if corrupt, EPROTONOSUPPORT if newer. */
int pmemu_store_load(const char *directory, struct pmemu_profile *profile,
		     struct pmemu_error *err);

/* Also ESTALE, with the reason, if it was not measured on @hardware. */
int pmemu_store_load_current(const char *directory,
			     const struct pmemu_hardware *hardware,
			     struct pmemu_profile *profile,
			     struct pmemu_error *err);

/* Whether pmemu_store_save() has the rights that it needs. */
bool pmemu_store_is_writable(const char *directory);

/*
 * Creates the directory if need be. There is no lock, which one user could hold
 * against another: of two writers the later wins.
 */
int pmemu_store_save(const char *directory, const struct pmemu_profile *profile,
		     struct pmemu_error *err);

#endif
