// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/plot/axes.h"

#include <errno.h>
#include <string.h>

/* More than this are hard to tell apart in a column's width. */
#define LEGIBLE_SERIES 6

/* As in a file's column, an option or the config file. */
static bool is_named(const struct plot_dimension *dimension, const char *word)
{
	char *name = strdupa(word), *dash = name;

	if (dimension->kind == PLOT_PARAMETER)
		return !strcmp(word, dimension->name);
	while ((dash = strchr(dash, '-')))
		*dash = '_';
	if (dimension->attr == PMEMU_DEVICE_A_READ_LATENCY_NS &&
	    !strcmp(name, "latency"))
		return true;
	return !strcmp(name, dimension->name) ||
	       (dimension->attr &&
		!strcmp(name, pmemu_figure_column(dimension->attr).text));
}

/* @taken has those that other options have named. */
static int find(const struct plot_space *space, const char *option,
		const char *name, u64 *taken, u64 *mask,
		struct pmemu_error *err)
{
	json_t *names = json_object();
	size_t i;

	for (i = 0; i < space->nr_dimensions; i++) {
		const struct plot_dimension *dimension = &space->dimensions[i];

		if (*taken & BIT(i) || (!(space->in_use & BIT(i)) &&
					dimension->kind > PLOT_PARAMETER))
			continue;
		if (is_named(dimension, name))
			break;
		json_object_set_new(names, dimension->name, json_true());
	}
	if (i == space->nr_dimensions)
		plot_refuse_name(option, name, names, err);
	json_decref(names);
	if (i == space->nr_dimensions)
		return -1;
	*taken |= BIT(i);
	*mask |= BIT(i);
	return 0;
}

/* Numbers make lines, and a parameter is what most papers put along them. */
static size_t fitness_for_x(const struct plot_dimension *dimension)
{
	if (dimension->kind == PLOT_PARAMETER && dimension->is_numeric)
		return 4 + dimension->count;
	if (dimension->kind == PLOT_FIGURE)
		return 4;
	if (dimension->kind < PLOT_DEVICE)
		return 3;
	return dimension->kind == PLOT_DEVICE ? 2 : 1;
}

static u64 fittest_for_x(const struct plot_space *space, u64 mask)
{
	size_t most = 0;
	u64 found = 0;

	for (size_t i = 0; i < space->nr_dimensions; i++)
		if (mask & BIT(i) &&
		    fitness_for_x(&space->dimensions[i]) > most) {
			most = fitness_for_x(&space->dimensions[i]);
			found = BIT(i);
		}
	return found;
}

int plot_choose_axes(const struct plot_space *space,
		     const struct plot_options *options, struct plot_axes *axes,
		     struct pmemu_error *err)
{
	u64 taken = 0, x = 0, rest;

	*axes = (struct plot_axes){};
	if (options->x && find(space, "--x", options->x, &taken, &x, err))
		return -1;
	for (const char *const *name = options->series; *name; name++)
		if (find(space, "--series", *name, &taken, &axes->series, err))
			return -1;
	for (const char *const *name = options->panels; *name; name++)
		if (find(space, "--panels", *name, &taken, &axes->panels, err))
			return -1;
	x = x ?: fittest_for_x(space, space->in_use & ~taken);
	if (!x)
		return pmemu_fail(
			err, EINVAL,
			"nothing is left for the x axis; leave out --series or --panels");
	axes->x = __builtin_ctzll(x);
	rest = space->in_use & ~taken & ~x;

	for (size_t i = 0; i < space->nr_dimensions; i++) {
		bool is_crowded;

		if (!(rest & BIT(i)) || space->dimensions[i].count < 2 ||
		    *options->panels)
			continue;
		is_crowded = !(space->of_memory & BIT(i)) && rest & ~BIT(i) &&
			     plot_space_rank(space, rest, NULL) >
				     LEGIBLE_SERIES &&
			     plot_space_rank(space, rest & ~BIT(i), NULL) > 2;
		if (*options->series || is_crowded) {
			axes->panels |= BIT(i);
			rest &= ~BIT(i);
		}
	}
	axes->series |= rest;
	if (!(space->of_memory & axes->series) &&
	    (!(space->of_memory & x) ||
	     space->dimensions[axes->x].kind == PLOT_FIGURE))
		axes->series |= BIT(space->nr_dimensions - 1);
	return 0;
}
