// SPDX-License-Identifier: GPL-2.0
/*
 * Every CPU that pmemu knows, a row each. Users see them in this order.
 * tests/unit/arch/cpu*.c hold each row to the vendor's event files.
 */
#include "arch/x86/e_cores.h"
#include "arch/x86/p_cores.h"
#include "arch/x86/uncores.h"
#include "arch/x86/zen_cores.h"

/* clang-format off */
#define CPU(short_name, long_name, ...) \
	(&(const struct pmemu_cpu){ .key = short_name, .name = long_name, __VA_ARGS__ })

/* CPUID's vendor and family, then the models. */
#define INTEL(number, ...) \
	.vendor = PMEMU_VENDOR_INTEL, .family = number, .models = { __VA_ARGS__ }
#define AMD(number, ...) \
	.vendor = PMEMU_VENDOR_AMD, .family = number, .models = { __VA_ARGS__ }

/* An uncore may follow the numbers. */
#define MODELS(from, to, ...) { .first = from, .last = to, __VA_ARGS__ }
#define MODEL(number, ...) MODELS(number, number, __VA_ARGS__)

/* Skylake-SP's figure, which later big cores are taken to share. */
#define SKYLAKE_TIMING .l3_miss_known_ns = 30

const struct pmemu_cpu *const pmemu_cpus[] = {
	CPU("bnl", "Bonnell", INTEL(6, MODEL(0x1c), MODELS(0x26, 0x27), MODELS(0x35, 0x36)),
	    .core = { &bonnell },
	    .obstacle = PMEMU_REASON_BONNELL),
	CPU("wsm-ex", "Westmere-EX", INTEL(6, MODEL(0x2f)),
	    .core = { &westmere }),
	CPU("snb", "Sandy Bridge", INTEL(6, MODEL(0x2a)),
	    .core = { &sandy_bridge }),
	CPU("jkt", "Sandy Bridge-EP", INTEL(6, MODEL(0x2d)),
	    .core = { &sandy_bridge_server }),
	CPU("ivb", "Ivy Bridge", INTEL(6, MODEL(0x3a)),
	    .core = { &ivy_bridge }),
	CPU("ivt", "Ivy Bridge-EP", INTEL(6, MODEL(0x3e)),
	    .core = { &ivy_bridge_server }),
	CPU("hsw", "Haswell", INTEL(6, MODEL(0x3c), MODELS(0x45, 0x46)),
	    .core = { &haswell }),
	CPU("hsx", "Haswell-EP", INTEL(6, MODEL(0x3f, .uncore = &hsx_uncore)),
	    .core = { &haswell_server }),
	CPU("bdw", "Broadwell and Broadwell-DE",
	    INTEL(6, MODEL(0x3d), MODEL(0x47), MODEL(0x56, .uncore = &bdx_uncore)),
	    .core = { &broadwell }),
	CPU("bdx", "Broadwell-EP", INTEL(6, MODEL(0x4f, .uncore = &bdx_uncore)),
	    .core = { &broadwell_server }),
	CPU("skl", "Skylake to Comet Lake",
	    INTEL(6, MODEL(0x4e), MODEL(0x5e), MODEL(0x8e), MODEL(0x9e), MODELS(0xa5, 0xa6)),
	    .core = { &skylake }, SKYLAKE_TIMING),
	CPU("skx", "Skylake-SP and Cascade Lake", INTEL(6, MODEL(0x55, .uncore = &skx_uncore)),
	    .core = { &skylake_server }, SKYLAKE_TIMING, .has_published_fit = true),
	CPU("icl", "Ice Lake", INTEL(6, MODELS(0x7d, 0x7e)),
	    .core = { &sunny_cove }, SKYLAKE_TIMING),
	CPU("icx", "Ice Lake-SP",
	    INTEL(6, MODEL(0x6a, .uncore = &icx_uncore), MODEL(0x6c, .uncore = &icx_uncore)),
	    .core = { &sunny_cove_server }, SKYLAKE_TIMING),
	CPU("tgl", "Tiger Lake", INTEL(6, MODELS(0x8c, 0x8d)),
	    .core = { &willow_cove }, SKYLAKE_TIMING),
	CPU("rkl", "Rocket Lake", INTEL(6, MODEL(0xa7)),
	    .core = { &sunny_cove }, SKYLAKE_TIMING),
	CPU("adl", "Alder Lake", INTEL(6, MODEL(0x97), MODEL(0x9a)),
	    .core = { &golden_cove, &gracemont }, SKYLAKE_TIMING),
	CPU("adl-n", "Alder Lake-N", INTEL(6, MODEL(0xbe)),
	    .core = { &gracemont }),
	CPU("rpl", "Raptor Lake", INTEL(6, MODEL(0xb7), MODEL(0xba), MODEL(0xbf)),
	    .core = { &golden_cove, &gracemont }, SKYLAKE_TIMING),
	CPU("mtl", "Meteor Lake", INTEL(6, MODEL(0xaa), MODEL(0xac), MODEL(0xb5)),
	    .core = { &golden_cove, &crestmont }, SKYLAKE_TIMING),
	CPU("arl", "Arrow Lake", INTEL(6, MODELS(0xc5, 0xc6)),
	    .core = { &lion_cove, &crestmont }, SKYLAKE_TIMING),
	CPU("lnl", "Lunar Lake", INTEL(6, MODEL(0xbd)),
	    .core = { &lion_cove, &skymont_without_l3 }, SKYLAKE_TIMING),
	CPU("ptl", "Panther Lake", INTEL(6, MODEL(0xcc), MODEL(0xd5), MODEL(0xe5)),
	    .core = { &lion_cove, &darkmont }, SKYLAKE_TIMING),
	CPU("spr", "Sapphire Rapids", INTEL(6, MODEL(0x8f, .uncore = &spr_uncore)),
	    .core = { &golden_cove_server }, SKYLAKE_TIMING),
	CPU("emr", "Emerald Rapids", INTEL(6, MODEL(0xcf, .uncore = &spr_uncore)),
	    .core = { &golden_cove_server }, SKYLAKE_TIMING),
	CPU("gnr", "Granite Rapids", INTEL(6, MODELS(0xad, 0xae, .uncore = &gnr_uncore)),
	    .core = { &redwood_cove_server }, SKYLAKE_TIMING),
	CPU("srf", "Sierra Forest", INTEL(6, MODEL(0xaf)),
	    .core = { &crestmont_server }),
	CPU("cwf", "Clearwater Forest", INTEL(6, MODEL(0xdd)),
	    .core = { &darkmont_server }),
	CPU("zen2", "Zen 2", AMD(0x17, MODELS(0x30, 0xff)),
	    .core = { &zen2 }),
	CPU("zen3", "Zen 3", AMD(0x19, MODELS(0x00, 0x0f), MODELS(0x20, 0x2f), MODELS(0x40, 0x5f)),
	    .core = { &zen3 }),
	CPU("zen4", "Zen 4", AMD(0x19, MODELS(0x10, 0x1f), MODELS(0x30, 0x3f), MODELS(0x60, 0xff)),
	    .core = { &zen4 }),
	CPU("zen5", "Zen 5", AMD(0x1a, MODELS(0x00, 0x2f), MODELS(0x40, 0x4f), MODELS(0x60, 0x7f)),
	    .core = { &zen5 }),
	NULL,
};

const struct pmemu_event pmemu_pebs_events[PMEMU_NR_ACCESSES] = {
	[PMEMU_ACCESS_MISS] = SKYLAKE_L3_MISSES,
	[PMEMU_ACCESS_LOAD] = SKYLAKE_L1_MISSES,
	[PMEMU_ACCESS_STORE] = SKYLAKE_STORES,
};
/* clang-format on */
