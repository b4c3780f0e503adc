// SPDX-License-Identifier: GPL-2.0
/* Before main(), makes the process a target; after it, writes the statistics. */
#include "tools/libpmemu/nvmemul/start.h"

#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "nvmemul/model.h"
#include "pmemu.h"
#include "tools/lib/device/device.h"
#include "tools/lib/report/findings.h"
#include "tools/lib/netlink/advice.h"
#include "tools/lib/host/slow_memory.h"
#include "tools/lib/quartz/quartz.h"
#include "tools/lib/device/setting.h"
#include "tools/lib/base/text.h"
#include "tools/lib/trial/tune.h"
#include "tools/lib/base/tsc.h"

#define EXIT_QUARTZ_ERROR 255

struct pmemu_target_info first_target;
latency_model_t latency_model;

static struct pmemu_quartz quartz;
static struct pmemu_quartz_times times;
/* The process that writes the statistics, which its children do not. */
static pid_t owner;
/* Its figures cannot be trusted. */
static bool spoiled;

PMEMU_PRINTF(1, 0) static void say_list(const char *format, va_list args)
{
	struct pmemu_error line = {};

	vsnprintf(line.message, sizeof(line.message), format, args);
	pmemu_quartz_reword(&line);
	pmemu_print_line(stderr, "libnvmemul: %s", line.message);
}

PMEMU_PRINTF(1, 2) static void say(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say_list(format, args);
	va_end(args);
}

void stop_program(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say_list(format, args);
	va_end(args);
	fflush(NULL);
	_exit(EXIT_QUARTZ_ERROR);
}

static int load(struct pmemu_error *err)
{
	const char *path = getenv("NVMEMUL_INI");

	if (!pmemu_quartz_load(path ?: "nvmemul.ini", say, &quartz, err))
		return 0;
	if (err->code == ENOENT)
		pmemu_error_append(err, "; set NVMEMUL_INI to the file's path");
	return -1;
}

/* The label holds the settings, by which a child knows them for its own. */
static void describe(struct pmemu_target_info *request)
{
	struct pmemu_device *device = &request->tuning.device;

	*request = (struct pmemu_target_info){
		.selector.pid = getpid(),
		.tuning.device = quartz.device,
		.tuning.epoch_max_ns = quartz.epoch_max_ns,
		.no_inject = quartz.no_inject,
	};
	snprintf(request->label, sizeof(request->label),
		 PMEMU_QUARTZ_LIBRARY_LABEL " %u %u %u %u %d %d",
		 device->read_latency_ns, device->flush_latency_ns,
		 device->read_kbps, device->write_kbps,
		 device->has_slow_node ? (int)device->slow_node : -1,
		 quartz.no_inject);
	/* Ranks that each load us are still on one device, as under Quartz. */
	if (device->read_kbps || device->write_kbps)
		snprintf(device->share, sizeof(device->share), "nvmemul-%u-%u",
			 device->read_kbps, device->write_kbps);
}

/* Takes from pmemu.conf what pmemuctl would. */
static int configure(struct pmemu_host *host, const struct pmemu_device *device,
		     struct pmemu_overrides *overrides, struct pmemu_error *err)
{
	struct pmemu_config config;
	int status;

	if (pmemu_config_load_machine(say, &config, err))
		return -1;
	*overrides = pmemu_config_overrides(&config, device);
	status = pmemu_host_configure(host, &config, err);
	pmemu_config_free(&config);
	return status;
}

static int start(struct pmemu_host *host, struct pmemu_target_info *request,
		 struct pmemu_error *err)
{
	struct pmemu_tuning *tuning = &request->tuning;
	struct pmemu_overrides overrides = {};
	struct pmemu_trial trial;
	const struct pmemu_calibrator calibrator = pmemu_calibrator_of(host,
								       say);

	if (pmemu_host_check_permission(host, err) ||
	    pmemu_slow_memory_locate(&tuning->device, err) ||
	    configure(host, &tuning->device, &overrides, err))
		return -1;
	pmemu_device_decide_kernel_time(&tuning->device,
					pmemu_host_allows_kernel_time(host));
	if (pmemu_host_check_hardware(host, err) ||
	    pmemu_quartz_check_output(&quartz, err) ||
	    pmemu_quartz_place(&quartz, err))
		return -1;
	if (pmemu_trial_before_start(&calibrator,
				     pmemu_node_of_cpu(sched_getcpu()), request,
				     &trial, err))
		return -1;
	if (pmemu_trial_calibrate(&calibrator, &trial, &overrides, tuning,
				  err) ||
	    pmemu_device_check(&tuning->device,
			       tuning->calibration.dram_latency_ps, err))
		return -1;
	if (pmemu_trial_start(&calibrator, &trial, request, &first_target, err))
		return -1;
	pmemu_quartz_announce(&quartz, &tuning->device, say);
	owner = getpid();
	return 0;
}

