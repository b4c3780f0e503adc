// SPDX-License-Identifier: GPL-2.0
/*
 * AMD's IBS Op, as Linux 6.1 and 6.12 drive it. The hardware counts up to a maximum, tags
 * an op, interrupts once that has retired, and stands still until it is enabled again.
 */
#include <linux/module.h>
#include <linux/sched/clock.h>
#include <asm/nmi.h>
#include <asm/tsc.h>

#include "tools/lab/silicon/ibs.h"
#include "tools/lab/silicon/perf.h"
#include "tools/lab/silicon/record.h"

/* The maximum count is given without its low four bits, and in two parts. */
#define CONFIG_MAX_LOW GENMASK_ULL(15, 0)
#define CONFIG_MISSES_ONLY BIT_ULL(16)
#define CONFIG_COUNTS_OPS BIT_ULL(19)
#define CONFIG_MAX_HIGH GENMASK_ULL(26, 20)
#define GRAIN 16
#define MAX_COUNT ((s64)GENMASK_ULL(26, 4))

#define RAW_CYCLES 0x76
#define RAW_OPS 0xc1
#define NMI_NAME KBUILD_MODNAME "_ibs"

/**
 * struct cpu_ibs - touched only on its CPU, with interrupts off or in the NMI
 * @event: the one that has the hardware
 * @started: the NMI's handler may look at it
 * @may_be_late: it was stopped, and the NMI of its last op may still come
 */
struct cpu_ibs {
	struct perf_event *event;
	bool started, may_be_late;
};

static DEFINE_PER_CPU(struct cpu_ibs, cpu_ibs);
static struct pmu ibs_pmu;

static struct lab_cpu_sampler __iomem *this_sampler(void)
{
	return lab_sampler_of(smp_processor_id());
}

int lab_ibs_forward(struct perf_event *event)
{
	struct perf_event_attr *attr = &event->attr;
	bool is_raw = attr->type == PERF_TYPE_RAW;

	if (attr->precise_ip > 2)
		return -EOPNOTSUPP;
	if (is_raw && attr->config == RAW_OPS)
		attr->config = CONFIG_COUNTS_OPS;
	else if ((is_raw && attr->config == RAW_CYCLES) ||
		 (attr->type == PERF_TYPE_HARDWARE &&
		  attr->config == PERF_COUNT_HW_CPU_CYCLES))
		attr->config = 0;
	else
		return -ENOENT;
	attr->type = ibs_pmu.type;
	return -ENOENT;
}

/* perf itself refuses the bits that exclude a mode. */
static int event_init(struct perf_event *event)
{
	u64 config = event->attr.config, period = event->hw.sample_period;
	u64 max = (config & CONFIG_MAX_LOW) * GRAIN |
		  (config & CONFIG_MAX_HIGH);
	u64 known = CONFIG_MAX_LOW | CONFIG_MAX_HIGH | CONFIG_COUNTS_OPS |
		    (lab_model->amd_v2 ? CONFIG_MISSES_ONLY : 0);

	if (event->attr.type != ibs_pmu.type || lab_deaf_is_on())
		return -ENOENT;
	/* The period is given in exactly one of two ways. */
	if (config & ~known || !period == !max ||
	    (period % GRAIN && !event->attr.freq))
		return -EINVAL;
	if (max)
		event->attr.sample_period = period = max;
	period = max_t(u64, round_down(period, GRAIN), GRAIN);
	event->hw.config = config;
	event->hw.sample_period = event->hw.last_period = period;
	local64_set(&event->hw.period_left, period);
	return lab_sampling_prepare();
}

static void add_count(struct perf_event *event, u64 count)
{
	local64_add(count, &event->count);
	local64_sub(count, &event->hw.period_left);
}

/* Returns whether a period had ended, and the next began. */
static bool renew_period(struct hw_perf_event *hw)
{
	s64 left = local64_read(&hw->period_left), period = hw->sample_period;

	if (left >= GRAIN)
		return false;
	left += period;
	local64_set(&hw->period_left, left > 0 ? left : period);
	hw->last_period = period;
	return true;
}

