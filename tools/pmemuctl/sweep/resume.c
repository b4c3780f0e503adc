// SPDX-License-Identifier: GPL-2.0
/* Finds the runs to go on from, in the files of an earlier sweep. */
#include <stdlib.h>
#include <string.h>

#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/sweep/sweep.h"

/* A file of results. */
struct source {
	const char *path;
	json_t *records;
	/* The record of each slot's first good run, by its point and round. */
	json_t *good;
	/* The CSV of 0.1.0 names neither, and its JSON no options. */
	bool names_command, names_options;
};

static size_t count_good(const struct source *source)
{
	return json_object_size(source->good);
}

static void free_source(struct source *source)
{
	json_decref(source->records);
	json_decref(source->good);
	*source = (struct source){};
}

static bool differ(const json_t *a, const json_t *b, const char *key)
{
	return strcmp(pmemu_result_text(a, key), pmemu_result_text(b, key));
}

static int index_record(const struct sweep *sweep, struct source *source,
			json_t *record, struct pmemu_error *err)
{
	int point = sweep_check_record(sweep, record, err);
	u32 round = pmemu_result_number(record, "round");
	char key[32];

	if (point < 0)
		return -1;
	if (!pmemu_result_is_good(record))
		return 0;
	snprintf(key, sizeof(key), "%d %u", point, round);
	if (!json_object_get(source->good, key))
		return json_object_set(source->good, key, record) ?
			       pmemu_fail(err, ENOMEM, "out of memory") :
			       0;
	/* Each node and job that has had a part of a round may have made a baseline. */
	if (pmemu_result_is_baseline(record) &&
	    (differ(record, json_object_get(source->good, key), "host") ||
	     differ(record, json_object_get(source->good, key), "slurm_job")))
		return 0;
	return pmemu_fail(err, EINVAL,
			  "round %u has a good run at %s already; keep one",
			  round, sweep_label(sweep, point).text);
}

/* The CSV of 0.1.0 does not name its lists, but a whole round shows them. */
static int check_coverage(const struct sweep *sweep, const json_t *records,
			  struct pmemu_error *err)
{
	bool seen[1 + SWEEP_MAX_MEMORIES] = {}, whole = false;
	const json_t *record;
	size_t i;

	json_array_foreach(records, i, record) {
		seen[sweep_find_point(sweep, record) % sweep->nr_memories] =
			true;
		whole |= pmemu_result_number(record, "round") > 1;
	}
	for (i = 0; whole && i < sweep->nr_memories; i++)
		if (!seen[i])
			return pmemu_fail(err, EINVAL,
					  "it has other lists, without %s",
					  sweep->memories[i].label);
	return 0;
}

static int check_columns(const struct sweep *sweep, const json_t *heading,
			 struct pmemu_error *err)
{
	const struct pmemu_columns columns = sweep_columns(sweep->options);

	for (size_t i = 0; i < columns.nr_required; i++)
		if (!json_object_get(heading, columns.items[i].name))
			return pmemu_fail(
				err, EINVAL,
				"there is no column '%s'; the file must have all its columns, and the same metrics",
				columns.items[i].name);
	return 0;
}

/* The JSON of 0.1.0 has these in place of its lists and options. */
static int check_document(const struct sweep *sweep, const json_t *json,
			  struct pmemu_error *err)
{
	const struct pmemu_selector *own = &sweep->request.selector;
	const json_t *points = json_object_get(json, "points"), *point;
	const char *server = pmemu_result_text(json, "server"),
		   *prepare = pmemu_result_text(json, "prepare");
	json_t *own_prepare = pmemu_json_text(sweep->options->prepare);
	bool same_prepare = !strcmp(prepare,
				    json_string_value(own_prepare) ?: "");
	bool same_points = json_array_size(points) == sweep->nr_points;
	size_t i;

	json_decref(own_prepare);
	if (json_object_get(json, "sweep_lists"))
		return 0;
	json_array_foreach(points, i, point)
		same_points = same_points &&
			      sweep_find_point(sweep, point) >= 0;
	if (points && !same_points)
		return pmemu_fail(err, EINVAL,
				  "its %zu points are not those of these lists",
				  json_array_size(points));
	if (!same_prepare)
		return pmemu_fail(err, EINVAL, "it has another --prepare: '%s'",
				  prepare);
	/* A server that was started again has another pid. */
	if (strncmp(server,
		    sweep->args->nr_selectors ? pmemu_selector_name(own).text :
						"",
		    own->pid ? strlen("pid ") : strlen(server) + 1))
		return pmemu_fail(err, EINVAL, "it has another server: %s",
				  *server ? server : "none");
	return 0;
}

