// SPDX-License-Identifier: GPL-2.0
/* From a sweep's runs to a figure. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/results/statistics.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/plot/axes.h"

#define MAX_PANELS 64
#define MAX_SERIES 512

/* Of each row. A cell is a point, and a group the points that share a baseline. */
enum rank {
	PANEL,
	SERIES,
	TICK,
	CELL,
	GROUP,
	NR_RANKS
};

struct layout {
	struct plot_figure *figure;
	struct plot_space space;
	struct plot_axes axes;
	size_t *ranks[NR_RANKS];
	size_t counts[NR_RANKS];
	/* A row of each cell. */
	size_t *cell_rows;
	json_t *hosts;
};

static const char *label_of(const struct layout *layout, size_t index,
			    const struct plot_row *row)
{
	const struct plot_dimension *dimension =
		&layout->space.dimensions[index];
	const char *label = dimension->values[row->place[index]].label;

	if (dimension->kind == PLOT_PARAMETER)
		return plot_text(layout->figure, "%s=%s", dimension->name,
				 label);
	/* Their units tell a latency from a bandwidth. */
	if (dimension->kind < PLOT_FIGURE || dimension->kind == PLOT_SLOWED ||
	    dimension->attr == PMEMU_DEVICE_A_READ_LATENCY_NS ||
	    !strcmp(dimension->name, "bandwidth"))
		return label;
	return plot_text(layout->figure, "%s %.40s", dimension->words, label);
}

static const char *title_of(const struct layout *layout, u64 mask,
			    const struct plot_row *row)
{
	const char *title = "";
	bool named_native = false;

	for (size_t i = 0; i < layout->space.nr_dimensions; i++) {
		bool is_native = row->place[i] == PLOT_NATIVE;
		const char *label;

		if (!(mask & BIT(i)) || (is_native && named_native))
			continue;
		named_native |= is_native;
		label = is_native ? PMEMU_NATIVE_POINT :
				    label_of(layout, i, row);
		if (*label)
			title = plot_text(layout->figure, "%s%s%s", title,
					  *title ? ", " : "", label);
	}
	return title;
}

static void label_x(const struct layout *layout)
{
	const struct plot_dimension *x =
		&layout->space.dimensions[layout->axes.x];
	struct plot_figure *figure = layout->figure;

	figure->kind = x->is_numeric	      ? PLOT_LINES :
		       x->kind == PLOT_FIGURE ? PLOT_LINES_BY_NAME :
						PLOT_BARS;
	if (x->kind == PLOT_PARAMETER)
		figure->x_label = x->words;
	else if (x->kind == PLOT_FIGURE && x->is_numeric)
		figure->x_label = plot_text(
			figure, "%c%s (%s)", toupper(*x->words), x->words + 1,
			pmemu_kind_of(x->attr)->on_axis.name);
	else if (x->kind >= PLOT_FIGURE)
		figure->x_label = plot_text(figure, "%c%s", toupper(*x->words),
					    x->words + 1);
	figure->x_label = figure->options->x_label ?: figure->x_label ?: "";
}

static bool is_shown(const struct layout *layout, const struct plot_row *row)
{
	return !row->is_native || !layout->figure->options->ratio;
}

static bool is_level(const struct layout *layout, const struct plot_row *row)
{
	return row->place[layout->axes.x] == PLOT_NATIVE &&
	       layout->figure->kind != PLOT_BARS;
}

/* Leaves out the ranks that only hidden rows have, and returns how many remain. */
static size_t close_gaps(struct layout *layout, enum rank rank)
{
	size_t *places = must_allocate(layout->counts[rank], sizeof(*places)),
	       count = 0;

	for (size_t i = 0; i < layout->space.nr_rows; i++) {
		const struct plot_row *row = &layout->space.rows[i];

		places[layout->ranks[rank][i]] |= is_shown(layout, row) &&
						  (rank != TICK ||
						   !is_level(layout, row));
	}
	for (size_t i = 0; i < layout->counts[rank]; i++)
		places[i] = places[i] ? count++ : 0;
	for (size_t i = 0; i < layout->space.nr_rows; i++)
		layout->ranks[rank][i] = places[layout->ranks[rank][i]];
	free(places);
	return count;
}

static void rank_rows(struct layout *layout)
{
	const struct plot_axes *axes = &layout->axes;
	struct plot_space *space = &layout->space;
	const u64 all = axes->panels | axes->series | BIT(axes->x);
	const u64 masks[NR_RANKS] = {
		axes->panels, axes->series, BIT(axes->x), all,
		all & ~(space->of_memory & ~axes->panels)
	};

	for (size_t i = 0; i < space->nr_dimensions; i++)
		if (axes->panels & space->of_memory & BIT(i))
			plot_space_spread_baselines(space, i);
	for (int rank = 0; rank < NR_RANKS; rank++) {
		layout->ranks[rank] = must_allocate(space->nr_rows,
						    sizeof(size_t));
		layout->counts[rank] = plot_space_rank(space, masks[rank],
						       layout->ranks[rank]);
	}
	for (int rank = PANEL; rank <= TICK; rank++)
		layout->counts[rank] = close_gaps(layout, rank);
	layout->cell_rows = must_allocate(layout->counts[CELL], sizeof(size_t));
	for (size_t i = 0; i < space->nr_rows; i++)
		layout->cell_rows[layout->ranks[CELL][i]] = i;
}

