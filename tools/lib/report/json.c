// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/report/findings.h"
#include "arch/unified.h"
#include "tools/lib/base/json.h"
#include "tools/lib/device/curves.h"
#include "tools/lib/report/report.h"
#include "version.h"

/* The read latency's share goes before the others: a key keeps its first place. */
static void put_account(json_t **json,
			const struct pmemu_accounts_info *accounts,
			const char *key, u64 value, bool is_share)
{
	if (is_share)
		pmemu_json_put(
			json, "read_latency_delay_ns",
			pmemu_json_number(pmemu_delay_share_ns(
				accounts, PMEMU_DEVICE_A_READ_LATENCY_NS)));
	pmemu_json_put(json, key, pmemu_json_number(value));
}

#define PUT_ACCOUNT(number, attr, member, total, cause, ...)   \
	put_account(json, accounts, #member, accounts->member, \
		    PMEMU_DEVICE_A_##cause != PMEMU_DEVICE_A_UNSPEC);

static void put_accounts(json_t **json,
			 const struct pmemu_accounts_info *accounts)
{
	PMEMU_ACCOUNTS(PUT_ACCOUNT)
}

static json_t *thread_list_json(const struct pmemu_thread_list *threads)
{
	json_t *list = json_array();

	for (size_t i = 0; i < threads->count; i++) {
		const struct pmemu_thread_info *thread = &threads->items[i];
		json_t *json = json_object();

		pmemu_json_put(&json, "tid", pmemu_json_figure(thread->tid));
		pmemu_json_put(&json, "pid", pmemu_json_figure(thread->pid));
		pmemu_json_put(&json, "comm", pmemu_json_text(thread->comm));
		pmemu_json_put(&json, "paused", json_boolean(thread->paused));
		put_accounts(&json, &thread->accounts);
		pmemu_json_append(&list, json);
	}
	return list;
}

static json_t *core_json(const struct pmemu_calibration *calibration)
{
	const struct pmemu_constants constants =
		pmemu_unified_constants(calibration->constants);
	json_t *json = json_object();

	pmemu_json_put(
		&json, "dram_latency_ns",
		json_real((double)calibration->dram_latency_ps / PS_PER_NS));
	pmemu_json_put(
		&json, "stall_per_miss_ns",
		json_real((double)calibration->stall_per_miss_ps / PS_PER_NS));
	pmemu_json_put(&json, "interrupt_cost_ns",
		       pmemu_json_number(calibration->interrupt_cost_ns));
	pmemu_json_put(&json, "stream_depth",
		       json_real(constants.stream_depth_pct / 100.0));
	pmemu_json_put(&json, "stream_depth_measured",
		       json_boolean(calibration->constants.stream_depth_pct));
	pmemu_json_put(&json, "late_gain",
		       json_real(constants.late_gain_pct / 100.0));
	pmemu_json_put(&json, "late_slack_ns",
		       pmemu_json_number(constants.late_slack_ns));
	return json;
}

static json_t *calibration_json(const struct pmemu_tuning *tuning)
{
	json_t *json = core_json(&tuning->calibration);

	pmemu_json_put(&json, "parallelism",
		       json_real(pmemu_parallelism(&tuning->calibration)));
	pmemu_json_put(&json, "source",
		       pmemu_json_text(tuning->calibration_source));
	pmemu_json_put(&json, "e_core",
		       tuning->e_core_calibration.dram_latency_ps ?
			       core_json(&tuning->e_core_calibration) :
			       json_null());
	return json;
}

static json_t *machine_json(const struct pmemu_host *host)
{
	json_t *json = json_object();

	pmemu_json_put(&json, "host", pmemu_json_text(host->identity.host));
	pmemu_json_put(&json, "cpu",
		       pmemu_json_text(host->identity.hardware.cpu_key));
	pmemu_json_put(&json, "cpu_name",
		       pmemu_json_text(host->machine.cpu_name));
	pmemu_json_put(&json, "brand",
		       pmemu_json_text(host->identity.hardware.brand));
	return json;
}

static json_t *remarks_json(const struct pmemu_remarks *remarks)
{
	json_t *list = json_array();

	for (size_t i = 0; i < remarks->count; i++)
		pmemu_json_append(&list, json_string(remarks->text[i]));
	return list;
}

static json_t *left_out_json(u32 mask)
{
	json_t *list = json_array();

	pmemu_for_each_figure(attr)
		if (mask & BIT(attr))
			pmemu_json_append(&list,
					  json_string(pmemu_setting_key(attr)));
	return list;
}

static json_t *nodes_json(const struct pmemu_device *device)
{
	json_t *list = json_array();

	if (device->has_slow_node)
		pmemu_json_append(&list, pmemu_json_number(device->slow_node));
	for (u64 nodes = device->slow_nodes; nodes; nodes &= nodes - 1)
		pmemu_json_append(&list,
				  pmemu_json_number(__builtin_ctzll(nodes)));
	return list;
}

static json_t *lone_node_json(const struct pmemu_device *device)
{
	if (__builtin_popcountll(device->slow_nodes) == 1)
		return pmemu_json_number(__builtin_ctzll(device->slow_nodes));
	return device->has_slow_node ? pmemu_json_number(device->slow_node) :
				       json_null();
}

#define AS_JSON_STRING(member) pmemu_json_text(device->member)
#define AS_JSON_FLAG(member) json_boolean(device->member)
#define AS_JSON_PATH AS_JSON_STRING
#define AS_JSON_NODE(member) lone_node_json(device)
#define PUT_SCOPE(number, attr, member, kind, column, name, key, ...) \
	pmemu_json_put(json, key, AS_JSON_##kind(member));

static json_t *figure_json(const struct pmemu_device *device,
			   enum pmemu_device_attr attr)
{
	double value = pmemu_figure_in_column(device, attr);

	if (!(pmemu_device_settings(device) & BIT(attr)))
		return json_null();
	return pmemu_figure_is_whole(attr) ? pmemu_json_number(value) :
					     json_real(value);
}

void pmemu_report_put_figures(json_t **json, const struct pmemu_device *device)
{
	pmemu_for_each_axis(attr)
		pmemu_json_put(json, pmemu_figure_column(attr).text,
			       figure_json(device, attr));
}

json_t *pmemu_report_point_json(double latency_ns, u64 bytes_per_s)
{
	return json_pack("{sfso}", "latency_ns", latency_ns, "bytes_per_s",
			 pmemu_json_number(bytes_per_s));
}

json_t *pmemu_report_curve_json(double read_pct, json_t *points)
{
	return json_pack("{sfso}", "read_pct", read_pct, "points", points);
}

static json_t *curve_json(const struct pmemu_curve *curve)
{
	json_t *points = json_array();

	for (size_t i = 0; i < curve->nr_points; i++)
		pmemu_json_append(&points, pmemu_report_point_json(
						   curve->points[i].latency_ns,
						   curve->points[i].kbps *
							   PMEMU_BYTES_PER_KB));
	return pmemu_report_curve_json(curve->read_bp / PMEMU_BP_PER_PCT,
				       points);
}

void pmemu_report_put_device(json_t **json, const struct pmemu_device *device)
{
	const struct pmemu_curves curves = pmemu_device_curves(device);
	json_t *list = json_array();

	pmemu_report_put_figures(json, device);
	PMEMU_DEVICE_SCOPE(PUT_SCOPE)
	pmemu_json_put(json, "slow_nodes", nodes_json(device));
	for (size_t i = 0; i < curves.count; i++)
		pmemu_json_append(&list, curve_json(&curves.curve[i]));
	pmemu_json_put(json, "curves", list);
}

void pmemu_report_put_method(json_t **json,
			     const struct pmemu_target_info *target)
{
	struct pmemu_findings findings;

	pmemu_findings_derive(target, &findings);
	pmemu_json_put(json, "left_out", left_out_json(target->left_out));
	pmemu_json_put(json, "slow_memory",
		       pmemu_json_text(findings.slow_memory.message));
	pmemu_json_put(json, "model", json_string(findings.model));
	pmemu_json_put(json, "coarse", json_boolean(findings.coarse));
	pmemu_json_put(json, "signals", json_string(findings.signals.message));
	pmemu_json_put(json, "constants", json_string(findings.constants));
	pmemu_json_put(json, "backend", json_string(findings.backend));
	pmemu_json_put(json, "epoch_min_ns",
		       pmemu_json_figure(target->epochs.min_ns));
	pmemu_json_put(json, "epoch_max_ns",
		       pmemu_json_figure(target->epochs.max_ns));
	pmemu_json_put(json, "notes", remarks_json(&findings.notes));
}

void pmemu_report_put_warnings(json_t **json,
			       const struct pmemu_target_info *target)
{
	struct pmemu_findings findings;

	pmemu_findings_derive(target, &findings);
	pmemu_json_put(json, "kernel_share", json_real(findings.kernel_share));
	pmemu_json_put(json, "warnings", remarks_json(&findings.warnings));
}

void pmemu_report_put_origin(json_t **json, const struct pmemu_host *host,
			     const struct pmemu_tuning *tuning)
{
	pmemu_json_put(json, "calibration", calibration_json(tuning));
	pmemu_json_put(json, "machine", machine_json(host));
	pmemu_json_put(json, "kernel", pmemu_json_text(host->identity.kernel));
	pmemu_json_put(json, "version", json_string(PMEMU_VERSION));
	pmemu_json_put(json, "module_version",
		       pmemu_json_text(host->machine.version));
}

static json_t *second_json(const struct pmemu_target_info *target)
{
	json_t *json;

	if (!*target->tuning.device.second_tier)
		return json_null();
	json = json_object();
	pmemu_report_put_device(&json, &target->tuning.second);
	pmemu_json_put(&json, "computed_ns",
		       pmemu_json_number(target->second_delay_ns));
	return json;
}

void pmemu_report_put_shares(json_t **json,
			     const struct pmemu_target_info *target)
{
	struct pmemu_findings findings;

	pmemu_findings_derive(target, &findings);
	pmemu_json_put(json, "slow_share_pct",
		       findings.slow_share >= 0 ?
			       json_real(100 * findings.slow_share) :
			       json_null());
	pmemu_json_put(json, "samples",
		       target->is_sampled ? pmemu_json_number(target->samples) :
					    json_null());
	pmemu_json_put(json, "delay_error_pct",
		       pmemu_device_is_sampled(&target->tuning.device) ?
			       json_real(100 * findings.sampling_error) :
			       json_null());
}

json_t *pmemu_report_json(const struct pmemu_host *host,
			  const struct pmemu_target_info *target,
			  const struct pmemu_thread_list *threads)
{
	struct pmemu_findings findings;
	json_t *json = json_object();

	pmemu_findings_derive(target, &findings);
	pmemu_json_put(&json, "id", pmemu_json_number(target->selector.id));
	pmemu_json_put(&json, "pid", pmemu_json_figure(target->selector.pid));
	pmemu_json_put(&json, "comm", pmemu_json_text(target->comm));
	pmemu_json_put(&json, "cgroup",
		       pmemu_json_text(target->selector.cgroup));
	pmemu_json_put(&json, "label", pmemu_json_text(target->label));
	pmemu_json_put(&json, "uid", pmemu_json_number(target->uid));
	pmemu_json_put(&json, "state", json_string(findings.state));
	pmemu_json_put(&json, "paused", json_boolean(target->paused));
	pmemu_json_put(&json, "device",
		       pmemu_json_text(target->tuning.device.name));
	pmemu_report_put_device(&json, &target->tuning.device);
	pmemu_report_put_method(&json, target);
	pmemu_json_put(&json, "no_inject", json_boolean(target->no_inject));
	pmemu_json_put(&json, "threads", pmemu_json_number(findings.threads));
	pmemu_json_put(&json, "threads_seen",
		       pmemu_json_number(target->threads_seen));
	put_accounts(&json, &target->accounts);
	pmemu_json_put(&json, "mean_epoch_ns",
		       pmemu_json_number(findings.mean_epoch_ns));
	pmemu_report_put_shares(&json, target);
	pmemu_json_put(&json, "second", second_json(target));
	pmemu_json_put(&json, "degraded", pmemu_json_text(target->degraded));
	pmemu_report_put_warnings(&json, target);
	pmemu_report_put_origin(&json, host, &target->tuning);
	if (threads)
		pmemu_json_put(&json, "thread_list", thread_list_json(threads));
	return json;
}
