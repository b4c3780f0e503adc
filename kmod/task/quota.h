/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_QUOTA_H
#define PMEMU_QUOTA_H

#include "kmod/task/caller.h"

/**
 * struct pmemu_quota - what one owner may have, whatever the others do
 * @running_targets: one more is refused
 * @ended_targets: uncollected reports; one more pushes out the oldest
 * @threads_per_target: one more is missed, which degrades the target
 *
 * Keep @ended_targets at least @running_targets. All of those can end at once, and
 * a stop still uses its target after they have.
 */
struct pmemu_quota {
	unsigned int running_targets;
	unsigned int ended_targets;
	unsigned int threads_per_target;
};

static inline struct pmemu_quota pmemu_quota_of(
	const struct pmemu_caller *owner)
{
	if (owner->admin)
		return (struct pmemu_quota){ 4096, 4096, 262144 };
	return (struct pmemu_quota){ 256, 256, 16384 };
}

#endif
