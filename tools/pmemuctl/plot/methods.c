// SPDX-License-Identifier: GPL-2.0
/* How the runs were made, in words. A set is a JSON object whose keys are its members. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/device/setting.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/plot/figure.h"

#define MAX_NAMED 12
/* Calibrations of one machine agree within a few percent. */
#define UNLIKE_DRAM_RATIO 1.15

#define for_each_good(records, index, record)      \
	json_array_foreach(records, index, record) \
		if (pmemu_result_is_good(record))

/* Takes over the set. Its message is "a, b and c". */
static struct pmemu_error join(json_t *set, const char *separator)
{
	size_t count = json_object_size(set), named = 0;
	struct pmemu_error out = { .code = count };
	const char *member;
	json_t *unused;

	json_object_foreach(set, member, unused) {
		if (named == MAX_NAMED) {
			pmemu_error_append(&out, " and %zu more",
					   count - named);
			break;
		}
		pmemu_error_append(&out, "%s%s",
				   !named ? "" :
				   named + 1 == count && *separator == ',' ?
					    " and " :
					    separator,
				   member);
		named++;
	}
	json_decref(set);
	return out;
}

/* The good runs' values of that key. The code says how many. */
static struct pmemu_error values_of(const json_t *records, const char *key)
{
	json_t *set = json_object(), *record;
	size_t i;

	for_each_good(records, i, record)
		if (*pmemu_result_text(record, key))
			json_object_set_new(set, pmemu_result_text(record, key),
					    json_true());
	return join(set, ", ");
}

struct range {
	double least, most;
};

static void widen(struct range *range, double value)
{
	range->least = fmin(range->least, value);
	range->most = fmax(range->most, value);
}

static struct range range_of(const json_t *records, const char *key)
{
	struct range range = { NAN, NAN };
	const json_t *record;
	size_t i;

	for_each_good(records, i, record)
		if (pmemu_result_number(record, key))
			widen(&range, pmemu_result_number(record, key));
	return range;
}

static struct pmemu_quantity format_range(struct range range)
{
	struct pmemu_quantity out;

	snprintf(out.text, sizeof(out.text),
		 round(range.least) < round(range.most) ? "%.0f to %.0f" :
							  "%.0f",
		 range.least, range.most);
	return out;
}

static struct range runs_per_point(const struct plot_figure *figure)
{
	struct range range = { NAN, NAN };

	for (size_t i = 0; i < figure->nr_marks; i++)
		widen(&range, figure->marks[i].nr_runs);
	return range;
}

static size_t count_bad(const json_t *records)
{
	size_t good = 0, i;
	const json_t *record;

	for_each_good(records, i, record)
		good++;
	return json_array_size(records) - good;
}

static struct pmemu_description figures_of(const json_t *record)
{
	struct pmemu_device device = {};

	pmemu_for_each_axis(attr) {
		const struct pmemu_figure_unit *unit =
			&pmemu_kind_of(attr)->in_column;
		const json_t *value =
			json_object_get(record, pmemu_figure_column(attr).text);

		if (json_is_number(value))
			pmemu_figure_set(&device, attr,
					 fmax(0,
					      fmin(json_number_value(value) *
								   unit->over /
								   unit->times +
							   0.5,
						   UINT32_MAX)));
	}
	return pmemu_figures_describe(
		pmemu_device_settings(&device) & PMEMU_AXES, &device);
}

static struct pmemu_error devices_of(const json_t *records)
{
	json_t *set = json_object(), *record;
	size_t i;

	for_each_good(records, i, record) {
		const char *name = pmemu_result_text(record, "device");
		const char *curves = pmemu_result_text(record, "curve_points");
		struct pmemu_error text = {};

		if (!*pmemu_result_text(record, "model"))
			continue;
		pmemu_error_append(
			&text, "%s%s%s%s", name, *name ? ", with " : "",
			figures_of(record).text,
			*curves && strcmp(curves, "none") ?
				", and a latency that follows its load" :
				"");
		json_object_set_new(set, text.message, json_true());
	}
	return join(set, "; ");
}

static const char *kernel_time_of(const json_t *records)
{
	bool charged = false, uncharged = false;
	const json_t *record;
	size_t i;

	for_each_good(records, i, record) {
		charged |= json_is_true(json_object_get(record, "kernel_time"));
		uncharged |=
			json_is_false(json_object_get(record, "kernel_time"));
	}
	if (charged && uncharged)
		return "in user mode, and in some runs in the kernel too";
	return charged ? "in user mode and in the kernel" : "in user mode only";
}

/* Texts that differ only in their figures are one, in the words of the last. */
static json_t *remarks_of(const json_t *records, const char *key)
{
	json_t *set = json_object(), *record, *text;
	size_t i, j;

	for_each_good(records, i, record)
		json_array_foreach(json_object_get(record, key), j, text) {
			char *words = strdup(json_string_value(text) ?: ""),
			     *end = words;

			for (const char *c = words; c && *c; c++)
				if (!isdigit((u8)*c))
					*end++ = *c;
			if (words && end > words)
				json_object_setn_nocheck(set, words,
							 end - words, text);
			free(words);
		}
	return set;
}

