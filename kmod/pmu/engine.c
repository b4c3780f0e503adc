// SPDX-License-Identifier: GPL-2.0
/*
 * The engine runs only while there is a target or a raw event. Its per-CPU steps
 * are hotplug callbacks, so that starting, stopping and a CPU coming or going are
 * one path.
 *
 * Every change takes the same steps: copy the schedule in force to the draft,
 * edit the draft's demands, and commit it.
 */
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/smp.h>

#include "kmod/pmu/counters.h"
#include "kmod/pmu/engine.h"

DEFINE_MUTEX(pmemu_mutex);

struct schedule {
	/* NULL while the engine is stopped. */
	const struct pmemu_backend *backend;
	/* A mask of the raw events' handles. */
	unsigned long handles;
	struct pmemu_demand demand[PMEMU_NR_CORE_TYPES];
	struct pmemu_plan plan[PMEMU_NR_CORE_TYPES];
};

/*
 * pmemu_mutex guards these three. The hotplug callbacks read the back end and plans
 * in force without it, so while installed those change under cpus_read_lock() too.
 */
static struct schedule in_force;
static struct schedule draft;
static int hotplug_state;

/*
 * From the first request that needs counters until the engine stops or that request
 * fails: the back end, and whether it has been claimed. Guarded by pmemu_mutex.
 */
static const struct pmemu_backend *chosen;
static bool claimed;

/* Guarded by pmemu_mutex. */
static enum pmemu_backend_id preferred = PMEMU_BACKEND_AUTO;

/* Firmware's counters are on from the boot; those of a tool like likwid come later. */
static bool counted_at_load __ro_after_init;

/* Of the last CPU that failed to start. Hotplug callbacks run one at a time. */
static int cpu_err;
/* BIT(enum pmemu_fault), from any CPU, until pmemu_engine_faults() takes them. */
static atomic_long_t faults;
/* The handles whose counts a fault has spoiled. */
static atomic_long_t spoiled;

static int refuse_for_cpu(int err, struct pmemu_refusal *why)
{
	bool perf = draft.backend == &pmemu_perf_backend;

	if (err == -ENOMEM)
		return pmemu_refuse(why, PMEMU_REASON_NO_MEMORY);
	if (err == -EBUSY && perf)
		return pmemu_refuse(why, PMEMU_REASON_PERF_FULL);
	if (perf)
		return pmemu_refuse(why, PMEMU_REASON_PERF_REJECTS);
	if (err == -EBUSY)
		return pmemu_refuse(why, PMEMU_REASON_COUNTER_SWITCHED_ON);
	return pmemu_refuse(why, PMEMU_REASON_REGISTERS_FAULT);
}

static void note_faults(void *unused)
{
	unsigned long now = pmemu_counters_faults();

	atomic_long_or(now, &faults);
	if (now || !pmemu_counters_events_intact())
		atomic_long_set(&spoiled, -1L);
}

static bool needs_check(int cpu, void *every_cpu)
{
	return *(bool *)every_cpu || pmemu_counters_need_check(cpu);
}

static void note_all_faults(bool every_cpu)
{
	/* A CPU is online for a moment before its callback has run. */
	cpus_read_lock();
	on_each_cpu_cond(needs_check, note_faults, &every_cpu, true);
	cpus_read_unlock();
}

static void note_faults_here(void)
{
	local_irq_disable();
	note_faults(NULL);
	local_irq_enable();
}

static const struct pmemu_plan *plan_here(const struct schedule *schedule)
{
	return &schedule->plan[pmemu_pmu_identify_core()];
}

/* Never fails: a CPU without counters degrades targets, but may come online. */
static int on_cpu_online(unsigned int cpu)
{
	int err = pmemu_counters_start(in_force.backend, plan_here(&in_force));

	if (err)
		WRITE_ONCE(cpu_err, err);
	return 0;
}

static int on_cpu_offline(unsigned int cpu)
{
	note_faults_here();
	pmemu_counters_stop();
	return 0;
}

static void note_counting_cpu(void *any)
{
	if (pmemu_direct_check_idle() == -EBUSY)
		WRITE_ONCE(*(bool *)any, true);
}

static bool is_any_counter_on(void)
{
	bool any = false;

	cpus_read_lock();
	on_each_cpu(note_counting_cpu, &any, true);
	cpus_read_unlock();
	return any;
}

void __init pmemu_engine_init(void)
{
	counted_at_load = !pmemu_pmu.count_obstacle && is_any_counter_on();
}

static bool suits_direct(void)
{
	bool held_by_firmware;

	/* Perf can keep transactions off the counter that we cannot use. */
	if (hweight8(pmemu_pmu.usable) < pmemu_pmu.nr_counters)
		return false;
	if (pmemu_direct_backend.claim(NULL))
		return false;
	held_by_firmware = counted_at_load && is_any_counter_on();
	pmemu_direct_backend.release();
	return !held_by_firmware;
}

