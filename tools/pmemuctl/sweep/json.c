// SPDX-License-Identifier: GPL-2.0
/*
 * One object: a heading, the points, the runs and a short ending, with a line for
 * each point and run. In a file a point's line has room for any figures, so that
 * a run costs only its own line and its point's. A stream has the points last.
 */
#include <stdlib.h>
#include <string.h>

#include "tools/lib/report/report.h"
#include "tools/lib/base/text_file.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/sweep/sweep.h"

#define STYLE JSON_REAL_PRECISION(15)
#define MEMBERS (JSON_EMBED | JSON_INDENT(2))
#define ITEM "\n    "
/* What six figures take beyond "null". */
#define ROOM_PER_QUANTITY \
	(6 * (strlen("-1.23456789012345e-308") - strlen("null")))
#define KEYS(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define ROOM_FOR_COUNTS 16

/* Takes over json. NULL if memory ran out. */
static char *dump(const char *before, json_t *json, size_t flags,
		  const char *after)
{
	char *text = json_dumps(json, STYLE | flags), *whole = NULL;

	json_decref(json);
	if (text &&
	    asprintf(&whole, "%s%s%s", before, pmemu_trim(text), after) < 0)
		whole = NULL;
	free(text);
	return whole;
}

/* Takes over text. */
static int add(struct sweep *sweep, char *text, const char *ending,
	       struct pmemu_error *err)
{
	int status = text && ending ?
			     sweep_file_add(&sweep->json, text, strlen(text),
					    ending, err) :
			     pmemu_fail(err, ENOMEM, "out of memory");

	free(text);
	return status;
}

static json_t *summary_json(const struct sweep *sweep, size_t point,
			    size_t quantity)
{
	const struct pmemu_statistics own =
		pmemu_tally_statistics(sweep_tally(sweep, point, quantity));
	json_t *json = json_object();

	pmemu_json_put(&json, "median", real_or_null(own.median));
	pmemu_json_put(&json, "min", real_or_null(own.least));
	pmemu_json_put(&json, "max", real_or_null(own.most));
	pmemu_json_put(
		&json, "vs_native",
		real_or_null(sweep_ratio(sweep, point, quantity).median));
	pmemu_json_put(&json, "mean", real_or_null(own.mean));
	pmemu_json_put(&json, "margin", real_or_null(own.margin));
	return json;
}

static json_t *point_json(const struct sweep *sweep, size_t point)
{
	const struct sweep_memory *memory = sweep_memory_of(sweep, point);
	json_t *json = json_object(), *metrics = json_object();

	sweep_put_point(&json, sweep, point);
	pmemu_json_put(&json, "native", json_boolean(sweep_is_native(memory)));
	pmemu_json_put(&json, "device", pmemu_json_text(memory->device.name));
	pmemu_report_put_device(&json, &memory->device);
	pmemu_json_put(&json, "good_runs",
		       pmemu_json_number(
			       sweep_tally(sweep, point, SWEEP_TIME)->count));
	pmemu_json_put(&json, "bad_runs",
		       pmemu_json_number(sweep->points[point].nr_bad));
	pmemu_json_put(&json, "time_s", summary_json(sweep, point, SWEEP_TIME));
	for (size_t i = 1; i <= sweep->options->nr_metrics; i++)
		pmemu_json_put(&metrics, sweep_quantity_name(sweep->options, i),
			       summary_json(sweep, point, i));
	pmemu_json_put(&json, "metrics", metrics);
	return json;
}

/* Padded to its room, which the first call sets. */
static char *point_line(struct sweep *sweep, size_t index)
{
	char *text = dump("", point_json(sweep, index), 0, ""), *line = NULL;
	struct sweep_point *point = &sweep->points[index];

	if (text && !point->json_width)
		point->json_width = strlen(text) + ROOM_FOR_COUNTS +
				    ROOM_PER_QUANTITY *
					    (1 + sweep->options->nr_metrics);
	if (text && asprintf(&line, "%-*s", (int)point->json_width, text) < 0)
		line = NULL;
	free(text);
	return line;
}

static void copy_keys(json_t **json, const json_t *record,
		      const char *const *keys)
{
	for (; *keys; keys++)
		pmemu_json_put(json, *keys,
			       json_incref(json_object_get(record, *keys) ?:
						   json_null()));
}

static char *ending(const struct sweep *sweep, bool with_points,
		    bool has_all_rounds)
{
	json_t *json = json_object();

	if (with_points) {
		json_t *points = json_array();

		for (size_t i = 0; i < sweep->nr_points; i++)
			pmemu_json_append(&points, point_json(sweep, i));
		pmemu_json_put(&json, "points", points);
	}
	if (sweep->host)
		pmemu_report_put_method(&json, &sweep->method);
	else
		copy_keys(&json, sweep->last_slowed,
			  KEYS("left_out", "slow_memory", "model", "coarse",
			       "signals", "constants", "backend",
			       "epoch_min_ns", "epoch_max_ns", "notes"));
	if (sweep->nr_slowed_runs) {
		pmemu_json_put(&json, "left_out",
			       sweep_remarks_of_kind(sweep, "left out"));
		pmemu_json_put(&json, "notes",
			       sweep_remarks_of_kind(sweep, "note"));
	}
	pmemu_json_put(&json, "complete",
		       json_boolean(has_all_rounds &&
				    sweep->nr_done == sweep->nr_slots));
	return dump("\n  ],\n  ", json, MEMBERS, "\n}\n");
}

