// SPDX-License-Identifier: GPL-2.0
/*
 * What the device asks for must be counted. What only refines the result is given
 * up when counters run short, the least worth first: the terms of `full`, then the
 * bound on a thread's own write-backs, then store stalls, and last the far fills.
 * Counters that are left over after that go to the extras.
 */
#include <linux/nodemask.h>

#include "kmod/target/budget.h"
#include "kmod/pmu/engine.h"
#include "kmod/netlink/refuse.h"
#include "kmod/pmu/x86/uncore.h"
#include "kmod/delay/writeback.h"

#define STORE_STALLS PMEMU_SIGNAL(STORE_STALLS)
#define FAR_SHARE (PMEMU_SIGNAL(FILLS) | PMEMU_SIGNAL(FAR_FILLS))

#define READ_GROUP ((u32)BIT(PMEMU_DEVICE_A_READ_KBPS))
#define WRITE_GROUP                                   \
	((u32)(BIT(PMEMU_DEVICE_A_WRITE_LATENCY_NS) | \
	       BIT(PMEMU_DEVICE_A_WRITE_KBPS)))

/**
 * struct wish - what a budget is chosen for
 * @target: its model may be PMEMU_MODEL_DEFAULT
 * @setup: as it was asked for
 * @device: with what is left out already cleared
 * @best: the model to begin with
 * @taken: the other targets' signals
 * @usable: the signals that this machine has, and that work
 * @writes: whether the device needs write-backs counted
 * @has_uncore: whether the uncore does that
 * @alone: take the counters to be all free, to see what the others cost
 */
struct wish {
	const struct pmemu_target *target;
	const struct pmemu_setup *setup;
	struct pmemu_device device;
	enum pmemu_model_id best;
	struct pmemu_needs taken;
	u32 usable;
	bool writes;
	bool has_uncore;
	bool alone;
};

/* A trial has shown which of the far signals see any memory here. */
static u32 usable_signals(const struct pmemu_setup *setup)
{
	u32 unseen = setup->has_routes ? PMEMU_FAR_SIGNALS : 0;
	unsigned int i;

	for (i = 0; i < pmemu_setup_nr_paths(); i++)
		unseen &= ~setup->paths[i].signals;
	return pmemu_pmu_signals() & ~setup->broken_signals & ~unseen;
}

static bool fits(const struct wish *wish, u32 signals)
{
	struct pmemu_needs needs = pmemu_needs_add(wish->taken, signals,
						   wish->device.kernel_time);

	if (signals & ~wish->usable)
		return false;
	return wish->alone ? pmemu_engine_fits_alone(needs) :
			     !pmemu_engine_fits(needs);
}

static u32 write_bound(const struct wish *wish)
{
	return wish->usable & PMEMU_SIGNAL(DIRTY_LINES) ?
		       PMEMU_SIGNAL(DIRTY_LINES) :
		       PMEMU_SIGNAL(STORES);
}

static u32 traffic_signals(const struct wish *wish)
{
	u32 signals = BIT(pmemu_device_read_signal(&wish->device));

	if (pmemu_setup_misses_prefetches(wish->setup))
		signals |= PMEMU_SIGNAL(L3_MISSES);
	return signals;
}

static u32 device_signals(const struct wish *wish, u32 dropped)
{
	const struct pmemu_device *device = &wish->device;
	u32 signals = 0;

	if (device->read_kbps || wish->writes)
		signals |= traffic_signals(wish);
	if (wish->writes)
		signals |= wish->has_uncore ? write_bound(wish) & ~dropped :
					      PMEMU_SIGNAL(DIRTY_LINES);
	if (device->has_slow_node)
		signals |= PMEMU_SIGNAL(REMOTE_LOADS);
	/* Only these lines show that a store went to the slow node. */
	if (device->has_slow_node && !(dropped & STORE_STALLS))
		signals |= PMEMU_SIGNAL(REMOTE_LINES);
	return signals;
}

