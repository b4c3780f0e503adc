// SPDX-License-Identifier: GPL-2.0
/* The meanings are from perfmon's README and from Linux's jevents.py. */
#include "tools/lib/events/encode.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/events/fields.h"

/* Where a list of counters numbers the fixed ones. */
#define FIRST_FIXED 32
#define MAX_FIXED 16
#define BONNELL_FIXED_CODE 0xa

static const struct {
	enum event_key key;
	const char *field;
} plain_fields[] = {
	{ KEY_CounterMask, "cmask" },
	{ KEY_EdgeDetect, "edge" },
	{ KEY_Invert, "inv" },
	{ KEY_AnyThread, "any" },
	{ KEY_Equal, "eq" },
	{ KEY_EnAllSlices, "enallslices" },
	{ KEY_EnAllCores, "enallcores" },
	{ KEY_SliceId, "sliceid" },
	{ KEY_ThreadMask, "threadmask" },
	{ KEY_RdWrMask, "rdwrmask" },
};

/* Fields are ORed: some files give the same bits under two keys. */
static int put(const struct pmemu_hw_event *unit, const char *name, u64 value,
	       u64 *config, struct pmemu_error *err)
{
	const struct pmemu_field *field;
	u64 bits;

	if (!value)
		return 0;
	field = pmemu_field_find(unit, name);
	if (!field)
		return pmemu_fail(
			err, EINVAL,
			"it sets %s, which %s lacks on this CPU; is the file for another CPU?",
			name, unit->pmu);
	if (pmemu_field_place(field, value, &bits, err))
		return -1;
	*config |= bits;
	return 0;
}

static int put_key(const struct event_record *record, enum event_key key,
		   const struct pmemu_hw_event *unit, const char *name,
		   u64 *config, struct pmemu_error *err)
{
	u64 value;

	return pmemu_record_number(record, key, &value, err) ?:
		       put(unit, name, value, config, err);
}

/* The files place these alike on all of Intel's uncore units. */
static int put_masks(const struct event_record *record,
		     const struct pmemu_hw_event *event, u64 umask, u64 *config,
		     struct pmemu_error *err)
{
	struct pmemu_hw_event unit = *event;
	enum event_key upper = record->values[KEY_UMask2] ? KEY_UMask2 :
							    KEY_UMaskExt;
	u64 extension;

	if (pmemu_record_number(record, upper, &extension, err))
		return -1;
	if (extension > UINT32_MAX)
		return pmemu_record_refuse(record, upper, "32 bits at most",
					   err);
	if (!pmemu_hw_event_is_core(event) &&
	    pmemu_layout_is_intel(event->layout))
		strcpy(unit.pmu, "uncore");
	if (put(&unit, "umask", umask | extension << 8, config, err))
		return -1;
	if (!strcmp(unit.pmu, "uncore"))
		strcpy(unit.pmu, "uncore_iio");
	return put_key(record, KEY_PortMask, &unit, "ch_mask", config, err) ?:
		       put_key(record, KEY_FCMask, &unit, "fc_mask", config,
			       err);
}

static u64 nth(const struct numbers *numbers, size_t n)
{
	return numbers->at[n < numbers->count ? n : 0];
}

/* Offcore events list values: the nth of each list go together. */
static int encode_select(const struct event_record *record,
			 const struct pmemu_hw_event *event, size_t n,
			 u64 *config, struct pmemu_error *err)
{
	struct numbers codes, umasks;
	bool ninth_bit;

	if (pmemu_record_number(record, KEY_ConfigCode, config, err) ||
	    pmemu_record_numbers(record, KEY_EventCode, &codes, err) ||
	    pmemu_record_numbers(record, KEY_UMask, &umasks, err) ||
	    pmemu_record_flag(record, KEY_ExtSel, &ninth_bit, err) ||
	    put(event, "event", nth(&codes, n) | ninth_bit << 8, config, err) ||
	    put_masks(record, event, nth(&umasks, n), config, err))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(plain_fields); i++)
		if (put_key(record, plain_fields[i].key, event,
			    plain_fields[i].field, config, err))
			return -1;
	return 0;
}

static int encode_selects(const struct event_record *record,
			  struct pmemu_hw_event *event, struct pmemu_error *err)
{
	bool paired = pmemu_record_has(record, KEY_EventCode, ",") ||
		      pmemu_record_has(record, KEY_UMask, ",");
	struct numbers msrs;

	if (pmemu_record_numbers(record, KEY_MSRIndex, &msrs, err))
		return -1;
	if (paired && !msrs.at[0])
		msrs = (struct numbers){
			{ PMEMU_MSR_OFFCORE, PMEMU_MSR_SECOND_OFFCORE }, 2
		};
	if (msrs.at[0] > UINT32_MAX || nth(&msrs, 1) > UINT32_MAX)
		return pmemu_record_refuse(record, KEY_MSRIndex,
					   "32 bits at most", err);
	event->extra_msr = msrs.at[0];
	if (event->extra_msr &&
	    pmemu_record_number(record, KEY_MSRValue, &event->config1, err))
		return -1;
	if (encode_select(record, event,
			  event->extra_msr == PMEMU_MSR_SECOND_OFFCORE,
			  &event->config, err))
		return -1;
	if (!paired || msrs.count < 2)
		return 0;
	event->second_msr = msrs.at[1];
	return encode_select(record, event, 1, &event->second_config, err);
}

/*
 * The pseudo-code is believed before the counter's number, which some files get
 * wrong. Those from before there were pseudo-codes count from 1.
 */
