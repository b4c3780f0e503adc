/* SPDX-License-Identifier: GPL-2.0 */
/* What a target or a thread did between two readings of its accounts. */
#ifndef PMEMUCTL_TARGET_RATES_H
#define PMEMUCTL_TARGET_RATES_H

#include "tools/lib/netlink/client.h"

/* Each is negative where there is nothing to go by. */
struct rates {
	/* That which was served, flushes' too. */
	double delay_ns;
	double slowdown, delay_share;
	double read_bytes_per_s, write_bytes_per_s;
	/* No counter has the lines that were read, so the stalls stand in. */
	bool read_is_estimate;
	/* Of the loads' stalls. */
	double slow_share;
};

struct rates rates_between(const struct pmemu_accounts_info *then,
			   const struct pmemu_accounts_info *now,
			   double span_ns, u32 stall_per_miss_ps);

#endif