static u32 notes_for(const struct wish *wish, enum pmemu_model_id model,
		     u32 dropped)
{
	u32 notes = 0;

	if (model == PMEMU_MODEL_MISSES)
		notes |= BIT(PMEMU_NOTE_COARSE);
	/* AMD's tables have no such event, as their misses include stores. */
	if (dropped & pmemu_model_signals(model) & pmemu_pmu_signals() &
	    STORE_STALLS)
		notes |= BIT(PMEMU_NOTE_NO_STORES);
	if (wish->best == PMEMU_MODEL_FULL && model != PMEMU_MODEL_FULL)
		notes |= BIT(PMEMU_NOTE_NO_PREFETCHES);
	if (wish->has_uncore && dropped & PMEMU_WRITE_BOUNDS)
		notes |= BIT(PMEMU_NOTE_WRITES_OF_SOCKET);
	if (wish->writes && !wish->has_uncore)
		notes |= BIT(PMEMU_NOTE_WRITES_OF_L2);
	return notes;
}

static bool has_far_memory(const struct wish *wish)
{
	return pmemu_locality_matters() && !wish->device.has_slow_node;
}

static bool try_budget(const struct wish *wish, enum pmemu_model_id model,
		       u32 dropped, u32 far, struct pmemu_budget *budget)
{
	*budget = (struct pmemu_budget){
		.model = model,
		.signals = (pmemu_model_signals(model) & ~dropped) |
			   device_signals(wish, dropped) | far,
		.notes = notes_for(wish, model, dropped),
		.uses_uncore = wish->has_uncore,
	};
	return fits(wish, budget->signals);
}

/* Without far fills, only the target's pages say which memory it waits for. */
static bool try_model(const struct wish *wish, enum pmemu_model_id model,
		      bool trust_pages, struct pmemu_budget *budget)
{
	static const u32 drops[] = { 0, PMEMU_WRITE_BOUNDS, STORE_STALLS,
				     STORE_STALLS | PMEMU_WRITE_BOUNDS };
	bool named = wish->target->model != PMEMU_MODEL_DEFAULT;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(drops); i++) {
		if (model == PMEMU_MODEL_FULL && !named && drops[i])
			break;
		/* A named model is kept whole, as far as the CPU has it. */
		if (named && drops[i] & STORE_STALLS &&
		    pmemu_pmu_signals() & STORE_STALLS)
			break;
		if (has_far_memory(wish) &&
		    try_budget(wish, model, drops[i], FAR_SHARE, budget))
			return true;
		if (trust_pages && try_budget(wish, model, drops[i], 0, budget))
			return true;
	}
	return false;
}

/* Only to a model that the calibration holds for. */
static enum pmemu_model_id next_smaller(const struct wish *wish,
					enum pmemu_model_id model)
{
	if (model == PMEMU_MODEL_FULL)
		return PMEMU_MODEL_STALLS;
	/* Not for want of counters alone: it would hardly save any. */
	if (model == PMEMU_MODEL_STALLS)
		return wish->usable & PMEMU_SIGNAL(L3_STALLS) ?
			       PMEMU_MODEL_DEFAULT :
			       PMEMU_MODEL_MISSES;
	return model == PMEMU_MODEL_WEIGHTED ? PMEMU_MODEL_MISSES :
					       PMEMU_MODEL_DEFAULT;
}

static bool try_models(const struct wish *wish, bool trust_pages,
		       struct pmemu_budget *budget)
{
	enum pmemu_model_id model = wish->best;

	while (!try_model(wish, model, trust_pages, budget)) {
		model = next_smaller(wish, model);
		if (model == PMEMU_MODEL_DEFAULT ||
		    wish->target->model != PMEMU_MODEL_DEFAULT)
			return false;
	}
	return true;
}

static bool try_wish(const struct wish *wish, struct pmemu_budget *budget)
{
	/* Missing remote memory is a larger error than any extra term mends. */
	if (has_far_memory(wish) &&
	    try_models(wish, pmemu_locality_is_bound(wish->target->pid),
		       budget))
		return true;
	return try_models(wish, true, budget);
}

static bool try_alone(struct wish wish, struct pmemu_budget *budget)
{
	wish.taken = (struct pmemu_needs){};
	wish.alone = true;
	return try_wish(&wish, budget);
}

