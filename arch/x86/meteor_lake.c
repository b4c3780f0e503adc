// SPDX-License-Identifier: GPL-2.0
/* From Intel's perfmon files for meteorlake. */
#include "arch/x86/e_cores.h"
#include "arch/x86/p_cores.h"

static const struct pmemu_core redwood_cove = {
	.offcore_config = OFFCORE_2A_2B,
	.has_tsc_event = true,
	.events = {
		GOLDEN_COVE_EVENTS,
		[PMEMU_SIGNAL_READ_LINES] = { LLC_MISSES },
	},
};

static const struct pmemu_core crestmont = {
	E_CORE_TRAITS,
	.events = {
		CRESTMONT_CLIENT_EVENTS,
	},
};

const struct pmemu_cpu pmemu_meteor_lake = {
	INTEL_CPU("mtl", "Meteor Lake"),
	.models = { MODEL(0xaa), MODEL(0xac), MODEL(0xb5) },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &redwood_cove, &crestmont },
};
