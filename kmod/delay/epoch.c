// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>
#include <asm/tsc.h>

#include "arch/arith.h"
#include "kmod/delay/batch.h"
#include "kmod/delay/debt.h"
#include "kmod/delay/epoch.h"
#include "kmod/delay/pace.h"
#include "kmod/delay/stakes.h"
#include "kmod/delay/trace.h"
#include "kmod/memory/writeback.h"
#include "kmod/pmu/clock.h"
#include "kmod/pmu/x86/pmu.h"

#define OWED_MAX_NS (10 * NSEC_PER_SEC)

/* No clock comes near 1024 cycles in a nanosecond. */
#define CYCLES_PER_NS_MAX_SHIFT 10
#define CLOCK_SLACK_NS NSEC_PER_USEC
/* Some milliseconds. */
#define CLOCK_MEMORY_CYCLES BIT(24)

void pmemu_epoch_init(struct pmemu_thread *thread)
{
	seqcount_init(&thread->seq);
	thread->flushed_at_us = ktime_to_us(ktime_get());
	pmemu_pace_init(thread);
}

/* Reference cycles tick with the TSC, whatever the core's clock. */
static u64 ps_of(u64 ref_cycles)
{
	return pmemu_scale(ref_cycles, PS_PER_NS * NSEC_PER_MSEC, tsc_khz);
}

static bool is_plausible(const struct pmemu_reading *reading, u64 run_ns)
{
	u64 bits = reading->cycles | reading->ref_cycles;
	unsigned int i;

	for (i = 0; i < PMEMU_NR_SIGNALS; i++)
		bits |= reading->signal[i];
	/* Their union can be almost twice the largest. */
	bits /= 2;
	return bits >> CYCLES_PER_NS_MAX_SHIFT <= run_ns + CLOCK_SLACK_NS &&
	       pmemu_clock_is_plausible(reading, run_ns);
}

/* Whether the epoch is being closed where it ran. The reaper closes the last one. */
static bool is_at_home(const struct pmemu_thread *thread)
{
	return thread == pmemu_current_thread() && thread->task == current;
}

static void complete_clocks(struct pmemu_thread *thread)
{
	struct pmemu_reading *pending = &thread->pending;

	/* This CPU's rate says little about the time that it spent on another. */
	if (!is_at_home(thread) && thread->clock_cycles)
		pmemu_clock_derive(pending, thread->pending_run_ns,
				   thread->clock_cycles,
				   thread->clock_ref_cycles);
	else if (!pmemu_clock_complete(pending, thread->pending_run_ns))
		pmemu_domain_degrade(thread->domain, PMEMU_FAULT_COUNTS);
}

static void remember_clocks(struct pmemu_thread *thread)
{
	u64 cycles = thread->clock_cycles + thread->pending.cycles;
	u64 ref_cycles = thread->clock_ref_cycles + thread->pending.ref_cycles;
	unsigned int shift = fls64((cycles | ref_cycles) / CLOCK_MEMORY_CYCLES);

	thread->clock_cycles = cycles >> shift;
	thread->clock_ref_cycles = ref_cycles >> shift;
}

static void take_pending(struct pmemu_thread *thread,
			 struct pmemu_counts *counts)
{
	struct pmemu_domain *domain = thread->domain;
	unsigned long signals = pmemu_domain_setup(domain)->budget.signals;
	const struct pmemu_reading *pending = &thread->pending;
	unsigned int i;

	if (is_plausible(pending, thread->pending_run_ns)) {
		complete_clocks(thread);
		remember_clocks(thread);
		counts->busy_ps = ps_of(pending->ref_cycles);
		counts->cycles = pending->cycles;
		counts->signals = signals;
		pmemu_core_describe(pmemu_pmu.cpu->core[thread->core_type],
				    counts);
		if (unlikely(domain->trial))
			atomic64_add(counts->cycles, &domain->cycles);
		/* The others are counted for other targets. */
		for_each_set_bit(i, &signals, PMEMU_NR_SIGNALS) {
			counts->signal[i] = pending->signal[i];
			if (unlikely(domain->trial))
				atomic64_add(counts->signal[i],
					     &domain->counts[i]);
		}
	} else {
		pmemu_domain_degrade(domain, PMEMU_FAULT_COUNTS);
	}
	thread->pending = (struct pmemu_reading){};
	thread->pending_run_ns = 0;
}