/* Whether @budget lacks a term because others count what it has no use for. */
static bool is_crowded(const struct wish *wish,
		       const struct pmemu_budget *budget)
{
	struct pmemu_needs own = {};
	struct pmemu_budget alone;

	own = pmemu_needs_add(own, budget->signals, wish->device.kernel_time);
	if (!(wish->taken.user & ~own.user) &&
	    !(wish->taken.with_kernel & ~own.with_kernel) &&
	    !pmemu_engine_has_events())
		return false;
	if (!try_alone(*wish, &alone))
		return false;
	return budget->notes & ~alone.notes ||
	       (alone.signals & ~budget->signals & PMEMU_SIGNAL(FAR_FILLS) &&
		!pmemu_locality_is_bound(wish->target->pid));
}

static bool try_device(struct wish *wish, struct pmemu_setup *setup)
{
	const struct pmemu_device *device = &wish->device;

	wish->writes = device->write_kbps ||
		       pmemu_extra_ps(device->write_latency_ns,
				      setup->calibration) >
			       pmemu_extra_ps(device->read_latency_ns,
					      setup->calibration);
	wish->has_uncore = wish->writes &&
			   (!device->has_slow_node ||
			    pmemu_uncore_writes_are_by_home()) &&
			   pmemu_writeback_start();
	return try_wish(wish, &setup->budget);
}

static bool add_extra(const struct wish *wish, u32 signals,
		      struct pmemu_budget *budget)
{
	if (signals & ~budget->signals &&
	    !fits(wish, budget->signals | signals))
		return false;
	budget->signals |= signals;
	return true;
}

static bool stalls_overlap(void)
{
	enum pmemu_core_type type;

	for (type = 0; type < pmemu_pmu.nr_core_types; type++)
		if (pmemu_pmu.cpu->core[type]->stalls_overlap)
			return true;
	return false;
}

static void add_extras(const struct wish *wish, struct pmemu_setup *setup)
{
	const struct pmemu_watched *watched = &setup->watched;
	struct pmemu_budget *budget = &setup->budget;

	if (budget->signals & PMEMU_SIGNAL(FAR_FILLS))
		add_extra(wish, pmemu_locality_far_part(), budget);
	if (pmemu_setup_is_watched(setup) &&
	    !add_extra(wish, traffic_signals(wish), budget))
		add_extra(wish, PMEMU_SIGNAL(L3_MISSES), budget);
	if (watched->write_kbps || watched->write_latency_ns)
		add_extra(wish, write_bound(wish), budget);
	/* The lines tell how many of the store stalls can be real. */
	if (budget->signals & STORE_STALLS && stalls_overlap())
		add_extra(wish, PMEMU_SIGNAL(FILLS), budget);
}

static u32 *figure_of(struct pmemu_device *device, int figure)
{
	switch (figure) {
	case PMEMU_DEVICE_A_WRITE_LATENCY_NS:
		return &device->write_latency_ns;
	case PMEMU_DEVICE_A_READ_KBPS:
		return &device->read_kbps;
	default:
		return &device->write_kbps;
	}
}

static void leave_out(struct pmemu_device *device, unsigned long figures)
{
	int figure;

	for_each_set_bit(figure, &figures, PMEMU_DEVICE_A_MAX + 1)
		*figure_of(device, figure) = 0;
}

static void note_left_out(struct pmemu_setup *setup, unsigned long figures)
{
	int figure;

	for_each_set_bit(figure, &figures, PMEMU_DEVICE_A_MAX + 1) {
		u32 value = *figure_of(&setup->device, figure);

		if (!value)
			continue;
		setup->left_out |= BIT(figure);
		if (!setup->best_effort)
			*pmemu_setup_watched(setup, figure) = value;
	}
	leave_out(&setup->device, figures);
}

/* If the engine cannot count even these, no smaller model would help. */
static struct pmemu_needs least_needs(const struct wish *wish)
{
	u32 signals = pmemu_model_signals(wish->best) & wish->usable;

	if (pmemu_needs_any(wish->taken))
		return wish->taken;
	return pmemu_needs_add(wish->taken, signals & -signals,
			       wish->device.kernel_time);
}

