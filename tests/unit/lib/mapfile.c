// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/mapfile.h"

#include <stdio.h>

#include "tests/unit/unit.h"

static struct pmemu_error err;

/* How many rows Skylake-SP gets from one with this key, or -1. */
static int count_rows(const char *pattern)
{
	struct pmemu_cpu_key key;
	struct pmemu_map map;
	char text[256];

	ck_assert(!pmemu_cpu_key_parse(PMEMU_EXAMPLE_CPU, &key, &err));
	snprintf(text, sizeof(text),
		 "Family-model,Filename,EventType\n%s,a,core\n", pattern);
	return pmemu_mapfile_parse(text, "m", NULL, &key, &map, &err) ?:
		       (int)map.count;
}

static const struct {
	const char *pattern;
	int nr_rows;
} keys[] = {
	{ "genuineintel-6-55", 1 },
	{ "GenuineIntel-6-5", 0 },
	{ "GenuineIntel-6-(4E|55)-[[:xdigit:]]+", 1 },
	{ "GenuineIntel-6-55-[^0-4]", 0 },
	{ "^GenuineIntel-.*-55(-4)?$", 1 },
};

TEST_ROWS(a_key_matches_as_a_whole, keys)
{
	ck_assert_int_eq(count_rows(keys[_i].pattern), keys[_i].nr_rows);
}

/* A line full of any of these keeps regcomp() busy. */
static const char *const costly[] = {
	"(.*)*", "((|)(|))+", "a++", "a{9}{9}", "(a)\\1", "(^|$)(^|$)(^|$)",
};

TEST_ROWS(costly_patterns_are_refused, costly)
{
	ck_assert_int_eq(count_rows(costly[_i]), -1);
	assert_contains(err.message, "m:2: ");
	assert_contains(err.message, "simple pattern");
}
