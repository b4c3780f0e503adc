// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/clock.h>

#include "kmod/pmu/clock.h"
#include "kmod/pmu/counters.h"
#include "kmod/pmu/overflow.h"

#define READ_COST_TRIES 3

DEFINE_PER_CPU(struct pmemu_counters, pmemu_counters);

static const struct pmemu_meter_ops *meter __ro_after_init;

void __init pmemu_counters_init(const struct pmemu_meter_ops *ops)
{
	meter = ops;
}

static void read_raw(struct pmemu_counters *cpu)
{
	if (cpu->backend)
		cpu->backend->cpu_read(cpu->nr_metered, cpu->nr_readers,
				       cpu->unread);
}

void pmemu_counters_read_events(u32 handles, u64 sum[PMEMU_MAX_RAW_EVENTS])
{
	struct pmemu_counters *cpu = this_cpu_ptr(&pmemu_counters);
	unsigned long mask = handles;
	unsigned int handle;

	read_raw(cpu);
	for_each_set_bit(handle, &mask, PMEMU_MAX_RAW_EVENTS) {
		sum[handle] += cpu->unread[handle];
		cpu->unread[handle] = 0;
	}
}

bool pmemu_counters_need_check(int number)
{
	const struct pmemu_counters *cpu = per_cpu_ptr(&pmemu_counters, number);

	return READ_ONCE(cpu->used) || !cpu->backend || cpu->off_plan;
}

unsigned long pmemu_counters_faults(void)
{
	struct pmemu_counters *cpu = this_cpu_ptr(&pmemu_counters);
	int err;

	WRITE_ONCE(cpu->used, !!cpu->owner);
	if (!cpu->backend || cpu->off_plan)
		return BIT(PMEMU_FAULT_CPU);
	err = cpu->backend->cpu_check(0, cpu->nr_metered);
	if (!err)
		return 0;
	return BIT(err == -EBUSY ? PMEMU_FAULT_COUNTER_LOST :
				   PMEMU_FAULT_REGISTERS);
}

bool pmemu_counters_events_intact(void)
{
	const struct pmemu_counters *cpu = this_cpu_ptr(&pmemu_counters);

	return cpu->nr_readers == cpu->nr_metered ||
	       !cpu->backend->cpu_check(cpu->nr_metered, cpu->nr_readers);
}

static u64 time_a_reading(struct pmemu_counters *cpu)
{
	u64 least_ns = U64_MAX;
	int i;

	for (i = 0; i < READ_COST_TRIES; i++) {
		u64 start_ns = sched_clock();

		cpu->backend->cpu_read(0, cpu->nr_metered, cpu->unowned.slot);
		least_ns = min(least_ns, sched_clock() - start_ns);
	}
	return least_ns;
}

/* What the earlier plan has counted goes where it belongs first. */
static int program(struct pmemu_counters *cpu,
		   const struct pmemu_backend *backend,
		   const struct pmemu_plan *plan)
{
	int err = backend->cpu_open ? backend->cpu_open(plan) : 0;

	if (err)
		goto out_close;

	local_irq_disable();
	if (cpu->backend)
		meter->cpu_collect();
	read_raw(cpu);
	pmemu_clock_set(plan->clock);
	cpu->backend = backend;
	cpu->nr_clocks = plan->nr_clocks;
	cpu->nr_user = plan->nr_user;
	cpu->nr_metered = plan->nr_metered;
	cpu->nr_readers = plan->nr_readers;
	cpu->has_both_modes = plan->nr_clocks < plan->nr_user &&
			      plan->nr_user < plan->nr_metered;
	pmemu_overflow_follow(plan);
	err = backend->cpu_program(plan);
	cpu->read_cost_ns = pmemu_pmu.is_guest && !err ? time_a_reading(cpu) :
							 0;
	local_irq_enable();

out_close:
	cpu->off_plan = err;
	if (backend->cpu_close)
		backend->cpu_close();
	return err;
}

/* From here on the hooks do nothing, and a timer that fires lapses. */
static void stop_counting(struct pmemu_counters *cpu)
{
	const struct pmemu_backend *backend = cpu->backend;

	if (!backend)
		return;
	local_irq_disable();
	WRITE_ONCE(cpu->owner, NULL);
	backend->cpu_release();
	cpu->backend = NULL;
	local_irq_enable();

	if (backend->cpu_close)
		backend->cpu_close();
}

int pmemu_counters_replan(const struct pmemu_plan *plan)
{
	struct pmemu_counters *cpu = this_cpu_ptr(&pmemu_counters);

	return cpu->backend ? program(cpu, cpu->backend, plan) : 0;
}

int pmemu_counters_start(const struct pmemu_backend *backend,
			 const struct pmemu_plan *plan)
{
	struct pmemu_counters *cpu = this_cpu_ptr(&pmemu_counters);
	int err = 0;

	meter->cpu_start();
	pmemu_overflow_cpu_start(meter->cpu_overflow);

	local_irq_disable();
	pmemu_clock_set(PMEMU_CLOCK_BOTH);
	if (backend->cpu_claim)
		err = backend->cpu_claim();
	local_irq_enable();

	err = err ?: program(cpu, backend, plan);
	if (err)
		stop_counting(cpu);
	return err;
}

void pmemu_counters_stop(void)
{
	stop_counting(this_cpu_ptr(&pmemu_counters));
	pmemu_overflow_cpu_stop();
	meter->cpu_stop();
}
