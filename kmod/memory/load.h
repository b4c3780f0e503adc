/* SPDX-License-Identifier: GPL-2.0 */
/* The load on a device that has curves, and the latency that follows from it. */
#ifndef PMEMU_LOAD_H
#define PMEMU_LOAD_H

#include <linux/atomic.h>
#include <linux/cache.h>

#include "arch/device.h"

struct pmemu_link;

/**
 * struct pmemu_load - the traffic of all of a link's threads, window by window
 * @opened_ns: when the open window began. Whoever moves it on has closed the window
 * @read_lines: of the epochs that have ended in it
 * @written_lines: likewise
 * @line_spans_ns: the sum of their lengths, each times its lines
 * @window_ns: how long it stays open, at least
 * @rise_ns: what the last window's load adds to the latency
 * @line_cost: as pmemu_curves_line_cost(), for that window's mix
 *
 * There is no lock. An epoch that races with the closing may count in either window,
 * and may see one window's rise with another's cost.
 */
struct pmemu_load {
	atomic64_t opened_ns;
	atomic64_t read_lines;
	atomic64_t written_lines;
	atomic64_t line_spans_ns;
	u32 window_ns;
	u32 rise_ns;
	u32 line_cost;
} ____cacheline_aligned;

void pmemu_load_init(struct pmemu_load *load);

/*
 * Adds an epoch of @span_ns on @device, which has curves, and returns the rise in
 * latency that its lines met. From any context.
 */
u32 pmemu_load_add(struct pmemu_link *link, const struct pmemu_device *device,
		   u64 read_lines, u64 written_lines, u64 span_ns);

#endif