/* Without a system call or a page fault, the kernel only served interrupts. */
static bool called_on_kernel(struct pmemu_thread *thread)
{
	u16 before = thread->faults_by_then;

	if (is_at_home(thread))
		thread->faults_by_then = current->min_flt + current->maj_flt;
	return thread->made_syscall || thread->faults_by_then != before;
}

/*
 * The signals of kernel time span both modes, and the clocks only user mode: this
 * stretches the clocks to match. Returns the kernel's share of the epoch, as a ratio.
 */
static u32 add_kernel_time(struct pmemu_thread *thread,
			   struct pmemu_counts *counts,
			   const struct pmemu_tick *tick)
{
	u64 busy_ps = max(tick->busy_ns * PS_PER_NS, counts->busy_ps);
	u64 kernel_ps = busy_ps - counts->busy_ps;

	/* Few user cycles tell the clock's rate badly. */
	if (kernel_ps <= counts->busy_ps)
		counts->cycles = pmemu_scale(counts->cycles, busy_ps,
					     counts->busy_ps);
	else
		counts->cycles =
			pmemu_scale(busy_ps, thread->clock_cycles ?: tsc_khz,
				    ps_of(thread->clock_ref_cycles ?: tsc_khz));
	counts->busy_ps = busy_ps;
	return tick->called_on_kernel ?
		       pmemu_scale(PMEMU_RATIO_ONE, kernel_ps, busy_ps) :
		       0;
}

/* Its way into a last sleep or out of life is of no concern to the program. */
static bool is_past_user_mode(const struct pmemu_thread *thread,
			      const struct pmemu_counts *counts)
{
	if (counts->cycles)
		return false;
	return is_at_home(thread) ? current->flags & PF_EXITING :
				    pmemu_thread_has_left(thread);
}

static void book(struct pmemu_thread *thread, struct pmemu_accounts *epoch)
{
	u64 owed_ns = pmemu_epoch_owed_ns(thread);
	u64 room_ns = thread->domain->no_inject ? 0 : OWED_MAX_NS - owed_ns;
	u64 more_ns = min(epoch->computed_ns, room_ns);

	epoch->dropped_ns = epoch->computed_ns - more_ns;
	epoch->credited_ns = min_t(u64, thread->uncredited_ns, more_ns);
	thread->uncredited_ns -= epoch->credited_ns;
	if (more_ns)
		epoch->lump_squares = pmemu_lump_square(owed_ns + more_ns) -
				      pmemu_lump_square(owed_ns);

	raw_write_seqcount_begin(&thread->seq);
	pmemu_accounts_add(&thread->accounts, epoch);
	raw_write_seqcount_end(&thread->seq);
}

