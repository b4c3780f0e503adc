/* SPDX-License-Identifier: GPL-2.0 */
/* From what the counters saw to the delay that slower memory would have added. */
#ifndef PMEMU_ARCH_MODEL_H
#define PMEMU_ARCH_MODEL_H

#include "arch/arith.h"
#include "arch/device.h"
#include "arch/signal.h"
#include "types.h"
#include "uapi/pmemu_netlink.h"

/* Of the unified model. Documentation/internals/model.md derives them. */
struct pmemu_constants {
	/* The lines that a stream keeps in flight. */
	u32 stream_depth_pct;
	/* DRAM's latency over the stall that one late prefetch shows. */
	u32 late_gain_pct;
	/* The added latency that prefetches can still hide. */
	u32 late_slack_ns;
};

/* Of the memory that is to be slow. */
struct pmemu_calibration {
	u32 dram_latency_ps;
	/* The part of that latency which the model's stall event counts. */
	u32 stall_per_miss_ps;
	/* Of a timer interrupt, beyond what the module times itself. */
	u32 interrupt_cost_ns;
	/* Misses in flight at once, for the model that cannot see it. 0 is 100. */
	u32 parallelism_pct;
	/* A depth or a gain of 0 is not known. The slack goes with the gain. */
	struct pmemu_constants constants;
};

/* One stretch of execution: an epoch, or a whole recorded run. */
struct pmemu_counts {
	/* These two span the same time, and so give the clock's frequency. */
	u64 cycles;
	u64 busy_ps;
	/* A mask of BIT(enum pmemu_signal): those that were counted. */
	u32 signals;
	u64 signal[PMEMU_NR_SIGNALS];
	/* Written back to the slow memory: no core counter has this. */
	u64 written_lines;
	/* Where these are a slice of an epoch, the time of the rest: see slice.h. */
	u64 rest_ps;
	/* As in the core's table. */
	bool stalls_overlap;
	u16 window;
};

enum pmemu_term {
	PMEMU_TERM_LOADS,
	PMEMU_TERM_STORES,
	PMEMU_TERM_PREFETCHES,
	/* What the others leave of the least time that Little's law allows. */
	PMEMU_TERM_IN_FLIGHT,
	PMEMU_NR_TERMS
};

struct pmemu_delay {
	u64 term_ps[PMEMU_NR_TERMS];
	/* The part of their sum that the write latency adds. */
	u64 write_ps;
};

/* Ratios are fixed-point numbers, in which this is 1. */
#define PMEMU_RATIO_ONE 65536U
#define PMEMU_RATIO(num, den) ((u32)((u64)PMEMU_RATIO_ONE * (num) / (den)))

/* NULL for PMEMU_MODEL_DEFAULT and for an unknown id. */
const char *pmemu_model_name(enum pmemu_model_id model);

/* A mask of BIT(enum pmemu_signal): what the model can read. */
u32 pmemu_model_signals(enum pmemu_model_id model);

/* Whether it has nothing but a count of misses to tell how they overlap. */
static inline bool pmemu_model_is_coarse(u32 signals)
{
	return !(signals &
		 (PMEMU_LOAD_STALL_SIGNALS | PMEMU_SIGNAL(MEMORY_STALLS) |
		  PMEMU_SIGNAL(L3_MISS_CYCLES)));
}

/* @has_published_fit is as in the CPU's table. */
enum pmemu_origin pmemu_model_origin(
	enum pmemu_model_id model, const struct pmemu_calibration *calibration,
	bool has_published_fit);

/* Nothing is owed unless something went to memory or waited for a store. */
static inline bool pmemu_model_may_delay(const u64 signal[PMEMU_NR_SIGNALS])
{
#define OR_IF_IT_DELAYS(id, name, delays) | (delays ? signal[id] : 0)
	return 0 PMEMU_SIGNALS(OR_IF_IT_DELAYS);
#undef OR_IF_IT_DELAYS
}

/* The signal for the lines that come from the slow memory. */
static inline enum pmemu_signal pmemu_device_read_signal(
	const struct pmemu_device *device)
{
	return device->has_slow_node ? PMEMU_SIGNAL_REMOTE_LINES :
				       PMEMU_SIGNAL_READ_LINES;
}

/* From all memory. The fills may lack some prefetches, so they come last. */
static inline u64 pmemu_counts_lines(const struct pmemu_counts *counts)
{
	const u64 *signal = counts->signal;

	if (counts->signals & PMEMU_SIGNAL(PREFETCHES))
		return pmemu_add_saturating(signal[PMEMU_SIGNAL_L3_MISSES],
					    signal[PMEMU_SIGNAL_PREFETCHES]);
	return counts->signals & PMEMU_SIGNAL(READ_LINES) ?
		       signal[PMEMU_SIGNAL_READ_LINES] :
		       signal[PMEMU_SIGNAL_FILLS];
}

/* The part of @value that falls to non-temporal stores, by the lines written each way. */
static inline u64 pmemu_nt_share(const struct pmemu_counts *counts, u64 value)
{
	u64 nt_lines = counts->signal[PMEMU_SIGNAL_NT_LINES];

	if (!nt_lines)
		return 0;
	return pmemu_scale(value, nt_lines,
			   pmemu_add_saturating(nt_lines,
						counts->written_lines));
}

/* What a latency adds to DRAM's. */
static inline u64 pmemu_extra_ps(u32 latency_ns,
				 const struct pmemu_calibration *calibration)
{
	u64 ps = (u64)latency_ns * PS_PER_NS;

	return ps > calibration->dram_latency_ps ?
		       ps - calibration->dram_latency_ps :
		       0;
}

/* The cycles stalled on loads from DRAM, as @model sees them. */
u64 pmemu_model_load_stalls(enum pmemu_model_id model,
			    const struct pmemu_counts *counts);

/*
 * Fills in every term and returns their sum in ns, for @device with @latencies in
 * place of its own. Safe for any input.
 */
u64 pmemu_model_delay_at_ns(enum pmemu_model_id id,
			    const struct pmemu_counts *counts,
			    const struct pmemu_device *device,
			    struct pmemu_latencies latencies,
			    const struct pmemu_calibration *calibration,
			    struct pmemu_delay *delay);

static inline u64 pmemu_model_delay_ns(
	enum pmemu_model_id id, const struct pmemu_counts *counts,
	const struct pmemu_device *device,
	const struct pmemu_calibration *calibration, struct pmemu_delay *delay)
{
	return pmemu_model_delay_at_ns(id, counts, device,
				       pmemu_device_latencies(device),
				       calibration, delay);
}

#endif
