// SPDX-License-Identifier: GPL-2.0
/*
 * What the device asks for must be counted. What only refines the result is given
 * up when counters run short, the least worth first: the terms of `full`, then the
 * bound on a thread's own write-backs, then store stalls, and last the far fills.
 * Counters that are left over after that go to the extras.
 */
#include "arch/budget.h"

#define STORE_STALLS PMEMU_SIGNAL(STORE_STALLS)
#define FAR_SHARE (PMEMU_SIGNAL(FILLS) | PMEMU_SIGNAL(FAR_FILLS))

#define READ_GROUP ((u32)BIT(PMEMU_DEVICE_A_READ_KBPS))
#define WRITE_GROUP                                   \
	((u32)(BIT(PMEMU_DEVICE_A_WRITE_LATENCY_NS) | \
	       BIT(PMEMU_DEVICE_A_WRITE_KBPS)))

/**
 * struct search - for a budget
 * @wish: what the target asks for
 * @supply: what there is
 * @device: with what is left out already cleared
 * @best: the model to begin with
 * @taken: the signals to fit beside
 * @usable: the signals that this machine has, and that work
 * @writes: whether the device needs write-backs counted
 * @has_uncore: whether the uncore does that
 * @without_sessions: take their counters to be free, to see what they cost
 */
struct search {
	const struct pmemu_wish *wish;
	const struct pmemu_supply *supply;
	struct pmemu_device device;
	enum pmemu_model_id best;
	struct pmemu_needs taken;
	u32 usable;
	bool writes;
	bool has_uncore;
	bool without_sessions;
};

static bool fits(const struct search *search, u32 signals)
{
	struct pmemu_needs needs = pmemu_needs_add(search->taken, signals,
						   search->device.kernel_time);

	if (signals & ~search->usable)
		return false;
	return search->without_sessions ?
		       search->supply->fits_without_sessions(needs) :
		       !search->supply->check(needs, NULL);
}

static u32 write_bound(const struct search *search)
{
	return search->usable & PMEMU_SIGNAL(DIRTY_LINES) ?
		       PMEMU_SIGNAL(DIRTY_LINES) :
		       PMEMU_SIGNAL(STORES);
}

static u32 traffic_signals(const struct search *search)
{
	u32 signals = BIT(pmemu_device_read_signal(&search->device));

	if (search->wish->misses_prefetches)
		signals |= PMEMU_SIGNAL(L3_MISSES);
	return signals;
}

static u32 device_signals(const struct search *search, u32 dropped)
{
	const struct pmemu_device *device = &search->device;
	u32 signals = 0;

	if (device->read_kbps || search->writes)
		signals |= traffic_signals(search);
	if (search->writes)
		signals |= search->has_uncore ? write_bound(search) & ~dropped :
						PMEMU_SIGNAL(DIRTY_LINES);
	if (device->has_slow_node)
		signals |= PMEMU_SIGNAL(REMOTE_LOADS);
	/* Only these lines show that a store went to the slow node. */
	if (device->has_slow_node && !(dropped & STORE_STALLS))
		signals |= PMEMU_SIGNAL(REMOTE_LINES);
	return signals;
}

static u32 notes_for(const struct search *search, enum pmemu_model_id model,
		     u32 dropped)
{
	u32 notes = 0;

	if (model == PMEMU_MODEL_MISSES)
		notes |= BIT(PMEMU_NOTE_COARSE);
	/* AMD's tables have no such event, as their misses include stores. */
	if (dropped & pmemu_model_signals(model) & search->supply->signals &
	    STORE_STALLS)
		notes |= BIT(PMEMU_NOTE_NO_STORES);
	if (search->best == PMEMU_MODEL_FULL && model != PMEMU_MODEL_FULL)
		notes |= BIT(PMEMU_NOTE_NO_PREFETCHES);
	if (search->has_uncore && dropped & PMEMU_WRITE_BOUNDS)
		notes |= BIT(PMEMU_NOTE_WRITES_OF_SOCKET);
	if (search->writes && !search->has_uncore)
		notes |= BIT(PMEMU_NOTE_WRITES_OF_L2);
	return notes;
}

static bool has_far_memory(const struct search *search)
{
	return search->supply->has_far_memory && !search->device.has_slow_node;
}

static bool try_budget(const struct search *search, enum pmemu_model_id model,
		       u32 dropped, u32 far, struct pmemu_budget *budget)
{
	budget->model = model;
	budget->signals = (pmemu_model_signals(model) & ~dropped) |
			  device_signals(search, dropped) | far;
	budget->notes = notes_for(search, model, dropped);
	budget->uses_uncore = search->has_uncore;
	return fits(search, budget->signals);
}

