/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A thread's counts say how much it would owe if all of its memory were slow: its stake.
 * Sampled addresses say which share of that each tier earns. Each sample speaks for a part
 * of the stake that has built up since the earlier ones.
 */
#ifndef PMEMU_ARCH_SHARES_H
#define PMEMU_ARCH_SHARES_H

#include "arch/slice.h"

#define PMEMU_MAX_TIERS 2
/* In place of a tier: memory that is left as it is. */
#define PMEMU_FAST PMEMU_MAX_TIERS
/* With fewer, the samples' own scatter says little of their error. */
#define PMEMU_FEW_SAMPLES 16

/**
 * struct pmemu_estimate - where one kind of access goes
 * @share: of each tier, as a ratio
 * @nr_samples: it saturates
 * @last_tier: of the last sample
 * @run_odds: the chance, by the shares, of as many in a row there; a ratio
 * @backlog_ns: the stake that no sample has spoken for yet
 * @recent_ns: what the samples have spoken for, with older ones fading
 * @events: the accesses that the samples stand for, likewise
 * @lines: what memory served while this kind was being sampled, likewise
 */
struct pmemu_estimate {
	u32 share[PMEMU_MAX_TIERS];
	u32 nr_samples;
	u32 last_tier;
	u32 run_odds;
	u64 backlog_ns;
	u64 recent_ns;
	u64 events;
	u64 lines;
};

/**
 * struct pmemu_shares - what a thread's samples have shown; it starts as zeros
 * @of: each kind of access
 * @offset_ps: of each tier's real memory and of the fast one, as in struct pmemu_path
 * @seen: a mask of those that have had a sample
 * @remote_share: of the accesses, to another socket
 */
struct pmemu_shares {
	struct pmemu_estimate of[PMEMU_NR_ACCESSES];
	s32 offset_ps[PMEMU_MAX_TIERS + 1];
	u32 seen;
	u32 remote_share;
};

/**
 * struct pmemu_observation - one sample, with its address looked up
 * @tier: or PMEMU_FAST
 * @period: the accesses that it stands for
 * @offset_ps: as in the path to its node
 * @is_remote: likewise
 */
struct pmemu_observation {
	unsigned int tier;
	u32 period;
	s32 offset_ps;
	bool is_remote;
};

/* The stake that a sample spoke for, and by how much it had been mispriced. */
struct pmemu_verdict {
	u64 weight_ns;
	u64 surprise_ns;
};

struct pmemu_verdict pmemu_shares_observe(
	struct pmemu_shares *shares, enum pmemu_access access,
	const struct pmemu_observation *observation);

/**
 * struct pmemu_stakes - of one epoch
 * @ns: what hangs on each kind of access
 * @store_ratio: the stores' part of the prefetched lines
 * @has_streams: whether many lines came with no wait of their own
 * @doubt_ns: what hangs on lines whose tier the samples cannot tell
 */
struct pmemu_stakes {
	u64 ns[PMEMU_NR_ACCESSES];
	u32 store_ratio;
	bool has_streams;
	u64 doubt_ns;
};

/**
 * struct pmemu_traffic - an epoch, by what each kind of access can speak for
 * @counts: the whole epoch's
 * @calibration: of the memory that served it, in the mean
 * @lines: from memory
 * @load_waits: that came one after another
 * @store_waits: likewise
 */
struct pmemu_traffic {
	const struct pmemu_counts *counts;
	struct pmemu_calibration calibration;
	u64 lines, load_waits, store_waits;
};

/* @home is the calibration of the CPU's own memory. */
struct pmemu_traffic pmemu_shares_traffic(const struct pmemu_shares *shares,
					  const struct pmemu_counts *counts,
					  const struct pmemu_calibration *home);

/* Raises @stakes to what @traffic would cost on @device. */
void pmemu_shares_raise_stakes(const struct pmemu_shares *shares,
			       const struct pmemu_traffic *traffic,
			       const struct pmemu_device *device,
			       struct pmemu_stakes *stakes);

/* @sampled is a mask of the kinds of access that were being sampled in the epoch. */
void pmemu_shares_add_epoch(struct pmemu_shares *shares,
			    const struct pmemu_traffic *traffic,
			    const struct pmemu_stakes *stakes, u32 sampled);

/* The part of @traffic that was @tier's. */
struct pmemu_cut pmemu_shares_cut(const struct pmemu_shares *shares,
				  const struct pmemu_traffic *traffic,
				  unsigned int tier);

/* For a new thread: its parent's shares are a first guess, and no evidence. */
void pmemu_shares_inherit(struct pmemu_shares *child,
			  const struct pmemu_shares *parent);

#endif
