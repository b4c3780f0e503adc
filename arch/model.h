/* SPDX-License-Identifier: GPL-2.0 */
/* From what the counters saw to the delay that slower memory would have added. */
#ifndef PMEMU_ARCH_MODEL_H
#define PMEMU_ARCH_MODEL_H

#include "arch/device.h"
#include "arch/signal.h"
#include "types.h"
#include "uapi/pmemu_netlink.h"

/* Of the memory that is to be slow. */
struct pmemu_calibration {
	u32 dram_latency_ps;
	/* The part of that latency which the model's stall event counts. */
	u32 stall_per_miss_ps;
	/* Of a timer interrupt, beyond what the module times itself. */
	u32 interrupt_cost_ns;
	/* Misses in flight at once, for the model that cannot see it. 0 is 100. */
	u32 parallelism_pct;
};

/* One stretch of execution: an epoch, or a whole recorded run. */
struct pmemu_counts {
	/* These two span the same time, and so give the clock's frequency. */
	u64 cycles;
	u64 busy_ps;
	u64 signal[PMEMU_NR_SIGNALS];
	/* Written back to the slow memory: no core counter has this. */
	u64 written_lines;
	/* As in the core's table. */
	bool stalls_overlap;
};

enum pmemu_term {
	PMEMU_TERM_LOADS,
	PMEMU_TERM_STORES,
	PMEMU_TERM_PREFETCHES,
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

/* What was fitted to real programs. `make bench-model` fits it again. */
struct pmemu_model_fit {
	/*
	 * A ratio: DRAM's latency over the stall that one late prefetch shows.
	 * A prefetch hides most of today's latency and none of an addition.
	 */
	u32 prefetch_gain;
};

extern const struct pmemu_model_fit pmemu_model_fit;

/* NULL for PMEMU_MODEL_DEFAULT and for an unknown id. */
const char *pmemu_model_name(enum pmemu_model_id model);

/* A mask of BIT(enum pmemu_signal): what the model reads. */
u32 pmemu_model_signals(enum pmemu_model_id model);

/*
 * The best model for a CPU that has @signals, and whose table prefers @preferred.
 * PMEMU_MODEL_DEFAULT if there is none. Any model does without store stalls.
 */
enum pmemu_model_id pmemu_model_best(u32 signals,
				     enum pmemu_model_id preferred);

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
			    const u64 signal[PMEMU_NR_SIGNALS]);

/* Fills in every term and returns their sum in ns. Safe for any input. */
u64 pmemu_model_delay_ns(enum pmemu_model_id model,
			 const struct pmemu_counts *counts,
			 const struct pmemu_device *device,
			 const struct pmemu_calibration *calibration,
			 struct pmemu_delay *delay);

/* pmemu_model_delay_ns() with other constants than pmemu_model_fit, to fit them. */
u64 pmemu_model_trial_ns(const struct pmemu_model_fit *fit,
			 enum pmemu_model_id model,
			 const struct pmemu_counts *counts,
			 const struct pmemu_device *device,
			 const struct pmemu_calibration *calibration,
			 struct pmemu_delay *delay);

#endif
