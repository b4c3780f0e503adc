// SPDX-License-Identifier: GPL-2.0
/* Each part of a device: what the module makes of it, or what the table promises. */
#include <unistd.h>

#include "arch/budget.h"
#include "arch/unified.h"
#include "arch/x86/uncore.h"
#include "tools/lib/host/placement.h"
#include "tools/lib/host/slow_memory.h"
#include "tools/lib/netlink/advice.h"
#include "tools/lib/report/findings.h"
#include "tools/lib/trial/trial.h"
#include "tools/pmemuctl/doctor/doctor.h"

#define TRIAL_DRAM_PS (100 * PS_PER_NS)
#define LATENCY .read_latency_ns = TRIAL_READ_NS

static const struct part {
	const char *check;
	struct pmemu_device device;
	/* What it needs beyond the model's signals, and how to say that. */
	u32 signals;
	const char *event;
} parts[] = {
	{ "read_latency", { LATENCY }, 0, NULL },
	{ "write_latency",
	  { LATENCY, .write_latency_ns = 2 * TRIAL_READ_NS },
	  PMEMU_SIGNAL(READ_LINES),
	  "a thread's memory traffic" },
	{ "read_bandwidth",
	  { LATENCY, .read_kbps = PMEMU_BANDWIDTH_MAX_KBPS },
	  PMEMU_SIGNAL(READ_LINES),
	  "a thread's memory traffic" },
	{ "write_bandwidth",
	  { LATENCY, .write_kbps = PMEMU_BANDWIDTH_MAX_KBPS },
	  PMEMU_SIGNAL(READ_LINES),
	  "a thread's memory traffic" },
	{ "slow_node",
	  { LATENCY, .has_slow_node = true },
	  PMEMU_SIGNAL(REMOTE_LOADS),
	  "loads from another socket" },
	{ "slow_path", { LATENCY, .slow_path = "/dev/shm" }, 0, NULL },
	{ "kernel_time", { LATENCY, .kernel_time = true }, 0, NULL },
};

/* A signal that no trial has seen yet gets one, as it would at a start. */
static int try_device(struct doctor *doctor, const struct pmemu_device *device,
		      struct pmemu_target_info *report, struct pmemu_error *err)
{
	struct pmemu_client *client = doctor->host.client;
	struct pmemu_target_info request = {
		.selector.pid = getpid(),
		.tuning.device = *device,
		.tuning.calibration.dram_latency_ps = TRIAL_DRAM_PS,
		.tuning.calibration.stall_per_miss_ps = TRIAL_DRAM_PS,
		.tuning.broken_signals = doctor->broken_signals,
		.no_inject = true,
		.label = "doctor",
	};
	struct pmemu_trial trial;

	if (pmemu_client_start(client, &request, report, err) ||
	    pmemu_client_stop(client, &report->selector, report, err))
		return -1;
	if (!(report->signals & ~doctor->tried_signals))
		return 0;
	if (pmemu_trial_run(&doctor->host, &request,
			    pmemu_node_of_cpu(sched_getcpu()), &trial, err))
		return -1;
	doctor->tried_signals |= trial.signals;
	doctor->broken_signals |= trial.broken_signals;
	pmemu_trial_apply(&trial, &request.tuning);
	if (pmemu_client_start(client, &request, report, err))
		return -1;
	return pmemu_client_stop(client, &report->selector, report, err);
}

/* Whether a refusal would meet any target, and not only this process's. */
static bool is_machines_fault(const struct pmemu_error *err)
{
	return err->code == EBUSY || err->code == ENODEV ||
	       err->code == EOPNOTSUPP;
}

/* As arch/budget.c would decide, were every counter that it wants free. */
static int foresee(const struct doctor *doctor, const struct part *part,
		   const struct pmemu_device *device,
		   struct pmemu_target_info *report, struct pmemu_error *err)
{
	bool writes = part->device.write_latency_ns || part->device.write_kbps;
	const struct pmemu_uncore *uncore = pmemu_uncore_find(&doctor->id);
	bool has_uncore = uncore && uncore->memory_writes.config;
	u32 signals;

