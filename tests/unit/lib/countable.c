// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/countable.h"

#include <math.h>

#include "tests/unit/unit.h"
#include "tools/lib/events/json_file.h"
#include "tools/lib/events/pcl.h"

#define SKYLAKE "GenuineIntel-6-55-4"
#define METRIC(name, formula) \
	",{\"MetricName\":\"" name "\",\"MetricExpr\":\"" formula "\"}"

/* clang-format off */
static const char events[] =
	"[{\"EventName\":\"A.X\",\"EventCode\":\"0x11\",\"Counter\":\"2\"}"
	",{\"EventName\":\"B\",\"EventCode\":\"0x12\",\"ScaleUnit\":\"64Bytes\"}"
	METRIC("ratio", "a.x / B")
	METRIC("order", "1 + A.X * 2 - -B % 3")
	METRIC("nested", "max(ratio, 1) + min(B, 1e0)")
	METRIC("constant", "A.X if #core_wide > 0 else B")
	METRIC("varying", "1 if A.X < B else 2 if A.X > B & 1 else 3")
	METRIC("asks", "B if has_event(A.X) ^ has_event(NONE) else NONE")
	METRIC("per_second", "cpu@A.X\\\\,cmask\\\\=1@ / duration_time")
	METRIC("safe", "d_ratio(A.X, 0)")
	METRIC("unsafe", "A.X / 0")
	METRIC("huge", "A.X * 1e308")
	METRIC("loop", "loop + 1")
	METRIC("foreign", "B / TSC")
	METRIC("broken", "(A.X + ")
	"]";
/* clang-format on */

static struct pmemu_catalog *catalog;
static struct pmemu_error err;

static struct pmemu_countable *resolve(const char *item)
{
	struct pmemu_hw_event core;

	catalog = pmemu_catalog_builtin(SKYLAKE, &err);
	pmemu_hw_event_init(&core, catalog->layout, NULL);
	ck_assert_msg(!pmemu_event_file_parse(&catalog->from_files, events,
					      "test", &core, &err),
		      "%s", err.message);
	pmemu_entries_sort(&catalog->from_files);
	catalog->list = &catalog->from_files;
	return pmemu_countable_new(catalog, item, &err);
}

/* The first event counts 12 and the second 4, in two seconds. */
static const struct {
	const char *item;
	size_t nr_events;
	double value;
} values[] = {
	{ "B", 1, 768 },      { "ratio", 2, 3 },      { "order", 2, 26 },
	{ "nested", 2, 4 },   { "constant", 1, 12 },  { "varying", 2, 2 },
	{ "asks", 1, 12 },    { "per_second", 1, 6 }, { "safe", 1, 0 },
	{ "unsafe", 1, NAN }, { "18", 2, 8 },	      { "pcl_ipc", 2, 3 },
	{ "37", 0, 5000 },    { "56", 5, 10e-6 },     { "huge", 1, NAN },
};

TEST_ROWS(formulas_combine_counts, values)
{
	const double counts[PMEMU_COUNTABLE_MAX_EVENTS] = { 12, 4 };
	struct pmemu_countable *countable = resolve(values[_i].item);
	double value;

	ck_assert_msg(countable, "%s", err.message);
	ck_assert_uint_eq(countable->nr_events, values[_i].nr_events);
	value = pmemu_countable_value(
		countable,
		&(struct pmemu_event_counts){ counts, NULL, 2, 5000 });
	if (isnan(values[_i].value))
		ck_assert_double_nan(value);
	else
		ck_assert_double_eq_tol(value, values[_i].value, 1e-12);
	pmemu_countable_free(countable);
}

static const struct {
	const char *item, *spelling;
	u32 counters;
} spellings[] = {
	{ "a:x:k", "cpu/event=0x11/k", 0x4 },
	{ "0x410311", "cpu/event=0x11,umask=0x3/u", 0x4 },
	{ "r55305a3", "cpu/event=0xa3,umask=0x5,cmask=0x5/uk",
	  PMEMU_ALL_COUNTERS },
	{ "cpu/A.X,edge,cmask=10/u", "cpu/event=0x11,cmask=0xa,edge=0x1/u",
	  0x4 },
	{ "ref-cycles", "cpu/event=0x0,umask=0x3/", 0 },
	{ "cha/event=0x35,umask=0x21,config1=0x40433/",
	  "uncore_cha/event=0x35,umask=0x21,config1=0x4043300000000/",
	  PMEMU_ALL_COUNTERS },
	{ "cha_2/event=0x36/", "uncore_cha_2/event=0x36,config1=0x3b00000000/",
	  PMEMU_ALL_COUNTERS },
};

