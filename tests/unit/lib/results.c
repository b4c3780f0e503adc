// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/results/results.h"

#include <math.h>
#include <stdlib.h>

#include "tests/unit/unit.h"
#include "tools/lib/results/statistics.h"

static struct pmemu_results results;
static struct pmemu_error err;

static int parse(const char *text)
{
	char *copy = strdup(text);
	int status = pmemu_results_parse_csv(copy, &results, &err);

	free(copy);
	return status;
}

static const char *const saved[] = {
	"point,status,time_s,CPU,cpu,sweep_parameters,n\n300ns,ok,1.5,2.25,x,n,0.5\n",
	"My runs\r\n\r\nPoint, Status ,TIME_S,CPU,cpu,sweep_parameters,n,,\r\n,,,\r\n300ns,OK,1.5,2.25,x,n,0.5,,",
	"sep=;\npoint;status;time_s;CPU;cpu;sweep_parameters;n\n300ns;ok;1,5;2,25;x;n;0,5\n",
	"point,status,time_s,CPU,cpu,sweep_parameters,n\r300ns,ok,\"1,5\",\"2,25\",x,n,\"0,5\"\r",
	"n\tsweep_parameters\tcpu\tCPU\ttime_s\tstatus\tpoint\n0.5\tn\tx\t2.25E+00\t1.5\tok\t\"300ns\"\n",
	"status,time_s\npoint,status,time_s,CPU,cpu,sweep_parameters,n\n300ns,ok,1.5,2.25,x,n,0.5\n300ns,ok,\"1",
};

TEST_ROWS(csv_is_read_as_spreadsheets_save_it, saved)
{
	const json_t *record;

	ck_assert_msg(!parse(saved[_i]), "%s", err.message);
	ck_assert_uint_eq(json_array_size(results.records), 1);
	record = json_array_get(results.records, 0);
	ck_assert(pmemu_result_is_good(record));
	ck_assert_str_eq(pmemu_result_text(record, "point"), "300ns");
	ck_assert_str_eq(pmemu_result_text(record, "cpu"), "x");
	ck_assert_double_eq(pmemu_result_number(record, "time_s"), 1.5);
	ck_assert_double_eq(
		json_number_value(pmemu_result_quantity(record, "CPU")), 2.25);
	ck_assert_uint_eq(json_object_size(json_object_get(record, "metrics")),
			  1);
	ck_assert_str_eq(
		pmemu_result_text(json_object_get(record, "parameters"), "n"),
		"0.5");
	pmemu_results_free(&results);
}

static const struct {
	const char *text, *complaint;
} damaged[] = {
	{ "a,b\n1,2\n", "no heading" },
	{ "status,time_s,time_s\n", "twice" },
	{ "status,time_s\nok\nok,1\n", "line 2: the row is cut short" },
	{ "status,time_s\nok,1,2\n", "in no column" },
	{ "status;time_s\nok;1.5\nok;2,5\n", "line 3: time_s is '2,5'" },
	{ "status;time_s;delay_ns\nok;1,5;1.234\n", "decimal comma" },
	{ "status,time_s\nok,\"1,234.5\"\n", "no separators" },
	{ "status,time_s\nok,0x10\n", "plain number" },
};

TEST_ROWS(unclear_csv_is_refused, damaged)
{
	ck_assert(parse(damaged[_i].text));
	assert_contains(err.message, damaged[_i].complaint);
	pmemu_results_free(&results);
}

/* From a table of Student's t, at 97.5%. */
static const struct {
	size_t count;
	double t;
} quantiles[] = { { 2, 12.706 }, { 4, 3.182 },	{ 5, 2.776 },
		  { 6, 2.571 },	 { 11, 2.228 }, { 121, 1.980 } };

TEST_ROWS(margin_is_students, quantiles)
{
	size_t count = quantiles[_i].count;
	struct pmemu_statistics got;
	struct pmemu_tally tally = {};

	for (size_t i = count; i; i--)
		ck_assert(!pmemu_tally_add(&tally, 1e9 + i, 0));
	got = pmemu_tally_statistics(&tally);
	ck_assert_double_eq(got.median, 1e9 + (count + 1) / 2.0);
	ck_assert_double_eq_tol(got.mean, got.median, 1e-5);
	ck_assert_double_eq(got.most - got.least, count - 1);
	/* The variance of 1 to n is n (n + 1) / 12. */
	ck_assert_double_eq_tol(got.margin / sqrt((count + 1) / 12.0),
				quantiles[_i].t, 0.003);
	pmemu_tally_free(&tally);
}

TEST(run_is_compared_with_its_own_hosts_baseline)
{
	struct pmemu_tally slowed = {}, native = {};
	struct pmemu_statistics ratio;

	pmemu_tally_add(&native, 1, 0);
	pmemu_tally_add(&native, 10, 1);
	pmemu_tally_add(&slowed, 20, 1);
	pmemu_tally_add(&slowed, 20, 1);
	pmemu_tally_add(&slowed, 2, 0);
	pmemu_tally_add(&slowed, 500, 2);
	ratio = pmemu_tally_ratio(&slowed, &native);
	ck_assert_uint_eq(ratio.count, 3);
	ck_assert(ratio.median == 2 && ratio.mean == 2 && ratio.margin == 0);
	pmemu_tally_free(&slowed);
	pmemu_tally_free(&native);
}

TEST(ratio_has_the_baselines_uncertainty)
{
	struct pmemu_tally slowed = {}, native = {};

	for (int i = 0; i < 3; i++) {
		pmemu_tally_add(&native, 9 + i, 0);
		pmemu_tally_add(&slowed, 20, 0);
	}
	ck_assert_double_eq_tol(pmemu_tally_ratio(&slowed, &native).margin,
				2 * 4.303 / sqrt(3) / 10, 1e-3);
	pmemu_tally_free(&slowed);
	pmemu_tally_free(&native);
}
