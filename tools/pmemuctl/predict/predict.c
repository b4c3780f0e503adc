// SPDX-License-Identifier: GPL-2.0
/* The predict command: its options, and whether it has a file or a command. */
#include "tools/pmemuctl/predict/predict.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/lib/base/text_file.h"
#include "tools/lib/base/units.h"
#include "tools/lib/events/cpu_key.h"
#include "tools/lib/sys/identity.h"
#include "tools/pmemuctl/cli/child.h"
#include "tools/pmemuctl/cli/command.h"
#include "tools/pmemuctl/cli/config.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/predict/perf_group.h"

/* No DRAM answers sooner. */
#define MIN_DRAM_LATENCY_PS (10 * PS_PER_NS)

static int apply_cpu(struct arguments *args, const char *value,
		     struct pmemu_error *err)
{
	struct pmemu_cpu_id id;

	args->cpu = value;
	if (pmemu_cpu_id_parse(value, &id) || pmemu_cpu_by_key(value))
		return 0;
	return pmemu_fail(
		err, EINVAL,
		"'%s' is no CPU id; give the vendor, the family, and the model and stepping in hex, as in " PMEMU_EXAMPLE_CPU,
		value);
}

static const struct pmemu_cpu *refuse_cpu(const char *key, const char *fix,
					  struct pmemu_error *err)
{
	pmemu_fail(err, EOPNOTSUPP, "the events of %s are unknown; %s, one of",
		   key, fix);
	for (size_t i = 0; pmemu_cpus[i]; i++)
		pmemu_error_append(err, "%s %s (%s)", i ? "," : ":",
				   pmemu_cpus[i]->key, pmemu_cpus[i]->name);
	return NULL;
}

static const struct pmemu_cpu *named_cpu(const char *key,
					 struct pmemu_error *err)
{
	struct pmemu_cpu_id id;
	const struct pmemu_cpu *cpu = pmemu_cpu_id_parse(key, &id) ?
					      pmemu_cpu_find(&id) :
					      pmemu_cpu_by_key(key);

	return cpu   ?:
		       refuse_cpu(key,
				  "--cpu names the CPU that made the recording",
				  err);
}

/* The table that the module would use. */
static const struct pmemu_cpu *this_cpu(const char *fix,
					struct pmemu_error *err)
{
	static struct pmemu_described_cpu storage;
	const struct pmemu_config *config = get_config(err);
	struct pmemu_identity here;
	struct pmemu_cpu_id id = {};

	if (!config)
		return NULL;
	pmemu_identity_read(&here);
	pmemu_cpu_id_parse(here.hardware.cpu_key, &id);
	return pmemu_description_table(&config->cpu.description, &id, &storage) ?:
		       refuse_cpu(here.hardware.cpu_key, fix, err);
}

/* On some file systems every file is executable. */
static bool starts_as_program(const char *path)
{
	char start[sizeof("\177ELF")];

	pmemu_file_start(path, start, sizeof(start));
	return !strcmp(start, "\177ELF") || !strncmp(start, "#!", 2);
}

/* A lone word after "--" is a recording if it names a file that is no program. */
static bool has_command(const struct arguments *args)
{
	const char *word = args->operands[0];
	char path[PATH_MAX];
	struct stat file;

	/* getopt moves the operands behind the "--". */
	if (!word || strcmp(args->operands[-1], "--"))
		return false;
	if (args->operands[1])
		return true;
	if (args->cpu || !strcmp(word, "-"))
		return false;
	if (stat(word, &file) || S_ISDIR(file.st_mode))
		return true;
	if (S_ISREG(file.st_mode) && starts_as_program(word))
		return true;
	return !args->overrides.dram_latency_ps &&
	       (find_program(word, path) || !access(word, X_OK));
}

static int take_device(const struct arguments *args, struct prediction *p,
		       struct pmemu_error *err)
{
	p->device.read_latency_ns = args->device.read_latency_ns;
	if (!p->device.read_latency_ns)
		return pmemu_fail(
			err, EINVAL,
			"only a read latency can be predicted, and the device has none; give --latency");
	if (pmemu_device_settings(&args->device) & PMEMU_AXES &
	    ~BIT(PMEMU_DEVICE_A_READ_LATENCY_NS))
		prediction_note(
			p,
			"Only the device's read latency is taken into account.");
	return 0;
}

static int count_command(const struct arguments *args, struct prediction *p,
			 struct pmemu_error *err)
{
	bool no_kernel_time = args->device.no_kernel_time, may_count_kernel;

