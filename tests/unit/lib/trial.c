// SPDX-License-Identifier: GPL-2.0
#include "tests/unit/unit.h"
#include "tools/lib/trial/judge.h"

#define SIGNAL(name) PMEMU_SIGNAL_##name
#define LOOP(name) PMEMU_LOOP_##name
#define FLAW(name) PMEMU_FLAW_##name

static void set(struct pmemu_evidence *evidence, enum pmemu_loop loop,
		enum pmemu_signal signal, double per_step)
{
	evidence->signals |= BIT(signal);
	evidence->loop[loop].steps = pmemu_loop_steps(loop);
	evidence->loop[loop].signal[signal] = per_step * pmemu_loop_steps(loop);
}

/* A server at 3 GHz, whose readings cost a few hundred misses in the kernel. */
static struct pmemu_evidence sound_cpu(void)
{
	struct pmemu_evidence evidence = {};

	set(&evidence, LOOP(CONTROL), SIGNAL(L3_STALLS), 0.05);
	set(&evidence, LOOP(CONTROL), SIGNAL(STORE_STALLS), 0.03);
	set(&evidence, LOOP(CONTROL), SIGNAL(L3_MISSES), 0.0003);
	set(&evidence, LOOP(CHASE), SIGNAL(L3_STALLS), 180);
	set(&evidence, LOOP(CHASE), SIGNAL(L2_STALLS), 250);
	set(&evidence, LOOP(CHASE), SIGNAL(L1_STALLS), 265);
	set(&evidence, LOOP(CHASE), SIGNAL(L3_HITS), 0.01);
	set(&evidence, LOOP(CHASE), SIGNAL(L3_MISSES), 0.97);
	set(&evidence, LOOP(CHASE), SIGNAL(READ_LINES), 2);
	set(&evidence, LOOP(CHASE), SIGNAL(FILLS), 1);
	set(&evidence, LOOP(CHASE), SIGNAL(FAR_FILLS), 0);
	set(&evidence, LOOP(STORES), SIGNAL(STORE_STALLS), 12);
	set(&evidence, LOOP(STORES), SIGNAL(DIRTY_LINES), 1);
	set(&evidence, LOOP(STREAM), SIGNAL(READ_LINES), 1);
	set(&evidence, LOOP(STREAM), SIGNAL(L3_MISSES), 0.1);
	return evidence;
}

static const struct {
	enum pmemu_loop loop;
	enum pmemu_signal signal;
	double per_step;
	enum pmemu_flaw flaw;
} changes[] = {
	{ LOOP(CHASE), SIGNAL(L3_STALLS), 180, FLAW(NONE) },
	/* Throttled, undercounting by an erratum, and with eager prefetchers. */
	{ LOOP(CHASE), SIGNAL(L3_STALLS), 20, FLAW(NONE) },
	{ LOOP(CHASE), SIGNAL(L3_MISSES), 0.6, FLAW(NONE) },
	{ LOOP(CHASE), SIGNAL(READ_LINES), 4, FLAW(NONE) },
	{ LOOP(CHASE), SIGNAL(L1_STALLS), 220, FLAW(NONE) },
	/* The memory is not another socket's. */
	{ LOOP(CHASE), SIGNAL(REMOTE_LOADS), 0, FLAW(NONE) },

	{ LOOP(CHASE), SIGNAL(L3_STALLS), 0, FLAW(TOO_FEW) },
	{ LOOP(CHASE), SIGNAL(L3_MISSES), 0, FLAW(TOO_FEW) },
	{ LOOP(CHASE), SIGNAL(FILLS), 0.1, FLAW(TOO_FEW) },
	{ LOOP(STORES), SIGNAL(STORE_STALLS), 0, FLAW(TOO_FEW) },
	/* Misses for stalls, stalls for misses, and misses for hits. */
	{ LOOP(CHASE), SIGNAL(L3_STALLS), 1, FLAW(TOO_FEW) },
	{ LOOP(CHASE), SIGNAL(L3_MISSES), 180, FLAW(TOO_MANY) },
	{ LOOP(CHASE), SIGNAL(L3_HITS), 1, FLAW(TOO_MANY) },
	/* Plain cycles, and plain loads. */
	{ LOOP(CONTROL), SIGNAL(L3_STALLS), 4, FLAW(TOO_MANY) },
	{ LOOP(CONTROL), SIGNAL(STORE_STALLS), 4, FLAW(TOO_MANY) },
	{ LOOP(CONTROL), SIGNAL(L3_MISSES), 1, FLAW(TOO_MANY) },
	{ LOOP(CONTROL), SIGNAL(FAR_FILLS), 1, FLAW(TOO_MANY) },
	{ LOOP(CHASE), SIGNAL(L2_STALLS), 40, FLAW(NOT_NESTED) },
	{ LOOP(CHASE), SIGNAL(L1_STALLS), 100, FLAW(NOT_NESTED) },
	{ LOOP(STREAM), SIGNAL(READ_LINES), 0.1, FLAW(BLIND) },
	{ LOOP(STREAM), SIGNAL(READ_LINES), 0.15, FLAW(BLIND) },
};

