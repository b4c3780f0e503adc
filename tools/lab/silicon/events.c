// SPDX-License-Identifier: GPL-2.0
/* Decodes a core's event select, with the tables of cores.c. */
#include <linux/bitfield.h>
#include <linux/kernel.h>

#include "tools/lab/silicon/cores.h"

/* Each of these makes it another event, and not one that is modelled. */
#define SELECT_UNMODELLED                                              \
	(LAB_SELECT_EDGE | LAB_SELECT_INVERT | LAB_SELECT_ANY_THREAD | \
	 LAB_SELECT_AMD_CODE)

#define REQUEST_READ BIT_ULL(0)
#define REQUEST_OWNERSHIP BIT_ULL(1)
#define REQUEST_WRITEBACK BIT_ULL(3)
#define REQUEST_L2_PREFETCH BIT_ULL(4)
#define REQUEST_L3_PREFETCH BIT_ULL(7)
#define REQUEST_STREAMING BIT_ULL(11)
#define RESPONSE_ANY BIT_ULL(16)
#define RESPONSE_SUPPLIER GENMASK_ULL(30, 17)

static bool same_family(const struct lab_event *event, u64 select)
{
	return event->code == FIELD_GET(LAB_SELECT_CODE, select) &&
	       event->cmask == FIELD_GET(LAB_SELECT_CMASK, select);
}

const struct lab_event *lab_event_find(const struct lab_core *core, u64 select)
{
	const struct lab_event *event;

	for (event = core->events; event->counters; event++)
		if (same_family(event, select) &&
		    event->umask == FIELD_GET(LAB_SELECT_UMASK, select))
			return event;
	return NULL;
}

int lab_event_offcore(const struct lab_core *core, u64 select)
{
	for (int i = 0; core->offcore && i < LAB_NR_OFFCORE; i++)
		if (core->offcore->event[i] == (select & LAB_SELECT_EVENT))
			return i;
	return -1;
}

bool lab_event_leaks(u64 select)
{
	u8 code = FIELD_GET(LAB_SELECT_CODE, select);

	return code >= 0xd0 && code <= 0xd3;
}

/* A umask that is made of several events' counts what any of them does. */
static u64 combined_signal(const struct lab_core *core, unsigned int index,
			   u64 select)
{
	u8 umask = FIELD_GET(LAB_SELECT_UMASK, select), covered = 0;
	const struct lab_event *event;
	u64 signal = 0;

	for (event = core->events; event->counters; event++) {
		if (!same_family(event, select) || !event->umask ||
		    event->umask & ~umask || !(event->counters & BIT(index)))
			continue;
		covered |= event->umask;
		signal |= event->signal;
	}
	return covered == umask ? signal : 0;
}

static bool passes(u64 filter, u64 answer)
{
	return filter & RESPONSE_ANY || (answer && !(answer & ~filter));
}

/* The homes whose answers pass the filter. */
static u64 homes(const struct lab_offcore *offcore, u64 filter)
{
	u64 lines = 0;

	for (int place = 0; place < LAB_NR_PLACES; place++)
		if (passes(filter, offcore->answer[place]))
			lines |= LAB_FROM(place);
	return lines;
}

/* From Ice Lake on, Intel's events for these tell only the socket. */
static u64 l3_prefetch_homes(const struct lab_offcore *offcore, u64 filter)
{
	u64 local = offcore->answer[LAB_PLACE_LOCAL] & RESPONSE_SUPPLIER;
	u64 remote = offcore->answer[LAB_PLACE_REMOTE] & RESPONSE_SUPPLIER;
	u64 snoop = offcore->l3_prefetch_snoop;

	if (!snoop)
		return homes(offcore, filter);
	return (passes(filter, local | snoop) ? LAB_LOCAL : 0) |
	       (passes(filter, remote | snoop) ? LAB_REMOTE : 0);
}

static u64 offcore_signal(const struct lab_offcore *offcore, u64 filter)
{
	u64 signal = 0;

	if (offcore->no_prefetches)
		filter &= ~(REQUEST_L2_PREFETCH | REQUEST_L3_PREFETCH);
	if (filter & REQUEST_READ)
		signal |= LAB_LOADS;
	if (filter & REQUEST_OWNERSHIP)
		signal |= LAB_STORES;
	if (filter & REQUEST_L2_PREFETCH)
		signal |= LAB_INTO_L2;
	signal &= homes(offcore, filter);

	if (filter & REQUEST_L3_PREFETCH)
		signal |= LAB_INTO_L3 & l3_prefetch_homes(offcore, filter);
	/* No memory answers a write-back: the core hands it to L3. */
	if (filter & REQUEST_WRITEBACK && filter & RESPONSE_ANY)
		signal |= LAB_EVICTIONS;
	if (filter & REQUEST_STREAMING && filter & RESPONSE_ANY &&
	    !offcore->no_streaming)
		signal |= LAB_STREAMED;
	return signal;
}

u64 lab_event_signal(const struct lab_core *core, unsigned int index,
		     u64 select, const u64 *responses)
{
	const struct lab_event *event = lab_event_find(core, select);
	int offcore = lab_event_offcore(core, select);

	if (select & SELECT_UNMODELLED)
		return 0;
	if (event)
		return event->counters & BIT(index) ? event->signal : 0;
	if (offcore < 0)
		return combined_signal(core, index, select);
	if (select & LAB_SELECT_CMASK ||
	    !(core->offcore->counters & BIT(index)))
		return 0;
	return offcore_signal(core->offcore, responses[offcore]);
}
