/* SPDX-License-Identifier: GPL-2.0 */
/* The perf events that sample accesses on each vendor's CPUs. For the sampler only. */
#ifndef PMEMU_PMU_SOURCES_H
#define PMEMU_PMU_SOURCES_H

#include <linux/perf_event.h>

#include "arch/signal.h"

/**
 * struct pmemu_source - an event that samples
 * @event: NULL if there is none
 * @accesses: a mask of BIT(enum pmemu_access): what its samples can be of
 */
struct pmemu_source {
	struct perf_event *event;
	u32 accesses;
};

/* Whether this machine's table and kernel have any. */
bool pmemu_sources_exist(void);

/* Up to the next that the hardware can count. */
u32 pmemu_sources_round_period(u32 period);

/*
 * Opens the calling CPU's, disabled, each at the first kind of access that it is best
 * for. An event's context for @handler is its source. After a failure some may be open.
 */
int pmemu_sources_open(struct pmemu_source source[PMEMU_NR_ACCESSES],
		       perf_overflow_handler_t handler);

/* Those of @source's that a sample is of. In the NMI. */
u32 pmemu_source_classify(const struct pmemu_source *source,
			  const struct perf_sample_data *data);

#endif
