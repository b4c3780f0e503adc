/* SPDX-License-Identifier: GPL-2.0 */
/* The device of pmemu.conf that --second-tier names. */
#ifndef LAB_LABCTL_SECOND_H
#define LAB_LABCTL_SECOND_H

#include "tools/lab/labctl/extent.h"

struct second_tier {
	struct extent extent;
	/* Its latencies alone. */
	struct lab_tier tier;
};

/* Exits on a device that the lab cannot be. */
struct second_tier second_tier_load(const char *name);

#endif
