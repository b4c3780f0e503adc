// SPDX-License-Identifier: GPL-2.0
/*
 * A target runs; then it ends or is stopped; then its report becomes final, once
 * its last thread is reaped and the counters are checked a last time; then it is
 * collected and forgotten. Hooks only end it. All else happens under pmemu_mutex,
 * in a request or in the housekeeping work.
 */
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "kmod/delay/meter.h"
#include "kmod/memory/writeback.h"
#include "kmod/pmu/engine.h"
#include "kmod/target/control.h"
#include "kmod/target/hooks.h"
#include "kmod/target/members.h"
#include "kmod/target/settings.h"
#include "kmod/target/share.h"
#include "kmod/target/supply.h"
#include "kmod/task/quota.h"

#define HOUSEKEEPING_PERIOD HZ

/* Guarded by pmemu_mutex. */
static LIST_HEAD(final_targets);
static u32 last_id;
static bool shutting_down;

static void (*announce_end)(u32 id) __ro_after_init;

static unsigned long settle(bool every_cpu);

static void keep_house(struct work_struct *work)
{
	mutex_lock(&pmemu_mutex);
	settle(false);
	mutex_unlock(&pmemu_mutex);
}

static DECLARE_DELAYED_WORK(housekeeping, keep_house);

void __init pmemu_control_init(void (*on_end)(u32 id))
{
	announce_end = on_end;
	pmemu_members_init(&housekeeping);
}

void pmemu_control_forget(struct pmemu_target *target)
{
	lockdep_assert_held(&pmemu_mutex);

	list_del(&target->final_link);
	xa_erase(&pmemu_targets, target->domain.id);
	pmemu_target_free(target);
}

/* Never forgets @newest itself. */
static void trim_reports(const struct pmemu_target *newest)
{
	unsigned int room = pmemu_quota_of(&newest->owner).ended_targets;
	struct pmemu_target *target, *older;

	list_for_each_entry_safe(target, older, &final_targets, final_link) {
		if (!pmemu_caller_same(&target->owner, &newest->owner))
			continue;
		if (room)
			room--;
		else
			pmemu_control_forget(target);
	}
}

static void apply_faults(struct pmemu_target *target, unsigned long faults)
{
	unsigned int fault;

	for_each_set_bit(fault, &faults, PMEMU_NR_FAULTS)
		pmemu_target_degrade(target, fault);
	if (pmemu_writeback_failed(pmemu_target_setup(target)))
		pmemu_target_degrade(target, PMEMU_FAULT_UNCORE);
}

/* What is counted for the targets other than @except, which may be NULL. */
static struct pmemu_needs needs_of_targets(const struct pmemu_target *except,
					   bool *uses_uncore)
{
	struct pmemu_needs needs = {};
	struct pmemu_target *target;
	unsigned long id;

	*uses_uncore = false;
	xa_for_each(&pmemu_targets, id, target) {
		const struct pmemu_setup *setup;

		if (target == except || pmemu_target_is_final(target))
			continue;
		setup = pmemu_target_setup(target);
		needs = pmemu_needs_add(needs, setup->budget.signals,
					setup->device.kernel_time);
		*uses_uncore |= setup->budget.uses_uncore;
	}
	return needs;
}

static bool is_any_sampled(void)
{
	struct pmemu_target *target;
	unsigned long id;

	xa_for_each(&pmemu_targets, id, target)
		if (target->domain.is_sampled && !pmemu_target_is_final(target))
			return true;
	return false;
}

/* Gives up the counters that no target needs any more. */
static void release_spare(void)
{
	bool uses_uncore;
	struct pmemu_needs needs = needs_of_targets(NULL, &uses_uncore);

	if (!uses_uncore)
		pmemu_writeback_stop();
	if (!is_any_sampled())
		pmemu_sampler_stop();
	if (!pmemu_needs_any(needs)) {
		pmemu_hooks_unregister();
		pmemu_engine_stop();
		return;
	}
	/* If this fails, the spare ones merely go on counting. */
	pmemu_engine_count(needs, NULL);
	queue_delayed_work(system_dfl_wq, &housekeeping, HOUSEKEEPING_PERIOD);
}

static bool is_any_ending(void)
{
	struct pmemu_target *target;
	unsigned long id;

	xa_for_each(&pmemu_targets, id, target)
		if (!pmemu_target_is_running(target) &&
		    !pmemu_target_is_final(target))
			return true;
	return false;
}

/* Returns what is wrong with the counters. */
static unsigned long settle(bool every_cpu)
{
	struct pmemu_target *target;
	unsigned long faults, id;

	lockdep_assert_held(&pmemu_mutex);

	if (!pmemu_engine_backend())
		return 0;
	pmemu_members_settle();
	faults = pmemu_engine_faults(every_cpu || is_any_ending());

	xa_for_each(&pmemu_targets, id, target) {
		if (pmemu_target_is_final(target))
			continue;
		apply_faults(target, faults);
		/* One that ended since the reaping has kicked the next round. */
		if (pmemu_members_are_gone(target)) {
			pmemu_target_unlink(target);
			pmemu_target_judge(target);
			list_add(&target->final_link, &final_targets);
			trim_reports(target);
			announce_end(target->domain.id);
		}
	}

	release_spare();
	return pmemu_engine_backend() ? faults : 0;
}

void pmemu_control_settle(void)
{
	settle(true);
	pmemu_settings_reclaim();
}

static int check_beside_others(const struct pmemu_target *new,
			       struct pmemu_refusal *why)
{
	unsigned int nr_own = 0;
	struct pmemu_target *target;
	unsigned long id;

