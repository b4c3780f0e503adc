/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a target that can change. */
#ifndef PMEMU_SETUP_H
#define PMEMU_SETUP_H

#include "arch/budget.h"
#include "kmod/memory/link.h"
#include "kmod/memory/nodes.h"

/**
 * struct pmemu_setup - constant while a thread can see it, and replaced whole
 * @device: the memory to imitate. Its bandwidths are @link's, if there is one.
 * @second: the same for a second tier; all 0 unless @device names one
 * @calibration: the memory that there is, as each type of core sees it
 * @budget: follows from the rest, and from the other targets
 * @link: a reference, or NULL with no bandwidth to keep to
 * @second_link: likewise, and never shared
 * @epoch_max_ns: a bound below the machine's, or 0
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
	struct pmemu_device second;
	struct pmemu_calibration calibration[PMEMU_NR_CORE_TYPES];
	struct pmemu_budget budget;
	struct pmemu_link *link;
	struct pmemu_link *second_link;
	u32 epoch_max_ns;
	u32 broken_signals;
	u32 prefetch_gain_pct;
	bool has_routes;
	bool best_effort;
	bool has_e_core_calibration;
	char source[PMEMU_LABEL_MAX + 1];
	struct rcu_head rcu;
	struct pmemu_path paths[];
};

static inline unsigned int pmemu_setup_nr_tiers(const struct pmemu_setup *setup)
{
	return *setup->device.second_tier ? 2 : 1;
}

static inline const struct pmemu_device *pmemu_setup_tier(
	const struct pmemu_setup *setup, unsigned int tier)
{
	return tier ? &setup->second : &setup->device;
}

static inline bool pmemu_setup_names_mappings(const struct pmemu_setup *setup)
{
	return pmemu_device_has_pmalloc(&setup->device) ||
	       pmemu_device_has_pmalloc(&setup->second);
}

static inline unsigned int pmemu_setup_nr_paths(void)
{
	return pmemu_nr_nodes() * pmemu_nr_nodes();
}

/* @cpu_node is below pmemu_nr_nodes(). */
static inline const struct pmemu_path *pmemu_setup_paths(
	const struct pmemu_setup *setup, int cpu_node)
{
	return &setup->paths[cpu_node * pmemu_nr_nodes()];
}

/* A count that is this near to the truth needs no estimate. */
static inline bool pmemu_setup_misses_prefetches(
	const struct pmemu_setup *setup)
{
	return setup->prefetch_gain_pct > 110;
}

/* With the bandwidths in force: a share's may have changed. */
static inline struct pmemu_device pmemu_setup_device(
	const struct pmemu_setup *setup)
{
	struct pmemu_device device = setup->device;

	if (setup->link) {
		device.read_kbps = READ_ONCE(setup->link->read.kbps);
		device.write_kbps = READ_ONCE(setup->link->write.kbps);
	}
	return device;
}

#endif
