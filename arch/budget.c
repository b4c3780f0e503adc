// SPDX-License-Identifier: GPL-2.0
/*
 * What the device asks for must be counted. What only refines the result is given
 * up when counters run short, the least worth first: the unified model's ranks from
 * the last to the lines, the kind of far memory, non-temporal stores, the bound on a
 * thread's own write-backs, the other ranks, and last the far fills. Counters that are
 * left over after that go to the extras.
 */
#include "arch/budget.h"
#include "arch/unified.h"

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
 * @model: never PMEMU_MODEL_DEFAULT
 * @taken: the signals to fit beside
 * @usable: the signals that this machine has, and that work
 * @writes: whether the device needs write-backs counted
 * @has_uncore: whether the uncore does that
 * @without_sessions: take their counters to be free, to see what they cost
 */
struct search {
	const struct pmemu_wish *wish;
	const struct pmemu_supply *supply;
	const struct pmemu_device *device;
	enum pmemu_model_id model;
	struct pmemu_needs taken;
	u32 usable;
	bool writes;
	bool has_uncore;
	bool without_sessions;
};

static bool fits(const struct search *search, u32 signals)
{
	struct pmemu_needs needs = pmemu_needs_add(search->taken, signals,
						   search->device->kernel_time);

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
	u32 signals = BIT(pmemu_device_read_signal(search->device));

	if (search->wish->misses_prefetches)
		signals |= PMEMU_SIGNAL(L3_MISSES);
	return signals;
}

static u32 device_signals(const struct search *search)
{
	const struct pmemu_device *second = search->wish->second;
	const struct pmemu_device *device = search->device;
	u32 signals = 0;

	if (device->read_kbps || (second && second->read_kbps) ||
	    search->writes)
		signals |= traffic_signals(search);
	if (search->writes && !search->has_uncore)
		signals |= PMEMU_SIGNAL(DIRTY_LINES);
	if (device->has_slow_node)
		signals |= PMEMU_SIGNAL(REMOTE_LOADS);
	return signals;
}

/* The device's own lines will do, and no others where one node is slow. */
static u32 lines_signals(const struct search *search)
{
	if (!device_signals(search) &&
	    search->usable & PMEMU_SIGNAL(PREFETCHES))
		return PMEMU_SIGNAL(PREFETCHES);
	return traffic_signals(search);
}

/* A released model is kept whole, as far as the CPU has store stalls. */
static struct pmemu_ranking ranking_of(const struct search *search, u32 usable)
{
	u32 of_cpu = search->supply->signals;
	struct pmemu_ranking ranking = {};
	unsigned int rank;

	if (search->model == PMEMU_MODEL_UNIFIED)
		ranking = pmemu_unified_rank(of_cpu, usable,
					     lines_signals(search));
	else
		ranking.signals[PMEMU_RANK_LOADS] =
			pmemu_model_signals(search->model) &
			(of_cpu | ~STORE_STALLS);
	/* Only these lines show that a store went to the slow node. */
	for (rank = 0; rank < PMEMU_NR_RANKS; rank++)
		if (search->device->has_slow_node &&
		    ranking.signals[rank] & STORE_STALLS)
			ranking.signals[rank] |= PMEMU_SIGNAL(REMOTE_LINES);
	return ranking;
}

