/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which runs differ. Runs that differ in none are repeats of one point. */
#ifndef PMEMUCTL_PLOT_DIMENSION_H
#define PMEMUCTL_PLOT_DIMENSION_H

#include "tools/lib/device/setting.h"
#include "tools/pmemuctl/plot/figure.h"

#define PLOT_MAX_DIMENSIONS 64
/* In a dimension of the memory, a baseline has this place. The values follow it. */
#define PLOT_NATIVE 0

struct plot_value {
	const char *key, *label;
	/* NAN if it has no place on a scale. */
	double number;
	double order;
};

struct plot_dimension {
	enum {
		PLOT_COMMAND,
		PLOT_PARAMETER,
		/* The rest are the memory's. */
		PLOT_DEVICE,
		PLOT_FIGURE,
		PLOT_METHOD,
		/* Has one value, and so only tells the baselines from the rest. */
		PLOT_SLOWED,
	} kind;
	/* For options; and for people, in lower case but for a parameter's. */
	const char *name, *words;
	enum pmemu_device_attr attr;
	/* From 1 to count. */
	struct plot_value *values;
	size_t count;
	bool is_numeric;
	/* Its values part the runs even where other dimensions already do. */
	bool always_parts;
};

/* A good run, and its place in each dimension. */
struct plot_row {
	const json_t *record;
	bool is_native;
	u32 place[PLOT_MAX_DIMENSIONS];
};

/* A set of dimensions is a mask of BIT()s. */
struct plot_space {
	struct plot_dimension dimensions[PLOT_MAX_DIMENSIONS];
	size_t nr_dimensions;
	/* Without those that follow from others, as a preset's figures do from its name. */
	u64 in_use;
	u64 of_memory;
	struct plot_row *rows;
	size_t nr_rows;
};

int plot_space_fill(struct plot_space *space, struct plot_figure *figure,
		    const json_t *records, struct pmemu_error *err);
void plot_space_free(struct plot_space *space);

/* Numbers the rows' distinct places in those dimensions, in order. @ranks may be NULL. */
size_t plot_space_rank(const struct plot_space *space, u64 mask, size_t *ranks);

/* Gives each value of that dimension of the memory a copy of every baseline. */
void plot_space_spread_baselines(struct plot_space *space, size_t dimension);

#endif
