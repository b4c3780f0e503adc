// SPDX-License-Identifier: GPL-2.0
/* The store and the policy on it, with the measurement replaced. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/unit/unit.h"
#include "tools/lib/calibration/calibration.h"
#include "tools/lib/calibration/store.h"
#include "tools/lib/base/text_file.h"
#include "tools/lib/base/tsc.h"

static struct pmemu_host host = {
	.identity.hardware = { "GenuineIntel-6-55-4", "Xeon", 256, 2, 64000,
			       "" },
};
static struct pmemu_node_pair next_pair = {
	.dram_latency_ps = 90000,
	.stall_per_miss_ps = 60000,
	.stream_depth_pct = 1800,
	.stalls_counted = true,
	.huge_pages = true,
};
static struct pmemu_overrides overrides;
static struct pmemu_tuning tuning;
static struct pmemu_profile profile;
static struct pmemu_error err;
static int measurements;
static struct pmemu_order last_order;

/* It gives next_pair's figures for whatever is ordered first. */
static int measure(const struct pmemu_host *on, const struct pmemu_order *order,
		   struct pmemu_profile *result, struct pmemu_error *error)
{
	last_order = *order;
	if (order->stalls == PMEMU_STALLS_REQUIRED && !next_pair.stalls_counted)
		return pmemu_fail(error, EOPNOTSUPP, "no stalls");
	measurements++;
	*result = (struct pmemu_profile){
		.hardware = on->identity.hardware,
		.date = "2026-12-25",
		.interrupt_cost_ns = 700,
		.nr_pairs = 1,
		.pairs = { next_pair },
	};
	result->pairs->cpu_node = order->pairs->cpu;
	result->pairs->memory_node = order->pairs->memory;
	return 0;
}

static struct pmemu_calibrator calibrator = { .host = &host,
					      .measure = measure,
					      .notify = unit_listen };

static int obtain(u32 node)
{
	calibrator.directory = calibrator.directory ?: unit_directory();
	return pmemu_calibration_obtain(&calibrator, node, &overrides, &tuning,
					&err);
}

static bool renew(void)
{
	bool stored;

	calibrator.directory = calibrator.directory ?: unit_directory();
	return !pmemu_calibration_renew(&calibrator, &profile, &stored, &err) &&
	       stored;
}

static void edit_file(const char *old, const char *new)
{
	char text[2048], edited[2 * sizeof(text)];
	const char *at, *path = unit_path(PMEMU_STORE_FILE);

	ck_assert_uint_gt(pmemu_file_start(path, text, sizeof(text)), 0);
	at = strstr(text, old);
	ck_assert_ptr_nonnull(at);
	snprintf(edited, sizeof(edited), "%.*s%s%s", (int)(at - text), text,
		 new, at + strlen(old));
	unit_write(PMEMU_STORE_FILE, edited);
}

TEST(first_use_measures_for_everyone)
{
	struct stat status;

	umask(077);
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_int_eq(measurements, 1);
	ck_assert_uint_eq(tuning.calibration.dram_latency_ps, 90000);
	ck_assert_uint_eq(tuning.calibration.stall_per_miss_ps, 60000);
	ck_assert_uint_eq(tuning.calibration.interrupt_cost_ns, 700);
	ck_assert_str_eq(tuning.calibration_source, "measured 2026-12-25");
	ck_assert_int_eq(stat(unit_path(PMEMU_STORE_FILE), &status), 0);
	ck_assert_uint_eq(status.st_mode & 0777, 0644);
}

TEST(a_locked_directory_holds_nobody_up)
{
	ck_assert_int_eq(flock(open(unit_directory(), O_RDONLY), LOCK_EX), 0);
	ck_assert(renew());
}

TEST(first_use_orders_one_pair_with_a_deadline)
{
	ck_assert_int_eq(obtain(0), 0);
	ck_assert(!last_order.all);
	ck_assert_uint_eq(last_order.pairs->cpu, 0);
	ck_assert_uint_eq(last_order.pairs->memory, pmemu_home_node(0));
	ck_assert_uint_lt(last_order.deadline_ns,
			  pmemu_monotonic_ns() + 10ULL * NS_PER_S);
}

