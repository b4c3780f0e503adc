// SPDX-License-Identifier: GPL-2.0
/* The places are those of the formats in Linux's arch/x86/events/. */
#include "tools/lib/events/fields.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text_file.h"

#define BITS(high, low) (UINT64_MAX >> (63 - (high)) & UINT64_MAX << (low))

#define SNB BIT(PMEMU_LAYOUT_SNB)
#define IVB BIT(PMEMU_LAYOUT_IVB)
#define HSX BIT(PMEMU_LAYOUT_HSX)
#define SKX BIT(PMEMU_LAYOUT_SKX)
#define ICX BIT(PMEMU_LAYOUT_ICX)
#define SPR BIT(PMEMU_LAYOUT_SPR)
#define ZEN BIT(PMEMU_LAYOUT_ZEN)
#define ZEN4 BIT(PMEMU_LAYOUT_ZEN4)
#define INTEL (SNB | IVB | HSX | SKX | ICX | SPR)
#define AMD (ZEN | ZEN4)

#define SELECT(name, mask, pmu, layouts)           \
	{                                          \
		name, mask, pmu, layouts, false, 0 \
	}
#define FILTER(name, mask, pmu, layouts)          \
	{                                         \
		name, mask, pmu, layouts, true, 0 \
	}
#define EXTRA(name, mask, msr)                      \
	{                                           \
		name, mask, "cpu", INTEL, true, msr \
	}

/* Of neighbours with one name, the first that applies counts. */
static const struct pmemu_field fields[] = {
	SELECT("event", BITS(7, 0) | BIT(21), "uncore", INTEL),
	SELECT("event", BITS(7, 0) | BITS(35, 32), "cpu", AMD),
	SELECT("event", BITS(7, 0) | BITS(35, 32) | BITS(60, 59), "amd_df",
	       ZEN),
	SELECT("event", BITS(7, 0) | BITS(37, 32), "amd_df", ZEN4),
	SELECT("event", BITS(7, 0), "", INTEL | AMD),
	SELECT("umask", BITS(15, 8), "uncore_iio", INTEL),
	SELECT("umask", BITS(15, 8) | BITS(63, 32), "uncore", INTEL),
	SELECT("umask", BITS(15, 8) | BITS(47, 40), "cpu", SPR),
	SELECT("umask", BITS(15, 8) | BITS(27, 24), "amd_df", ZEN4),
	SELECT("umask", 0, "amd_umc", AMD),
	SELECT("umask", BITS(15, 8), "", INTEL | AMD),
	SELECT("cmask", BITS(31, 24), "cpu", INTEL | AMD),
	SELECT("cmask", BITS(31, 24), "uncore_arb", INTEL),
	SELECT("cmask", BITS(31, 24), "uncore_cbox", SPR),
	SELECT("thresh", 0, "uncore_arb", INTEL),
	SELECT("thresh", 0, "uncore_cbox", SPR),
	SELECT("thresh", BITS(35, 24), "uncore_iio", INTEL),
	SELECT("thresh", BITS(31, 24), "uncore", INTEL),
	SELECT("edge", BIT(18), "", INTEL | AMD),
	SELECT("inv", BIT(23), "", INTEL | AMD),
	SELECT("any", BIT(21), "cpu", INTEL),
	SELECT("in_tx", BIT(32), "cpu", INTEL),
	SELECT("in_tx_cp", BIT(33), "cpu", INTEL),
	SELECT("eq", BIT(36), "cpu", SPR),
	EXTRA("offcore_rsp", BITS(63, 0), PMEMU_MSR_OFFCORE),
	EXTRA("ldlat", BITS(15, 0), PMEMU_MSR_LOAD_LATENCY),
	EXTRA("frontend", BITS(63, 0), PMEMU_MSR_FRONTEND),

	SELECT("ch_mask", BITS(43, 36), "uncore_iio", SKX),
	SELECT("ch_mask", BITS(47, 36), "uncore_iio", INTEL),
	SELECT("fc_mask", BITS(46, 44), "uncore_iio", SKX),
	SELECT("fc_mask", BITS(50, 48), "uncore_iio", INTEL),

	SELECT("tid_en", BIT(16), "uncore_cha", SPR),
	SELECT("tid_en", BIT(19), "uncore_cha", INTEL),
	SELECT("tid_en", BIT(19), "uncore_cbox", SNB | IVB | HSX),
	FILTER("filter_tid", BITS(4, 0), "uncore_cbox", SNB | IVB),
	FILTER("filter_tid", BITS(5, 0), "uncore_cbox", HSX),
	FILTER("filter_tid", BITS(8, 0), "uncore_cha", SKX),
	FILTER("filter_tid", BITS(9, 0), "uncore_cha", ICX | SPR),
	FILTER("filter_state", BITS(22, 18), "uncore_cbox", SNB),
	FILTER("filter_state", BITS(22, 17), "uncore_cbox", IVB),
	FILTER("filter_state", BITS(23, 17), "uncore_cbox", HSX),
	FILTER("filter_state", BITS(26, 17), "uncore_cha", SKX),
	FILTER("filter_nid", BITS(17, 10), "uncore_cbox", SNB),
	FILTER("filter_nid", BITS(47, 32), "uncore_cbox", IVB | HSX),
	FILTER("filter_opc", BITS(31, 23), "uncore_cbox", SNB),
	FILTER("filter_opc", BITS(60, 52), "uncore_cbox", IVB | HSX),
	FILTER("filter_c6", BIT(61), "uncore_cbox", IVB | HSX),
	FILTER("filter_rem", BIT(32), "uncore_cha", SKX),
	FILTER("filter_loc", BIT(33), "uncore_cha", SKX),
	FILTER("filter_all_op", BIT(35), "uncore_cha", SKX),
	FILTER("filter_nm", BIT(36), "uncore_cha", SKX),
	FILTER("filter_not_nm", BIT(37), "uncore_cha", SKX),
	FILTER("filter_opc0", BITS(50, 41), "uncore_cha", SKX),
	FILTER("filter_opc1", BITS(60, 51), "uncore_cha", SKX),
	FILTER("filter_nc", BIT(62), "uncore_cbox", IVB | HSX),
	FILTER("filter_nc", BIT(62), "uncore_cha", SKX),
	FILTER("filter_isoc", BIT(63), "uncore_cbox", IVB | HSX),
	FILTER("filter_isoc", BIT(63), "uncore_cha", SKX),
	FILTER("filter_band0", BITS(7, 0), "uncore_pcu", INTEL),
	FILTER("filter_band1", BITS(15, 8), "uncore_pcu", INTEL),
	FILTER("filter_band2", BITS(23, 16), "uncore_pcu", INTEL),
	FILTER("filter_band3", BITS(31, 24), "uncore_pcu", INTEL),

	SELECT("enallslices", BIT(46), "amd_l3", AMD),
	SELECT("enallcores", BIT(47), "amd_l3", AMD),
	SELECT("sliceid", BITS(50, 48), "amd_l3", AMD),
	SELECT("threadmask", BITS(63, 56), "amd_l3", AMD),
	SELECT("rdwrmask", BITS(9, 8), "amd_umc", AMD),
};

