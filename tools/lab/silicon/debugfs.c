// SPDX-License-Identifier: GPL-2.0
/*
 * Lets tests look at the registers, and act as the other programs that use
 * them. Nothing done here counts as a read, a write or a fault in the stats.
 */
#include <linux/cpu.h>
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/uaccess.h>
#include <asm/tsc.h>

#include "tools/lab/silicon/debugfs.h"
#include "tools/lab/silicon/miscount.h"
#include "tools/lab/silicon/pins.h"
#include "tools/lab/silicon/pmu.h"
#include "tools/lab/silicon/rivals.h"
#include "tools/lab/silicon/steady.h"
#include "tools/lab/silicon/uncore.h"

#define MAX_ARGUMENTS 2

struct debugfs_request {
	struct lab_pmu *pmu;
	struct seq_file *out;
	u64 argument[MAX_ARGUMENTS];
	int err;
};

/**
 * struct debugfs_command - a file that takes a CPU's number and more numbers
 * @name: of the file
 * @nr_arguments: after the CPU
 * @on_cpu: runs there with interrupts off, and gets a struct debugfs_request
 * @sleeping: or this runs anywhere
 */
struct debugfs_command {
	const char *name;
	unsigned int nr_arguments;
	smp_call_func_t on_cpu;
	int (*sleeping)(unsigned int cpu, u64 argument);
};

atomic_t lab_fail_nth;

static struct dentry *directory;

static void run_on(unsigned int cpu, smp_call_func_t fn,
		   struct debugfs_request *request)
{
	/* An offline CPU cannot keep two requests apart. */
	static DEFINE_MUTEX(lock);

	request->pmu = per_cpu_ptr(&lab_pmus, cpu);
	cpus_read_lock();
	mutex_lock(&lock);
	if (cpu_online(cpu))
		smp_call_function_single(cpu, fn, request, true);
	else
		fn(request);
	mutex_unlock(&lock);
	cpus_read_unlock();
}

static void print_registers(void *data)
{
	struct debugfs_request *request = data;

	lab_pmu_print(request->pmu, request->out);
}

