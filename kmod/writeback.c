// SPDX-License-Identifier: GPL-2.0
/*
 * No core counter sees a write to memory. But a thread cannot cause more of them
 * than it fetched lines, nor than modified lines left its L2: that is its bound.
 * A worker compares each socket's writes with the sum of the bounds, and publishes
 * the share that was really written. A neighbour's writes can raise the share to
 * one and no further.
 */
#include <linux/nodemask.h>
#include <linux/percpu.h>
#include <linux/topology.h>
#include <linux/workqueue.h>

#include "arch/arith.h"
#include "lock.h"
#include "uncore.h"
#include "writeback.h"

#define PERIOD msecs_to_jiffies(4)
#define SHARE_UNKNOWN U32_MAX

/* Running sums of a CPU's bounds: for its own socket, and for a slow node. */
struct bounds {
	u64 local;
	u64 remote;
};

/**
 * struct node_writes - those of a node's socket; only the worker writes, once started
 * @share: of the bounds, out of PMEMU_RATIO_ONE
 * @written: the uncore's count at the last look
 * @bound: the sum of the bounds then
 * @recent_written: what @written grew by, with older periods fading
 * @recent_bound: the same for @bound
 */
struct node_writes {
	u32 share;
	u64 written;
	u64 bound;
	u64 recent_written;
	u64 recent_bound;
};

static DEFINE_PER_CPU(struct bounds, bounds);
static struct node_writes nodes[MAX_NUMNODES];
/* Cleared before the worker starts, and set only by it. */
static bool failed;
/* Guarded by pmemu_mutex. */
static bool started;

/* A slow node is one of two sockets, so it is every other CPU's remote one. */
static u64 sum_bounds(int socket)
{
	u64 sum = 0;
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct bounds *of_cpu = per_cpu_ptr(&bounds, cpu);

		sum += topology_physical_package_id(cpu) == socket ?
			       READ_ONCE(of_cpu->local) :
			       READ_ONCE(of_cpu->remote);
	}
	return sum;
}

static int look_at(int node)
{
	struct node_writes *writes = &nodes[node];
	u64 bound = sum_bounds(pmemu_locality_socket(node)), written;
	int err = pmemu_uncore_written_lines(node, &written);

	if (err)
		return err;
	/* A period in which no target ran says nothing about their share. */
	if (bound > writes->bound) {
		writes->recent_bound += bound - writes->bound -
					writes->recent_bound / 2;
		writes->recent_written += written - writes->written -
					  writes->recent_written / 2;
		WRITE_ONCE(writes->share,
			   pmemu_scale(PMEMU_RATIO_ONE,
				       min(writes->recent_written,
					   writes->recent_bound),
				       writes->recent_bound));
	}
	writes->bound = bound;
	writes->written = written;
	return 0;
}

static void publish_shares(struct work_struct *work)
{
	int node;

	for_each_node_state(node, N_CPU)
		if (look_at(node) == -EIO)
			WRITE_ONCE(failed, true);
	queue_delayed_work(system_dfl_wq, to_delayed_work(work), PERIOD);
}

static DECLARE_DELAYED_WORK(worker, publish_shares);

bool pmemu_writeback_start(void)
{
	int node, cpu;

	lockdep_assert_held(&pmemu_mutex);

	if (started)
		return !READ_ONCE(failed);
	if (!pmemu_uncore_writes_open())
		return false;

	for_each_node(node)
		nodes[node] = (struct node_writes){ .share = SHARE_UNKNOWN };
	for_each_possible_cpu(cpu)
		per_cpu(bounds, cpu) = (struct bounds){};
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
	return READ_ONCE(failed) ||
	       (device->has_slow_node &&
		pmemu_locality_socket(device->slow_node) < 0);
}

u64 pmemu_writeback_lines(const struct pmemu_setup *setup,
			  const u64 signal[PMEMU_NR_SIGNALS], int node)
{
	const struct pmemu_device *device = &setup->device;
	bool sees_l2 = setup->budget.signals & BIT(PMEMU_SIGNAL_DIRTY_LINES);
	u64 bound = signal[pmemu_device_read_signal(device)];
	u32 share;

	if (sees_l2)
		bound = min(bound, signal[PMEMU_SIGNAL_DIRTY_LINES]);
	if (!setup->budget.uses_uncore)
		return sees_l2 ? bound : 0;

	if (device->has_slow_node) {
		node = device->slow_node;
		__this_cpu_add(bounds.remote, bound);
	} else {
		__this_cpu_add(bounds.local, bound);
	}
	share = READ_ONCE(nodes[node].share);
	if (share == SHARE_UNKNOWN)
		return sees_l2 ? bound : 0;
	return DIV_ROUND_CLOSEST(bound * share, PMEMU_RATIO_ONE);
}
