/* SPDX-License-Identifier: GPL-2.0 */
/* The tables, and the words in which they are written. */
#ifndef PMEMU_CPUS_H
#define PMEMU_CPUS_H

#include "arch/x86/cpu.h"

#define ANY PMEMU_ANY_COUNTER
#define FIRST_FOUR PMEMU_FIRST_FOUR_COUNTERS
#define THIRD_ONLY 0x04

/* As "A+B" has the bits of both, "A-B" is A without the unit mask of B. */
#define EVENT(text, code, umask, cmask, allowed)                            \
	.name = text, .config = (u64)(cmask) << 24 | (umask) << 8 | (code), \
	.counters = allowed

/*
 * Intel lists only some sets of requests and suppliers. The others go by the
 * name of their signal, as OFFCORE.FAR_FILLS does.
 */
#define OFFCORE(text, code, value) \
	EVENT(text, code, 0x01, 0, FIRST_FOUR), .offcore = value

/* An E-core may count it on any counter. */
#define E_CORE_OFFCORE(text, value) \
	EVENT(text, 0xb7, 0x01, 0, ANY), .offcore = value

#define ANOTHER(...) (&(const struct pmemu_event){ __VA_ARGS__ })

#define INTEL_CPU(short_name, long_name)                                    \
	.key = short_name, .name = long_name, .vendor = PMEMU_VENDOR_INTEL, \
	.family = 6

#define AMD_CPU(short_name, long_name, number)                            \
	.key = short_name, .name = long_name, .vendor = PMEMU_VENDOR_AMD, \
	.family = number

/* clang-format off */
#define MODEL(number) { number, number }
#define OFFCORE_B7_BB { 0x01b7, 0x01bb }
#define OFFCORE_2A_2B { 0x012a, 0x012b }
#define OFFCORE_B7_TWO_MASKS { 0x01b7, 0x02b7 }
/* clang-format on */

/*
 * Architectural, and needs no offcore response MSR. It never sees prefetches into
 * L3, nor those into L2 on E-cores and before Skylake.
 */
#define LLC_MISSES EVENT("LONGEST_LAT_CACHE.MISS", 0x2e, 0x41, 0, ANY)

/* Skylake-SP's figure, which later big cores are taken to share. */
#define L3_MISS_KNOWN_NS 30

extern const struct pmemu_cpu pmemu_bonnell, pmemu_westmere_ex;
extern const struct pmemu_cpu pmemu_sandy_bridge, pmemu_sandy_bridge_server;
extern const struct pmemu_cpu pmemu_ivy_bridge, pmemu_ivy_bridge_server;
extern const struct pmemu_cpu pmemu_haswell, pmemu_haswell_server;
extern const struct pmemu_cpu pmemu_broadwell, pmemu_broadwell_server;
extern const struct pmemu_cpu pmemu_skylake, pmemu_skylake_server;
extern const struct pmemu_cpu pmemu_ice_lake, pmemu_ice_lake_server;
extern const struct pmemu_cpu pmemu_tiger_lake, pmemu_rocket_lake;
extern const struct pmemu_cpu pmemu_alder_lake, pmemu_alder_lake_n;
extern const struct pmemu_cpu pmemu_raptor_lake, pmemu_meteor_lake;
extern const struct pmemu_cpu pmemu_arrow_lake, pmemu_lunar_lake;
extern const struct pmemu_cpu pmemu_panther_lake;
extern const struct pmemu_cpu pmemu_sapphire_rapids, pmemu_emerald_rapids;
extern const struct pmemu_cpu pmemu_granite_rapids;
extern const struct pmemu_cpu pmemu_sierra_forest, pmemu_clearwater_forest;
extern const struct pmemu_cpu pmemu_zen2, pmemu_zen3, pmemu_zen4, pmemu_zen5;

#endif
