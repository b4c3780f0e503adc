/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The quantities that a counter can be wired to. A signal is a set of the bits
 * below, and counts their sum.
 */
#ifndef LAB_SILICON_SIGNALS_H
#define LAB_SILICON_SIGNALS_H

#include <linux/bits.h>

#include "tools/lab/panel.h"

/* Lines that a core moves. */
#define LAB_LINE(place, kind) BIT_ULL(LAB_AT(LAB_PLACE_##place, kind))
#define LAB_LINES(kind)                                      \
	(LAB_LINE(LOCAL, kind) | LAB_LINE(SIBLING, kind) |   \
	 LAB_LINE(REMOTE, kind) | LAB_LINE(EXPANDER, kind) | \
	 LAB_LINE(REMOTE_EXPANDER, kind))

/* Each of these selects a part of them, by their home. */
#define LAB_FROM(place) ((BIT_ULL(LAB_NR_LINE_KINDS) - 1) << LAB_AT(place, 0))
#define LAB_NODE_DRAM LAB_FROM(LAB_PLACE_LOCAL)
#define LAB_SIBLING_DRAM LAB_FROM(LAB_PLACE_SIBLING)
#define LAB_SOCKET_DRAM (LAB_NODE_DRAM | LAB_SIBLING_DRAM)
#define LAB_REMOTE_DRAM LAB_FROM(LAB_PLACE_REMOTE)
#define LAB_EXPANDER LAB_FROM(LAB_PLACE_EXPANDER)
#define LAB_REMOTE_EXPANDER LAB_FROM(LAB_PLACE_REMOTE_EXPANDER)
#define LAB_LOCAL (LAB_SOCKET_DRAM | LAB_EXPANDER)
#define LAB_REMOTE (LAB_REMOTE_DRAM | LAB_REMOTE_EXPANDER)

#define LAB_LOADS LAB_LINES(LAB_LOAD_MISSES)
#define LAB_STORES LAB_LINES(LAB_STORE_MISSES)
#define LAB_INTO_L2 LAB_LINES(LAB_L2_PREFETCHES)
#define LAB_INTO_L3 LAB_LINES(LAB_L3_PREFETCHES)
#define LAB_EVICTIONS LAB_LINES(LAB_WRITEBACKS)
#define LAB_DEMAND (LAB_LOADS | LAB_STORES)
#define LAB_PREFETCHES (LAB_INTO_L2 | LAB_INTO_L3)
#define LAB_L2_FILLS (LAB_DEMAND | LAB_INTO_L2)
#define LAB_FETCHES (LAB_DEMAND | LAB_PREFETCHES)

/* The cache has one level, so nothing hits in L3. */
#define LAB_L3_HITS 0

#define LAB_STREAMED BIT_ULL(LAB_NT_LINES)
#define LAB_RETIRED BIT_ULL(LAB_INSTRUCTIONS)
#define LAB_RETIRED_STORES BIT_ULL(LAB_STORES_RETIRED)

/* In cycles. A signal that has one of these has none of the above. */
#define LAB_L1D_STALLS BIT_ULL(LAB_L1D_STALL_NS)
#define LAB_L2_STALLS BIT_ULL(LAB_L2_STALL_NS)
#define LAB_L3_STALLS BIT_ULL(LAB_L3_STALL_NS)
#define LAB_STORE_STALLS BIT_ULL(LAB_STORE_STALL_NS)
#define LAB_BACKLOG_STALLS BIT_ULL(LAB_BACKLOG_STALL_NS)
#define LAB_RETIRE_STALLS BIT_ULL(LAB_RETIRE_STALL_NS)
#define LAB_FILL_BUFFER_OCCUPANCY BIT_ULL(LAB_FILL_BUFFER_NS)
#define LAB_L2_OCCUPANCY BIT_ULL(LAB_L2_MISS_NS)
#define LAB_L3_OCCUPANCY BIT_ULL(LAB_L3_MISS_NS)
#define LAB_L3_PENDING BIT_ULL(LAB_L3_PENDING_NS)
#define LAB_L2_BUSY BIT_ULL(LAB_L2_BUSY_NS)
#define LAB_STORE_OCCUPANCY BIT_ULL(LAB_STORE_MISS_NS)
#define LAB_L1D_HIT_STALLS BIT_ULL(48)

/* Each of these stands alone. */
#define LAB_CYCLES BIT_ULL(49)
#define LAB_REF_CYCLES BIT_ULL(50)
#define LAB_BUS_CYCLES BIT_ULL(51)

/* What a socket's memory serves, to its own cores and to the other socket's. */
#define LAB_LOCAL_READS BIT_ULL(52)
#define LAB_REMOTE_READS BIT_ULL(53)
#define LAB_LOCAL_WRITES BIT_ULL(54)
#define LAB_REMOTE_WRITES BIT_ULL(55)
/* Leaves its expander out of those. */
#define LAB_DRAM_ONLY BIT_ULL(56)

/* Of loads. It moves only while the CPU's sampler watches something. */
#define LAB_L1_MISSES BIT_ULL(57)

#define LAB_RING_KERNEL 1
#define LAB_RING_USER 2
#define LAB_RING_ANY (LAB_RING_KERNEL | LAB_RING_USER)

/* A clock's rate is given in eighths of the TSC's. */
#define LAB_TSC_RATE 8

int lab_signals_init(void);
void lab_signals_exit(void);

/* Running totals. One that is read while it grows can seem to step back. */
u64 lab_signal_read(unsigned int cpu, u64 signal, unsigned int rings,
		    unsigned int rate);
u64 lab_socket_signal_read(unsigned int socket, u64 signal, unsigned int rate);

/* Whether only misses and their stalls move it, so that the plugin sees when it reaches a total. */
bool lab_signal_has_alarm(u64 signal);

/* @cpu gets an interrupt once lab_signal_read() would give @total. */
void lab_alarm_set(unsigned int cpu, unsigned int index, u64 signal,
		   unsigned int rings, unsigned int rate, u64 total);
/* Only the alarms in the mask @armed can ring. */
void lab_alarms_arm(unsigned int cpu, u64 armed, bool masks_entry);
void lab_alarms_hold(unsigned int cpu, bool held);

struct lab_cpu_sampler __iomem *lab_sampler_of(unsigned int cpu);

/* Takes that long, without a call into the kernel. */
void lab_spin(u64 ns);

u64 lab_cycles(u64 ns, unsigned int rate);
unsigned int lab_socket_of(unsigned int cpu);

#endif
