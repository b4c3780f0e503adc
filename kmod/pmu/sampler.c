// SPDX-License-Identifier: GPL-2.0
/*
 * Counters are scarce, so the sources are pinned events of which only one is enabled.
 * Passing the turn may sleep, and is a worker's job. An event's period never ends, and
 * arming cuts it short: so another user's task is sampled once at most.
 */
#include <linux/cpuhotplug.h>
#include <linux/irq_work.h>
#include <linux/sched/clock.h>
#include <linux/workqueue.h>

#include "kmod/pmu/counters.h"
#include "kmod/pmu/engine.h"
#include "kmod/pmu/perf.h"
#include "kmod/pmu/sampler.h"
#include "kmod/pmu/sources.h"

/**
 * struct sampler - one CPU's
 * @source: constant while it @is_open
 * @lock: guards @enabled, and the counter while that changes
 * @enabled: the source that has the counter
 * @usable: the same, or PMEMU_NO_SOURCE while the CPU must keep off the events
 * @is_open: written on its CPU
 * @period: of the sample that is awaited, or 0
 * @taken: the last sample; written by the NMI
 * @deliver: queued by the NMI
 * @turn: the worker
 * @wanted: the source that it is to enable
 * @wanted_period: and how it is to be armed
 *
 * The worker clears @usable and then interrupts the CPU. After that the CPU touches
 * neither the events nor @period.
 */
struct sampler {
	struct pmemu_source source[PMEMU_NR_ACCESSES];
	struct mutex lock;
	unsigned int enabled, usable;
	bool is_open;
	u32 period;
	struct pmemu_sample taken;
	struct irq_work deliver;
	struct work_struct turn;
	unsigned int wanted;
	u32 wanted_period;
};

static DEFINE_PER_CPU(struct sampler, sampler);

/* Guarded by pmemu_mutex. The state is 0 while the sampler is stopped. */
static int hotplug_state;
static void (*take_sample)(const struct pmemu_sample *sample);
/* Of the last CPU that failed to start. Hotplug callbacks run one at a time. */
static int cpu_err;

static void on_overflow(struct perf_event *event, struct perf_sample_data *data,
			struct pt_regs *regs)
{
	const struct pmemu_source *source = event->overflow_handler_context;
	struct sampler *cpu = this_cpu_ptr(&sampler);

	cpu->taken = (struct pmemu_sample){
		.owner = __this_cpu_read(pmemu_counters.owner),
		.raised_ns = sched_clock(),
		.ip = instruction_pointer(regs),
		.address = data->addr,
		.period = cpu->period,
		.accesses = pmemu_source_classify(source, data),
		.source = source - cpu->source,
		.in_user = user_mode(regs),
	};
	irq_work_queue(&cpu->deliver);
}

unsigned int pmemu_sampler_source(void)
{
	struct sampler *cpu = this_cpu_ptr(&sampler);

	/* Pairs with the store in pass_turn(). */
	return cpu->is_open ? smp_load_acquire(&cpu->usable) : PMEMU_NO_SOURCE;
}

/* NULL unless this CPU may stop and start it now. The next tick starts a throttled one. */
static struct perf_event *event_at_hand(void)
{
	unsigned int source = pmemu_sampler_source();
	struct perf_event *event;

	if (source == PMEMU_NO_SOURCE)
		return NULL;
	event = this_cpu_ptr(&sampler)->source[source].event;
	return pmemu_perf_is_counting(event) &&
			       !pmemu_perf_is_throttled(event) ?
		       event :
		       NULL;
}

/* IBS interrupts every few million operations, however long its period. */
static void rest(void)
{
	struct perf_event *event = event_at_hand();

	if (event && !__this_cpu_read(sampler.period))
		event->pmu->stop(event, PERF_EF_UPDATE);
}

static void on_deliver(struct irq_work *work)
{
	struct sampler *cpu = container_of(work, struct sampler, deliver);
	const struct pmemu_sample sample = cpu->taken;

	if (sample.source == pmemu_sampler_source())
		cpu->period = 0;
	take_sample(&sample);
	rest();
}

unsigned int pmemu_sampler_source_for(enum pmemu_access access)
{
	const struct sampler *cpu = this_cpu_ptr(&sampler);
	int source;

	for (source = access; source >= 0; source--)
		if (cpu->source[source].accesses & BIT(access))
			return source;
	return PMEMU_NO_SOURCE;
}

u32 pmemu_sampler_awaited(void)
{
	const struct sampler *cpu = this_cpu_ptr(&sampler);

	return event_at_hand() && cpu->period ?
		       cpu->source[READ_ONCE(cpu->enabled)].accesses :
		       0;
}

void pmemu_sampler_arm(u32 period)
{
	struct perf_event *event = event_at_hand();

	if (!event || __this_cpu_read(sampler.period))
		return;
	period = pmemu_sources_round_period(period);
	__this_cpu_write(sampler.period, period);
	/* Intel's driver switches PEBS back on only as it enables the whole PMU. */
	event->pmu->pmu_disable(event->pmu);
	pmemu_perf_cut_period(event, period);
	event->pmu->pmu_enable(event->pmu);
}

