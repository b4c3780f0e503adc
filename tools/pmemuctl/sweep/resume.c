// SPDX-License-Identifier: GPL-2.0
/* Which sweep this is, and whether the runs in its files are its own. */
#include <stdlib.h>
#include <string.h>

#include "tools/lib/report/findings.h"
#include "tools/lib/base/text.h"
#include "tools/lib/base/text_file.h"
#include "tools/lib/device/curves.h"
#include "tools/lib/device/device.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/target/pmdk.h"
#include "tools/pmemuctl/target/settle.h"
#include "tools/pmemuctl/sweep/sweep.h"

#define PLAIN \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%"
/* A spreadsheet saves a figure as it shows it. */
#define FIGURE_TOLERANCE 1e-5
#define TIME_TOLERANCE 1e-2

static void put_word(FILE *out, const char *word)
{
	const char *quote = *word && !word[strspn(word, PLAIN)] ? "" : "'";

	fprintf(out, "%s%s", ftello(out) ? " " : "", quote);
	for (; *word; word++)
		if (*word == '\'')
			fputs("'\\''", out);
		else
			fputc(*word, out);
	fputs(quote, out);
}

static void put_option(FILE *out, const char *name, const char *value)
{
	put_word(out, name);
	put_word(out, value);
}

static void put_command(FILE *out, const void *words)
{
	const json_t *word;
	size_t i;

	json_array_foreach(words, i, word)
		put_word(out, json_string_value(word) ?: "");
}

/* A server that was started again has another pid, but the same name. */
static void put_server(FILE *out, const struct pmemu_selector *server)
{
	char path[64], name[PMEMU_COMM_SIZE];

	if (*server->cgroup)
		put_option(out, "--cgroup", server->cgroup);
	if (!server->pid)
		return;
	snprintf(path, sizeof(path), "/proc/%u/comm", server->pid);
	pmemu_file_start(path, name, sizeof(name));
	put_option(out, "--pid", pmemu_trim(name));
}

/* Those that bear on a result, and that no other column shows. */
static void put_options(FILE *out, const void *context)
{
	const struct sweep *sweep = context;
	const struct sweep_options *options = sweep->options;
	const struct arguments *args = sweep->args;
	const struct pmemu_overrides *given = &args->overrides;

	put_word(out, "sweep");
	put_server(out, &sweep->request.selector);
	if (options->prepare)
		put_option(out, "--prepare", options->prepare);
	for (size_t i = 0; i < options->nr_metrics; i++)
		put_option(out, "--metric", options->metrics[i].text);
	if (*args->device.share)
		put_option(out, "--share", args->device.share);
	if (given->dram_latency_ps)
		put_option(out, "--dram-latency",
			   pmemu_format_ps(given->dram_latency_ps).text);
	if (given->stall_per_miss_ps)
		put_option(out, "--stall-per-miss",
			   pmemu_format_ps(given->stall_per_miss_ps).text);
	if (given->parallelism_pct)
		fprintf(out, " --parallelism %g",
			given->parallelism_pct / 100.0);
	if (args->paused)
		put_word(out, "--paused");
	if (*option_pmdk.own_flag)
		put_word(out, "--pmdk");
	if (*option_no_settle.own_flag)
		put_word(out, "--no-settle");
}

/* The semicolons have the cell quoted, which shows whether a row is whole. */
static void put_lists(FILE *out, const void *context)
{
	const struct sweep *sweep = context;

	if (sweep->args->device_name)
		fprintf(out, "device %s;", sweep->args->device_name);
	for (size_t i = 0; i < NR_AXES; i++) {
		const struct sweep_axis *axis = &sweep->options->axes[i];

		if (!axis->series.count)
			continue;
		fprintf(out, "%s%s", ftello(out) ? " " : "", axis->name);
		for (size_t j = 0; j < axis->series.count; j++)
			fprintf(out, " %s",
				pmemu_figure_format(axis->attr,
						    axis->series.values[j])
					.text);
		fputc(';', out);
	}
}

/* What put() writes, escaped. NULL if memory ran out. */
static char *text_of(void (*put)(FILE *, const void *), const void *context)
{
	char *bytes = NULL, *text;
	size_t size;
	FILE *out = open_memstream(&bytes, &size);

	if (!out)
		return NULL;
	put(out, context);
	text = fclose(out) ? NULL : pmemu_text_escape(bytes);
	free(bytes);
	return text;
}