static void add_remarks(json_t *sentences, const json_t *records,
			const char *key, const char *kind)
{
	json_t *remarks = remarks_of(records, key), *text;
	const char *unused;

	json_object_foreach(remarks, unused, text)
		json_array_append_new(sentences,
				      json_sprintf("%s: %s.", kind,
						   json_string_value(text)));
	json_decref(remarks);
}

static void add_all_remarks(json_t *sentences, const json_t *records)
{
	const struct pmemu_error placement = values_of(records, "placement");

	if (placement.code)
		json_array_append_new(sentences,
				      json_sprintf("Placement: %s.",
						   placement.message));
	add_remarks(sentences, records, "left_out", "Left out");
	add_remarks(sentences, records, "notes", "Note");
	add_remarks(sentences, records, "warnings", "Warning");
}

json_t *plot_notes(const struct plot_options *options, const json_t *records)
{
	const char *statistic = plot_statistic_name(options);
	json_t *sentences = json_array();

	json_array_append_new(
		sentences,
		json_sprintf(
			"%c%s; %zu good runs of %zu. Model %s; DRAM %s ns.",
			toupper(*statistic), statistic + 1,
			json_array_size(records) - count_bad(records),
			json_array_size(records),
			values_of(records, "model").message,
			format_range(range_of(records, "dram_latency_ns"))
				.text));
	json_array_append_new(
		sentences, json_sprintf("pmemu %s, %s, Linux %s",
					values_of(records, "version").message,
					values_of(records, "cpu").message,
					values_of(records, "kernel").message));
	add_all_remarks(sentences, records);
	return sentences;
}

void plot_put_methods(FILE *out, const struct plot_figure *figure,
		      const json_t *records)
{
	const struct pmemu_error brands = values_of(records, "cpu_brand"),
				 hosts = values_of(records, "host");
	const struct pmemu_error memory = values_of(records, "slow_memory"),
				 constants = values_of(records, "constants");
	const struct pmemu_error devices = devices_of(records);
	json_t *remarks = json_array(), *text;
	size_t i;

	fprintf(out,
		"Slower memory was emulated with pmemu %s, on %d machine%s (%s%s%s) under Linux %s. ",
		values_of(records, "version").message, hosts.code,
		hosts.code == 1 ? "" : "s", brands.message,
		brands.code ? "; " : "", values_of(records, "cpu").message,
		values_of(records, "kernel").message);
	fprintf(out, "The emulated device%s: %s. ",
		devices.code == 1 ? " was" : "s were", devices.message);
	if (memory.code && strcmp(memory.message, "all"))
		fprintf(out, "The slow memory was: %s. ", memory.message);
	fprintf(out, "Stalls were charged %s, by the model %s",
		kernel_time_of(records), values_of(records, "model").message);
	if (constants.code == 1)
		fprintf(out, " (constants: %s)", constants.message);
	fprintf(out,
		". The calibration (%s) had a DRAM latency of %s ns and a stall of %s ns for each miss. ",
		values_of(records, "calibration").message,
		format_range(range_of(records, "dram_latency_ns")).text,
		format_range(range_of(records, "stall_per_miss_ns")).text);
	fprintf(out,
		"Results are %s, of %s runs at each point, which took turns with native runs on the same machine.",
		plot_statistic_name(figure->options),
		format_range(runs_per_point(figure)).text);
	if (count_bad(records))
		fprintf(out,
			" Of %zu runs, %zu failed or were disturbed, and are left out.",
			json_array_size(records), count_bad(records));
	fputc('\n', out);
	add_all_remarks(remarks, records);
	json_array_foreach(remarks, i, text)
		fprintf(out, "%s%s\n", i ? "" : "\n", json_string_value(text));
	json_decref(remarks);
}

static void warn_if_mixed(const json_t *records, const char *key,
			  const char *what)
{
	const struct pmemu_error values = values_of(records, key);

	if (values.code > 1)
		complain("warning: the results are from %s: %s", what,
			 values.message);
}

void plot_warn(const json_t *records)
{
	const struct range dram = range_of(records, "dram_latency_ns");
	json_t *warnings = remarks_of(records, "warnings"), *text;
	const char *unused;

	warn_if_mixed(records, "cpu",
		      "unlike machines, whose CPUs are different");
	if (values_of(records, "cpu").code < 2)
		warn_if_mixed(records, "cpu_brand",
			      "unlike machines, whose CPUs are different");
	if (dram.most > UNLIKE_DRAM_RATIO * dram.least)
		complain(
			"warning: the results are from unlike machines or calibrations: DRAM takes %s ns",
			format_range(dram).text);
	warn_if_mixed(records, "kernel", "different kernels");
	warn_if_mixed(records, "version", "different versions of pmemu");
	if (count_bad(records))
		complain(
			"%zu of the %zu runs failed or were degraded, and are left out",
			count_bad(records), json_array_size(records));
	json_object_foreach(warnings, unused, text)
		complain("warning: %s", json_string_value(text));
	json_decref(warnings);
}
