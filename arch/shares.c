// SPDX-License-Identifier: GPL-2.0
/* Documentation/internals/sampling.md has the reasons. */
#include "arch/shares.h"

#include "arch/blend.h"
#include "arch/traffic.h"
#include "arch/unified.h"

#define ONE PMEMU_RATIO_ONE

/* A sample takes this part of the backlog, so that none carries a long gap alone. */
#define SAMPLES_PER_BACKLOG 8
/* A share follows about this many samples. */
#define SAMPLES_PER_SHARE 16
/* A run of samples that is this unlikely begins a new phase. No one sample is. */
#define PHASE_ODDS (ONE / 4096)
#define SAMPLE_ODDS_MIN (ONE / 32)
/* With fewer, a lone sample would stand for more events than there were. */
#define DENSITY_MIN_LINES 512
#define DENSITY_MIN_SAMPLES 64
/* Of the L1 misses for each line from memory. Between the two is chance. */
#define DENSITY_LOW (ONE / 4)
#define DENSITY_HIGH (2 * ONE)
/* So few lines beyond the waits are an error in counting those. */
#define LINES_PER_STRAY 4
/* A stream that work hides owes nothing yet, but must be sampled now and then. */
#define COST_PER_HIDDEN_STAKE 8

static u64 part_of(u64 value, u32 ratio)
{
	return (unsigned __int128)value * ratio >> __builtin_ctz(ONE);
}

static u32 ratio_of(u64 part, u64 whole)
{
	return pmemu_smaller(pmemu_scale(ONE, part, whole), ONE);
}

/* From @from towards @to, by @ratio of the way. */
static s64 towards(s64 from, s64 to, u32 ratio)
{
	return from + (to - from) * ratio / (s64)ONE;
}

static void follow_place(struct pmemu_shares *shares,
			 const struct pmemu_observation *observation)
{
	s32 *offset_ps = &shares->offset_ps[observation->tier];
	u32 step = ONE / SAMPLES_PER_SHARE;

	*offset_ps = towards(*offset_ps, observation->offset_ps,
			     shares->seen & BIT(observation->tier) ? step :
								     ONE);
	shares->remote_share = towards(shares->remote_share,
				       observation->is_remote ? ONE : 0,
				       shares->seen ? step : ONE);
	shares->seen |= BIT(observation->tier);
}

static u32 odds_of(const struct pmemu_estimate *estimate, unsigned int tier)
{
	u32 odds = ONE;

	if (tier != PMEMU_FAST)
		return estimate->share[tier];
	for (tier = 0; tier < PMEMU_MAX_TIERS; tier++)
		odds = pmemu_excess(odds, estimate->share[tier]);
	return odds;
}

static bool begins_phase(struct pmemu_estimate *estimate, unsigned int tier)
{
	if (!estimate->nr_samples || tier != estimate->last_tier ||
	    estimate->run_odds < PHASE_ODDS)
		estimate->run_odds = ONE;
	estimate->last_tier = tier;
	estimate->run_odds =
		part_of(estimate->run_odds,
			pmemu_larger(odds_of(estimate, tier), SAMPLE_ODDS_MIN));
	return estimate->run_odds < PHASE_ODDS;
}

struct pmemu_verdict pmemu_shares_observe(
	struct pmemu_shares *shares, enum pmemu_access access,
	const struct pmemu_observation *observation)
{
	struct pmemu_estimate *estimate = &shares->of[access];
	u64 weight_ns = estimate->backlog_ns / SAMPLES_PER_BACKLOG;
	u32 step, surprise = ONE - odds_of(estimate, observation->tier);
	unsigned int tier;

	estimate->backlog_ns -= weight_ns;
	if (begins_phase(estimate, observation->tier))
		estimate->recent_ns = 0;
	/* The first may come before any epoch has closed. */
	estimate->recent_ns += weight_ns + 1 -
			       estimate->recent_ns / SAMPLES_PER_SHARE;
	step = ratio_of(weight_ns + 1, estimate->recent_ns);
	for (tier = 0; tier < PMEMU_MAX_TIERS; tier++) {
		u32 *share = &estimate->share[tier];
		bool is_here = tier == observation->tier;
		u32 off = is_here ? ONE - *share : *share;

		/* Rounded away from where it was, so that it gets to 0 and to 1. */
		off -= part_of(off, ONE - step);
		*share = is_here ? *share + off : *share - off;
	}
	estimate->nr_samples += estimate->nr_samples != ~0U;
	estimate->events += observation->period;
	if (estimate->events > (u64)DENSITY_MIN_SAMPLES * observation->period) {
		estimate->events /= 2;
		estimate->lines /= 2;
	}
	follow_place(shares, observation);
	return (struct pmemu_verdict){ weight_ns,
				       part_of(weight_ns, surprise) };
}