static void put_origin_of(json_t **json, const json_t *record)
{
	json_t *calibration = json_pack("{sO?}", "source",
					json_object_get(record, "calibration"));
	json_t *machine = json_pack("{sO?}", "brand",
				    json_object_get(record, "cpu_brand"));

	copy_keys(&calibration, record,
		  KEYS("dram_latency_ns", "stall_per_miss_ns"));
	copy_keys(&machine, record, KEYS("host", "cpu"));
	pmemu_json_put(json, "calibration", calibration);
	pmemu_json_put(json, "machine", machine);
	copy_keys(json, record, KEYS("placement", "kernel", "version"));
}

static json_t *commands_json(const struct sweep_options *options)
{
	json_t *json = json_object();

	for (size_t i = 0; i < options->nr_commands; i++)
		pmemu_json_put(&json, options->commands[i].name,
			       pmemu_json_text(options->commands[i].script));
	return json;
}

static json_t *heading(const struct sweep *sweep, const json_t *first)
{
	const struct arguments *args = sweep->args;
	json_t *json = json_object();

	pmemu_json_put(&json, "command", pmemu_json_words(args->operands));
	pmemu_json_put(&json, "commands", commands_json(sweep->options));
	pmemu_json_put(&json, "cleanup",
		       pmemu_json_text(sweep->options->cleanup));
	pmemu_json_put(&json, "prepare",
		       pmemu_json_text(sweep->options->prepare ?: ""));
	pmemu_json_put(&json, "server",
		       pmemu_json_text(args->nr_selectors ?
					       pmemu_selector_name(
						       &sweep->request.selector)
						       .text :
					       ""));
	sweep_put_identity(json, sweep);
	pmemu_json_put(&json, "rounds",
		       pmemu_json_number(sweep->options->runs));
	pmemu_json_put(&json, "started", json_string(sweep->started));
	if (!sweep->host) {
		put_origin_of(&json, first);
		return json;
	}
	pmemu_json_put(&json, "placement",
		       pmemu_json_text(sweep->placement.text));
	pmemu_report_put_origin(&json, sweep->host, &sweep->request.tuning);
	return json;
}

static int add_points(struct sweep *sweep, struct pmemu_error *err)
{
	for (size_t i = 0; i < sweep->nr_points; i++) {
		if (add(sweep, strdup(i ? "," ITEM : "\"points\": [" ITEM), "",
			err))
			return -1;
		sweep->points[i].json_at = sweep->json.body_size;
		if (add(sweep, point_line(sweep, i), "", err))
			return -1;
	}
	return add(sweep, strdup("\n  ],\n  "), "", err);
}

int sweep_json_begin(struct sweep *sweep, const json_t *first,
		     struct pmemu_error *err)
{
	if (!sweep->json.name)
		return 0;
	if (add(sweep, dump("{\n  ", heading(sweep, first), MEMBERS, ",\n  "),
		"", err) ||
	    (!sweep->json.stream && add_points(sweep, err)))
		return -1;
	return add(sweep, strdup("\"runs\": ["), "", err);
}

int sweep_json_add(struct sweep *sweep, const json_t *record,
		   struct pmemu_error *err)
{
	char *rest;
	int status;

	if (!sweep->json.name)
		return 0;
	rest = ending(sweep, false, !sweep->options->precision);
	status = add(sweep,
		     dump(sweep->nr_runs > 1 ? "," ITEM : ITEM,
			  json_incref((json_t *)record), 0, ""),
		     rest, err);
	free(rest);
	return status;
}

/* The baseline changes every ratio of its case, but only once in a round. */
int sweep_json_update(struct sweep *sweep, size_t point,
		      struct pmemu_error *err)
{
	size_t end = point + (point == sweep_baseline_of(sweep, point) ?
				      sweep->nr_memories :
				      1);
	int status = 0;

	if (!sweep->json.name || sweep->json.stream)
		return 0;
	for (size_t i = point; i < end && !status; i++) {
		char *line = point_line(sweep, i);

		status = line ? sweep_file_patch(&sweep->json,
						 sweep->points[i].json_at, line,
						 err) :
				pmemu_fail(err, ENOMEM, "out of memory");
		free(line);
	}
	return status;
}

int sweep_json_end(struct sweep *sweep, struct pmemu_error *err)
{
	char *rest;
	int status;

	if (!sweep->json.name)
		return 0;
	if (sweep->json.stream)
		return add(sweep, ending(sweep, true, true), "", err);
	rest = ending(sweep, false, true);
	status = add(sweep, strdup(""), rest, err);
	free(rest);
	return status;
}