static u32 notes_for(const struct search *search, u32 signals)
{
	const struct pmemu_ranking best = ranking_of(search,
						     search->supply->signals);
	u32 notes = 0;

	if (pmemu_model_is_coarse(signals))
		notes |= BIT(PMEMU_NOTE_COARSE);
	/* AMD's tables have no such event, as their misses include stores. */
	if (best.signals[PMEMU_RANK_STORES] & ~signals)
		notes |= BIT(PMEMU_NOTE_NO_STORES);
	if (best.signals[PMEMU_RANK_LATE_PREFETCHES] & ~signals)
		notes |= BIT(PMEMU_NOTE_NO_PREFETCHES);
	if (search->model == PMEMU_MODEL_UNIFIED &&
	    lines_signals(search) & ~signals)
		notes |= BIT(PMEMU_NOTE_NO_STREAMS);
	if (search->has_uncore && !(signals & PMEMU_WRITE_BOUNDS))
		notes |= BIT(PMEMU_NOTE_WRITES_OF_SOCKET);
	if (search->writes && !search->has_uncore)
		notes |= BIT(PMEMU_NOTE_WRITES_OF_L2);
	if (search->writes && !(signals & PMEMU_SIGNAL(NT_LINES)))
		notes |= BIT(PMEMU_NOTE_NO_NT_STORES);
	return notes;
}

static bool add_if_room(const struct search *search, u32 signals,
			struct pmemu_budget *budget)
{
	if (signals & ~budget->signals &&
	    !fits(search, budget->signals | signals))
		return false;
	budget->signals |= signals;
	return true;
}

static void add_far_part(const struct search *search,
			 struct pmemu_budget *budget)
{
	if (budget->signals & PMEMU_SIGNAL(FAR_FILLS))
		add_if_room(search, search->supply->far_part, budget);
}

/*
 * Non-temporal stores dirty no line. On a CPU that cannot count them, all stores make
 * the better bound for a bandwidth: a copy's writes are then within it.
 */
static void add_write_signals(const struct search *search,
			      struct pmemu_budget *budget)
{
	bool by_stores = search->device->write_kbps &&
			 !(search->supply->signals & PMEMU_SIGNAL(NT_LINES));

	if (search->has_uncore &&
	    !(by_stores && add_if_room(search, PMEMU_SIGNAL(STORES), budget)))
		add_if_room(search, write_bound(search), budget);
	/* Counted for any node alike, they are of no use where only one is slow. */
	if (search->writes && !search->device->has_slow_node)
		add_if_room(search, PMEMU_SIGNAL(NT_LINES), budget);
}

/* Without these a neighbour's writes are charged, or a program must keep to some nodes. */
static void add_before_lines(const struct search *search,
			     struct pmemu_budget *budget)
{
	add_write_signals(search, budget);
	add_far_part(search, budget);
}

static bool try_signals(const struct search *search,
			struct pmemu_budget *budget)
{
	const struct pmemu_ranking ranking = ranking_of(search, search->usable);
	/* Samples tell the nodes apart themselves. */
	u32 far = search->supply->has_far_memory &&
				  !search->device->has_slow_node &&
				  !pmemu_device_is_sampled(search->device) ?
			  FAR_SHARE :
			  0;
	unsigned int rank = PMEMU_RANK_LOADS;

	budget->signals = ranking.signals[rank] | device_signals(search);
	if (!ranking.signals[rank] || !fits(search, budget->signals))
		return false;

	/* Missing remote memory is a larger error than any other term mends. */
	if (!search->wish->is_bound)
		add_if_room(search, far, budget);
	while (++rank < PMEMU_NR_RANKS) {
		if (rank == PMEMU_RANK_LINES)
			add_before_lines(search, budget);
		add_if_room(search, ranking.signals[rank], budget);
	}
	add_if_room(search, far, budget);

	budget->model = search->model;
	budget->notes = notes_for(search, budget->signals);
	budget->uses_uncore = search->has_uncore;
	return true;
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
						 search->device->kernel_time);
	struct pmemu_budget alone;
	u32 lost;

	if (!(search->taken.user & ~own.user) &&
	    !(search->taken.with_kernel & ~own.with_kernel) &&
	    !search->supply->has_sessions)
		return false;
	if (!try_beside(*search, none, &alone))
		return false;
	lost = alone.signals & ~budget->signals;
	return budget->notes & ~alone.notes ||
	       lost & pmemu_model_signals(search->model) ||
	       (lost & PMEMU_SIGNAL(FAR_FILLS) && !search->wish->is_bound);
}

