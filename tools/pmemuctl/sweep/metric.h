/* SPDX-License-Identifier: GPL-2.0 */
/* A figure that a program prints, found by a regular expression. */
#ifndef PMEMUCTL_SWEEP_METRIC_H
#define PMEMUCTL_SWEEP_METRIC_H

#include <regex.h>
#include <stddef.h>

#include "tools/lib/base/error.h"

#define PMEMU_METRIC_NAME_MAX 63
/* Of a pattern, with what + and {} repeat written out. */
#define PMEMU_METRIC_PATTERN_MAX 1000

struct pmemu_metric {
	char name[PMEMU_METRIC_NAME_MAX + 1];
	/* The caller's NAME=REGEX. */
	const char *text;
	regex_t pattern;
	/* Tells in one pass whether a line matches, but not where. */
	regex_t sieve;
};

/* NAME=REGEX, in POSIX's extended syntax with \d for a digit. */
int pmemu_metric_parse(const char *text, struct pmemu_metric *metric,
		       struct pmemu_error *err);
void pmemu_metric_free(struct pmemu_metric *metric);

/*
 * Takes the first group, or else the whole match, on the last line of output
 * that matches. A carriage return ends a line too, as progress meters have it.
 * The error is ENODATA if no line matches.
 */
int pmemu_metric_find(const struct pmemu_metric *metric, const char *output,
		      size_t size, double *value, struct pmemu_error *err);

#endif
