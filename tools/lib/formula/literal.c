// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/formula/literal.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/base/text_file.h"

#define CPUS "/sys/devices/system/cpu/"
#define DURATION "duration_time"

/* Each counts the CPUs that come first in such a list of their own. */
static const struct {
	const char *name, *list;
} groups[] = {
	{ "#num_cores", "core_cpus_list" },
	{ "#num_dies", "die_cpus_list" },
	{ "#num_packages", "package_cpus_list" },
};

/* list is NULL to count every CPU that is online. -1 if sysfs has none. */
static int count_groups(const char *list)
{
	char pattern[96];
	glob_t found;
	int count = 0;

	snprintf(pattern, sizeof(pattern), CPUS "cpu[0-9]*/topology/%s",
		 list ?: "core_id");
	if (glob(pattern, GLOB_NOSORT, NULL, &found))
		return -1;
	for (size_t i = 0; i < found.gl_pathc; i++)
		count += !list ||
			 pmemu_file_number("%s", found.gl_pathv[i]) ==
				 atoi(found.gl_pathv[i] + strlen(CPUS "cpu"));
	globfree(&found);
	return count;
}

/* -1 if it is not known. */
static int machine_figure(const char *name)
{
	/* Threads are counted, never a whole core. */
	if (!strcasecmp(name, "#core_wide"))
		return 0;
	if (!strcasecmp(name, "#smt_on"))
		return pmemu_file_number(CPUS "smt/active") > 0;
	if (!strcasecmp(name, "#has_pmem"))
		return !access("/sys/firmware/acpi/tables/NFIT", F_OK);
	if (!strcasecmp(name, "#num_cpus") ||
	    !strcasecmp(name, "#num_cpus_online"))
		return count_groups(NULL);
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		if (!strcasecmp(name, groups[i].name))
			return count_groups(groups[i].list);
	return -1;
}

bool pmemu_is_literal(const char *name)
{
	return *name == '#' || !strcasecmp(name, DURATION);
}

static struct pmemu_formula *leaf(int op, struct pmemu_error *err)
{
	return pmemu_formula_new(op, NULL, NULL, err);
}

static struct pmemu_formula *tsc_frequency(struct pmemu_error *err)
{
	struct pmemu_formula *ticks = leaf(PMEMU_FORMULA_TSC_TICKS, err);
	struct pmemu_formula *seconds = leaf(PMEMU_FORMULA_SECONDS, err);

	if (ticks && seconds)
		return pmemu_formula_new('/', ticks, seconds, err);
	pmemu_formula_free(ticks);
	pmemu_formula_free(seconds);
	return NULL;
}

struct pmemu_formula *pmemu_literal_bind(const char *name,
					 struct pmemu_error *err)
{
	struct pmemu_formula *node;
	int figure;

	if (!strcasecmp(name, DURATION))
		return leaf(PMEMU_FORMULA_SECONDS, err);
	if (!strcasecmp(name, "#tsc_ticks"))
		return leaf(PMEMU_FORMULA_TSC_TICKS, err);
	if (!strcasecmp(name, "#system_tsc_freq"))
		return tsc_frequency(err);
	figure = machine_figure(name);
	if (figure < 0) {
		pmemu_fail(err, EOPNOTSUPP,
			   "pmemu has no value for %.64s; try 'perf stat -M'",
			   name);
		return NULL;
	}
	node = leaf(PMEMU_FORMULA_NUMBER, err);
	if (node)
		node->number = figure;
	return node;
}
