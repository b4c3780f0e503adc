// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/device/setting.h"

#include "tests/unit/unit.h"
#include "tools/pmemuctl/sweep/series.h"

#define LATENCY PMEMU_DEVICE_A_READ_LATENCY_NS
#define BANDWIDTH PMEMU_DEVICE_A_READ_KBPS

static struct pmemu_error err;

static const struct {
	const char *text;
	u32 kbps;
} bandwidths[] = {
	{ "6.6GB/s", 6600000 },	   { "500MiB/s", 524288 },
	{ " 1 gB / S ", 1000000 }, { "2\u00a0GiB/s", 2147484 },
	{ "1000KB/s", 1000 },	   { "4TB/s", 4000000000 },
	{ "Unlimited", 0 },	   { "none", 0 },
};

TEST_ROWS(bandwidth_is_read, bandwidths)
{
	u32 kbps = 1;

	ck_assert_int_eq(pmemu_figure_parse(BANDWIDTH, bandwidths[_i].text,
					    &kbps, &err),
			 0);
	ck_assert_uint_eq(kbps, bandwidths[_i].kbps);
}

static const struct {
	const char *text, *complaint;
} bad_bandwidths[] = {
	{ "6600", "no unit" },
	{ "6Gb/s", "bits" },
	{ "6gb/s", "bits" },
	{ "6Gbps", "bits" },
	{ "6GBps", "no unit of bandwidth" },
	{ "6GB", "no unit of bandwidth" },
	{ "6G/s", "no unit of bandwidth" },
	{ "6,6GB/s", "comma" },
	{ "-1GB/s", "not a bandwidth" },
	{ "0GB/s", "out of range" },
	{ "999kB/s", "out of range" },
	{ "4.001TB/s", "out of range" },
	{ "99999999999999999999999TB/s", "too large" },
};

TEST_ROWS(bandwidth_is_refused, bad_bandwidths)
{
	u32 kbps;

	ck_assert_int_eq(pmemu_figure_parse(BANDWIDTH, bad_bandwidths[_i].text,
					    &kbps, &err),
			 -1);
	assert_contains(err.message, bad_bandwidths[_i].complaint);
}

TEST(figures_that_a_preset_derives_follow_its_latency)
{
	struct pmemu_device_edit edit = { .values.read_latency_ns = 150,
					  .given = BIT(LATENCY) };
	struct pmemu_device device = { .read_latency_ns = 394,
				       .write_latency_ns = 394,
				       .flush_latency_ns = 94,
				       .optional = PMEMU_FIGURES };

	pmemu_device_apply(&device, &edit);
	ck_assert_uint_eq(device.write_latency_ns, 150);
	ck_assert_uint_eq(device.flush_latency_ns, 94);
	ck_assert(!pmemu_setting_parse(&device, LATENCY, "200ns", &err));
	ck_assert_uint_eq(device.write_latency_ns, 200);
	/* The user's own figure stays, even if it is the same. */
	pmemu_figure_set(&device, PMEMU_DEVICE_A_WRITE_LATENCY_NS, 200);
	pmemu_device_apply(&device, &edit);
	ck_assert_uint_eq(device.write_latency_ns, 200);
}

TEST(edit_changes_only_what_it_gives)
{
	struct pmemu_device device = { .read_latency_ns = 305,
				       .read_kbps = 5000,
				       .has_slow_node = true,
				       .name = "far" };
	struct pmemu_device_edit edit = { .values.read_latency_ns = 305,
					  .given = BIT(LATENCY) };
	struct pmemu_description figures;

	pmemu_device_apply(&device, &edit);
	ck_assert_str_eq(device.name, "far");
	edit = (struct pmemu_device_edit){
		.values.write_latency_ns = 500,
		.given = BIT(BANDWIDTH) | BIT(PMEMU_DEVICE_A_WRITE_LATENCY_NS)
	};
	pmemu_device_apply(&device, &edit);
	figures = pmemu_device_describe(&device);
	ck_assert_str_eq(figures.text,
			 "read latency 305ns, write latency 500ns");
	ck_assert_str_eq(device.name, "far (modified)");
	ck_assert(device.has_slow_node);
}

