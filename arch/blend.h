/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A calibration describes one node's memory. Where an epoch's lines came from
 * several, the model gets the mean of their latencies instead.
 */
#ifndef PMEMU_ARCH_BLEND_H
#define PMEMU_ARCH_BLEND_H

#include "model.h"

/* Undisturbed trials of like nodes differ by less than this share of their latency. */
#define PMEMU_ROUTE_NOISE_PCT 5

/**
 * struct pmemu_path - from one node's CPUs to one node's memory
 * @offset_ps: how much slower than the calibrated memory it is
 * @signals: those of PMEMU_FAR_SIGNALS that count its lines
 * @measured: whether the first two are known
 * @is_home: the memory is those CPUs' own, or else their nearest
 * @is_remote: it is another socket's
 */
struct pmemu_path {
	s32 offset_ps;
	u32 signals;
	bool measured, is_home, is_remote;
};

/**
 * struct pmemu_blend - the memory that served an epoch; shares are ratios
 * @offset_ps: the mean over its lines
 * @doubt_ps: how far off that is likely to be, where pages had to tell
 * @far_share: of lines that were not from home
 * @remote_share: of those from another socket
 * @unmeasured_share: of those whose path is not known, and so not in the mean
 */
struct pmemu_blend {
	s32 offset_ps;
	u32 doubt_ps;
	u32 far_share, remote_share, unmeasured_share;
};

/**
 * struct pmemu_layout - where a program's memory is, as seen from one node
 * @nr_nodes: the length of both arrays
 * @paths: to each node
 * @pages: that the program was given on each
 * @signals: those in use
 * @noise_ps: paths that differ by no more than this are alike
 */
struct pmemu_layout {
	unsigned int nr_nodes;
	const struct pmemu_path *paths;
	const u64 *pages;
	u32 signals;
	u32 noise_ps;
};

struct pmemu_blend pmemu_blend_of(const struct pmemu_layout *layout,
				  const u64 signal[PMEMU_NR_SIGNALS]);

/* @calibration, for memory that is slower by @offset_ps. */
struct pmemu_calibration pmemu_calibration_shift(
	const struct pmemu_calibration *calibration, s64 offset_ps);

#endif
