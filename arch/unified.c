// SPDX-License-Identifier: GPL-2.0
/*
 * The default model. Each signal that was counted adds a term or tightens one, and
 * Documentation/internals/model.md derives them.
 *
 * A number of waits is kept as the time that they take on DRAM, one after another.
 * That is what the shared terms charge where the latency doubles.
 */
#include "arch/unified.h"
#include "arch/waits.h"

/* `make bench-model` fits these two to real programs on Skylake-SP. */
#define LATE_GAIN_PCT 680
#define LATE_SLACK_NS 32
/* On the deep side for Intel's cores, as it makes a lower bound. */
#define NOMINAL_DEPTH_PCT 3200

/* A window's work: Skylake's 224 entries at one and a half a cycle, and 2.5 GHz. */
#define WINDOW_PS (60 * PS_PER_NS)

/* Less than BUSY_SLACK, as without stalls all overlapping misses meet this cap. */
#define MISSES_SLACK PMEMU_RATIO(11, 10)

/* For want of L3 stalls. If the CPU has those, it is calibrated by them. */
static u32 overlap_signal(u32 of_cpu)
{
	if (of_cpu & PMEMU_SIGNAL(L3_STALLS))
		return PMEMU_SIGNAL(MEMORY_STALLS);
	if (of_cpu & PMEMU_SIGNAL(L2_STALLS))
		return PMEMU_SIGNAL(L2_STALLS);
	if (of_cpu & PMEMU_SIGNAL(MEMORY_STALLS))
		return PMEMU_SIGNAL(MEMORY_STALLS);
	return PMEMU_SIGNAL(L3_MISS_CYCLES);
}

struct pmemu_ranking pmemu_unified_rank(u32 of_cpu, u32 usable, u32 lines)
{
	struct pmemu_ranking ranking = {};
	u32 *signals = ranking.signals;
	unsigned int rank;

	if (usable & PMEMU_SIGNAL(L3_STALLS)) {
		signals[PMEMU_RANK_LOADS] = PMEMU_SIGNAL(L3_STALLS);
		signals[PMEMU_RANK_LATE_PREFETCHES] = PMEMU_SIGNAL(L1_STALLS);
		signals[PMEMU_RANK_HIDDEN_MISSES] =
			PMEMU_SIGNAL(L3_MISS_CYCLES) |
			PMEMU_SIGNAL(INSTRUCTIONS) | PMEMU_SIGNAL(L1_STALLS) |
			lines;
		signals[PMEMU_RANK_L2_STALLS] = PMEMU_SIGNAL(L2_STALLS) |
						PMEMU_SIGNAL(L1_STALLS);
	} else {
		signals[PMEMU_RANK_LOADS] = PMEMU_SIGNAL(L3_MISSES);
		signals[PMEMU_RANK_OVERLAP] = overlap_signal(of_cpu);
	}
	signals[PMEMU_RANK_STORES] = PMEMU_SIGNAL(STORE_STALLS);
	signals[PMEMU_RANK_LINES] = lines;

	for (rank = 0; rank < PMEMU_NR_RANKS; rank++)
		if (signals[rank] & ~usable)
			signals[rank] = 0;
	return ranking;
}

u32 pmemu_unified_signals(u32 of_cpu, u32 usable)
{
	struct pmemu_ranking ranking =
		pmemu_unified_rank(of_cpu, usable, pmemu_unified_lines(usable));
	unsigned int rank;
	u32 all = 0;

	for (rank = 0; rank < PMEMU_NR_RANKS; rank++)
		all |= ranking.signals[rank];
	return ranking.signals[PMEMU_RANK_LOADS] ? all : 0;
}

struct pmemu_constants pmemu_unified_constants(struct pmemu_constants known)
{
	if (!known.stream_depth_pct)
		known.stream_depth_pct = NOMINAL_DEPTH_PCT;
	if (!known.late_gain_pct) {
		known.late_gain_pct = LATE_GAIN_PCT;
		known.late_slack_ns = LATE_SLACK_NS;
	}
	return known;
}

