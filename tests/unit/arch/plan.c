// SPDX-License-Identifier: GPL-2.0
#include "arch/x86/description.h"
#include "arch/x86/plan.h"
#include "tests/unit/unit.h"

#define SIGNAL(name) BIT(PMEMU_SIGNAL_##name)
#define USER PMEMU_MODE_USER
#define BOTH (PMEMU_MODE_USER | PMEMU_MODE_KERNEL)
#define FULL                                                         \
	(SIGNAL(L1_STALLS) | SIGNAL(L2_STALLS) | SIGNAL(L3_STALLS) | \
	 SIGNAL(STORE_STALLS))
#define WEIGHTED (SIGNAL(L2_STALLS) | SIGNAL(L3_HITS) | SIGNAL(L3_MISSES))

static struct pmemu_plan plan;

static struct pmemu_core_pmu pmu_of(const char *key, u8 general)
{
	const struct pmemu_cpu *cpu = pmemu_cpu_by_key(key);
	bool amd = cpu->vendor == PMEMU_VENDOR_AMD;

	return (struct pmemu_core_pmu){
		.vendor = cpu->vendor,
		.core = cpu->core[PMEMU_CORE_MAIN],
		.general = general,
		.nr_fixed = amd ? 0 : 3,
		.smt = general != 0xff,
		.clock = amd ? PMEMU_CLOCK_CYCLES : PMEMU_CLOCK_BOTH,
	};
}

static const struct pmemu_planned *of_signal(enum pmemu_signal signal)
{
	for (unsigned int i = 0; i < plan.nr_metered; i++)
		if (plan.reader[i].slot == PMEMU_SLOT_FIRST_SIGNAL + signal)
			return &plan.planned[plan.reader[i].planned];
	ck_abort_msg("signal %d has no reader", signal);
	return NULL;
}

/* clang-format off */
static const struct {
	const char *key;
	u8 general;
	u32 signals;
	struct pmemu_raw_event raw;
	enum pmemu_reason misfit;
} cases[] = {
	{ "skx", 0x0f, FULL, {}, PMEMU_REASON_NONE },
	{ "skx", 0x07, FULL, {}, PMEMU_REASON_COUNTERS_TAKEN },
	{ "hsx", 0x0f, SIGNAL(L3_STALLS), {}, PMEMU_REASON_MODEL_LACKS_EVENT },
	/* An equal event shares the counter, but only in the same modes. */
	{ "skx", 0x0f, FULL, { 0x060006a3, 0, 0xff, USER }, PMEMU_REASON_NONE },
	{ "skx", 0x0f, FULL, { 0x060006a3, 0, 0xff, BOTH }, PMEMU_REASON_COUNTERS_TAKEN },
	/* Fixed counters. */
	{ "skx", 0x0f, FULL, { 0xc0, 0, 0xff, BOTH }, PMEMU_REASON_NONE },
	{ "skx", 0x0f, FULL, { 0x200, 0, 0, USER }, PMEMU_REASON_NONE },
	{ "skx", 0x0f, FULL, { 0x3c, 0, 0xff, BOTH }, PMEMU_REASON_COUNTERS_TAKEN },
	{ "skx", 0x0f, 0, { 0x200, 0, 0, BOTH }, PMEMU_REASON_NONE },
	{ "skx", 0x0f, 0, { 0x300, 0, 0xff, BOTH }, PMEMU_REASON_COUNTERS_TAKEN },
	{ "skx", 0x0f, 0, { 0x400, 0, 0xff, USER }, PMEMU_REASON_NO_FIXED_COUNTER },
	/* Eight counters, of which these events can use four. */
	{ "icx", 0xff, FULL | SIGNAL(L3_HITS), {}, PMEMU_REASON_NONE },
	{ "icx", 0xff, FULL | WEIGHTED, {}, PMEMU_REASON_COUNTERS_TAKEN },
	/* The SMT erratum. */
	{ "hsx", 0x0f, 0, { 0x20d1, 0, 0x0f, USER }, PMEMU_REASON_SMT_ERRATUM },
	{ "hsx", 0xff, 0, { 0x20d1, 0, 0x0f, USER }, PMEMU_REASON_NONE },
	{ "bdx", 0x0f, 0, { 0x20d1, 0, 0x0f, USER }, PMEMU_REASON_NONE },
	{ "hsx", 0x0f, WEIGHTED | SIGNAL(REMOTE_LOADS), {}, PMEMU_REASON_OFFCORE_TAKEN },
	{ "hsx", 0xff, WEIGHTED | SIGNAL(REMOTE_LOADS), {}, PMEMU_REASON_NONE },
	/* Bits that are the module's: USR, OS, pin, INT, any-thread, EN, host-only. */
	{ "skx", 0x0f, 0, { 0x0106a3, 0, 0xff, USER }, PMEMU_REASON_EVENT_BITS },
	{ "skx", 0x0f, 0, { 0x0206a3, 0, 0xff, USER }, PMEMU_REASON_EVENT_BITS },
	{ "skx", 0x0f, 0, { 0x0806a3, 0, 0xff, USER }, PMEMU_REASON_EVENT_BITS },
	{ "skx", 0x0f, 0, { 0x1006a3, 0, 0xff, USER }, PMEMU_REASON_EVENT_BITS },
	{ "skx", 0x0f, 0, { 0x2006a3, 0, 0xff, USER }, PMEMU_REASON_EVENT_BITS },
	{ "skx", 0x0f, 0, { 0x4006a3, 0, 0xff, USER }, PMEMU_REASON_EVENT_BITS },
	{ "skx", 0x0f, 0, { 0x100000020, 0, 0xff, USER }, PMEMU_REASON_EVENT_BITS },
	{ "zen3", 0x3f, 0, { 0x100000020, 0, 0xff, USER }, PMEMU_REASON_NONE },
	{ "zen3", 0x3f, 0, { 0x20000000076, 0, 0xff, USER }, PMEMU_REASON_EVENT_BITS },
	/* Offcore values and their events go together. */
	{ "skx", 0x0f, 0, { 0x01bb, 0x10001, 0x0f, USER }, PMEMU_REASON_NONE },
	{ "skx", 0x0f, 0, { 0x01b7, 0, 0x0f, USER }, PMEMU_REASON_EVENT_OFFCORE },
	{ "spr", 0xff, 0, { 0x01b7, 0x10001, 0x0f, USER }, PMEMU_REASON_EVENT_OFFCORE },
	{ "zen3", 0x3f, 0, { 0x01b7, 0x10001, 0xff, USER }, PMEMU_REASON_EVENT_OFFCORE },
};
/* clang-format on */

