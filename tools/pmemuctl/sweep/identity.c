// SPDX-License-Identifier: GPL-2.0
/* Which sweep this is, and whether a record is its own. */
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text.h"
#include "tools/lib/base/text_file.h"
#include "tools/lib/device/curves.h"
#include "tools/pmemuctl/sweep/sweep.h"
#include "tools/pmemuctl/target/pmdk.h"
#include "tools/pmemuctl/target/settle.h"

static void put_option(FILE *out, const char *name, const char *value)
{
	pmemu_print_word(out, name);
	pmemu_print_word(out, value);
}

static void put_command(FILE *out, const void *context)
{
	const struct sweep *sweep = context;
	json_t *words = pmemu_json_words(sweep->args->operands), *word;
	size_t i;

	json_array_foreach(words, i, word)
		pmemu_print_word(out, json_string_value(word) ?: "");
	json_decref(words);
	for (i = 0; i < sweep->options->nr_commands; i++) {
		pmemu_print_word(out, sweep->options->commands[i].name);
		fputc('=', out);
		pmemu_print_quoted(out, sweep->options->commands[i].script);
	}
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

	pmemu_print_word(out, "sweep");
	put_server(out, &sweep->request.selector);
	if (options->prepare)
		put_option(out, "--prepare", options->prepare);
	if (options->cleanup)
		put_option(out, "--cleanup", options->cleanup);
	if (options->warmup)
		fprintf(out, " --warmup %u", options->warmup);
	for (size_t i = 0; i < options->nr_metrics; i++)
		put_option(out, "--metric", options->metrics[i].text);
	if (*sweep->memories[1].device.share)
		put_option(out, "--share", sweep->memories[1].device.share);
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
		pmemu_print_word(out, "--paused");
	if (*option_pmdk.own_flag)
		pmemu_print_word(out, "--pmdk");
	if (*option_no_settle.own_flag)
		pmemu_print_word(out, "--no-settle");
}

/* Each row has the lists, so that a long one would make the file grow as a square. */
#define LIST_MAX 200

static void put_parameter(FILE *out, const struct sweep_parameter *parameter)
{
	u32 hash = 0;

	fprintf(out, " parameter %s ", parameter->name);
	if (strlen(parameter->list) <= LIST_MAX) {
		fprintf(out, "%s;", parameter->list);
		return;
	}
	for (const char *c = parameter->list; *c; c++)
		hash = hash * 31 + (u8)*c;
	fprintf(out, "of %zu values, hash %08x;", parameter->count, hash);
}

static void put_lists(FILE *out, const void *context)
{
	const struct sweep_options *options = context;

	for (size_t i = 0; i < options->nr_devices; i++)
		fprintf(out, "%s %s%s", i ? "" : "device", options->devices[i],
			i + 1 < options->nr_devices ? "" : ";");
	for (size_t i = 0; i < NR_AXES; i++) {
		const struct sweep_axis *axis = &options->axes[i];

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
	for (size_t i = 0; i < options->nr_parameters; i++)
		put_parameter(out, &options->parameters[i]);
}

static void put_curves(FILE *out, const void *device)
{
	pmemu_device_print_points(out, device);
}

char *sweep_curves_text(const struct pmemu_device *device)
{
	return pmemu_text_of(put_curves, device);
}

void sweep_free_identity(struct sweep_identity *identity)
{
	free(identity->command);
	free(identity->options);
	free(identity->lists);
}

int sweep_identify(struct sweep *sweep, struct pmemu_error *err)
{
	struct sweep_identity *identity = &sweep->identity;

	sweep_free_identity(identity);
	identity->command = pmemu_text_of(put_command, sweep);
	identity->options = pmemu_text_of(put_options, sweep);
	identity->lists = pmemu_text_of(put_lists, sweep->options);
	if (!identity->command || !identity->options || !identity->lists)
		return pmemu_fail(err, ENOMEM, "out of memory");
	return 0;
}

int sweep_put_identity(json_t *record, const struct sweep *sweep)
{
	const struct sweep_identity *identity = &sweep->identity;

	return json_object_update_new(
		record,
		json_pack("{ssssss}", "sweep_command", identity->command,
			  "sweep_options", identity->options, "sweep_lists",
			  identity->lists));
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
		  sweep->host ? sweep->host->identity.hardware.cpu_key : NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		const char *text = pmemu_result_text(record, parts[i].key);

		if (*text && parts[i].own && strcmp(text, parts[i].own))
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
	double round = pmemu_result_number(record, "round");

	if (pmemu_result_check_status(record, err))
		return -1;
	if (round < 1 || round > SWEEP_MAX_RUNS || round != (u32)round)
		return pmemu_fail(err, EINVAL, "%g is not a round", round);
	if (json_object_size(json_object_get(record, "metrics")) !=
	    options->nr_metrics)
		return pmemu_fail(
			err, EINVAL,
			"it has other metrics, or a column that is not this sweep's");
	for (size_t i = 0;
	     pmemu_result_is_good(record) && i <= options->nr_metrics; i++)
		if (!json_is_number(pmemu_result_quantity(
			    record, sweep_quantity_name(options, i))))
			return pmemu_fail(
				err, EINVAL,
				"it is ok, but has no plain number for %s",
				sweep_quantity_name(options, i));
	return 0;
}

/* A device of pmemu.conf can get other curves, and keep its name and its figures. */
static int check_curves(const struct sweep_memory *memory, const json_t *record,
			struct pmemu_error *err)
{
	const char *then = pmemu_result_text(record, "curve_points");
	char *now = sweep_curves_text(&memory->device);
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

int sweep_check_record(const struct sweep *sweep, json_t *record,
		       struct pmemu_error *err)
{
	int point;

	if (check_identity(sweep, record, err) ||
	    check_shape(sweep, record, err))
		return -1;
	point = sweep_find_point(sweep, record);
	if (point < 0)
		return pmemu_fail(
			err, EINVAL,
			"these lists have no point '%.160s' with its parameters, latencies and bandwidths",
			pmemu_result_text(record, "point"));
	if (pmemu_result_is_good(record) &&
	    check_curves(sweep_memory_of(sweep, point), record, err))
		return -1;
	json_object_del(record, "sweep_command");
	json_object_del(record, "sweep_options");
	json_object_del(record, "sweep_lists");
	return point;
}
