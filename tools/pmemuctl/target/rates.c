// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/target/rates.h"

#include "tools/lib/base/tsc.h"

static double delay_ns(const struct pmemu_accounts_info *accounts)
{
	return accounts->paid_ns + accounts->credited_ns +
	       accounts->flush_delay_ns;
}

/* A thread spins for its flushes in user mode. */
static double work_ns(const struct pmemu_accounts_info *accounts)
{
	return (double)accounts->user_ns + accounts->kernel_ns -
	       accounts->flush_delay_ns;
}

/* Lines are counted only where a setting needs them. */
static double rate(u64 lines, u64 earlier_lines, double span_ns)
{
	return lines ? ((double)lines - earlier_lines) * PMEMU_LINE_BYTES *
			       NS_PER_S / span_ns :
		       -1;
}

static u64 lines_waited_for(const struct pmemu_accounts_info *accounts,
			    u32 stall_per_miss_ps)
{
	return (double)accounts->slow_stall_ns * PS_PER_NS /
	       (stall_per_miss_ps ?: 1);
}

static double share(double part, double whole)
{
	return whole > 0 ? part / whole : -1;
}

struct rates rates_between(const struct pmemu_accounts_info *then,
			   const struct pmemu_accounts_info *now,
			   double span_ns, u32 stall_per_miss_ps)
{
	double delay = delay_ns(now) - delay_ns(then);
	double work = work_ns(now) - work_ns(then);
	struct rates rates = {
		.delay_ns = delay,
		.slowdown = share(delay + work, work),
		.delay_share = work > 0 ? delay / (delay + work) : -1,
		.read_bytes_per_s = rate(now->read_lines, then->read_lines,
					 span_ns),
		.write_bytes_per_s = rate(
			now->written_lines + now->flushed_lines,
			then->written_lines + then->flushed_lines, span_ns),
		.read_is_estimate = !now->read_lines && now->slow_stall_ns,
		.slow_share =
			share((double)now->slow_stall_ns - then->slow_stall_ns,
			      (double)now->load_stall_ns - then->load_stall_ns),
	};

	if (rates.read_is_estimate)
		rates.read_bytes_per_s = rate(
			lines_waited_for(now, stall_per_miss_ps),
			lines_waited_for(then, stall_per_miss_ps), span_ns);
	return rates;
}
