// SPDX-License-Identifier: GPL-2.0
/* The record of a run, and what the records of a sweep add up to. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "tools/lib/report/report.h"
#include "tools/pmemuctl/sweep/spool.h"
#include "version.h"

#define MAX_NAMED_POINTS 6

static void put_method(json_t **json, const struct sweep_run *run)
{
	const struct pmemu_device *device = &run->report.tuning.device;

	if (run->report.model) {
		pmemu_json_put(json, "device", pmemu_json_text(device->name));
		pmemu_json_put(json, "kernel_time",
			       json_boolean(device->kernel_time));
		pmemu_report_put_method(json, &run->report);
		pmemu_report_put_shares(json, &run->report);
		pmemu_report_put_warnings(json, &run->report);
	} else {
		pmemu_json_put(json, "model", json_null());
		pmemu_json_put(json, "warnings", json_array());
	}
	for (size_t i = 0; i < run->nr_warnings; i++)
		json_array_append_new(json_object_get(*json, "warnings"),
				      json_string(run->warnings[i]));
}

static void put_origin(json_t **json, const struct sweep *sweep)
{
	const struct pmemu_identity *identity = &sweep->host->identity;
	const struct pmemu_tuning *tuning = &sweep->request.tuning;
	const struct pmemu_calibration *calibration = &tuning->calibration;

	pmemu_json_put(
		json, "dram_latency_ns",
		json_real((double)calibration->dram_latency_ps / PS_PER_NS));
	pmemu_json_put(
		json, "stall_per_miss_ns",
		json_real((double)calibration->stall_per_miss_ps / PS_PER_NS));
	pmemu_json_put(json, "calibration",
		       pmemu_json_text(tuning->calibration_source));
	pmemu_json_put(json, "host", pmemu_json_text(identity->host));
	pmemu_json_put(json, "cpu",
		       pmemu_json_text(identity->hardware.cpu_key));
	pmemu_json_put(json, "cpu_brand",
		       pmemu_json_text(identity->hardware.brand));
	pmemu_json_put(json, "kernel", pmemu_json_text(identity->kernel));
	pmemu_json_put(json, "version", json_string(PMEMU_VERSION));
	pmemu_json_put(json, "started", json_string(sweep->started));
	pmemu_json_put(json, "placement",
		       pmemu_json_text(sweep->placement.text));
}

#define PUT_IF_COLUMN(number, attr, member, total, cause, column) \
	if (column)                                               \
		pmemu_json_put(&json, #member,                    \
			       pmemu_json_number(accounts->member));

json_t *sweep_record(const struct sweep *sweep, const struct sweep_run *run)
{
	const struct pmemu_accounts_info *accounts = &run->report.accounts;
	const struct sweep_memory *memory = sweep_memory_of(sweep, run->point);
	json_t *json = json_object(), *metrics = json_object();
	char *curves = sweep_curves_text(&memory->device);

	sweep_put_point(&json, sweep, run->point);
	pmemu_json_put(&json, "round", pmemu_json_number(run->round));
	pmemu_json_put(&json, "status",
		       json_string(pmemu_outcome_name(run->outcome)));
	pmemu_json_put(&json, "time_s", real_or_null(run->values[SWEEP_TIME]));
	for (size_t i = 1; i <= sweep->options->nr_metrics; i++)
		pmemu_json_put(&metrics, sweep_quantity_name(sweep->options, i),
			       real_or_null(run->values[i]));
	pmemu_json_put(&json, "metrics", metrics);
	pmemu_json_put(&json, "delay_ns",
		       pmemu_json_number(accounts->computed_ns +
					 accounts->flush_delay_ns));
	pmemu_json_put(&json, "exit_status", json_integer(run->exit_status));
	pmemu_json_put(&json, "reason", pmemu_json_text(run->reason));
	pmemu_report_put_figures(&json, &memory->device);
	pmemu_json_put(&json, "curve_points", json_string(curves));
	free(curves);
	PMEMU_ACCOUNTS(PUT_IF_COLUMN)
	put_method(&json, run);
	put_origin(&json, sweep);
	pmemu_json_put(&json, "output_files", pmemu_json_text(run->output));
	pmemu_json_put(&json, "slurm_job", pmemu_json_text(sweep_job_name()));
	return json;
}

/* Remarks that differ only in their figures are one, in the words of the last. */
static void count_remark(struct sweep *sweep, const char *kind,
			 const char *text, const char *label)
{
	char key[PMEMU_REASON_SIZE];
	size_t length = 0;
	json_t *remark;

	for (const char *c = text; *c && length < sizeof(key) - 1; c++)
		if (!isdigit((u8)*c))
			key[length++] = *c;
	key[length] = '\0';
	if (!json_object_get(sweep->remarks, key))
		json_object_set_new_nocheck(sweep->remarks, key,
					    json_pack("{sssis{}}", "kind", kind,
						      "runs", 0, "points"));
	remark = json_object_get(sweep->remarks, key);
	json_object_set_new(remark, "text", json_string(text));
	json_integer_set(json_object_get(remark, "runs"),
			 json_integer_value(json_object_get(remark, "runs")) +
				 1);
	json_object_set_new(json_object_get(remark, "points"), label,
			    json_true());
}