#define HAS(e, name) ((e)->counts->signals & PMEMU_SIGNAL(name))
#define COUNT(e, name) ((e)->signal[PMEMU_SIGNAL_##name])

/* The events nest, but counts read at different instants may not. */
static u64 l1_stalls(const struct epoch *e)
{
	return pmemu_larger(COUNT(e, L1_STALLS),
			    pmemu_larger(COUNT(e, L2_STALLS),
					 COUNT(e, L3_STALLS)));
}

static bool counts_lines(const struct epoch *e)
{
	return e->counts->signals & (BIT(pmemu_device_read_signal(e->device)) |
				     PMEMU_SIGNAL(PREFETCHES));
}

/* Of the slow memory. */
static u64 lines(const struct epoch *e)
{
	return e->device->has_slow_node ? COUNT(e, REMOTE_LINES) :
					  pmemu_counts_lines(e->counts);
}

static u64 latencies_ps(const struct epoch *e, u64 count)
{
	return pmemu_multiply_saturating(count, e->dram_ps);
}

/* No more waits came in turn than fit into @busy_ps. */
static u64 loads_by_l3_stalls_ps(const struct epoch *e, u64 busy_ps)
{
	return pmemu_smaller(
		charge_ps(e, COUNT(e, L3_STALLS), e->stall_per_miss_ps),
		pmemu_scale(busy_ps, e->dram_ps, whole_wait_ps(e)));
}

/* No more of the misses came in turn than fit into the time spent on them. */
static u64 loads_by_misses_ps(const struct epoch *e)
{
	u64 most_ps = PMEMU_SATURATED;

	if (HAS(e, L2_STALLS))
		most_ps = charge_ps(e, COUNT(e, L2_STALLS),
				    e->stall_per_miss_ps);
	else if (HAS(e, MEMORY_STALLS))
		most_ps = time_ps(e, times(COUNT(e, MEMORY_STALLS),
					   LATENCY_PER_L1_STALL));
	else if (HAS(e, L3_MISS_CYCLES))
		most_ps = time_ps(e, times(COUNT(e, L3_MISS_CYCLES),
					   LATENCY_PER_L2_MISS));
	return pmemu_smaller(misses_ps(e, MISSES_SLACK), most_ps);
}

/*
 * A load whose line is still being prefetched stalls on L1, and on no later level.
 * So does a hit in L2: the share of the stalls that is known to be DRAM's tells them
 * apart. Without L2's stalls, those of the loads that missed must do.
 */
static u64 late_prefetches_ps(const struct epoch *e, u64 loads_ps, u32 gain_pct)
{
	u64 l3 = COUNT(e, L3_STALLS), l1 = l1_stalls(e);
	u64 l2 = pmemu_larger(COUNT(e, L2_STALLS), l3);
	u64 late_ps;

	if (!HAS(e, L1_STALLS))
		return 0;
	if (HAS(e, L2_STALLS)) {
		late_ps = time_ps(e, pmemu_excess(l1, with_l2_lookup(l2)));
		late_ps = pmemu_scale(pmemu_scale(late_ps, l3, l2), l3, l2);
	} else {
		late_ps = pmemu_excess(time_ps(e, l1), loads_ps);
		late_ps = pmemu_scale(late_ps, l3, l1);
	}
	late_ps = pmemu_scale(late_ps, gain_pct, 100);
	if (!counts_lines(e) || e->device->has_slow_node)
		return late_ps;
	/* Each takes a line that no load waited for in full. */
	return pmemu_smaller(late_ps,
			     pmemu_excess(latencies_ps(e, lines(e)), loads_ps));
}

static struct epoch with_latency_doubled(const struct epoch *e)
{
	struct epoch doubled = *e;

	doubled.extra_ps = e->dram_ps;
	if (!pmemu_model_is_coarse(e->counts->signals))
		doubled.parallelism_pct = 100;
	return doubled;
}

/* What waits of @waits_ps cost, if the first @slack_ps of the added latency is free. */
static u64 cost_ps(const struct epoch *e, u64 waits_ps, u64 slack_ps)
{
	if (!waits_ps)
		return 0;
	return pmemu_scale(waits_ps, pmemu_excess(e->extra_ps, slack_ps),
			   e->dram_ps);
}

