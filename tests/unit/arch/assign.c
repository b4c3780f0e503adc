// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "arch/assign.h"
#include "tests/unit/unit.h"

static bool brute_force(const u8 *allowed, unsigned int nr_events, u8 taken)
{
	if (!nr_events)
		return true;
	for (int i = 0; i < PMEMU_MAX_COUNTERS; i++)
		if (*allowed & ~taken & BIT(i) &&
		    brute_force(allowed + 1, nr_events - 1, taken | BIT(i)))
			return true;
	return false;
}

/* Not with assertions: each one that passes costs Check a write. */
static bool agrees(const u8 *allowed, unsigned int nr_events)
{
	u8 counter[PMEMU_MAX_COUNTERS + 1], taken = 0;

	if (!pmemu_assign_counters(allowed, nr_events, counter))
		return !brute_force(allowed, nr_events, 0);
	for (unsigned int i = 0; i < nr_events; i++) {
		if (!(allowed[i] & ~taken & BIT(counter[i])))
			return false;
		taken |= BIT(counter[i]);
	}
	return true;
}

TEST(every_case_of_four_counters)
{
	for (u32 masks = 0; masks <= 0xffff; masks++) {
		const u8 allowed[] = { masks & 15, masks >> 4 & 15,
				       masks >> 8 & 15, masks >> 12 };

		for (unsigned int n = 0; n <= ARRAY_SIZE(allowed); n++)
			if (!agrees(allowed, n))
				ck_abort_msg("%u events of %#06x", n, masks);
	}
}

TEST(random_cases_of_eight_counters)
{
	unsigned short seed[3] = {};

	for (int round = 0; round < 20000; round++) {
		u8 allowed[PMEMU_MAX_COUNTERS + 1];

		for (size_t i = 0; i < sizeof(allowed); i++) {
			long bits = nrand48(seed);

			allowed[i] = (bits >> 8 & bits >> 16) | BIT(bits % 8);
		}
		if (!agrees(allowed, 5 + round % 5))
			ck_abort_msg("round %d", round);
	}
}

TEST(last_event_moves_all_the_others)
{
	const u8 allowed[] = { 0x03, 0x06, 0x0c, 0x18, 0x30, 0x60, 0xc0, 0x01 };
	u8 counter[ARRAY_SIZE(allowed)];

	ck_assert(pmemu_assign_counters(allowed, ARRAY_SIZE(allowed), counter));
	ck_assert_mem_eq(counter, "\1\2\3\4\5\6\7\0", sizeof(counter));
}
