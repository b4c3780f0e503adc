// SPDX-License-Identifier: GPL-2.0
/* How a CPU's counters follow their controls. */
#include <linux/bitfield.h>
#include <linux/bug.h>
#include <linux/io.h>
#include <linux/spinlock.h>
#include <linux/time64.h>
#include <linux/topology.h>

#include "tools/lab/silicon/miscount.h"
#include "tools/lab/silicon/pmu.h"

/* Branch misses at user level, switched off: what a profiler leaves behind. */
#define SELECT_LEFTOVER (0xc5 | LAB_SELECT_USER)

/* From boot logs: core and reference cycles on a ProLiant, and cycles on AMD. */
#define FIRMWARE_FIXED_CTRL 0x330
#define FIRMWARE_AMD_SELECT 0x430076

/* Far enough that a wrap falls into a measurement, not into its set-up. */
#define FIRST_WRAP_NS (2 * NSEC_PER_MSEC)

DEFINE_PER_CPU(struct lab_pmu, lab_pmus);

/*
 * Guards every CPU's leaks, which its sibling brings up to date too. NMIs take it,
 * which lockdep would not allow; but they are held back while anyone else does.
 */
static arch_spinlock_t leak_lock = __ARCH_SPIN_LOCK_UNLOCKED;

/* The fourth, of issue slots, is not modelled. */
static const u64 fixed_signals[LAB_MAX_FIXED] = {
	LAB_RETIRED,
	LAB_CYCLES,
	LAB_REF_CYCLES,
};

static u64 signal_total(const struct lab_pmu *pmu,
			const struct lab_counter *counter)
{
	return lab_signal_read(pmu->cpu, counter->signal, counter->rings,
			       pmu->core->rate);
}

static u64 take_new(struct lab_counter *counter, u64 total)
{
	s64 new = total - counter->seen;

	if (new <= 0)
		return 0;
	counter->seen = total;
	return new;
}

/* Returns all that has leaked. From now on that is what @next counts, if given. */
static u64 update_leak(struct lab_pmu *pmu, unsigned int index,
		       const struct lab_counter *next)
{
	struct lab_counter *leak = &pmu->leaks[index];
	unsigned long flags;
	u64 total;

	local_irq_save(flags);
	arch_spin_lock(&leak_lock);
	leak->value += take_new(leak, signal_total(pmu, leak));
	total = leak->value;
	if (next) {
		leak->signal = lab_event_leaks(pmu->select[index]) ?
				       next->signal :
				       0;
		leak->rings = next->rings;
		leak->seen = signal_total(pmu, leak);
	}
	arch_spin_unlock(&leak_lock);
	local_irq_restore(flags);
	return total;
}

static u64 input(const struct lab_pmu *pmu, const struct lab_counter *counter)
{
	u64 total = signal_total(pmu, counter);

	if (pmu->victim && counter->bit < LAB_MAX_GENERAL)
		total += update_leak(pmu->victim, counter->bit, NULL);
	return total;
}

static u64 advance(struct lab_pmu *pmu, struct lab_counter *counter)
{
	u64 mask = lab_counter_mask(pmu);

	if (!counter->rings)
		return counter->value;

	counter->value += pmu->step * take_new(counter, input(pmu, counter));
	if (counter->value > mask) {
		counter->value &= mask;
		pmu->global_status |= BIT_ULL(counter->bit);
		pmu->stats[LAB_STAT_WRAPS]++;
		WARN_ONCE(counter->interrupts &&
				  !(pmu->alarmed & BIT_ULL(counter->bit)),
			  "the lab has no interrupt for this event\n");
	}
	return counter->value;
}

static void jump(struct lab_pmu *pmu, s64 distance)
{
	const struct lab_core *core = pmu->core;

	for (unsigned int i = 0; i < core->nr_general + core->nr_fixed; i++) {
		struct lab_counter *counter =
			i < core->nr_general ?
				&pmu->general[i] :
				&pmu->fixed[i - core->nr_general];

		if (counter->rings)
			counter->value = (advance(pmu, counter) + distance) &
					 lab_counter_mask(pmu);
	}
}

