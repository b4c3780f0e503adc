/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* What pmemu counts. Each CPU maps these to its own events. Numbers never change. */
#ifndef _UAPI_PMEMU_SIGNAL_H
#define _UAPI_PMEMU_SIGNAL_H

/*
 * ROW(id, name, delays). A signal's number is its place here, so a new one goes last.
 * @name: in pmemu.conf, the protocol, reports and the tracepoint of an epoch
 * @delays: 1 if its count can cause a delay. 0 if it only apportions or bounds the
 *	delay that another signal causes. An epoch with none of the first kind is free.
 */
/* clang-format off */
#define PMEMU_SIGNALS(ROW) \
	/* Core cycles with nothing executed while a load misses L3. */ \
	ROW(PMEMU_SIGNAL_L3_STALLS, l3_stalls, 1) \
	/* Core cycles stalled on a full store buffer. */ \
	ROW(PMEMU_SIGNAL_STORE_STALLS, store_stalls, 1) \
	/* As L3_STALLS, for a load that misses L2. It includes L3_STALLS. */ \
	ROW(PMEMU_SIGNAL_L2_STALLS, l2_stalls, 0) \
	/* The same for the L1 data cache. It includes L2_STALLS. */ \
	ROW(PMEMU_SIGNAL_L1_STALLS, l1_stalls, 0) \
	/* Retired loads that L3 served. */ \
	ROW(PMEMU_SIGNAL_L3_HITS, l3_hits, 0) \
	/* Retired loads that missed L3. */ \
	ROW(PMEMU_SIGNAL_L3_MISSES, l3_misses, 1) \
	/* Retired loads that another socket's DRAM served. */ \
	ROW(PMEMU_SIGNAL_REMOTE_LOADS, remote_loads, 0) \
	/* Lines fetched from memory: for loads, for stores and by prefetchers. */ \
	ROW(PMEMU_SIGNAL_READ_LINES, read_lines, 1) \
	/* Those of them that another socket's memory served. */ \
	ROW(PMEMU_SIGNAL_REMOTE_LINES, remote_lines, 1) \
	/* Modified lines that left L2. No more than these can reach memory. */ \
	ROW(PMEMU_SIGNAL_DIRTY_LINES, dirty_lines, 0) \
	/* \
	 * Lines that memory served for the core's loads and stores. Prefetches \
	 * count too, as far as they do in the next three, which are parts of it. \
	 */ \
	ROW(PMEMU_SIGNAL_FILLS, fills, 1) \
	/* Fills from any memory that the CPU can tell from its own node's. */ \
	ROW(PMEMU_SIGNAL_FAR_FILLS, far_fills, 0) \
	/* Far fills from another socket. */ \
	ROW(PMEMU_SIGNAL_REMOTE_FILLS, remote_fills, 0) \
	/* Far fills from CXL or persistent memory. */ \
	ROW(PMEMU_SIGNAL_EXPANDER_FILLS, expander_fills, 0) \
	/* Store operations. No more lines than these can become modified. */ \
	ROW(PMEMU_SIGNAL_STORES, stores, 0) \
	/* \
	 * Core cycles stalled on any access of the kind that L3_MISSES counts, \
	 * whichever level serves it. \
	 */ \
	ROW(PMEMU_SIGNAL_MEMORY_STALLS, memory_stalls, 0) \
	/* Lines that prefetchers fetched from memory, and L3_MISSES leaves out. */ \
	ROW(PMEMU_SIGNAL_PREFETCHES, prefetches, 1) \
	/* \
	 * Core cycles in which a load misses L3, stalled or not. On a CPU without \
	 * L3_STALLS, they begin when any access misses L2. \
	 */ \
	ROW(PMEMU_SIGNAL_L3_MISS_CYCLES, l3_miss_cycles, 0) \
	/* Retired in user mode alone, or pmemu's own spin would be among them. */ \
	ROW(PMEMU_SIGNAL_INSTRUCTIONS, instructions, 0) \
	/* Lines that non-temporal stores wrote, in whole or in part. */ \
	ROW(PMEMU_SIGNAL_NT_LINES, nt_lines, 1)

#define PMEMU_SIGNAL_ID(id, name, delays) id,

enum pmemu_signal {
	PMEMU_SIGNALS(PMEMU_SIGNAL_ID)
	PMEMU_NR_SIGNALS
};
/* clang-format on */

#endif
