// SPDX-License-Identifier: GPL-2.0
#include "arch/x86/uncore.h"

#define EVENT_CODE 0xff

const struct pmemu_uncore *pmemu_uncore_find(const struct pmemu_cpu_id *id)
{
	const struct pmemu_cpu *cpu = pmemu_cpu_find(id);

	return cpu ? pmemu_cpu_models(cpu, id)->uncore : NULL;
}

unsigned int pmemu_box_limit(const struct pmemu_box_kind *kind)
{
	const struct pmemu_box_range *range;
	unsigned int nr = 0;

	for (range = kind->ranges; range->nr; range++)
		nr += range->nr;
	return nr;
}

u32 pmemu_box_msr(const struct pmemu_box_kind *kind, unsigned int box)
{
	const struct pmemu_box_range *range;

	for (range = kind->ranges; range->nr; range++) {
		if (box < range->nr)
			return range->first_msr + box * range->stride;
		box -= range->nr;
	}
	return 0;
}

bool pmemu_box_is_enabled(const struct pmemu_box_kind *kind, u64 select)
{
	return select & (kind->enable ? kind->enable : EVENT_CODE);
}

enum pmemu_reason pmemu_box_event_complete(const struct pmemu_box_kind *kind,
					   struct pmemu_box_event *event)
{
	const struct pmemu_box_rule *rule;

	if (event->config & ~kind->config_bits)
		return PMEMU_REASON_BOX_EVENT_BITS;
	if (event->filter & ~kind->filter_bits)
		return PMEMU_REASON_BOX_FILTER_BITS;

	event->counters &= PMEMU_BOX_ANY_COUNTER;
	event->filter_mask = event->filter;
	for (rule = kind->rules; rule->mask; rule++) {
		if ((event->config & rule->mask) != rule->match)
			continue;
		if (rule->counters)
			event->counters &= rule->counters;
		event->filter_mask |= rule->field;
		if (!(event->filter & rule->field))
			event->filter |= rule->open;
	}
	return event->counters ? PMEMU_REASON_NONE :
				 PMEMU_REASON_BOX_NO_SUCH_COUNTERS;
}

bool pmemu_box_events_conflict(const struct pmemu_box_event *a,
			       const struct pmemu_box_event *b)
{
	return a->unit == b->unit &&
	       (a->filter ^ b->filter) & a->filter_mask & b->filter_mask;
}
