// SPDX-License-Identifier: GPL-2.0
/*
 * The lab's PMU. It is a module of its own so that, like silicon, it keeps its
 * registers when pmemu.ko is unloaded.
 */
#include <linux/module.h>
#include <linux/smp.h>
#include <linux/string.h>
#include <trace/events/power.h>

#include "tools/lab/silicon/debugfs.h"
#include "tools/lab/silicon/ibs.h"
#include "tools/lab/silicon/perf.h"
#include "tools/lab/silicon/pins.h"
#include "tools/lab/silicon/rivals.h"
#include "tools/lab/silicon/steady.h"
#include "tools/lab/silicon/uncore.h"

static char *cpu_name = "skx";
module_param_named(cpu, cpu_name, charp, 0444);
MODULE_PARM_DESC(cpu, "The CPU whose PMU to simulate");

static char *quirks;
module_param(quirks, charp, 0);
MODULE_PARM_DESC(quirks, "The machine's quirks, with commas between them");

static bool watchdog;
module_param(watchdog, bool, 0);
MODULE_PARM_DESC(watchdog, "Start with a watchdog on the cycle counters");

static void tally(struct lab_pmu *pmu, enum lab_stat stat, int err)
{
	lab_trap();
	pmu->stats[stat]++;
	if (err)
		pmu->stats[LAB_STAT_FAULTS]++;
}

static bool must_fail(void)
{
	return atomic_dec_if_positive(&lab_fail_nth) == 0;
}

int pmemu_lab_rdmsr(u32 msr, u64 *value)
{
	struct lab_pmu *pmu = lab_this_pmu();
	unsigned long flags;
	int err = -EIO;

	local_irq_save(flags);
	if (!must_fail() && (!lab_pmu_read(pmu, msr, value) ||
			     !lab_uncore_read(pmu->cpu, msr, value)))
		err = 0;
	tally(pmu, LAB_STAT_MSR_READS, err);
	local_irq_restore(flags);
	return err;
}
EXPORT_SYMBOL_GPL(pmemu_lab_rdmsr);

int pmemu_lab_wrmsr(u32 msr, u64 value)
{
	struct lab_pmu *pmu = lab_this_pmu();
	unsigned long flags;
	int err = -EIO;

	local_irq_save(flags);
	if (!must_fail() &&
	    (lab_deaf_is_on() || !lab_pmu_write(pmu, msr, value) ||
	     !lab_uncore_write(pmu->cpu, msr, value)))
		err = 0;
	tally(pmu, LAB_STAT_MSR_WRITES, err);
	local_irq_restore(flags);
	return err;
}
EXPORT_SYMBOL_GPL(pmemu_lab_wrmsr);

u64 pmemu_lab_rdpmc(u32 index)
{
	struct lab_pmu *pmu = lab_this_pmu();
	unsigned long flags;
	u64 value = 0;
	int err;

	local_irq_save(flags);
	err = lab_deaf_is_on() ? -EIO :
				 lab_pmu_read_counter(pmu, index, &value);
	tally(pmu, LAB_STAT_COUNTER_READS, err);
	local_irq_restore(flags);
	WARN_ONCE(err, "RDPMC of counter %#x would fault\n", index);
	return value;
}
EXPORT_SYMBOL_GPL(pmemu_lab_rdpmc);

static void power_on(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		lab_pmu_reset(per_cpu_ptr(&lab_pmus, cpu));
	lab_uncore_reset();
}

/* Suspend cuts the power. This step ends before any driver resumes. */
static void on_suspend_step(void *unused, const char *step, int state,
			    bool starting)
{
	if (!starting && !strcmp(step, "machine_suspend"))
		power_on();
}

static int __init lab_init(void)
{
	unsigned int cpu;
	int err;

	if (!lab_quirks_choose(quirks) || !lab_cpu_choose(cpu_name) ||
	    nr_cpu_ids > LAB_MAX_CPUS) {
		pr_err("cannot simulate %u CPUs of type %s with these quirks\n",
		       nr_cpu_ids, cpu_name);
		return -EINVAL;
	}
	err = lab_signals_init();
	if (err) {
		pr_err("no panel: this module works only under pmemu-lab\n");
		return err;
	}
	for_each_possible_cpu(cpu)
		lab_pmu_init(cpu);
	lab_uncore_init();
	power_on();

	err = lab_sampling_init();
	if (err)
		goto err_signals;
	err = lab_perf_init();
	if (err)
		goto err_sampling;
	err = lab_ibs_init();
	if (err)
		goto err_perf;
	err = lab_watchdog_set(watchdog);
	if (err)
		goto err_ibs;
	err = register_trace_suspend_resume(on_suspend_step, NULL);
	if (err)
		goto err_rivals;
	lab_debugfs_init();
	return 0;

err_rivals:
	lab_rivals_exit();
err_ibs:
	lab_ibs_exit();
err_perf:
	lab_perf_exit();
err_sampling:
	lab_sampling_exit();
err_signals:
	lab_signals_exit();
	return err;
}
module_init(lab_init);

static void __exit lab_exit(void)
{
	lab_debugfs_exit();
	lab_steady_set(false);
	unregister_trace_suspend_resume(on_suspend_step, NULL);
	tracepoint_synchronize_unregister();
	lab_rivals_exit();
	lab_ibs_exit();
	lab_perf_exit();
	lab_sampling_exit();
	lab_signals_exit();
}
module_exit(lab_exit);

MODULE_DESCRIPTION("The simulated PMU of pmemu's lab");
MODULE_LICENSE("GPL");
