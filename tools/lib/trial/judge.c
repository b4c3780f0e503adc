// SPDX-License-Identifier: GPL-2.0
/*
 * The bounds are wide: they are to catch a counter that is dead or counts
 * something else, and never a CPU that is merely unusual.
 */
#include "tools/lib/trial/judge.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "arch/x86/cpu.h"

/* These count in a loop that stays in the cache, too. */
#define AT_ANY_LEVEL (PMEMU_SIGNAL(MEMORY_STALLS) | PMEMU_SIGNAL(INSTRUCTIONS))
#define REMOTE (PMEMU_SIGNAL(REMOTE_LOADS) | PMEMU_SIGNAL(REMOTE_LINES))

/* What a step of the loop must count. A most of 0 is no limit. */
static const struct count_range {
	enum pmemu_loop loop;
	double least, most;
} bounds[PMEMU_NR_SIGNALS] = {
	/* A miss stalls for over 100 cycles, unless the clock is throttled. */
	[PMEMU_SIGNAL_L3_STALLS] = { PMEMU_LOOP_CHASE, 8, 0 },
	[PMEMU_SIGNAL_L2_STALLS] = { PMEMU_LOOP_CHASE, 8, 0 },
	[PMEMU_SIGNAL_L1_STALLS] = { PMEMU_LOOP_CHASE, 8, 0 },
	[PMEMU_SIGNAL_MEMORY_STALLS] = { PMEMU_LOOP_CHASE, 8, 0 },
	[PMEMU_SIGNAL_L3_MISS_CYCLES] = { PMEMU_LOOP_CHASE, 8, 0 },
	[PMEMU_SIGNAL_INSTRUCTIONS] = { PMEMU_LOOP_CHASE, 1, 64 },
	/* Stores miss a dozen or more at a time. */
	[PMEMU_SIGNAL_STORE_STALLS] = { PMEMU_LOOP_STORES, 0.25, 0 },
	[PMEMU_SIGNAL_L3_HITS] = { PMEMU_LOOP_CHASE, 0, 0.75 },
	[PMEMU_SIGNAL_L3_MISSES] = { PMEMU_LOOP_CHASE, 0.5, 1.75 },
	[PMEMU_SIGNAL_REMOTE_LOADS] = { PMEMU_LOOP_CHASE, 0.5, 1.75 },
	/* Prefetchers may add a line's neighbours. */
	[PMEMU_SIGNAL_READ_LINES] = { PMEMU_LOOP_CHASE, 0.5, 8 },
	[PMEMU_SIGNAL_REMOTE_LINES] = { PMEMU_LOOP_CHASE, 0.5, 8 },
	[PMEMU_SIGNAL_FILLS] = { PMEMU_LOOP_CHASE, 0.5, 8 },
	[PMEMU_SIGNAL_PREFETCHES] = { PMEMU_LOOP_CHASE, 0, 8 },
	/* Which memory these count is for the routes to say. */
	[PMEMU_SIGNAL_FAR_FILLS] = { PMEMU_LOOP_CHASE, 0, 8 },
	[PMEMU_SIGNAL_REMOTE_FILLS] = { PMEMU_LOOP_CHASE, 0, 8 },
	[PMEMU_SIGNAL_EXPANDER_FILLS] = { PMEMU_LOOP_CHASE, 0, 8 },
	[PMEMU_SIGNAL_DIRTY_LINES] = { PMEMU_LOOP_STORES, 0.125, 0 },
	[PMEMU_SIGNAL_STORES] = { PMEMU_LOOP_STORES, 0.5, 0 },
	/* An interrupt sends a line that is not yet full. */
	[PMEMU_SIGNAL_NT_LINES] = { PMEMU_LOOP_NT_STORES, 0.5, 1.75 },
};

static bool is_too_few(const struct pmemu_loop_counts *counts,
		       enum pmemu_signal signal)
{
	return counts->signal[signal] < bounds[signal].least * counts->steps;
}

bool pmemu_evidence_needs(const struct pmemu_evidence *evidence,
			  enum pmemu_loop loop)
{
	u32 signals = evidence->signals;

	switch (loop) {
	case PMEMU_LOOP_STORES:
	case PMEMU_LOOP_NT_STORES:
		for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
			if (signals & BIT(signal) &&
			    bounds[signal].loop == loop)
				return true;
		return false;
	case PMEMU_LOOP_STREAM:
		return signals & PMEMU_SIGNAL(READ_LINES);
	case PMEMU_LOOP_SPILL:
		/* A CPU need not count a flush as a write-back. */
		return signals & PMEMU_SIGNAL(DIRTY_LINES) &&
		       is_too_few(&evidence->loop[PMEMU_LOOP_STORES],
				  PMEMU_SIGNAL_DIRTY_LINES);
	case PMEMU_LOOP_EVICT:
		return signals & PMEMU_SIGNAL(DIRTY_LINES);
	default:
		return true;
	}
}

u32 pmemu_evidence_prefetch_gain_pct(const struct pmemu_evidence *evidence)
{
	const struct pmemu_loop_counts *stream =
		&evidence->loop[PMEMU_LOOP_STREAM];
	u64 lines = stream->signal[PMEMU_SIGNAL_READ_LINES];
	u64 demand = stream->signal[PMEMU_SIGNAL_L3_MISSES];

	if (lines * PMEMU_PREFETCH_GAIN_SLACK_PCT >= stream->steps * 100)
		return 100;
	if (lines <= demand)
		return UINT32_MAX;
	return MIN((stream->steps - demand) * 100 / (lines - demand),
		   UINT32_MAX);
}

