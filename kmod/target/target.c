// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "kmod/target/target.h"
#include "kmod/delay/thread.h"

DEFINE_XARRAY(pmemu_targets);

static const char *const fault_reasons[PMEMU_NR_FAULTS] = {
	[PMEMU_FAULT_REGISTERS] =
		"another program, or a suspend, rewrote a counter's control register",
	[PMEMU_FAULT_COUNTER_LOST] =
		"a pinned perf event lost its counter to another user of perf",
	[PMEMU_FAULT_COUNTS] = "a counter stood still, jumped or ran backwards",
	[PMEMU_FAULT_CPU] =
		"the counters of a CPU could not be programmed, so threads ran there unslowed",
	[PMEMU_FAULT_UNCORE] =
		"another program or a suspend rewrote the uncore's counters, or the slow node's CPUs all went offline, so write-backs were miscounted",
	[PMEMU_FAULT_SLOW_SOCKET] =
		"a thread ran on the slow node's own socket, where the counters cannot tell that node from DRAM; bind the program to the other socket's CPUs",
	[PMEMU_FAULT_VCPU] =
		"a thread runs a KVM guest, which cannot be slowed",
	[PMEMU_FAULT_FLUSHES] =
		"a thread could not report its flushes as it made them; let its seccomp filter allow getpid()",
	[PMEMU_FAULT_NO_MEMORY] =
		"a thread was missed for lack of kernel memory",
	[PMEMU_FAULT_THREAD_LIMIT] =
		"a thread was missed: the target is at its limit of threads",
	[PMEMU_FAULT_UNSETTLED] =
		"a thread may have been missed: threads came and went faster than they could be attached",
	[PMEMU_FAULT_PRIVILEGED] =
		"a privileged or another user's process is not slowed",
	[PMEMU_FAULT_OUTRANKED] =
		"an administrator's target took over a thread",
};

struct pmemu_target *pmemu_target_alloc(void)
{
	struct pmemu_target *target = kzalloc(sizeof(*target), GFP_KERNEL);

	if (!target)
		return NULL;
	xa_init_flags(&target->threads, XA_FLAGS_ALLOC);
	INIT_LIST_HEAD(&target->final_link);
	return target;
}

static void retire_setup(struct pmemu_setup *setup)
{
	if (!setup)
		return;
	pmemu_link_put(setup->link);
	kfree_rcu(setup, rcu);
}

/* Not xa_empty(), which counts the empty nodes that a failed xa_alloc() leaves. */
bool pmemu_target_is_empty(struct pmemu_target *target)
{
	unsigned long index = 0;

	return !xa_find(&target->threads, &index, ULONG_MAX, XA_PRESENT);
}

/* It has no thread left, so no CPU can be looking at it. */
void pmemu_target_free(struct pmemu_target *target)
{
	WARN_ON(!pmemu_target_is_empty(target));
	xa_destroy(&target->threads);
	retire_setup(rcu_dereference_protected(target->setup, true));
	kfree(target->cgroup);
	put_pid(target->pid);
	put_pid(target->holder);
	kfree(target);
}

const struct pmemu_setup *pmemu_target_setup(const struct pmemu_target *target)
{
	return rcu_dereference_protected(target->setup,
					 lockdep_is_held(&pmemu_mutex));
}

void pmemu_target_change(struct pmemu_target *target, struct pmemu_setup *setup)
{
	if (setup->link) {
		WRITE_ONCE(setup->link->read.kbps, setup->device.read_kbps);
		WRITE_ONCE(setup->link->write.kbps, setup->device.write_kbps);
	}
	if (setup->budget.crowded)
		pmemu_target_touch(target, PMEMU_TOUCH_CROWDED);
	retire_setup(rcu_replace_pointer(target->setup, setup,
					 lockdep_is_held(&pmemu_mutex)));
}

void pmemu_target_unlink(struct pmemu_target *target)
{
	struct pmemu_setup *setup = rcu_dereference_protected(
		target->setup, lockdep_is_held(&pmemu_mutex));

	setup->device = pmemu_setup_device(setup);
	pmemu_link_put(setup->link);
	setup->link = NULL;
}

void pmemu_target_totals(struct pmemu_target *target,
			 struct pmemu_accounts *sum)
{
	struct pmemu_thread *thread;
	struct pmemu_accounts accounts;
	unsigned long index;

	lockdep_assert_held(&pmemu_mutex);

	*sum = target->retired;
	xa_for_each(&target->threads, index, thread) {
		pmemu_thread_accounts(thread, &accounts);
		pmemu_accounts_add(sum, &accounts);
		cond_resched();
	}
}

const char *pmemu_target_degraded(const struct pmemu_target *target,
				  const struct pmemu_accounts *totals)
{
	const char *doubt = pmemu_doubt_reason(&target->doubts, totals);
	unsigned long faults = READ_ONCE(target->faults);

	if (faults)
		return fault_reasons[__ffs(faults)];
	if (doubt)
		return doubt;
	if (pmemu_target_is_final(target) && !target->nr_threads_seen)
		return "no thread was ever in the cgroup, so nothing was slowed; compare its path with /proc/PID/cgroup";
	if (!target->no_inject &&
	    totals->dropped_ns > totals->computed_ns / 100)
		return "over 1% of the delay was dropped: threads were killed or left while they owed it";
	return NULL;
}
