// SPDX-License-Identifier: GPL-2.0
/* What the tables must offer, beyond spelling each event rightly. */
#include "arch/x86/cpu.h"
#include "tests/unit/unit.h"

#define LLC_MISSES 0x412e
#define L3_PREFETCH_REQUESTS 0x2380
#define L2_PREFETCH_REQUESTS 0x0030

static const struct pmemu_event *event_of(const char *key,
					  enum pmemu_core_type type,
					  enum pmemu_signal signal)
{
	const struct pmemu_event *event = pmemu_cpu_event(pmemu_cpu_by_key(key),
							  type, signal);

	ck_assert_msg(event, "%s lacks %s", key, pmemu_signal_name(signal));
	return event;
}

#define MAIN_EVENT(key, signal) \
	event_of(key, PMEMU_CORE_MAIN, PMEMU_SIGNAL_##signal)

TEST(every_cpu_that_emulates_counts_fills_and_bounds_its_writes)
{
	for (const struct pmemu_cpu *const *cpu = pmemu_cpus; *cpu; cpu++) {
		u32 signals = pmemu_cpu_signals(*cpu);

		if ((*cpu)->obstacle)
			continue;
		ck_assert_msg(signals & PMEMU_SIGNAL(FILLS), "%s", (*cpu)->key);
		ck_assert_msg(signals & (PMEMU_SIGNAL(DIRTY_LINES) |
					 PMEMU_SIGNAL(STORES)),
			      "%s", (*cpu)->key);
	}
}

/* Two offcore response MSRs must do for the fills and two of their parts. */
TEST(every_server_tells_far_fills)
{
	for (const struct pmemu_cpu *const *cpu = pmemu_cpus; *cpu; cpu++) {
		const char *key = (*cpu)->key;

		if (!(pmemu_cpu_signals(*cpu) & PMEMU_SIGNAL(REMOTE_LOADS)))
			continue;
		ck_assert_uint_eq(MAIN_EVENT(key, FILLS)->offcore, 0);
		ck_assert_uint_eq(MAIN_EVENT(key, FAR_FILLS)->offcore &
					  L3_PREFETCH_REQUESTS,
				  0);
	}
}

static const char *const with_expanders[] = { "skx", "icx",  "spr", "emr",
					      "gnr", "zen4", "zen5" };

TEST_ROWS(expander_fills_are_far_fills, with_expanders)
{
	const struct pmemu_event *far, *part;

	far = MAIN_EVENT(with_expanders[_i], FAR_FILLS);
	part = MAIN_EVENT(with_expanders[_i], EXPANDER_FILLS);
	ck_assert_uint_eq(part->config & ~far->config, 0);
	ck_assert_uint_eq(part->offcore & ~far->offcore, 0);
	ck_assert_uint_eq((u16)part->offcore, (u16)far->offcore);
}

static const char *const with_offcore_lines[] = { "bdw", "bdx", "icl", "rkl",
						  "icx", "spr", "emr", "gnr" };

TEST_ROWS(lines_read_include_prefetches, with_offcore_lines)
{
	const struct pmemu_event *event = MAIN_EVENT(with_offcore_lines[_i],
						     READ_LINES);

	ck_assert_uint_eq(event->offcore & L2_PREFETCH_REQUESTS,
			  L2_PREFETCH_REQUESTS);
	ck_assert_msg(event->otherwise, "a guest has no offcore events");
	ck_assert_uint_eq(event->otherwise->config, LLC_MISSES);
}

static const char *const zens[] = { "zen2", "zen3", "zen4", "zen5" };

TEST_ROWS(zen_counts_l1_prefetches_once, zens)
{
	const struct pmemu_event *event = MAIN_EVENT(zens[_i], READ_LINES);

	while (event->plus)
		event = event->plus;
	ck_assert_uint_eq(event->config, 0x1f72);
}

static const struct {
	const char *key;
	enum pmemu_core_type type;
} since_crestmont[] = {
	{ "mtl", PMEMU_CORE_EFFICIENT }, { "arl", PMEMU_CORE_EFFICIENT },
	{ "ptl", PMEMU_CORE_EFFICIENT }, { "srf", PMEMU_CORE_MAIN },
	{ "cwf", PMEMU_CORE_MAIN },
};

TEST_ROWS(another_modules_cache_is_not_memory, since_crestmont)
{
	const struct pmemu_event *event = event_of(since_crestmont[_i].key,
						   since_crestmont[_i].type,
						   PMEMU_SIGNAL_L3_STALLS);

	ck_assert_uint_eq(event->config & 0x18ff, 0x1034);
}

TEST(only_bound_on_stores_leaves_out_load_stalls)
{
	for (const struct pmemu_cpu *const *cpu = pmemu_cpus; *cpu; cpu++) {
		for (int type = 0; type < PMEMU_NR_CORE_TYPES; type++) {
			const struct pmemu_event *event = pmemu_cpu_event(
				*cpu, type, PMEMU_SIGNAL_STORE_STALLS);

			if (event)
				ck_assert_int_eq(
					(*cpu)->core[type]->stalls_overlap,
					!strstr(event->name,
						"BOUND_ON_STORES"));
		}
	}
}