TEST_ROWS(only_the_signal_that_miscounts_is_broken, changes)
{
	struct pmemu_finding findings[PMEMU_NR_SIGNALS];
	struct pmemu_evidence evidence = sound_cpu();
	enum pmemu_signal signal = changes[_i].signal;

	set(&evidence, changes[_i].loop, signal, changes[_i].per_step);
	ck_assert_uint_eq(pmemu_evidence_judge(&evidence, findings),
			  changes[_i].flaw ? BIT(signal) : 0);
	ck_assert_int_eq(findings[signal].flaw, changes[_i].flaw);
	if (changes[_i].flaw)
		ck_assert_int_eq(findings[signal].loop, changes[_i].loop);
}

/* At 3 GHz: four cycles for a hit, and a microsecond for a miss. */
TEST(plain_cycles_are_noticed_however_slow_the_chase)
{
	struct pmemu_finding findings[PMEMU_NR_SIGNALS];
	struct pmemu_evidence evidence = {};
	struct pmemu_loop_counts *control = &evidence.loop[LOOP(CONTROL)];
	struct pmemu_loop_counts *chase = &evidence.loop[LOOP(CHASE)];

	set(&evidence, LOOP(CONTROL), SIGNAL(L3_STALLS), 4);
	set(&evidence, LOOP(CHASE), SIGNAL(L3_STALLS), 3000);
	control->user_ns = control->steps * 4 / 3;
	chase->user_ns = chase->steps * 1000;
	ck_assert_uint_eq(pmemu_evidence_judge(&evidence, findings),
			  PMEMU_SIGNAL(L3_STALLS));

	/* The stalls of a control that an interrupt came into. */
	set(&evidence, LOOP(CONTROL), SIGNAL(L3_STALLS), 1.5);
	ck_assert_uint_eq(pmemu_evidence_judge(&evidence, findings), 0);
}

/* It counts nothing, or else far too much, in the loops that a trial would run. */
TEST_LOOP(every_signal_has_bounds, PMEMU_NR_SIGNALS)
{
	struct pmemu_evidence dead = { BIT(_i), .remote = true }, wild = dead;
	struct pmemu_finding findings[PMEMU_NR_SIGNALS];

	for (int loop = LOOP(CHASE); loop <= LOOP(NT_STORES); loop++) {
		if (!pmemu_evidence_needs(&dead, loop))
			continue;
		set(&dead, loop, _i, 0);
		set(&wild, loop, _i, 1e6);
	}
	ck_assert_msg(pmemu_evidence_judge(&dead, findings) ||
			      pmemu_evidence_judge(&wild, findings),
		      "give %s its bounds in judge.c", pmemu_signal_name(_i));
}

TEST(a_signal_that_is_not_counted_is_not_judged)
{
	struct pmemu_finding findings[PMEMU_NR_SIGNALS];
	struct pmemu_evidence evidence = {};

	set(&evidence, LOOP(CHASE), SIGNAL(L3_MISSES), 1);
	ck_assert_uint_eq(pmemu_evidence_judge(&evidence, findings), 0);
	ck_assert(!pmemu_evidence_needs(&evidence, LOOP(STORES)));
	ck_assert(!pmemu_evidence_needs(&evidence, LOOP(STREAM)));
}

TEST(remote_memory_must_count_as_remote)
{
	struct pmemu_finding findings[PMEMU_NR_SIGNALS];
	struct pmemu_evidence evidence = sound_cpu();

	evidence.remote = true;
	set(&evidence, LOOP(CHASE), SIGNAL(REMOTE_LOADS), 0);
	set(&evidence, LOOP(CHASE), SIGNAL(REMOTE_LINES), 1);
	ck_assert_uint_eq(pmemu_evidence_judge(&evidence, findings),
			  PMEMU_SIGNAL(REMOTE_LOADS));
}

