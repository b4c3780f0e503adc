/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_ACCOUNTS_H
#define PMEMU_ACCOUNTS_H

#include <linux/minmax.h>
#include <linux/types.h>

/**
 * struct pmemu_accounts - the totals of a thread or a target
 * @computed_ns: debt that the model gave
 * @paid_ns: debt spun away
 * @credited_ns: debt covered by pmemu's own overhead
 * @dropped_ns: debt given up
 * @far_ns: of @computed_ns, for lines from another node
 * @epochs: closed epochs
 * @longest_epoch_ns: in user time
 * @interrupts: of the timer
 * @run_ns: all time on a CPU
 * @user_ns: of that, in user mode
 * @overhead_ns: of that, in pmemu and not spinning
 * @load_stall_ns: stalled on L3 misses, in the modes that are charged
 * @store_stall_ns: likewise on stores
 * @write_latency_ns: of @computed_ns, what the write latency added
 * @read_bandwidth_ns: of @computed_ns, waiting for the read channel
 * @write_bandwidth_ns: likewise for the write channel
 * @kernel_delay_ns: of @computed_ns, the kernel's share by time
 * @read_lines: from the slow memory
 * @written_lines: to it
 * @flushed_lines: as the program reports them
 * @drains: likewise
 * @flush_delay_ns: what it spun for those itself
 */
struct pmemu_accounts {
	u64 computed_ns;
	u64 paid_ns;
	u64 credited_ns;
	u64 dropped_ns;
	u64 far_ns;
	u64 epochs;
	u64 longest_epoch_ns;
	u64 interrupts;
	u64 run_ns;
	u64 user_ns;
	u64 overhead_ns;
	u64 load_stall_ns;
	u64 store_stall_ns;
	u64 write_latency_ns;
	u64 read_bandwidth_ns;
	u64 write_bandwidth_ns;
	u64 kernel_delay_ns;
	u64 read_lines;
	u64 written_lines;
	u64 flushed_lines;
	u64 drains;
	u64 flush_delay_ns;
};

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

static inline void pmemu_accounts_add(struct pmemu_accounts *sum,
				      const struct pmemu_accounts *a)
{
	sum->computed_ns += a->computed_ns;
	sum->paid_ns += a->paid_ns;
	sum->credited_ns += a->credited_ns;
	sum->dropped_ns += a->dropped_ns;
	sum->far_ns += a->far_ns;
	sum->epochs += a->epochs;
	sum->longest_epoch_ns = max(sum->longest_epoch_ns, a->longest_epoch_ns);
	sum->interrupts += a->interrupts;
	sum->run_ns += a->run_ns;
	sum->user_ns += a->user_ns;
	sum->overhead_ns += a->overhead_ns;
	sum->load_stall_ns += a->load_stall_ns;
	sum->store_stall_ns += a->store_stall_ns;
	sum->write_latency_ns += a->write_latency_ns;
	sum->read_bandwidth_ns += a->read_bandwidth_ns;
	sum->write_bandwidth_ns += a->write_bandwidth_ns;
	sum->kernel_delay_ns += a->kernel_delay_ns;
	sum->read_lines += a->read_lines;
	sum->written_lines += a->written_lines;
	sum->flushed_lines += a->flushed_lines;
	sum->drains += a->drains;
	sum->flush_delay_ns += a->flush_delay_ns;
}

#endif
