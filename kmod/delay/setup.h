/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a target that can change, and how a request describes it. */
#ifndef PMEMU_SETUP_H
#define PMEMU_SETUP_H

#include <net/genetlink.h>

#include "arch/model.h"
#include "kmod/task/caller.h"
#include "kmod/delay/link.h"
#include "kmod/target/locality.h"

/**
 * struct pmemu_budget - what is counted for a target
 * @model: never PMEMU_MODEL_DEFAULT
 * @signals: a mask of BIT(enum pmemu_signal)
 * @notes: a mask of BIT(enum pmemu_note)
 * @uses_uncore: whether its write-backs are checked against the uncore's
 * @crowded: whether it would have more terms with the counters to itself
 */
struct pmemu_budget {
	enum pmemu_model_id model;
	u32 signals;
	u32 notes;
	bool uses_uncore;
	bool crowded;
};

/* Figures that were left out unasked, and so must not come to matter. */
struct pmemu_watched {
	u32 write_latency_ns;
	u32 read_kbps;
	u32 write_kbps;
};

/**
 * struct pmemu_setup - constant while a thread can see it, and replaced whole
 * @device: the memory to imitate. Its bandwidths are @link's, if there is one.
 * @calibration: the memory that there is, as each type of core sees it
 * @budget: follows from the rest, and from the other targets
 * @link: a reference, or NULL with no bandwidth to keep to
 * @epoch_max_ns: a bound below the machine's, or 0
 * @left_out: as PMEMU_TARGET_A_LEFT_OUT
 * @watched: the values of those that were optional
 * @broken_signals: never to be counted
 * @prefetch_gain_pct: as PMEMU_TARGET_A_PREFETCH_GAIN_PCT
 * @has_routes: whether @paths come from a trial
 * @best_effort: whether anything may be left out
 * @has_e_core_calibration: or else the E-cores' is a copy
 * @source: where @calibration comes from, in its sender's words
 * @rcu: for freeing
 * @paths: from each CPU node to each memory node: see pmemu_setup_paths()
 */
struct pmemu_setup {
	struct pmemu_device device;
	struct pmemu_calibration calibration[PMEMU_NR_CORE_TYPES];
	struct pmemu_budget budget;
	struct pmemu_link *link;
	u32 epoch_max_ns;
	u32 left_out;
	struct pmemu_watched watched;
	u32 broken_signals;
	u32 prefetch_gain_pct;
	bool has_routes;
	bool best_effort;
	bool has_e_core_calibration;
	char source[PMEMU_LABEL_MAX + 1];
	struct rcu_head rcu;
	struct pmemu_path paths[];
};

static inline unsigned int pmemu_setup_nr_paths(void)
{
	return pmemu_locality_nr_nodes() * pmemu_locality_nr_nodes();
}

/* @cpu_node is below pmemu_locality_nr_nodes(). */
static inline const struct pmemu_path *pmemu_setup_paths(
	const struct pmemu_setup *setup, int cpu_node)
{
	return &setup->paths[cpu_node * pmemu_locality_nr_nodes()];
}

static inline bool pmemu_setup_is_watched(const struct pmemu_setup *setup)
{
	return setup->watched.write_latency_ns || setup->watched.read_kbps ||
	       setup->watched.write_kbps;
}

/* A count that is this near to the truth needs no estimate. */
static inline bool pmemu_setup_misses_prefetches(
	const struct pmemu_setup *setup)
{
	return setup->prefetch_gain_pct > 110;
}

extern const struct nla_policy pmemu_device_policy[PMEMU_DEVICE_A_MAX + 1];
extern const struct nla_policy
	pmemu_calibration_policy[PMEMU_CALIBRATION_A_MAX + 1];

/* With the bandwidths in force: a share's may have changed. */
struct pmemu_device pmemu_setup_device(const struct pmemu_setup *setup);

bool pmemu_setup_has_device(const struct pmemu_setup *setup,
			    const struct pmemu_device *device);

/* Whether @next has another calibration than @old, or another bound on epochs. */
bool pmemu_setup_retunes(const struct pmemu_setup *old,
			 const struct pmemu_setup *next);

/*
 * What the request gives, laid over @old unless that is NULL, and checked as a
 * whole. It has no budget or link of its own yet. To be freed, or an ERR_PTR().
 */
struct pmemu_setup *pmemu_setup_read(const struct genl_info *info,
				     const struct pmemu_caller *caller,
				     const struct pmemu_setup *old);

/* The figures that can be left out, by PMEMU_DEVICE_A_*; NULL for any other. */
u32 *pmemu_setup_watched(struct pmemu_setup *setup, int figure);

#endif