/* Without far fills, only the target's pages say which memory it waits for. */
static bool try_model(const struct search *search, enum pmemu_model_id model,
		      bool trust_pages, struct pmemu_budget *budget)
{
	static const u32 drops[] = { 0, PMEMU_WRITE_BOUNDS, STORE_STALLS,
				     STORE_STALLS | PMEMU_WRITE_BOUNDS };
	bool named = search->wish->model != PMEMU_MODEL_DEFAULT;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(drops); i++) {
		if (model == PMEMU_MODEL_FULL && !named && drops[i])
			break;
		/* A named model is kept whole, as far as the CPU has it. */
		if (named && drops[i] & STORE_STALLS &&
		    search->supply->signals & STORE_STALLS)
			break;
		if (has_far_memory(search) &&
		    try_budget(search, model, drops[i], FAR_SHARE, budget))
			return true;
		if (trust_pages &&
		    try_budget(search, model, drops[i], 0, budget))
			return true;
	}
	return false;
}

/* Only to a model that the calibration holds for. */
static enum pmemu_model_id next_smaller(const struct search *search,
					enum pmemu_model_id model)
{
	if (model == PMEMU_MODEL_FULL)
		return PMEMU_MODEL_STALLS;
	/* Not for want of counters alone: it would hardly save any. */
	if (model == PMEMU_MODEL_STALLS)
		return search->usable & PMEMU_SIGNAL(L3_STALLS) ?
			       PMEMU_MODEL_DEFAULT :
			       PMEMU_MODEL_MISSES;
	return model == PMEMU_MODEL_WEIGHTED ? PMEMU_MODEL_MISSES :
					       PMEMU_MODEL_DEFAULT;
}

static bool try_models(const struct search *search, bool trust_pages,
		       struct pmemu_budget *budget)
{
	enum pmemu_model_id model = search->best;

	while (!try_model(search, model, trust_pages, budget)) {
		model = next_smaller(search, model);
		if (model == PMEMU_MODEL_DEFAULT ||
		    search->wish->model != PMEMU_MODEL_DEFAULT)
			return false;
	}
	return true;
}

static bool try_signals(const struct search *search,
			struct pmemu_budget *budget)
{
	/* Missing remote memory is a larger error than any extra term mends. */
	if (has_far_memory(search) &&
	    try_models(search, search->wish->is_bound, budget))
		return true;
	return try_models(search, true, budget);
}

/* As if the sessions were gone, and of the targets' signals only @taken were left. */
static bool try_beside(struct search search, struct pmemu_needs taken,
		       struct pmemu_budget *budget)
{
	search.taken = taken;
	search.without_sessions = true;
	return try_signals(&search, budget);
}

/* Whether @budget lacks a term because others count what it has no use for. */
static bool is_crowded(const struct search *search,
		       const struct pmemu_budget *budget)
{
	const struct pmemu_needs none = {};
	struct pmemu_needs own = pmemu_needs_add(none, budget->signals,
						 search->device.kernel_time);
	struct pmemu_budget alone;

	if (!(search->taken.user & ~own.user) &&
	    !(search->taken.with_kernel & ~own.with_kernel) &&
	    !search->supply->has_sessions)
		return false;
	if (!try_beside(*search, none, &alone))
		return false;
	return budget->notes & ~alone.notes ||
	       (alone.signals & ~budget->signals & PMEMU_SIGNAL(FAR_FILLS) &&
		!search->wish->is_bound);
}

static bool try_device(struct search *search, struct pmemu_budget *budget)
{
	const struct pmemu_calibration *calibration = search->wish->calibration;
	const struct pmemu_device *device = &search->device;

	search->writes = device->write_kbps ||
			 pmemu_extra_ps(device->write_latency_ns, calibration) >
				 pmemu_extra_ps(device->read_latency_ns,
						calibration);
	search->has_uncore = search->writes &&
			     (!device->has_slow_node ||
			      search->supply->writes_are_by_home) &&
			     search->supply->start_uncore();
	return try_signals(search, budget);
}

static bool add_extra(const struct search *search, u32 signals,
		      struct pmemu_budget *budget)
{
	if (signals & ~budget->signals &&
	    !fits(search, budget->signals | signals))
		return false;
	budget->signals |= signals;
	return true;
}

static void add_extras(const struct search *search, struct pmemu_budget *budget)
{
	if (budget->signals & PMEMU_SIGNAL(FAR_FILLS))
		add_extra(search, search->supply->far_part, budget);
	if (pmemu_budget_watches(budget) &&
	    !add_extra(search, traffic_signals(search), budget))
		add_extra(search, PMEMU_SIGNAL(L3_MISSES), budget);
	if (budget->watched[PMEMU_DEVICE_A_WRITE_KBPS] ||
	    budget->watched[PMEMU_DEVICE_A_WRITE_LATENCY_NS])
		add_extra(search, write_bound(search), budget);
	/* The lines tell how many of the store stalls can be real. */
	if (budget->signals & STORE_STALLS && search->supply->stalls_overlap)
		add_extra(search, PMEMU_SIGNAL(FILLS), budget);
}

static void leave_out(struct pmemu_device *device, u32 figures)
{
	pmemu_for_each_figure(attr)
		if (figures & BIT(attr))
			*pmemu_device_figure(device, attr) = 0;
}

