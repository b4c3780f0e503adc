/* SPDX-License-Identifier: GPL-2.0 */
/* The expressions of perf's metrics (MetricExpr), as trees. */
#ifndef PMEMU_FORMULA_H
#define PMEMU_FORMULA_H

#include "tools/lib/base/error.h"
#include "types.h"

#define PMEMU_FORMULA_MAX_LENGTH 16384
#define PMEMU_FORMULA_MAX_NESTING 100

/* An operator's value is its own character: + - * / % < > & | ^ */
enum pmemu_formula_op {
	PMEMU_FORMULA_NUMBER = 256,
	/* Of an event or a metric, or a #literal. Binding replaces it. */
	PMEMU_FORMULA_NAME,
	PMEMU_FORMULA_HAS_EVENT,
	PMEMU_FORMULA_COUNT,
	PMEMU_FORMULA_SOURCE_COUNT,
	PMEMU_FORMULA_SECONDS,
	PMEMU_FORMULA_TSC_TICKS,
	PMEMU_FORMULA_MIN,
	PMEMU_FORMULA_MAX,
	PMEMU_FORMULA_RATIO,
	/* arg[0] if arg[1] else arg[2] */
	PMEMU_FORMULA_IF,
};

struct pmemu_formula {
	int op;
	double number;
	/* A count's place in struct pmemu_event_counts. */
	size_t event;
	/* With perf's escapes undone: "cpu/NAME,cmask=1/". */
	char *name;
	struct pmemu_formula *arg[3];
};

/* What was counted over some time. Arrays go by event. */
struct pmemu_event_counts {
	const double *counts;
	/* How many boxes each count is the sum of. NULL for one each. */
	const u32 *nr_boxes;
	double seconds;
	/* Ticks of the time stamp counter in those seconds. */
	double tsc_ticks;
};

/* Returns a bound formula for a name; fails with ENOENT for an unknown one. */
typedef struct pmemu_formula *pmemu_binder(void *context, const char *name,
					   struct pmemu_error *err);

struct pmemu_formula *pmemu_formula_parse(const char *text,
					  struct pmemu_error *err);

/* Takes over a and b, which may be NULL, even if it fails. */
struct pmemu_formula *pmemu_formula_new(int op, struct pmemu_formula *a,
					struct pmemu_formula *b,
					struct pmemu_error *err);
void pmemu_formula_free(struct pmemu_formula *formula);

/*
 * Replaces the names. A branch that a constant condition rules out is dropped
 * unseen, so that its events take no counter.
 */
int pmemu_formula_bind(struct pmemu_formula **formula, pmemu_binder *binder,
		       void *context, struct pmemu_error *err);

/* These two take a bound formula. NAN where it divides by zero. */
double pmemu_formula_value(const struct pmemu_formula *formula,
			   const struct pmemu_event_counts *counts);
/* Adds to uses[i] for each time that it needs count i. True for a plain sum. */
bool pmemu_formula_uses(const struct pmemu_formula *formula, u32 *uses);

#endif