static void name_series_and_ticks(const struct layout *layout)
{
	const struct plot_dimension *x =
		&layout->space.dimensions[layout->axes.x];
	struct plot_figure *figure = layout->figure;

	figure->nr_series = layout->counts[SERIES];
	figure->nr_ticks = layout->counts[TICK];
	figure->series = must_allocate(figure->nr_series,
				       sizeof(*figure->series));
	figure->ticks = must_allocate(figure->nr_ticks, sizeof(*figure->ticks));
	for (size_t i = 0; i < layout->space.nr_rows; i++) {
		const struct plot_row *row = &layout->space.rows[i];
		const struct plot_value *value =
			&x->values[row->place[layout->axes.x]];
		struct plot_series *series =
			&figure->series[layout->ranks[SERIES][i]];
		size_t tick = layout->ranks[TICK][i];

		if (!is_shown(layout, row))
			continue;
		if (!is_level(layout, row))
			figure->ticks[tick] = (struct plot_tick){
				x->is_numeric ? value->number : tick,
				*value->label ? value->label : "other"
			};
		if (series->title)
			continue;
		series->title = title_of(layout, layout->axes.series, row);
		series->is_native = row->is_native &&
				    layout->axes.series &
					    layout->space.of_memory;
		series->is_level = is_level(layout, row);
		if (!*series->title && figure->nr_series > 1)
			series->title = "emulated";
	}
}

static unsigned int host_of(const struct layout *layout, const json_t *record)
{
	const char *host = pmemu_result_text(record, "host");

	if (!json_object_get(layout->hosts, host))
		json_object_set_new(
			layout->hosts, host,
			json_integer(json_object_size(layout->hosts)));
	return json_integer_value(json_object_get(layout->hosts, host));
}

static int tally_rows(const struct layout *layout, const char *quantity,
		      struct pmemu_tally *cells, struct pmemu_tally *baselines,
		      struct pmemu_error *err)
{
	for (size_t i = 0; i < layout->space.nr_rows; i++) {
		const struct plot_row *row = &layout->space.rows[i];
		const json_t *value = pmemu_result_quantity(row->record,
							    quantity);
		unsigned int host = host_of(layout, row->record);

		if (json_is_string(value))
			return pmemu_fail(
				err, EINVAL,
				"%s is '%.80s' in a good run; it must be a plain number, with the decimal mark of time_s and no separators",
				quantity, json_string_value(value));
		if (!json_is_number(value))
			continue;
		if (pmemu_tally_add(&cells[layout->ranks[CELL][i]],
				    json_number_value(value), host) ||
		    (row->is_native &&
		     pmemu_tally_add(&baselines[layout->ranks[GROUP][i]],
				     json_number_value(value), host)))
			return pmemu_fail(err, ENOMEM, "out of memory");
	}
	return 0;
}

static const char *y_label_of(struct plot_figure *figure, const char *quantity)
{
	bool is_time = !strcmp(quantity, PMEMU_TIME_NAME);

	if (figure->options->y_label)
		return figure->options->y_label;
	if (figure->options->ratio)
		return plot_text(figure, "%s / native",
				 is_time ? "Run time" : quantity);
	return is_time ? "Run time (s)" : plot_text(figure, "%s", quantity);
}

/* Returns how many of the cell's runs the mark lacks. */
static size_t add_mark(const struct layout *layout, const char *quantity,
		       size_t cell, const struct pmemu_tally *cells,
		       const struct pmemu_tally *baselines)
{
	struct plot_figure *figure = layout->figure;
	size_t row = layout->cell_rows[cell], tick = layout->ranks[TICK][row];
	size_t panel = figure->nr_panels + layout->ranks[PANEL][row];
	const struct pmemu_statistics y =
		figure->options->ratio ?
			pmemu_tally_ratio(
				&cells[cell],
				&baselines[layout->ranks[GROUP][row]]) :
			pmemu_tally_statistics(&cells[cell]);
	bool median = figure->options->median;

	if (!figure->panels[panel].title)
		figure->panels[panel] = (struct plot_panel){
			title_of(layout, layout->axes.panels,
				 &layout->space.rows[row]),
			y_label_of(figure, quantity)
		};
	if (y.count)
		figure->marks[figure->nr_marks++] = (struct plot_mark){
			.panel = panel,
			.series = layout->ranks[SERIES][row],
			.tick = tick,
			.x = figure->ticks[tick].x,
			.y = median ? y.median : y.mean,
			.low = median ? y.least : y.mean - y.margin,
			.high = median ? y.most : y.mean + y.margin,
			.nr_runs = y.count,
		};
	return cells[cell].count - y.count;
}