TEST(read_only_stores_nothing)
{
	calibrator.read_only = true;
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_uint_eq(tuning.calibration.dram_latency_ps, 90000);
	ck_assert_int_eq(access(unit_path(PMEMU_STORE_FILE), F_OK), -1);
}

TEST(only_a_real_change_of_machine_is_stale)
{
	obtain(0);
	host.identity.hardware.memory_mib -= 100;
	obtain(0);
	ck_assert_int_eq(measurements, 1);
	host.identity.hardware.memory_mib /= 2;
	obtain(0);
	ck_assert_int_eq(measurements, 2);
	assert_contains(unit_last_said, "the amount of memory has changed");
}

TEST(each_node_has_its_figures_and_keeps_them)
{
	obtain(0);
	next_pair.dram_latency_ps = 140000;
	ck_assert_int_eq(obtain(1), 0);
	ck_assert_uint_eq(tuning.calibration.dram_latency_ps, 140000);
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_uint_eq(tuning.calibration.dram_latency_ps, 90000);
	ck_assert_int_eq(measurements, 2);
}

static const struct {
	const char *old, *new, *reason;
} corruptions[] = {
	{ "]", "", "line" },
	{ "90000", "\"90000\"", "dram_latency_ps" },
	{ "90000", "90.5", "dram_latency_ps" },
	{ "90000", "4295057296", "dram_latency_ps" },
	{ "60000", "0", "stall_per_miss_ps" },
	{ "60000", "670000", "stall per miss of 670ns cannot be true" },
	{ "60000", "6000", "stall per miss of 6ns cannot be true" },
	{ "90000", "9000", "DRAM latency of 9ns cannot be true" },
	{ "90000", "9000000", "DRAM latency of 9us cannot be true" },
	{ "700", "-1", "interrupt_cost_ns" },
	{ "700", "700, \"interrupt_cost_ns\": 1", "duplicate" },
	{ "\"pairs\"", "\"pears\"", "pairs" },
	{ "\"machine\"", "\"host\"", "machine" },
	{ "2026-12-25", "25 December 2026", "measured" },
};

TEST_ROWS(corrupt_file_stays_until_calibrate, corruptions)
{
	obtain(0);
	edit_file(corruptions[_i].old, corruptions[_i].new);
	ck_assert_int_eq(obtain(0), -1);
	assert_contains(err.message, corruptions[_i].reason);
	assert_contains(err.message, "pmemuctl calibrate");
	ck_assert_int_eq(measurements, 1);
	ck_assert(renew());
	ck_assert_int_eq(obtain(0), 0);
}

TEST(newer_format_is_never_replaced)
{
	obtain(0);
	edit_file("\"format\": 1", "\"format\": 2");
	ck_assert(!renew());
	ck_assert_int_eq(obtain(0), -1);
	assert_contains(err.message, "newer pmemu");
	ck_assert_int_eq(measurements, 1);
}

TEST(noisy_latency_serves_only_beside_a_given_one)
{
	next_pair.latency_noise_bp = PMEMU_NOISE_LIMIT_BP + 1;
	ck_assert_int_eq(obtain(0), -1);
	assert_contains(err.message, "5.01%");
	overrides.dram_latency_ps = 80000;
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_uint_eq(tuning.calibration.dram_latency_ps, 80000);
	ck_assert_str_eq(tuning.calibration_source,
			 "--dram-latency, measured 2026-12-25");
	next_pair.stall_noise_bp = PMEMU_NOISE_LIMIT_BP + 1;
	ck_assert_int_eq(obtain(0), -1);
	ck_assert_int_eq(access(unit_path(PMEMU_STORE_FILE), F_OK), -1);
}

TEST(both_figures_need_no_measurement)
{
	overrides = (struct pmemu_overrides){ 80000, 50000, 0, NULL };
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_int_eq(pmemu_calibration_override(&overrides, &tuning, &err),
			 0);
	ck_assert_str_eq(tuning.calibration_source,
			 "--dram-latency, --stall-per-miss");
	overrides.stall_per_miss_ps = 80001;
	ck_assert_int_eq(obtain(0), -1);
	ck_assert_int_eq(measurements, 0);
}

