// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/sweep/metric.h"

#include <errno.h>
#include <stdlib.h>

#include "tests/unit/unit.h"

static const struct {
	const char *metric, *output;
	double value;
	const char *complaint;
} cases[] = {
	{ "a=([0-9.]+) ops", "1 ops\r2 ops\r\nGET: 3.5 ops\ndone\n", 3.5,
	  NULL },
	{ "a=rate=([\\d.e+]+)$", "rate=1.5e+3\r\n", 1500, NULL },
	{ "a=\\d+", "took 42.", 42, NULL },
	{ "a=^GET,([0-9.]+),", "GET,12.5,7\n", 12.5, NULL },
	{ "a=delta (\\S+)", "delta -2\n", -2, NULL },
	{ "a=([0-9]+) ops", "nothing\n", 0, "a: no line" },
	{ "a=([0-9]+) ops", "12,345 ops\n", 0, "only a piece" },
	{ "a=.*([0-9]+) ops", "345 ops\n", 0, "only a piece" },
	{ "a=ops ([0-9]+)", "ops 3.75\n", 0, "only a piece" },
	{ "a=ops ([0-9.]+)", "ops 1.5e+06\n", 0, "only a piece" },
	{ "a=([0-9.]+) ops", "1.5e+06 ops\n", 0, "only a piece" },
	{ "a=([0-9.]+) ops", "2E6 ops\n", 0, "only a piece" },
	{ "a=([0-9.]+) dB", "gain -2.5 dB\n", 0, "only a piece" },
	{ "a=([0-9]+) s", ".50 s\n", 0, "only a piece" },
	{ "a=([0-9]+) s", "run-2 s\n", 2, NULL },
	{ "a=([0-9]+) s", "wait...5 s\n", 5, NULL },
	{ "a=ops -([0-9]+)", "ops -7\n", 7, NULL },
	{ "a=size ([0-9]+)", "size 4entries\n", 4, NULL },
	{ "a=([0-9,]+) ops", "12,345 ops\n", 0, "not a plain number" },
	{ "a=ops (.*)", "ops 1\nops nan\n", 0, "not a plain number" },
	{ "a=(", "\n", 0, "grep -E" },
	{ "a=((((((((((((((((((((((1))))))))))))))))))))))", "1", 0,
	  "20 deep" },
	{ "a=((1{99}){99}){99}", "1", 0, "1000 parts" },
	{ "a=1++++++++++++++++++++++++++++++", "1", 0, "1000 parts" },
	{ "a=(1*)*\\1", "1", 0, "back-reference" },
	{ "a=[](|[:alpha:]]+ (\\d{1,9})", "x(] 12", 12, NULL },
	{ "ops", "\n", 0, "NAME=REGEX" },
	{ "\033=x", "\n", 0, "control character" },
};

TEST_ROWS(metric_is_found_or_refused, cases)
{
	const char *output = cases[_i].output;
	struct pmemu_metric metric;
	struct pmemu_error err;
	double value = 0;
	int status = pmemu_metric_parse(cases[_i].metric, &metric, &err);

	if (!status) {
		status = pmemu_metric_find(&metric, output, strlen(output),
					   &value, &err);
		pmemu_metric_free(&metric);
	}
	ck_assert_int_eq(status, cases[_i].complaint ? -1 : 0);
	if (status)
		assert_contains(err.message, cases[_i].complaint);
	else
		ck_assert_double_eq(value, cases[_i].value);
}

/* A search that starts anew at each of these dots would take half an hour. */
#define NR_DOTS 200000

static const struct {
	const char *metric, *before, *after;
	double value;
	int code;
} long_lines[] = {
	{ "a=([0-9.]+) requests per second", "7 requests per second\n", "\n", 7,
	  0 },
	{ "a=none|([0-9.]+) ops", "", "\n", 0, ENODATA },
	{ "a=^none|ops (\\d+)$", "ops 1\n", " ops 123456789", 123456789, 0 },
	{ "a=([0-9.]+) ops", "1 ops\n", " 2 ops\n", 0, E2BIG },
};

TEST_ROWS(long_line_is_searched_once_or_refused, long_lines)
{
	char *output = malloc(NR_DOTS + 64), *end;
	struct pmemu_error err = {};
	struct pmemu_metric metric;
	double value = 0;

	end = stpcpy(output, long_lines[_i].before);
	memset(end, '.', NR_DOTS);
	end = stpcpy(end + NR_DOTS, long_lines[_i].after);
	ck_assert(!pmemu_metric_parse(long_lines[_i].metric, &metric, &err));
	pmemu_metric_find(&metric, output, end - output, &value, &err);
	ck_assert_int_eq(err.code, long_lines[_i].code);
	ck_assert_double_eq(value, long_lines[_i].value);
	pmemu_metric_free(&metric);
	free(output);
}