void lab_pmu_advance(struct lab_pmu *pmu)
{
	jump(pmu, 0);
}

static void wire(const struct lab_pmu *pmu, struct lab_counter *counter,
		 u64 signal, unsigned int rings)
{
	if (!(pmu->global_ctrl & BIT_ULL(counter->bit)))
		rings = 0;
	/* One that stays as it is must not lose the time that this takes. */
	if (counter->signal == signal && counter->rings == rings)
		return;
	counter->signal = signal;
	counter->rings = rings;
	if (rings)
		counter->seen = input(pmu, counter);
}

static unsigned int rings_of(u64 select)
{
	u64 only = select & (LAB_SELECT_AMD_GUEST | LAB_SELECT_AMD_HOST);

	if (!(select & LAB_SELECT_ENABLE) || only == LAB_SELECT_AMD_GUEST)
		return 0;
	return (select & LAB_SELECT_USER ? LAB_RING_USER : 0) |
	       (select & LAB_SELECT_KERNEL ? LAB_RING_KERNEL : 0);
}

static u64 general_signal(const struct lab_pmu *pmu, unsigned int index)
{
	u64 select = pmu->select[index];

	if (index == LAB_TSX_COUNTER && lab_has(LAB_TSX_ABORT) &&
	    !pmu->force_abort)
		return LAB_CYCLES;
	return lab_miscount(pmu->core, select,
			    lab_event_signal(pmu->core, index, select,
					     pmu->offcore));
}

static void set_alarms(struct lab_pmu *pmu)
{
	u64 alarmed = 0;

	BUILD_BUG_ON(LAB_MAX_GENERAL > LAB_NR_ALARMS);
	for (unsigned int i = 0; i < pmu->core->nr_general; i++) {
		const struct lab_counter *counter = &pmu->general[i];
		u64 left = lab_counter_mask(pmu) - counter->value + 1;
		u64 leaked = pmu->victim ? pmu->victim->leaks[i].value : 0;

		if (!counter->interrupts || !counter->rings || pmu->step != 1 ||
		    !lab_signal_has_alarm(counter->signal))
			continue;
		lab_alarm_set(pmu->cpu, i, counter->signal, counter->rings,
			      pmu->core->rate, counter->seen - leaked + left);
		alarmed |= BIT_ULL(i);
	}
	pmu->alarmed = alarmed;
	pmu->has_had_alarms |= !!alarmed;
	if (pmu->has_had_alarms)
		lab_alarms_arm(pmu->cpu, alarmed, !lab_is_amd());
}

/* The plugin spares itself the L1 while nothing needs it. */
static void watch_l1(struct lab_pmu *pmu)
{
	bool counts_l1 = false;

	for (unsigned int i = 0; i < pmu->core->nr_general; i++)
		counts_l1 |= !!(pmu->general[i].signal & LAB_L1_MISSES);
	if (counts_l1 != pmu->counts_l1)
		writeb(counts_l1 ? LAB_WATCH_L1_MISSES : 0,
		       &lab_sampler_of(pmu->cpu)->watch[LAB_L1_WATCHER]);
	pmu->counts_l1 = counts_l1;
}

void lab_pmu_wire(struct lab_pmu *pmu)
{
	for (unsigned int i = 0; i < pmu->core->nr_general; i++) {
		u64 select = pmu->select[i];
		unsigned int rings = rings_of(select);

		wire(pmu, &pmu->general[i], rings ? general_signal(pmu, i) : 0,
		     rings);
		pmu->general[i].interrupts = select & LAB_SELECT_INTERRUPT;
		if (pmu->victim)
			update_leak(pmu, i, &pmu->general[i]);
	}
	for (unsigned int i = 0; i < pmu->core->nr_fixed; i++) {
		u64 field = pmu->fixed_ctrl >> (i * LAB_FIXED_FIELD_BITS);

		wire(pmu, &pmu->fixed[i], fixed_signals[i],
		     field & LAB_RING_ANY);
		pmu->fixed[i].interrupts = field & LAB_FIXED_INTERRUPT;
	}
	set_alarms(pmu);
	watch_l1(pmu);
}