	xa_for_each(&pmemu_targets, id, target) {
		if (pmemu_target_is_final(target))
			continue;
		if (new->cgroup && target->cgroup &&
		    !strcmp(new->cgroup, target->cgroup))
			return pmemu_refuse(why,
					    PMEMU_REASON_CGROUP_HAS_TARGET);
		nr_own += pmemu_caller_same(&target->owner, &new->owner);
	}
	if (nr_own >= pmemu_quota_of(&new->owner).running_targets)
		return pmemu_refuse(why, PMEMU_REASON_TARGET_LIMIT);
	return 0;
}

static int check_start(struct pmemu_target *target, struct pmemu_refusal *why)
{
	int err;

	if (shutting_down)
		return pmemu_refuse(why, PMEMU_REASON_UNLOADING);
	if (pmemu_pmu.obstacle)
		return pmemu_refuse(why, pmemu_pmu.obstacle);
	if (last_id == U32_MAX)
		return pmemu_refuse(why, PMEMU_REASON_ID_LIMIT);
	if (settle(true))
		return pmemu_refuse(why, PMEMU_REASON_COUNTERS_DISTURBED);
	if (target->pid) {
		err = pmemu_members_check(target, why);
		if (err)
			return err;
	}
	return check_beside_others(target, why);
}

static int start_sampling(const struct pmemu_target *target,
			  const struct pmemu_setup *setup,
			  struct pmemu_refusal *why)
{
	if (target->domain.is_sampled)
		return pmemu_sampler_start(pmemu_meter_sample, why);
	if (pmemu_device_is_sampled(&setup->device))
		return pmemu_refuse(why, PMEMU_REASON_BEGAN_UNSAMPLED);
	return 0;
}

/* Takes @setup over. On failure, the caller releases what it may have started. */
static int apply_setup(struct pmemu_target *target, struct pmemu_setup *setup,
		       struct pmemu_refusal *why)
{
	bool uses_uncore;
	struct pmemu_needs taken = needs_of_targets(target, &uses_uncore);
	int err;

	err = start_sampling(target, setup, why);
	if (err)
		goto err_free;
	err = pmemu_supply_budget(target, setup, taken, why) ?:
		      pmemu_share_link(target, setup, why);
	if (err)
		goto err_free;
	err = pmemu_engine_count(pmemu_needs_add(taken, setup->budget.signals,
						 setup->device.kernel_time),
				 why) ?: pmemu_hooks_register(why);
	if (err)
		goto err_link;
	pmemu_target_change(target, setup);
	return 0;

err_link:
	pmemu_link_put(setup->second_link);
	pmemu_link_put(setup->link);
err_free:
	kfree(setup);
	return err;
}

int pmemu_control_change(struct pmemu_target *target, struct pmemu_setup *setup,
			 struct pmemu_refusal *why)
{
	const struct pmemu_setup *old = pmemu_target_setup(target);
	const struct pmemu_device before = pmemu_setup_device(old);
	bool retunes = old->epoch_max_ns != setup->epoch_max_ns ||
		       !pmemu_device_alike(&old->second, &setup->second) ||
		       memcmp(old->calibration, setup->calibration,
			      sizeof(old->calibration));
	int err = apply_setup(target, setup, why);

	/* Only now is it known which of the figures are left out. */
	if (!err && (retunes || !pmemu_device_alike(&setup->device, &before)))
		pmemu_target_touch(target, pmemu_members_has_current(target) ?
						   PMEMU_TOUCH_CHANGED_ITSELF :
						   PMEMU_TOUCH_CHANGED);
	if (!err)
		pmemu_share_note_change(target, &before);
	release_spare();
	return err;
}

int pmemu_control_start(struct pmemu_target *target, struct pmemu_setup *setup,
			struct pmemu_refusal *why)
{
	int err;

	lockdep_assert_held(&pmemu_mutex);

	err = check_start(target, why);
	if (err) {
		kfree(setup);
		return err;
	}
	target->domain.is_sampled = target->domain.profile ||
				    pmemu_device_is_sampled(&setup->device);
	err = apply_setup(target, setup, why);
	if (err)
		goto err_release;
	target->backend = pmemu_engine_backend()->id;

	target->domain.id = last_id + 1;
	if (xa_insert(&pmemu_targets, target->domain.id, target, GFP_KERNEL)) {
		err = pmemu_refuse(why, PMEMU_REASON_NO_MEMORY);
		goto err_release;
	}

	/* With no thread, no hook can know of it. */
	if (!pmemu_members_attach(target)) {
		err = test_bit(PMEMU_FAULT_NO_MEMORY, &target->domain.faults) ?
			      pmemu_refuse(why, PMEMU_REASON_NO_MEMORY) :
			      pmemu_refuse(why, PMEMU_REASON_PROCESS_CHANGED);
		goto err_unlist;
	}
	last_id++;
	release_spare();
	return 0;

err_unlist:
	xa_erase(&pmemu_targets, target->domain.id);
err_release:
	release_spare();
	return err;
}

void pmemu_control_stop(struct pmemu_target *target)
{
	pmemu_members_detach(target);
	settle(true);
}

void pmemu_control_shutdown(void)
{
	struct pmemu_target *target;
	unsigned long id;

	mutex_lock(&pmemu_mutex);
	shutting_down = true;
	xa_for_each(&pmemu_targets, id, target)
		pmemu_members_detach(target);
	settle(true);
	mutex_unlock(&pmemu_mutex);

	/* With the hooks gone, nothing queues it again. */
	cancel_delayed_work_sync(&housekeeping);
}

void pmemu_control_exit(void)
{
	struct pmemu_target *target;
	unsigned long id;

	mutex_lock(&pmemu_mutex);
	xa_for_each(&pmemu_targets, id, target)
		pmemu_control_forget(target);
	mutex_unlock(&pmemu_mutex);
	xa_destroy(&pmemu_targets);
	pmemu_settings_exit();
}
