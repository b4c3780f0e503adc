// SPDX-License-Identifier: GPL-2.0
/* Every event of the vendors' files, which are not part of pmemu. */
#include <fnmatch.h>
#include <inttypes.h>
#include <perfmon/pfmlib.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/unit/arch/libpfm_exceptions.h"
#include "tests/unit/unit.h"
#include "tools/lib/events/builtin.h"
#include "tools/lib/events/countable.h"
#include "tools/lib/events/fields.h"

#define INTEL(model) "perfmon", "GenuineIntel-6-" model

static const struct event_set {
	const char *dir, *cpu;
	/* libpfm4's names for the core and uncore, and how many it must know. */
	const char *pmu, *uncore;
	size_t nr_shared;
} sources[] = {
	{ INTEL("1C"), "atom", NULL, 150 },
	{ INTEL("2F"), "wsm_dp", NULL, 290 },
	{ INTEL("2D"), "snb_ep", "snbep", 530 },
	{ INTEL("3A"), "ivb", NULL, 210 },
	{ INTEL("3E"), "ivb_ep", "ivbep", 1050 },
	{ INTEL("3F"), "hsw_ep", "hswep", 1330 },
	{ INTEL("4F"), "bdw_ep", "bdx", 1370 },
	{ INTEL("55-4"), "skx", "skx", 900 },
	{ INTEL("55-7"), "clx", NULL, 260 },
	{ INTEL("6A"), "icx", NULL, 240 },
	{ INTEL("8F"), "spr", NULL, 280 },
	{ INTEL("CF"), NULL, NULL, 0 },
	{ INTEL("AD"), NULL, NULL, 0 },
	{ INTEL("97"), NULL, NULL, 0 },
	{ INTEL("AA"), NULL, NULL, 0 },
	{ "linux-6.1", "GenuineIntel-6-55-4", "skx", "skx", 900 },
	{ "linux-6.1", "AuthenticAMD-25-1", "amd64_fam19h_zen3", NULL, 3 },
	{ "freebsd", "GenuineIntel-6-55-4", NULL, NULL, 0 },
};

static struct pmemu_error err;

static struct pmemu_catalog *open_source(const struct event_set *source)
{
	struct pmemu_catalog *catalog =
		pmemu_catalog_open(source->cpu, vendor_path(source->dir), &err);

	ck_assert_msg(catalog, "%s", err.message);
	ck_assert_uint_ge(catalog->from_files.count, 30);
	return catalog;
}

static void check_spelling(const struct pmemu_hw_event *event)
{
	char spelling[PMEMU_SPELLING_SIZE];
	struct pmemu_hw_event again = *event;

	pmemu_hw_event_spell(event, spelling);
	*strrchr(spelling, '/') = '\0';
	again.config = 0;
	again.config1 = 0;
	if (pmemu_terms_apply(&again, strchr(spelling, '/') + 1, &err) ||
	    !pmemu_hw_event_same(&again, event))
		ck_abort_msg("%s is not %s", spelling, event->name);
}

/* Those that pmemu cannot count use other PMUs, or have a slip in the file. */
static bool may_be_refused(const struct pmemu_entry *metric)
{
	return !fnmatch("*@(tsc|residency|cas_count_|not config)*", err.message,
			FNM_EXTMATCH) ||
	       strstr(metric->formula, "msr@");
}

static void check_metric(const struct pmemu_catalog *catalog,
			 const struct pmemu_entry *entry)
{
	char selector[PMEMU_SELECTOR_SIZE];
	struct pmemu_countable *countable;

	pmemu_entry_selector(entry, selector);
	countable = pmemu_countable_new(catalog, selector, &err);
	ck_assert_msg(countable || may_be_refused(entry), "%s", err.message);
	pmemu_countable_free(countable);
}

TEST_LOOP(every_entry_is_usable,
	  vendor_rows("event_files", ".", ARRAY_SIZE(sources)))
{
	struct pmemu_catalog *catalog = open_source(&sources[_i]);

	for (size_t i = 0; i < catalog->list->count; i++) {
		const struct pmemu_entry *entry = &catalog->list->entries[i];

		if (entry->formula)
			check_metric(catalog, entry);
		else if (entry->event.kind != PMEMU_COUNTER_GENERAL)
			continue;
		else if (entry->obstacle)
			ck_abort_msg("%s: %s", entry->event.name,
				     entry->obstacle);
		else
			check_spelling(&entry->event);
	}
	pmemu_catalog_close(catalog);
}