static int refuse_wish(const struct wish *wish, struct netlink_ext_ack *extack)
{
	u32 needs = device_signals(wish, STORE_STALLS | PMEMU_WRITE_BOUNDS) &
		    ~wish->usable;
	u32 of_model = pmemu_model_signals(wish->best);
	struct pmemu_budget alone;
	bool could_fit = try_alone(*wish, &alone);
	int err;

	if (could_fit && pmemu_engine_has_events())
		return pmemu_refuse(
			extack, -EBUSY,
			wish->target->owner.admin ?
				"the counters are taken by a counting session; pmemuctl status shows whose, and pmemuctl stop --session ends it" :
				"the counters are taken by a counting session; wait for it, or ask an administrator to end it");
	err = pmemu_engine_check(least_needs(wish), extack);
	if (err)
		return err;
	if (of_model & ~STORE_STALLS & ~pmemu_pmu_signals())
		return pmemu_engine_refuse(PMEMU_MISFIT_NO_SIGNAL, extack);
	if (of_model & wish->setup->broken_signals && !needs)
		return pmemu_refuse(
			extack, -EOPNOTSUPP,
			"a counter that the model needs does not work here; choose another model, or another machine");
	if (needs & PMEMU_SIGNAL(REMOTE_LOADS))
		return pmemu_refuse(
			extack, -EOPNOTSUPP,
			"this CPU has no event for loads from another socket, which a slow node needs; leave that setting out");
	if (needs & traffic_signals(wish))
		return pmemu_refuse(
			extack, -EOPNOTSUPP,
			"this CPU has no working event for a thread's memory traffic, which a bandwidth and a write latency need; leave them out, or use --best-effort");
	if (needs)
		return pmemu_refuse(
			extack, -EOPNOTSUPP,
			"neither the core nor a free uncore counts write-backs here, which a write latency and a write bandwidth need; leave them out, or use --best-effort");
	if (!could_fit || !pmemu_needs_any(wish->taken))
		return pmemu_refuse(
			extack, -EBUSY,
			"the counters cannot hold the events of this model and device; use a smaller model or fewer settings");
	if (wish->device.kernel_time ? wish->taken.user :
				       wish->taken.with_kernel)
		return pmemu_refuse(
			extack, -EBUSY,
			wish->target->owner.admin ?
				"the counters are taken by targets that differ from this one in kernel time, and so cannot share them; choose kernel time as they do, or stop them: status shows whose they are" :
				"the counters are taken by targets that differ from this one in kernel time, and so cannot share them; choose kernel time as they do if you may, wait for them, or ask an administrator");
	return pmemu_refuse(
		extack, -EBUSY,
		wish->target->owner.admin ?
			"the counters cannot hold the events of this model and device beside those in use; use a smaller model or fewer settings, or stop the other targets" :
			"the counters cannot hold the events of this model and device beside those in use; use a smaller model or fewer settings, or wait for the other targets");
}

int pmemu_budget_choose(const struct pmemu_target *target,
			struct pmemu_setup *setup, struct pmemu_needs taken,
			struct netlink_ext_ack *extack)
{
	static const u32 efforts[] = { 0, WRITE_GROUP, READ_GROUP,
				       WRITE_GROUP | READ_GROUP };
	enum pmemu_model_id best = pmemu_model_best(
		pmemu_pmu_signals(), pmemu_pmu.cpu->default_model);
	struct wish wish = { .target = target,
			     .setup = setup,
			     .best = target->model ?: best,
			     .taken = taken,
			     .usable = usable_signals(setup) };
	u32 optional = setup->best_effort ? U32_MAX : setup->device.optional;
	size_t i;

	if (best == PMEMU_MODEL_DEFAULT)
		return pmemu_refuse(
			extack, -EOPNOTSUPP,
			"this CPU's description has no event for stalls or for L3 misses; add one to the config file");
	if (wish.best == PMEMU_MODEL_WEIGHTED &&
	    pmemu_pmu_signals() & PMEMU_SIGNAL(L3_STALLS))
		return pmemu_refuse(
			extack, -EOPNOTSUPP,
			"this CPU is calibrated by its L3-miss stalls, which the weighted model does not count; use stalls or quartz");

	for (i = 0; i < ARRAY_SIZE(efforts); i++) {
		u32 figures = efforts[i] & optional;

		if (i && !figures)
			continue;
		wish.device = setup->device;
		leave_out(&wish.device, figures);
		if (try_device(&wish, setup)) {
			note_left_out(setup, figures);
			add_extras(&wish, setup);
			setup->budget.crowded = is_crowded(&wish,
							   &setup->budget);
			return 0;
		}
	}
	return refuse_wish(&wish, extack);
}
