// SPDX-License-Identifier: GPL-2.0
/*
 * perf's sampling events. As on x86, a counter starts one period short of wrapping,
 * and has overflowed once its top bit is clear.
 */
#include <linux/cpuhotplug.h>
#include <linux/kallsyms.h>
#include <linux/sched/clock.h>
#include <asm/apic.h>
#include <asm/nmi.h>

#include "tools/lab/silicon/pebs.h"
#include "tools/lab/silicon/perf.h"

/* Intel's counters take 32 bits, and extend the sign. */
#define MAX_PERIOD S32_MAX
/* More than all of kernel/events/core.c, with KASAN. */
#define SEARCH_BYTES SZ_512K

/**
 * struct cpu_sampling - touched only on its CPU, with interrupts off or in the NMI
 * @events: those that are running, by their counters
 * @may_be_late: one was stopped, and the NMI of its last overflow may still come
 */
struct cpu_sampling {
	struct perf_event *events[LAB_MAX_GENERAL];
	bool may_be_late;
};

static DEFINE_PER_CPU(struct cpu_sampling, sampling);

/* perf's own throttling, which it exports to no module. */
static typeof(perf_event_overflow) *report_overflow;
static typeof(perf_sample_event_took) *report_duration;

/* Steps from function to function, around one of the same file that is exported. */
static void *find_in_perf(const char *name)
{
	unsigned long near = (unsigned long)perf_event_update_userpage;
	unsigned long address = near - SEARCH_BYTES, offset, size;
	char text[KSYM_SYMBOL_LEN];

	while (address < near + SEARCH_BYTES) {
		char *plus;

		sprint_symbol(text, address);
		plus = strchr(text, '+');
		if (!plus || sscanf(plus, "+%lx/%lx", &offset, &size) != 2)
			break;
		*plus = 0;
		if (!strcmp(text, name))
			return (void *)(address - offset);
		address += size - offset;
	}
	return NULL;
}

/* Not at load, which every boot would wait for. */
int lab_sampling_prepare(void)
{
	if (!report_overflow)
		report_overflow = find_in_perf("perf_event_overflow");
	if (!report_duration)
		report_duration = find_in_perf("perf_sample_event_took");
	return WARN_ON(!report_overflow || !report_duration) ? -ENOSYS : 0;
}

bool lab_sampling_report(struct perf_event *event,
			 struct perf_sample_data *data, struct pt_regs *regs)
{
	return report_overflow(event, data, regs);
}

void lab_sampling_took(u64 start_ns)
{
	report_duration(sched_clock() - start_ns);
}

static bool has_overflowed(const struct perf_event *event)
{
	return local64_read(&event->hw.prev_count) <=
	       lab_counter_mask(lab_this_pmu()) / 2;
}

void lab_sampling_reload(struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;
	s64 left = local64_read(&hw->period_left);
	u64 count;

	if (left <= 0) {
		left += hw->sample_period;
		if (left <= 0)
			left = hw->sample_period;
		local64_set(&hw->period_left, left);
		hw->last_period = hw->sample_period;
	}
	count = -min_t(s64, left, MAX_PERIOD) &
		lab_counter_mask(lab_this_pmu());
	local64_set(&hw->prev_count, count);
	lab_perf_write_msr(lab_counter_msr(hw->idx), count);
}

void lab_sampling_start(struct perf_event *event)
{
	/* A record interrupts with no alarm set. */
	if (event->attr.precise_ip)
		lab_this_pmu()->has_had_alarms = true;
	lab_sampling_reload(event);
	this_cpu_write(sampling.events[event->hw.idx], event);
}

void lab_sampling_stop(struct perf_event *event)
{
	this_cpu_write(sampling.events[event->hw.idx], NULL);
	this_cpu_write(sampling.may_be_late, true);
	if (event->attr.precise_ip)
		lab_pebs_stop(event);
}

static bool take_sample(struct perf_event *event, struct pt_regs *regs)
{
	struct perf_sample_data data;
	bool is_due;

	if (event->attr.precise_ip)
		return lab_pebs_drain(event, regs);
	lab_perf_update(event);
	if (!has_overflowed(event))
		return false;
	/* A period over MAX_PERIOD takes several overflows. */
	is_due = local64_read(&event->hw.period_left) <= 0;
	perf_sample_data_init(&data, 0, event->hw.last_period);
	lab_sampling_reload(event);
	if (is_due && report_overflow(event, &data, regs))
		lab_perf_stop(event, 0);
	return true;
}

/* From Linux 6.6 on, modules cannot call apic_write(). */
static int unmask_interrupt(unsigned int cpu)
{
	apic->write(APIC_LVTPC, APIC_DM_NMI);
	return 0;
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	struct cpu_sampling *cpu = this_cpu_ptr(&sampling);
	bool was_late = this_cpu_xchg(sampling.may_be_late, false);
	u64 start_ns = sched_clock(), overflowed = 0;

	if (!was_late && !memchr_inv(cpu->events, 0, sizeof(cpu->events)))
		return NMI_DONE;
	/* First, as the misses of this very handler can overflow a counter. */
	unmask_interrupt(smp_processor_id());
	for (unsigned int i = 0; i < LAB_MAX_GENERAL; i++)
		if (cpu->events[i] && take_sample(cpu->events[i], regs))
			overflowed |= BIT_ULL(i);
	if (lab_has_global_control())
		lab_perf_write_msr(lab_is_amd() ? LAB_MSR_AMD_STATUS_RESET :
						  LAB_MSR_STATUS_RESET,
				   overflowed);
	lab_sampling_took(start_ns);
	/* After more than one, Linux expects that the next NMI may find nothing. */
	return hweight64(overflowed) + was_late;
}

static int hotplug_state;

int lab_sampling_init(void)
{
	int err;

	hotplug_state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "pmemu_lab:pmi",
					  unmask_interrupt, NULL);
	if (hotplug_state < 0)
		return hotplug_state;
	err = register_nmi_handler(NMI_LOCAL, on_nmi, 0, KBUILD_MODNAME);
	if (err)
		cpuhp_remove_state(hotplug_state);
	return err;
}

void lab_sampling_exit(void)
{
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
	cpuhp_remove_state(hotplug_state);
}
