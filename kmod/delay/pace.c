// SPDX-License-Identifier: GPL-2.0
/*
 * Epochs shorten while debt accrues and lengthen while it does not, so that each
 * owes about the same and compute-bound code is hardly ever interrupted.
 *
 * A lone thread pays at every tick. Among several, it matters where a thread
 * pays: a delay earned under a lock is lost if it is paid while waiting for the
 * lock again. So such a thread pays only where it is stalling. It finds out with a
 * sample: an epoch so short that its counts describe the present.
 */
#include <linux/hash.h>
#include <linux/math64.h>

#include "arch/arith.h"
#include "kmod/delay/thread.h"
#include "kmod/pmu/x86/pmu.h"

#define FIRST_EPOCH_NS (50 * NSEC_PER_USEC)

/* The debt that an epoch aims for: some tens of times an interrupt's cost. */
#define LONE_GOAL_NS (100 * NSEC_PER_USEC)
#define SHARED_GOAL_NS (50 * NSEC_PER_USEC)
/* An epoch grows by at most this share. A waiting thread will soon stall again. */
#define LONE_GROWTH_PCT 100
#define SHARED_GROWTH_PCT 10

#define SAMPLE_NS (3 * NSEC_PER_USEC)
/* An ordinary epoch up to this long does for a sample. */
#define PRESENT_NS (4 * SAMPLE_NS)
/* "Stalling" is at least this share of the thread's own peak rate. */
#define STALLING_PCT 90
#define PEAK_DECAY_SHIFT 6
/* A thread whose stalls are over, or never dense, pays in the end all the same. */
#define SAMPLES_MAX 32
#define PUT_OFF_MAX_NS (10 * NSEC_PER_MSEC)

static void set_length(struct pmemu_pace *pace,
		       const struct pmemu_domain *domain, u64 ns)
{
	u32 longest = min_not_zero(READ_ONCE(domain->epochs.max_ns),
				   pmemu_domain_setup(domain)->epoch_max_ns);

	/* With nothing to pay, a short epoch would be cost alone. */
	if (domain->no_inject || ns > longest)
		ns = longest;
	pace->epoch_ns = max_t(u64, ns, READ_ONCE(domain->epochs.min_ns));
}

void pmemu_pace_init(struct pmemu_thread *thread)
{
	set_length(&thread->pace, thread->domain, FIRST_EPOCH_NS);
}

static u64 next_length(u64 length_ns, u64 debt_ns, u64 goal_ns,
		       unsigned int growth_pct)
{
	return div64_u64(length_ns * goal_ns,
			 max(debt_ns, goal_ns * 100 / (100 + growth_pct)));
}

static bool is_stalling(struct pmemu_pace *pace, const struct pmemu_tick *tick)
{
	u64 rate;

	/* Length, not intent, counts: a sample's timer can be late. */
	if (!tick->debt_ns || tick->user_ns > PRESENT_NS)
		return false;
	if (pace->sampling)
		pace->peak_rate -= pace->peak_rate >> PEAK_DECAY_SHIFT;
	rate = pmemu_scale(tick->debt_ns, 1024, tick->user_ns);
	pace->peak_rate = max(pace->peak_rate, rate);
	return rate >= pmemu_scale(pace->peak_rate, STALLING_PCT, 100);
}

/* An epoch that waited for memory throughout needs no sample, however long it was. */
static bool is_saturated(const struct pmemu_thread *thread,
			 const struct pmemu_tick *tick)
{
	const struct pmemu_device *device =
		&pmemu_domain_setup(thread->domain)->device;
	const struct pmemu_calibration *calibration =
		pmemu_thread_calibration(thread);
	u64 extra_ps = pmemu_extra_ps(device->read_latency_ns, calibration);

	return tick->debt_ns >
	       pmemu_scale(tick->user_ns, extra_ps * STALLING_PCT,
			   calibration->dram_latency_ps * 100ULL);
}

static bool should_pay(struct pmemu_thread *thread,
		       const struct pmemu_tick *tick)
{
	struct pmemu_pace *pace = &thread->pace;

	pace->put_off_ns += tick->user_ns;
	return tick->service_ns || is_stalling(pace, tick) ||
	       is_saturated(thread, tick) || !tick->owed_ns ||
	       pace->samples >= SAMPLES_MAX ||
	       pace->put_off_ns >= PUT_OFF_MAX_NS;
}

bool pmemu_pace_tick(struct pmemu_thread *thread, const struct pmemu_tick *tick)
{
	const struct pmemu_domain *domain = thread->domain;
	bool lone = READ_ONCE(domain->nr_threads) <= 1;
	struct pmemu_pace *pace = &thread->pace;
	u64 length_ns = pace->epoch_ns;
	/* A wait for a channel is partly for others, who must get equal batches. */
	u64 own_ns = tick->service_ns ?: tick->debt_ns;

	if (lone)
		length_ns = next_length(length_ns, own_ns, LONE_GOAL_NS,
					LONE_GROWTH_PCT);
	else if (!pace->sampling)
		length_ns = next_length(length_ns, own_ns, SHARED_GOAL_NS,
					SHARED_GROWTH_PCT);
	set_length(pace, domain, length_ns);

	if (lone || should_pay(thread, tick)) {
		pace->sampling = false;
		pace->samples = 0;
		pace->put_off_ns = 0;
		return true;
	}
	/* Sampling is worth its cost only after fresh stalls, and for a real debt. */
	pace->sampling = tick->debt_ns && tick->owed_ns >= SHARED_GOAL_NS / 2;
	pace->samples += pace->sampling;
	return false;
}

bool pmemu_pace_may_owe(const struct pmemu_thread *thread, u64 since_ns,
			u64 debt_ns)
{
	return since_ns * LONE_GOAL_NS >= debt_ns * thread->pace.epoch_ns;
}

/* It varies by a quarter either way, or it would lock onto the program's loops. */
u64 pmemu_pace_next_ns(const struct pmemu_thread *thread, u64 now_ns)
{
	u64 length_ns = thread->pace.sampling ? SAMPLE_NS :
						thread->pace.epoch_ns;

	length_ns = length_ns * 3 / 4 + (length_ns * hash_64(now_ns, 8) >> 9);
	/* In a guest, the way back to user mode alone can outlast a sample. */
	if (thread->pace.sampling && pmemu_pmu.is_guest)
		length_ns +=
			pmemu_thread_calibration(thread)->interrupt_cost_ns;
	return length_ns;
}
