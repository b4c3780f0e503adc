// SPDX-License-Identifier: GPL-2.0
/*
 * Puts perf's events on a CPU's counters. As on x86, a new event can move the
 * others, and nothing is restored afterwards. perf calls with interrupts off.
 */
#include <linux/bitops.h>
#include <linux/spinlock.h>

#include "tools/lab/silicon/pebs.h"
#include "tools/lab/silicon/perf.h"

#define MAX_EVENTS (LAB_MAX_GENERAL + LAB_MAX_FIXED)
#define GENERAL GENMASK_ULL(LAB_MAX_GENERAL - 1, 0)
#define FIXED(i) BIT_ULL(LAB_GLOBAL_FIRST_FIXED + (i))
#define SLOTS 0x0400
#define RINGS (LAB_SELECT_USER | LAB_SELECT_KERNEL)

/**
 * struct cpu_placement - perf's events on one CPU
 * @events: those that have a counter
 * @nr: their number
 * @used: their counters
 * @leaking: those of them that corrupt the sibling's
 * @withheld: counters that a test has taken away
 */
struct cpu_placement {
	struct perf_event *events[MAX_EVENTS];
	unsigned int nr;
	u64 used, leaking, withheld;
};

static DEFINE_PER_CPU(struct cpu_placement, placements);

/* Guards every placement's masks, which a sibling reads. */
static DEFINE_RAW_SPINLOCK(lock);

static bool is_fixed(int bit)
{
	return bit >= LAB_GLOBAL_FIRST_FIXED;
}

void lab_perf_write_msr(u32 msr, u64 value)
{
	lab_trap();
	lab_pmu_write(lab_this_pmu(), msr, value);
}

static void force_tsx_abort(int bit, bool on)
{
	if (bit == LAB_TSX_COUNTER && lab_has(LAB_TSX_ABORT))
		lab_perf_write_msr(LAB_MSR_TSX_FORCE_ABORT, on);
}

static u64 read_counter(int bit)
{
	u64 value = 0;

	if (is_fixed(bit))
		bit += LAB_RDPMC_FIXED - LAB_GLOBAL_FIRST_FIXED;
	lab_trap();
	lab_pmu_read_counter(lab_this_pmu(), bit, &value);
	return value;
}

void lab_perf_update(struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;
	u64 before, now, new;

	do {
		before = local64_read(&hw->prev_count);
		now = read_counter(hw->idx);
	} while (local64_cmpxchg(&hw->prev_count, before, now) != before);

	new = (now - before) & lab_counter_mask(lab_this_pmu());
	local64_add(new, &event->count);
	local64_sub(new, &hw->period_left);
}

void lab_perf_read(struct perf_event *event)
{
	lockdep_assert_irqs_disabled();
	if (WARN_ONCE(event->oncpu != smp_processor_id(),
		      "a perf event was read on a CPU that it is not on\n"))
		return;
	lab_this_pmu()->stats[LAB_STAT_COUNTER_READS]++;
	if (!(event->hw.state & PERF_HES_STOPPED))
		lab_perf_update(event);
}

static void control(const struct hw_perf_event *hw, bool on)
{
	struct lab_pmu *pmu = lab_this_pmu();
	u64 rings = 0, field = BIT(LAB_FIXED_FIELD_BITS) - 1;
	unsigned int shift;

	if (!is_fixed(hw->idx)) {
		lab_perf_write_msr(lab_select_msr(hw->idx),
				   hw->config | (on ? LAB_SELECT_ENABLE : 0));
		return;
	}
	if (on && hw->config & LAB_SELECT_USER)
		rings |= LAB_RING_USER;
	if (on && hw->config & LAB_SELECT_KERNEL)
		rings |= LAB_RING_KERNEL;
	shift = (hw->idx - LAB_GLOBAL_FIRST_FIXED) * LAB_FIXED_FIELD_BITS;
	lab_perf_write_msr(LAB_MSR_FIXED_CTRL,
			   (pmu->fixed_ctrl & ~(field << shift)) |
				   rings << shift);
}

