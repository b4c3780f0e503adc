/* SPDX-License-Identifier: GPL-2.0 */
/* The registers of one box. Calls run on a CPU of its socket, interrupts off. */
#ifndef PMEMU_UNCORE_BOX_H
#define PMEMU_UNCORE_BOX_H

#include "arch/x86/uncore.h"

/**
 * struct pmemu_box_counter - one of a box's counters
 * @found_select: what its select register held
 * @found_count: what it held itself
 * @last: its value at the last reading
 * @total: what it has counted, over all wraps
 */
struct pmemu_box_counter {
	u64 found_select;
	u64 found_count;
	u64 last;
	u64 total;
};

/**
 * struct pmemu_box - a box that the socket has
 * @kind: its layout
 * @msr: its unit control
 * @number: its place among the boxes of @kind
 * @held: a mask of the counters that pmemu has started
 * @found_control: the unit control before the first of those
 * @found_filter: likewise the filters
 * @filter: what pmemu has put in the filters
 * @counter: its counters
 */
struct pmemu_box {
	const struct pmemu_box_kind *kind;
	u32 msr;
	u8 number;
	u8 held;
	u64 found_control;
	u64 found_filter;
	u64 filter;
	struct pmemu_box_counter counter[PMEMU_BOX_COUNTERS];
};

/* Whether the box's registers answer, and keep what is written. */
bool pmemu_box_exists(const struct pmemu_box *box);

/*
 * -EBUSY if another program is counting in the box, -EIO if a register faults or
 * ignores a write. Either way the box is left as it was.
 */
int pmemu_box_start(struct pmemu_box *box, unsigned int index,
		    const struct pmemu_box_event *event);

/* Does nothing unless the counter was started. */
void pmemu_box_stop(struct pmemu_box *box, unsigned int index,
		    const struct pmemu_box_event *event);

/*
 * Brings the counter's total up to date. Returns false, and adds nothing, if the
 * box no longer counts @event or has counted more than @most since the last call.
 */
bool pmemu_box_read(struct pmemu_box *box, unsigned int index,
		    const struct pmemu_box_event *event, u64 most);

#endif
