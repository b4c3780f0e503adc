/* SPDX-License-Identifier: GPL-2.0 */
/* The kinds of core, and what an event select means on each. */
#ifndef LAB_SILICON_CORES_H
#define LAB_SILICON_CORES_H

#include "tools/lab/silicon/signals.h"

#define LAB_MAX_GENERAL 8
#define LAB_MAX_FIXED 4
#define LAB_NR_OFFCORE 2

#define LAB_SELECT_CODE GENMASK_ULL(7, 0)
#define LAB_SELECT_UMASK GENMASK_ULL(15, 8)
#define LAB_SELECT_EVENT (LAB_SELECT_CODE | LAB_SELECT_UMASK)
#define LAB_SELECT_USER BIT_ULL(16)
#define LAB_SELECT_KERNEL BIT_ULL(17)
#define LAB_SELECT_EDGE BIT_ULL(18)
#define LAB_SELECT_INTERRUPT BIT_ULL(20)
#define LAB_SELECT_ANY_THREAD BIT_ULL(21)
#define LAB_SELECT_ENABLE BIT_ULL(22)
#define LAB_SELECT_INVERT BIT_ULL(23)
#define LAB_SELECT_CMASK GENMASK_ULL(31, 24)
#define LAB_SELECT_AMD_CODE GENMASK_ULL(35, 32)
#define LAB_SELECT_AMD_GUEST BIT_ULL(40)
#define LAB_SELECT_AMD_HOST BIT_ULL(41)

/**
 * struct lab_event - an encoding that counts something
 * @code: event select
 * @umask: unit mask
 * @cmask: counter mask, which is part of a stall event's identity
 * @counters: bitmap of the general counters that it works on
 * @signal: what it counts
 * @perf_ignores_counters: Linux 6.1 and 6.12 put it on any counter
 */
struct lab_event {
	u8 code, umask, cmask, counters;
	u64 signal;
	bool perf_ignores_counters;
};

/**
 * struct lab_offcore - the offcore response events and their MSRs
 * @event: the umask and code that go with each MSR
 * @counters: bitmap of the general counters that they work on
 * @valid: the bits that the MSRs have
 * @answer: the supplier and snoop bits of an answer from each enum lab_place
 * @l3_prefetch_snoop: if not 0, the snoop bit of any prefetch into L3
 * @no_prefetches: it has no request bits for the hardware prefetchers
 * @no_streaming: nor one for non-temporal stores
 */
struct lab_offcore {
	u16 event[LAB_NR_OFFCORE];
	u8 counters;
	u64 valid, answer[LAB_NR_PLACES], l3_prefetch_snoop;
	bool no_prefetches, no_streaming;
};

/**
 * struct lab_core - one kind of core
 * @nr_general: general counters of each logical CPU
 * @nr_fixed: and fixed ones
 * @width: of them all, in bits
 * @rate: of its clock, which is never the TSC's
 * @wide_writes: it has the full-width aliases of the counters
 * @leaks: events D0 to D3 also count on the sibling's counter of that number
 * @events: ends with an entry that has no counters
 * @offcore: or NULL
 */
struct lab_core {
	u8 nr_general, nr_fixed, width, rate;
	bool wide_writes, leaks;
	const struct lab_event *events;
	const struct lab_offcore *offcore;
};

extern const struct lab_core lab_bonnell, lab_ivy_town, lab_haswell,
	lab_skylake, lab_ice_lake, lab_golden_cove, lab_golden_cove_client,
	lab_redwood_cove, lab_gracemont, lab_zen3, lab_zen4;

/* The entry with exactly this code, umask and cmask, or NULL. */
const struct lab_event *lab_event_find(const struct lab_core *core, u64 select);

/* Which of the offcore MSRs the event depends on, or -1. */
int lab_event_offcore(const struct lab_core *core, u64 select);

bool lab_event_leaks(u64 select);

/* What general counter @index counts; @responses are the offcore MSRs. */
u64 lab_event_signal(const struct lab_core *core, unsigned int index,
		     u64 select, const u64 *responses);

#endif
