// SPDX-License-Identifier: GPL-2.0
/* From Intel's perfmon files for sapphirerapids and emeraldrapids. */
#include "arch/x86/p_cores.h"

/* One prefetcher fills L3 alone, and only an offcore event sees its lines. */
static const struct pmemu_core golden_cove = {
	.offcore_config = OFFCORE_2A_2B,
	.has_tsc_event = true,
	.events = {
		SAPPHIRE_RAPIDS_EVENTS,
		[PMEMU_SIGNAL_READ_LINES] = {
			OFFCORE("OCR.READS_TO_CORE.L3_MISS+"
				"OCR.HWPF_L3.L3_MISS",
				0x2a, 0x3fbfc067f7),
			.otherwise = ANOTHER(LLC_MISSES),
		},
		[PMEMU_SIGNAL_REMOTE_LINES] = {
			OFFCORE("OCR.READS_TO_CORE.REMOTE_MEMORY+"
				"OCR.HWPF_L3.REMOTE",
				0x2a, 0x7b30067f7),
		},
	},
};

const struct pmemu_cpu pmemu_sapphire_rapids = {
	INTEL_CPU("spr", "Sapphire Rapids"),
	.models = { MODEL(0x8f) },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &golden_cove },
};

const struct pmemu_cpu pmemu_emerald_rapids = {
	INTEL_CPU("emr", "Emerald Rapids"),
	.models = { MODEL(0xcf) },
	.l3_miss_known_ns = L3_MISS_KNOWN_NS,
	.core = { &golden_cove },
};
