// SPDX-License-Identifier: GPL-2.0
#include "kmod/memory/writeback.h"
#include "kmod/pmu/engine.h"
#include "kmod/pmu/uncore_writes.h"
#include "kmod/target/locality.h"
#include "kmod/target/supply.h"

/* A trial has shown which of the far signals see any memory here. */
static u32 idle_signals(const struct pmemu_setup *setup)
{
	u32 idle = setup->has_routes ? PMEMU_FAR_SIGNALS : 0;
	unsigned int i;

	for (i = 0; i < pmemu_setup_nr_paths(); i++)
		idle &= ~setup->paths[i].signals;
	return idle;
}

static bool stalls_overlap(void)
{
	enum pmemu_core_type type;

	for (type = 0; type < pmemu_pmu.nr_core_types; type++)
		if (pmemu_pmu.cpu->core[type]->stalls_overlap)
			return true;
	return false;
}

int pmemu_supply_budget(const struct pmemu_target *target,
			struct pmemu_setup *setup, struct pmemu_needs taken,
			struct pmemu_refusal *why)
{
	const struct pmemu_supply supply = {
		.signals = pmemu_pmu_signals(),
		.has_published_fit = pmemu_pmu.cpu->has_published_fit,
		.stalls_overlap = stalls_overlap(),
		.has_far_memory = pmemu_locality_matters(),
		.far_part = pmemu_locality_far_part(),
		.writes_are_by_home = pmemu_uncore_writes_are_by_home(),
		.taken = taken,
		.has_sessions = pmemu_engine_has_events(),
		.check = pmemu_engine_check,
		.fits_without_sessions = pmemu_engine_fits_alone,
		.start_uncore = pmemu_writeback_start,
	};
	const struct pmemu_wish wish = {
		.model = target->model,
		.calibration = &setup->calibration[PMEMU_CORE_MAIN],
		.second = pmemu_setup_nr_tiers(setup) > 1 ? &setup->second :
							    NULL,
		.broken_signals = setup->broken_signals,
		.idle_signals = idle_signals(setup),
		.misses_prefetches = pmemu_setup_misses_prefetches(setup),
		.best_effort = setup->best_effort,
		.is_bound = pmemu_locality_is_bound(target->pid),
	};

	return pmemu_budget_choose(&setup->budget, &setup->device, &wish,
				   &supply, why);
}