/* A long period is cut up so that its last part is the longest. */
static u64 next_max(struct hw_perf_event *hw)
{
	s64 left = local64_read(&hw->period_left);

	if (left > MAX_COUNT)
		left -= MAX_COUNT;
	return round_down(clamp_t(s64, left, GRAIN, MAX_COUNT), GRAIN);
}

static void disable(void)
{
	writeb(0, &this_sampler()->watch[LAB_IBS_WATCHER]);
}

static void enable(const struct hw_perf_event *hw, u64 count, u64 max)
{
	struct lab_cpu_sampler __iomem *sampler = this_sampler();
	struct lab_ibs __iomem *ibs = &sampler->ibs;
	struct lab_pmu *pmu = lab_this_pmu();

	/* Its NMI must not split an access to the core's counters either. */
	pmu->has_had_alarms = true;
	writeq(count, &ibs->count);
	writeq(max, &ibs->max);
	writeq(hw->config & CONFIG_COUNTS_OPS ? 0 : pmu->core->rate,
	       &ibs->rate);
	writeq(rdtsc(), &ibs->counted_at);
	writeq(hw->config & CONFIG_MISSES_ONLY, &ibs->misses_only);
	writeq(0, &ibs->tagged);
	writeq(false, &ibs->record.valid);
	writeb(LAB_WATCH_OPS, &sampler->watch[LAB_IBS_WATCHER]);
}

static void start(struct perf_event *event, int flags)
{
	struct hw_perf_event *hw = &event->hw;

	if (WARN_ONCE(!(hw->state & PERF_HES_STOPPED),
		      "an IBS event was started that runs\n"))
		return;
	hw->state = 0;
	renew_period(hw);
	this_cpu_write(cpu_ibs.started, true);
	enable(hw, 0, next_max(hw));
}

static void stop(struct perf_event *event, int flags)
{
	if (!this_cpu_xchg(cpu_ibs.started, false))
		return;
	disable();
	this_cpu_write(cpu_ibs.may_be_late, true);
	add_count(event, readq(&this_sampler()->ibs.count));
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
}

static int add(struct perf_event *event, int flags)
{
	if (this_cpu_read(cpu_ibs.event))
		return -ENOSPC;
	this_cpu_write(cpu_ibs.event, event);
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	if (flags & PERF_EF_START)
		start(event, PERF_EF_RELOAD);
	return 0;
}

static void del(struct perf_event *event, int flags)
{
	stop(event, PERF_EF_UPDATE);
	this_cpu_write(cpu_ibs.event, NULL);
}

/* The count moves only at an interrupt or a stop. */
static void read_nothing(struct perf_event *event)
{
}

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 1, 0)
/* Linux 6.1 gives the level's number only where no bit can name it. */
#define NUMBERS_LEVELS (LINUX_VERSION_CODE >= KERNEL_VERSION(6, 6, 0))

static void set_level(union perf_mem_data_src *source, u64 bits, u64 number)
{
	source->mem_lvl = bits;
	if (NUMBERS_LEVELS || !bits)
		source->mem_lvl_num = number;
}

/* Any other node is remote, on the same socket too. */
static void set_home(union perf_mem_data_src *source, enum lab_place place)
{
	bool is_card = place == LAB_PLACE_EXPANDER ||
		       place == LAB_PLACE_REMOTE_EXPANDER;
	bool is_remote = place != LAB_PLACE_LOCAL &&
			 place != LAB_PLACE_EXPANDER;

	if (is_card && lab_model->amd_v2)
		set_level(source, 0, PERF_MEM_LVLNUM_CXL);
	else
		set_level(source,
			  PERF_MEM_LVL_HIT |
				  (is_remote ? PERF_MEM_LVL_REM_RAM1 :
					       PERF_MEM_LVL_LOC_RAM),
			  PERF_MEM_LVLNUM_RAM);
	if (is_remote && source->mem_lvl_num) {
		source->mem_remote = PERF_MEM_REMOTE_REMOTE;
		source->mem_hops = PERF_MEM_HOPS_1;
	}
}

