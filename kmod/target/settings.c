// SPDX-License-Identifier: GPL-2.0
/*
 * The back end and the CPU's description serve all targets at once. A command that
 * brings its own only borrows the machine, so that the next does not inherit them.
 */
#include "kmod/pmu/engine.h"
#include "kmod/target/settings.h"
#include "kmod/target/target.h"
#include "kmod/task/process.h"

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

/* What a loan gives way to. An empty description is the built-in table. */
static enum pmemu_backend_id standing_backend;
static struct pmemu_cpu_description standing_cpu;

static void forget_borrowers(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(borrowers); i++) {
		put_pid(borrowers[i]);
		borrowers[i] = NULL;
	}
	lent = false;
}

static void change_epochs(struct pmemu_epoch_range epochs)
{
	struct pmemu_target *target;
	unsigned long id;

	if (!memcmp(&epochs, &pmemu_settings.epochs, sizeof(epochs)))
		return;
	xa_for_each(&pmemu_targets, id, target) {
		if (target->has_own_epochs || !pmemu_target_is_running(target))
			continue;
		WRITE_ONCE(target->domain.epochs.min_ns, epochs.min_ns);
		WRITE_ONCE(target->domain.epochs.max_ns, epochs.max_ns);
		pmemu_target_touch(target, PMEMU_TOUCH_EPOCHS_CHANGED);
	}
}

static void set_backend(enum pmemu_backend_id id)
{
	pmemu_settings.backend = id;
	/* The direct one would let a plain user shut out everyone's profiler. */
	if (id == PMEMU_BACKEND_AUTO && gid_valid(pmemu_settings.group))
		id = PMEMU_BACKEND_PERF;
	pmemu_engine_prefer(id);
}

int pmemu_settings_change(const struct pmemu_settings *next, bool names_backend,
			  const struct pmemu_cpu_description *cpu,
			  struct pmemu_refusal *why)
{
	int err = cpu ? pmemu_description_apply(cpu, why) : 0;

	lockdep_assert_held(&pmemu_mutex);

	if (err)
		return err;
	change_epochs(next->epochs);
	pmemu_settings = *next;
	set_backend(next->backend);
	if (cpu)
		standing_cpu = *cpu;
	if (names_backend)
		standing_backend = next->backend;
	return 0;
}

int pmemu_settings_lend(enum pmemu_backend_id backend,
			const struct pmemu_cpu_description *cpu,
			struct pmemu_refusal *why)
{
	int err = cpu ? pmemu_description_apply(cpu, why) : 0;

	lockdep_assert_held(&pmemu_mutex);

	if (err)
		return err;
	set_backend(backend);
	put_pid(borrowers[next_borrower]);
	borrowers[next_borrower] = get_task_pid(current, PIDTYPE_TGID);
	next_borrower = (next_borrower + 1) % ARRAY_SIZE(borrowers);
	lent = true;
	return 0;
}

void pmemu_settings_reclaim(void)
{
	unsigned int i;

	lockdep_assert_held(&pmemu_mutex);

	if (!lent || pmemu_engine_backend())
		return;
	for (i = 0; i < ARRAY_SIZE(borrowers); i++)
		if (pmemu_process_lives(borrowers[i]))
			return;
	/* For lack of memory: the next request tries again. */
	if (pmemu_description_apply(&standing_cpu, NULL) == -ENOMEM)
		return;
	set_backend(standing_backend);
	forget_borrowers();
}

void pmemu_settings_exit(void)
{
	forget_borrowers();
}
