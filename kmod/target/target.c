// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "kmod/memory/profile.h"
#include "kmod/target/target.h"

DEFINE_XARRAY(pmemu_targets);
DEFINE_SPINLOCK(pmemu_members_lock);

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
	pmemu_link_put(setup->second_link);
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
	retire_setup(rcu_dereference_protected(target->domain.setup, true));
	pmemu_profile_free(target->domain.profile);
	kfree(target->cgroup);
	put_pid(target->pid);
	put_pid(target->holder);
	kfree(target);
}

const struct pmemu_setup *pmemu_target_setup(const struct pmemu_target *target)
{
	return rcu_dereference_protected(target->domain.setup,
					 lockdep_is_held(&pmemu_mutex));
}

static void set_rates(struct pmemu_link *link,
		      const struct pmemu_device *device)
{
	if (!link)
		return;
	pmemu_channel_set_rate(&link->read, device->read_kbps);
	pmemu_channel_set_rate(&link->write, device->write_kbps);
}

void pmemu_target_change(struct pmemu_target *target, struct pmemu_setup *setup)
{
	set_rates(setup->link, &setup->device);
	set_rates(setup->second_link, &setup->second);
	if (setup->budget.crowded)
		pmemu_target_touch(target, PMEMU_TOUCH_CROWDED);
	retire_setup(rcu_replace_pointer(target->domain.setup, setup,
					 lockdep_is_held(&pmemu_mutex)));
}

void pmemu_target_unlink(struct pmemu_target *target)
{
	struct pmemu_setup *setup = rcu_dereference_protected(
		target->domain.setup, lockdep_is_held(&pmemu_mutex));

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

void pmemu_target_judge(struct pmemu_target *target)
{
	unsigned long faults = pmemu_domain_faults(&target->domain,
						   &target->retired);
	unsigned int fault;

	if (!target->nr_threads_seen)
		faults |= BIT(PMEMU_FAULT_NO_THREAD);
	for_each_set_bit(fault, &faults, PMEMU_NR_FAULTS)
		pmemu_target_degrade(target, fault);
}