/* Of the figures that @asked has and the search has dropped. */
static void note_left_out(const struct search *search,
			  const struct pmemu_device *asked,
			  struct pmemu_budget *budget)
{
	pmemu_for_each_figure(attr) {
		u32 value = pmemu_figure_get(asked, attr);

		if (value == pmemu_figure_get(&search->device, attr))
			continue;
		budget->left_out |= BIT(attr);
		if (!search->wish->best_effort)
			budget->watched[attr] = value;
	}
}

void pmemu_budget_revise(struct pmemu_budget *budget,
			 const struct pmemu_device *device)
{
	pmemu_for_each_figure(attr) {
		if (pmemu_figure_get(device, attr) ||
		    (budget->watched[attr] &&
		     !(device->optional & BIT(attr)))) {
			budget->left_out &= ~BIT(attr);
			budget->watched[attr] = 0;
		}
	}
}

/* If not even these can be counted, no smaller model would help. */
static struct pmemu_needs least_needs(const struct search *search)
{
	u32 signals = pmemu_model_signals(search->best) & search->usable;

	if (pmemu_needs_any(search->taken))
		return search->taken;
	return pmemu_needs_add(search->taken, signals & -signals,
			       search->device.kernel_time);
}

static void blame_missing_signals(const struct search *search,
				  struct pmemu_refusal *why)
{
	u32 missing = device_signals(search,
				     STORE_STALLS | PMEMU_WRITE_BOUNDS) &
		      ~search->usable;
	u32 of_model = pmemu_model_signals(search->best);

	if (of_model & ~STORE_STALLS & ~search->supply->signals)
		pmemu_refuse(why, PMEMU_REASON_MODEL_LACKS_EVENT);
	if (missing & PMEMU_SIGNAL(REMOTE_LOADS))
		pmemu_refuse(why, PMEMU_REASON_NO_REMOTE_EVENT);
	if (missing & traffic_signals(search))
		pmemu_refuse(why, PMEMU_REASON_NO_TRAFFIC_EVENT);
	if (missing & ~PMEMU_SIGNAL(REMOTE_LOADS) & ~traffic_signals(search))
		pmemu_refuse(why, PMEMU_REASON_NO_WRITEBACK_EVENT);
	if (of_model & search->wish->broken_signals)
		pmemu_refuse(why, PMEMU_REASON_MODEL_EVENT_BROKEN);
}

static int refuse(const struct search *search, struct pmemu_refusal *why)
{
	const struct pmemu_needs none = {}, taken = search->taken;
	struct pmemu_budget budget;

	if (search->supply->has_sessions && try_beside(*search, taken, &budget))
		return pmemu_refuse(why, PMEMU_REASON_SESSIONS_HOLD_COUNTERS);

	/* These first, as no waiting will cure them. */
	blame_missing_signals(search, why);
	search->supply->check(least_needs(search), why);
	if (why->nr_reasons)
		return pmemu_refusal_errno(why);

	if (!pmemu_needs_any(taken) || !try_beside(*search, none, &budget))
		return pmemu_refuse(why, PMEMU_REASON_TOO_FEW_COUNTERS);
	if (search->device.kernel_time ? taken.user : taken.with_kernel)
		return pmemu_refuse(why, PMEMU_REASON_KERNEL_TIME_DIFFERS);
	return pmemu_refuse(why, PMEMU_REASON_TARGETS_HOLD_COUNTERS);
}

int pmemu_budget_choose(struct pmemu_budget *budget,
			struct pmemu_device *device,
			const struct pmemu_wish *wish,
			const struct pmemu_supply *supply,
			struct pmemu_refusal *why)
{
	static const u32 efforts[] = { 0, WRITE_GROUP, READ_GROUP,
				       WRITE_GROUP | READ_GROUP };
	enum pmemu_model_id best = pmemu_model_best(supply->signals,
						    supply->default_model);
	struct search search = {
		.wish = wish,
		.supply = supply,
		.best = wish->model ?: best,
		.taken = supply->taken,
		.usable = supply->signals & ~wish->broken_signals &
			  ~wish->idle_signals,
	};
	u32 optional = wish->best_effort ? PMEMU_FIGURES : device->optional;
	size_t i;

	if (best == PMEMU_MODEL_DEFAULT)
		return pmemu_refuse(why, PMEMU_REASON_NO_MODEL);
	if (search.best == PMEMU_MODEL_WEIGHTED &&
	    supply->signals & PMEMU_SIGNAL(L3_STALLS))
		return pmemu_refuse(why, PMEMU_REASON_WEIGHTED_UNCALIBRATED);

	for (i = 0; i < ARRAY_SIZE(efforts); i++) {
		u32 figures = efforts[i] & optional;

		if (i && !figures)
			continue;
		search.device = *device;
		leave_out(&search.device, figures);
		if (try_device(&search, budget)) {
			note_left_out(&search, device, budget);
			*device = search.device;
			add_extras(&search, budget);
			budget->crowded = is_crowded(&search, budget);
			return 0;
		}
	}
	return refuse(&search, why);
}