static void describe(struct perf_sample_data *data, u64 wanted,
		     const struct lab_record *record)
{
	union perf_mem_data_src *source = &data->data_src;

	source->val = PERF_MEM_NA;
	if (record->level == LAB_LEVEL_NO_ACCESS)
		return;
	source->mem_op = record->store ? PERF_MEM_OP_STORE : PERF_MEM_OP_LOAD;
	if (wanted & PERF_SAMPLE_ADDR) {
		data->addr = record->address;
		lab_sample_mark(data, PERF_SAMPLE_ADDR);
	}
	if (!(wanted & PERF_SAMPLE_DATA_SRC))
		return;
	lab_sample_mark(data, PERF_SAMPLE_DATA_SRC);
	if (record->level == LAB_LEVEL_L1)
		set_level(source, PERF_MEM_LVL_L1 | PERF_MEM_LVL_HIT,
			  PERF_MEM_LVLNUM_L1);
	else if (record->level == LAB_LEVEL_L2)
		set_level(source, PERF_MEM_LVL_L2 | PERF_MEM_LVL_HIT,
			  PERF_MEM_LVLNUM_L2);
	else if (!record->store)
		set_home(source, record->place);
}
#else
/* Before Linux 6.1, only the raw registers tell of the access. */
static void describe(struct perf_sample_data *data, u64 wanted,
		     const struct lab_record *record)
{
}
#endif

static bool take_sample(struct perf_event *event, struct pt_regs regs)
{
	struct lab_ibs __iomem *ibs = &this_sampler()->ibs;
	struct hw_perf_event *hw = &event->hw;
	struct perf_sample_data data;
	struct lab_record record;
	u64 random, max;
	bool is_due;

	if (!readq(&ibs->record.valid))
		return false;
	disable();
	lab_record_take(&ibs->record, &record);
	random = hw->config & CONFIG_COUNTS_OPS ? readq(&ibs->count) : 0;
	add_count(event, readq(&ibs->max));
	lab_sample_init(&data, hw->last_period);
	is_due = renew_period(hw);
	max = next_max(hw);
	lab_record_set_ip(&record, &regs, true);
	describe(&data, event->attr.sample_type, &record);
	/* As in Linux, this overrides any stop or new period of the callback's. */
	if (is_due && lab_sampling_report(event, &data, &regs))
		stop(event, 0);
	else
		enable(hw, random, max);
	return true;
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	u64 start_ns;

	if (this_cpu_read(cpu_ibs.started)) {
		start_ns = sched_clock();
		if (take_sample(this_cpu_read(cpu_ibs.event), *regs)) {
			lab_sampling_took(start_ns);
			return NMI_HANDLED;
		}
	}
	return this_cpu_xchg(cpu_ibs.may_be_late, false);
}

int lab_ibs_init(void)
{
	int err;

	if (!lab_model->ibs)
		return 0;
	ibs_pmu = (struct pmu){
		.module = THIS_MODULE,
		.capabilities = PERF_PMU_CAP_NO_EXCLUDE,
		/* Before Linux 6.2, a task can have events of only one hardware PMU. */
		.task_ctx_nr = LINUX_VERSION_CODE < KERNEL_VERSION(6, 2, 0) ?
				       perf_invalid_context :
				       perf_hw_context,
		.event_init = event_init,
		.add = add,
		.del = del,
		.start = start,
		.stop = stop,
		.read = read_nothing,
	};
	err = register_nmi_handler(NMI_LOCAL, on_nmi, 0, NMI_NAME);
	if (err)
		return err;
	err = perf_pmu_register(&ibs_pmu, "ibs_op", -1);
	if (err)
		unregister_nmi_handler(NMI_LOCAL, NMI_NAME);
	return err;
}

void lab_ibs_exit(void)
{
	if (!lab_model->ibs)
		return;
	perf_pmu_unregister(&ibs_pmu);
	unregister_nmi_handler(NMI_LOCAL, NMI_NAME);
}
