// SPDX-License-Identifier: GPL-2.0
#include "arch/refusal.h"
#include "arch/x86/uncore.h"
#include "tests/unit/unit.h"

#define HSX 0x3f
#define BDX 0x4f
#define SKX 0x55
#define ICX 0x6a
#define SPR 0x8f
#define EMR 0xcf
#define GNR 0xad
#define CHA PMEMU_UNIT_CHA
#define IIO PMEMU_UNIT_IIO
#define FILTER1(value) ((u64)(value) << 32)

static const struct pmemu_box_kind *kind_of(u32 model, enum pmemu_unit unit)
{
	const struct pmemu_cpu_id id = { .vendor = PMEMU_VENDOR_INTEL,
					 .family = 6,
					 .model = model };
	const struct pmemu_uncore *uncore = pmemu_uncore_find(&id);

	return uncore ? uncore->kinds[unit] : NULL;
}

static struct pmemu_box_event complete(u32 model, enum pmemu_unit unit,
				       u64 config, u64 filter)
{
	struct pmemu_box_event event = { .unit = unit,
					 .config = config,
					 .filter = filter,
					 .counters = 0xff };

	ck_assert_pstr_eq(pmemu_reason_line(pmemu_box_event_complete(
				  kind_of(model, unit), &event)),
			  NULL);
	return event;
}

static const struct {
	u32 model;
	enum pmemu_unit unit;
	unsigned int box;
	u32 control, select, counter;
} addresses[] = {
	{ HSX, CHA, 17, 0xf10, 0xf11, 0xf18 },
	{ BDX, CHA, 23, 0xf70, 0xf71, 0xf78 },
	{ SKX, CHA, 27, 0xfb0, 0xfb1, 0xfb8 },
	{ SKX, IIO, 5, 0xae0, 0xae8, 0xae1 },
	{ ICX, CHA, 17, 0xeee, 0xeef, 0xef6 },
	{ ICX, CHA, 18, 0xf0a, 0xf0b, 0xf12 },
	{ ICX, CHA, 33, 0xfdc, 0xfdd, 0xfe4 },
	{ ICX, CHA, 34, 0xb60, 0xb61, 0xb68 },
	{ ICX, CHA, 39, 0xba6, 0xba7, 0xbae },
	{ ICX, IIO, 2, 0xa90, 0xa98, 0xa91 },
	{ ICX, IIO, 3, 0xae0, 0xae8, 0xae1 },
	{ SPR, CHA, 59, 0x23b0, 0x23b2, 0x23b8 },
	{ EMR, IIO, 11, 0x30b0, 0x30b2, 0x30b8 },
	{ GNR, CHA, 127, 0x27f0, 0x27f2, 0x27f8 },
	{ GNR, IIO, 15, 0x29f0, 0x29f2, 0x29f8 },
};

TEST_ROWS(boxes_are_where_the_vendor_says, addresses)
{
	const struct pmemu_box_kind *kind = kind_of(addresses[_i].model,
						    addresses[_i].unit);
	u32 control = pmemu_box_msr(kind, addresses[_i].box);

	ck_assert_uint_eq(control, addresses[_i].control);
	ck_assert_uint_eq(control + kind->select_offset, addresses[_i].select);
	ck_assert_uint_eq(control + kind->counter_offset,
			  addresses[_i].counter);
}

TEST(other_cpus_have_no_boxes)
{
	const struct pmemu_cpu_id other_family = { .vendor = PMEMU_VENDOR_INTEL,
						   .family = 19,
						   .model = SKX };
	const struct pmemu_cpu_id other_vendor = { .family = 6, .model = SKX };

	ck_assert_ptr_null(pmemu_uncore_find(&other_family));
	ck_assert_ptr_null(pmemu_uncore_find(&other_vendor));
	ck_assert_ptr_null(kind_of(0x3e, CHA));
	ck_assert_ptr_null(kind_of(0, CHA));
	ck_assert_ptr_null(kind_of(HSX, IIO));
}

static void take(bool *taken, u32 first, unsigned int count)
{
	for (u32 msr = first; msr < first + count; msr++) {
		if (taken[msr])
			ck_abort_msg("MSR %#x has two uses", msr);
		taken[msr] = true;
	}
}

TEST(no_two_registers_share_an_address)
{
	for (u32 model = 0; model <= 0xff; model++) {
		bool taken[0x4000] = {};

		for (int unit = CHA; unit < PMEMU_NR_UNITS; unit++) {
			const struct pmemu_box_kind *kind = kind_of(model,
								    unit);
			unsigned int limit = kind ? pmemu_box_limit(kind) : 0;

			ck_assert_uint_le(limit, PMEMU_COUNT_MAX_BOXES);
			ck_assert(!kind || !pmemu_box_msr(kind, limit));
			for (unsigned int box = 0; box < limit; box++) {
				u32 msr = pmemu_box_msr(kind, box);

				take(taken, msr, 1);
				take(taken, msr + kind->select_offset,
				     PMEMU_BOX_COUNTERS);
				take(taken, msr + kind->counter_offset,
				     PMEMU_BOX_COUNTERS);
				take(taken, msr + kind->filter_offset,
				     kind->nr_filters);
			}
		}
	}
}

/* The module places the events with the least choice first, which relies on this. */
TEST(counter_limits_are_nested_or_apart)
{
	for (u32 model = 0; model <= 0xff; model++)
		for (int unit = CHA;
		     unit < PMEMU_NR_UNITS && kind_of(model, unit); unit++)
			for (u64 code = 0; code <= 0xff; code++) {
				u8 counters =
					complete(model, unit, code, 0).counters;

				if (!strchr("\x1\x3\xc\xf", counters))
					ck_abort_msg("model %#x, event %#lx",
						     model, code);
			}
}

