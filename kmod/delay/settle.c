// SPDX-License-Identifier: GPL-2.0
/*
 * The time that a program claims can lessen only its own thread's debt, and the
 * answer is from that thread's accounts and its target's calibration alone.
 */
#include <linux/sched/clock.h>
#include <asm/tsc.h>

#include "kmod/delay/epoch.h"
#include "kmod/delay/lump.h"
#include "kmod/delay/meter.h"
#include "kmod/delay/pay.h"
#include "kmod/delay/settle.h"

/* These times are short, which spares the division of pmemu_scale(). */
static u64 ticks_in(u64 ns)
{
	return ns * tsc_khz / NSEC_PER_MSEC;
}

/* A longer way here was spent on something else, such as another task. */
static u64 claimed_ns(u64 since_tick, u64 now_ns)
{
	u64 ticks = rdtsc() - since_tick;

	if (ticks > ticks_in(PMEMU_SETTLE_CREDIT_MAX_NS))
		return 0;
	return min(ticks * NSEC_PER_MSEC / tsc_khz,
		   now_ns - __this_cpu_read(pmemu_counters.read_at_ns));
}

void pmemu_settle_request(struct pt_regs *regs)
{
	u64 now_ns, outside_ns, debt_ns, cost_ns, miss_ns;
	struct pmemu_thread *thread;

	local_irq_disable();
	thread = pmemu_current_thread();
	if (!thread || thread->domain->no_inject) {
		local_irq_enable();
		return;
	}
	now_ns = sched_clock();
	outside_ns = claimed_ns(regs->si, now_ns);
	pmemu_meter_collect(now_ns);
	pmemu_epoch_settle(thread);
	thread->made_syscall = true;
	debt_ns = pmemu_epoch_owed_ns(thread);
	if (debt_ns) {
		pmemu_lump_settled(thread);
		pmemu_meter_put_off_timer(thread, now_ns);
	}
	miss_ns = pmemu_thread_calibration(thread)->dram_latency_ps / PS_PER_NS;
	cost_ns = pmemu_pay_before_syscall(thread, now_ns - outside_ns, false);

	regs->dx = ticks_in(debt_ns);
	regs->r10 = ticks_in(cost_ns);
	regs->r8 = ticks_in(miss_ns / 2) + 1;
}
