// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/config/config.h"

#include <stdlib.h>

#include "tests/unit/unit.h"

#define FAR "devices = { far = { latency = \"300ns\"; }; };\n"
#define RULE(body) FAR "rules = ( { " body " } );"

static struct pmemu_error err;

static int load_bytes(const char *text, size_t size,
		      struct pmemu_config *config)
{
	const char *path = unit_write_bytes("conf", text, size);

	*unit_said = '\0';
	return pmemu_config_load(path, unit_listen, config, &err);
}

static struct pmemu_config load_good(const char *text)
{
	struct pmemu_config config;

	ck_assert_msg(!load_bytes(text, strlen(text), &config), "%s",
		      unit_said);
	return config;
}

TEST(empty_file_gives_the_defaults)
{
	struct pmemu_config config = load_good("");

	ck_assert_uint_eq(config.settings.epoch_max_ns,
			  PMEMU_EPOCH_DEFAULT_MAX_NS);
	ck_assert_uint_eq(config.settings.group, PMEMU_NO_GROUP);
	ck_assert(!config.disable_nmi_watchdog && !config.nr_rules);
	pmemu_config_free(&config);
}

TEST(pasted_blanks_and_old_line_ends_are_read)
{
	struct pmemu_config config = load_good("# old\rgroup\u00a0= \"g\";\r");

	ck_assert_str_eq(config.group, "g");
	pmemu_config_free(&config);
}

TEST(every_key_is_read)
{
	struct pmemu_config config = load_good(
		"rules = ( { unit = \"redis\"; device = \"far\"; },\n"
		"  { cgroup = \"/a\\\\x2db/\"; device = \"far\"; } );\n" FAR
		"group = \"17\"; backend = \"direct\";\n"
		"disable_nmi_watchdog = true;\n"
		"epoch = { min = \"5us\"; max = \"100ms\"; };\n"
		"calibration = { dram_latency = \"90.5ns\"; stall_per_miss = \"60ns\"; };");

	ck_assert_int_eq(pmemu_config_resolve(&config, false, &err), 0);
	ck_assert_uint_eq(config.settings.group, 17);
	ck_assert_uint_eq(config.settings.backend, PMEMU_BACKEND_DIRECT);
	ck_assert(config.disable_nmi_watchdog);
	ck_assert_uint_eq(config.settings.epoch_min_ns, 5000);
	ck_assert_uint_eq(config.settings.epoch_max_ns, 100000000);
	ck_assert_uint_eq(config.overrides.dram_latency_ps, 90500);
	ck_assert_uint_eq(config.overrides.stall_per_miss_ps, 60000);
	ck_assert_str_eq(config.rules[0].unit, "redis.service");
	ck_assert_str_eq(config.rules[1].cgroup, "/a\\x2db");
	ck_assert_uint_eq(config.rules[1].device->device.read_latency_ns, 300);
	pmemu_config_free(&config);
}

TEST(every_key_of_a_device_is_read)
{
	const struct pmemu_device wanted = { .read_latency_ns = 300,
					     .write_latency_ns = 500,
					     .flush_latency_ns = 90,
					     .read_kbps = 2000000,
					     .write_kbps = 1000000,
					     .share = "s",
					     .slow_node = 1,
					     .has_slow_node = true,
					     .kernel_time = true,
					     .name = "a" };
	struct pmemu_config config = load_good(
		"devices = { a = { write_bandwidth = \"1GB/s\"; bandwidth = \"2GB/s\";\n"
		"  read_latency = \"300ns\"; write_latency = \"500ns\"; flush_latency = \"90ns\";\n"
		"  share = \"s\"; slow_node = 1; kernel_time = true; best_effort = true; };\n"
		"  b = { preset = \"a\"; latency = \"none\"; }; };\n"
		"calibration = { dram_latency = \"90ns\"; remote_latency = \"140ns\"; parallelism = 2.5; };");

	ck_assert(pmemu_device_same(&config.devices[0].device, &wanted));
	ck_assert(config.devices[0].best_effort);
	ck_assert_uint_eq(config.devices[1].device.read_latency_ns, 0);
	ck_assert_uint_eq(config.devices[1].device.write_kbps, 1000000);
	ck_assert_uint_eq(
		pmemu_config_overrides(&config, &wanted).dram_latency_ps,
		140000);
	ck_assert_uint_eq(
		pmemu_config_overrides(&config, &wanted).parallelism_pct, 250);
	pmemu_config_free(&config);
}

