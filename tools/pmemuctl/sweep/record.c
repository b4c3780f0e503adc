// SPDX-License-Identifier: GPL-2.0
/* The record of a run, and what the records of a sweep add up to. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "tools/lib/report/report.h"
#include "tools/pmemuctl/sweep/sweep.h"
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
	const struct sweep_point *point = &sweep->points[run->point];
	json_t *json = json_object(), *metrics = json_object();
	char *curves = sweep_curves_text(&point->device);

	pmemu_json_put(&json, "point", pmemu_json_text(point->label));
	pmemu_json_put(&json, "round", pmemu_json_number(run->round));
	pmemu_json_put(&json, "status",
		       json_string(sweep_outcome_name(run->outcome)));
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
	pmemu_report_put_figures(&json, &point->device);
	pmemu_json_put(&json, "curve_points", json_string(curves));
	free(curves);
	PMEMU_ACCOUNTS(PUT_IF_COLUMN)
	put_method(&json, run);
	put_origin(&json, sweep);
	return json;
}

const char *sweep_record_text(const json_t *record, const char *key)
{
	return pmemu_json_text_at(record, key) ?: "";
}

bool sweep_record_is_good(const json_t *record)
{
	return !strcmp(sweep_record_text(record, "status"),
		       sweep_outcome_name(SWEEP_OK));
}

json_t *sweep_record_value(const struct sweep_options *options,
			   const json_t *record, size_t quantity)
{
	return json_object_get(quantity == SWEEP_TIME ?
				       record :
				       json_object_get(record, "metrics"),
			       sweep_quantity_name(options, quantity));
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
				     sweep_record_text(record, "point"));
}

void sweep_count_record(struct sweep *sweep, size_t point, const json_t *record)
{
	u32 round = json_number_value(json_object_get(record, "round"));
	struct sweep_slot *slot = &sweep->points[point].slots[round - 1];
	const char *signals = sweep_record_text(record, "signals");
	const char *model = sweep_record_text(record, "model");

	sweep->nr_runs++;
	sweep->nr_slowed_runs += !!*model;
	for (int id = 0; id < PMEMU_NR_MODELS; id++)
		if (*model && !strcmp(model, pmemu_model_name(id) ?: ""))
			sweep->models |= BIT(id);
	if (!*sweep->signals.message)
		pmemu_fail(&sweep->signals, 0, "%s", signals);
	sweep->mixes_signals |= *signals &&
				strcmp(signals, sweep->signals.message);
	count_remarks(sweep, record);
	if (!sweep_record_is_good(record)) {
		sweep->points[point].nr_bad++;
		return;
	}
	slot->good = slot->done = true;
	for (size_t i = 0; i <= sweep->options->nr_metrics; i++)
		slot->values[i] = json_number_value(
			sweep_record_value(sweep->options, record, i));
	sweep->nr_good += round <= sweep->options->runs;
	sweep->nr_done += round <= sweep->options->runs;
	sweep->last_round = MAX(sweep->last_round, round);
	sweep->has_good_run = true;
	sweep->has_good_slowed_run |= !sweep_is_native(&sweep->points[point]);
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
	     !json_object_get(points, sweep->points->label)))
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
		print(context, sweep_record_text(remark, "kind"),
		      sweep_record_text(remark, "text"),
		      describe_runs(sweep, remark).message);
}

json_t *sweep_remarks_of_kind(const struct sweep *sweep, const char *kind)
{
	json_t *list = json_array(), *remark;
	const char *key;

	json_object_foreach(sweep->remarks, key, remark)
		if (!strcmp(sweep_record_text(remark, "kind"), kind))
			json_array_append(list,
					  json_object_get(remark, "text"));
	return list;
}
