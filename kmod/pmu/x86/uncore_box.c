// SPDX-License-Identifier: GPL-2.0
/*
 * Counters run freely and are never reset, since the reset bits act on the whole
 * box. Nothing reserves a box: perf's uncore driver may overwrite it at any time,
 * so every reading checks it, and what another program wrote is left standing.
 */
#include <linux/errno.h>
#include <linux/kernel.h>

#include "kmod/pmu/x86/regs.h"
#include "kmod/pmu/x86/uncore_box.h"

/* A umask for event 0, with no enable bit: it counts nothing. */
#define HARMLESS_SELECT 0x100

static u32 select_msr(const struct pmemu_box *box, unsigned int index)
{
	return box->msr + box->kind->select_offset + index;
}

static u32 counter_msr(const struct pmemu_box *box, unsigned int index)
{
	return box->msr + box->kind->counter_offset + index;
}

static u32 filter_msr(const struct pmemu_box *box, unsigned int index)
{
	return box->msr + box->kind->filter_offset + index;
}

static int read_filters(const struct pmemu_box *box, u64 *filter)
{
	unsigned int i;
	u64 half;

	*filter = 0;
	for (i = 0; i < box->kind->nr_filters; i++) {
		if (pmemu_regs_read(filter_msr(box, i), &half))
			return -EIO;
		*filter |= (u64)lower_32_bits(half) << 32 * i;
	}
	return 0;
}

static int write_filters(const struct pmemu_box *box, u64 filter)
{
	unsigned int i;

	for (i = 0; i < box->kind->nr_filters; i++)
		if (pmemu_regs_write(filter_msr(box, i),
				     lower_32_bits(filter >> 32 * i)))
			return -EIO;
	return 0;
}

static bool filters_hold(const struct pmemu_box *box, u64 mask)
{
	u64 filter;

	return !mask || (!read_filters(box, &filter) &&
			 !((filter ^ box->filter) & mask));
}

static bool is_counting(const struct pmemu_box *box, unsigned int index,
			const struct pmemu_box_event *event)
{
	return pmemu_regs_hold(select_msr(box, index), U64_MAX,
			       event->config | box->kind->enable) &&
	       pmemu_regs_hold(box->msr, box->kind->freeze, 0) &&
	       filters_hold(box, event->filter_mask);
}

bool pmemu_box_exists(const struct pmemu_box *box)
{
	u32 msr = select_msr(box, 0);
	bool keeps;
	u64 found;

	if (pmemu_regs_read(msr, &found))
		return false;
	if (found)
		return true;
	if (pmemu_regs_write(msr, HARMLESS_SELECT))
		return false;
	keeps = pmemu_regs_hold(msr, U64_MAX, HARMLESS_SELECT);
	pmemu_regs_restore(msr, found);
	return keeps;
}

/* Notes what the counters that pmemu does not hold are doing. */
static int save(struct pmemu_box *box, unsigned int index)
{
	unsigned int i;

	for (i = 0; i < PMEMU_BOX_COUNTERS; i++) {
		u64 *select = &box->counter[i].found_select;

		if (box->held & BIT(i))
			continue;
		if (pmemu_regs_read(select_msr(box, i), select))
			return -EIO;
		if (pmemu_box_is_enabled(box->kind, *select))
			return -EBUSY;
	}
	if (pmemu_regs_read(counter_msr(box, index),
			    &box->counter[index].found_count))
		return -EIO;
	if (box->held)
		return 0;
	box->filter = 0;
	if (pmemu_regs_read(box->msr, &box->found_control))
		return -EIO;
	return read_filters(box, &box->found_filter);
}

static void restore_counter(const struct pmemu_box *box, unsigned int index)
{
	pmemu_regs_restore(select_msr(box, index),
			   box->counter[index].found_select);
	pmemu_regs_restore(counter_msr(box, index),
			   box->counter[index].found_count);
}

static void restore_shared(const struct pmemu_box *box)
{
	unsigned int i;

	for (i = 0; i < box->kind->nr_filters; i++)
		pmemu_regs_restore(filter_msr(box, i),
				   lower_32_bits(box->found_filter >> 32 * i));
	pmemu_regs_restore(box->msr, box->found_control);
}

int pmemu_box_start(struct pmemu_box *box, unsigned int index,
		    const struct pmemu_box_event *event)
{
	int err = save(box, index);

	if (err)
		return err;

	box->filter = (box->filter & ~event->filter_mask) | event->filter;
	if (write_filters(box, box->filter) ||
	    pmemu_regs_write(select_msr(box, index),
			     event->config | box->kind->enable) ||
	    pmemu_regs_write(box->msr,
			     box->found_control & ~box->kind->freeze) ||
	    !is_counting(box, index, event) ||
	    pmemu_regs_read(counter_msr(box, index),
			    &box->counter[index].last)) {
		restore_counter(box, index);
		if (!box->held)
			restore_shared(box);
		return -EIO;
	}
	box->held |= BIT(index);
	return 0;
}

static bool is_idle(const struct pmemu_box *box)
{
	unsigned int i;
	u64 select;

	for (i = 0; i < PMEMU_BOX_COUNTERS; i++)
		if (!pmemu_regs_read(select_msr(box, i), &select) &&
		    pmemu_box_is_enabled(box->kind, select))
			return false;
	return true;
}

void pmemu_box_stop(struct pmemu_box *box, unsigned int index,
		    const struct pmemu_box_event *event)
{
	u64 select;

	if (!(box->held & BIT(index)))
		return;
	box->held &= ~BIT(index);

	if (pmemu_regs_read(select_msr(box, index), &select) ||
	    select == (event->config | box->kind->enable) ||
	    !pmemu_box_is_enabled(box->kind, select))
		restore_counter(box, index);
	if (!box->held && is_idle(box))
		restore_shared(box);
}

bool pmemu_box_read(struct pmemu_box *box, unsigned int index,
		    const struct pmemu_box_event *event, u64 most)
{
	struct pmemu_box_counter *counter = &box->counter[index];
	u64 before = counter->last, delta;

	if (!(box->held & BIT(index)) ||
	    pmemu_regs_read(counter_msr(box, index), &counter->last))
		return false;
	delta = (counter->last - before) & PMEMU_BOX_COUNTER_MASK;
	if (delta > most || !is_counting(box, index, event))
		return false;
	counter->total += delta;
	return true;
}
