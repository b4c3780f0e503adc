// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/device/kind.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "tools/lib/device/device.h"

static struct pmemu_quantity format_ns(u32 ns)
{
	return pmemu_format_ns(ns);
}

static const struct pmemu_kind latency = {
	.unit = "ns",
	.in_column = { "ns", 1, 1 },
	.on_axis = { "ns", 1, 1 },
	.unset = "none",
	.parse = pmemu_parse_latency_ns,
	.format = format_ns,
};

static struct pmemu_quantity format_kbps(u32 kbps)
{
	return pmemu_format_bandwidth(kbps * PMEMU_BYTES_PER_KB);
}

static int parse_kbps(const char *text, u32 *kbps, struct pmemu_error *err)
{
	u64 rate;

	if (pmemu_parse_bandwidth(text, &rate, err))
		return -1;
	if (rate < PMEMU_BANDWIDTH_MIN_KBPS * PMEMU_BYTES_PER_KB ||
	    rate > PMEMU_BANDWIDTH_MAX_KBPS * PMEMU_BYTES_PER_KB)
		return pmemu_fail(
			err, ERANGE,
			"'%s' is out of range; give %s to %s, or 'unlimited'",
			text, format_kbps(PMEMU_BANDWIDTH_MIN_KBPS).text,
			format_kbps(PMEMU_BANDWIDTH_MAX_KBPS).text);
	*kbps = pmemu_nearest_kbps(rate);
	return 0;
}

static const struct pmemu_kind bandwidth = {
	.unit = "kB/s",
	.in_column = { "bytes_per_s", PMEMU_BYTES_PER_KB, 1 },
	.on_axis = { "GB/s", 1, 1000000 },
	.unset = "unlimited",
	.parse = parse_kbps,
	.format = format_kbps,
};

/* Exactly: 1.024kB would not be taken for a power of two at sight. */
static struct pmemu_quantity format_block_size(u32 bytes)
{
	struct pmemu_quantity out;

	snprintf(out.text, sizeof(out.text), "%uB", bytes);
	return out;
}

static int parse_block_size(const char *text, u32 *size,
			    struct pmemu_error *err)
{
	u64 bytes;

	if (pmemu_parse_bytes(text, &bytes, err))
		return -1;
	if (!pmemu_is_block_size(bytes))
		return pmemu_fail(
			err, ERANGE,
			"'%s' is no block size; give a power of two from %dB to %dB, or 'none'",
			text, PMEMU_LINE_BYTES, PMEMU_BLOCK_MAX_BYTES);
	*size = (u32)bytes;
	return 0;
}

static int check_block_step(u32 bytes, struct pmemu_error *err)
{
	if (pmemu_is_block_size(bytes))
		return 0;
	return pmemu_fail(
		err, EINVAL,
		"%uB is no power of two; write a range of block sizes as in 64B..1024B:x2",
		bytes);
}

static const struct pmemu_kind block_size = {
	.unit = "B",
	.in_column = { "bytes", 1, 1 },
	.on_axis = { "bytes", 1, 1 },
	.unset = "none",
	.parse = parse_block_size,
	.format = format_block_size,
	.check_step = check_block_step,
};

static struct pmemu_quantity format_bp(u32 bp)
{
	struct pmemu_quantity out;

	snprintf(out.text, sizeof(out.text), "%g%%", bp / PMEMU_BP_PER_PCT);
	return out;
}

static int parse_bp(const char *text, u32 *bp, struct pmemu_error *err)
{
	double pct;

	if (pmemu_parse_percentage(text, &pct, err))
		return -1;
	*bp = pmemu_nearest_bp(pct);
	/* 0.75 may be a percentage or a fraction. */
	if (*bp && !strchr(text, '%'))
		return pmemu_fail(
			err, EINVAL,
			"'%s' has no unit; write a percentage, as in 75%%",
			text);
	return 0;
}

static const struct pmemu_kind fraction = {
	.unit = "bp",
	.in_column = { "pct", 1, PMEMU_BP_PER_PCT },
	.on_axis = { "%", 1, PMEMU_BP_PER_PCT },
	.parse = parse_bp,
	.format = format_bp,
};

#define KIND_FRACTION (&fraction)
#define KIND_LATENCY (&latency)
#define KIND_BANDWIDTH (&bandwidth)
#define KIND_SIZE (&block_size)
#define ROW(number, attr, member, kind, ...) [number] = KIND_##kind,

const struct pmemu_kind *pmemu_kind_of(enum pmemu_device_attr attr)
{
	static const struct pmemu_kind *const kinds[] = {
		PMEMU_DEVICE_AXES(ROW)
	};

	return kinds[attr];
}