TEST(nowhere_to_store_serves_once)
{
	calibrator.directory = strdupa(unit_path("missing/state"));
	ck_assert_int_eq(obtain(0), 0);
	assert_contains(unit_last_said, "this use only");
	ck_assert(!renew());
}

static void store_with(struct pmemu_node_pair extra)
{
	measure(&host, &(struct pmemu_order){}, &profile, &err);
	extra.stalls_counted = true;
	profile.pairs[profile.nr_pairs++] = extra;
	profile.e_core_interrupt_cost_ns = 900;
	ck_assert_int_eq(pmemu_store_save(unit_directory(), &profile, &err), 0);
}

TEST(e_cores_get_their_own_figures)
{
	store_with(
		(struct pmemu_node_pair){ .dram_latency_ps = 80000,
					  .stall_per_miss_ps = 75000,
					  .core_type = PMEMU_CORE_EFFICIENT });
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_uint_eq(tuning.calibration.stall_per_miss_ps, 60000);
	ck_assert_uint_eq(tuning.e_core_calibration.stall_per_miss_ps, 75000);
	ck_assert_uint_eq(tuning.e_core_calibration.interrupt_cost_ns, 900);
}

TEST_LOOP(slow_node_is_seen_from_the_other_socket, 2)
{
	store_with((struct pmemu_node_pair){ .memory_node = 1,
					     .dram_latency_ps = 140000,
					     .stall_per_miss_ps = 110000 });
	tuning.device = (struct pmemu_device){ .has_slow_node = true,
					       .slow_node = 1 };
	ck_assert_int_eq(obtain(_i), 0);
	ck_assert_uint_eq(tuning.calibration.dram_latency_ps, 140000);
	ck_assert_uint_eq(tuning.calibration.stall_per_miss_ps, 110000);
}

/* As pmemu 0.1.0 stored it in the lab. */
static const char old_file[] =
	"{\n"
	"  \"format\": 1,\n"
	"  \"measured\": \"2026-12-30\",\n"
	"  \"machine\": {\n"
	"    \"cpu\": \"GenuineIntel-6-55-4\",\n"
	"    \"brand\": \"pmemu lab (skx)\",\n"
	"    \"cache_kib\": 256,\n"
	"    \"nodes\": 1,\n"
	"    \"memory_mib\": 960,\n"
	"    \"machine_id_hash\": \"752a85f993ea4b3abef997b70efddaaa\"\n"
	"  },\n"
	"  \"interrupt_cost_ns\": 7616,\n"
	"  \"e_core_interrupt_cost_ns\": 0,\n"
	"  \"pairs\": [\n"
	"    {\n"
	"      \"cpu_node\": 0,\n"
	"      \"memory_node\": 0,\n"
	"      \"dram_latency_ps\": 108779,\n"
	"      \"stall_per_miss_ps\": 67119,\n"
	"      \"latency_noise_bp\": 267,\n"
	"      \"stall_noise_bp\": 0,\n"
	"      \"huge_pages\": true,\n"
	"      \"e_core\": false\n"
	"    }\n"
	"  ]\n"
	"}\n";

TEST(file_of_the_first_release_serves)
{
	unit_write(PMEMU_STORE_FILE, old_file);
	ck_assert_int_eq(pmemu_store_load(unit_directory(), &profile, &err), 0);
	host.identity.hardware = profile.hardware;
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_uint_eq(tuning.calibration.constants.stream_depth_pct, 1800);
	ck_assert_str_eq(tuning.calibration_source, "measured 2026-12-30");
	ck_assert_uint_eq(tuning.calibration.dram_latency_ps, 108779);
	ck_assert_uint_eq(tuning.calibration.stall_per_miss_ps, 67119);
	ck_assert_uint_eq(tuning.calibration.interrupt_cost_ns, 7616);
}

TEST(file_without_core_types_loads)
{
	ck_assert_int_eq(obtain(0), 0);
	edit_file("\"e_core_interrupt_cost_ns\": 0,", "");
	edit_file(",\n      \"e_core\": false", "");
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_int_eq(measurements, 1);
	ck_assert_uint_eq(tuning.e_core_calibration.dram_latency_ps, 0);
}

