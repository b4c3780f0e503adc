// SPDX-License-Identifier: GPL-2.0
/*
 * The back end that asks perf for pinned events on each CPU, and so shares the
 * counters with the NMI watchdog and with profilers. Perf picks the counters
 * and the offcore MSRs.
 *
 * A pinned event is never multiplexed. Without a counter it stops for good and
 * tells nobody, so its state is what says whether the counts are whole. But that
 * stays active when the registers are wiped: perf does not program the boot CPU's
 * again after a suspend. So they are read back too.
 *
 * An event that may have to interrupt is a sampling one, whose period never ends.
 * Arming it cuts the present period short.
 */
#include <linux/cpu.h>
#include <linux/percpu.h>

#include "kmod/pmu/backend.h"
#include "kmod/pmu/overflow.h"
#include "kmod/pmu/perf.h"
#include "kmod/pmu/sampler.h"
#include "kmod/pmu/x86/regs.h"

#define SELECT_CHECKED                                    \
	(X86_RAW_EVENT_MASK | ARCH_PERFMON_EVENTSEL_USR | \
	 ARCH_PERFMON_EVENTSEL_OS | ARCH_PERFMON_EVENTSEL_ENABLE)

struct open_event {
	struct perf_event *event;
	/* Perf may change the event's own copy of these. */
	struct pmemu_raw_event what;
	/* Disabled, to make room for the next plan. */
	bool parked;
};

struct perf_reader {
	const struct open_event *open;
	/* That of @open, one load nearer. */
	struct perf_event *event;
	unsigned int slot;
	u64 last;
};

/**
 * struct perf_cpu - one CPU's events, touched only there
 * @reader: the programmed plan's readers; changed with interrupts off
 * @nr_readers: the entries in use
 * @armed_jiffies: when one was last armed
 * @open: the events of that plan and of the next; pmemu_mutex and the hotplug
 *	lock keep their writers apart, and none changes while a reader is on it
 */
struct perf_cpu {
	struct perf_reader reader[PMEMU_MAX_READERS];
	unsigned int nr_readers;
	unsigned long armed_jiffies;
	struct open_event open[2 * PMEMU_MAX_PLANNED];
};

static DEFINE_PER_CPU(struct perf_cpu, perf_cpu);

#define for_each_open_event(entry, cpu) \
	for (entry = (cpu)->open;       \
	     entry < (cpu)->open + ARRAY_SIZE((cpu)->open); entry++)

/* A kernel older than the CPU does not know the limits, and counts on regardless. */
static bool is_on_allowed_counter(const struct open_event *open)
{
	unsigned int index = READ_ONCE(open->event->hw.idx);
	u8 allowed = open->what.counters;

	return allowed == PMEMU_ANY_COUNTER || index >= INTEL_PMC_IDX_FIXED ||
	       allowed & BIT_ULL(index);
}

/* Perf silently drops what it does not know, and counts another event. */
static bool is_as_asked(const struct open_event *open)
{
	const struct hw_perf_event *hw = &open->event->hw;

	if (upper_32_bits(open->what.config & ~hw->config))
		return false;
	return !open->what.offcore ||
	       hw->extra_reg.config == open->what.offcore;
}

static bool is_whole(const struct open_event *open)
{
	return pmemu_perf_is_counting(open->event) &&
	       is_on_allowed_counter(open);
}

static void on_overflow(struct perf_event *event, struct perf_sample_data *data,
			struct pt_regs *regs)
{
	pmemu_overflow_raise(regs);
}

static struct perf_event *create(struct perf_event_attr *attr)
{
	attr->size = sizeof(*attr);
	return perf_event_create_kernel_counter(attr, raw_smp_processor_id(),
						NULL, on_overflow, NULL);
}

/* One that any PMU has, and that takes no counter. */
static struct perf_event *create_idle(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.disabled = 1,
	};

	return create(&attr);
}

/*
 * At its first event perf maps buffers on every CPU, and at its last it unmaps them,
 * with a TLB shootdown each. This event spans all our trials, so that happens once.
 * Guarded by pmemu_mutex.
 */
static struct perf_event *keeper;

/* If perf refuses this event, it will refuse the real ones, with their reason. */
static int perf_claim(struct pmemu_refusal *why)
{
	struct perf_event *event;

	cpus_read_lock();
	event = create_idle();
	cpus_read_unlock();
	keeper = IS_ERR(event) ? NULL : event;
	return 0;
}

static void perf_release(void)
{
	if (keeper)
		perf_event_release_kernel(keeper);
	keeper = NULL;
}

/* E-cores' PMU has a number of its own, which a generic event gives away. */
static int raw_type_here(void)
{
	struct perf_event *event;
	int type;

	if (pmemu_pmu_core_type() == PMEMU_CORE_MAIN)
		return PERF_TYPE_RAW;
	event = create_idle();
	if (IS_ERR(event))
		return PTR_ERR(event);
	type = event->pmu->type;
	perf_event_release_kernel(event);
	return type;
}