static void count_remarks(struct sweep *sweep, const json_t *record)
{
	static const struct {
		const char *key, *kind;
	} lists[] = { { "left_out", "left out" },
		      { "notes", "note" },
		      { "warnings", "warning" } };
	const json_t *text;
	size_t index;

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		json_array_foreach(json_object_get(record, lists[i].key), index,
				   text)
			count_remark(sweep, lists[i].kind,
				     json_string_value(text) ?: "",
				     pmemu_result_text(record, "point"));
}

u16 sweep_host_number(const struct sweep *sweep, const char *host)
{
	if (!json_object_get(sweep->hosts, host))
		json_object_set_new(
			sweep->hosts, host,
			json_integer(json_object_size(sweep->hosts)));
	return json_integer_value(json_object_get(sweep->hosts, host));
}

void sweep_fill_slot(struct sweep *sweep, size_t point, u32 round,
		     const char *host)
{
	struct sweep_slot *slot = sweep_slot(sweep, point, round);
	size_t which = sweep_case_of(sweep, point);

	if (sweep->options->precision)
		sweep_extend_case(sweep, which, round);
	if (round <= sweep->rounds[which]) {
		sweep->nr_good += !slot->good;
		sweep->nr_done += !slot->done;
	}
	*slot = (struct sweep_slot){ true, true,
				     sweep_host_number(sweep, host) };
}

static void count_method(struct sweep *sweep, const json_t *record)
{
	const char *signals = pmemu_result_text(record, "signals");
	const char *model = pmemu_result_text(record, "model");

	sweep->nr_slowed_runs += !!*model;
	for (int id = 0; id < PMEMU_NR_MODELS; id++)
		if (*model && !strcmp(model, pmemu_model_name(id) ?: ""))
			sweep->models |= BIT(id);
	if (!*sweep->signals.message)
		pmemu_fail(&sweep->signals, 0, "%s", signals);
	sweep->mixes_signals |= *signals &&
				strcmp(signals, sweep->signals.message);
	json_object_set_new(sweep->cpus, pmemu_result_text(record, "cpu"),
			    json_true());
}

int sweep_count_record(struct sweep *sweep, size_t point, json_t *record,
		       struct pmemu_error *err)
{
	const char *host = pmemu_result_text(record, "host");

	sweep->nr_runs++;
	count_method(sweep, record);
	count_remarks(sweep, record);
	if (!pmemu_result_is_good(record)) {
		sweep->points[point].nr_bad++;
		return 0;
	}
	sweep_fill_slot(sweep, point, pmemu_result_number(record, "round"),
			host);
	for (size_t i = 0; i <= sweep->options->nr_metrics; i++)
		if (pmemu_tally_add(
			    sweep_tally(sweep, point, i),
			    json_number_value(pmemu_result_quantity(
				    record,
				    sweep_quantity_name(sweep->options, i))),
			    sweep_host_number(sweep, host)))
			return pmemu_fail(err, ENOMEM, "out of memory");
	sweep->has_good_run = true;
	if (!sweep_is_native(sweep_memory_of(sweep, point))) {
		json_decref(sweep->last_slowed);
		sweep->last_slowed = json_incref(record);
	}
	return 0;
}

struct pmemu_description sweep_models(const struct sweep *sweep)
{
	struct pmemu_description out = {};
	int used = 0;

	for (u32 models = sweep->models; models; models &= models - 1)
		used += snprintf(out.text + used, sizeof(out.text) - used,
				 "%s%s", used ? ", " : "",
				 pmemu_model_name(__builtin_ctz(models)));
	return out;
}

/* Empty if it is a remark of just the slowed runs, or of all. */
static struct pmemu_error describe_runs(const struct sweep *sweep,
					const json_t *remark)
{
	size_t count = json_integer_value(json_object_get(remark, "runs"));
	json_t *points = json_object_get(remark, "points"), *unused;
	struct pmemu_error out = {};
	const char *label;
	size_t named = 0;

	if (count == sweep->nr_runs ||
	    (count == sweep->nr_slowed_runs &&
	     !json_object_get(points, PMEMU_NATIVE_POINT)))
		return out;
	pmemu_error_append(&out, "in %zu run%s, at", count,
			   count > 1 ? "s" : "");
	json_object_foreach(points, label, unused)
		if (named++ < MAX_NAMED_POINTS)
			pmemu_error_append(&out, "%s %s", named > 1 ? ";" : "",
					   label);
	pmemu_error_append(
		&out, "%s: ", named > MAX_NAMED_POINTS ? " and others" : "");
	return out;
}

void sweep_for_each_remark(const struct sweep *sweep,
			   void (*print)(void *context, const char *kind,
					 const char *text, const char *runs),
			   void *context)
{
	const char *key;
	json_t *remark;

	json_object_foreach(sweep->remarks, key, remark)
		print(context, pmemu_result_text(remark, "kind"),
		      pmemu_result_text(remark, "text"),
		      describe_runs(sweep, remark).message);
}

json_t *sweep_remarks_of_kind(const struct sweep *sweep, const char *kind)
{
	json_t *list = json_array(), *remark;
	const char *key;

	json_object_foreach(sweep->remarks, key, remark)
		if (!strcmp(pmemu_result_text(remark, "kind"), kind))
			json_array_append(list,
					  json_object_get(remark, "text"));
	return list;
}