TEST_ROWS(demand_fits_or_says_why_not, cases)
{
	struct pmemu_core_pmu pmu = pmu_of(cases[_i].key, cases[_i].general);
	struct pmemu_demand demand = { true,
				       { .user = cases[_i].signals },
				       { cases[_i].raw } };

	ck_assert_int_eq(pmemu_plan_make(&plan, &pmu, &demand),
			 cases[_i].misfit);
}

TEST(a_shared_event_keeps_to_the_limits_of_both_users)
{
	struct pmemu_core_pmu pmu = pmu_of("hsx", 0x0f);
	struct pmemu_demand demand = {
		.raw = { { 0x0c000ca3, 0, 0xff, USER },
			 { 0x0c000ca3, 0, 0x04, USER } },
	};

	ck_assert(!pmemu_plan_make(&plan, &pmu, &demand));
	ck_assert_uint_eq(plan.nr_planned, 1);
	ck_assert_uint_eq(plan.planned[0].counter, 2);
}

TEST(offcore_events_take_an_msr_each_and_its_code)
{
	struct pmemu_core_pmu pmu = pmu_of("spr", 0xff);
	struct pmemu_demand demand = { .signals.user = SIGNAL(READ_LINES) |
						       SIGNAL(REMOTE_LINES) };

	ck_assert(!pmemu_plan_make(&plan, &pmu, &demand));
	ck_assert_uint_eq(of_signal(PMEMU_SIGNAL_READ_LINES)->select, 0x012a);
	ck_assert_uint_eq(of_signal(PMEMU_SIGNAL_READ_LINES)->offcore_msr, 0);
	ck_assert_uint_eq(of_signal(PMEMU_SIGNAL_REMOTE_LINES)->select, 0x012b);
	ck_assert_uint_eq(of_signal(PMEMU_SIGNAL_REMOTE_LINES)->offcore_msr, 1);
}

TEST(kernel_time_takes_no_counter_of_its_own)
{
	struct pmemu_core_pmu pmu = pmu_of("skx", 0x0f);
	struct pmemu_demand demand = { .metered = true,
				       .signals.with_kernel = FULL };

	ck_assert(!pmemu_plan_make(&plan, &pmu, &demand));
	ck_assert_uint_eq(of_signal(PMEMU_SIGNAL_L3_STALLS)->select,
			  0x060006a3);
	ck_assert_uint_eq(of_signal(PMEMU_SIGNAL_L3_STALLS)->event.modes, BOTH);
	ck_assert_uint_eq(plan.planned[0].event.modes, USER);
}