/* Until a kind has had a sample, it goes where the misses do. */
static u32 share_of(const struct pmemu_shares *shares, enum pmemu_access access,
		    unsigned int tier)
{
	return shares
		->of[shares->of[access].nr_samples ? access : PMEMU_ACCESS_MISS]
		.share[tier];
}

static s64 mean_offset_ps(const struct pmemu_shares *shares)
{
	s64 fast_ps = shares->offset_ps[PMEMU_FAST], mean_ps = fast_ps;
	unsigned int tier;

	for (tier = 0; tier < PMEMU_MAX_TIERS; tier++)
		mean_ps += towards(0, shares->offset_ps[tier] - fast_ps,
				   share_of(shares, PMEMU_ACCESS_MISS, tier));
	return mean_ps;
}

struct pmemu_traffic pmemu_shares_traffic(const struct pmemu_shares *shares,
					  const struct pmemu_counts *counts,
					  const struct pmemu_calibration *home)
{
	struct pmemu_traffic traffic = {
		.counts = counts,
		.calibration = pmemu_calibration_shift(home,
						       mean_offset_ps(shares)),
		.lines = pmemu_counts_lines(counts),
	};

	/* No more came in turn than fit into the time. */
	traffic.load_waits = pmemu_smaller(
		pmemu_traffic_load_waits(counts, &traffic.calibration),
		counts->busy_ps / traffic.calibration.dram_latency_ps + 1);
	traffic.store_waits = pmemu_traffic_store_waits(counts,
							&traffic.calibration);
	return traffic;
}

static u64 streamed_lines(const struct pmemu_traffic *traffic)
{
	u64 lines = pmemu_excess(traffic->lines,
				 traffic->load_waits + traffic->store_waits);

	return lines > traffic->lines / LINES_PER_STRAY ? lines : 0;
}

/* The accesses of a kind for each line from memory, as a ratio; @unknown until it is seen. */
static u64 density(const struct pmemu_shares *shares, enum pmemu_access access,
		   u64 unknown)
{
	const struct pmemu_estimate *estimate = &shares->of[access];

	if (estimate->lines < DENSITY_MIN_LINES)
		return unknown;
	return pmemu_smaller(
		pmemu_scale(ONE, estimate->events, estimate->lines), ~0U);
}

/**
 * struct line_mix - what the misses of L1 say of the lines from memory
 * @density: of loads and stores together
 * @store_ratio: the stores' part of that
 */
struct line_mix {
	u64 density;
	u32 store_ratio;
};

static struct line_mix line_mix_of(const struct pmemu_shares *shares)
{
	u64 loads = density(shares, PMEMU_ACCESS_LOAD, ONE / 2);
	u64 stores = density(shares, PMEMU_ACCESS_STORE,
			     pmemu_excess(ONE, loads));

	return (struct line_mix){ loads + stores,
				  loads ? ratio_of(stores, loads + stores) :
					  ONE };
}

struct share_range {
	u32 least, most;
};

/* Where L1's misses far outnumber the lines, most were hits in a cache, and could be any. */
static struct share_range line_range(const struct pmemu_shares *shares,
				     struct line_mix mix, unsigned int tier)
{
	u64 share = towards(share_of(shares, PMEMU_ACCESS_LOAD, tier),
			    share_of(shares, PMEMU_ACCESS_STORE, tier),
			    mix.store_ratio);

