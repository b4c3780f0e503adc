/* SPDX-License-Identifier: GPL-2.0 */
/* From what users call a cgroup to the "/a/b" that the module matches. */
#ifndef PMEMU_SYS_CGROUP_H
#define PMEMU_SYS_CGROUP_H

#include "tools/lib/base/error.h"
#include "uapi/pmemu_netlink.h"

#define PMEMU_CGROUP_SIZE (PMEMU_CGROUP_PATH_MAX + 1)

/* Drops the mount point, if text starts with it, and needless slashes. */
int pmemu_cgroup_canonical(const char *text, const char *mount_point,
			   char path[PMEMU_CGROUP_SIZE],
			   struct pmemu_error *err);

/* The same, with this machine's mount point. The cgroup need not exist. */
int pmemu_cgroup_parse(const char *text, char path[PMEMU_CGROUP_SIZE],
		       struct pmemu_error *err);

int pmemu_cgroup_check_exists(const char *path, struct pmemu_error *err);

#endif
