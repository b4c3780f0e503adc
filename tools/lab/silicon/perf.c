// SPDX-License-Identifier: GPL-2.0
/* Registers the PMUs with perf, and checks and encodes new events. */
#include <linux/device.h>
#include <linux/module.h>
#include <linux/version.h>
#include <asm/nmi.h>

#include "tools/lab/silicon/ibs.h"
#include "tools/lab/silicon/pebs.h"
#include "tools/lab/silicon/perf.h"

#define RAW_BITS                                                  \
	(LAB_SELECT_EVENT | LAB_SELECT_EDGE | LAB_SELECT_INVERT | \
	 LAB_SELECT_CMASK)

/* A hybrid part has one for each kind of core. */
static struct driver {
	struct pmu pmu;
	const struct lab_core *core;
	struct cpumask cpus;
} drivers[2];

/* Guards nr_events. The counters are reserved while there are any. */
static DEFINE_MUTEX(events_lock);
static unsigned int nr_events;

static struct driver *driver_of(struct pmu *pmu)
{
	return container_of(pmu, struct driver, pmu);
}

static bool knows_hybrid(void)
{
	return lab_model->small_core && !lab_has(LAB_UNKNOWN_HYBRID);
}

static struct driver *driver_for(unsigned int cpu)
{
	return &drivers[knows_hybrid() && lab_core_of(cpu) != lab_model->core];
}

u32 lab_perf_type(unsigned int cpu)
{
	return driver_for(cpu)->pmu.type;
}

static void release_first(unsigned int nr)
{
	while (nr--)
		release_evntsel_nmi(lab_select_msr(nr));
}

int lab_reserve_selects(void)
{
	for (unsigned int i = 0; i < lab_model->core->nr_general; i++) {
		if (!reserve_evntsel_nmi(lab_select_msr(i))) {
			release_first(i);
			return -EBUSY;
		}
	}
	return 0;
}

void lab_release_selects(void)
{
	release_first(lab_model->core->nr_general);
}

static int get_counters(void)
{
	int err;

	mutex_lock(&events_lock);
	err = nr_events ? 0 : lab_reserve_selects();
	if (!err && !nr_events++)
		this_cpu_inc(lab_pmus.stats[LAB_STAT_PERF_SETUPS]);
	mutex_unlock(&events_lock);
	return err;
}

static void put_counters(struct perf_event *event)
{
	mutex_lock(&events_lock);
	if (!--nr_events)
		lab_release_selects();
	mutex_unlock(&events_lock);
}

static u64 generic_event(u64 id)
{
	switch (id) {
	case PERF_COUNT_HW_CPU_CYCLES:
		return lab_is_amd() ? 0x0076 : 0x003c;
	case PERF_COUNT_HW_INSTRUCTIONS:
		return 0x00c0;
	case PERF_COUNT_HW_CACHE_MISSES:
		return lab_is_amd() ? 0x0964 : 0x412e;
	case PERF_COUNT_HW_REF_CPU_CYCLES:
		if (lab_is_amd())
			return 0;
		/* A guest lacks the fixed counter. */
		return lab_has(LAB_GUEST) ? 0x013c : LAB_PERF_REF_CYCLES;
	}
	return 0;
}

static int encode(struct perf_event *event, const struct lab_core *core)
{
	const struct perf_event_attr *attr = &event->attr;
	u64 select;

	if (attr->type == event->pmu->type) {
		select = attr->config &
			 (RAW_BITS | (lab_is_amd() ? LAB_SELECT_AMD_CODE : 0));
	} else {
		select = generic_event(lower_32_bits(attr->config));
		if (attr->type != PERF_TYPE_HARDWARE || !select)
			return -ENOENT;
	}
	if (lab_event_offcore(core, select) >= 0) {
		if (attr->config1 & ~core->offcore->valid)
			return -EINVAL;
		/* Linux found at boot that the MSRs fault. */
		if (lab_has(LAB_GUEST))
			return -ENXIO;
		event->hw.extra_reg.config = attr->config1;
	}
	event->hw.config = select | (attr->exclude_user ? 0 : LAB_SELECT_USER) |
			   (attr->exclude_kernel ? 0 : LAB_SELECT_KERNEL);
	return 0;
}

