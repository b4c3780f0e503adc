// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/directory.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/events/mapfile.h"

#define INTEL "GenuineIntel-6-"
#define AMD "AuthenticAMD-"

/* From the top of Linux's source, of FreeBSD's, and of a clone of Intel's. */
static const char *const trees[] = {
	"tools/perf/pmu-events/arch/x86",
	"lib/libpmc/pmu-events/arch/x86",
	"perfmon",
};

/* Names of directories and files, which people copy without the mapfile. */
static const struct family {
	/* cpu is one of those that the pattern matches. */
	const char *name, *cpu, *pattern;
} families[] = {
	{ "bonnell", INTEL "1C", INTEL "(1C|2[67]|3[56])" },
	{ "westmereex", INTEL "2F", INTEL "2F" },
	{ "sandybridge", INTEL "2A", INTEL "2A" },
	{ "jaketown", INTEL "2D", INTEL "2D" },
	{ "ivybridge", INTEL "3A", INTEL "3A" },
	{ "ivytown", INTEL "3E", INTEL "3E" },
	{ "haswell", INTEL "3C", INTEL "(3C|4[56])" },
	{ "haswellx", INTEL "3F", INTEL "3F" },
	{ "broadwell", INTEL "3D", INTEL "(3D|47)" },
	{ "broadwellde", INTEL "56", INTEL "56" },
	{ "broadwellx", INTEL "4F", INTEL "4F" },
	{ "skylake", INTEL "5E", INTEL "([4589]E|A[56])" },
	{ "skylakex", INTEL "55-4", INTEL "55-[0-4]" },
	{ "cascadelakex", INTEL "55-7", INTEL "55-[5-9A-F]" },
	{ "icelake", INTEL "7E", INTEL "(7[DE]|A7)" },
	{ "icelakex", INTEL "6A", INTEL "6[AC]" },
	{ "tigerlake", INTEL "8C", INTEL "8[CD]" },
	{ "rocketlake", INTEL "A7", INTEL "A7" },
	{ "alderlake", INTEL "97", INTEL "(9[7A]|B[7AEF])" },
	{ "alderlaken", INTEL "BE", INTEL "BE" },
	{ "meteorlake", INTEL "AA", INTEL "(A[AC]|B5)" },
	{ "arrowlake", INTEL "C6", INTEL "C[56]" },
	{ "lunarlake", INTEL "BD", INTEL "BD" },
	{ "pantherlake", INTEL "CC", INTEL "(CC|[DE]5)" },
	{ "sapphirerapids", INTEL "8F", INTEL "8F" },
	{ "emeraldrapids", INTEL "CF", INTEL "CF" },
	{ "graniterapids", INTEL "AD", INTEL "A[DE]" },
	{ "sierraforest", INTEL "AF", INTEL "AF" },
	{ "clearwaterforest", INTEL "DD", INTEL "DD" },
	{ "amdzen1", AMD "23-1", AMD "23-[12]?." },
	{ "amdzen2", AMD "23-31", AMD "23-[3-9A-F]." },
	{ "amdzen3", AMD "25-1", AMD "25-[245]?." },
	{ "amdzen4", AMD "25-11", AMD "25-[136-9A-F]." },
	{ "amdzen5", AMD "26-2", AMD "26-[12467]?." },
};

#define for_each_family(family)                      \
	for (const struct family *family = families; \
	     family < families + ARRAY_SIZE(families); family++)

const char *pmemu_path_join(char path[PATH_MAX], const char *dir,
			    const char *name)
{
	if (snprintf(path, PATH_MAX, "%s/%s", dir, name) >= PATH_MAX)
		*path = '\0';
	return path;
}

static bool holds(const char *dir, const char *name)
{
	char path[PATH_MAX];

	return !access(pmemu_path_join(path, dir, name), F_OK);
}

/* Linux's own arch/x86 is no tree of events. */
static bool is_tree(const char *dir)
{
	for_each_family(family)
		if (holds(dir, family->name))
			return true;
	return holds(dir, PMEMU_MAPFILE);
}

bool pmemu_event_dir_find_tree(const char *dir, char tree[PATH_MAX])
{
	for (size_t i = 0; i < ARRAY_SIZE(trees) && !is_tree(dir); i++) {
		for (const char *rest = trees[i]; *rest;) {
			if (is_tree(pmemu_path_join(tree, dir, rest)))
				return holds(tree, PMEMU_MAPFILE);
			rest += strcspn(rest, "/");
			rest += *rest == '/';
		}
	}
	snprintf(tree, PATH_MAX, "%s", dir);
	return holds(tree, PMEMU_MAPFILE);
}

static bool is_named(const char *dir, const char *name)
{
	char path[PATH_MAX];

	return realpath(dir, path) && !strcmp(basename(path), name);
}

/* Intel's, as skylakex_core.json or alderlake_gracemont_core.json. */
static bool holds_files_named(const char *dir, const char *name)
{
	size_t length = strlen(name);
	DIR *files = opendir(dir);
	const struct dirent *file;
	bool found = false;

	while (files && !found && (file = readdir(files)))
		found = !strncasecmp(file->d_name, name, length) &&
			file->d_name[length] == '_' &&
			strstr(file->d_name, "core.json");
	if (files)
		closedir(files);
	return found;
}

/* One of Intel's directories, such as SKX, has its files one level down. */
static const char *with_files(const char *dir, char path[PATH_MAX])
{
	if (holds(dir, "events"))
		return pmemu_path_join(path, dir, "events");
	snprintf(path, PATH_MAX, "%s", dir);
	return path;
}

/* NULL unless the names point to just one. */
static const struct family *guess_family(const char *dir)
{
	const struct family *found = NULL;
	char path[PATH_MAX];

	with_files(dir, path);
	for_each_family(family) {
		if (!is_named(dir, family->name) && !holds(dir, family->name) &&
		    !holds_files_named(path, family->name))
			continue;
		if (found)
			return NULL;
		found = family;
	}
	return found;
}

const char *pmemu_event_dir_of_cpu(const char *dir,
				   const struct pmemu_cpu_key *key,
				   char path[PATH_MAX])
{
	const struct family *owner = guess_family(dir);

	if (owner && !pmemu_mapfile_matches(owner->pattern, key))
		return owner->cpu;
	with_files(dir, path);
	/* Of two that match, the later is the more specific. */
	for_each_family(family)
		if (holds(dir, family->name) &&
		    pmemu_mapfile_matches(family->pattern, key))
			pmemu_path_join(path, dir, family->name);
	return NULL;
}

const char *pmemu_event_dir_guess_cpu(const char *dir)
{
	char tree[PATH_MAX];
	const struct family *family = pmemu_event_dir_find_tree(dir, tree) ?
					      NULL :
					      guess_family(tree);

	return family ? family->cpu : NULL;
}