	if (mix.density < DENSITY_LOW)
		return (struct share_range){ 0, ONE };
	if (mix.density <= DENSITY_HIGH)
		return (struct share_range){ share, share };
	return (struct share_range){
		pmemu_excess(ONE, (ONE - share) * mix.density / ONE),
		pmemu_smaller(share * mix.density / ONE, ONE),
	};
}

static u64 transfer_ps(u64 lines, u32 kbps)
{
	/* A kB/s is a byte in a millisecond. */
	return kbps ? pmemu_scale(lines, PMEMU_LINE_BYTES * 1000000000ULL,
				  kbps) :
		      0;
}

static u64 stream_depth_pct(const struct pmemu_traffic *traffic)
{
	return pmemu_unified_constants(traffic->calibration.constants)
		.stream_depth_pct;
}

/* The least time that the lines with no wait of their own, and the writes, would take. */
static u64 flow_ps(const struct pmemu_traffic *traffic,
		   const struct pmemu_device *device)
{
	u64 depth_pct = stream_depth_pct(traffic);
	u64 lines = streamed_lines(traffic);
	u64 written = traffic->counts->written_lines +
		      traffic->counts->signal[PMEMU_SIGNAL_NT_LINES];
	u64 latency_ps = (u64)device->read_latency_ns * PS_PER_NS;

	return pmemu_larger(
		pmemu_larger(pmemu_scale(lines, 100 * latency_ps, depth_pct),
			     transfer_ps(lines, device->read_kbps)),
		transfer_ps(written * pmemu_device_block_lines(device),
			    device->write_kbps));
}

static void raise_to(u64 *ns, u64 ps)
{
	*ns = pmemu_larger(*ns, ps / PS_PER_NS);
}

void pmemu_shares_raise_stakes(const struct pmemu_shares *shares,
			       const struct pmemu_traffic *traffic,
			       const struct pmemu_device *device,
			       struct pmemu_stakes *stakes)
{
	u64 extra_ps = pmemu_extra_ps(pmemu_larger(device->read_latency_ns,
						   device->write_latency_ns),
				      &traffic->calibration);
	u64 wait_ps = pmemu_larger(extra_ps, transfer_ps(1, device->read_kbps));
	u64 cost_ps = flow_ps(traffic, device);
	u64 felt_ps = pmemu_excess(cost_ps, traffic->counts->busy_ps / 2);
	u64 flow_stake_ps = pmemu_larger(felt_ps,
					 cost_ps / COST_PER_HIDDEN_STAKE);
	const struct line_mix mix = line_mix_of(shares);
	u64 stored_ps = part_of(flow_stake_ps, mix.store_ratio);
	unsigned int tier;

	stakes->store_ratio = mix.store_ratio;
	stakes->has_streams = streamed_lines(traffic);
	raise_to(&stakes->ns[PMEMU_ACCESS_MISS],
		 pmemu_multiply_saturating(traffic->load_waits, wait_ps));
	raise_to(&stakes->ns[PMEMU_ACCESS_LOAD], flow_stake_ps - stored_ps);
	raise_to(&stakes->ns[PMEMU_ACCESS_STORE],
		 pmemu_multiply_saturating(traffic->store_waits, wait_ps) +
			 stored_ps);
	for (tier = 0; stakes->has_streams && tier < PMEMU_MAX_TIERS; tier++) {
		struct share_range range = line_range(shares, mix, tier);

		raise_to(&stakes->doubt_ns,
			 part_of(felt_ps, (range.most - range.least) / 2));
	}
}

void pmemu_shares_add_epoch(struct pmemu_shares *shares,
			    const struct pmemu_traffic *traffic,
			    const struct pmemu_stakes *stakes, u32 sampled)
{
	u64 flow_ns = stakes->ns[PMEMU_ACCESS_LOAD] +
		      stakes->ns[PMEMU_ACCESS_STORE];
	unsigned int access;

	for (access = 0; access < PMEMU_NR_ACCESSES; access++) {
		struct pmemu_estimate *estimate = &shares->of[access];
		u64 ns = stakes->ns[access];

		/* Or a kind that has had no lines would never be found to have some now. */
		if (access != PMEMU_ACCESS_MISS && stakes->has_streams)
			ns = pmemu_larger(ns, flow_ns / COST_PER_HIDDEN_STAKE);
		estimate->backlog_ns =
			pmemu_add_saturating(estimate->backlog_ns, ns);
		if (sampled & BIT(access))
			estimate->lines += traffic->lines;
	}
}