static int prepare_sampling(struct perf_event *event,
			    const struct lab_core *core)
{
	const u64 filters[LAB_NR_OFFCORE] = { event->attr.config1,
					      event->attr.config1 };
	u64 signal = 0;

	for (unsigned int i = 0; i < core->nr_general; i++)
		signal |= lab_event_signal(core, i, event->hw.config, filters);
	if (event->attr.precise_ip)
		return lab_pebs_check(event, core, signal) ?:
			       lab_sampling_prepare();
	/* The lab has an interrupt only for what misses move. */
	if (!signal || !lab_signal_has_alarm(signal))
		return -EOPNOTSUPP;
	event->hw.config |= LAB_SELECT_INTERRUPT;
	return lab_sampling_prepare();
}

static int event_init(struct perf_event *event)
{
	const struct driver *driver = driver_of(event->pmu);
	int err;

	/* Linux would have found no PMU. */
	if (lab_deaf_is_on())
		return -ENOENT;
	if (event->cpu >= 0 && !cpumask_test_cpu(event->cpu, &driver->cpus))
		return -ENOENT;
	if (event->attr.precise_ip && lab_model->ibs)
		return lab_ibs_forward(event);
	err = encode(event, driver->core);
	if (!err && (is_sampling_event(event) || event->attr.precise_ip))
		err = prepare_sampling(event, driver->core);
	if (err)
		return err;
	if (event->group_leader != event &&
	    !lab_perf_group_fits(event, driver->core))
		return -EINVAL;
	err = get_counters();
	if (err)
		return err;
	event->hw.idx = -1;
	event->destroy = put_counters;
	return 0;
}

/* A task's event rests while the task is on the other kind of core. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 2, 0)
static int filter_match(struct perf_event *event)
{
	return cpumask_test_cpu(smp_processor_id(),
				&driver_of(event->pmu)->cpus);
}

static void allow_hybrid(struct pmu *pmu)
{
	pmu->filter_match = filter_match;
	pmu->capabilities |= PERF_PMU_CAP_HETEROGENEOUS_CPUS;
}
#else
static bool filter(struct pmu *pmu, int cpu)
{
	return !cpumask_test_cpu(cpu, &driver_of(pmu)->cpus);
}

static void allow_hybrid(struct pmu *pmu)
{
	pmu->filter = filter;
}
#endif

/* Linux 5.13 brought it. */
#ifndef PERF_PMU_CAP_EXTENDED_HW_TYPE
#define PERF_PMU_CAP_EXTENDED_HW_TYPE 0
#endif

static ssize_t cpus_show(struct device *device, struct device_attribute *attr,
			 char *page)
{
	return sysfs_emit(
		page, "%*pbl\n",
		cpumask_pr_args(&driver_of(dev_get_drvdata(device))->cpus));
}
static DEVICE_ATTR_RO(cpus);

static struct attribute *hybrid_attrs[] = { &dev_attr_cpus.attr, NULL };
ATTRIBUTE_GROUPS(hybrid);

static int add_driver(struct driver *driver, const struct lab_core *core,
		      const char *name, int type)
{
	unsigned int cpu;

	driver->core = core;
	driver->pmu = (struct pmu){
		.module = THIS_MODULE,
		.attr_groups = knows_hybrid() ? hybrid_groups : NULL,
		.capabilities = PERF_PMU_CAP_EXTENDED_HW_TYPE,
		.task_ctx_nr = perf_hw_context,
		.pmu_disable = lab_pebs_pmu_disable,
		.pmu_enable = lab_pebs_pmu_enable,
		.event_init = event_init,
		.add = lab_perf_add,
		.del = lab_perf_del,
		.start = lab_perf_start,
		.stop = lab_perf_stop,
		.read = lab_perf_read,
	};
	allow_hybrid(&driver->pmu);
	for_each_possible_cpu(cpu)
		if (driver_for(cpu) == driver)
			cpumask_set_cpu(cpu, &driver->cpus);
	return perf_pmu_register(&driver->pmu, name, type);
}

int lab_perf_init(void)
{
	const struct lab_core *small = knows_hybrid() ? lab_model->small_core :
							NULL;
	int err;

	err = add_driver(&drivers[0], lab_model->core,
			 small ? "cpu_core" : "cpu", PERF_TYPE_RAW);
	if (err || !small)
		return err;
	err = add_driver(&drivers[1], small, "cpu_atom", -1);
	if (err)
		perf_pmu_unregister(&drivers[0].pmu);
	return err;
}

void lab_perf_exit(void)
{
	if (knows_hybrid())
		perf_pmu_unregister(&drivers[1].pmu);
	perf_pmu_unregister(&drivers[0].pmu);
}