#define CURVES(list) "devices = { a = { curves = ( " list " ); }; };"
#define FLAT "{ points = [ \"300ns at 1GB/s\" ]; }"

TEST(curves_are_sorted_and_give_the_figures)
{
	struct pmemu_config config = load_good(CURVES(
		"{ reads = \"50%\"; points = [ \"0.9us AT 3 GB/s\" ]; },"
		"{ points = [ \"700ns at 2GB/s\", \"250ns at 0MB/s\" ]; }"));
	const struct pmemu_device wanted = {
		.read_latency_ns = 250,
		.read_kbps = 2000000,
		.write_kbps = 1500000,
		.name = "a",
		.curves = { 2,
			    { { 10000, 2, { { 0, 250 }, { 2000000, 700 } } },
			      { 5000, 1, { { 3000000, 900 } } } } },
	};

	ck_assert(pmemu_device_same(&config.devices[0].device, &wanted));
	pmemu_config_free(&config);
}

static const char *const spellings[] = {
	"\xef\xbb\xbfgroup = \"g\";",
	"# it's \"open\r\ngroup = \"g\"\r\n",
	"group : \"g\" # with no final newline",
	"/* @include \" */ group = \"g\"; // \\x",
};

TEST_ROWS(harmless_spelling_is_read, spellings)
{
	struct pmemu_config config = load_good(spellings[_i]);

	ck_assert_str_eq(config.group, "g");
	pmemu_config_free(&config);
}

static const struct {
	const char *text, *complaint;
} faults[] = {
	{ "\ngrop = \"g\";", ":2: 'grop' is not a key of the top level; did" },
	{ "colour = 1;", "choose from: group, members_kernel_time, backend" },
	{ "group = 17;", "group cannot be the number 17" },
	{ "group = \"\";", "empty" },
	{ "epoch = {};\nepoch = {};", ":2: duplicate" },
	{ "disable_nmi_watchdog = \"false\";", "cannot be the string" },
	{ "backend = \"drect\";", "did you mean 'direct'" },
	{ "epoch = { min = \"4us\"; };", "'4us' is out of range" },
	{ "epoch = { min = \"2ms\"; };", "above max, 1ms" },
	{ "devices = { a = { latency = 300ns; }; };", "double quotes" },
	{ "devices = { a = { latency = \"300\"; }; };", "has no unit" },
	{ "devices = { a = \"300ns\"; };", "a device cannot be the string" },
	{ CURVES("{ points = [ \"300ns 1GB/s\" ]; }"), "is no point" },
	{ CURVES("{ points = [ 300, 1 ]; }"), "each is a string" },
	{ CURVES("{ points = [ \"1GB/s at 300ns\" ]; }"), "'1GB/s" },
	{ CURVES("{ points = [ \"300ns at 9TB/s\" ]; }"), "check its unit" },
	{ CURVES("{ points = [ \"300ns at 1GB/s\", \"299ns at 2GB/s\" ]; }"),
	  "cannot both be" },
	{ CURVES("{ points = [ \"300ns at 1GB/s\", \"400ns at 1GB/s\" ]; }"),
	  "cannot both be" },
	{ CURVES("{ reads = 50; }"), "50% reads has no point" },
	{ CURVES(FLAT "," FLAT), "two curves for 100% reads" },
	{ CURVES(FLAT ", { reads = 0; points = [ \"1us at 17GB/s\" ]; }"),
	  "over 16 times apart" },
	{ CURVES("\"300ns at 1GB/s\""), "a curve cannot be the string" },
	{ "devices = { a = {}; };", "'a' has no latency" },
	{ "devices = { a = { latency = \"1us\"; read_latency = \"1us\"; }; };",
	  "keep one" },
	{ "devices = { a = { bandwidth = \"1Gb/s\"; }; };", "bits" },
	{ "devices = { a = { slow_node = 0.5; }; };", "whole number" },
	{ "devices = { a = { slow_node = 4294967297; }; };",
	  "too many digits" },
	{ "calibration = { parallelism = 0; };", "from 1 to 64" },
	{ "events_dir = \"here\";", "start with /" },
	{ "calibration = { dram_latency = \"1us\"; };\nrules = ( { unit = \"a\"; device = \"cxl-a\"; } );",
	  ":2: device 'cxl-a'" },
	{ "devices = {\n", ":1: the file ends too early" },
	{ FAR "calibration = { dram_latency = \"1us\"; };",
	  ":1: device 'far'" },
	{ "calibration = { dram_latency = \"9ns\"; stall_per_miss = \"10ns\"; };",
	  "above the DRAM latency" },
	{ "rules = {};", "rules cannot be a { } block" },
	{ RULE("device = \"far\";"), "exactly one of" },
	{ RULE("unit = \"a\"; cgroup = \"/a\"; device = \"far\";"),
	  "exactly one of" },
	{ RULE("unit = \"a\";"), "has no device" },
	{ RULE("unit = \"a\"; device = \"fat\";"), "did you mean 'far'" },
	{ RULE("unit = \"a.timer\"; device = \"far\";"), "no processes" },
	{ RULE("cgroup = \"a.service\"; device = \"far\";"), "start with /" },
	{ RULE("cgroup = \"/a \"; device = \"far\";"), "a space at one end" },
	{ RULE("cgroup = \"/caf\xe9\"; device = \"far\";"), "not UTF-8" },
	{ RULE("unit = \"a\"; device = \"far\"; },\n"
	       "{ unit = \"a.service\"; device = \"far\";"),
	  ":3: a.service already has the rule on line 2" },
	/* libconfig alone would misread each of these. */
	{ RULE("unit = \"a\\x2db\"; device = \"far\";"), "single backslash" },
	{ RULE("unit = \"a\" \"b\"; device = \"far\";"), "follows another" },
	{ "\n/* " FAR, ":2: this comment is never closed" },
	{ "\"" FAR, "not closed" },
	{ "@include \"/\"", "@include is not supported" },
};