static u32 share_of_lines(const struct pmemu_shares *shares,
			  const struct pmemu_traffic *traffic,
			  unsigned int tier)
{
	u32 by_waits =
		towards(share_of(shares, PMEMU_ACCESS_MISS, tier),
			share_of(shares, PMEMU_ACCESS_STORE, tier),
			ratio_of(traffic->store_waits,
				 traffic->load_waits + traffic->store_waits));
	struct share_range range;

	if (!streamed_lines(traffic))
		return by_waits;
	range = line_range(shares, line_mix_of(shares), tier);
	return pmemu_smaller(pmemu_larger(by_waits, range.least), range.most);
}

/* The lines that stores fetched are written back. So are some that loads did, but which? */
static u32 share_of_writes(const struct pmemu_shares *shares,
			   const struct pmemu_traffic *traffic,
			   const struct pmemu_cut *cut, unsigned int tier)
{
	u64 stored = pmemu_larger(traffic->store_waits,
				  part_of(traffic->lines,
					  line_mix_of(shares).store_ratio));

	return towards(cut->lines, share_of(shares, PMEMU_ACCESS_STORE, tier),
		       ratio_of(stored, traffic->counts->written_lines));
}

/*
 * Its waits, and of the rest of the time as much as it has of the lines. A stream also
 * goes on under the waits for other memory, except while it waits itself.
 */
static u32 share_of_time(const struct pmemu_traffic *traffic,
			 const struct pmemu_cut *cut)
{
	u64 dram_ps = traffic->calibration.dram_latency_ps;
	u64 loads_ps = pmemu_multiply_saturating(traffic->load_waits, dram_ps);
	u64 stores_ps = pmemu_multiply_saturating(traffic->store_waits,
						  dram_ps);
	u64 waits_ps = pmemu_add_saturating(loads_ps, stores_ps);
	u64 whole_ps = pmemu_larger(traffic->counts->busy_ps, waits_ps);
	u64 own_ps = part_of(loads_ps, cut->load_stalls) +
		     part_of(stores_ps, cut->stores);
	u64 stream_ps = pmemu_scale(part_of(traffic->lines, cut->lines),
				    100 * dram_ps, stream_depth_pct(traffic));

	return ratio_of(own_ps + part_of(whole_ps - waits_ps, cut->lines) +
				pmemu_scale(waits_ps - own_ps,
					    pmemu_excess(stream_ps, own_ps),
					    stream_ps),
			whole_ps);
}

struct pmemu_cut pmemu_shares_cut(const struct pmemu_shares *shares,
				  const struct pmemu_traffic *traffic,
				  unsigned int tier)
{
	const struct pmemu_calibration *mean = &traffic->calibration;
	const struct pmemu_calibration own = pmemu_calibration_shift(
		mean, shares->offset_ps[tier] - mean_offset_ps(shares));
	struct pmemu_cut cut = {
		.misses = share_of(shares, PMEMU_ACCESS_MISS, tier),
		.stores = share_of(shares, PMEMU_ACCESS_STORE, tier),
		.lines = share_of_lines(shares, traffic, tier),
	};

	/* A miss to memory that is really further away has stalled for longer. */
	cut.load_stalls = ratio_of(part_of(own.stall_per_miss_ps, cut.misses),
				   mean->stall_per_miss_ps);
	cut.writes = share_of_writes(shares, traffic, &cut, tier);
	cut.time = share_of_time(traffic, &cut);
	return cut;
}

void pmemu_shares_inherit(struct pmemu_shares *child,
			  const struct pmemu_shares *parent)
{
	*child = (struct pmemu_shares){ .remote_share = parent->remote_share };
	memcpy(child->offset_ps, parent->offset_ps, sizeof(child->offset_ps));
	memcpy(child->of[PMEMU_ACCESS_MISS].share,
	       parent->of[PMEMU_ACCESS_MISS].share,
	       sizeof(child->of[PMEMU_ACCESS_MISS].share));
}
