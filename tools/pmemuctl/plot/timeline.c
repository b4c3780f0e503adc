// SPDX-License-Identifier: GPL-2.0
/* From the rows of run --timeline to a figure, with a series for each file. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/plot/figure.h"

static const struct track {
	const char *column, *label;
	double scale;
	/* By default, unless it is always that. */
	bool is_shown;
	double dull;
} tracks[] = {
	{ "slowdown", "Slowdown", 1, true, NAN },
	{ "read_bytes_per_s", "Reads (GB/s)", 1e-9, true, 0 },
	{ "write_bytes_per_s", "Writes (GB/s)", 1e-9, true, 0 },
	{ "slow_share", "Slow share (%)", 100, true, 1 },
	{ "delay_ns", "Delay (ms)", 1e-6, false, 0 },
};

static const json_t *value_of(const json_t *record, const struct track *track)
{
	return json_object_get(record, track->column) ?:
		       pmemu_result_quantity(record, track->column);
}

static bool is_worth_showing(const json_t *records, const struct track *track)
{
	const json_t *record;
	size_t i;

	json_array_foreach(records, i, record)
		if (json_is_string(value_of(record, track)) ||
		    (json_is_number(value_of(record, track)) &&
		     json_number_value(value_of(record, track)) != track->dull))
			return track->is_shown;
	return false;
}

static bool begins_file(const json_t *records, size_t index)
{
	return !index ||
	       pmemu_result_number(json_array_get(records, index),
				   PLOT_ORDER_KEY) !=
		       pmemu_result_number(json_array_get(records, index - 1),
					   PLOT_ORDER_KEY);
}

static int add_panel(struct plot_figure *figure, const json_t *records,
		     const struct track *track, struct pmemu_error *err)
{
	size_t i, nr_files = 0;
	const json_t *record;

	json_array_foreach(records, i, record) {
		const json_t *value = value_of(record, track);

		nr_files += begins_file(records, i);
		if (json_is_string(value))
			return pmemu_fail(
				err, EINVAL,
				"%s is '%.80s'; it must be a plain number, with the decimal mark of time_s and no separators",
				track->column, json_string_value(value));
		if (!json_is_number(json_object_get(record, PMEMU_TIME_NAME)))
			return pmemu_fail(
				err, EINVAL,
				"a row of the timeline has no time_s; delete it");
		if (json_is_number(value))
			figure->marks[figure->nr_marks++] = (struct plot_mark){
				.panel = figure->nr_panels,
				.series = nr_files - 1,
				.x = pmemu_result_number(record,
							 PMEMU_TIME_NAME),
				.y = json_number_value(value) * track->scale,
				.low = NAN,
				.high = NAN,
				.nr_runs = 1,
			};
	}
	figure->panels[figure->nr_panels++] = (struct plot_panel){
		"", figure->options->y_label ?: track->label
	};
	return 0;
}

static int add_chosen(struct plot_figure *figure, const json_t *records,
		      const char *column, struct pmemu_error *err)
{
	json_t *names;

	for (size_t i = 0; i < ARRAY_SIZE(tracks); i++)
		if (!strcmp(column, tracks[i].column))
			return add_panel(figure, records, &tracks[i], err);
	names = json_object();
	for (size_t i = 0; i < ARRAY_SIZE(tracks); i++)
		json_object_set_new(names, tracks[i].column, json_true());
	plot_refuse_name("--y", column, names, err);
	json_decref(names);
	return -1;
}

static void add_series(struct plot_figure *figure, const json_t *records)
{
	bool is_degraded = false;
	const json_t *record;
	size_t i;

	figure->series = must_allocate(json_array_size(records),
				       sizeof(*figure->series));
	json_array_foreach(records, i, record) {
		is_degraded |= json_number_value(pmemu_result_quantity(
				       record, "degraded")) > 0;
		if (begins_file(records, i))
			figure->series[figure->nr_series++].title =
				plot_file_name(figure, records, record);
	}
	if (figure->nr_series == 1)
		figure->series->title = "";
	if (is_degraded)
		complain(
			"warning: a timeline is of a run that was degraded; its report says why");
}

int plot_lay_out_timelines(struct plot_figure *figure, const json_t *records,
			   struct pmemu_error *err)
{
	const struct plot_options *options = figure->options;
	size_t most = 0;

	if (options->x || *options->series || *options->panels ||
	    options->ratio || options->median || options->notes)
		return pmemu_fail(
			err, EINVAL,
			"a timeline is one run; leave out --x, --series, --panels, --ratio, --median and --notes");
	while (options->y[most])
		most++;
	most = most ?: ARRAY_SIZE(tracks);
	figure->kind = PLOT_TIMELINE;
	figure->x_label = options->x_label ?: "Time (s)";
	figure->panels = must_allocate(most, sizeof(*figure->panels));
	figure->marks = must_allocate(most * json_array_size(records),
				      sizeof(*figure->marks));
	add_series(figure, records);
	for (const char *const *column = options->y; *column; column++)
		if (add_chosen(figure, records, *column, err))
			return -1;
	for (size_t i = 0; !*options->y && i < ARRAY_SIZE(tracks); i++)
		if (is_worth_showing(records, &tracks[i]) &&
		    add_panel(figure, records, &tracks[i], err))
			return -1;
	return figure->nr_marks ?
		       0 :
		       pmemu_fail(err, ENODATA,
				  "the timeline has no value to show");
}