static int add_quantity(const struct layout *layout, const char *quantity,
			struct pmemu_error *err)
{
	size_t nr_cells = layout->counts[CELL],
	       nr_tallies = nr_cells + layout->counts[GROUP], lacking = 0;
	struct pmemu_tally *tallies = must_allocate(nr_tallies,
						    sizeof(*tallies));
	int status = tally_rows(layout, quantity, tallies, tallies + nr_cells,
				err);

	for (size_t cell = 0; !status && cell < nr_cells; cell++)
		if (is_shown(layout,
			     &layout->space.rows[layout->cell_rows[cell]]))
			lacking += add_mark(layout, quantity, cell, tallies,
					    tallies + nr_cells);
	if (lacking)
		complain(
			"warning: %zu runs have no baseline of %s from their own machine, and are left out",
			lacking, quantity);
	layout->figure->nr_panels += layout->counts[PANEL];
	for (size_t i = 0; i < nr_tallies; i++)
		pmemu_tally_free(&tallies[i]);
	free(tallies);
	return status;
}

/* Their names are its keys. A column of the user's own that has no number is none. */
static json_t *find_quantities(const struct plot_space *space)
{
	json_t *names = json_pack("{sb}", PMEMU_TIME_NAME, true), *value;
	const char *name;

	for (size_t i = 0; i < space->nr_rows; i++)
		json_object_foreach(json_object_get(space->rows[i].record,
						    "metrics"),
				    name, value)
			if (json_is_number(value) ||
			    (json_is_string(value) &&
			     isdigit((u8)*json_string_value(value))))
				json_object_set_new(names, name, json_true());
	return names;
}

static int by_place(const void *a, const void *b)
{
	const struct plot_mark *left = a, *right = b;

	if (left->panel != right->panel)
		return left->panel < right->panel ? -1 : 1;
	if (left->series != right->series)
		return left->series < right->series ? -1 : 1;
	return (left->tick > right->tick) - (left->tick < right->tick);
}

static int add_quantities(const struct layout *layout, json_t *names,
			  struct pmemu_error *err)
{
	struct plot_figure *figure = layout->figure;
	const char *const *chosen = figure->options->y, *name;
	size_t count = 0;
	json_t *unused;

	for (; chosen[count]; count++)
		if (!json_object_get(names, chosen[count]))
			return plot_refuse_name("--y", chosen[count], names,
						err);
	count = count ?: json_object_size(names);
	if (count * layout->counts[PANEL] > MAX_PANELS ||
	    figure->nr_series > MAX_SERIES)
		return pmemu_fail(
			err, E2BIG,
			"that makes %zu panels of %zu series, and the limits are %d and %d; choose fewer with --y or --where",
			count * layout->counts[PANEL], figure->nr_series,
			MAX_PANELS, MAX_SERIES);
	figure->panels = must_allocate(count * layout->counts[PANEL],
				       sizeof(*figure->panels));
	figure->marks = must_allocate(count * layout->counts[CELL],
				      sizeof(*figure->marks));
	for (size_t i = 0; chosen[i]; i++)
		if (add_quantity(layout, chosen[i], err))
			return -1;
	json_object_foreach(names, name, unused)
		if (!*chosen && add_quantity(layout, name, err))
			return -1;
	qsort(figure->marks, figure->nr_marks, sizeof(*figure->marks),
	      by_place);
	if (figure->nr_marks)
		return 0;
	return pmemu_fail(
		err, ENODATA,
		"no good run has both a value and a baseline; leave out --ratio");
}

int plot_lay_out_runs(struct plot_figure *figure, const json_t *records,
		      struct pmemu_error *err)
{
	struct layout layout = { .figure = figure, .hosts = json_object() };
	int status = plot_space_fill(&layout.space, figure, records, err);

	if (!status)
		status = plot_choose_axes(&layout.space, figure->options,
					  &layout.axes, err);
	if (!status) {
		json_t *quantities = find_quantities(&layout.space);

		label_x(&layout);
		rank_rows(&layout);
		name_series_and_ticks(&layout);
		status = add_quantities(&layout, quantities, err);
		json_decref(quantities);
	}
	if (!status && figure->options->notes)
		figure->notes = plot_notes(figure->options, records);
	for (int rank = 0; rank < NR_RANKS; rank++)
		free(layout.ranks[rank]);
	free(layout.cell_rows);
	json_decref(layout.hosts);
	plot_space_free(&layout.space);
	return status;
}