static bool before_zen4(const struct pmemu_cpu_id *id)
{
	if (id->family != 0x19)
		return id->family < 0x19;
	return id->model < 0x60 && id->model >> 4 != 1 && id->model >> 4 != 3;
}

enum pmemu_layout pmemu_layout_of(const struct pmemu_cpu_key *key)
{
	if (key->id.vendor != PMEMU_VENDOR_INTEL)
		return before_zen4(&key->id) ? PMEMU_LAYOUT_ZEN :
					       PMEMU_LAYOUT_ZEN4;
	if (pmemu_cpu_key_is(key, PMEMU_MODELS(0x2d)))
		return PMEMU_LAYOUT_SNB;
	if (pmemu_cpu_key_is(key, PMEMU_MODELS(0x3e)))
		return PMEMU_LAYOUT_IVB;
	if (pmemu_cpu_key_is(key, PMEMU_MODELS(0x3f, 0x4f, 0x56, 0x57, 0x85)))
		return PMEMU_LAYOUT_HSX;
	if (pmemu_cpu_key_is(key, PMEMU_MODELS(0x55)))
		return PMEMU_LAYOUT_SKX;
	if (pmemu_cpu_key_is(key, PMEMU_MODELS(0x6a, 0x6c, 0x86)))
		return PMEMU_LAYOUT_ICX;
	return PMEMU_LAYOUT_SPR;
}

bool pmemu_layout_is_intel(enum pmemu_layout layout)
{
	return BIT(layout) & INTEL;
}

static bool applies(const struct pmemu_field *field,
		    const struct pmemu_hw_event *event)
{
	return field->layouts & BIT(event->layout) &&
	       !strncmp(event->pmu, field->pmu, strlen(field->pmu));
}

const struct pmemu_field *pmemu_field_next(const struct pmemu_hw_event *event,
					   const struct pmemu_field *previous)
{
	const struct pmemu_field *field = previous ? previous + 1 : fields;
	const char *taken = previous ? previous->name : "";

	for (; field < fields + ARRAY_SIZE(fields); field++) {
		if (!applies(field, event) || !strcmp(field->name, taken))
			continue;
		if (field->mask)
			return field;
		taken = field->name;
	}
	return NULL;
}

static const struct pmemu_field *named(const struct pmemu_hw_event *event,
				       const char *name)
{
	const struct pmemu_field *field = NULL;

	do {
		field = pmemu_field_next(event, field);
	} while (field && strcasecmp(field->name, name));
	return field;
}