static int check_results(const struct sweep *sweep,
			 const struct pmemu_results *results,
			 struct source *source, struct pmemu_error *err)
{
	json_t *record = json_array_get(results->records, 0);
	bool names_lists = !record || *pmemu_result_text(record, "sweep_lists");
	size_t i;

	source->names_command = !record ||
				*pmemu_result_text(record, "sweep_command");
	source->names_options = !record ||
				*pmemu_result_text(record, "sweep_options");
	if (results->heading ? check_columns(sweep, results->heading, err) :
			       check_document(sweep, results->document, err))
		return -1;
	json_array_foreach(results->records, i, record)
		if (index_record(sweep, source, record, err))
			return pmemu_error_prefix(err, "run %zu: ", i + 1);
	if (results->was_torn)
		complain("the last run in %s is torn, and is dropped",
			 source->path);
	return names_lists ? 0 : check_coverage(sweep, results->records, err);
}

/* Free the source in any case. After a failure it has the runs before the fault. */
static int read_source(const struct sweep *sweep, const char *path,
		       struct source *source, struct pmemu_error *err)
{
	struct pmemu_results results;
	int status;

	if (pmemu_results_read(path, &results, err))
		return -1;
	*source = (struct source){ path, json_incref(results.records),
				   .good = json_object() };
	status = check_results(sweep, &results, source, err);
	pmemu_results_free(&results);
	return status ? pmemu_error_prefix(err, "%s: ", path) : 0;
}

/* 0 if there is nothing in it. */
static double time_written(const char *path)
{
	struct stat status;

	if (stat(path, &status) || !status.st_size)
		return 0;
	return 1 + status.st_mtim.tv_sec + status.st_mtim.tv_nsec / 1e9;
}

/* Of NAME and NAME.partial, the later one that has good runs of this sweep. */
static int choose_source(const struct sweep *sweep,
			 const struct sweep_file *file, struct source *source,
			 struct pmemu_error *err)
{
	const char *later = file->partial, *earlier = file->path;
	struct pmemu_error ignored;
	struct source other = {};
	int status;

	if (!file->name || file->stream)
		return 0;
	if (time_written(later) < time_written(earlier)) {
		later = file->path;
		earlier = file->partial;
	}
	if (!time_written(later))
		return 0;
	status = read_source(sweep, later, source, err);
	/* One that is damaged may have later runs than the other. */
	if (count_good(source) || !source->records || !time_written(earlier))
		return status;
	if (read_source(sweep, earlier, &other, &ignored)) {
		free_source(&other);
		return status;
	}
	free_source(source);
	*source = other;
	return 0;
}

/* Both files are written again from the fuller one. */
static int check_within(const struct source *lesser,
			const struct source *fuller, struct pmemu_error *err)
{
	const json_t *record;
	const char *key;

	json_object_foreach(lesser->good, key, record) {
		double time = pmemu_result_number(
			json_object_get(fuller->good, key), PMEMU_TIME_NAME);

		if (fabs(pmemu_result_number(record, PMEMU_TIME_NAME) - time) >
		    PMEMU_TIME_TOLERANCE * time)
			return pmemu_fail(
				err, EINVAL,
				"%s and %s have different runs; name only the one to go on from",
				lesser->path, fuller->path);
	}
	return 0;
}

static json_t *take_records(struct sweep *sweep, const struct source *source,
			    struct pmemu_error *err)
{
	if (!source->records)
		return json_array();
	if (!source->names_command)
		complain(
			"warning: %s does not name its command, so that is taken to be the same",
			source->path);
	/* Version 0.1.0 had no settling. */
	if (!source->names_options && sweep_adopt_no_settle(sweep, err))
		return NULL;
	sweep_adopt_method(sweep, source->records);
	return json_incref(source->records);
}

json_t *sweep_resume(struct sweep *sweep, struct pmemu_error *err)
{
	struct source csv = {}, json = {};
	json_t *records = NULL;

	if (!*sweep->csv.path && !*sweep->json.path) {
		pmemu_fail(
			err, EINVAL,
			"a terminal, a pipe or an open log cannot be read back; name a file of the sweep's own");
	} else if (choose_source(sweep, &sweep->csv, &csv, err) ||
		   choose_source(sweep, &sweep->json, &json, err)) {
		pmemu_error_append(err, "; to begin anew, leave out --resume");
	} else {
		bool by_csv = count_good(&csv) > count_good(&json) ||
			      !json.records;
		const struct source *fuller = by_csv ? &csv : &json;

		if (!check_within(by_csv ? &json : &csv, fuller, err))
			records = take_records(sweep, fuller, err);
		sweep->csv.place = csv.path;
		sweep->json.place = json.path;
	}
	free_source(&csv);
	free_source(&json);
	return records;
}