static const struct open_event *find_open(const struct perf_cpu *cpu,
					  const struct pmemu_raw_event *what)
{
	const struct open_event *open;

	for_each_open_event(open, cpu)
		if (open->event && pmemu_raw_event_same(&open->what, what))
			return open;
	return NULL;
}

static int open_event(struct perf_cpu *cpu, int type,
		      const struct pmemu_raw_event *what, bool paces)
{
	struct perf_event_attr attr = {
		.type = type,
		.sample_period = paces ? PMEMU_ENDLESS_PERIOD : 0,
		.config = what->config,
		.config1 = what->offcore,
		.pinned = 1,
		.exclude_user = !(what->modes & PMEMU_MODE_USER),
		.exclude_kernel = !(what->modes & PMEMU_MODE_KERNEL),
	};
	struct perf_event *event = create(&attr);
	struct open_event *open = cpu->open;

	/* A driver that cannot sample the event may still count it. */
	if (paces && event == ERR_PTR(-EOPNOTSUPP))
		return open_event(cpu, type, what, false);
	if (IS_ERR(event))
		return PTR_ERR(event);
	while (open->event)
		open++;
	*open = (struct open_event){ .event = event, .what = *what };
	if (!is_as_asked(open))
		return -EOPNOTSUPP;
	return is_whole(open) ? 0 : -EBUSY;
}

static int open_plan(struct perf_cpu *cpu, const struct pmemu_plan *plan)
{
	int type = raw_type_here();
	int err = min(type, 0);
	unsigned int i;

	pmemu_sampler_cpu_lock();
	for (i = 0; i < plan->nr_readers && !err; i++) {
		const struct pmemu_raw_event *what =
			&plan->planned[plan->reader[i].planned].event;

		if (!find_open(cpu, what))
			err = open_event(cpu, type, what,
					 pmemu_overflow_may_use(plan, i));
	}
	pmemu_sampler_cpu_unlock();
	return err;
}

static bool is_tapped(const struct perf_cpu *cpu, const struct open_event *open)
{
	unsigned int i;

	for (i = 0; i < cpu->nr_readers; i++)
		if (cpu->reader[i].open == open)
			return true;
	return false;
}

static void perf_cpu_close(void)
{
	struct perf_cpu *cpu = this_cpu_ptr(&perf_cpu);
	struct open_event *open;

	for_each_open_event(open, cpu) {
		if (open->event && !is_tapped(cpu, open)) {
			perf_event_release_kernel(open->event);
			*open = (struct open_event){};
		}
	}
	/* One whose counter is gone by now fails the next check. */
	for_each_open_event(open, cpu) {
		if (open->parked)
			perf_event_enable(open->event);
		open->parked = false;
	}
}

static bool is_planned(const struct pmemu_plan *plan,
		       const struct open_event *open)
{
	unsigned int i;

	for (i = 0; i < plan->nr_planned; i++)
		if (pmemu_raw_event_same(&plan->planned[i].event, &open->what))
			return true;
	return false;
}

/* One that has lost its counter is left as it is: enabling it would hide that. */
static bool park_outgoing(struct perf_cpu *cpu, const struct pmemu_plan *plan)
{
	struct open_event *open;
	bool any = false;

	for_each_open_event(open, cpu) {
		if (!open->event || is_planned(plan, open) || !is_whole(open))
			continue;
		perf_event_disable(open->event);
		open->parked = true;
		any = true;
	}
	return any;
}

/*
 * Where two plans do not fit side by side, the events that only the old one needs
 * give up their counters until perf_cpu_close(). They miss only what runs here
 * while the caller sleeps.
 */
static int perf_cpu_open(const struct pmemu_plan *plan)
{
	struct perf_cpu *cpu = this_cpu_ptr(&perf_cpu);
	int err = open_plan(cpu, plan);

	if (err != -EBUSY)
		return err;
	perf_cpu_close();
	return park_outgoing(cpu, plan) ? open_plan(cpu, plan) : err;
}

/* What perf_event_read_local() does, which modules cannot call. */
static u64 count_of(struct perf_event *event)
{
	if (pmemu_perf_is_counting(event))
		event->pmu->read(event);
	return local64_read(&event->count);
}

static void perf_cpu_read(unsigned int first, unsigned int end, u64 *sum)
{
	struct perf_reader *readers = this_cpu_ptr(perf_cpu.reader), *reader;

	for (reader = readers + first; reader < readers + end; reader++) {
		u64 count = count_of(reader->event);

		sum[reader->slot] += count - reader->last;
		reader->last = count;
	}
}

/*
 * More than the kernel can count from the epoch's reading until the event is stopped.
 * An event any nearer could overflow, and be stopped by its NMI, in the midst of that.
 */
#define REARM_MARGIN (1 << 16)

