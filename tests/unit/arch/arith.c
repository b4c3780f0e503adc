// SPDX-License-Identifier: GPL-2.0
#include "arch/arith.h"
#include "tests/unit/unit.h"

static const u64 edges[] = {
	0,	    1,		2,	    3,		1000,
	UINT32_MAX, 1ULL << 32, 1ULL << 48, 1ULL << 63, UINT64_MAX - 1,
	UINT64_MAX,
};

TEST_ROWS(scale_is_exact_or_saturates, edges)
{
	for (size_t mul = 0; mul < ARRAY_SIZE(edges); mul++) {
		for (size_t div = 1; div < ARRAY_SIZE(edges); div++) {
			unsigned __int128 exact = (unsigned __int128)edges[_i] *
						  edges[mul] / edges[div];

			ck_assert_uint_eq(
				pmemu_scale(edges[_i], edges[mul], edges[div]),
				exact >> 64 ? PMEMU_SATURATED : (u64)exact);
		}
		ck_assert_uint_eq(pmemu_scale(edges[_i], edges[mul], 0), 0);
	}
}

TEST(addition_saturates)
{
	ck_assert_uint_eq(pmemu_add_saturating(2, 3), 5);
	ck_assert_uint_eq(pmemu_add_saturating(UINT64_MAX - 2, 1),
			  UINT64_MAX - 1);
	ck_assert_uint_eq(pmemu_add_saturating(UINT64_MAX, 1), PMEMU_SATURATED);
	ck_assert_uint_eq(pmemu_add_saturating(1ULL << 63, 1ULL << 63),
			  PMEMU_SATURATED);
}