void pmemu_sampler_pass_turn(unsigned int source, u32 period)
{
	struct sampler *cpu = this_cpu_ptr(&sampler);

	if (!cpu->is_open)
		return;
	WRITE_ONCE(cpu->wanted, source);
	WRITE_ONCE(cpu->wanted_period, period);
	queue_work(system_dfl_wq, &cpu->turn);
}

/* An event that finds the counter taken stays off, and the next turn tries again. */
static void pass_turn(struct work_struct *work)
{
	struct sampler *cpu = container_of(work, struct sampler, turn);
	unsigned int wanted = READ_ONCE(cpu->wanted);
	struct perf_event *event = cpu->source[wanted].event;

	mutex_lock(&cpu->lock);
	WRITE_ONCE(cpu->usable, PMEMU_NO_SOURCE);
	perf_event_disable(cpu->source[cpu->enabled].event);
	cpu->period = READ_ONCE(cpu->wanted_period);
	/* The turn will end within a period, and lose half of one in the mean. */
	local64_set(&event->hw.period_left,
		    pmemu_sources_round_period(
			    max_t(u32, cpu->period / 2, PMEMU_PERIOD_MIN)));
	WRITE_ONCE(cpu->enabled, wanted);
	/* First, as the sample may come at once. Pairs with pmemu_sampler_source(). */
	smp_store_release(&cpu->usable, wanted);
	perf_event_enable(event);
	mutex_unlock(&cpu->lock);
}

void pmemu_sampler_cpu_lock(void)
{
	mutex_lock(&raw_cpu_ptr(&sampler)->lock);
}

void pmemu_sampler_cpu_unlock(void)
{
	mutex_unlock(&raw_cpu_ptr(&sampler)->lock);
}

static int on_cpu_offline(unsigned int number)
{
	struct sampler *cpu = per_cpu_ptr(&sampler, number);
	unsigned int i;

	WRITE_ONCE(cpu->is_open, false);
	cancel_work_sync(&cpu->turn);
	for (i = 0; i < PMEMU_NR_ACCESSES; i++)
		if (cpu->source[i].event)
			perf_event_release_kernel(cpu->source[i].event);
	irq_work_sync(&cpu->deliver);
	memset(cpu->source, 0, sizeof(cpu->source));
	return 0;
}

static int open_here(struct sampler *cpu)
{
	int err = pmemu_sources_open(cpu->source, on_overflow);

	if (err)
		return err;
	cpu->enabled = PMEMU_ACCESS_MISS;
	cpu->usable = cpu->enabled;
	cpu->period = 0;
	perf_event_enable(cpu->source[cpu->enabled].event);
	if (!pmemu_perf_is_counting(cpu->source[cpu->enabled].event))
		return -EBUSY;

	local_irq_disable();
	cpu->is_open = true;
	rest();
	local_irq_enable();
	return 0;
}

/* Never fails: the threads of a CPU that takes no samples put their target in doubt. */
static int on_cpu_online(unsigned int number)
{
	int err = 0;

	if (pmemu_pmu_identify_core() == PMEMU_CORE_MAIN)
		err = open_here(per_cpu_ptr(&sampler, number));
	if (err) {
		WRITE_ONCE(cpu_err, err);
		on_cpu_offline(number);
	}
	return 0;
}

void __init pmemu_sampler_init(void)
{
	int number;

	for_each_possible_cpu(number) {
		struct sampler *cpu = per_cpu_ptr(&sampler, number);

		mutex_init(&cpu->lock);
		cpu->deliver = IRQ_WORK_INIT_HARD(on_deliver);
		INIT_WORK(&cpu->turn, pass_turn);
	}
}

static enum pmemu_reason reason_for(int err)
{
	if (err == -ENOMEM)
		return PMEMU_REASON_NO_MEMORY;
	return err == -EBUSY ? PMEMU_REASON_SAMPLER_TAKEN :
			       PMEMU_REASON_NO_SAMPLING;
}

int pmemu_sampler_start(void (*handler)(const struct pmemu_sample *sample),
			struct pmemu_refusal *why)
{
	int state, err;

	lockdep_assert_held(&pmemu_mutex);

	if (hotplug_state)
		return 0;
	if (!pmemu_sources_exist())
		return pmemu_refuse(why, PMEMU_REASON_NO_SAMPLING);
	err = pmemu_engine_take_perf(why);
	if (err)
		return err;

	take_sample = handler;
	cpu_err = 0;
	state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "pmemu/sampler:online",
				  on_cpu_online, on_cpu_offline);
	if (state < 0)
		return pmemu_refuse(why, PMEMU_REASON_NO_HOTPLUG_STATE);
	hotplug_state = state;
	err = READ_ONCE(cpu_err);
	if (!err)
		return 0;
	pmemu_sampler_stop();
	return pmemu_refuse(why, reason_for(err));
}

void pmemu_sampler_stop(void)
{
	lockdep_assert_held(&pmemu_mutex);

	if (hotplug_state)
		cpuhp_remove_state(hotplug_state);
	hotplug_state = 0;
}
