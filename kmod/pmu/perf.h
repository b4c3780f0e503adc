/* SPDX-License-Identifier: GPL-2.0 */
/* What the perf back end and the sampler both do with a pinned event of this CPU. */
#ifndef PMEMU_PMU_PERF_H
#define PMEMU_PMU_PERF_H

#include <linux/perf_event.h>

#define PMEMU_ENDLESS_PERIOD BIT_ULL(62)

static inline bool pmemu_perf_is_counting(const struct perf_event *event)
{
	return READ_ONCE(event->state) == PERF_EVENT_STATE_ACTIVE;
}

/* By MAX_INTERRUPTS in kernel/events/core.c. */
static inline bool pmemu_perf_is_throttled(const struct perf_event *event)
{
	return READ_ONCE(event->hw.interrupts) == U64_MAX;
}

/* What perf_event_period() does, which may sleep, for one period. Interrupts are off. */
static inline void pmemu_perf_cut_period(struct perf_event *event, u32 count)
{
	event->pmu->stop(event, PERF_EF_UPDATE);
	local64_set(&event->hw.period_left, count);
	event->pmu->start(event, PERF_EF_RELOAD);
}

#endif
