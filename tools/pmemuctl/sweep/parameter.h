/* SPDX-License-Identifier: GPL-2.0 */
/* The values that --parameter gives a name, and how they get into a command. */
#ifndef PMEMUCTL_SWEEP_PARAMETER_H
#define PMEMUCTL_SWEEP_PARAMETER_H

#include "tools/lib/base/error.h"
#include "tools/lib/base/json.h"
#include "tools/lib/results/columns.h"

#define SWEEP_MAX_VALUES 10000

struct sweep_parameter {
	char name[PMEMU_COLUMN_NAME_MAX + 1];
	/* As it was given. */
	const char *list;
	char **values;
	size_t count;
	/* Each value's index, by the ways in which a file can have it. */
	json_t *indices;
};

/*
 * NAME=LIST, of values and ranges between commas; "\," is a comma. A range is of numbers:
 * FROM..TO, FROM..TO:STEP or FROM..TO:xFACTOR. Free the parameter whether it fails or not.
 */
int sweep_parameter_parse(const char *text, struct sweep_parameter *parameter,
			  struct pmemu_error *err);
void sweep_parameter_free(struct sweep_parameter *parameter);

/* The index of a value as a file has it, which may be as a spreadsheet saved it; or -1. */
int sweep_parameter_find(const struct sweep_parameter *parameter,
			 const char *saved);

/* A list of these ends with a NULL name. */
struct sweep_binding {
	const char *name, *value;
};

/* Both put each value in place of its {name}. The caller frees the result; NULL if memory ran out. */
char *sweep_fill_word(const char *word, const struct sweep_binding *bindings);
/* The shell takes a value as one word and as text, also between the script's own quotes. */
char *sweep_fill_script(const char *script,
			const struct sweep_binding *bindings);

bool sweep_has_place_for(const char *text, const char *name);

#endif
