/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU's counters. Each call acts on the calling CPU. */
#ifndef PMEMU_PMU_COUNTERS_H
#define PMEMU_PMU_COUNTERS_H

#include "kmod/pmu/backend.h"

/**
 * struct pmemu_counters - one CPU's state; touched only there
 * @backend: NULL while the CPU is not counting. Every hook tests this first. While
 *	it is set, all but @off_plan need interrupts off.
 * @owner: whose the targets' counts are now, or NULL. The meter sets it.
 * @off_plan: the last plan could not be programmed. It changes under
 *	pmemu_mutex or the hotplug lock, which keep the checks away.
 * @used: they have had an owner since the last check. The meter sets this too.
 * @has_both_modes: the plan counts for targets with and without kernel time
 * @nr_clocks: as in the programmed plan
 * @nr_user: likewise
 * @nr_metered: likewise
 * @nr_readers: likewise
 * @read_cost_ns: what a reading takes, if a hypervisor traps it; else 0
 * @went_idle: in such a guest, the last switch took a reading and led to the idle task
 * @read_at_ns: when the meter last read them; others use READ_ONCE()
 * @unread: raw events' counts that their owners have yet to fetch
 * @unowned: takes the counts that are nobody's
 */
struct pmemu_counters {
	const struct pmemu_backend *backend;
	void *owner;
	bool off_plan;
	bool used;
	bool has_both_modes;
	unsigned int nr_clocks, nr_user, nr_metered, nr_readers;
	u64 read_cost_ns;
	bool went_idle;
	u64 read_at_ns;
	u64 unread[PMEMU_MAX_RAW_EVENTS];
	struct pmemu_reading unowned;
};

DECLARE_PER_CPU(struct pmemu_counters, pmemu_counters);

/**
 * struct pmemu_meter_ops - whoever reads the targets' counts, on the calling CPU
 * @cpu_start: before its counters start; may sleep
 * @cpu_collect: take the counts so far, as the plan changes; interrupts are off
 * @cpu_overflow: the handler of pmemu_overflow_cpu_start()
 * @cpu_stop: after they have stopped, or failed to start; may sleep
 */
struct pmemu_meter_ops {
	void (*cpu_start)(void);
	void (*cpu_collect)(void);
	void (*cpu_overflow)(u64 raised_ns);
	void (*cpu_stop)(void);
};

/* At load. */
void pmemu_counters_init(const struct pmemu_meter_ops *ops);

/* From the CPU's hotplug thread. Stopping is safe after a failed start too. */
int pmemu_counters_start(const struct pmemu_backend *backend,
			 const struct pmemu_plan *plan);
void pmemu_counters_stop(void);

/* From a thread bound to the CPU. After a failure, it is at fault until a success. */
int pmemu_counters_replan(const struct pmemu_plan *plan);

/* Whether pmemu_counters_faults() on @cpu could concern a target. From any CPU. */
bool pmemu_counters_need_check(int cpu);

/* The rest need interrupts off. */

/*
 * For each raw event in the mask @handles, adds the count since its last reading
 * on this CPU to sum[handle]. A counter can wrap around in ten minutes, and a
 * first reading may hold what the handle's last owner left.
 */
void pmemu_counters_read_events(u32 handles, u64 sum[PMEMU_MAX_RAW_EVENTS]);

/* BIT(enum pmemu_fault) for what is wrong with the targets' counters now. */
unsigned long pmemu_counters_faults(void);

/* If nothing is, whether the raw events' are sound too. */
bool pmemu_counters_events_intact(void);

#endif