void lab_pmu_disturb(struct lab_pmu *pmu, s64 distance, s64 step)
{
	lab_pmu_hold_nmi(pmu, true);
	jump(pmu, distance);
	pmu->step = step;
	lab_pmu_wire(pmu);
	lab_pmu_hold_nmi(pmu, false);
}

/* No two registers start alike, so that one restored to the wrong place shows. */
static void reset_counter(const struct lab_pmu *pmu,
			  struct lab_counter *counter, unsigned int bit)
{
	*counter = (struct lab_counter){
		.value = lab_counter_mask(pmu) -
			 lab_cycles(FIRST_WRAP_NS, pmu->core->rate) -
			 (pmu->cpu << 8 | bit),
		.bit = bit,
	};
}

void lab_pmu_run_firmware(struct lab_pmu *pmu)
{
	if (!lab_has(LAB_FIRMWARE_COUNTER))
		return;
	lab_pmu_advance(pmu);
	if (lab_is_amd())
		pmu->select[0] = FIRMWARE_AMD_SELECT;
	else
		pmu->fixed_ctrl = FIRMWARE_FIXED_CTRL;
	pmu->global_ctrl = lab_counter_bits(pmu->core);
	lab_pmu_wire(pmu);
}

void lab_pmu_reset(struct lab_pmu *pmu)
{
	for (unsigned int i = 0; i < pmu->core->nr_general; i++) {
		pmu->select[i] = SELECT_LEFTOVER |
				 FIELD_PREP(LAB_SELECT_UMASK,
					    pmu->cpu << 4 | i);
		reset_counter(pmu, &pmu->general[i], i);
	}
	for (unsigned int i = 0; i < pmu->core->nr_fixed; i++)
		reset_counter(pmu, &pmu->fixed[i], LAB_GLOBAL_FIRST_FIXED + i);
	for (unsigned int i = 0; i < LAB_NR_OFFCORE; i++)
		pmu->offcore[i] = (pmu->cpu << 4 | i) + 1;
	pmu->fixed_ctrl = 0;
	/* Linux clears AMD's when a CPU comes up. */
	pmu->global_ctrl = lab_model->amd_v2 ?
				   0 :
				   BIT_ULL(pmu->core->nr_general) - 1;
	pmu->global_status = 0;
	pmu->force_abort = 0;
	lab_pmu_wire(pmu);
	lab_pmu_run_firmware(pmu);
}

void lab_pmu_init(unsigned int cpu)
{
	struct lab_pmu *pmu = per_cpu_ptr(&lab_pmus, cpu);
	unsigned int sibling = cpumask_any_but(topology_sibling_cpumask(cpu),
					       cpu);

	pmu->core = lab_core_of(cpu);
	pmu->cpu = cpu;
	pmu->step = 1;
	if (pmu->core->leaks && sibling < nr_cpu_ids)
		pmu->victim = per_cpu_ptr(&lab_pmus, sibling);
}

int lab_pmu_read_counter(struct lab_pmu *pmu, u32 index, u64 *value)
{
	u32 fixed = index - LAB_RDPMC_FIXED;
	struct lab_counter *counter;

	if (index < pmu->core->nr_general)
		counter = &pmu->general[index];
	else if (fixed < pmu->core->nr_fixed)
		counter = &pmu->fixed[fixed];
	else
		return -EIO;
	lab_pmu_hold_nmi(pmu, true);
	*value = advance(pmu, counter);
	lab_pmu_hold_nmi(pmu, false);
	return 0;
}
