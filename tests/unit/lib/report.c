// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "tests/unit/unit.h"
#include "tools/lib/report/findings.h"
#include "tools/lib/report/report.h"

static const struct pmemu_host host = { .identity.kernel = "6.1.0" };

static struct pmemu_target_info target = {
	.selector = { .id = 3, .pid = 12 },
	.comm = "a\033\xff",
	.tuning.device.read_latency_ns = 300,
	.model = PMEMU_MODEL_STALLS,
	.threads = 2,
	.threads_seen = 5,
	.accounts = { .computed_ns = 10,
		      .paid_ns = 4,
		      .credited_ns = 3,
		      .owed_ns = 2,
		      .dropped_ns = 1,
		      .epochs = 9,
		      .user_ns = 900,
		      .kernel_ns = 100 },
};

/* The member's JSON text, until the next call. */
static const char *member(const char *key)
{
	json_t *json = pmemu_report_json(&host, &target, NULL);
	static char text[1024];

	memset(text, 0, sizeof(text));
	json_dumpb(json_object_get(json, key), text, sizeof(text) - 1,
		   JSON_ENCODE_ANY);
	json_decref(json);
	return text;
}

static const struct {
	const char *key, *value;
} members[] = {
	{ "id", "3" },
	{ "pid", "12" },
	{ "comm", "\"a\\\\x1b\\\\xff\"" },
	{ "read_latency_ns", "300" },
	{ "model", "\"stalls\"" },
	{ "threads", "2" },
	{ "epochs", "9" },
	{ "mean_epoch_ns", "100" },
	{ "computed_ns", "10" },
	{ "paid_ns", "4" },
	{ "credited_ns", "3" },
	{ "owed_ns", "2" },
	{ "dropped_ns", "1" },
	{ "degraded", "null" },
	{ "warnings", "[]" },
	{ "kernel", "\"6.1.0\"" },
};

TEST_ROWS(json_has_member, members)
{
	ck_assert_str_eq(member(members[_i].key), members[_i].value);
}

TEST(stopped_cgroup_has_no_pid_and_all_its_threads)
{
	target.selector = (struct pmemu_selector){ .id = 3, .cgroup = "/a" };
	target.state = PMEMU_TARGET_STOPPED;
	ck_assert_str_eq(member("pid"), "null");
	ck_assert_str_eq(member("threads"), "5");
}

TEST(kernel_time_above_a_tenth_is_a_warning)
{
	target.accounts.kernel_ns++;
	assert_contains(member("warnings"), "in the kernel");
}

TEST(no_time_is_no_share)
{
	target.accounts = (struct pmemu_accounts_info){};
	ck_assert_str_eq(member("kernel_share"), "0.0");
}

TEST(text_shows_the_debt_and_the_fault)
{
	char text[2048] = {};
	FILE *out = fmemopen(text, sizeof(text), "w");

	strcpy(target.degraded, "a thread was missed");
	pmemu_report_target(out, &target);
	fclose(out);
	assert_contains(text, "pid 12 (a\\x1b\\xff)");
	assert_contains(
		text,
		"10ns computed = 4ns paid + 3ns credited + 2ns owed + 1ns dropped");
	assert_contains(text, "a thread was missed");
}

TEST(shares_add_up_to_the_delay)
{
	target.accounts.write_latency_delay_ns = 1;
	target.accounts.read_bandwidth_delay_ns = 2;
	target.accounts.kernel_delay_ns = 3;
	ck_assert_str_eq(member("read_latency_delay_ns"), "4");
	ck_assert_str_eq(member("read_bandwidth_delay_ns"), "2");
}

TEST(a_coarse_model_is_called_that)
{
	target.notes = BIT(PMEMU_NOTE_COARSE);
	ck_assert_str_eq(member("coarse"), "true");
	assert_contains(member("notes"), "coarse");
}

TEST_LOOP(each_note_has_words, PMEMU_NR_NOTES + 1)
{
	target.notes = BIT(_i);
	ck_assert_str_ne(member("notes"), "[]");
}

TEST(what_is_left_out_is_listed)
{
	target.left_out = BIT(PMEMU_DEVICE_A_WRITE_KBPS);
	ck_assert_str_eq(member("left_out"), "[\"write_bandwidth\"]");
}

/* Of 10,000 misses in 2 ms, so many came from a node that is slowed by 200 ns. */
static const struct {
	u64 slow_misses, flushed_lines;
	const char *warnings;
} placements[] = {
	{ 0, 0, "numactl --membind 1" },
	{ 30, 0, "nearly nothing was slow" },
	{ 30, 5000, "create the pool anew there" },
	{ 3000, 5000, "[]" },
};

TEST_ROWS(slow_node_that_is_hardly_used_is_a_warning, placements)
{
	target.state = PMEMU_TARGET_ENDED;
	target.tuning.device.has_slow_node = true;
	target.tuning.device.slow_node = 1;
	target.tuning.calibration.dram_latency_ps = 100 * PS_PER_NS;
	target.tuning.calibration.stall_per_miss_ps = 70 * PS_PER_NS;
	target.accounts = (struct pmemu_accounts_info){
		.user_ns = 2000000,
		.load_stall_ns = 10000 * 70,
		.computed_ns = placements[_i].slow_misses * 200,
		.flushed_lines = placements[_i].flushed_lines,
	};
	assert_contains(member("warnings"), placements[_i].warnings);
}

/* A chase that fetches 10,000 lines in each millisecond, and writes back a share. */
static const struct {
	u32 ms, written_pct, write_latency_ns, write_kbps;
	bool flawed;
} first_writes[] = {
	{ 4, 0, 500, 0, true },	      { 4, 0, 0, 100000, true },
	{ 4, 0, 0, 10000000, false }, { 4, 0, 102, 0, false },
	{ 40, 80, 500, 0, true },     { 40, 0, 500, 0, false },
	{ 1000, 99, 500, 0, false },
};

TEST_ROWS(run_too_short_for_the_uncore_is_flawed, first_writes)
{
	u64 lines = first_writes[_i].ms * 10000;
	u64 written = lines * first_writes[_i].written_pct / 100;

	target.state = PMEMU_TARGET_ENDED;
	target.tuning.device = (struct pmemu_device){
		.write_latency_ns = first_writes[_i].write_latency_ns,
		.write_kbps = first_writes[_i].write_kbps,
	};
	target.tuning.calibration.dram_latency_ps = 100 * PS_PER_NS;
	target.accounts = (struct pmemu_accounts_info){
		.user_ns = lines * 100,
		.read_lines = lines,
		.written_lines = written,
		.computed_ns = written * 400,
	};
	ck_assert_ptr_null(pmemu_run_flaw(&target));
	target.notes = BIT(PMEMU_NOTE_WRITES_OF_SOCKET);
	ck_assert_int_eq(!!pmemu_run_flaw(&target), first_writes[_i].flawed);
	assert_contains(member("warnings"),
			first_writes[_i].flawed ? "too short" : "[]");
}

TEST_LOOP(each_touch_has_words, PMEMU_NR_TOUCHES + 1)
{
	target.state = PMEMU_TARGET_ENDED;
	target.touches = BIT(_i);
	/* A resume changes something only after a pause. */
	if (_i == PMEMU_TOUCH_RESUMED || _i == PMEMU_TOUCH_RESUMED_ITSELF)
		target.touches |= BIT(PMEMU_TOUCH_BEGAN_PAUSED);
	ck_assert(strcmp(member("notes"), "[]") != 0 ||
		  strcmp(member("warnings"), "[]") != 0);
}