TEST(write_backs_that_leave_out_flushes_get_a_second_chance)
{
	struct pmemu_finding findings[PMEMU_NR_SIGNALS];
	struct pmemu_evidence evidence = sound_cpu();

	ck_assert(!pmemu_evidence_needs(&evidence, LOOP(SPILL)));
	set(&evidence, LOOP(STORES), SIGNAL(DIRTY_LINES), 0);
	ck_assert(pmemu_evidence_needs(&evidence, LOOP(SPILL)));
	set(&evidence, LOOP(SPILL), SIGNAL(DIRTY_LINES), 0.9);
	ck_assert_uint_eq(pmemu_evidence_judge(&evidence, findings), 0);
	set(&evidence, LOOP(SPILL), SIGNAL(DIRTY_LINES), 0);
	ck_assert_uint_eq(pmemu_evidence_judge(&evidence, findings),
			  PMEMU_SIGNAL(DIRTY_LINES));
}

TEST(write_backs_must_leave_out_clean_lines)
{
	struct pmemu_finding findings[PMEMU_NR_SIGNALS];
	struct pmemu_evidence evidence = sound_cpu();

	ck_assert(pmemu_evidence_needs(&evidence, LOOP(EVICT)));
	set(&evidence, LOOP(EVICT), SIGNAL(DIRTY_LINES), 0.1);
	ck_assert_uint_eq(pmemu_evidence_judge(&evidence, findings), 0);
	set(&evidence, LOOP(EVICT), SIGNAL(DIRTY_LINES), 1);
	ck_assert_uint_eq(pmemu_evidence_judge(&evidence, findings),
			  PMEMU_SIGNAL(DIRTY_LINES));
	ck_assert_int_eq(findings[SIGNAL(DIRTY_LINES)].flaw, FLAW(CLEAN));
}

TEST(the_gain_makes_up_the_prefetches_that_were_not_counted)
{
	struct pmemu_evidence evidence = sound_cpu();

	ck_assert_uint_eq(pmemu_evidence_prefetch_gain_pct(&evidence), 100);
	set(&evidence, LOOP(STREAM), SIGNAL(L3_MISSES), 0.25);
	set(&evidence, LOOP(STREAM), SIGNAL(READ_LINES), 0.5);
	ck_assert_uint_eq(pmemu_evidence_prefetch_gain_pct(&evidence), 300);

	/* With the prefetchers off, every line is a miss. */
	set(&evidence, LOOP(STREAM), SIGNAL(L3_MISSES), 0.98);
	set(&evidence, LOOP(STREAM), SIGNAL(READ_LINES), 0.98);
	ck_assert_uint_eq(pmemu_evidence_prefetch_gain_pct(&evidence), 100);
}

TEST(a_finding_names_the_signal_the_event_and_the_count)
{
	const struct pmemu_finding finding = { FLAW(TOO_FEW), LOOP(CHASE), 3,
					       8192, PMEMU_CORE_EFFICIENT };
	char text[200];

	pmemu_finding_describe(&finding, SIGNAL(L3_STALLS), "A.B", text,
			       sizeof(text));
	ck_assert_str_eq(
		text,
		"l3_stalls (A.B) counted 3 in the 8192 steps of a pointer chase on an E-core, which is too few");
}

TEST_LOOP(no_loop_breaks_the_chase_or_returns_to_a_page_soon, PMEMU_NR_LOOPS)
{
	const u64 lap = pmemu_loop_steps(LOOP(CHASE));
	u64 start, last_seen[512] = {};
	struct pmemu_loops loops;
	struct pmemu_error err;

	ck_assert_int_eq(pmemu_loops_create(&loops, PMEMU_ANY_NODE, &err), 0);
	pmemu_loop_prime(&loops, _i);
	start = loops.position[LOOP(CHASE)];
	for (u64 step = 1; step <= lap; step++) {
		u64 *seen = &last_seen[loops.position[LOOP(CHASE)] / 4096];

		ck_assert(!*seen || step - *seen == ARRAY_SIZE(last_seen));
		*seen = step;
		pmemu_loop_run(&loops, LOOP(CHASE), 1);
		ck_assert_int_eq(loops.position[LOOP(CHASE)] == start,
				 step == lap);
	}
	pmemu_loops_destroy(&loops);
}

TEST(the_stores_visit_every_slot_before_any_again)
{
	const u64 lap = pmemu_loop_steps(LOOP(STORES));
	struct pmemu_loops loops;
	struct pmemu_error err;

	ck_assert_int_eq(pmemu_loops_create(&loops, PMEMU_ANY_NODE, &err), 0);
	for (u64 step = 1; step <= lap; step++) {
		pmemu_loop_run(&loops, LOOP(STORES), 1);
		ck_assert_int_eq(!loops.position[LOOP(STORES)], step == lap);
	}
	pmemu_loops_destroy(&loops);
}