const struct pmemu_field *pmemu_field_find(const struct pmemu_hw_event *event,
					   const char *name)
{
	/* One field, which the kernel names one way or the other by unit. */
	if (!strcasecmp(name, "cmask") || !strcasecmp(name, "thresh"))
		return named(event, "cmask") ?: named(event, "thresh");
	return named(event, name);
}

u64 pmemu_fields_mask(const struct pmemu_hw_event *event)
{
	const struct pmemu_field *field = NULL;
	u64 mask = 0;

	while ((field = pmemu_field_next(event, field)))
		mask |= field->in_config1 ? 0 : field->mask;
	return mask;
}

u64 pmemu_field_get(const struct pmemu_field *field, u64 word)
{
	u64 value = 0, bit = 1;

	for (u64 mask = field->mask; mask; mask &= mask - 1, bit <<= 1)
		if (word & mask & -mask)
			value |= bit;
	return value;
}

int pmemu_field_place(const struct pmemu_field *field, u64 value, u64 *bits,
		      struct pmemu_error *err)
{
	u64 left = value;

	*bits = 0;
	for (u64 mask = field->mask; mask && left; mask &= mask - 1, left >>= 1)
		if (left & 1)
			*bits |= mask & -mask;
	if (left)
		return pmemu_fail(
			err, ERANGE,
			"%#" PRIx64
			" is too large for %s, which takes at most %#" PRIx64,
			value, field->name, pmemu_field_get(field, UINT64_MAX));
	return 0;
}

bool pmemu_parse_u64(const char *text, u64 *value)
{
	char *end;

	if (!isdigit((u8)*text))
		return false;
	errno = 0;
	*value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	return !errno && !*end;
}

static const struct pmemu_field *find_term(const struct pmemu_hw_event *event,
					   const char *name,
					   struct pmemu_error *err)
{
	static const struct pmemu_field config = SELECT("config", UINT64_MAX,
							"", 0);
	static const struct pmemu_field config1 = FILTER("config1", UINT64_MAX,
							 "", 0);
	/* Not among the fields, as it is a part of umask. */
	static const struct pmemu_field occupancy =
		SELECT("occ_sel", BITS(15, 14), "uncore_pcu", INTEL);
	const struct pmemu_field *field = pmemu_field_find(event, name);

	if (field)
		return field;
	if (!strcasecmp(name, occupancy.name) && applies(&occupancy, event))
		return &occupancy;
	if (!strcasecmp(name, config.name))
		return &config;
	if (!strcasecmp(name, config1.name))
		return &config1;
	pmemu_fail(err, EINVAL, "%s has no field '%s' on this CPU; it has ",
		   event->pmu, name);
	while ((field = pmemu_field_next(event, field)))
		pmemu_error_append(err, "%s, ", field->name);
	pmemu_error_append(err, "config and config1");
	return NULL;
}

/* given holds the bits of config and config1 that earlier terms have set. */
static int apply_term(struct pmemu_hw_event *event, char *term, u64 given[2],
		      struct pmemu_error *err)
{
	const char *name = pmemu_trim(strsep(&term, "="));
	const struct pmemu_field *field;
	u64 value = 1, bits, claimed, *word;

	/* perf's label for the event, and how often it samples. */
	if (!strcasecmp(name, "name") || !strcasecmp(name, "period"))
		return 0;
	field = find_term(event, name, err);
	if (!field)
		return -1;
	if (term && !pmemu_parse_u64(pmemu_trim(term), &value))
		return pmemu_fail(
			err, EINVAL,
			"'%s' is no value for %s; write a number, as in 12 or 0xc",
			term, name);
	if (pmemu_field_place(field, value, &bits, err))
		return -1;
	claimed = field->mask == UINT64_MAX ? bits : field->mask;
	if (claimed & given[field->in_config1])
		return pmemu_fail(
			err, EINVAL,
			"%s sets bits that an earlier field has set; give each once (filters go in config1, not config)",
			name);
	word = field->in_config1 ? &event->config1 : &event->config;
	*word = (*word & (~field->mask | given[field->in_config1])) | bits;
	given[field->in_config1] |= claimed;
	event->extra_msr = event->extra_msr ?: field->msr;
	return 0;
}

int pmemu_terms_apply(struct pmemu_hw_event *event, const char *terms,
		      struct pmemu_error *err)
{
	char copy[2 * PMEMU_SPELLING_SIZE], *rest = copy, *term;
	u64 given[2] = {};

	if (strlen(terms) >= sizeof(copy))
		return pmemu_fail(err, E2BIG,
				  "the fields are longer than %zu characters",
				  sizeof(copy) - 1);
	strcpy(copy, terms);
	while ((term = strsep(&rest, ",")))
		if (*pmemu_trim(term) && apply_term(event, term, given, err))
			return -1;
	return 0;
}
