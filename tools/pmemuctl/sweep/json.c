// SPDX-License-Identifier: GPL-2.0
/*
 * One object: a heading, the points, the runs and a short ending, with a line for
 * each point and run. In a file a point's line has room for any medians, so that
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
/* What four figures and a count take beyond "null" and "0". */
#define ROOM_PER_QUANTITY (4 * strlen("-1.23456789012345e-308") - 16)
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
	struct sweep_summary own = sweep_summarize(sweep, point, quantity);
	json_t *json = json_object();

	pmemu_json_put(&json, "median", real_or_null(own.median));
	pmemu_json_put(&json, "min", real_or_null(own.least));
	pmemu_json_put(&json, "max", real_or_null(own.most));
	pmemu_json_put(
		&json, "vs_native",
		real_or_null(own.median /
			     sweep_summarize(sweep, 0, quantity).median));
	return json;
}

static json_t *point_json(const struct sweep *sweep, size_t index)
{
	struct sweep_summary runs = sweep_summarize(sweep, index, SWEEP_TIME);
	const struct sweep_point *point = &sweep->points[index];
	json_t *json = json_object(), *metrics = json_object();

	pmemu_json_put(&json, "point", pmemu_json_text(point->label));
	pmemu_json_put(&json, "native", json_boolean(sweep_is_native(point)));
	pmemu_json_put(&json, "device", pmemu_json_text(point->device.name));
	pmemu_report_put_device(&json, &point->device);
	pmemu_json_put(&json, "good_runs", pmemu_json_number(runs.good));
	pmemu_json_put(&json, "bad_runs", pmemu_json_number(runs.bad));
	pmemu_json_put(&json, "time_s", summary_json(sweep, index, SWEEP_TIME));
	for (size_t i = 1; i <= sweep->options->nr_metrics; i++)
		pmemu_json_put(&metrics, sweep_quantity_name(sweep->options, i),
			       summary_json(sweep, index, i));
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

static char *ending(const struct sweep *sweep, bool with_points)
{
	json_t *json = json_object();

	if (with_points) {
		json_t *points = json_array();

		for (size_t i = 0; i < sweep->nr_points; i++)
			pmemu_json_append(&points, point_json(sweep, i));
		pmemu_json_put(&json, "points", points);
	}
	pmemu_report_put_method(&json, &sweep->method);
	if (sweep->nr_slowed_runs) {
		pmemu_json_put(&json, "left_out",
			       sweep_remarks_of_kind(sweep, "left out"));
		pmemu_json_put(&json, "notes",
			       sweep_remarks_of_kind(sweep, "note"));
	}
	pmemu_json_put(&json, "complete",
		       json_boolean(sweep->nr_done == sweep_nr_slots(sweep)));
	return dump("\n  ],\n  ", json, MEMBERS, "\n}\n");
}

static json_t *heading(const struct sweep *sweep)
{
	const struct arguments *args = sweep->args;
	json_t *json = json_object();

	pmemu_json_put(&json, "command", pmemu_json_words(args->operands));
	pmemu_json_put(&json, "prepare",
		       pmemu_json_text(sweep->options->prepare ?: ""));
	pmemu_json_put(&json, "server",
		       pmemu_json_text(args->nr_selectors ?
					       pmemu_selector_name(
						       &sweep->request.selector)
						       .text :
					       ""));
	pmemu_json_put(&json, "sweep_options",
		       json_string(sweep->identity.options));
	pmemu_json_put(&json, "sweep_lists",
		       json_string(sweep->identity.lists));
	pmemu_json_put(&json, "rounds",
		       pmemu_json_number(sweep->options->runs));
	pmemu_json_put(&json, "started", json_string(sweep->started));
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

int sweep_json_begin(struct sweep *sweep, struct pmemu_error *err)
{
	if (!sweep->json.name)
		return 0;
	if (add(sweep, dump("{\n  ", heading(sweep), MEMBERS, ",\n  "), "",
		err) ||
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
	rest = ending(sweep, false);
	status = add(sweep,
		     dump(sweep->nr_runs > 1 ? "," ITEM : ITEM,
			  json_incref((json_t *)record), 0, ""),
		     rest, err);
	free(rest);
	return status;
}

/* The baseline changes every ratio, but only once in a round. */
int sweep_json_update(struct sweep *sweep, size_t point,
		      struct pmemu_error *err)
{
	size_t end = point ? point + 1 : sweep->nr_points;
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
	return sweep->json.stream ? add(sweep, ending(sweep, true), "", err) :
				    0;
}

/* A power cut, or a kill within a write, can tear the last run or a point. */
static json_t *load(char *text, struct pmemu_error *err)
{
	char *runs = strstr(text, "\n  \"runs\": [" ITEM "{\""), *cut = NULL;
	char *points = strstr(text, "\n  \"points\": [");
	json_error_t error;
	json_t *json = json_loads(text, 0, &error);

	/* Where the points come first, each run has its point's figures too. */
	if (!json && points && runs && points < runs) {
		for (; points < runs; points++)
			*points = *points == '\n' ? '\n' : ' ';
		json = json_loads(text, 0, &error);
	}
	for (char *c = runs; !json && c && (c = strstr(c, "}," ITEM "{")); c++)
		cut = c;
	if (cut && error.position >= cut - text) {
		strcpy(cut, "}]}");
		json = json_loads(text, 0, NULL);
		if (json)
			complain("the JSON's last run is torn, and is dropped");
	}
	if (!json)
		pmemu_fail(err, EINVAL, "it is not JSON: line %d: %s",
			   error.line, error.text);
	return json;
}

static void inherit(json_t *record, const char *key, json_t *value)
{
	if (value && !json_object_get(record, key))
		json_object_set(record, key, value);
}

static void inherit_all(json_t *record, const json_t *from,
			const char *const *keys)
{
	for (; *keys; keys++)
		inherit(record, *keys, json_object_get(from, *keys));
}

#define KEYS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Version 0.1.0 has these once for the sweep, or for the point. */
static void complete_record(json_t *record, const json_t *json)
{
	const json_t *calibration = json_object_get(json, "calibration");
	const char *label = sweep_record_text(record, "point");
	bool slowed = *sweep_record_text(record, "model");
	const json_t *point;
	size_t i;

	inherit_all(record, json,
		    KEYS("kernel", "version", "started", "sweep_command",
			 "sweep_options", "sweep_lists"));
	inherit_all(record, json_object_get(json, "machine"),
		    KEYS("host", "cpu"));
	inherit_all(record, calibration,
		    KEYS("dram_latency_ns", "stall_per_miss_ns"));
	inherit(record, "calibration", json_object_get(calibration, "source"));
	if (slowed)
		inherit_all(record, json,
			    KEYS("left_out", "slow_memory", "coarse", "backend",
				 "notes"));
	json_array_foreach(json_object_get(json, "points"), i, point) {
		if (strcmp(label, sweep_record_text(point, "point")))
			continue;
		pmemu_for_each_axis(attr)
			inherit_all(record, point,
				    KEYS(pmemu_figure_column(attr).text));
		if (slowed)
			inherit_all(record, point,
				    KEYS("device", "kernel_time"));
	}
}

/* The heading of 0.1.0 has these in place of the identity. */
static int check_heading(const struct sweep *sweep, const json_t *json,
			 struct pmemu_error *err)
{
	const json_t *points = json_object_get(json, "points"), *point;
	const char *server = sweep_record_text(json, "server"), *own_server;
	bool same_points = json_array_size(points) == sweep->nr_points;
	json_t *own = heading(sweep);
	int status = 0;
	size_t i;

	json_array_foreach(points, i, point)
		same_points = same_points &&
			      sweep_find_point(sweep, point) >= 0;
	own_server = sweep_record_text(own, "server");
	if (points && !same_points)
		status = pmemu_fail(
			err, EINVAL,
			"its %zu points are not those of these lists",
			json_array_size(points));
	else if (strcmp(sweep_record_text(json, "prepare"),
			sweep_record_text(own, "prepare")))
		status = pmemu_fail(err, EINVAL,
				    "it has another --prepare: '%s'",
				    sweep_record_text(json, "prepare"));
	/* A server that was started again has another pid. */
	else if (strncmp(server, own_server,
			 sweep->request.selector.pid ? strlen("pid ") :
						       strlen(server) + 1))
		status = pmemu_fail(err, EINVAL, "it has another server: %s",
				    *server ? server : "none");
	json_decref(own);
	return status;
}

json_t *sweep_json_parse(const struct sweep *sweep, char *text,
			 struct pmemu_error *err)
{
	json_t *json = load(text, err), *records = NULL, *record;
	const json_t *words = json_object_get(json, "command");
	char *command;
	size_t i;

	if (!json)
		return NULL;
	if (!json_is_array(words) ||
	    !json_is_array(json_object_get(json, "runs"))) {
		pmemu_fail(
			err, EINVAL,
			"it has no \"command\" and \"runs\", so it is no sweep's");
	} else if (!check_heading(sweep, json, err)) {
		command = sweep_command_text(words);
		json_object_set_new(json, "sweep_command",
				    json_string(command ?: ""));
		free(command);
		records = json_incref(json_object_get(json, "runs"));
		json_array_foreach(records, i, record)
			complete_record(record, json);
	}
	json_decref(json);
	return records;
}