static const struct pmemu_backend *choose_backend(void)
{
	if (preferred == PMEMU_BACKEND_DIRECT ||
	    (preferred == PMEMU_BACKEND_AUTO && suits_direct()))
		return &pmemu_direct_backend;
	return &pmemu_perf_backend;
}

void pmemu_engine_prefer(enum pmemu_backend_id id)
{
	lockdep_assert_held(&pmemu_mutex);
	preferred = id;
}

static int claim(struct pmemu_refusal *why)
{
	int err = claimed ? 0 : chosen->claim(why);

	claimed = !err;
	return err;
}

int pmemu_engine_take_perf(struct pmemu_refusal *why)
{
	lockdep_assert_held(&pmemu_mutex);

	if (!chosen && preferred != PMEMU_BACKEND_DIRECT)
		chosen = &pmemu_perf_backend;
	if (chosen != &pmemu_perf_backend)
		return pmemu_refuse(why, PMEMU_REASON_SAMPLING_NEEDS_PERF);
	return claim(why);
}

static void release_if_stopped(void)
{
	if (in_force.backend)
		return;
	if (claimed)
		chosen->release();
	claimed = false;
	chosen = NULL;
}

static void adapt_to_perf(struct pmemu_core_pmu *pmu)
{
	pmu->general = BIT(pmemu_pmu.nr_counters) - 1;
	/* The watchdog has the fixed cycle counter: spare a general one. */
	if (pmu->clock == PMEMU_CLOCK_BOTH && pmemu_pmu.has_aperf)
		pmu->clock = PMEMU_CLOCK_REF_CYCLES;
}

static enum pmemu_reason plan_draft(void)
{
	enum pmemu_reason misfit = PMEMU_REASON_NONE;
	enum pmemu_core_type type;

	chosen = chosen ?: choose_backend();
	draft.backend = chosen;
	for (type = 0; type < pmemu_pmu.nr_core_types && !misfit; type++) {
		struct pmemu_core_pmu pmu = pmemu_pmu_of_core(pmemu_pmu.cpu,
							      type);

		if (chosen == &pmemu_perf_backend)
			adapt_to_perf(&pmu);
		misfit = pmemu_plan_make(&draft.plan[type], &pmu,
					 &draft.demand[type]);
	}
	return misfit;
}

static int start(struct pmemu_refusal *why)
{
	int err = claim(why);

	if (err)
		return err;
	in_force = draft;
	cpu_err = 0;

	hotplug_state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "pmemu:online",
					  on_cpu_online, on_cpu_offline);
	if (hotplug_state < 0) {
		err = pmemu_refuse(why, PMEMU_REASON_NO_HOTPLUG_STATE);
		goto err_forget;
	}
	err = READ_ONCE(cpu_err);
	if (err) {
		err = refuse_for_cpu(err, why);
		goto err_cpus;
	}
	atomic_long_set(&faults, 0);
	return 0;

err_cpus:
	cpuhp_remove_state(hotplug_state);
err_forget:
	memset(&in_force, 0, sizeof(in_force));
	return err;
}

static void stop(void)
{
	cpuhp_remove_state(hotplug_state);
	memset(&in_force, 0, sizeof(in_force));
	release_if_stopped();
}

/*
 * Runs @step, which may sleep, on each CPU up to *@last. Where it fails it stops, and
 * sets *@last to that CPU. Needs cpus_read_lock().
 */
static int on_cpus_in_turn(int (*step)(void *), struct schedule *schedule,
			   int *last)
{
	int cpu, err;

	for_each_online_cpu(cpu) {
		if (cpu > *last)
			break;
		err = smp_call_on_cpu(cpu, step, schedule, false);
		if (err) {
			*last = cpu;
			return err;
		}
	}
	return 0;
}

static int replan_cpu(void *schedule)
{
	note_faults_here();
	return pmemu_counters_replan(plan_here(schedule));
}

/* A CPU on which this fails is not intact, which is how that gets known. */
static int revert_cpu(void *schedule)
{
	pmemu_counters_replan(plan_here(schedule));
	return 0;
}

static int replan(struct pmemu_refusal *why)
{
	int last = INT_MAX, err;

	cpus_read_lock();
	err = on_cpus_in_turn(replan_cpu, &draft, &last);
	/* On the CPUs after that, it would wipe out a fault that nobody has noted. */
	if (err)
		on_cpus_in_turn(revert_cpu, &in_force, &last);
	else
		in_force = draft;
	cpus_read_unlock();
	return err ? refuse_for_cpu(err, why) : 0;
}

static int commit(struct pmemu_refusal *why)
{
	enum pmemu_reason misfit = plan_draft();

	if (misfit)
		return pmemu_refuse(why, misfit);
	return in_force.backend ? replan(why) : start(why);
}