	if (take_device(args, p, err) ||
	    pmemu_perf_check_access(&may_count_kernel, err))
		return -1;
	p->cpu = this_cpu("say in pmemu.conf's group cpu which it is like",
			  err);
	if (!p->cpu)
		return -1;
	p->mode = may_count_kernel && !no_kernel_time ? PMEMU_PERF_ALL :
							PMEMU_PERF_USER;
	if (!may_count_kernel && !no_kernel_time)
		prediction_note(
			p,
			"Stalls in the kernel are left out: a user can count them where kernel.perf_event_paranoid is 1 or less.");
	return predict_from_command(args, may_count_kernel, p, err);
}

static int predict(const struct arguments *args, struct pmemu_error *err)
{
	struct prediction p = {};
	int status;

	if (has_command(args)) {
		status = count_command(args, &p, err);
		if (status >= 0)
			return status;
		complain("'%s' was not run: %s", *args->operands, err->message);
		return EXIT_WRAPPER_FAILED;
	}
	p.cpu = args->cpu ?
			named_cpu(args->cpu, err) :
			this_cpu("--cpu names the CPU that made the recording",
				 err);
	if (!p.cpu || take_device(args, &p, err))
		return -1;
	return predict_from_file(args, &p, err);
}

static int check_figures(const struct pmemu_overrides *given,
			 struct pmemu_error *err)
{
	u32 dram_ps = given->dram_latency_ps,
	    stall_ps = given->stall_per_miss_ps;

	if (dram_ps && dram_ps < MIN_DRAM_LATENCY_PS)
		return pmemu_fail(
			err, ERANGE,
			"no DRAM has a latency of %s; give what a pointer chase takes for each step, such as 90ns",
			pmemu_format_ps(dram_ps).text);
	if (dram_ps && stall_ps &&
	    (stall_ps > dram_ps || stall_ps < dram_ps / MAX_LATENCY_PER_STALL))
		return pmemu_fail(
			err, ERANGE,
			"--stall-per-miss is a part of DRAM's latency, and most of it; give from %s to %s",
			pmemu_format_ps(dram_ps / MAX_LATENCY_PER_STALL).text,
			pmemu_format_ps(dram_ps).text);
	return 0;
}

static int check_for_file(const struct arguments *args, struct pmemu_error *err)
{
	if (!args->operands[0] || args->operands[1])
		return pmemu_fail(
			err, EINVAL,
			"give a COMMAND after --, or one FILE that holds the output of perf stat, or - for standard input");
	if (!args->overrides.dram_latency_ps)
		return pmemu_fail(
			err, EINVAL,
			"--dram-latency is missing; give that of the machine that made the recording, as in --dram-latency 90ns, or put -- before a command");
	if (args->device.no_kernel_time || args->output)
		return pmemu_fail(
			err, EINVAL,
			"--%s goes with a COMMAND, and '%s' is read as a recording; leave it out",
			args->output ? "output" : "no-kernel-time",
			*args->operands);
	return 0;
}

static int check(const struct arguments *args, struct pmemu_error *err)
{
	if (require_device(args, err) || check_figures(&args->overrides, err))
		return -1;
	if (!has_command(args))
		return check_for_file(args, err);
	if (args->cpu)
		return pmemu_fail(
			err, EINVAL,
			"--cpu goes with one FILE, and a COMMAND runs on this machine's; leave it out");
	return 0;
}

static const struct cli_option option_cpu = {
	.name = "cpu",
	.value = "ID",
	.help = "the recording's CPU, such as " PMEMU_EXAMPLE_CPU,
	.apply = apply_cpu,
};

static const struct cli_option *const options[] = {
	&option_latency,
	&field_options[PMEMU_DEVICE_A_READ_LATENCY_NS],
	&option_device,
	CALIBRATION_OPTIONS,
	&option_cpu,
	&option_model,
	&option_no_kernel_time,
	&option_output,
	&option_json,
	NULL,
};

const struct command predict_command = {
	.name = "predict",
	.summary = "Predict a command's slowdown, without the module",
	.usage =
		"--latency T [OPTION...] (-- COMMAND [ARGUMENT...] | --dram-latency T FILE)",
	.details =
		"COMMAND runs at full speed while perf counts it, which needs no root where\n"
		"kernel.perf_event_paranoid is 2 or less. The report and the status are as for\n"
		"run. FILE is the saved output of perf stat; if it lacks an event, the error\n"
		"gives the perf command to use. Its CPU is this machine's unless --cpu is given.\n"
		"The models are unified, full, stalls, weighted, misses and quartz.\n",
	.options = options,
	.operands = OPERANDS_ANYWHERE,
	.check = check,
	.run_offline = predict,
};