	if (!doctor->cpu)
		return pmemu_fail(
			err, EPERM,
			"only pmemu.ko has this CPU's description; run 'sudo pmemuctl doctor'");
	signals = pmemu_cpu_signals(doctor->cpu);
	*report = (struct pmemu_target_info){
		.model = PMEMU_MODEL_UNIFIED,
		.signals = pmemu_unified_signals(signals, signals),
		.tuning.device = part->device,
	};
	if (!report->signals)
		return pmemu_fail(
			err, EOPNOTSUPP,
			"this CPU's description has no event for stalls or for L3 misses; add one to the config file");
	if (pmemu_device_is_sampled(device) &&
	    !doctor->cpu->core[PMEMU_CORE_MAIN]->sampling)
		return pmemu_fail_for(err, PMEMU_REASON_NO_SAMPLING);
	if (!pmemu_device_is_sampled(device) && part->signals & ~signals)
		return pmemu_fail(
			err, EOPNOTSUPP,
			"this CPU has no event for %s; leave the setting out",
			part->event);
	if (writes && !has_uncore && !(signals & PMEMU_SIGNAL(DIRTY_LINES)))
		return pmemu_fail(
			err, EOPNOTSUPP,
			"neither the core nor the uncore counts write-backs here; leave the setting out");

	if (pmemu_model_is_coarse(report->signals))
		report->notes |= BIT(PMEMU_NOTE_COARSE);
	if (writes && !has_uncore)
		report->notes |= BIT(PMEMU_NOTE_WRITES_OF_L2);
	if (writes && !(signals & PMEMU_WRITE_BOUNDS))
		report->notes |= BIT(PMEMU_NOTE_WRITES_OF_SOCKET);
	if (writes && !(signals & PMEMU_SIGNAL(NT_LINES)))
		report->notes |= BIT(PMEMU_NOTE_NO_NT_STORES);
	return 0;
}

static int find_out(struct doctor *doctor, const struct part *part,
		    struct pmemu_target_info *report, struct pmemu_error *err)
{
	struct pmemu_device device = part->device;

	if (device.has_slow_node) {
		device.slow_node = pmemu_last_node();
		if (pmemu_slow_memory_locate(&device, err) ||
		    pmemu_slow_memory_check(&device, err))
			return -1;
	}
	if (!doctor->can_try)
		return foresee(doctor, part, &device, report, err);
	if (pmemu_host_allows_kernel_time(&doctor->host))
		device.kernel_time = true;
	else if (device.kernel_time)
		return pmemu_fail(
			err, EOPNOTSUPP,
			"pmemu.conf forbids kernel time to members; run as root to have it");
	return try_device(doctor, &device, report, err);
}

/* The notes are those that the reports of such a target will have. */
static void record_part(struct doctor *doctor, const struct part *part,
			const struct pmemu_target_info *report)
{
	struct pmemu_findings findings;
	struct pmemu_error text;

	pmemu_findings_derive(report, &findings);
	pmemu_fail(&text, 0, "%s the model %s",
		   report->selector.id ? "with" : "expected, with",
		   findings.model);
	for (size_t i = 0; i < findings.notes.count; i++)
		pmemu_error_append(&text, "%s%s", i ? ", and " : ", but ",
				   findings.notes.text[i]);
	record(doctor, part->check,
	       report->notes ? VERDICT_LIMITED : VERDICT_OK, "%s",
	       text.message);
}

void examine_devices(struct doctor *doctor)
{
	for (const struct part *part = parts; part < parts + ARRAY_SIZE(parts);
	     part++) {
		bool essential = part == parts;
		struct pmemu_target_info report;
		struct pmemu_error err;

		if (!find_out(doctor, part, &report, &err)) {
			record_part(doctor, part, &report);
			doctor->model = doctor->model ?: report.model;
			continue;
		}
		record(doctor, part->check,
		       !is_machines_fault(&err) ? VERDICT_UNKNOWN :
		       essential		? VERDICT_OBSTACLE :
						  VERDICT_UNAVAILABLE,
		       "%s", err.message);
		if (essential)
			return;
	}
}