void pmemu_unified_charge(const struct epoch *e, struct pmemu_delay *delay)
{
	const struct pmemu_constants constants =
		pmemu_unified_constants(e->calibration->constants);
	const struct epoch doubled = with_latency_doubled(e);
	/* The waits that the L1 stalls leave out had work going on beside them. */
	u64 loads_ps, covered_ps = 0;

	if (!HAS(e, L3_STALLS)) {
		loads_ps = loads_by_misses_ps(&doubled);
	} else if (!HAS(e, L1_STALLS)) {
		loads_ps = loads_by_l3_stalls_ps(&doubled,
						 times(e->busy_ps, BUSY_SLACK));
	} else {
		loads_ps = overlapping_loads_ps(&doubled, l1_stalls(e),
						COUNT(e, L3_STALLS));
		covered_ps = pmemu_excess(
			loads_by_l3_stalls_ps(&doubled, e->busy_ps), loads_ps);
	}
	delay->term_ps[PMEMU_TERM_LOADS] = pmemu_add_saturating(
		cost_ps(e, loads_ps, 0), cost_ps(e, covered_ps, WINDOW_PS));
	delay->term_ps[PMEMU_TERM_STORES] = stores_ps(e);
	delay->term_ps[PMEMU_TERM_PREFETCHES] = cost_ps(
		e, late_prefetches_ps(e, loads_ps, constants.late_gain_pct),
		(u64)constants.late_slack_ns * PS_PER_NS +
			e->sequential_gain_ps);
}

static u64 on_device_ps(const struct epoch *e, u64 dram_ps)
{
	return pmemu_scale(dram_ps, e->dram_ps + e->extra_ps, e->dram_ps);
}

/*
 * Misses that the window hides on DRAM stall nothing. On slower memory a round of them
 * is as many as the window holds, and the work beyond its reach comes after the wait.
 */
static u64 hidden_misses_ps(const struct epoch *e)
{
	u64 instructions = COUNT(e, INSTRUCTIONS), window = e->counts->window;
	u64 at_once, rounds_ps, beyond, work_ps;

	if (!HAS(e, L3_MISS_CYCLES) || !window || !instructions)
		return 0;
	at_once = pmemu_add_saturating(
		pmemu_scale(lines(e), window, instructions), 1);
	/* These cycles begin when a load is known to miss, as the L3 stalls do. */
	rounds_ps = pmemu_smaller(
		pmemu_scale(time_ps(e, COUNT(e, L3_MISS_CYCLES)), e->dram_ps,
			    e->stall_per_miss_ps),
		pmemu_smaller(latencies_ps(e, lines(e)) / at_once, e->busy_ps));
	if (e->device->has_slow_node)
		rounds_ps = pmemu_smaller(
			rounds_ps, latencies_ps(e, COUNT(e, REMOTE_LOADS)));
	beyond = pmemu_excess(instructions,
			      pmemu_scale(rounds_ps, window, e->dram_ps));
	work_ps = pmemu_excess(
		e->busy_ps,
		time_ps(e, pmemu_add_saturating(l1_stalls(e),
						COUNT(e, STORE_STALLS))));
	/* That cannot be slower than what DRAM has just done. */
	work_ps = pmemu_smaller(pmemu_scale(work_ps, beyond, instructions),
				e->busy_ps - rounds_ps);
	return pmemu_add_saturating(on_device_ps(e, rounds_ps), work_ps);
}

u64 pmemu_unified_least_ps(const struct epoch *e)
{
	u32 depth_pct = pmemu_unified_constants(e->calibration->constants)
				.stream_depth_pct;
	/* Several streams may have gone deeper than one, and then did. */
	u64 stream_ps = pmemu_smaller(
		pmemu_scale(lines(e), 100 * e->dram_ps, depth_pct), e->busy_ps);

	return pmemu_larger(on_device_ps(e, stream_ps), hidden_misses_ps(e));
}
