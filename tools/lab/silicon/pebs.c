// SPDX-License-Identifier: GPL-2.0
/*
 * PEBS without auto-reload. A counter's overflow raises no interrupt: it arms the
 * counter, whose next event writes a record, and the record raises the interrupt.
 */
#include <linux/preempt.h>

#include "tools/lab/silicon/pebs.h"
#include "tools/lab/silicon/perf.h"
#include "tools/lab/silicon/record.h"

/**
 * struct cpu_pebs - touched only on its CPU, with interrupts off or in the NMI
 * @started: the driver's copy of IA32_PEBS_ENABLE, which can be ahead of the register
 * @pmu_disabled: between perf's calls of pmu_disable() and pmu_enable()
 */
struct cpu_pebs {
	unsigned long started;
	bool pmu_disabled;
};

static DEFINE_PER_CPU(struct cpu_pebs, pebs);

static struct lab_cpu_sampler __iomem *this_sampler(void)
{
	return lab_sampler_of(smp_processor_id());
}

static u8 watch_for(u64 signal)
{
	switch (signal) {
	case LAB_LOADS:
		return LAB_WATCH_L3_MISSES;
	case LAB_L1_MISSES:
		return LAB_WATCH_L1_MISSES;
	case LAB_RETIRED_STORES:
		return LAB_WATCH_STORES;
	}
	return 0;
}

int lab_pebs_check(const struct perf_event *event, const struct lab_core *core,
		   u64 signal)
{
	const struct perf_event_attr *attr = &event->attr;
	u8 code = event->hw.config & LAB_SELECT_CODE;

	if (!lab_model->pebs || core != lab_model->core ||
	    lab_has(LAB_UNKNOWN_HYBRID))
		return -EOPNOTSUPP;
	if (!attr->sample_period)
		return -EINVAL;
	/* Linux would take the rest too, but the lab cannot simulate them. */
	if ((code != 0xd0 && code != 0xd1) || !watch_for(signal))
		return -EOPNOTSUPP;
	/* These would be reloaded by the hardware. */
	if (!attr->freq && (!attr->wakeup_events || attr->watermark))
		return -EOPNOTSUPP;
	return 0;
}

static void write_enable_register(void)
{
	writeq(this_cpu_read(pebs.started), &this_sampler()->pebs_enabled);
}

/* After the counter was loaded. One that a test has broken records nothing. */
static void count_down(const struct hw_perf_event *hw)
{
	struct lab_cpu_sampler __iomem *sampler = this_sampler();
	const struct lab_pmu *pmu = lab_this_pmu();
	const struct lab_counter *counter = &pmu->general[hw->idx];
	u64 to_overflow = -local64_read(&hw->prev_count) &
			  lab_counter_mask(pmu);

	BUILD_BUG_ON(LAB_WATCH_KERNEL != LAB_RING_KERNEL ||
		     LAB_WATCH_USER != LAB_RING_USER);
	writeq(to_overflow + 1, &sampler->pebs_left[hw->idx]);
	writeb(pmu->step == 1 ? watch_for(counter->signal) | counter->rings : 0,
	       &sampler->watch[hw->idx]);
}

void lab_pebs_start(struct perf_event *event)
{
	writeq(false, &this_sampler()->pebs[event->hw.idx].valid);
	this_cpu_or(pebs.started, BIT(event->hw.idx));
	/* Linux leaves it to the bracket's end, but the lab's counters run meanwhile. */
	if (this_cpu_read(pebs.pmu_disabled) && !in_nmi())
		write_enable_register();
	count_down(&event->hw);
}

void lab_pebs_stop(struct perf_event *event)
{
	writeb(0, &this_sampler()->watch[event->hw.idx]);
	this_cpu_and(pebs.started, ~BIT(event->hw.idx));
	if (!in_nmi())
		write_enable_register();
}

void lab_pebs_pmu_disable(struct pmu *pmu)
{
	this_cpu_write(pebs.pmu_disabled, true);
}

void lab_pebs_pmu_enable(struct pmu *pmu)
{
	this_cpu_write(pebs.pmu_disabled, false);
	if (this_cpu_read(pebs.started))
		write_enable_register();
}

/* Of a load, these events tell nothing but that it is one. */
static u64 source_of(const struct lab_record *record)
{
	union perf_mem_data_src source = { .val = PERF_MEM_NA };

	source.mem_op = record->store ? PERF_MEM_OP_STORE : PERF_MEM_OP_LOAD;
	if (record->store)
		source.mem_lvl = PERF_MEM_LVL_L1 |
				 (record->level == LAB_LEVEL_L1 ?
					  PERF_MEM_LVL_HIT :
					  PERF_MEM_LVL_MISS);
	return source.val;
}

static void report(struct perf_event *event, const struct lab_record *record,
		   struct pt_regs regs)
{
	u64 wanted = event->attr.sample_type;
	struct perf_sample_data data;

	lab_sample_init(&data, event->hw.last_period);
	lab_record_set_ip(record, &regs, event->attr.precise_ip > 1);
	if (wanted & (PERF_SAMPLE_ADDR | PERF_SAMPLE_PHYS_ADDR)) {
		data.addr = record->address;
		lab_sample_mark(&data, PERF_SAMPLE_ADDR);
	}
	if (wanted & PERF_SAMPLE_DATA_SRC) {
		data.data_src.val = source_of(record);
		lab_sample_mark(&data, PERF_SAMPLE_DATA_SRC);
	}
	if (lab_sampling_report(event, &data, &regs))
		lab_perf_stop(event, 0);
}

bool lab_pebs_drain(struct perf_event *event, const struct pt_regs *regs)
{
	unsigned long started = this_cpu_read(pebs.started);
	struct hw_perf_event *hw = &event->hw;
	struct lab_record record;
	bool is_due;

	if (!(started & BIT(hw->idx)) ||
	    !lab_record_take(&this_sampler()->pebs[hw->idx], &record))
		return false;
	lab_perf_update(event);
	/* Writing the record set the counter to 0, which lost the recorded event. */
	local64_dec(&event->count);
	is_due = local64_inc_return(&hw->period_left) <= 0;
	lab_sampling_reload(event);
	count_down(hw);
	if (is_due)
		report(event, &record, *regs);
	if (started != this_cpu_read(pebs.started))
		write_enable_register();
	return true;
}
