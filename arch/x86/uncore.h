/* SPDX-License-Identifier: GPL-2.0 */
/* The uncore boxes that MSRs reach, as data. The tables are in uncores.h. */
#ifndef PMEMU_ARCH_X86_UNCORE_H
#define PMEMU_ARCH_X86_UNCORE_H

#include "arch/x86/cpu.h"
#include "uapi/pmemu_count.h"
#include "uapi/pmemu_reasons.h"

#define PMEMU_BOX_COUNTERS 4
#define PMEMU_BOX_ANY_COUNTER 0xf
#define PMEMU_BOX_COUNTER_MASK ((1ULL << 48) - 1)

/* A filter value has filter 0 in its low half and filter 1 in its high half. */
struct pmemu_box_event {
	enum pmemu_unit unit;
	/* The select register without its enable bit. */
	u64 config;
	u64 filter;
	/* The filter bits that it depends on. pmemu_box_event_complete() sets it. */
	u64 filter_mask;
	u8 counters;
};

/* Holds for every event with (config & mask) == match. */
struct pmemu_box_rule {
	u32 mask;
	u32 match;
	/* The counters that can count it, or 0 for all. */
	u8 counters;
	/* A filter field that it depends on, and the value that passes everything. */
	u64 field;
	u64 open;
};

/* Boxes at evenly spaced addresses. */
struct pmemu_box_range {
	u16 first_msr;
	u8 stride;
	u8 nr;
};

/* All boxes of one unit. */
struct pmemu_box_kind {
	/* Of the unit control registers. Ends at the first with no boxes. */
	struct pmemu_box_range ranges[4];
	/* From the unit control to the first register of each sort. */
	u8 select_offset, counter_offset, filter_offset;
	u8 nr_filters;
	/* What an event may set. */
	u64 config_bits, filter_bits;
	/* In a select register; 0 where any event code starts the counter. */
	u64 enable;
	/* In the unit control. */
	u64 freeze;
	/* Ends at the first with no mask. */
	const struct pmemu_box_rule *rules;
};

/* A CHA event that counts 64-byte lines. */
struct pmemu_traffic_event {
	const char *name;
	u64 config;
	u64 filter;
};

struct pmemu_uncore {
	/* NULL for the core, and for a unit that the CPU lacks. */
	const struct pmemu_box_kind *kinds[PMEMU_NR_UNITS];
	/* Where the number of CHAs is; 0 where each core has one. */
	u32 nr_chas_msr, nr_chas_mask;
	/* The register that freezes a whole socket, or 0, and its bits. */
	u32 global_msr;
	u64 global_freeze, global_unfreeze;
	struct pmemu_traffic_event memory_reads, memory_writes;
	/* Those count on the socket that has the memory, not the one that asks. */
	bool traffic_is_by_home;
};

/* NULL for a CPU whose boxes are not known. */
const struct pmemu_uncore *pmemu_uncore_find(const struct pmemu_cpu_id *id);

/* The most boxes that a socket can have. */
unsigned int pmemu_box_limit(const struct pmemu_box_kind *kind);

/* The address of a box's unit control, or 0 past the limit. */
u32 pmemu_box_msr(const struct pmemu_box_kind *kind, unsigned int box);

/* Whether a select register that holds @select is counting. */
bool pmemu_box_is_enabled(const struct pmemu_box_kind *kind, u64 select);

/* Applies the rules. Returns why no box can count the event, if that is so. */
enum pmemu_reason pmemu_box_event_complete(const struct pmemu_box_kind *kind,
					   struct pmemu_box_event *event);

/* Whether two completed events need different values in a shared filter. */
bool pmemu_box_events_conflict(const struct pmemu_box_event *a,
			       const struct pmemu_box_event *b);

#endif
