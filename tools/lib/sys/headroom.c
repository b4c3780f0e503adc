// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/sys/headroom.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/lib/base/text_file.h"

#define NO_LIMIT UINT64_MAX

static const struct hierarchy {
	/* What follows the number on its line of /proc/self/cgroup. */
	const char *tag;
	const char *mount_point;
	const char *limit, *usage;
	/* Lines of memory.stat. */
	const char *cache[2];
} hierarchies[] = {
	{ "::",
	  "/sys/fs/cgroup",
	  "memory.max",
	  "memory.current",
	  { "\ninactive_file ", "\nactive_file " } },
	{ ":memory:",
	  "/sys/fs/cgroup/memory",
	  "memory.limit_in_bytes",
	  "memory.usage_in_bytes",
	  { "\ntotal_inactive_file ", "\ntotal_active_file " } },
};

static u64 less(u64 a, u64 b)
{
	return a - MIN(a, b);
}

/* A zone keeps free pages for the kernel, and its "protection" for DMA. */
u64 pmemu_node_headroom(u32 node)
{
	FILE *zones = fopen("/proc/zoneinfo", "re");
	u64 pages = 0, free_pages = 0, value;
	bool inside = false;
	char line[256];
	u32 number;

	if (!zones)
		return NO_LIMIT;
	while (fgets(line, sizeof(line), zones)) {
		if (sscanf(line, "Node %u", &number) == 1)
			inside = number == node;
		else if (!inside)
			continue;
		else if (sscanf(line, " nr_inactive_file %" SCNu64, &value) >
				 0 ||
			 sscanf(line, " nr_active_file %" SCNu64, &value) > 0)
			pages += value;
		else if (sscanf(line, " pages free %" SCNu64, &value) > 0)
			free_pages = value;
		else if (sscanf(line, " min %" SCNu64, &value) > 0)
			free_pages = less(free_pages, value);
		else if (strstr(line, "protection:") && strchr(line, ','))
			pages += less(free_pages,
				      strtoull(strrchr(line, ',') + 1, NULL,
					       10));
	}
	fclose(zones);
	return pages * getpagesize();
}

static void read_file(const char *directory, const char *name, char *text,
		      size_t size)
{
	char path[PATH_MAX + NAME_MAX + 1];

	snprintf(path, sizeof(path), "%s/%s", directory, name);
	pmemu_file_start(path, text, size);
}

static u64 own_headroom(const struct hierarchy *hierarchy,
			const char *directory)
{
	char text[8192];
	u64 limit, used;

	read_file(directory, hierarchy->limit, text, sizeof(text));
	if (!isdigit((unsigned char)*text))
		return NO_LIMIT;
	limit = strtoull(text, NULL, 10);
	read_file(directory, hierarchy->usage, text, sizeof(text));
	used = strtoull(text, NULL, 10);
	read_file(directory, "memory.stat", text, sizeof(text));
	for (size_t i = 0; i < ARRAY_SIZE(hierarchy->cache); i++) {
		const char *line = strstr(text, hierarchy->cache[i]);

		if (line)
			used = less(used,
				    strtoull(strchr(line, ' '), NULL, 10));
	}
	return less(limit, used);
}

static u64 least_headroom(const struct hierarchy *hierarchy, const char *cgroup)
{
	size_t root_length = strlen(hierarchy->mount_point);
	char directory[PATH_MAX], *end;
	u64 least = NO_LIMIT;

	snprintf(directory, sizeof(directory), "%s%s/", hierarchy->mount_point,
		 cgroup);
	while ((end = strrchr(directory + root_length, '/'))) {
		u64 own;

		*end = '\0';
		own = own_headroom(hierarchy, directory);
		least = MIN(least, own);
	}
	return least;
}

u64 pmemu_cgroup_headroom(void)
{
	FILE *cgroups = fopen("/proc/self/cgroup", "re");
	u64 least = NO_LIMIT;
	char line[PATH_MAX];

	if (!cgroups)
		return NO_LIMIT;
	while (fgets(line, sizeof(line), cgroups)) {
		char *rest = pmemu_trim(line + strspn(line, "0123456789"));

		for (size_t i = 0; i < ARRAY_SIZE(hierarchies); i++) {
			size_t length = strlen(hierarchies[i].tag);
			u64 room;

			if (strncmp(rest, hierarchies[i].tag, length))
				continue;
			room = least_headroom(&hierarchies[i], rest + length);
			least = MIN(least, room);
		}
	}
	fclose(cgroups);
	return least;
}

void pmemu_be_first_victim(void)
{
	FILE *score = fopen("/proc/self/oom_score_adj", "we");

	if (!score)
		return;
	fputs("1000", score);
	fclose(score);
}