static int choose_fixed(const struct event_record *record,
			struct pmemu_hw_event *event, u64 number,
			struct pmemu_error *err)
{
	u8 code = event->config, umask = event->config >> 8;

	if (!code && umask)
		number = umask - 1;
	else if (number >= FIRST_FIXED)
		number -= FIRST_FIXED;
	else if (code == 0xc0 || code == 0x3c)
		number = code == 0x3c;
	else if (number && !umask && (!code || code == BONNELL_FIXED_CODE))
		number--;
	if (number >= MAX_FIXED)
		return pmemu_record_refuse(record, KEY_Counter,
					   "a counter that exists", err);
	pmemu_hw_event_fix(event, number);
	return 0;
}

/*
 * Linux's files had no Counter for a while. Before there were pseudo-codes, that
 * leaves only the name. Returns -1 for an event of the general counters.
 */
static int fixed_by_name(const struct pmemu_hw_event *event)
{
	static const struct {
		const char *name;
		int counter;
	} names[] = {
		{ "INST_RETIRED.ANY", 0 },
		{ "CPU_CLK_UNHALTED.CORE", 1 },
		{ "CPU_CLK_UNHALTED.THREAD", 1 },
		{ "CPU_CLK_UNHALTED.REF", 2 },
	};

	if (event->config && event->config != BONNELL_FIXED_CODE)
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcasecmp(event->name, names[i].name))
			return names[i].counter;
	return -1;
}

/* Intel's files tell it by CounterType, and Linux's by the unit or the code. */
static enum pmemu_counter_kind uncore_kind(const struct event_record *record,
					   const struct pmemu_hw_event *event,
					   bool fixed)
{
	if (pmemu_record_has(record, KEY_CounterType, "freerun") ||
	    pmemu_record_has(record, KEY_Unit, "free_running"))
		return PMEMU_COUNTER_FREE_RUNNING;
	if (fixed || (event->config == PMEMU_PERF_UNCORE_CODE &&
		      pmemu_layout_is_intel(event->layout)))
		return PMEMU_COUNTER_FIXED;
	return PMEMU_COUNTER_GENERAL;
}

static int read_mask(const struct event_record *record, enum event_key key,
		     u32 *mask, struct pmemu_error *err)
{
	struct numbers counters;

	if (pmemu_record_numbers(record, key, &counters, err))
		return -1;
	if (counters.count)
		*mask = 0;
	for (size_t i = 0; i < counters.count; i++) {
		if (counters.at[i] >= FIRST_FIXED)
			return pmemu_record_refuse(
				record, key, "a list such as 0,1,2,3", err);
		*mask |= BIT(counters.at[i]);
	}
	return 0;
}

static int choose_counters(const struct event_record *record,
			   struct pmemu_hw_event *event,
			   struct pmemu_error *err)
{
	const char *counter = record->values[KEY_Counter] ?: "";
	u64 number = strtoul(counter + strcspn(counter, "0123456789"), NULL,
			     10);
	bool fixed = pmemu_record_has(record, KEY_Counter, "fixed") ||
		     pmemu_record_has(record, KEY_CounterType, "fixed");
	u16 select = event->config;

	if (pmemu_hw_event_is_core(event)) {
		/* Some of Linux's files have only the pseudo-code. */
		bool pseudo = !*counter && select && !(select & 0xff) &&
			      select >> 8 <= MAX_FIXED &&
			      pmemu_layout_is_intel(event->layout);

		if (fixed || pseudo || number >= FIRST_FIXED)
			return choose_fixed(record, event, number, err);
		if (!*counter && fixed_by_name(event) >= 0) {
			pmemu_hw_event_fix(event, fixed_by_name(event));
			return 0;
		}
	} else {
		event->kind = uncore_kind(record, event, fixed);
	}
	if (event->kind != PMEMU_COUNTER_GENERAL) {
		event->fixed = number;
		event->counters = 0;
		event->counters_smt_off = 0;
		return 0;
	}
	if (read_mask(record, KEY_Counter, &event->counters, err))
		return -1;
	/* The nth register then works with the nth counter only. */
	if (pmemu_record_has(record, KEY_ProgrammingRestriction,
			     "MSRIndex-UMask-Counter")) {
		event->counters = BIT(number);
		event->second_msr = 0;
		event->second_config = 0;
	}
	event->counters_smt_off = event->counters;
	return read_mask(record, KEY_CounterHTOff, &event->counters_smt_off,
			 err);
}

int pmemu_encode_event(const struct event_record *record,
		       struct pmemu_hw_event *event, struct pmemu_error *err)
{
	return encode_selects(record, event, err)	   ?:
		       choose_counters(record, event, err) ?:
		       pmemu_record_flag(record, KEY_TakenAlone,
					 &event->taken_alone, err);
}

int pmemu_encode_filter(const struct event_record *record,
			struct pmemu_hw_event *event, struct pmemu_error *err)
{
	u64 value;

	if (pmemu_record_has(record, KEY_Filter, "=")) {
		if (pmemu_terms_apply(event, record->values[KEY_Filter], err))
			return -1;
		pmemu_hw_event_move_filter(event);
	}
	if (pmemu_record_number(record, KEY_FILTER_VALUE, &value, err))
		return -1;
	if (!value)
		return 0;
	if (value > UINT32_MAX ||
	    pmemu_record_has(record, KEY_Filter, "filter0") ==
		    pmemu_record_has(record, KEY_Filter, "filter1"))
		return pmemu_record_refuse(
			record, KEY_FILTER_VALUE,
			"the value of one register that Filter names", err);
	event->config1 = pmemu_record_has(record, KEY_Filter, "filter1") ?
				 value << 32 :
				 value;
	return 0;
}