static bool charges_writes(const struct pmemu_device *device,
			   const struct pmemu_calibration *calibration)
{
	return device->write_kbps ||
	       pmemu_extra_ps(device->write_latency_ns, calibration) >
		       pmemu_extra_ps(device->read_latency_ns, calibration);
}

static bool try_device(struct search *search, struct pmemu_budget *budget)
{
	const struct pmemu_device *device = search->device;
	const struct pmemu_wish *wish = search->wish;

	search->writes = charges_writes(device, wish->calibration) ||
			 (wish->second &&
			  charges_writes(wish->second, wish->calibration));
	search->has_uncore = search->writes &&
			     (!device->has_slow_node ||
			      search->supply->writes_are_by_home) &&
			     search->supply->start_uncore();
	return try_signals(search, budget);
}

static void add_extras(const struct search *search, struct pmemu_budget *budget)
{
	add_far_part(search, budget);
	if (pmemu_budget_watches(budget) &&
	    !add_if_room(search, traffic_signals(search), budget))
		add_if_room(search, PMEMU_SIGNAL(L3_MISSES), budget);
	if (budget->watched[PMEMU_DEVICE_A_WRITE_KBPS] ||
	    budget->watched[PMEMU_DEVICE_A_WRITE_LATENCY_NS])
		add_if_room(search, write_bound(search), budget);
	/* The lines tell how many of the store stalls can be real. */
	if (budget->signals & STORE_STALLS && search->supply->stalls_overlap)
		add_if_room(search, PMEMU_SIGNAL(FILLS), budget);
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

		if (value == pmemu_figure_get(search->device, attr))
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
	u32 signals =
		ranking_of(search, search->usable).signals[PMEMU_RANK_LOADS] &
		search->usable;

	if (pmemu_needs_any(search->taken))
		return search->taken;
	return pmemu_needs_add(search->taken, signals & -signals,
			       search->device->kernel_time);
}

static void blame_missing_signals(const struct search *search,
				  struct pmemu_refusal *why)
{
	u32 missing = device_signals(search) & ~search->usable;
	u32 of_cpu = search->supply->signals;
	/* With none that work, those that the CPU has are to blame. */
	u32 of_model =
		ranking_of(search, search->usable).signals[PMEMU_RANK_LOADS] ?:
			ranking_of(search, of_cpu).signals[PMEMU_RANK_LOADS];

	if (of_model & pmemu_model_signals(search->model) & ~of_cpu)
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
	if (search->device->kernel_time ? taken.user : taken.with_kernel)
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
	struct pmemu_device tried;
	struct search search = {
		.wish = wish,
		.supply = supply,
		.device = &tried,
		.model = wish->model ?: PMEMU_MODEL_UNIFIED,
		.taken = supply->taken,
		.usable = supply->signals & ~wish->broken_signals &
			  ~wish->idle_signals,
	};
	u32 optional = wish->best_effort ? PMEMU_FIGURES : device->optional;
	size_t i;

	if (!pmemu_unified_signals(supply->signals, supply->signals))
		return pmemu_refuse(why, PMEMU_REASON_NO_MODEL);
	if (search.model == PMEMU_MODEL_WEIGHTED &&
	    supply->signals & PMEMU_SIGNAL(L3_STALLS))
		return pmemu_refuse(why, PMEMU_REASON_WEIGHTED_UNCALIBRATED);

	for (i = 0; i < ARRAY_SIZE(efforts); i++) {
		u32 figures = efforts[i] & optional;

		if (i && !figures)
			continue;
		tried = *device;
		leave_out(&tried, figures);
		if (try_device(&search, budget)) {
			note_left_out(&search, device, budget);
			*device = tried;
			add_extras(&search, budget);
			budget->origin = pmemu_model_origin(
				search.model, wish->calibration,
				supply->has_published_fit);
			budget->crowded = is_crowded(&search, budget);
			return 0;
		}
	}
	return refuse(&search, why);
}
