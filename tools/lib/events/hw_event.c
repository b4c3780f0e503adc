// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/hw_event.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tools/lib/events/fields.h"

#define UNCORE "uncore_"
#define CHA_TID_ENABLE BIT(19)
/* Local and remote, near and far memory, every opcode. */
#define CHA_PASS_ALL 0x3bULL

/* The others are UNCORE and the unit in lower case, as in perf's jevents.py. */
static const struct {
	const char *unit, *pmu;
	u32 core_type;
} units[] = {
	{ PMEMU_CORE_UNIT, "cpu", 0 },
	{ PMEMU_CORE_UNIT, "cpu_core", PMEMU_CPUID_CORE },
	{ PMEMU_CORE_UNIT, "cpu_atom", PMEMU_CPUID_ATOM },
	{ PMEMU_CORE_UNIT, "cpu_lowpower", PMEMU_CPUID_ATOM },
	{ "CHA", UNCORE "cha", 0 },
	{ "IIO", UNCORE "iio", 0 },
	{ "CBO", UNCORE "cbox", 0 },
	{ "SBO", UNCORE "sbox", 0 },
	{ "QPI LL", UNCORE "qpi", 0 },
	{ "UPI LL", UNCORE "upi", 0 },
	{ "ARB", UNCORE "arb", 0 },
	{ "iMPH-U", UNCORE "arb", 0 },
	{ "L3PMC", "amd_l3", 0 },
	{ "DFPMC", "amd_df", 0 },
	{ "UMCPMC", "amd_umc", 0 },
};

static const char *skip_uncore(const char *pmu)
{
	return strncasecmp(pmu, UNCORE, strlen(UNCORE)) ? pmu :
							  pmu + strlen(UNCORE);
}

static void set_unit(struct pmemu_hw_event *event, const char *unit)
{
	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (strcasecmp(unit, units[i].unit) &&
		    strcasecmp(unit, skip_uncore(units[i].pmu)))
			continue;
		strcpy(event->unit, units[i].unit);
		strcpy(event->pmu, units[i].pmu);
		event->core_type = units[i].core_type;
		return;
	}
	snprintf(event->unit, sizeof(event->unit), "%s", unit);
	strcpy(stpcpy(event->pmu, UNCORE), event->unit);
	for (char *c = event->pmu; *c; c++)
		*c = tolower((u8)*c);
}

void pmemu_hw_event_init(struct pmemu_hw_event *event, enum pmemu_layout layout,
			 const char *unit)
{
	*event = (struct pmemu_hw_event){
		.layout = layout,
		.counters = PMEMU_ALL_COUNTERS,
		.counters_smt_off = PMEMU_ALL_COUNTERS,
		.box = PMEMU_ALL_BOXES,
	};
	set_unit(event, skip_uncore(unit ?: PMEMU_CORE_UNIT));
}

void pmemu_hw_event_fix(struct pmemu_hw_event *event, u32 counter)
{
	event->kind = PMEMU_COUNTER_FIXED;
	event->fixed = counter;
	event->config = (event->config & ~0xffffULL) | (counter + 1) << 8;
	event->counters = 0;
	event->counters_smt_off = 0;
}

bool pmemu_hw_event_is_core(const struct pmemu_hw_event *event)
{
	return !strcmp(event->unit, PMEMU_CORE_UNIT);
}

bool pmemu_hw_event_same(const struct pmemu_hw_event *a,
			 const struct pmemu_hw_event *b)
{
	return a->config == b->config && a->config1 == b->config1 &&
	       a->extra_msr == b->extra_msr && a->kind == b->kind &&
	       a->fixed == b->fixed && a->user == b->user &&
	       a->kernel == b->kernel && a->box == b->box &&
	       !strcmp(a->pmu, b->pmu);
}

/* The inserts into the table of requests, and its occupancy. */
static bool filter_is_shut(const struct pmemu_hw_event *event)
{
	u8 code = event->config;

	return event->layout == PMEMU_LAYOUT_SKX &&
	       !strcmp(event->pmu, UNCORE "cha") &&
	       (code == 0x35 || code == 0x36) && !(event->config1 >> 32);
}

bool pmemu_hw_event_move_filter(struct pmemu_hw_event *event)
{
	if (!filter_is_shut(event) || !event->config1 ||
	    event->config & CHA_TID_ENABLE)
		return false;
	event->config1 <<= 32;
	return true;
}

bool pmemu_hw_event_open_filter(struct pmemu_hw_event *event)
{
	if (!filter_is_shut(event))
		return false;
	event->config1 |= CHA_PASS_ALL << 32;
	return true;
}

/* Linux asks for fixed counters by codes of its own. */
static u64 perf_config(const struct pmemu_hw_event *event)
{
	static const u8 architectural[] = { 0xc0, 0x3c };

	if (event->kind != PMEMU_COUNTER_FIXED)
		return event->config;
	if (!pmemu_hw_event_is_core(event))
		return PMEMU_PERF_UNCORE_CODE;
	if (event->fixed >= ARRAY_SIZE(architectural))
		return event->config;
	return (event->config & ~0xffffULL) | architectural[event->fixed];
}

static void spell_config(FILE *out, const struct pmemu_hw_event *event)
{
	const u64 config = perf_config(event);
	const struct pmemu_field *field = NULL;

	if (config & ~pmemu_fields_mask(event)) {
		fprintf(out, "config=%#" PRIx64, config);
		return;
	}
	while ((field = pmemu_field_next(event, field))) {
		u64 value = pmemu_field_get(field, config);

		if (!strcmp(field->name, "event"))
			fprintf(out, "event=0x%" PRIx64, value);
		else if (value && !field->in_config1)
			fprintf(out, ",%s=%#" PRIx64, field->name, value);
	}
}

static const char *config1_name(const struct pmemu_hw_event *event)
{
	const struct pmemu_field *field = NULL;
	u32 msr = event->extra_msr;

	if (msr == PMEMU_MSR_SECOND_OFFCORE)
		msr = PMEMU_MSR_OFFCORE;
	while (msr && (field = pmemu_field_next(event, field)))
		if (field->msr == msr)
			return field->name;
	return "config1";
}

void pmemu_hw_event_spell(const struct pmemu_hw_event *event,
			  char spelling[PMEMU_SPELLING_SIZE])
{
	FILE *out = fmemopen(spelling, PMEMU_SPELLING_SIZE, "w");

	*spelling = '\0';
	if (!out)
		return;
	fputs(event->pmu, out);
	if (event->box != PMEMU_ALL_BOXES)
		fprintf(out, "_%d", event->box);
	fputc('/', out);
	spell_config(out, event);
	if (event->config1)
		fprintf(out, ",%s=%#" PRIx64, config1_name(event),
			event->config1);
	fprintf(out, "/%s%s", event->user ? "u" : "", event->kernel ? "k" : "");
	fclose(out);
}