static void commit_less(void)
{
	if (!draft.handles && !draft.demand[0].metered) {
		stop();
	} else if (commit(NULL)) {
		/* The counters stay as they are, until the next change. */
		in_force.handles = draft.handles;
		memcpy(in_force.demand, draft.demand, sizeof(draft.demand));
	}
}

static void draft_signals(bool metered, struct pmemu_needs signals)
{
	enum pmemu_core_type type;

	lockdep_assert_held(&pmemu_mutex);

	draft = in_force;
	for (type = 0; type < PMEMU_NR_CORE_TYPES; type++) {
		draft.demand[type].metered = metered;
		draft.demand[type].signals = signals;
	}
}

static bool is_counting(struct pmemu_needs signals)
{
	const struct pmemu_demand *now = &in_force.demand[0];

	return now->metered && now->signals.user == signals.user &&
	       now->signals.with_kernel == signals.with_kernel;
}

static int try_on_cpu(void *arg)
{
	const struct schedule *schedule = arg;
	int err = schedule->backend->cpu_open(plan_here(schedule));

	schedule->backend->cpu_close();
	return err;
}

int pmemu_engine_check(struct pmemu_needs signals, struct pmemu_refusal *why)
{
	enum pmemu_reason misfit;
	int last = INT_MAX, err;

	if (is_counting(signals))
		return 0;
	draft_signals(true, signals);
	misfit = plan_draft();
	if (misfit)
		return pmemu_refuse(why, misfit);
	if (!draft.backend->cpu_open)
		return 0;

	err = claim(why);
	if (err)
		return err;

	/* Only perf knows who else holds counters, and on which CPUs. */
	cpus_read_lock();
	err = on_cpus_in_turn(try_on_cpu, &draft, &last);
	cpus_read_unlock();
	return err ? refuse_for_cpu(err, why) : 0;
}

bool pmemu_engine_fits_alone(struct pmemu_needs signals)
{
	enum pmemu_core_type type;

	draft_signals(true, signals);
	for (type = 0; type < PMEMU_NR_CORE_TYPES; type++)
		memset(draft.demand[type].raw, 0,
		       sizeof(draft.demand[type].raw));
	return !plan_draft();
}

bool pmemu_engine_has_events(void)
{
	lockdep_assert_held(&pmemu_mutex);
	return in_force.handles;
}

int pmemu_engine_count(struct pmemu_needs signals, struct pmemu_refusal *why)
{
	if (is_counting(signals))
		return 0;
	draft_signals(true, signals);
	return commit(why);
}

void pmemu_engine_stop(void)
{
	release_if_stopped();
	if (!in_force.demand[0].metered)
		return;
	draft_signals(false, (struct pmemu_needs){});
	commit_less();
	/* What that has found concerns no later target. */
	atomic_long_set(&faults, 0);
}

/* With no @event, frees the handle. */
static void draft_event(int handle, const struct pmemu_raw_event *event)
{
	enum pmemu_core_type type;

	lockdep_assert_held(&pmemu_mutex);

	draft = in_force;
	__assign_bit(handle, &draft.handles, event);
	for (type = 0; type < pmemu_pmu.nr_core_types; type++)
		draft.demand[type].raw[handle] =
			event ? event[type] : (struct pmemu_raw_event){};
}

int pmemu_engine_add_event(
	const struct pmemu_raw_event event[PMEMU_NR_CORE_TYPES],
	struct pmemu_refusal *why)
{
	int handle = ffz(in_force.handles);
	int err;

	if (pmemu_pmu.count_obstacle)
		return pmemu_refuse(why, pmemu_pmu.count_obstacle);
	if (handle >= PMEMU_MAX_RAW_EVENTS)
		return pmemu_refuse(why, PMEMU_REASON_COUNTERS_TAKEN);

	draft_event(handle, event);
	err = commit(why);
	if (err) {
		release_if_stopped();
		return err;
	}
	atomic_long_andnot(BIT(handle), &spoiled);
	return handle;
}

void pmemu_engine_remove_event(int handle)
{
	draft_event(handle, NULL);
	commit_less();
}

u32 pmemu_engine_spoiled_events(void)
{
	lockdep_assert_held(&pmemu_mutex);

	note_all_faults(true);
	return atomic_long_read(&spoiled);
}

const struct pmemu_backend *pmemu_engine_backend(void)
{
	lockdep_assert_held(&pmemu_mutex);
	return in_force.backend;
}

unsigned long pmemu_engine_faults(bool every_cpu)
{
	lockdep_assert_held(&pmemu_mutex);

	if (!in_force.backend)
		return 0;
	note_all_faults(every_cpu);
	return atomic_long_xchg(&faults, 0);
}
