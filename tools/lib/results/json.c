// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text.h"
#include "tools/lib/device/setting.h"
#include "tools/lib/results/results.h"

/* As a sweep lays its file out. */
#define ITEM "\n    "

#define KEYS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* A power cut, or a kill within a write, can tear the last run or a point. */
static json_t *load(char *text, bool *was_torn, struct pmemu_error *err)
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
		*was_torn = true;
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

/* Version 0.1.0 has these once for the sweep, or for the point. */
static void complete_record(json_t *record, const json_t *json)
{
	const json_t *calibration = json_object_get(json, "calibration");
	const json_t *machine = json_object_get(json, "machine");
	const char *label = pmemu_result_text(record, "point");
	bool slowed = *pmemu_result_text(record, "model");
	const json_t *point;
	size_t i;

	inherit_all(record, json, KEYS("kernel", "version", "started"));
	inherit_all(record, machine, KEYS("host", "cpu"));
	inherit(record, "cpu_brand", json_object_get(machine, "brand"));
	inherit_all(record, calibration,
		    KEYS("dram_latency_ns", "stall_per_miss_ns"));
	inherit(record, "calibration", json_object_get(calibration, "source"));
	if (slowed)
		inherit_all(record, json,
			    KEYS("left_out", "slow_memory", "coarse", "backend",
				 "notes"));
	json_array_foreach(json_object_get(json, "points"), i, point) {
		if (strcmp(label, pmemu_result_text(point, "point")))
			continue;
		pmemu_for_each_axis(attr)
			inherit_all(record, point,
				    KEYS(pmemu_figure_column(attr).text));
		if (slowed)
			inherit_all(record, point,
				    KEYS("device", "kernel_time"));
	}
}

static void put_words(FILE *out, const void *words)
{
	const json_t *word;
	size_t i;

	json_array_foreach(words, i, word)
		pmemu_print_word(out, json_string_value(word) ?: "");
}

int pmemu_results_parse_json(char *text, struct pmemu_results *results,
			     struct pmemu_error *err)
{
	json_t *json = load(text, &results->was_torn, err), *record;
	const json_t *words = json_object_get(json, "command");
	char *command;
	size_t i;

	results->document = json;
	if (!json)
		return -1;
	results->records = json_incref(json_object_get(json, "runs"));
	if (!json_is_array(words) || !json_is_array(results->records))
		return pmemu_fail(
			err, EINVAL,
			"it has no \"command\" and \"runs\", so it is no sweep's");
	command = pmemu_text_of(put_words, words);
	if (!json_object_get(json, "sweep_command"))
		json_object_set_new(json, "sweep_command",
				    json_string(command ?: ""));
	free(command);
	json_array_foreach(results->records, i, record) {
		if (!json_object_get(record, "version"))
			complete_record(record, json);
		inherit_all(record, json,
			    KEYS("sweep_command", "sweep_options",
				 "sweep_lists"));
	}
	return 0;
}
