// SPDX-License-Identifier: GPL-2.0
/*
 * No core counter sees a write to memory. But a thread cannot cause more of them
 * than it fetched lines, nor than it stored or modified lines left its L2: that is
 * its bound. A worker compares each socket's writes with the sum of the bounds, and publishes
 * the share that was really written. A neighbour's writes can raise the share to
 * one and no further. Non-temporal stores that are counted need no such estimate,
 * and are taken off the socket's writes.
 */
#include <linux/nodemask.h>
#include <linux/percpu.h>
#include <linux/sched/clock.h>
#include <linux/topology.h>
#include <linux/workqueue.h>

#include "arch/arith.h"
#include "kmod/memory/writeback.h"
#include "kmod/pmu/counters.h"
#include "kmod/pmu/lock.h"
#include "kmod/pmu/uncore_writes.h"

#define PERIOD msecs_to_jiffies(4)
/* A share of fewer lines is chance, and would misprice a whole period. */
#define BOUND_MIN_LINES 256
#define SHARE_UNKNOWN U32_MAX
#define SOCKETS_MAX BITS_PER_LONG

/* Running sums of a CPU's bounds: for its own socket, and for the others. */
struct bounds {
	u64 local;
	u64 remote;
};

/* And of writes that need no estimate: counted non-temporal ones, and reported flushes. */
struct known_lines {
	u64 nt;
	u64 flushed;
};

/**
 * struct socket_writes - one socket's; only the worker writes, once started
 * @share: of the bounds, out of PMEMU_RATIO_ONE
 * @surplus_per_ms: the lines that were written beyond them
 * @was_idle: no epoch closed before the last look
 * @looked_at_ns: the sched_clock() of the last look
 * @written: the uncore's count then
 * @bound: the sum of the bounds then
 * @known: and those of the known lines
 * @unmatched: writes that are ahead of their bound, as its epoch is still open
 * @recent_bound: what @bound grew by, with older periods fading
 * @recent_written: the writes that were matched with that
 */
struct socket_writes {
	u32 share;
	u32 surplus_per_ms;
	bool was_idle;
	u64 looked_at_ns;
	u64 written;
	u64 bound;
	struct known_lines known;
	u64 unmatched;
	u64 recent_bound;
	u64 recent_written;
};

static DEFINE_PER_CPU(struct bounds, bounds);
static DEFINE_PER_CPU(struct known_lines, known_lines);

/* By logical package. */
static struct socket_writes sockets[SOCKETS_MAX];

/* Those that have had a CPU online since the start: the firmware may announce more. */
static unsigned long present;

/* Cleared before the worker starts, and set only by it. */
static bool failed;
/* Guarded by pmemu_mutex. */
static bool started;

static unsigned long find_sockets(void)
{
	unsigned long found = 0;
	int cpu;

	for_each_online_cpu(cpu)
		if (topology_logical_package_id(cpu) < SOCKETS_MAX)
			found |= BIT(topology_logical_package_id(cpu));
	return found;
}

static unsigned int nr_other_sockets(void)
{
	return max_t(int, hweight_long(READ_ONCE(present)) - 1, 1);
}

/* A CPU's remote lines are taken to be spread evenly over the other sockets. */
static u64 sum_bounds(unsigned int socket)
{
	u64 local = 0, remote = 0;
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct bounds *of_cpu = per_cpu_ptr(&bounds, cpu);

		if (topology_logical_package_id(cpu) == socket)
			local += READ_ONCE(of_cpu->local);
		else
			remote += READ_ONCE(of_cpu->remote);
	}
	return local + remote / nr_other_sockets();
}

/* Non-temporal stores are taken to go to the CPU's own socket. */
static struct known_lines sum_known(unsigned int socket)
{
	struct known_lines sum = {};
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct known_lines *of_cpu = per_cpu_ptr(&known_lines,
							       cpu);

