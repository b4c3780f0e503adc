/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_ARCH_SIGNAL_H
#define PMEMU_ARCH_SIGNAL_H

#include "types.h"
#include "uapi/pmemu_signal.h"

#define PMEMU_SIGNAL(name) (1U << PMEMU_SIGNAL_##name)

/* Those that say which memory served a line. */
#define PMEMU_FAR_SIGNALS                                       \
	(PMEMU_SIGNAL(FAR_FILLS) | PMEMU_SIGNAL(REMOTE_FILLS) | \
	 PMEMU_SIGNAL(EXPANDER_FILLS))

/* Those that move only while a thread uses memory, and so say where it should pay. */
#define PMEMU_PACING_SIGNALS                                 \
	(PMEMU_SIGNAL(L3_STALLS) | PMEMU_SIGNAL(L3_MISSES) | \
	 PMEMU_SIGNAL(STORE_STALLS) | PMEMU_SIGNAL(READ_LINES))

/* With neither, a model goes by misses, and has no use for the stall per miss. */
#define PMEMU_LOAD_STALL_SIGNALS \
	(PMEMU_SIGNAL(L3_STALLS) | PMEMU_SIGNAL(L2_STALLS))

/* Those that count cycles. The others count events. */
#define PMEMU_CYCLE_SIGNALS                                         \
	(PMEMU_LOAD_STALL_SIGNALS | PMEMU_SIGNAL(L1_STALLS) |       \
	 PMEMU_SIGNAL(STORE_STALLS) | PMEMU_SIGNAL(MEMORY_STALLS) | \
	 PMEMU_SIGNAL(L3_MISS_CYCLES))

/* What a sample can be of. An access may be of two kinds. */
enum pmemu_access {
	/* One that memory served, and that the model counts as a miss. */
	PMEMU_ACCESS_MISS,
	/* A load or a store that missed L1. Only these see lines that were prefetched. */
	PMEMU_ACCESS_LOAD,
	PMEMU_ACCESS_STORE,
	PMEMU_NR_ACCESSES
};

/* A hybrid CPU has both. Any other has only the first, whatever its cores are. */
enum pmemu_core_type {
	PMEMU_CORE_MAIN,
	PMEMU_CORE_EFFICIENT,
	PMEMU_NR_CORE_TYPES
};

/* As the config file and the protocol spell it. */
const char *pmemu_signal_name(enum pmemu_signal signal);

/* PMEMU_NR_SIGNALS for a name that is none. */
enum pmemu_signal pmemu_signal_by_name(const char *name);

#endif
