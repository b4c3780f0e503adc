/* SPDX-License-Identifier: GPL-2.0 */
/* From a systemd unit to its cgroup. */
#ifndef PMEMU_SYS_SYSTEMD_H
#define PMEMU_SYS_SYSTEMD_H

#include "tools/lib/sys/cgroup.h"

#define PMEMU_UNIT_NAME_SIZE 256

/* Adds ".service" where systemctl would, and refuses units with no cgroup. */
int pmemu_unit_full_name(const char *text, char name[PMEMU_UNIT_NAME_SIZE],
			 struct pmemu_error *err);

/* Where systemd will put a unit of this slice; for a slice, name is slice. */
int pmemu_unit_place(const char *root, const char *slice, const char *name,
		     char path[PMEMU_CGROUP_SIZE], struct pmemu_error *err);

/* Asks systemd. The unit must exist, but need not be running. */
int pmemu_unit_cgroup(const char *text, char path[PMEMU_CGROUP_SIZE],
		      struct pmemu_error *err);

#endif
