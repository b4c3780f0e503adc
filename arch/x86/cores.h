/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The words in which a core's table is written: a row for each signal that it has.
 * A set of rows that several cores share is named for the first that had it.
 */
#ifndef PMEMU_ARCH_X86_CORES_H
#define PMEMU_ARCH_X86_CORES_H

#include "arch/x86/cpu.h"

#define ANY PMEMU_ANY_COUNTER
#define FIRST_FOUR PMEMU_FIRST_FOUR_COUNTERS
#define THIRD_ONLY 0x04

/* clang-format off */
#define SIGNAL(name) .events[PMEMU_SIGNAL_##name]

/* As "A+B" has the bits of both, "A-B" is A without the unit mask of B. */
#define EVENT(text, code, umask, cmask, allowed, ...) {				\
	.name = text, .config = (u64)(cmask) << 24 | (umask) << 8 | (code),	\
	.counters = allowed, __VA_ARGS__					\
}

/*
 * Intel lists only some sets of requests and suppliers. The others go by the
 * name of their signal, as OFFCORE.FAR_FILLS does.
 */
#define OFFCORE(text, code, value, ...) \
	EVENT(text, code, 0x01, 0, FIRST_FOUR, .offcore = value, __VA_ARGS__)

/* Either may be the last argument of an event. */
#define PLUS(...) .plus = &(const struct pmemu_event)__VA_ARGS__
#define OTHERWISE(...) .otherwise = &(const struct pmemu_event)__VA_ARGS__

/*
 * Architectural, and needs no offcore response MSR. It never sees prefetches into
 * L3, nor those into L2 on E-cores and before Skylake.
 */
#define LLC_MISSES EVENT("LONGEST_LAT_CACHE.MISS", 0x2e, 0x41, 0, ANY)
/* clang-format on */

#endif