char *sweep_command_text(const json_t *words)
{
	return text_of(put_command, words);
}

static void put_curves(FILE *out, const void *device)
{
	pmemu_device_print_points(out, device);
}

char *sweep_curves_text(const struct pmemu_device *device)
{
	return text_of(put_curves, device);
}

int sweep_identify(struct sweep *sweep, struct pmemu_error *err)
{
	struct sweep_identity *identity = &sweep->identity;
	json_t *words = pmemu_json_words(sweep->args->operands);

	identity->command = words ? sweep_command_text(words) : NULL;
	identity->options = text_of(put_options, sweep);
	identity->lists = text_of(put_lists, sweep);
	json_decref(words);
	if (!identity->command || !identity->options || !identity->lists)
		return pmemu_fail(err, ENOMEM, "out of memory");
	return 0;
}

static double number_at(const json_t *record, const char *key)
{
	return json_number_value(json_object_get(record, key));
}

static bool is_near(double a, double b, double tolerance)
{
	return fabs(a - b) <= tolerance * fabs(b);
}

static bool is_at_point(const json_t *record, const struct sweep_point *point)
{
	if (strcmp(sweep_record_text(record, "point"), point->label))
		return false;
	pmemu_for_each_axis(attr)
		if (!is_near(number_at(record, pmemu_figure_column(attr).text),
			     pmemu_figure_in_column(&point->device, attr),
			     pmemu_figure_is_bandwidth(attr) ?
				     FIGURE_TOLERANCE :
				     0))
			return false;
	return true;
}

int sweep_find_point(const struct sweep *sweep, const json_t *record)
{
	for (size_t i = 0; i < sweep->nr_points; i++)
		if (is_at_point(record, &sweep->points[i]))
			return i;
	return -1;
}

static int check_identity(const struct sweep *sweep, const json_t *record,
			  struct pmemu_error *err)
{
	const struct {
		const char *key, *what, *own;
	} parts[] = {
		{ "sweep_command", "another command", sweep->identity.command },
		{ "sweep_lists", "other lists", sweep->identity.lists },
		{ "sweep_options", "other options", sweep->identity.options },
		{ "cpu", "another kind of machine",
		  sweep->host->identity.hardware.cpu_key },
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		const char *text = sweep_record_text(record, parts[i].key);

		if (*text && strcmp(text, parts[i].own))
			return pmemu_fail(
				err, EINVAL,
				"it has %s: \"%.500s\", not \"%.500s\"; give the same",
				parts[i].what, text, parts[i].own);
	}
	return 0;
}

static int check_shape(const struct sweep *sweep, const json_t *record,
		       struct pmemu_error *err)
{
	const struct sweep_options *options = sweep->options;
	const char *status = sweep_record_text(record, "status");
	double round = number_at(record, "round");
	int outcome = 0;

	while (outcome < NR_SWEEP_OUTCOMES &&
	       strcmp(status, sweep_outcome_name(outcome)))
		outcome++;
	if (outcome == NR_SWEEP_OUTCOMES)
		return pmemu_fail(err, EINVAL, "'%.80s' is not a status",
				  status);
	if (round < 1 || round > SWEEP_MAX_RUNS || round != (u32)round)
		return pmemu_fail(err, EINVAL, "%g is not a round", round);
	if (json_object_size(json_object_get(record, "metrics")) !=
	    options->nr_metrics)
		return pmemu_fail(err, EINVAL, "it has other metrics");
	for (size_t i = 0; outcome == SWEEP_OK && i <= options->nr_metrics; i++)
		if (!json_is_number(sweep_record_value(options, record, i)))
			return pmemu_fail(err, EINVAL,
					  "it is ok, but has no %s",
					  sweep_quantity_name(options, i));
	return 0;
}

/* A file of results, and the record of each slot's good run in it. */
struct source {
	const char *path;
	json_t *records;
	const json_t **good;
	size_t nr_good;
};

static void free_source(struct source *source)
{
	json_decref(source->records);
	free(source->good);
	*source = (struct source){};
}

/* A device of pmemu.conf can get other curves, and keep its name and its figures. */
static int check_curves(const struct sweep_point *point, const json_t *record,
			struct pmemu_error *err)
{
	const char *then = sweep_record_text(record, "curve_points");
	char *now = sweep_curves_text(&point->device);
	int status = 0;