static bool ask_libpfm(const struct event_set *source,
		       const struct pmemu_hw_event *event, u64 codes[8])
{
	pfm_pmu_encode_arg_t arg = { .codes = codes, .count = 8 };
	const char *unit = strchr(event->pmu, '_');
	char name[256];

	if (pmemu_hw_event_is_core(event)) {
		snprintf(name, sizeof(name), "%s::%s", source->pmu,
			 event->name);
	} else if (!source->uncore) {
		return false;
	} else {
		unit = !strcmp(unit, "_cbox") ? "_cbo0" :
		       !strcmp(unit, "_sbox") ? "_sbo0" :
		       !strcmp(unit, "_ubox") ? "_ubo" :
						unit;
		snprintf(name, sizeof(name), "%s_unc%s%s::%s", source->uncore,
			 unit,
			 fnmatch("_@(cha|imc|ha|[qu]pi|iio|m2m|m3upi|r3qpi)",
				 unit, FNM_EXTMATCH) ?
				 "" :
				 "0",
			 event->name);
	}
	for (char *dot; (dot = strchr(name, '.'));)
		*dot = ':';
	return !pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3,
					  PFM_OS_NONE, &arg);
}

static bool agrees(const struct pmemu_hw_event *event, const u64 codes[8])
{
	u64 config = codes[0] & ~PMEMU_SELECT_CONTROL;

	if (!pmemu_hw_event_is_core(event))
		return (codes[0] & ~PMEMU_SELECT_ENABLE) == event->config;
	return (config == event->config || config == event->second_config) &&
	       codes[1] == event->config1;
}

static bool is_exception(const char *pmu, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(exceptions); i++)
		if (!fnmatch(exceptions[i].pmu, pmu, FNM_EXTMATCH) &&
		    !fnmatch(exceptions[i].name, name, FNM_EXTMATCH))
			return true;
	return false;
}

static void compare_with_libpfm(const struct event_set *source,
				const struct pmemu_entry_list *list)
{
	size_t nr_shared = 0, nr_different = 0, nr_unexplained = 0;

	setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
	ck_assert_int_eq(pfm_initialize(), PFM_SUCCESS);
	for (size_t i = 0; i < list->count; i++) {
		const struct pmemu_hw_event *event = &list->entries[i].event;
		u64 codes[8] = {};

		if (list->entries[i].formula ||
		    !ask_libpfm(source, event, codes))
			continue;
		nr_shared++;
		nr_different += !agrees(event, codes);
		if (agrees(event, codes) ||
		    is_exception(source->pmu, event->name))
			continue;
		fprintf(stderr, "# %s %s: %#" PRIx64 ", libpfm4 %#" PRIx64 "\n",
			source->pmu, event->name, event->config, codes[0]);
		nr_unexplained++;
	}
	fprintf(stderr, "# %s, %s: %zu of %zu events differ in libpfm4\n",
		source->dir, source->pmu, nr_different, nr_shared);
	ck_assert_uint_eq(nr_unexplained, 0);
	ck_assert_uint_ge(nr_shared, source->nr_shared);
}

static void compare_builtin(const struct pmemu_catalog *catalog)
{
	for (size_t i = 0; i < catalog->builtin.count; i++) {
		const struct pmemu_hw_event *own =
			&catalog->builtin.entries[i].event;
		const struct pmemu_entry *entry;

		/* The model's sums are tested with its tables, as is one borrowed name. */
		if (strchr(own->name, '+') || own->extra_msr ||
		    own->config == 0x01001020)
			continue;
		ck_assert_msg(pmemu_entries_find(catalog->list, own->name,
						 &entry) == 1,
			      "no %s", own->name);
		ck_assert_msg(own->config == entry->event.config &&
				      own->fixed == entry->event.fixed &&
				      (u8)own->counters_smt_off ==
					      entry->event.counters_smt_off,
			      "%s differs", own->name);
	}
}

TEST_LOOP(libpfm4_and_the_builtin_events_agree,
	  vendor_rows("event_files", ".", ARRAY_SIZE(sources)))
{
	const struct event_set *source = &sources[_i];
	struct pmemu_catalog *catalog = open_source(source);

	if (source->pmu)
		compare_with_libpfm(source, catalog->list);
	if (pmemu_generation_of(&catalog->key) &&
	    !strcmp(source->dir, "perfmon"))
		compare_builtin(catalog);
	pmemu_catalog_close(catalog);
}