void lab_perf_start(struct perf_event *event, int flags)
{
	struct lab_pmu *pmu = lab_this_pmu();
	struct hw_perf_event *hw = &event->hw;
	int offcore = lab_event_offcore(pmu->core, hw->config);

	if (WARN_ONCE(
		    !(hw->state & PERF_HES_STOPPED) || hw->idx < 0,
		    "a perf event was started that runs, or has no counter\n"))
		return;
	WARN_ONCE(flags & PERF_EF_RELOAD && !(hw->state & PERF_HES_UPTODATE),
		  "a perf event was reloaded after a stop without an update\n");
	if (offcore >= 0)
		lab_perf_write_msr(LAB_MSR_OFFCORE + offcore,
				   hw->extra_reg.config);
	force_tsx_abort(hw->idx, true);
	if (lab_has_global_control())
		lab_perf_write_msr(lab_is_amd() ? LAB_MSR_AMD_GLOBAL_CTRL :
						  LAB_MSR_GLOBAL_CTRL,
				   lab_counter_bits(pmu->core));
	hw->state = 0;
	if (is_sampling_event(event))
		lab_sampling_start(event);
	else
		local64_set(&hw->prev_count, read_counter(hw->idx));
	control(hw, true);
	if (event->attr.precise_ip)
		lab_pebs_start(event);
}

void lab_perf_stop(struct perf_event *event, int flags)
{
	if (!(event->hw.state & PERF_HES_STOPPED)) {
		if (is_sampling_event(event))
			lab_sampling_stop(event);
		control(&event->hw, false);
		lab_perf_update(event);
		force_tsx_abort(event->hw.idx, false);
		event->hw.state = PERF_HES_STOPPED;
	}
	if (flags & PERF_EF_UPDATE)
		event->hw.state |= PERF_HES_UPTODATE;
}

static u64 constraint(const struct lab_core *core, u64 select)
{
	const struct lab_event *known = lab_event_find(core, select);

	switch (select & ~RINGS) {
	case 0x00c0:
		return GENERAL | FIXED(0);
	case 0x003c:
		return GENERAL | FIXED(1);
	case LAB_PERF_REF_CYCLES:
		return lab_is_amd() ? GENERAL : FIXED(2);
	case SLOTS:
		return lab_is_amd() ? GENERAL : FIXED(3);
	}
	if (lab_event_offcore(core, select) >= 0)
		return core->offcore->counters;
	if (!known && lab_event_leaks(select))
		known = lab_event_find(core, 0x04d1);
	return known && !known->perf_ignores_counters ? known->counters :
							GENERAL;
}

/* Backtracks. Fixed counters go first, and then the lowest general one. */
static bool assign(const u64 *allowed, unsigned int nr, u64 used,
		   unsigned int max_general, int *bits)
{
	u64 left;

	if (hweight64(used & GENERAL) > max_general)
		return false;
	if (!nr)
		return true;
	for (left = *allowed & ~used; left; left &= ~BIT_ULL(*bits)) {
		*bits = __ffs64(left & ~GENERAL ?: left);
		if (assign(allowed + 1, nr - 1, used | BIT_ULL(*bits),
			   max_general, bits + 1))
			return true;
	}
	return false;
}

/* Whether a set of counters has more events bound to it than it has members. */
static bool is_crowded(const u64 *allowed, unsigned int nr)
{
	for (unsigned int i = 0; i < nr; i++) {
		unsigned int bound = 0;

		for (unsigned int j = 0; j < nr; j++)
			bound += !(allowed[j] & ~allowed[i]);
		if (bound > hweight64(allowed[i]))
			return true;
	}
	return false;
}

/* A kernel that does not know of the two kinds of core goes by CPUID. */
static u64 counters_for(const struct lab_core *core, u64 select)
{
	return constraint(core, select) &
	       lab_counter_bits(lab_has(LAB_UNKNOWN_HYBRID) ?
					lab_model->small_core :
					core);
}

bool lab_perf_group_fits(struct perf_event *event, const struct lab_core *core)
{
	struct perf_event *leader = event->group_leader, *member;
	u64 allowed[MAX_EVENTS] = { counters_for(core, event->hw.config) };
	int bits[MAX_EVENTS];
	unsigned int nr = 1;

	if (leader->pmu == event->pmu)
		allowed[nr++] = counters_for(core, leader->hw.config);
	/* for_each_sibling_event() wants a lock that perf has not taken yet. */
	list_for_each_entry(member, &leader->sibling_list, sibling_list) {
		if (member->pmu != event->pmu)
			continue;
		if (nr == MAX_EVENTS)
			return false;
		allowed[nr++] = counters_for(core, member->hw.config);
	}
	return !is_crowded(allowed, nr) &&
	       assign(allowed, nr, 0, core->nr_general, bits);
}

