// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/raw.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/events/fields.h"

#define CODE 0xffULL
#define CODE_AND_UMASK 0xffffULL
#define ANY_THREAD BIT(21)
#define MAX_PSEUDO_CODE 0x0700

bool pmemu_raw_parse(const char *text, u64 *select)
{
	bool as_perf = tolower((u8)*text) == 'r';
	char *end;

	if (!as_perf && strncasecmp(text, "0x", 2))
		return false;
	text += as_perf;
	if (!isxdigit((u8)*text))
		return false;
	errno = 0;
	*select = strtoull(text, &end, 16);
	return !errno && !*end;
}

bool pmemu_raw_unit_exists(const struct pmemu_entry_list *list,
			   const struct pmemu_hw_event *event)
{
	static const char *const common[] = {
		"cpu",	      "uncore_cha",   "uncore_cbox", "uncore_iio",
		"uncore_imc", "uncore_upi",   "uncore_qpi",  "uncore_ha",
		"uncore_m2m", "uncore_m3upi", "uncore_irp",  "uncore_pcu",
	};

	for (size_t i = 0; i < ARRAY_SIZE(common); i++)
		if (!strcmp(event->pmu, common[i]))
			return true;
	for (size_t i = 0; i < list->count; i++)
		if (!strcmp(event->pmu, list->entries[i].event.pmu))
			return true;
	return false;
}

static bool is_second(const struct pmemu_hw_event *event,
		      const struct pmemu_hw_event *known, u64 mask)
{
	return known->second_msr &&
	       !((known->second_config ^ event->config) & mask);
}

bool pmemu_raw_matches(const struct pmemu_hw_event *event,
		       const struct pmemu_entry *entry, u64 mask)
{
	const struct pmemu_hw_event *known = &entry->event;

	if (entry->is_metric || (known->kind != PMEMU_COUNTER_GENERAL &&
				 !pmemu_hw_event_is_core(known)))
		return false;
	if (strcmp(event->pmu, known->pmu) &&
	    (strcmp(event->pmu, "cpu") || !pmemu_hw_event_is_core(known)))
		return false;
	return !((known->config ^ event->config) & mask) ||
	       is_second(event, known, mask);
}

/* Where they differ the strictest holds: a wrong counter counts nothing. */
static bool inherit(struct pmemu_hw_event *event,
		    const struct pmemu_entry_list *list, u64 mask)
{
	bool found = false;

	for (size_t i = 0; i < list->count; i++) {
		const struct pmemu_hw_event *known = &list->entries[i].event;

		if (!pmemu_raw_matches(event, &list->entries[i], mask))
			continue;
		found = true;
		if (event->counters & known->counters) {
			event->counters &= known->counters;
			event->counters_smt_off &= known->counters_smt_off;
		}
		if (known->extra_msr &&
		    (event->config1 || (mask != CODE && known->second_msr)))
			event->extra_msr = known->extra_msr;
		if (mask != CODE)
			event->taken_alone |= known->taken_alone;
	}
	return found;
}

/* For want of files: the offcore events of Intel's manual, in pairs. */
static void choose_offcore_msr(struct pmemu_hw_event *event)
{
	static const u16 first[] = { 0x01b7, 0x012a };
	static const u16 second[] = { 0x01bb, 0x012b, 0x02b7 };
	u16 select = event->config;

	if (event->extra_msr != PMEMU_MSR_OFFCORE &&
	    (event->extra_msr || !event->config1))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(first); i++)
		if (select == first[i])
			event->extra_msr = PMEMU_MSR_OFFCORE;
	for (size_t i = 0; i < ARRAY_SIZE(second); i++)
		if (select == second[i])
			event->extra_msr = PMEMU_MSR_SECOND_OFFCORE;
}

static int settle_core(struct pmemu_hw_event *event,
		       const struct pmemu_entry_list *list,
		       struct pmemu_error *err)
{
	u64 code = event->config & CODE_AND_UMASK;

	if (!event->user && !event->kernel) {
		event->user = event->config & PMEMU_SELECT_USER;
		event->kernel = event->config & PMEMU_SELECT_KERNEL;
	}
	event->config &= ~PMEMU_SELECT_CONTROL;
	if (pmemu_layout_is_intel(event->layout) && !(code & CODE)) {
		if (!code || code > MAX_PSEUDO_CODE || event->config1 ||
		    event->config & ~(CODE_AND_UMASK | ANY_THREAD))
			return pmemu_fail(
				err, EINVAL,
				"event code 0 stands for the fixed counters, which take only umask 1 to 7; give another code");
		pmemu_hw_event_fix(event, (code >> 8) - 1);
		return 0;
	}
	if (!inherit(event, list, UINT64_MAX) &&
	    !inherit(event, list, CODE_AND_UMASK))
		inherit(event, list, CODE);
	choose_offcore_msr(event);
	if (event->config1 && !event->extra_msr)
		return pmemu_fail(
			err, EINVAL,
			"no register is known for config1 of this event; write offcore_rsp, ldlat or frontend instead");
	return 0;
}

int pmemu_raw_settle(struct pmemu_hw_event *event,
		     const struct pmemu_entry_list *list,
		     struct pmemu_error *err)
{
	u64 unknown;

	if (pmemu_hw_event_is_core(event)) {
		if (settle_core(event, list, err))
			return -1;
	} else {
		event->config &= ~PMEMU_SELECT_ENABLE;
		if (!inherit(event, list, UINT64_MAX))
			inherit(event, list, CODE);
	}
	unknown = event->config & ~pmemu_fields_mask(event);
	if (unknown)
		return pmemu_fail(
			err, EINVAL,
			"the bits %#" PRIx64
			" are in no field of %s on this CPU; clear them",
			unknown, event->pmu);
	return 0;
}