		if (topology_logical_package_id(cpu) == socket)
			sum.nt += READ_ONCE(of_cpu->nt);
		/* These only lessen a doubt, so they count on every socket. */
		sum.flushed += READ_ONCE(of_cpu->flushed);
	}
	return sum;
}

static void match_writes(struct socket_writes *writes, u64 bound)
{
	u64 matched = min(writes->unmatched, bound);

	if (writes->recent_bound >= BOUND_MIN_LINES) {
		writes->recent_bound /= 2;
		writes->recent_written /= 2;
	}
	writes->unmatched -= matched;
	writes->recent_written += matched;
	writes->recent_bound += bound;
	if (writes->recent_bound >= BOUND_MIN_LINES)
		WRITE_ONCE(writes->share,
			   pmemu_scale(PMEMU_RATIO_ONE, writes->recent_written,
				       writes->recent_bound));
}

/* To find none running now is not enough: this worker may have preempted it. */
static bool has_any_thread_run(u64 since_ns)
{
	int cpu;

	for_each_online_cpu(cpu)
		if (READ_ONCE(per_cpu(pmemu_counters, cpu).owner) ||
		    READ_ONCE(per_cpu(pmemu_counters, cpu).read_at_ns) >
			    since_ns)
			return true;
	return false;
}

/* More unmatched writes than this are a neighbour's, as are those of a long sleep. */
static u64 most_in_open_epochs(const struct socket_writes *writes, bool is_idle,
			       u64 period_lines)
{
	u64 most = is_idle && writes->was_idle ? 0 : writes->recent_bound;

	/* A thread that has just begun to write has closed no such epoch yet. */
	return has_any_thread_run(writes->looked_at_ns) ?
		       max(most, period_lines) :
		       most;
}

static int look_at(unsigned int socket)
{
	struct socket_writes *writes = &sockets[socket];
	u64 bound = sum_bounds(socket), written, period_lines, explained;
	const struct known_lines known = sum_known(socket);
	int err = pmemu_uncore_written_lines(socket, &written);
	u64 now_ns = sched_clock(), nt_lines = known.nt - writes->known.nt;
	bool is_idle = bound == writes->bound;

	if (err)
		return err;
	period_lines = written - writes->written;
	explained = bound - writes->bound + nt_lines + known.flushed -
		    writes->known.flushed;
	WRITE_ONCE(writes->surplus_per_ms,
		   pmemu_scale(pmemu_excess(period_lines, explained),
			       NSEC_PER_MSEC, now_ns - writes->looked_at_ns));
	writes->unmatched = pmemu_excess(writes->unmatched + period_lines,
					 nt_lines);
	/* A period in which no epoch closed says nothing about the share. */
	if (bound > writes->bound)
		match_writes(writes, bound - writes->bound);
	writes->unmatched =
		min(writes->unmatched,
		    most_in_open_epochs(writes, is_idle, period_lines));
	writes->was_idle = is_idle;
	writes->looked_at_ns = now_ns;
	writes->bound = bound;
	writes->known = known;
	writes->written = written;
	return 0;
}

static void publish_shares(struct work_struct *work)
{
	unsigned int socket;

	WRITE_ONCE(present, present | find_sockets());
	for_each_set_bit(socket, &present, SOCKETS_MAX)
		if (look_at(socket) == -EIO)
			WRITE_ONCE(failed, true);
	queue_delayed_work(system_dfl_wq, to_delayed_work(work), PERIOD);
}

static DECLARE_DELAYED_WORK(worker, publish_shares);

bool pmemu_writeback_start(void)
{
	unsigned int socket;
	int cpu;

	lockdep_assert_held(&pmemu_mutex);

	if (started)
		return !READ_ONCE(failed);
	if (!pmemu_uncore_writes_open())
		return false;

	present = find_sockets();
	for (socket = 0; socket < SOCKETS_MAX; socket++)
		sockets[socket] =
			(struct socket_writes){ .share = SHARE_UNKNOWN };
	for_each_possible_cpu(cpu) {
		per_cpu(bounds, cpu) = (struct bounds){};
		per_cpu(known_lines, cpu) = (struct known_lines){};
	}
	failed = false;
	started = true;
	queue_delayed_work(system_dfl_wq, &worker, PERIOD);
	return true;
}