	if (!now)
		return pmemu_fail(err, ENOMEM, "out of memory");
	if (*then && strcmp(then, now))
		status = pmemu_fail(
			err, EINVAL,
			"the device had other curves then; give it those of the file's curve_points");
	free(now);
	return status;
}

static int index_record(const struct sweep *sweep, struct source *source,
			const json_t *record, struct pmemu_error *err)
{
	int point = sweep_find_point(sweep, record);
	size_t round = number_at(record, "round");
	const json_t **slot;

	if (point < 0)
		return pmemu_fail(
			err, EINVAL,
			"these lists have no point '%.160s' with its latencies and bandwidths",
			sweep_record_text(record, "point"));
	if (!sweep_record_is_good(record))
		return 0;
	if (check_curves(&sweep->points[point], record, err))
		return -1;
	slot = &source->good[(round - 1) * sweep->nr_points + point];
	if (*slot)
		return pmemu_fail(
			err, EINVAL,
			"round %zu has a good run at %s already; keep one",
			round, sweep->points[point].label);
	*slot = record;
	source->nr_good++;
	return 0;
}

/* The CSV of 0.1.0 does not name its lists, but a whole round shows them. */
static int check_coverage(const struct sweep *sweep, const json_t *records,
			  struct pmemu_error *err)
{
	bool seen[ARRAY_SIZE(sweep->points)] = {}, whole = false;
	const json_t *record;
	size_t i;

	json_array_foreach(records, i, record) {
		seen[sweep_find_point(sweep, record)] = true;
		whole |= number_at(record, "round") > 1 &&
			 !*sweep_record_text(record, "sweep_lists");
	}
	for (i = 0; whole && i < sweep->nr_points; i++)
		if (!seen[i])
			return pmemu_fail(err, EINVAL,
					  "it has other lists, without %s",
					  sweep->points[i].label);
	return 0;
}

static int check_records(const struct sweep *sweep, struct source *source,
			 struct pmemu_error *err)
{
	json_t *record;
	size_t i;

	source->good = calloc(sweep->nr_points * SWEEP_MAX_RUNS,
			      sizeof(*source->good));
	if (!source->good)
		return pmemu_fail(err, ENOMEM, "out of memory");
	json_array_foreach(source->records, i, record)
		if (check_identity(sweep, record, err) ||
		    check_shape(sweep, record, err) ||
		    index_record(sweep, source, record, err))
			return pmemu_error_prefix(err, "run %zu: ", i + 1);
	return check_coverage(sweep, source->records, err);
}

static int read_source(const struct sweep *sweep, const struct sweep_file *file,
		       const char *path, struct source *source,
		       struct pmemu_error *err)
{
	struct stat status = {};
	char *text;

	stat(path, &status);
	text = pmemu_text_file_read(path, status.st_size, err);
	if (!text)
		return -1;
	source->path = path;
	source->records = (file == &sweep->csv ?
				   sweep_csv_parse :
				   sweep_json_parse)(sweep, text, err);
	free(text);
	if (source->records && !check_records(sweep, source, err))
		return 0;
	free_source(source);
	return pmemu_error_prefix(err, "%s: ", path);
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
	status = read_source(sweep, file, later, source, err);
	if (source->nr_good || !time_written(earlier) ||
	    read_source(sweep, file, earlier, &other, &ignored))
		return status;
	free_source(source);
	*source = other;
	return 0;
}

/* Both files are written again from the fuller one. */
static int check_within(const struct sweep *sweep, const struct source *lesser,
			const struct source *fuller, struct pmemu_error *err)
{
	for (size_t i = 0;
	     lesser->nr_good && i < sweep->nr_points * SWEEP_MAX_RUNS; i++)
		if (lesser->good[i] &&
		    !is_near(number_at(lesser->good[i], "time_s"),
			     number_at(fuller->good[i], "time_s"),
			     TIME_TOLERANCE))
			return pmemu_fail(
				err, EINVAL,
				"%s and %s have different runs; name only the one to go on from",
				lesser->path, fuller->path);
	return 0;
}

/* The default was another in 0.1.0, and pmemu.conf can change it for members. */
static void adopt_kernel_time(struct sweep *sweep, const json_t *records)
{
	const json_t *record;
	bool user_only = false;
	size_t i;

	json_array_foreach(records, i, record)
		user_only |=
			json_is_false(json_object_get(record, "kernel_time"));
	if (!user_only || sweep->options->kernel_time_given ||
	    !sweep->points[1].device.kernel_time)
		return;
	complain("the earlier runs slowed only user mode, so these do too");
	for (i = 1; i < sweep->nr_points; i++)
		sweep->points[i].device.kernel_time = false;
}