static const struct {
	u32 model;
	enum pmemu_unit unit;
	u64 config;
	u8 counters;
} limits[] = {
	{ HSX, CHA, 0x0109, 0x1 },
	{ BDX, CHA, 0x0109, 0x3 },
	{ HSX, CHA, 0x0138, 0x3 },
	{ BDX, CHA, 0x0138, 0xf },
	{ SKX, CHA, 0x2136, 0x1 },
	{ SKX, CHA, 0x2135, 0xf },
	{ SKX, IIO, 0x0183, 0x3 },
	{ ICX, IIO, 0x01c0, 0xc },
	{ SPR, IIO, 0x0184, 0xf },
	{ GNR, IIO, 0x0184, 0x3 },
	{ GNR, CHA, 0x10ccd78200000136, 0x1 },
};

TEST_ROWS(events_get_their_counter_limits, limits)
{
	ck_assert_uint_eq(complete(limits[_i].model, limits[_i].unit,
				   limits[_i].config, 0)
				  .counters,
			  limits[_i].counters);
}

static const struct {
	u32 model;
	struct pmemu_box_event event;
	const char *why;
} flawed[] = {
	{ SKX, { CHA, 0x400350, .counters = 0xf }, "select" },
	{ SKX, { CHA, 0x100350, .counters = 0xf }, "select" },
	{ SKX, { CHA, 0x020350, .counters = 0xf }, "select" },
	{ SKX, { CHA, 0xc817fe00000135, .counters = 0xf }, "select" },
	{ ICX, { CHA, 0x010350, .counters = 0xf }, "select" },
	{ SPR, { CHA, 0x080350, .counters = 0xf }, "select" },
	{ ICX, { CHA, 0x0135, FILTER1(0x40433), .counters = 0xf }, "filter" },
	{ SKX, { IIO, 0x0183, 1, .counters = 0xf }, "filter" },
	{ SKX, { CHA, 0x2136, .counters = 0xe }, "counters" },
	{ SKX, { CHA, 0x0350, .counters = 0xf0 }, "counters" },
};

TEST_ROWS(flawed_events_are_refused, flawed)
{
	struct pmemu_box_event event = flawed[_i].event;
	const char *why = pmemu_reason_line(pmemu_box_event_complete(
		kind_of(flawed[_i].model, event.unit), &event));

	ck_assert_ptr_nonnull(why);
	assert_contains(why, flawed[_i].why);
}

TEST(a_filter_that_is_not_given_lets_everything_pass)
{
	ck_assert_uint_eq(complete(SKX, CHA, 0x2135, 0).filter, FILTER1(0x3b));
	ck_assert_uint_eq(complete(SKX, CHA, 0x2135, FILTER1(0x40433)).filter,
			  FILTER1(0x40433));
	ck_assert_uint_eq(complete(SKX, CHA, 0x0334, 0).filter, 0x7fe0000);
	ck_assert_uint_eq(complete(HSX, CHA, 0x0334, 0).filter, 0xfe0000);
	ck_assert_uint_eq(complete(SKX, CHA, 0x0350, 0).filter, 0);
}

static const struct {
	u32 model;
	u64 config[2], filter[2];
	bool conflict;
} pairs[] = {
	{ SKX,
	  { 0x2135, 0x2136 },
	  { FILTER1(0x40433), FILTER1(0x40433) },
	  false },
	{ SKX,
	  { 0x2135, 0x2135 },
	  { FILTER1(0x40433), FILTER1(0x40033) },
	  true },
	{ SKX, { 0x2135, 0x2135 }, { FILTER1(0x40433), 0 }, true },
	{ SKX, { 0x2135, 0x0350 }, { FILTER1(0x40433), 0 }, false },
	{ SKX, { 0x2135, 0x0334 }, { FILTER1(0x40433), 0x20000 }, false },
	{ SKX, { 0x0334, 0x0534 }, { 0x40000, 0x20000 }, true },
	{ HSX,
	  { 0x0335, 0x0335 },
	  { FILTER1(0x18200000), FILTER1(0x18000000) },
	  true },
	{ HSX, { 0x0335, 0x0a35 }, { FILTER1(0x18200000), 0 }, false },
	{ HSX, { 0x0335, 0x4a35 }, { FILTER1(0x18200000), FILTER1(1) }, false },
	{ ICX, { 0xc817fe00000135, 0xc807fe00000135 }, { 0, 0 }, false },
	{ SPR, { 0x10135, 0x10350 }, { 0, 8 }, true },
};

TEST_ROWS(events_conflict_only_in_a_field_that_both_need, pairs)
{
	struct pmemu_box_event a = complete(
		pairs[_i].model, CHA, pairs[_i].config[0], pairs[_i].filter[0]);
	struct pmemu_box_event b = complete(
		pairs[_i].model, CHA, pairs[_i].config[1], pairs[_i].filter[1]);

	ck_assert(pmemu_box_events_conflict(&a, &b) == pairs[_i].conflict);
	ck_assert(pmemu_box_events_conflict(&b, &a) == pairs[_i].conflict);
}

TEST(a_select_counts_by_its_enable_bit_or_else_by_its_code)
{
	ck_assert(!pmemu_box_is_enabled(kind_of(ICX, CHA), 0x0350));
	ck_assert(pmemu_box_is_enabled(kind_of(ICX, CHA), 0x400000));
	ck_assert(pmemu_box_is_enabled(kind_of(SPR, CHA), 0x0350));
	ck_assert(!pmemu_box_is_enabled(kind_of(SPR, CHA), 0));
}