static const struct {
	const char *text;
	u64 nodes;
} node_lists[] = {
	{ "1,3", 0xa },	   { "3,1", 0xa },   { " 1 , 3 ", 0xa },
	{ "0-2,5", 0x27 }, { "1 - 2", 0x6 }, { "2,2", 0x4 },
};

TEST_ROWS(node_list_is_read, node_lists)
{
	struct pmemu_device device = { .has_slow_node = true };

	ck_assert(!pmemu_setting_parse(&device, PMEMU_DEVICE_A_SLOW_NODE,
				       node_lists[_i].text, &err));
	ck_assert_uint_eq(device.slow_nodes, node_lists[_i].nodes);
	ck_assert(!device.has_slow_node);
}

static const char *const bad_node_lists[] = { "1,",    "1,,2",	"3-1",
					      "1-2-3", "1;2",	"1 2",
					      "-1",    "1,999", "" };

TEST_ROWS(bad_node_list_changes_nothing, bad_node_lists)
{
	struct pmemu_device device = { .slow_nodes = 0x6 };

	ck_assert(pmemu_setting_parse(&device, PMEMU_DEVICE_A_SLOW_NODE,
				      bad_node_lists[_i], &err));
	assert_contains(err.message, "whole number");
	ck_assert_uint_eq(device.slow_nodes, 0x6);
}

static const struct {
	enum pmemu_device_attr attr;
	const char *text;
	size_t count;
	u32 values[5];
} lists[] = {
	{ LATENCY, "1us, 150ns,0.3us,300ns", 3, { 150, 300, 1000 } },
	{ LATENCY, "200ns..1us", 5, { 200, 400, 600, 800, 1000 } },
	{ LATENCY, "0.2us - 0.75us:250ns,2us", 4, { 200, 450, 700, 2000 } },
	{ LATENCY, "200ns..1600ns:x2", 4, { 200, 400, 800, 1600 } },
	{ BANDWIDTH,
	  "unlimited,1GB/s..2GB/s:1GB/s",
	  3,
	  { 1000000, 2000000, 0 } },
};

TEST_ROWS(series_is_read, lists)
{
	struct pmemu_series series = {};

	ck_assert_int_eq(pmemu_series_parse(lists[_i].attr, lists[_i].text,
					    &series, &err),
			 0);
	ck_assert_uint_eq(series.count, lists[_i].count);
	ck_assert_mem_eq(series.values, lists[_i].values,
			 series.count * sizeof(u32));
}

static const struct {
	const char *text, *complaint;
} bad_lists[] = {
	{ "300ns,", "empty" },
	{ "150,300ns", "no unit" },
	{ "200..400ns", "no unit" },
	{ "1us..200ns", "upwards" },
	{ "200ns...5us", "dots" },
	{ "200ns:1us:100ns", "no range" },
	{ "200ns..1us:x1", "above 1" },
	{ "200ns..1us:none", "part of a range" },
	{ "1ns..100us:1ns", "more than 64" },
};

TEST_ROWS(series_is_refused, bad_lists)
{
	struct pmemu_series series = {};

	ck_assert_int_eq(pmemu_series_parse(LATENCY, bad_lists[_i].text,
					    &series, &err),
			 -1);
	assert_contains(err.message, bad_lists[_i].complaint);
}

static const struct {
	const char *text;
	/* 0 if it is refused. */
	u32 bytes;
} block_sizes[] = {
	{ "256B", 256 },    { " 256 B ", 256 }, { "4KiB", 4096 },
	{ "0.25KiB", 256 }, { "256", 0 },	{ "256b", 0 },
	{ "200B", 0 },	    { "32B", 0 },	{ "8KiB", 0 },
	{ "4kB", 0 },	    { "256B/s", 0 },	{ "", 0 },
};

TEST_LOOP(a_block_size_is_a_power_of_two_with_a_unit, ARRAY_SIZE(block_sizes))
{
	struct pmemu_device device = {};

	ck_assert_int_eq(pmemu_setting_parse(&device,
					     PMEMU_DEVICE_A_BLOCK_BYTES,
					     block_sizes[_i].text, &err),
			 block_sizes[_i].bytes ? 0 : -1);
	ck_assert_uint_eq(device.block_bytes, block_sizes[_i].bytes);
}