static bool perf_cpu_arm(unsigned int reader, u32 count)
{
	struct perf_event *event =
		this_cpu_ptr(&perf_cpu)->reader[reader].event;

	if (!is_sampling_event(event) || !pmemu_perf_is_counting(event))
		return false;
	if (local64_read(&event->hw.period_left) <=
	    min_t(s64, 2LL * count + REARM_MARGIN, S32_MAX))
		return true;
	if (pmemu_perf_is_throttled(event))
		return false;
	/* Perf counts interrupts from one tick to the next, and this CPU may have none. */
	if (__this_cpu_read(perf_cpu.armed_jiffies) != jiffies)
		event->hw.interrupts = 0;
	__this_cpu_write(perf_cpu.armed_jiffies, jiffies);

	pmemu_perf_cut_period(event, count);
	return true;
}

/*
 * Modules cannot read perf_event_max_sample_rate, and learn of it when perf stops a
 * counter until the next tick. This starts it as that tick would, so that no stall is
 * lost. It stays unarmed for as long as it would have stood.
 */
static void perf_cpu_resume(void)
{
	const struct perf_cpu *cpu = this_cpu_ptr(&perf_cpu);
	unsigned int i;

	for (i = 0; i < cpu->nr_readers; i++) {
		struct perf_event *event = cpu->reader[i].event;

		if (!pmemu_perf_is_counting(event) ||
		    !pmemu_perf_is_throttled(event))
			continue;
		event->hw.interrupts = 0;
		event->pmu->start(event, 0);
		pmemu_overflow_slow_down();
	}
}

static int perf_cpu_program(const struct pmemu_plan *plan)
{
	struct perf_cpu *cpu = this_cpu_ptr(&perf_cpu);
	unsigned int i;

	for (i = 0; i < plan->nr_readers; i++) {
		struct perf_reader *reader = &cpu->reader[i];

		reader->open = find_open(
			cpu, &plan->planned[plan->reader[i].planned].event);
		reader->slot = plan->reader[i].slot;
		reader->event = reader->open->event;
		reader->last = count_of(reader->event);
	}
	cpu->nr_readers = plan->nr_readers;
	return 0;
}

static void perf_cpu_release(void)
{
	__this_cpu_write(perf_cpu.nr_readers, 0);
}

static bool is_fixed_programmed(unsigned int fixed, u64 config)
{
	u64 both = PMEMU_FIXED_USER | PMEMU_FIXED_KERNEL;
	u64 modes =
		(config & ARCH_PERFMON_EVENTSEL_USR ? PMEMU_FIXED_USER : 0) |
		(config & ARCH_PERFMON_EVENTSEL_OS ? PMEMU_FIXED_KERNEL : 0);

	return pmemu_regs_hold(MSR_CORE_PERF_FIXED_CTR_CTRL,
			       PMEMU_FIXED_CTRL(fixed, both),
			       PMEMU_FIXED_CTRL(fixed, modes));
}

/* Perf switches counters off only with interrupts off, or in an NMI. */
static bool is_programmed(const struct hw_perf_event *hw)
{
	if (pmemu_pmu_has_global_control() &&
	    !pmemu_regs_hold(pmemu_pmu.layout->global_ctrl, BIT_ULL(hw->idx),
			     U64_MAX))
		return false;
	if (hw->idx >= INTEL_PMC_IDX_FIXED)
		return is_fixed_programmed(hw->idx - INTEL_PMC_IDX_FIXED,
					   hw->config);
	/* Further counters have only the addresses of version 6. */
	return hw->idx >= PMEMU_MAX_COUNTERS ||
	       pmemu_regs_hold(pmemu_pmu_select_msr(hw->idx), SELECT_CHECKED,
			       hw->config | ARCH_PERFMON_EVENTSEL_ENABLE);
}

static int perf_cpu_check(unsigned int first, unsigned int end)
{
	const struct perf_cpu *cpu = this_cpu_ptr(&perf_cpu);
	unsigned int i;

	for (i = first; i < end; i++) {
		const struct open_event *open = cpu->reader[i].open;

		if (!is_whole(open))
			return -EBUSY;
		/* A throttled one is about to be resumed. */
		if (!is_programmed(&open->event->hw) &&
		    !pmemu_perf_is_throttled(open->event))
			return -EIO;
	}
	return 0;
}

const struct pmemu_backend pmemu_perf_backend = {
	.id = PMEMU_BACKEND_PERF,
	.claim = perf_claim,
	.release = perf_release,
	.cpu_open = perf_cpu_open,
	.cpu_program = perf_cpu_program,
	.cpu_close = perf_cpu_close,
	.cpu_release = perf_cpu_release,
	.cpu_read = perf_cpu_read,
	.cpu_check = perf_cpu_check,
	.cpu_arm = perf_cpu_arm,
	.cpu_resume = perf_cpu_resume,
};