TEST(targets_that_differ_in_kernel_time_share_only_the_clocks)
{
	struct pmemu_core_pmu pmu = pmu_of("skx", 0x0f);
	struct pmemu_demand demand = { .metered = true,
				       .signals = { SIGNAL(L3_STALLS),
						    SIGNAL(L3_STALLS) } };

	ck_assert(!pmemu_plan_make(&plan, &pmu, &demand));
	ck_assert_uint_eq(plan.nr_planned, 4);
	ck_assert_uint_eq(plan.nr_clocks, 2);
	ck_assert_uint_eq(plan.nr_user, 3);
	ck_assert_uint_eq(plan.nr_metered, 4);
}

TEST(a_guest_counts_without_offcore_msrs_or_fixed_clocks)
{
	struct pmemu_core_pmu pmu = pmu_of("spr", 0xff);
	struct pmemu_demand demand = { .metered = true,
				       .signals.user = SIGNAL(READ_LINES) };

	pmu.nr_fixed = 1;
	pmu.no_offcore = true;
	ck_assert(!(pmemu_core_pmu_signals(&pmu) & SIGNAL(FAR_FILLS)));
	ck_assert(!pmemu_plan_make(&plan, &pmu, &demand));
	ck_assert_uint_eq(plan.planned[0].select, 0x003c);
	ck_assert_uint_eq(plan.planned[1].select, 0x013c);
	ck_assert_uint_eq(of_signal(PMEMU_SIGNAL_READ_LINES)->select, 0x412e);
}

static void assert_plan_is_sound(const struct pmemu_core_pmu *pmu)
{
	unsigned int taken = 0;

	for (unsigned int i = 0; i < plan.nr_planned; i++) {
		const struct pmemu_planned *planned = &plan.planned[i];
		unsigned int fixed = (BIT(pmu->nr_fixed) - 1)
				     << PMEMU_FIRST_FIXED;
		unsigned int allowed = planned->event.counters & pmu->general;

		if (!(BIT(planned->counter) & (allowed | fixed) & ~taken))
			ck_abort_msg("%#lx is on counter %u", planned->select,
				     planned->counter);
		if (pmu->smt && pmu->core->smt_erratum &&
		    (planned->select & 0xfc) == 0xd0)
			ck_abort_msg("%#lx corrupts the sibling",
				     planned->select);
		taken |= BIT(planned->counter);
	}
}

TEST(every_plan_of_every_table_keeps_the_constraints)
{
	for (const struct pmemu_cpu *const *cpu = pmemu_cpus; *cpu; cpu++) {
		struct pmemu_core_pmu pmu = pmu_of((*cpu)->key, 0x0f);
		struct pmemu_demand demand = { .metered = true };
		unsigned int nr_fitted = 0;

		for (; demand.signals.user < BIT(PMEMU_NR_SIGNALS);
		     demand.signals.user++) {
			if (pmemu_plan_make(&plan, &pmu, &demand))
				continue;
			assert_plan_is_sound(&pmu);
			nr_fitted++;
		}
		ck_assert_uint_gt(nr_fitted, 1);
	}
}

TEST(described_events_lie_over_the_table_that_it_is_like)
{
	const struct pmemu_cpu_id stranger = { PMEMU_VENDOR_INTEL, 6, 0xfa, 0 };
	struct pmemu_cpu_description description = {};
	struct pmemu_described_cpu storage;
	const struct pmemu_event *events;
	const struct pmemu_cpu *cpu;

	ck_assert_ptr_null(
		pmemu_description_table(&description, &stranger, &storage));

	description.events[0][PMEMU_SIGNAL_L3_MISSES].config = 0x1234;
	cpu = pmemu_description_table(&description, &stranger, &storage);
	ck_assert_uint_eq(pmemu_cpu_signals(cpu), SIGNAL(L3_MISSES));

	description.like = pmemu_cpu_by_key("adl");
	cpu = pmemu_description_table(&description, &stranger, &storage);
	events = cpu->core[PMEMU_CORE_MAIN]->events;
	ck_assert_uint_eq(events[PMEMU_SIGNAL_L3_MISSES].config, 0x1234);
	ck_assert_uint_eq(events[PMEMU_SIGNAL_L3_MISSES].counters, 0x0f);
	ck_assert_uint_eq(events[PMEMU_SIGNAL_L3_STALLS].config, 0x09000947);
	ck_assert_ptr_eq(cpu->core[PMEMU_CORE_EFFICIENT],
			 description.like->core[PMEMU_CORE_EFFICIENT]);
}
