// SPDX-License-Identifier: GPL-2.0
#include <linux/kernel.h>

#include "kmod/delay/doubt.h"

/* Of the time that the target takes on its device. */
#define DOUBT_MAX_PCT 5

static const char *const reasons[PMEMU_NR_DOUBTS] = {
	[PMEMU_DOUBT_LOW_POWER_CORE] =
		"threads ran on low-power cores, for which no calibration holds; keep them off those with taskset",
	[PMEMU_DOUBT_UNMEASURED_NODE] =
		"much of the memory came from another node, whose latency was not measured; keep the program to one node with numactl --cpunodebind=N --preferred=N",
	[PMEMU_DOUBT_MIXED_NODES] =
		"the memory is spread over nodes whose latencies differ, and no counter tells them apart; keep the program to one node with numactl --cpunodebind=N --preferred=N",
	[PMEMU_DOUBT_SLOWER_NODE] =
		"the program used another node's memory that is slower than the device, and memory cannot be made faster; keep it to a nearer node with numactl, or give a longer latency",
	[PMEMU_DOUBT_READ_BANDWIDTH] =
		"the device's read bandwidth was left out for want of a counter, and the program may have exceeded it; give --read-bandwidth unlimited to do without",
	[PMEMU_DOUBT_WRITE_BANDWIDTH] =
		"the device's write bandwidth was left out for want of a counter, and the program may have exceeded it; give --write-bandwidth unlimited to do without",
	[PMEMU_DOUBT_WRITE_LATENCY] =
		"the device's write latency was left out for want of a counter, and the program may have written enough to feel it; give --write-latency none to do without",
};

const char *pmemu_doubt_reason(const struct pmemu_doubts *doubts,
			       const struct pmemu_accounts *totals)
{
	u64 device_ns = totals->user_ns + pmemu_accounts_kernel_ns(totals) +
			totals->computed_ns;
	u64 sum_ns = 0, greatest_ns = 0;
	const char *reason = NULL;
	enum pmemu_doubt doubt;

	for (doubt = 0; doubt < PMEMU_NR_DOUBTS; doubt++) {
		u64 ns = atomic64_read(&doubts->ns[doubt]);

		sum_ns += ns;
		if (ns > greatest_ns) {
			greatest_ns = ns;
			reason = reasons[doubt];
		}
	}
	return sum_ns > device_ns / 100 * DOUBT_MAX_PCT ? reason : NULL;
}
