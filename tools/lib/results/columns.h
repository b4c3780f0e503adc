/* SPDX-License-Identifier: GPL-2.0 */
/* The columns of a sweep's CSV. A run's record is a JSON object with their names as keys. */
#ifndef PMEMU_RESULTS_COLUMNS_H
#define PMEMU_RESULTS_COLUMNS_H

#include <stdbool.h>
#include <stddef.h>

#define PMEMU_COLUMN_NAME_MAX 63
#define PMEMU_MAX_METRICS 8
#define PMEMU_MAX_PARAMETERS 32
#define PMEMU_MAX_COLUMNS (64 + PMEMU_MAX_METRICS + PMEMU_MAX_PARAMETERS)

enum pmemu_cell_type {
	PMEMU_CELL_TEXT,
	PMEMU_CELL_COUNT,
	PMEMU_CELL_REAL,
	PMEMU_CELL_SHARE,
	PMEMU_CELL_FLAG,
	PMEMU_CELL_TIME,
	PMEMU_CELL_SENTENCES,
	PMEMU_CELL_NAMES,
	/* Underscores in the record are spaces in the cell. */
	PMEMU_CELL_FIGURE_NAMES,
	/* These are in the record's objects "metrics" and "parameters". */
	PMEMU_CELL_METRIC,
	PMEMU_CELL_PARAMETER,
};

struct pmemu_column {
	char name[PMEMU_COLUMN_NAME_MAX + 1];
	enum pmemu_cell_type type;
};

struct pmemu_columns {
	size_t count;
	/* The first ones, which the files of every version have. */
	size_t nr_required;
	struct pmemu_column items[PMEMU_MAX_COLUMNS];
};

/* Both lists of names end with NULL, or are NULL. */
struct pmemu_columns pmemu_columns_list(const char *const *metrics,
					const char *const *parameters);

/* In any letter case. */
const struct pmemu_column *pmemu_columns_find(
	const struct pmemu_columns *columns, const char *name);

/* What parts the items of a list in a cell. */
static inline const char *pmemu_cell_separator(enum pmemu_cell_type type)
{
	return type == PMEMU_CELL_SENTENCES ? ". " : ", ";
}

#endif