/* Finds a counter for each of the first @nr events, and claims them. */
static bool place(struct cpu_placement *here, unsigned int nr, int *bits)
{
	const struct lab_pmu *pmu = lab_this_pmu();
	const struct cpu_placement *sibling =
		pmu->victim ? per_cpu_ptr(&placements, pmu->victim->cpu) : NULL;
	unsigned int max_general = pmu->core->nr_general;
	u64 allowed[MAX_EVENTS];

	lockdep_assert_held(&lock);
	for (unsigned int i = 0; i < nr; i++) {
		u64 select = here->events[i]->hw.config;
		bool leaks = lab_event_leaks(select);

		allowed[i] = counters_for(pmu->core, select) & ~here->withheld;
		if (!sibling)
			continue;
		allowed[i] &= leaks ? ~sibling->used : ~sibling->leaking;
		/* So that neither thread can starve the other. */
		if (leaks || sibling->leaking)
			max_general = pmu->core->nr_general / 2;
	}
	/* The search would take long to fail. */
	if (is_crowded(allowed, nr) ||
	    !assign(allowed, nr, 0, max_general, bits))
		return false;

	here->used = here->leaking = 0;
	for (unsigned int i = 0; i < nr; i++) {
		here->used |= BIT_ULL(bits[i]);
		if (lab_event_leaks(here->events[i]->hw.config))
			here->leaking |= BIT_ULL(bits[i]);
	}
	return true;
}

static bool can_share(const struct cpu_placement *here, int offcore, u64 filter)
{
	for (unsigned int i = 0; i < here->nr; i++) {
		const struct hw_perf_event *hw = &here->events[i]->hw;

		if (lab_event_offcore(lab_this_pmu()->core, hw->config) ==
			    offcore &&
		    hw->extra_reg.config != filter)
			return false;
	}
	return true;
}

/* An offcore event whose MSR is taken becomes its twin, which has the other. */
static bool find_offcore_msr(const struct cpu_placement *here,
			     struct hw_perf_event *hw)
{
	const struct lab_core *core = lab_this_pmu()->core;
	int offcore = lab_event_offcore(core, hw->config);

	if (offcore < 0 || can_share(here, offcore, hw->extra_reg.config))
		return true;
	hw->config &= ~LAB_SELECT_EVENT;
	hw->config |= core->offcore->event[!offcore];
	return can_share(here, !offcore, hw->extra_reg.config);
}

static void move_events(const struct cpu_placement *here, const int *bits)
{
	unsigned long restart = 0;
	unsigned int i;

	for (i = 0; i < here->nr; i++) {
		struct perf_event *event = here->events[i];

		if (event->hw.idx == bits[i])
			continue;
		if (!(event->hw.state & PERF_HES_STOPPED))
			restart |= BIT(i);
		lab_perf_stop(event, PERF_EF_UPDATE);
		event->hw.idx = bits[i];
	}
	for_each_set_bit(i, &restart, MAX_EVENTS)
		lab_perf_start(here->events[i], PERF_EF_RELOAD);
}

int lab_perf_add(struct perf_event *event, int flags)
{
	struct cpu_placement *here = this_cpu_ptr(&placements);
	int bits[MAX_EVENTS];
	bool placed;

	if (here->nr == MAX_EVENTS || !find_offcore_msr(here, &event->hw))
		return -EAGAIN;
	here->events[here->nr] = event;
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;

	raw_spin_lock(&lock);
	placed = place(here, here->nr + 1, bits);
	if (placed) {
		here->nr++;
		move_events(here, bits);
	}
	raw_spin_unlock(&lock);

	if (placed && flags & PERF_EF_START)
		lab_perf_start(event, PERF_EF_RELOAD);
	return placed ? 0 : -EAGAIN;
}

void lab_perf_del(struct perf_event *event, int flags)
{
	struct cpu_placement *here = this_cpu_ptr(&placements);
	unsigned int kept = 0;

	lab_perf_stop(event, PERF_EF_UPDATE);
	for (unsigned int i = 0; i < here->nr; i++)
		if (here->events[i] != event)
			here->events[kept++] = here->events[i];
	here->nr = kept;
	if (!kept)
		lab_pmu_run_firmware(lab_this_pmu());

	raw_spin_lock(&lock);
	here->used &= ~BIT_ULL(event->hw.idx);
	here->leaking &= here->used;
	raw_spin_unlock(&lock);
	event->hw.idx = -1;
}

void lab_perf_withhold(unsigned int cpu, u64 counters)
{
	raw_spin_lock_irq(&lock);
	per_cpu(placements, cpu).withheld = counters;
	raw_spin_unlock_irq(&lock);
}
