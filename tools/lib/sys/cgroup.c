// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/sys/cgroup.h"

#include <errno.h>
#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "types.h"

/* Empty if cgroup v2 is not mounted. */
static void find_mount_point(char mount_point[PATH_MAX])
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	const struct mntent *entry;

	*mount_point = '\0';
	if (!mounts)
		return;
	while (!*mount_point && (entry = getmntent(mounts)))
		if (!strcmp(entry->mnt_type, "cgroup2"))
			snprintf(mount_point, PATH_MAX, "%s", entry->mnt_dir);
	endmntent(mounts);
}

/* Moves *text to its next component other than ".", and returns the length. */
static size_t next_component(const char **text)
{
	for (;; (*text)++) {
		size_t length;

		*text += strspn(*text, "/");
		length = strcspn(*text, "/");
		if (length != 1 || **text != '.')
			return length;
	}
}

static const char *skip_mount_point(const char *text, const char *mount_point)
{
	const char *rest = text;
	size_t length;

	while ((length = next_component(&mount_point))) {
		if (next_component(&rest) != length ||
		    strncmp(rest, mount_point, length))
			return text;
		rest += length;
		mount_point += length;
	}
	return rest;
}

int pmemu_cgroup_canonical(const char *text, const char *mount_point,
			   char path[PMEMU_CGROUP_SIZE],
			   struct pmemu_error *err)
{
	const char *rest = skip_mount_point(text, mount_point);
	size_t length, used = 0;

	/* "" and "." must not come to mean every process on the machine. */
	if (!*text || (*text == '.' && strspn(text, "./") == strlen(text)))
		return pmemu_fail(
			err, EINVAL,
			"'%s' names no cgroup; give a path such as /system.slice/redis.service",
			text);
	strcpy(path, "/");
	for (; (length = next_component(&rest)); rest += length) {
		if (length == 2 && !strncmp(rest, "..", 2))
			return pmemu_fail(
				err, EINVAL,
				"the cgroup path '%s' has a '..'; give it as /proc/PID/cgroup does",
				text);
		if (used + 1 + length > PMEMU_CGROUP_PATH_MAX)
			return pmemu_fail(
				err, ENAMETOOLONG,
				"the cgroup path '%.40s...' is longer than %d bytes; use a cgroup nearer the root",
				text, PMEMU_CGROUP_PATH_MAX);
		used += sprintf(path + used, "/%.*s", (int)length, rest);
	}
	return 0;
}

int pmemu_cgroup_parse(const char *text, char path[PMEMU_CGROUP_SIZE],
		       struct pmemu_error *err)
{
	char mount_point[PATH_MAX];

	find_mount_point(mount_point);
	return pmemu_cgroup_canonical(text, mount_point, path, err);
}

int pmemu_cgroup_check_exists(const char *path, struct pmemu_error *err)
{
	char mount_point[PATH_MAX], directory[PATH_MAX + PMEMU_CGROUP_SIZE + 1];
	struct stat status;

	find_mount_point(mount_point);
	if (!*mount_point)
		return pmemu_fail(
			err, ENOENT,
			"cgroup v2 is not mounted; run 'mount -t cgroup2 none /sys/fs/cgroup', or boot with systemd.unified_cgroup_hierarchy=1");
	/* With the final slash, a cgroup's control file is refused too. */
	snprintf(directory, sizeof(directory), "%s%s/", mount_point, path);
	if (!stat(directory, &status))
		return 0;
	pmemu_fail_errno(err, "there is no cgroup %s under %s", path,
			 mount_point);
	return pmemu_error_append(
		err,
		"; create it first, or find a process's in /proc/PID/cgroup");
}
