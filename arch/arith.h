/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_ARCH_ARITH_H
#define PMEMU_ARCH_ARITH_H

#include "types.h"

#define PMEMU_SATURATED (~0ULL)

static inline u64 pmemu_smaller(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 pmemu_larger(u64 a, u64 b)
{
	return a > b ? a : b;
}

/* By how much @a is above @b, or 0. */
static inline u64 pmemu_excess(u64 a, u64 b)
{
	return a > b ? a - b : 0;
}

/*
 * value * mul / div with a 128-bit product, which the kernel has no inline
 * helper for. Saturates instead of trapping, and gives 0 where div is 0.
 */
static inline u64 pmemu_scale(u64 value, u64 mul, u64 div)
{
	unsigned __int128 product = (unsigned __int128)value * mul;
	u64 low = (u64)product, high = (u64)(product >> 64);

	if (high >= div)
		return div ? PMEMU_SATURATED : 0;
	/* Or the compiler may hoist it above that test: it cannot see the trap. */
	__asm__ __volatile__("divq %2"
			     : "+a"(low), "+d"(high)
			     : "rm"(div)
			     : "cc");
	return low;
}

static inline u64 pmemu_multiply_saturating(u64 a, u64 b)
{
	u64 product;

	return __builtin_mul_overflow(a, b, &product) ? PMEMU_SATURATED :
							product;
}

static inline u64 pmemu_add_saturating(u64 a, u64 b)
{
	return a + b < a ? PMEMU_SATURATED : a + b;
}

#endif