TEST_ROWS(fault_is_named, faults)
{
	const char *text = faults[_i].text;
	struct pmemu_config config;

	ck_assert_int_eq(load_bytes(text, strlen(text), &config), -1);
	ck_assert_int_eq(err.code, EBADMSG);
	assert_contains(unit_said, faults[_i].complaint);
}

TEST(library_needs_no_presets)
{
	struct pmemu_config config = load_good(
		"calibration = { dram_latency = \"90ns\"; };\n"
		"devices = { mine = { preset = \"cxl-a\"; }; };\n"
		"rules = ( { cgroup = \"/a\"; device = \"cxl-b\"; } );");

	ck_assert_ptr_nonnull(config.presets);
	setenv("PMEMU_CONFIG", config.file.path, 1);
	pmemu_config_free(&config);

	ck_assert_int_eq(pmemu_config_load_machine(unit_listen, &config, &err),
			 0);
	ck_assert_ptr_null(config.presets);
	ck_assert_uint_eq(config.overrides.dram_latency_ps, 90 * PS_PER_NS);
	pmemu_config_free(&config);
}

TEST(nul_does_not_end_the_file)
{
	static const char text[] = "\n\0" FAR;
	struct pmemu_config config;

	ck_assert_int_eq(load_bytes(text, sizeof(text) - 1, &config), -1);
	assert_contains(unit_said, ":2: there is a NUL");
}

TEST_LOOP(devices_are_limited, 2)
{
	char text[PMEMU_CONFIG_MAX_DEVICES * 40] = "devices = {";
	struct pmemu_config config;

	for (int i = 0; i < PMEMU_CONFIG_MAX_DEVICES + _i; i++)
		sprintf(strchr(text, '\0'), "d%d = { latency = \"1us\"; };", i);
	strcat(text, "};");
	ck_assert_int_eq(load_bytes(text, strlen(text), &config), -_i);
	pmemu_config_free(&config);
}