static void adopt_model(struct sweep *sweep, const json_t *records)
{
	enum pmemu_model_id *model = &sweep->request.model;
	struct pmemu_error unslowed;
	const json_t *record;
	size_t i;

	if (sweep->args->model)
		return;
	json_array_foreach(records, i, record)
		if (!pmemu_parse_model(sweep_record_text(record, "model"),
				       model, &unslowed))
			break;
	if (*model && *model != PMEMU_MODEL_UNIFIED)
		complain("the earlier runs had the model %s, so these do too",
			 pmemu_model_name(*model));
}

/* A file that names no options is from 0.1.0, which had no settling. */
static void adopt_no_settle(struct sweep *sweep)
{
	char *options;

	if (*option_no_settle.own_flag || sweep->args->nr_selectors)
		return;
	complain("the earlier runs did not settle, so these have --no-settle");
	*option_no_settle.own_flag = true;
	options = text_of(put_options, sweep);
	if (options) {
		free(sweep->identity.options);
		sweep->identity.options = options;
	}
}

static json_t *take_records(struct sweep *sweep, const struct source *source)
{
	json_t *record = json_array_get(source->records, 0);
	size_t i;

	if (record && !*sweep_record_text(record, "sweep_command"))
		complain(
			"warning: %s does not name its command, so that is taken to be the same",
			source->path);
	if (record && !*sweep_record_text(record, "sweep_options"))
		adopt_no_settle(sweep);
	json_array_foreach(source->records, i, record) {
		json_object_del(record, "sweep_command");
		json_object_del(record, "sweep_options");
		json_object_del(record, "sweep_lists");
	}
	adopt_kernel_time(sweep, source->records);
	adopt_model(sweep, source->records);
	return source->records ? json_incref(source->records) : json_array();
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
		bool by_csv = csv.nr_good > json.nr_good || !json.records;
		const struct source *fuller = by_csv ? &csv : &json;

		if (!check_within(sweep, by_csv ? &json : &csv, fuller, err))
			records = take_records(sweep, fuller);
		sweep->csv.place = csv.path;
		sweep->json.place = json.path;
	}
	free_source(&csv);
	free_source(&json);
	return records;
}

/* The files of 0.1.0 lack these keys. */
static int check_same(const json_t *record, const char *key, const char *now,
		      struct pmemu_error *err)
{
	const char *then = sweep_record_text(record, key);

	if (!*then || !strcmp(then, now))
		return 0;
	return pmemu_fail(
		err, EINVAL,
		"--resume: the model's %s at %s were %s, and would now be %s; name another file",
		key, sweep_record_text(record, "point"), then, now);
}

int sweep_check_method(const struct sweep *sweep, size_t point,
		       const json_t *records, struct pmemu_error *err)
{
	bool kernel_time = sweep->method.tuning.device.kernel_time;
	struct pmemu_findings now;
	const json_t *record;
	size_t i;

	pmemu_findings_derive(&sweep->method, &now);
	json_array_foreach(records, i, record) {
		const char *model = sweep_record_text(record, "model");
		const char *memory = sweep_record_text(record, "slow_memory");
		const json_t *charged = json_object_get(record, "kernel_time");

		if (!*model || !sweep_record_is_good(record))
			continue;
		if (*memory && strcmp(memory, now.slow_memory.message))
			return pmemu_fail(
				err, EINVAL,
				"--resume: the slow memory of the earlier runs was %s, not %s; give the same --slow-node, --slow-path or --slow-fraction",
				memory, now.slow_memory.message);
		if (json_is_boolean(charged) &&
		    json_is_true(charged) != kernel_time)
			return pmemu_fail(
				err, EINVAL,
				"--resume: the earlier runs had --%skernel-time; give that",
				kernel_time ? "no-" : "");
		if (strcmp(model, now.model) &&
		    is_at_point(record, &sweep->points[point]))
			return pmemu_fail(
				err, EINVAL,
				"--resume: the earlier runs at %s had the model %s, and these would have %s; give --model %s, or name another file",
				sweep->points[point].label, model, now.model,
				model);
		if (is_at_point(record, &sweep->points[point]) &&
		    (check_same(record, "signals", now.signals.message, err) ||
		     check_same(record, "constants", now.constants, err)))
			return -1;
	}
	return 0;
}
