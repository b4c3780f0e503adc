// SPDX-License-Identifier: GPL-2.0
/* Blocks and non-temporal stores, on 100 ns of DRAM at 1 GHz. */
#include "arch/traffic.h"
#include "tests/unit/unit.h"

#define S PMEMU_SIGNAL

static const struct pmemu_calibration dram = { .dram_latency_ps = 100000,
					       .stall_per_miss_ps = 50000 };
static struct pmemu_device device = { .block_bytes = 256 };

struct lines {
	u64 load_waits, store_waits, read, written_back, nt;
};

static struct pmemu_counts counts_of(struct lines lines)
{
	u64 ns = 100 * (lines.load_waits + lines.store_waits) + 1000;

	return (struct pmemu_counts){
		.cycles = ns,
		.busy_ps = ns * PS_PER_NS,
		.signals = S(L3_STALLS) | S(STORE_STALLS) | S(READ_LINES),
		.signal = {
			[PMEMU_SIGNAL_L3_STALLS] = 50 * lines.load_waits,
			[PMEMU_SIGNAL_STORE_STALLS] = 100 * lines.store_waits,
			[PMEMU_SIGNAL_READ_LINES] = lines.read,
			[PMEMU_SIGNAL_NT_LINES] = lines.nt,
		},
		.written_lines = lines.written_back,
	};
}

static const struct {
	struct lines lines;
	struct pmemu_transfers transfers;
	bool may_be_copy;
} cases[] = {
	/* A chase, a stream, and records of a block. */
	{ { .load_waits = 1000, .read = 1000 }, { 4000, 0 }, false },
	{ { .load_waits = 50, .read = 1000 }, { 1000, 0 }, false },
	{ { .load_waits = 250, .read = 1000 }, { 1000, 0 }, false },
	/* A chase that writes, overlapping stores, and a stream that writes. */
	{ { 1000, 0, 1000, 1000, 0 }, { 4000, 4000 }, false },
	{ { 0, 100, 1000, 1000, 0 }, { 1000, 4000 }, false },
	{ { 50, 50, 1000, 1000, 0 }, { 1000, 4000 }, true },
	/* Non-temporal: a copy, fenced lines, and fenced blocks. */
	{ { 50, 100, 1000, 0, 1000 }, { 1000, 1000 }, false },
	{ { .store_waits = 1000, .read = 1, .nt = 1000 }, { 1, 4000 }, false },
	{ { .store_waits = 250, .read = 1, .nt = 1000 }, { 1, 1000 }, false },
};

static struct pmemu_transfers transfers_of(struct lines lines)
{
	const struct pmemu_counts counts = counts_of(lines);

	return pmemu_traffic_transfers(&device, lines.read, lines.written_back,
				       &counts, &dram);
}

TEST_LOOP(waits_and_evictions_take_a_block_each, ARRAY_SIZE(cases))
{
	const struct lines lines = cases[_i].lines;
	const struct pmemu_counts counts = counts_of(lines);

	ck_assert_uint_eq(transfers_of(lines).read, cases[_i].transfers.read);
	ck_assert_uint_eq(transfers_of(lines).written,
			  cases[_i].transfers.written);
	ck_assert_int_eq(pmemu_traffic_may_be_nt_copy(&device, lines.read,
						      &counts, &dram),
			 cases[_i].may_be_copy);

	device.block_bytes = 0;
	ck_assert_uint_eq(transfers_of(lines).read, lines.read);
	ck_assert_uint_eq(transfers_of(lines).written,
			  lines.written_back + lines.nt);
}

static u64 delay_ns(struct lines lines, u32 read_ns, u32 write_ns)
{
	const struct pmemu_counts counts = counts_of(lines);
	struct pmemu_delay delay;

	return pmemu_model_delay_at_ns(
		PMEMU_MODEL_STALLS, &counts, &device,
		(struct pmemu_latencies){ read_ns, write_ns }, &dram, &delay);
}

TEST(a_non_temporal_store_waits_for_its_write_alone)
{
	const struct lines counted = { .store_waits = 1000, .nt = 1000 };
	const struct lines uncounted = { .store_waits = 1000 };
	const struct lines half = { 0, 1000, 500, 500, 500 };

	ck_assert_uint_eq(delay_ns(counted, 300, 62), 0);
	ck_assert_uint_eq(delay_ns(counted, 0, 500), 400000);
	ck_assert_uint_eq(delay_ns(counted, 300, 0), 200000);
	ck_assert_uint_eq(delay_ns(half, 300, 62), 100000);
	ck_assert_uint_eq(delay_ns(uncounted, 300, 62), 0);
	/* These may be waits for a cache. */
	ck_assert_uint_eq(delay_ns(uncounted, 0, 500), 0);
}

TEST(only_prefetched_lines_have_the_sequential_latency)
{
	struct pmemu_counts counts =
		counts_of((struct lines){ .load_waits = 100, .read = 1000 });
	struct pmemu_delay random, sequential;

	counts.signals |= S(L1_STALLS);
	counts.signal[PMEMU_SIGNAL_L1_STALLS] = counts.cycles;
	device.read_latency_ns = 332;
	pmemu_model_delay_ns(PMEMU_MODEL_UNIFIED, &counts, &device, &dram,
			     &random);
	device.sequential_latency_ns = 232;
	pmemu_model_delay_ns(PMEMU_MODEL_UNIFIED, &counts, &device, &dram,
			     &sequential);

	/* The first 32 ns beyond DRAM's are hidden. */
	ck_assert_uint_gt(sequential.term_ps[PMEMU_TERM_PREFETCHES], 0);
	ck_assert_uint_eq(sequential.term_ps[PMEMU_TERM_PREFETCHES],
			  random.term_ps[PMEMU_TERM_PREFETCHES] / 2);
	ck_assert_uint_eq(sequential.term_ps[PMEMU_TERM_LOADS],
			  random.term_ps[PMEMU_TERM_LOADS]);
}