static void store_without_stalls(void)
{
	next_pair.stalls_counted = false;
	next_pair.stall_per_miss_ps = next_pair.dram_latency_ps;
	ck_assert_int_eq(obtain(0), 0);
}

TEST(calibration_without_stalls_serves_while_there_are_none)
{
	store_without_stalls();
	*unit_said = '\0';
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_int_eq(measurements, 1);
	ck_assert_str_eq(unit_said, "");
}

/* The second time without the key, which 0.1.0 lacked. */
TEST_LOOP(latency_is_never_taken_for_a_stall, 2)
{
	store_without_stalls();
	if (_i)
		edit_file("\"stalls_counted\": false,", "");
	next_pair.stalls_counted = true;
	next_pair.stall_per_miss_ps = 60000;
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_uint_eq(tuning.calibration.stall_per_miss_ps, 60000);
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_int_eq(measurements, 2);
}

TEST(given_latency_below_the_stored_stall_is_refused)
{
	overrides.dram_latency_ps = 50000;
	ck_assert_int_eq(obtain(0), -1);
	assert_contains(err.message, "60ns is above the DRAM latency, 50ns");
	overrides.stall_per_miss_ps = 40000;
	ck_assert_int_eq(obtain(0), 0);
}

TEST(advice_names_no_option)
{
	next_pair.latency_noise_bp = PMEMU_NOISE_LIMIT_BP + 1;
	ck_assert_int_eq(obtain(0), -1);
	assert_contains(err.message, "config file");
	ck_assert_ptr_null(strstr(err.message, "--"));
	ck_assert(!renew());
	ck_assert_ptr_null(strstr(err.message, "config file"));
}

TEST(counting_misses_needs_only_the_latency)
{
	calibrator.model = PMEMU_MODEL_MISSES;
	overrides = (struct pmemu_overrides){ .dram_latency_ps = 120000,
					      .parallelism_pct = 200 };
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_int_eq(measurements, 0);
	ck_assert_uint_eq(tuning.calibration.stall_per_miss_ps, 120000);
	ck_assert_uint_eq(tuning.calibration.parallelism_pct, 200);
}

TEST(an_older_file_gains_a_depth_and_keeps_its_figures)
{
	ck_assert(renew());
	edit_file("\"stream_depth_pct\": 1800,", "");
	next_pair.dram_latency_ps = 95000;
	calibrator.read_only = true;
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_uint_eq(tuning.calibration.constants.stream_depth_pct, 0);

	calibrator.read_only = false;
	for (int use = 0; use < 2; use++) {
		ck_assert_int_eq(obtain(0), 0);
		ck_assert_int_eq(measurements, 2);
		ck_assert_uint_eq(tuning.calibration.dram_latency_ps, 90000);
		ck_assert_uint_eq(tuning.calibration.constants.stream_depth_pct,
				  1800);
	}
}

TEST(loads_that_stall_in_full_are_no_stream)
{
	next_pair.stream_depth_pct = 100;
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_uint_eq(tuning.calibration.constants.stream_depth_pct, 0);
}

TEST(a_fit_lasts_as_long_as_the_machine)
{
	const struct pmemu_constants fitted = { 2500, 300, 0 };

	ck_assert(renew());
	profile.fit = (struct pmemu_fit){ fitted, 1, 200, 300 };
	ck_assert_int_eq(pmemu_store_save(unit_directory(), &profile, &err), 0);
	ck_assert(renew());
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_mem_eq(&tuning.calibration.constants, &fitted,
			 sizeof(fitted));

	edit_file("\"late_gain_pct\": 300", "\"late_gain_pct\": 0");
	ck_assert_int_eq(obtain(0), -1);
	assert_contains(err.message, "late_gain_pct");
	edit_file("\"late_gain_pct\": 0", "\"late_gain_pct\": 300");
	host.identity.hardware.memory_mib /= 2;
	ck_assert_int_eq(obtain(0), 0);
	ck_assert_uint_eq(tuning.calibration.constants.late_gain_pct, 0);
}
