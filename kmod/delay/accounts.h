/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_ACCOUNTS_H
#define PMEMU_ACCOUNTS_H

#include <linux/minmax.h>
#include <linux/types.h>

#include "arch/arith.h"
#include "uapi/pmemu_fields.h"

/* Lumps of a millisecond then take decades to overflow their sum. */
#define PMEMU_LUMP_SQUARE_UNIT BIT_ULL(16)

#define ACCOUNT_MEMBER_SUM(member) u64 member;
#define ACCOUNT_MEMBER_MAX(member) u64 member;
#define ACCOUNT_MEMBER_DERIVED(member)
#define ACCOUNT_MEMBER(number, attr, member, total, ...) \
	ACCOUNT_MEMBER_##total(member)

/* The totals of a thread or a target. A derived one has a function of its name. */
struct pmemu_accounts {
	PMEMU_ACCOUNTS(ACCOUNT_MEMBER)
	/* All time on a CPU. */
	u64 run_ns;
	/* The sum of pmemu_lump_square() over all that was owed at one time. */
	u64 lump_squares;
};

static inline u64 pmemu_lump_square(u64 lump_ns)
{
	u64 ns = min_t(u64, lump_ns, U32_MAX);

	return (ns * ns + PMEMU_LUMP_SQUARE_UNIT / 2) / PMEMU_LUMP_SQUARE_UNIT;
}

/* Weighted by their length, or many tiny lumps would hide those that matter. */
static inline u64 pmemu_accounts_lump_ns(const struct pmemu_accounts *a)
{
	return pmemu_scale(a->lump_squares, PMEMU_LUMP_SQUARE_UNIT,
			   a->computed_ns);
}

static inline u64 pmemu_accounts_owed_ns(const struct pmemu_accounts *a)
{
	return a->computed_ns - a->paid_ns - a->credited_ns - a->dropped_ns;
}

static inline u64 pmemu_accounts_kernel_ns(const struct pmemu_accounts *a)
{
	u64 other_ns = a->user_ns + a->paid_ns + a->overhead_ns;

	/* Payments are booked at once, but run time only at the next reading. */
	return a->run_ns - min(a->run_ns, other_ns);
}

#define ACCOUNT_ADD_SUM(member) sum->member += a->member;
#define ACCOUNT_ADD_MAX(member) sum->member = max(sum->member, a->member);
#define ACCOUNT_ADD_DERIVED(member)
#define ACCOUNT_ADD(number, attr, member, total, ...) \
	ACCOUNT_ADD_##total(member)

static inline void pmemu_accounts_add(struct pmemu_accounts *sum,
				      const struct pmemu_accounts *a)
{
	PMEMU_ACCOUNTS(ACCOUNT_ADD)
	sum->run_ns += a->run_ns;
	sum->lump_squares += a->lump_squares;
}

#endif