/* This holds however long slow memory or a disturbance has made the other loop. */
static bool counts_as_fast(const struct pmemu_loop_counts *control,
			   const struct pmemu_loop_counts *missing,
			   enum pmemu_signal signal)
{
	return (double)control->signal[signal] * missing->user_ns >
	       0.75 * missing->signal[signal] * control->user_ns;
}

/*
 * The readings around the control have misses of their own, but few beside a
 * loop of them. An event that counts time or instructions has most in the control.
 */
static bool counts_in_cache(const struct pmemu_evidence *evidence,
			    enum pmemu_signal signal)
{
	const struct pmemu_loop_counts *control =
		&evidence->loop[PMEMU_LOOP_CONTROL];
	const struct pmemu_loop_counts *missing =
		&evidence->loop[bounds[signal].loop];
	u64 count = control->signal[signal];

	return (count > missing->signal[signal] / 4 ||
		counts_as_fast(control, missing, signal)) &&
	       count > control->steps /
			       (BIT(signal) & PMEMU_CYCLE_SIGNALS ? 1 : 8);
}

static bool is_nested(const struct pmemu_loop_counts *chase,
		      enum pmemu_signal signal, u32 sound)
{
	u64 inner = 0;

	if (signal != PMEMU_SIGNAL_L2_STALLS &&
	    signal != PMEMU_SIGNAL_L1_STALLS)
		return true;
	if (sound & PMEMU_SIGNAL(L3_STALLS))
		inner = chase->signal[PMEMU_SIGNAL_L3_STALLS];
	if (sound & PMEMU_SIGNAL(L2_STALLS))
		inner = MAX(inner, chase->signal[PMEMU_SIGNAL_L2_STALLS]);
	return chase->signal[signal] >= inner / 2;
}

/* sound holds the earlier signals that passed, which those of inner levels are. */
static enum pmemu_flaw find_flaw(const struct pmemu_evidence *evidence,
				 enum pmemu_signal signal, u32 sound,
				 enum pmemu_loop *loop)
{
	const struct pmemu_loop_counts *counts;

	*loop = PMEMU_LOOP_CONTROL;
	if (!(BIT(signal) & AT_ANY_LEVEL) && counts_in_cache(evidence, signal))
		return PMEMU_FLAW_TOO_MANY;

	*loop = bounds[signal].loop;
	if (signal == PMEMU_SIGNAL_DIRTY_LINES &&
	    evidence->loop[PMEMU_LOOP_SPILL].steps)
		*loop = PMEMU_LOOP_SPILL;
	counts = &evidence->loop[*loop];
	if (is_too_few(counts, signal) &&
	    (evidence->remote || !(BIT(signal) & REMOTE)))
		return PMEMU_FLAW_TOO_FEW;
	if (bounds[signal].most &&
	    counts->signal[signal] > bounds[signal].most * counts->steps)
		return PMEMU_FLAW_TOO_MANY;
	if (!is_nested(counts, signal, sound))
		return PMEMU_FLAW_NOT_NESTED;

	*loop = PMEMU_LOOP_STREAM;
	if (signal == PMEMU_SIGNAL_READ_LINES &&
	    pmemu_evidence_prefetch_gain_pct(evidence) >
		    PMEMU_PREFETCH_GAIN_MAX_PCT)
		return PMEMU_FLAW_BLIND;

	*loop = PMEMU_LOOP_EVICT;
	counts = &evidence->loop[*loop];
	if (signal == PMEMU_SIGNAL_DIRTY_LINES &&
	    counts->signal[signal] > counts->steps / 2)
		return PMEMU_FLAW_CLEAN;
	return PMEMU_FLAW_NONE;
}

u32 pmemu_evidence_judge(const struct pmemu_evidence *evidence,
			 struct pmemu_finding findings[PMEMU_NR_SIGNALS])
{
	u32 sound = 0, broken = 0;

	for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++) {
		struct pmemu_finding *finding = &findings[signal];

		*finding = (struct pmemu_finding){};
		if (!(evidence->signals & BIT(signal)))
			continue;
		finding->flaw = find_flaw(evidence, signal, sound,
					  &finding->loop);
		if (!finding->flaw) {
			sound |= BIT(signal);
			continue;
		}
		finding->count = evidence->loop[finding->loop].signal[signal];
		finding->steps = evidence->loop[finding->loop].steps;
		broken |= BIT(signal);
	}
	return broken;
}

void pmemu_finding_describe(const struct pmemu_finding *finding,
			    enum pmemu_signal signal, const char *event,
			    char *text, size_t size)
{
	static const char *const verdicts[] = {
		[PMEMU_FLAW_NONE] = "which is sound",
		[PMEMU_FLAW_TOO_FEW] = "which is too few",
		[PMEMU_FLAW_TOO_MANY] = "which is too many",
		[PMEMU_FLAW_NOT_NESTED] =
			"far below the stalls that it includes",
		[PMEMU_FLAW_BLIND] = "so it misses prefetched lines",
		[PMEMU_FLAW_CLEAN] = "so it counts clean lines too",
	};

	snprintf(text, size,
		 "%s%s%s%s counted %" PRIu64 " in the %" PRIu64
		 " steps of %s%s, %s",
		 pmemu_signal_name(signal), event ? " (" : "", event ?: "",
		 event ? ")" : "", finding->count, finding->steps,
		 pmemu_loop_name(finding->loop),
		 finding->core_type == PMEMU_CORE_EFFICIENT ? " on an E-core" :
							      "",
		 verdicts[finding->flaw]);
}