static int registers_show(struct seq_file *out, void *unused)
{
	struct debugfs_request request = { .out = out };
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		run_on(cpu, print_registers, &request);
	lab_uncore_print(out);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(registers);

static void print_cpuid(void *data)
{
	static const u32 leaves[][2] = {
		{ 0 },	 { 1 },	   { 4, 3 },	   { 6 },	   { 7 },
		{ 0xa }, { 0x1a }, { 0x80000000 }, { 0x80000022 },
	};
	struct debugfs_request *request = data;
	u32 eax, ebx, ecx, edx;

	for (size_t i = 0; i < ARRAY_SIZE(leaves); i++) {
		pmemu_lab_cpuid(leaves[i][0], leaves[i][1], &eax, &ebx, &ecx,
				&edx);
		seq_printf(request->out, "cpu%u 0x%x.%u 0x%x 0x%x 0x%x 0x%x\n",
			   request->pmu->cpu, leaves[i][0], leaves[i][1], eax,
			   ebx, ecx, edx);
	}
}

static int cpuid_show(struct seq_file *out, void *unused)
{
	struct debugfs_request request = { .out = out };
	unsigned int cpu;

	cpus_read_lock();
	for_each_online_cpu(cpu) {
		request.pmu = per_cpu_ptr(&lab_pmus, cpu);
		smp_call_function_single(cpu, print_cpuid, &request, true);
	}
	cpus_read_unlock();
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(cpuid);

static int stats_show(struct seq_file *out, void *unused)
{
	static const char *const names[LAB_NR_STATS] = {
		[LAB_STAT_MSR_READS] = "msr_reads",
		[LAB_STAT_MSR_WRITES] = "msr_writes",
		[LAB_STAT_COUNTER_READS] = "counter_reads",
		[LAB_STAT_FAULTS] = "faults",
		[LAB_STAT_WRAPS] = "wraps",
		[LAB_STAT_PERF_SETUPS] = "perf_setups",
	};

	for (int stat = 0; stat < LAB_NR_STATS; stat++) {
		unsigned int cpu;
		u64 sum = 0;

		for_each_possible_cpu(cpu)
			sum += READ_ONCE(per_cpu(lab_pmus, cpu).stats[stat]);
		seq_printf(out, "%s %llu\n", names[stat], sum);
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(stats);

static void write_register(void *data)
{
	struct debugfs_request *request = data;
	u64 msr = request->argument[0], value = request->argument[1];

	if (msr > U32_MAX)
		request->err = -EINVAL;
	else if (lab_pmu_write(request->pmu, msr, value))
		request->err = lab_uncore_write(request->pmu->cpu, msr, value);
}

static void set_step(void *data)
{
	struct debugfs_request *request = data;

	lab_pmu_disturb(request->pmu, 0, request->argument[0]);
}

static void jump(void *data)
{
	struct debugfs_request *request = data;

	lab_pmu_disturb(request->pmu, request->argument[0], request->pmu->step);
}

static void set_smi(void *data)
{
	struct debugfs_request *request = data;

	if (request->argument[0] > USEC_PER_MSEC)
		request->err = -ERANGE;
	else
		request->pmu->smi_us = request->argument[0];
}

static void break_clocks(void *data)
{
	struct debugfs_request *request = data;

	request->pmu->clock_faults = request->argument[0];
}

static struct debugfs_command commands[] = {
	{ "wrmsr", 2, .on_cpu = write_register },
	{ "step", 1, .on_cpu = set_step },
	{ "jump", 1, .on_cpu = jump },
	{ "smi", 1, .on_cpu = set_smi },
	{ "clocks", 1, .on_cpu = break_clocks },
	{ "pinned", 1, .sleeping = lab_pin_events },
	{ "steal", 1, .sleeping = lab_steal_counters },
};

static int next_number(char **rest, u64 *number)
{
	const char *word = strsep(rest, " ") ?: "";

	return *word == '-' ? kstrtos64(word, 0, (s64 *)number) :
			      kstrtou64(word, 0, number);
}

static ssize_t command_write(struct file *file, const char __user *from,
			     size_t size, loff_t *position)
{
	const struct debugfs_command *command = file->private_data;
	struct debugfs_request request = {};
	char line[64] = "", *rest = line;
	u64 cpu;

	if (size >= sizeof(line))
		return -EINVAL;
	if (copy_from_user(line, from, size))
		return -EFAULT;
	if (next_number(&rest, &cpu))
		return -EINVAL;
	for (unsigned int i = 0; i < command->nr_arguments; i++)
		if (next_number(&rest, &request.argument[i]))
			return -EINVAL;
	if (rest)
		return -EINVAL;
	if (cpu >= nr_cpu_ids || !cpu_possible(cpu))
		return -ENXIO;

	if (command->on_cpu)
		run_on(cpu, command->on_cpu, &request);
	else
		request.err = command->sleeping(cpu, request.argument[0]);
	return request.err ?: (ssize_t)size;
}

static const struct file_operations command_fops = {
	.owner = THIS_MODULE,
	.open = simple_open,
	.write = command_write,
};

static void rewire(void *data)
{
	struct debugfs_request *request = data;

	lab_pmu_disturb(request->pmu, 0, request->pmu->step);
}

static ssize_t miscount_write(struct file *file, const char __user *from,
			      size_t size, loff_t *position)
{
	struct debugfs_request request = {};
	char line[64] = "", *rest = line;
	unsigned int cpu;
	u64 event;

	if (size >= sizeof(line))
		return -EINVAL;
	if (copy_from_user(line, from, size))
		return -EFAULT;
	if (next_number(&rest, &event) || event > U16_MAX || !rest ||
	    lab_miscount_set(event, rest))
		return -EINVAL;
	for_each_possible_cpu(cpu)
		run_on(cpu, rewire, &request);
	return size;
}

static const struct file_operations miscount_fops = {
	.owner = THIS_MODULE,
	.write = miscount_write,
};

static bool tsc_is_unstable(void)
{
	return check_tsc_unstable();
}

static int make_tsc_unstable(bool on)
{
	if (!on)
		return -EINVAL;
	mark_tsc_unstable("the lab was told to");
	return 0;
}

static struct toggle {
	const char *name;
	bool (*is_on)(void);
	int (*set)(bool on);
} toggles[] = {
	{ "hold", lab_hold_is_on, lab_hold_set },
	{ "watchdog", lab_watchdog_is_on, lab_watchdog_set },
	{ "deaf", lab_deaf_is_on, lab_deaf_set },
	{ "steady", lab_steady_is_on, lab_steady_set },
	{ "unstable_tsc", tsc_is_unstable, make_tsc_unstable },
};

static int toggle_get(void *data, u64 *value)
{
	const struct toggle *toggle = data;

	*value = toggle->is_on();
	return 0;
}

static int toggle_set(void *data, u64 value)
{
	const struct toggle *toggle = data;

	return toggle->set(value);
}
DEFINE_DEBUGFS_ATTRIBUTE(toggle_fops, toggle_get, toggle_set, "%llu\n");

void lab_debugfs_init(void)
{
	directory = debugfs_create_dir(KBUILD_MODNAME, NULL);
	debugfs_create_file("registers", 0444, directory, NULL,
			    &registers_fops);
	debugfs_create_file("cpuid", 0444, directory, NULL, &cpuid_fops);
	debugfs_create_file("stats", 0444, directory, NULL, &stats_fops);
	debugfs_create_file("miscount", 0200, directory, NULL, &miscount_fops);
	debugfs_create_atomic_t("fail_nth", 0644, directory, &lab_fail_nth);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		debugfs_create_file(commands[i].name, 0200, directory,
				    &commands[i], &command_fops);
	for (size_t i = 0; i < ARRAY_SIZE(toggles); i++)
		debugfs_create_file_unsafe(toggles[i].name, 0644, directory,
					   &toggles[i], &toggle_fops);
}

void lab_debugfs_exit(void)
{
	debugfs_remove(directory);
}
