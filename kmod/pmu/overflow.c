// SPDX-License-Identifier: GPL-2.0
/* The interrupt is an NMI, which can come anywhere, so it only queues the work. */
#include <linux/irq_work.h>
#include <linux/sched/clock.h>

#include "kmod/pmu/counters.h"
#include "kmod/pmu/overflow.h"

/* Half of the rate that perf_event_max_sample_rate allows by default. */
#define FIRST_INTERVAL_NS (20 * NSEC_PER_USEC)
/* So many may come sooner, as intervals vary. */
#define BURST 8
/* Perf raises a period of 1 to this, for an erratum. */
#define LEAST_COUNT 2

/**
 * struct overflow_cpu - touched only on its CPU, with interrupts off
 * @work: queued by the NMI
 * @handler: what it calls
 * @raised_ns: the handler's argument; written by the NMI
 * @interval_ns: see pmemu_overflow_interval_ns()
 * @due_ns: when the next interrupt would be, had all so far kept to that
 * @reader: of each signal, without and with the kernel. 0, a clock's, means none.
 */
struct overflow_cpu {
	struct irq_work work;
	void (*handler)(u64 raised_ns);
	u64 raised_ns;
	u64 interval_ns;
	u64 due_ns;
	u8 reader[2][PMEMU_NR_SIGNALS];
};

static DEFINE_PER_CPU(struct overflow_cpu, overflow_cpu);

void pmemu_overflow_raise(struct pt_regs *regs)
{
	struct overflow_cpu *cpu = this_cpu_ptr(&overflow_cpu);

	WRITE_ONCE(cpu->raised_ns, user_mode(regs) ? sched_clock() : 0);
	irq_work_queue(&cpu->work);
}

static void on_work(struct irq_work *work)
{
	const struct pmemu_backend *backend =
		__this_cpu_read(pmemu_counters.backend);
	struct overflow_cpu *cpu = container_of(work, struct overflow_cpu,
						work);

	if (backend && backend->cpu_resume)
		backend->cpu_resume();
	cpu->handler(READ_ONCE(cpu->raised_ns));
}

u64 pmemu_overflow_interval_ns(void)
{
	return __this_cpu_read(overflow_cpu.interval_ns);
}

/* Perf counts interrupts by the tick, so the rest of this one gets none. */
void pmemu_overflow_slow_down(void)
{
	struct overflow_cpu *cpu = this_cpu_ptr(&overflow_cpu);

	cpu->interval_ns = min_t(u64, 2 * cpu->interval_ns, NSEC_PER_SEC);
	cpu->due_ns = sched_clock() + TICK_NSEC + BURST * cpu->interval_ns;
}

bool pmemu_overflow_arm(enum pmemu_signal signal, bool with_kernel, u64 count,
			u64 now_ns)
{
	const struct pmemu_backend *backend =
		__this_cpu_read(pmemu_counters.backend);
	struct overflow_cpu *cpu = this_cpu_ptr(&overflow_cpu);
	unsigned int reader = cpu->reader[with_kernel][signal];

	if (!reader || cpu->due_ns > now_ns + BURST * cpu->interval_ns)
		return false;
	cpu->due_ns = max(cpu->due_ns, now_ns) + cpu->interval_ns;
	return backend->cpu_arm(reader,
				clamp_t(u64, count, LEAST_COUNT, S32_MAX));
}

/* Under a hypervisor an overflow takes tens of exits, and costs more than can be hidden. */
bool pmemu_overflow_may_use(const struct pmemu_plan *plan, unsigned int reader)
{
	return !pmemu_pmu.is_guest &&
	       BIT(pmemu_plan_signal(plan, reader)) & PMEMU_PACING_SIGNALS;
}

/* A signal that is the sum of several events goes by the first. */
void pmemu_overflow_follow(const struct pmemu_plan *plan)
{
	struct overflow_cpu *cpu = this_cpu_ptr(&overflow_cpu);
	unsigned int i = plan->nr_metered;

	memset(cpu->reader, 0, sizeof(cpu->reader));
	while (i--)
		if (pmemu_overflow_may_use(plan, i))
			cpu->reader[i >= plan->nr_user]
				   [pmemu_plan_signal(plan, i)] = i;
}

void pmemu_overflow_cpu_start(void (*handler)(u64 raised_ns))
{
	*this_cpu_ptr(&overflow_cpu) = (struct overflow_cpu){
		.work = IRQ_WORK_INIT_HARD(on_work),
		.handler = handler,
		.interval_ns = FIRST_INTERVAL_NS,
	};
}

void pmemu_overflow_cpu_stop(void)
{
	irq_work_sync(this_cpu_ptr(&overflow_cpu.work));
}
