// SPDX-License-Identifier: GPL-2.0
#include "arch/check.h"

/* Each does nothing without what it refines, which a sweep or `set` may take away. */
static void check_refinements(const struct pmemu_device *device,
			      struct pmemu_refusal *why)
{
	if (device->block_bytes && !pmemu_is_block_size(device->block_bytes))
		pmemu_refuse(why, PMEMU_REASON_BLOCK_RANGE);
	if (device->sequential_latency_ns > PMEMU_LATENCY_MAX_NS)
		pmemu_refuse(why, PMEMU_REASON_LATENCY_RANGE);
}

bool pmemu_path_is_plain(const char *path)
{
	const char *name;

	if (!strcmp(path, "/"))
		return true;
	if (*path != '/')
		return false;
	do {
		name = path + 1;
		path = strchrnul(name, '/');
		/* Empty, "." or "..". */
		if (path - name <= 2 && !strncmp(name, "..", path - name))
			return false;
	} while (*path);
	return true;
}

static void check_memory(const struct pmemu_device *device,
			 struct pmemu_refusal *why)
{
	if (device->slow_bp > PMEMU_WHOLE_BP)
		pmemu_refuse(why, PMEMU_REASON_FRACTION_RANGE);
	if (device->has_slow_bp && pmemu_device_names_memory(device))
		pmemu_refuse(why, PMEMU_REASON_FRACTION_AND_NODE);
	if (device->has_slow_node && pmemu_device_is_sampled(device))
		pmemu_refuse(why, PMEMU_REASON_COUNTED_AND_SAMPLED);
	if (*device->slow_path && !pmemu_path_is_plain(device->slow_path))
		pmemu_refuse(why, PMEMU_REASON_SLOW_PATH);
}

void pmemu_check_figures(const struct pmemu_device *device,
			 struct pmemu_refusal *why)
{
	u32 given = 0;

	pmemu_for_each_figure(attr) {
		u32 value = pmemu_figure_get(device, attr);

		if (!value)
			continue;
		given |= BIT(attr);
		if (BIT(attr) & PMEMU_LATENCIES && value > PMEMU_LATENCY_MAX_NS)
			pmemu_refuse(why, PMEMU_REASON_LATENCY_RANGE);
		if (BIT(attr) & PMEMU_BANDWIDTHS &&
		    (value < PMEMU_BANDWIDTH_MIN_KBPS ||
		     value > PMEMU_BANDWIDTH_MAX_KBPS))
			pmemu_refuse(why, PMEMU_REASON_BANDWIDTH_RANGE);
	}
	check_refinements(device, why);
	check_memory(device, why);
	if (!(given & PMEMU_COSTS))
		pmemu_refuse(why, PMEMU_REASON_NO_DEVICE);
	else if (*device->share && !(given & PMEMU_BANDWIDTHS))
		pmemu_refuse(why, PMEMU_REASON_NOTHING_TO_SHARE);
}

void pmemu_check_tiers(const struct pmemu_device *first,
		       const struct pmemu_device *second,
		       struct pmemu_refusal *why)
{
	if (!pmemu_device_is_sampled(first) || !pmemu_device_is_sampled(second))
		pmemu_refuse(why, PMEMU_REASON_TIER_WITHOUT_MEMORY);
	if (first->slow_nodes & second->slow_nodes ||
	    (first->slow_pmalloc && second->slow_pmalloc) ||
	    (*first->slow_path && !strcmp(first->slow_path, second->slow_path)))
		pmemu_refuse(why, PMEMU_REASON_TIERS_OVERLAP);
	if (*second->share || *second->second_tier)
		pmemu_refuse(why, PMEMU_REASON_SECOND_TIER_SCOPE);
}

static bool is_latency_ps(u32 ps)
{
	return ps >= PS_PER_NS && ps <= PMEMU_LATENCY_MAX_NS * PS_PER_NS;
}

void pmemu_check_calibration(const struct pmemu_calibration *calibration,
			     const struct pmemu_device *device,
			     struct pmemu_refusal *why)
{
	u64 latency_ps = (u64)device->read_latency_ns * PS_PER_NS;

	if (!is_latency_ps(calibration->dram_latency_ps) ||
	    !is_latency_ps(calibration->stall_per_miss_ps)) {
		pmemu_refuse(why, PMEMU_REASON_CALIBRATION_RANGE);
		return;
	}
	if (calibration->stall_per_miss_ps > calibration->dram_latency_ps)
		pmemu_refuse(why, PMEMU_REASON_STALL_ABOVE_LATENCY);
	if (latency_ps && latency_ps < calibration->dram_latency_ps)
		pmemu_refuse(why, PMEMU_REASON_LATENCY_BELOW_DRAM);
}