/* The process has a target, from its parent or from before an exec. */
static int carry_on(struct pmemu_host *host, struct pmemu_error *err)
{
	bool is_root = first_target.selector.pid == (u32)getpid();
	struct pmemu_target_info request;

	if (strncmp(first_target.label, PMEMU_QUARTZ_LIBRARY_LABEL " ",
		    sizeof(PMEMU_QUARTZ_LIBRARY_LABEL))) {
		if (is_root &&
		    strcmp(first_target.label, PMEMU_QUARTZ_RUN_LABEL))
			say("note: pmemuctl slows this process, so nvmemul.ini is not read");
		return 0;
	}
	/* A relative path is gone once a script has changed its directory. */
	if (load(err))
		return err->code == ENOENT ? 0 : -1;
	describe(&request);
	if (!strcmp(request.label, first_target.label)) {
		owner = is_root ? getpid() : 0;
		return 0;
	}
	if (!is_root)
		return pmemu_fail(
			err, EEXIST,
			"its ancestor, pid %u, is slowed with other settings, which it would inherit; preload the library for the program alone, not for the script around it",
			first_target.selector.pid);
	if (pmemu_client_stop(host->client, &first_target.selector,
			      &first_target, err))
		return -1;
	return start(host, &request, err);
}

static int join_or_start(struct pmemu_error *err)
{
	struct pmemu_target_info request;
	struct pmemu_error file_err;
	struct pmemu_host host;
	int status;

	if (getauxval(AT_SECURE))
		return pmemu_fail(
			err, EPERM,
			"a set-user-ID program cannot trust its environment; remove that bit, and run it with sudo");
	if (pmemu_host_open(&host, err)) {
		if (load(&file_err))
			say("%s", file_err.message);
		return -1;
	}
	if (!pmemu_client_get_self(host.client, &first_target, err) &&
	    !*first_target.selector.cgroup) {
		status = carry_on(&host, err);
	} else if (getenv(PMEMU_SWEEP_VARIABLE)) {
		say("note: this is a native run of pmemuctl sweep, so nvmemul.ini is not read");
		status = 0;
	} else if (!(status = load(err))) {
		describe(&request);
		status = start(&host, &request, err);
	}
	pmemu_host_close(&host);
	return status;
}

__attribute__((constructor)) static void begin(void)
{
	const struct pmemu_device *device = &first_target.tuning.device;
	struct pmemu_error err;

	times.loaded_ns = pmemu_monotonic_ns();
	pmemu_set_adviser(pmemu_quartz_advise);
	if (join_or_start(&err))
		stop_program("'%s' was not run: %s",
			     program_invocation_short_name, err.message);
	latency_model = (latency_model_t){
		.enabled = device->read_latency_ns != 0,
		.read_latency = device->read_latency_ns,
		.write_latency = device->flush_latency_ns,
		.inject_delay = !first_target.no_inject,
	};
	times.started_ns = pmemu_monotonic_ns();
	errno = 0;
}

static bool has_other_processes(struct pmemu_client *client, u32 id)
{
	struct pmemu_thread_list threads;
	struct pmemu_error err;
	bool found = false;

	if (pmemu_client_list_threads(client, id, &threads, &err))
		return true;
	for (size_t i = 0; i < threads.count; i++)
		found |= threads.items[i].pid != (u32)owner;
	free(threads.items);
	return found;
}

static int conclude(struct pmemu_client *client, struct pmemu_error *err)
{
	struct pmemu_target_info target;
	struct pmemu_totals totals;
	const char *flaw;
	int status;

	/* This has every thread's flushes counted. */
	if (pmemu_get_totals(&totals) && errno == ESRCH) {
		spoiled = true;
		return pmemu_fail(
			err, ESRCH,
			"the target was stopped before the program ended, so the rest ran at full speed");
	}
	if (pmemu_client_get_self(client, &target, err))
		return -1;
	flaw = *target.degraded ? target.degraded : pmemu_run_flaw(&target);
	spoiled = flaw;
	if (flaw) {
		pmemu_fail(err, EINVAL, "%s", flaw);
		pmemu_quartz_reword(err);
		say("warning: this run is degraded: %s", err->message);
	}
	status = pmemu_quartz_conclude(&quartz, client, &target, &times, say,
				       err);
	/* Nobody else will collect the report. Descendants stay slowed. */
	if (!status && !has_other_processes(client, target.selector.id))
		status = pmemu_client_stop(client, &target.selector, &target,
					   err);
	return status;
}

__attribute__((destructor)) static void end(void)
{
	struct pmemu_client *client;
	struct pmemu_error err;

	if (getpid() != owner)
		return;
	client = pmemu_client_open(&err);
	if (!client || conclude(client, &err))
		say("warning: %s", err.message);
	pmemu_client_close(client);
	owner = 0;
}

/* This runs after the destructors, or before them if we came by dlopen(). */
static void fail_if_spoiled(int status, void *unused)
{
	(void)unused;
	end();
	if (!spoiled || status)
		return;
	fflush(NULL);
	_exit(EXIT_QUARTZ_ERROR);
}

__attribute__((constructor)) static void watch_exit(void)
{
	on_exit(fail_if_spoiled, NULL);
}