void pmemu_writeback_stop(void)
{
	lockdep_assert_held(&pmemu_mutex);

	if (!started)
		return;
	cancel_delayed_work_sync(&worker);
	pmemu_uncore_writes_close();
	started = false;
}

bool pmemu_writeback_failed(const struct pmemu_setup *setup)
{
	const struct pmemu_device *device = &setup->device;

	if (!setup->budget.uses_uncore)
		return false;
	/* Only a socket's own CPUs can read its uncore. */
	return READ_ONCE(failed) || (device->has_slow_node &&
				     pmemu_node_socket(device->slow_node) < 0);
}

u64 pmemu_writeback_bound(const struct pmemu_setup *setup,
			  const u64 signal[PMEMU_NR_SIGNALS], u64 read_lines)
{
	if (setup->budget.signals & PMEMU_SIGNAL(DIRTY_LINES))
		return min(read_lines, signal[PMEMU_SIGNAL_DIRTY_LINES]);
	if (setup->budget.signals & PMEMU_SIGNAL(STORES))
		return pmemu_excess(min(read_lines,
					signal[PMEMU_SIGNAL_STORES]),
				    signal[PMEMU_SIGNAL_NT_LINES]);
	return read_lines;
}

/* Until the worker has looked, a bound of the thread's own is all the evidence. */
static u32 share_of(const struct pmemu_setup *setup, unsigned int socket)
{
	u32 share = READ_ONCE(sockets[socket].share);

	if (share != SHARE_UNKNOWN)
		return share;
	return setup->budget.signals & PMEMU_WRITE_BOUNDS ? PMEMU_RATIO_ONE : 0;
}

void pmemu_writeback_explain(u64 lines)
{
	__this_cpu_add(known_lines.flushed, lines);
}

u64 pmemu_writeback_surplus(const struct pmemu_setup *setup, u64 ns)
{
	unsigned long known = READ_ONCE(present);
	unsigned int socket;
	u64 per_ms = 0;

	/* A slow node is not on the thread's own socket. */
	if (setup->device.has_slow_node)
		known &= ~BIT(topology_logical_package_id(smp_processor_id()) %
			      SOCKETS_MAX);
	for_each_set_bit(socket, &known, SOCKETS_MAX)
		per_ms += READ_ONCE(sockets[socket].surplus_per_ms);
	return pmemu_scale(per_ms, ns, NSEC_PER_MSEC);
}

u64 pmemu_writeback_lines(const struct pmemu_setup *setup,
			  const u64 signal[PMEMU_NR_SIGNALS], u64 read_lines,
			  u32 remote_share)
{
	unsigned int own = topology_logical_package_id(smp_processor_id());
	u64 bound = pmemu_writeback_bound(setup, signal, read_lines);
	/* This socket may have come online since the worker looked. */
	unsigned long known = READ_ONCE(present) | BIT(own % SOCKETS_MAX);
	u64 remote = 0, sum = 0;
	unsigned int socket;

	if (!setup->budget.uses_uncore)
		return setup->budget.signals & PMEMU_SIGNAL(DIRTY_LINES) ?
			       bound :
			       0;

	if (setup->device.has_slow_node)
		remote = bound;
	else if (pmemu_uncore_writes_are_by_home())
		remote = bound * remote_share / PMEMU_RATIO_ONE;
	__this_cpu_add(bounds.local, bound - remote);
	__this_cpu_add(bounds.remote, remote);
	__this_cpu_add(known_lines.nt, signal[PMEMU_SIGNAL_NT_LINES]);

	for_each_set_bit(socket, &known, SOCKETS_MAX)
		sum += share_of(setup, socket) *
		       (socket == own ? bound - remote :
					remote / nr_other_sockets());
	return DIV_ROUND_CLOSEST(sum, PMEMU_RATIO_ONE);
}
