// SPDX-License-Identifier: GPL-2.0
/*
 * The back end and the CPU's description serve all targets at once. A command that
 * brings its own only borrows the machine, so that the next does not inherit them.
 */
#include <linux/slab.h>
#include <net/netlink.h>

#include "kmod/pmu/engine.h"
#include "kmod/task/process.h"
#include "kmod/netlink/refuse.h"
#include "kmod/target/settings.h"
#include "kmod/target/target.h"

struct pmemu_settings pmemu_settings = {
	.backend = PMEMU_BACKEND_AUTO,
	.epochs = { PMEMU_EPOCH_DEFAULT_MIN_NS, PMEMU_EPOCH_DEFAULT_MAX_NS },
	.group = INVALID_GID,
	.members_kernel_time = true,
};

/* Processes with a loan. When more come, the oldest is forgotten. */
static struct pid *borrowers[64];
static unsigned int next_borrower;
static bool lent;

/* What a loan gives way to. With no description, the built-in table. */
static enum pmemu_backend_id standing_backend;
static struct nlattr *standing_cpu;

static void forget_borrowers(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(borrowers); i++) {
		put_pid(borrowers[i]);
		borrowers[i] = NULL;
	}
	lent = false;
}

static void change_epochs(struct pmemu_epoch_bounds epochs)
{
	struct pmemu_target *target;
	unsigned long id;

	if (!memcmp(&epochs, &pmemu_settings.epochs, sizeof(epochs)))
		return;
	xa_for_each(&pmemu_targets, id, target) {
		if (target->has_own_epochs || !pmemu_target_is_running(target))
			continue;
		WRITE_ONCE(target->epochs.min_ns, epochs.min_ns);
		WRITE_ONCE(target->epochs.max_ns, epochs.max_ns);
		pmemu_target_touch(target, PMEMU_TOUCH_EPOCHS_CHANGED);
	}
}

static int change_cpu(const struct nlattr *cpu, struct netlink_ext_ack *extack)
{
	struct nlattr *copy = kmemdup(cpu, cpu->nla_len, GFP_KERNEL);
	int err;

	if (!copy)
		return pmemu_refuse_no_memory(extack);
	err = pmemu_pmu_describe(cpu, extack);
	if (!err)
		swap(standing_cpu, copy);
	kfree(copy);
	return err;
}

int pmemu_settings_change(const struct pmemu_settings *next, bool names_backend,
			  const struct nlattr *cpu,
			  struct netlink_ext_ack *extack)
{
	int err = cpu ? change_cpu(cpu, extack) : 0;

	lockdep_assert_held(&pmemu_mutex);

	if (err)
		return err;
	change_epochs(next->epochs);
	pmemu_settings = *next;
	if (names_backend)
		standing_backend = next->backend;
	return 0;
}

int pmemu_settings_lend(enum pmemu_backend_id backend, const struct nlattr *cpu,
			struct netlink_ext_ack *extack)
{
	int err = cpu ? pmemu_pmu_describe(cpu, extack) : 0;

	lockdep_assert_held(&pmemu_mutex);

	if (err)
		return err;
	pmemu_settings.backend = backend;
	put_pid(borrowers[next_borrower]);
	borrowers[next_borrower] = get_task_pid(current, PIDTYPE_TGID);
	next_borrower = (next_borrower + 1) % ARRAY_SIZE(borrowers);
	lent = true;
	return 0;
}

void pmemu_settings_reclaim(void)
{
	static const struct nlattr built_in = { .nla_len = NLA_HDRLEN };
	struct netlink_ext_ack unsent = {};
	unsigned int i;

	lockdep_assert_held(&pmemu_mutex);

	if (!lent || pmemu_engine_backend())
		return;
	for (i = 0; i < ARRAY_SIZE(borrowers); i++)
		if (pmemu_process_lives(borrowers[i]))
			return;
	/* For lack of memory: the next request tries again. */
	if (pmemu_pmu_describe(standing_cpu ?: &built_in, &unsent) == -ENOMEM)
		return;
	pmemu_settings.backend = standing_backend;
	forget_borrowers();
}

void pmemu_settings_exit(void)
{
	forget_borrowers();
	kfree(standing_cpu);
}
