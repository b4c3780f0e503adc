// SPDX-License-Identifier: GPL-2.0
#include <linux/errno.h>

#include "arch/refusal.h"

#define ROW(name, error, line) [PMEMU_REASON_##name] = { -(error), line },

static const struct {
	int err;
	const char *line;
} reasons[PMEMU_NR_REASONS] = { PMEMU_REASONS(ROW) };

_Static_assert(PMEMU_NR_REASONS <= 256, "a reason is sent as a byte");

int pmemu_refusal_errno(const struct pmemu_refusal *why)
{
	return reasons[why->reasons[0]].err;
}

int pmemu_refuse(struct pmemu_refusal *why, enum pmemu_reason reason)
{
	unsigned int i = 0;

	if (!why)
		return reasons[reason].err;
	while (i < why->nr_reasons && why->reasons[i] != reason)
		i++;
	if (i == why->nr_reasons && i < PMEMU_REASONS_MAX)
		why->reasons[why->nr_reasons++] = reason;
	return pmemu_refusal_errno(why);
}

const char *pmemu_reason_line(enum pmemu_reason reason)
{
	return reason < PMEMU_NR_REASONS ? reasons[reason].line : NULL;
}