TEST_ROWS(items_give_one_event, spellings)
{
	struct pmemu_countable *countable = resolve(spellings[_i].item);
	char spelling[PMEMU_SPELLING_SIZE];

	ck_assert_msg(countable, "%s", err.message);
	ck_assert(countable->is_sum && countable->nr_events == 1);
	pmemu_hw_event_spell(countable->events, spelling);
	ck_assert_str_eq(spelling, spellings[_i].spelling);
	ck_assert_uint_eq(countable->events->counters, spellings[_i].counters);
	pmemu_countable_free(countable);
}

static const char *const refusals[][2] = {
	{ "A.Y", "did you mean A.X?" },
	{ "A:X:c=1", "as in cpu/NAME,cmask=1/" },
	{ "foreign", "try 'perf stat -M'" },
	{ "B#2", "no such variant" },
	{ "loop", "more than 16 deep" },
	{ "broken", "at character 7" },
	{ "cpu/event=0x100/", "too large for event" },
	{ "cpu/event=1,event=2/", "an earlier field" },
	{ "cpu/evnt=1/", "no field 'evnt'" },
	{ "cpu/event=1", "between two slashes" },
	{ "chx/event=1/", "no unit" },
	{ "cha/event=1/u", "user from kernel" },
	{ "cpu_3/event=1/", "not cpu_3" },
	{ "cpu_3/A.X/", "not cpu_3" },
	{ "0x800000000000011", "in no field" },
	{ "11", "unsupported" },
	{ "61", "no event '61'" },
};

TEST_ROWS(bad_items_are_refused, refusals)
{
	ck_assert_ptr_null(resolve(refusals[_i][0]));
	assert_contains(err.message, refusals[_i][1]);
}

TEST(deep_formulas_are_refused)
{
	char text[1000] = {};

	memset(text, '(', sizeof(text) - 1);
	ck_assert_ptr_null(pmemu_formula_parse(text, &err));
	assert_contains(err.message, "more than 100 deep");
}

TEST(lists_split_outside_slashes)
{
	char text[] = "A, cha/event=1,umask=2/,B:u", *list = text;

	ck_assert_str_eq(pmemu_event_list_next(&list), "A");
	ck_assert_str_eq(pmemu_event_list_next(&list), "cha/event=1,umask=2/");
	ck_assert_str_eq(pmemu_event_list_next(&list), "B:u");
	ck_assert_ptr_null(pmemu_event_list_next(&list));
}

static const struct {
	const char *cpu;
	int nr_mapped;
} pcl_cpus[] = {
	{ "GenuineIntel-6-3F", 48 }, { "GenuineIntel-6-4F", 51 },
	{ "GenuineIntel-6-5E", 51 }, { SKYLAKE, 51 },
	{ "GenuineIntel-6-6A", 51 }, { "GenuineIntel-6-8F", 45 },
};

TEST_ROWS(every_pcl_id_is_mapped_or_unsupported, pcl_cpus)
{
	int nr_mapped = 0;

	catalog = pmemu_catalog_builtin(pcl_cpus[_i].cpu, &err);
	for (int id = 0; id < PMEMU_PCL_NR_IDS; id++) {
		struct pmemu_countable *countable =
			pmemu_countable_new(catalog, pmemu_pcl_name(id), &err);

		if (countable)
			ck_assert(countable->approximate ==
				  !!*countable->warning);
		else
			ck_assert_ptr_null(
				pmemu_pcl_mapping(id, &catalog->key, &err));
		nr_mapped += !!countable;
		pmemu_countable_free(countable);
	}
	ck_assert_int_eq(nr_mapped, pcl_cpus[_i].nr_mapped);
}