void pmemu_epoch_tick(struct pmemu_thread *thread, struct pmemu_tick *tick)
{
	struct pmemu_accounts epoch = { .run_ns = thread->pending_run_ns };
	u64 own_ns = thread->accounts.paid_ns + thread->accounts.overhead_ns;
	u64 busy_ns = epoch.run_ns -
		      min(epoch.run_ns, own_ns - thread->own_by_then);
	struct pmemu_domain *domain = thread->domain;
	struct pmemu_counts counts = {};
	u32 kernel_share = 0;

	thread->own_by_then = own_ns;
	take_pending(thread, &counts);
	epoch.epochs = !!counts.cycles;
	epoch.user_ns = DIV_ROUND_CLOSEST(counts.busy_ps, PS_PER_NS);
	epoch.longest_epoch_ns = epoch.user_ns;

	*tick = (struct pmemu_tick){ .user_ns = epoch.user_ns,
				     .busy_ns = busy_ns };
	if (!is_past_user_mode(thread, &counts)) {
		if (pmemu_model_may_delay(counts.signal)) {
			tick->called_on_kernel = called_on_kernel(thread);
			if (pmemu_domain_setup(domain)->device.kernel_time)
				kernel_share = add_kernel_time(thread, &counts,
							       tick);
		}
		pmemu_debt_of_epoch(thread, &counts, kernel_share, &epoch,
				    tick);
	}
	if (unlikely(thread->core_type == PMEMU_CORE_EFFICIENT) &&
	    is_at_home(thread) &&
	    cpumask_test_cpu(smp_processor_id(), &pmemu_pmu.low_power_cores))
		pmemu_domain_doubt(domain, PMEMU_FAULT_LOW_POWER_CORE,
				   busy_ns + epoch.computed_ns);
	book(thread, &epoch);
	thread->uncredited_ns = 0;
	trace_pmemu_epoch(thread, &counts, &epoch);

	tick->debt_ns = epoch.computed_ns;
	tick->owed_ns = pmemu_epoch_owed_ns(thread);
}

void pmemu_epoch_close(struct pmemu_thread *thread)
{
	struct pmemu_tick unused;

	pmemu_epoch_tick(thread, &unused);
}

void pmemu_epoch_settle(struct pmemu_thread *thread)
{
	if (pmemu_model_may_delay(thread->pending.signal))
		pmemu_epoch_close(thread);

	raw_write_seqcount_begin(&thread->seq);
	thread->accounts.settlements++;
	raw_write_seqcount_end(&thread->seq);
}

void pmemu_epoch_book_flush(struct pmemu_thread *thread,
			    struct pmemu_accounts *flush, u64 transfers)
{
	pmemu_writeback_explain(flush->flushed_lines);
	pmemu_batch_charge(thread, flush, transfers);
	book(thread, flush);
	trace_pmemu_flush(thread, flush);
}

/* Overhead delays the thread as a spin does, but it never earns a refund. */
static void add_overhead(struct pmemu_thread *thread, u64 ns)
{
	thread->accounts.overhead_ns += ns;
	thread->accounts.credited_ns += min(ns, pmemu_epoch_owed_ns(thread));
}

void pmemu_epoch_book_interrupt(struct pmemu_thread *thread, u64 cost_ns,
				bool is_delay)
{
	raw_write_seqcount_begin(&thread->seq);
	thread->accounts.interrupts++;
	if (is_delay)
		add_overhead(thread, cost_ns);
	else
		thread->accounts.overhead_ns += cost_ns;
	raw_write_seqcount_end(&thread->seq);
}

void pmemu_epoch_book_overhead(struct pmemu_thread *thread, u64 ns)
{
	raw_write_seqcount_begin(&thread->seq);
	add_overhead(thread, ns);
	raw_write_seqcount_end(&thread->seq);
}

void pmemu_epoch_book_reading(struct pmemu_thread *thread, u64 ns)
{
	u64 beyond_ns = ns - min(ns, pmemu_epoch_owed_ns(thread));

	pmemu_epoch_book_overhead(thread, ns);
	thread->uncredited_ns = min_t(u64, thread->uncredited_ns + beyond_ns,
				      U32_MAX);
}

void pmemu_epoch_book_payment(struct pmemu_thread *thread, u64 ns)
{
	u64 paid_ns = min(ns, pmemu_epoch_owed_ns(thread));

	raw_write_seqcount_begin(&thread->seq);
	thread->accounts.paid_ns += paid_ns;
	thread->accounts.overhead_ns += ns - paid_ns;
	raw_write_seqcount_end(&thread->seq);
	trace_pmemu_payment(thread, paid_ns);
}

void pmemu_epoch_finish(struct pmemu_thread *thread)
{
	pmemu_epoch_close(thread);
	if (thread->is_sampled)
		pmemu_stakes_finish(thread);

	raw_write_seqcount_begin(&thread->seq);
	thread->accounts.dropped_ns += pmemu_epoch_owed_ns(thread);
	raw_write_seqcount_end(&thread->seq);
}
