// SPDX-License-Identifier: GPL-2.0
/* From Intel's perfmon file graniterapids_core.json. */
#include "arch/x86/p_cores.h"

/* Intel lists no event for the lines of its L3 prefetcher. */
static const struct pmemu_core redwood_cove = {
	.offcore_config = OFFCORE_2A_2B,
	.has_tsc_event = true,
	.events = {
		SAPPHIRE_RAPIDS_EVENTS,
		[PMEMU_SIGNAL_READ_LINES] = {
			OFFCORE("OCR.READS_TO_CORE.L3_MISS",
				0x2a, 0x3f3fc04477),
			.otherwise = ANOTHER(LLC_MISSES),
		},
		[PMEMU_SIGNAL_REMOTE_LINES] = {
			OFFCORE("OCR.READS_TO_CORE.REMOTE_MEMORY",
				0x2a, 0x733004477),
		},
	},
};

const struct pmemu_cpu pmemu_granite_rapids = {
	INTEL_CPU("gnr", "Granite Rapids"),
	.models = { { 0xad, 0xae } },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &redwood_cove },
};
