// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/calibration/calibration.h"

#include <sched.h>
#include <string.h>

#include "tools/lib/base/tsc.h"
#include "tools/lib/base/units.h"
#include "tools/lib/calibration/measure.h"
#include "tools/lib/calibration/store.h"

/* For all that one command measures, with room to clean up within 10 s. */
#define TIME_LIMIT_NS (9ULL * NS_PER_S)

/* The figures that one command has and needs. */
struct inquiry {
	const struct pmemu_calibrator *calibrator;
	/* What was stored, and what has been measured since. */
	struct pmemu_profile *profile;
	/* Why none of it was stored, or code 0. */
	struct pmemu_error absence;
	bool needs_latency, needs_stall, needs_home;
	u64 deadline_ns;
	bool measured;
	/* It holds a figure that is too noisy to store. */
	bool tainted;
};

static struct pmemu_nodes home_of(u32 cpu_node)
{
	return (struct pmemu_nodes){ cpu_node, pmemu_home_node(cpu_node) };
}

/* With a slow node, threads belong on another, wherever the caller is now. */
static struct pmemu_nodes nodes_for(const struct pmemu_profile *profile,
				    u32 cpu_node,
				    const struct pmemu_device *device)
{
	struct pmemu_nodes nodes = { cpu_node, device->slow_node };

	if (!device->has_slow_node)
		return home_of(cpu_node);
	for (size_t i = 0; i < profile->nr_pairs; i++)
		if (nodes.cpu == nodes.memory &&
		    profile->pairs[i].memory_node == nodes.memory)
			nodes.cpu = profile->pairs[i].cpu_node;
	for (int node = 0; node <= pmemu_last_node(); node++)
		if (nodes.cpu == nodes.memory && pmemu_node_has_cpus(node))
			nodes.cpu = node;
	return nodes;
}

/* Whether the caller may run on a type of core that the pair was not measured from. */
static bool lacks_core_type(const struct inquiry *inquiry, u32 cpu_node,
			    const struct pmemu_node_pair *pair)
{
	const struct pmemu_machine *machine =
		&inquiry->calibrator->host->machine;

	for (int type = 0; type < PMEMU_NR_CORE_TYPES; type++)
		if (*machine->e_cores &&
		    !pmemu_profile_pair(inquiry->profile, pair->cpu_node,
					pair->memory_node, type) &&
		    pmemu_may_run_on(cpu_node, type))
			return true;
	return false;
}

static int check_noise(const struct pmemu_node_pair *pair, u32 noise_bp,
		       struct pmemu_error *err)
{
	if (noise_bp <= PMEMU_NOISE_LIMIT_BP)
		return 0;
	return pmemu_fail(
		err, EAGAIN,
		"the calibration is too noisy to store: its quietest rounds differ by %u.%02u%% around %s, and the limit is %d%%; try again when the machine is quieter",
		noise_bp / PMEMU_BP_PER_PERCENT,
		noise_bp % PMEMU_BP_PER_PERCENT,
		pmemu_format_ps(pair->dram_latency_ps).text,
		PMEMU_NOISE_LIMIT_BP / PMEMU_BP_PER_PERCENT);
}

static void notify_of_small_pages(const struct pmemu_calibrator *calibrator,
				  const struct pmemu_profile *profile)
{
	for (size_t i = 0; i < profile->nr_pairs; i++) {
		if (profile->pairs[i].huge_pages)
			continue;
		calibrator->notify(
			"the calibration got no huge pages, so its latency includes page walks; as root, set /sys/kernel/mm/transparent_hugepage/enabled to madvise and run 'pmemuctl calibrate'");
		return;
	}
}

static bool save(const struct pmemu_calibrator *calibrator,
		 const struct pmemu_profile *profile)
{
	struct pmemu_error err;

	if (!pmemu_store_save(calibrator->directory, profile, &err))
		return true;
	calibrator->notify(
		"%s; this calibration serves for this use only, until %s",
		err.message,
		err.code == ENOSPC || err.code == EDQUOT ?
			"you make room there" :
		err.code == EACCES ?
			"root runs 'pmemuctl calibrate'" :
			"PMEMU_STATE_DIR names a directory to keep it in");
	return false;
}

static void add_to_order(struct pmemu_order *order, struct pmemu_nodes nodes)
{
	for (size_t i = 0; i < order->nr_pairs; i++)
		if (order->pairs[i].cpu == nodes.cpu &&
		    order->pairs[i].memory == nodes.memory)
			return;
	if (order->nr_pairs < PMEMU_ORDER_PAIRS)
		order->pairs[order->nr_pairs++] = nodes;
}

/* For when a cpuset hides the pair itself, or its node is full. */
static void add_like_pairs(struct pmemu_order *order, struct pmemu_nodes nodes)
{
	for (int cpu = 0; cpu <= pmemu_last_node(); cpu++) {
		if (!pmemu_node_has_cpus(cpu))
			continue;
		for (int memory = 0; memory <= pmemu_last_node(); memory++) {
			const struct pmemu_nodes other = { cpu, memory };

			if (pmemu_nodes_are_alike(nodes, other))
				add_to_order(order, other);
		}
	}
}

static int measure(struct inquiry *inquiry, const struct pmemu_order *order,
		   struct pmemu_error *err)
{
	const struct pmemu_calibrator *calibrator = inquiry->calibrator;
	struct pmemu_profile fresh;

	if (calibrator->measure(calibrator->host, order, &fresh, err))
		return pmemu_error_prefix(err, "cannot calibrate: ");
	for (size_t i = 0; i < fresh.nr_pairs; i++) {
		const struct pmemu_node_pair *pair = &fresh.pairs[i];
		u32 noise_bp = pmemu_node_pair_noise_bp(pair);

		if (check_noise(pair,
				inquiry->needs_latency ? noise_bp :
							 pair->stall_noise_bp,
				err))
			return -1;
		inquiry->tainted |= noise_bp > PMEMU_NOISE_LIMIT_BP;
	}
	notify_of_small_pages(calibrator, &fresh);
	pmemu_profile_merge(&fresh, inquiry->profile);
	*inquiry->profile = fresh;
	inquiry->measured = true;
	return 0;
}

static void announce(const struct inquiry *inquiry, struct pmemu_nodes nodes)
{
	const struct pmemu_calibrator *calibrator = inquiry->calibrator;

	if (inquiry->measured)
		return;
	if (inquiry->absence.code)
		calibrator->notify("%s: calibrating", inquiry->absence.message);
	else
		calibrator->notify(
			"the stored calibration lacks node %u's memory from these CPUs of node %u: calibrating",
			nodes.memory, nodes.cpu);
}

static struct pmemu_order order_for(const struct inquiry *inquiry)
{
	return (struct pmemu_order){
		.stalls = inquiry->needs_stall ? PMEMU_STALLS_IF_ANY :
						 PMEMU_STALLS_OPTIONAL,
		.broken_signals = inquiry->calibrator->broken_signals,
		.deadline_ns = inquiry->deadline_ns,
	};
}

static bool lacks_stalls(const struct pmemu_profile *profile)
{
	for (size_t i = 0; i < profile->nr_pairs; i++)
		if (!profile->pairs[i].stalls_counted)
			return true;
	return false;
}

/* Only the module knows whether stalls are counted now, though they were not then. */
static int add_stalls(struct inquiry *inquiry, struct pmemu_nodes nodes,
		      struct pmemu_error *err)
{
	struct pmemu_order order = order_for(inquiry);

	order.stalls = PMEMU_STALLS_REQUIRED;
	add_to_order(&order, nodes);
	add_like_pairs(&order, nodes);
	if (measure(inquiry, &order, err))
		return err->code == EOPNOTSUPP ? 0 : -1;
	inquiry->calibrator->notify(
		"the stored calibration counted no stalls, so it has been made again");
	return 0;
}

/* 0.1.0 measured no stream. The figures that it did store stay as they are. */
static int add_stream_depths(struct inquiry *inquiry,
			     const struct pmemu_order *order,
			     struct pmemu_error *err)
{
	const struct pmemu_calibrator *calibrator = inquiry->calibrator;
	struct pmemu_profile *profile = inquiry->profile;
	struct pmemu_profile fresh;
	bool added = false;

	calibrator->notify(
		"the stored calibration lacks the depth of a stream: measuring it");
	if (calibrator->measure(calibrator->host, order, &fresh, err))
		return err->code == EINTR ? -1 : 0;
	for (size_t i = 0; i < profile->nr_pairs; i++) {
		struct pmemu_node_pair *pair = &profile->pairs[i];
		const struct pmemu_node_pair *same =
			pmemu_profile_pair(&fresh, pair->cpu_node,
					   pair->memory_node, pair->core_type);

		if (same && same->stream_depth_pct) {
			pair->stream_depth_pct = same->stream_depth_pct;
			added = true;
		}
	}
	inquiry->measured |= added;
	return 0;
}

/*
 * Whoever can store a pair measures it once. For others one like it will do, or
 * they would wait at every start.
 */
static int cover_pair(struct inquiry *inquiry, struct pmemu_nodes nodes,
		      struct pmemu_error *err)
{
	const struct pmemu_calibrator *calibrator = inquiry->calibrator;
	const struct pmemu_node_pair *pair =
		pmemu_profile_find(inquiry->profile, nodes);
	struct pmemu_order order = order_for(inquiry);

	add_to_order(&order, nodes);
	if (!pair || lacks_core_type(inquiry, nodes.cpu, pair)) {
		announce(inquiry, nodes);
		add_like_pairs(&order, nodes);
		return measure(inquiry, &order, err);
	}
	if (inquiry->needs_stall && !inquiry->measured &&
	    lacks_stalls(inquiry->profile) && add_stalls(inquiry, nodes, err))
		return -1;
	pair = pmemu_profile_exact(inquiry->profile, nodes);
	if ((pair && pair->stream_depth_pct) || calibrator->read_only ||
	    !pmemu_store_is_writable(calibrator->directory))
		return 0;
	if (pair)
		return add_stream_depths(inquiry, &order, err);
	return measure(inquiry, &order, err) && err->code == EINTR ? -1 : 0;
}

static int begin(struct inquiry *inquiry, struct pmemu_error *err)
{
	const struct pmemu_calibrator *calibrator = inquiry->calibrator;

	inquiry->deadline_ns = pmemu_monotonic_ns() + TIME_LIMIT_NS;
	if (!pmemu_store_load_current(calibrator->directory,
				      &calibrator->host->identity.hardware,
				      inquiry->profile, err))
		return 0;
	inquiry->absence = *err;
	inquiry->profile->nr_pairs = 0;
	inquiry->profile->fit = (struct pmemu_fit){};
	inquiry->profile->interrupt_cost_ns = 0;
	inquiry->profile->e_core_interrupt_cost_ns = 0;
	return err->code == ENOENT || err->code == ESTALE ? 0 : -1;
}

/* The interrupt cost comes with a home pair. */
static int cover(struct inquiry *inquiry, struct pmemu_nodes nodes,
		 struct pmemu_error *err)
{
	const struct pmemu_calibrator *calibrator = inquiry->calibrator;
	struct pmemu_nodes home = home_of(nodes.cpu);

	inquiry->needs_home |= !inquiry->profile->nr_pairs;
	if ((inquiry->needs_home && nodes.memory != home.memory &&
	     cover_pair(inquiry, home, err)) ||
	    cover_pair(inquiry, nodes, err))
		return -1;
	if (!inquiry->measured || calibrator->read_only)
		return 0;
	if (inquiry->tainted)
		calibrator->notify(
			"the measured DRAM latency is too noisy to store; the rest of the calibration serves for this use only");
	else
		save(calibrator, inquiry->profile);
	return 0;
}

int pmemu_calibration_cover(const struct pmemu_calibrator *calibrator,
			    struct pmemu_nodes nodes,
			    struct pmemu_profile *profile, bool *measured,
			    struct pmemu_error *err)
{
	struct inquiry inquiry = {
		.calibrator = calibrator,
		.profile = profile,
		.needs_latency = true,
		.needs_stall = calibrator->model != PMEMU_MODEL_MISSES,
		.needs_home = true,
	};

	if (begin(&inquiry, err) || cover(&inquiry, nodes, err))
		return -1;
	*measured = inquiry.measured;
	return 0;
}

static struct pmemu_calibration figures_of(const struct pmemu_profile *profile,
					   const struct pmemu_node_pair *pair)
{
	return (struct pmemu_calibration){
		.dram_latency_ps = pair->dram_latency_ps,
		.stall_per_miss_ps = pair->stall_per_miss_ps,
		.interrupt_cost_ns = pair->core_type == PMEMU_CORE_EFFICIENT ?
					     profile->e_core_interrupt_cost_ns :
					     profile->interrupt_cost_ns,
		.constants = pmemu_fit_constants(&profile->fit, pair->core_type,
						 pair->stream_depth_pct),
	};
}

void pmemu_calibration_take(const struct pmemu_profile *profile,
			    const struct pmemu_node_pair *pair,
			    struct pmemu_tuning *tuning)
{
	const struct pmemu_node_pair *e_core =
		pmemu_profile_pair(profile, pair->cpu_node, pair->memory_node,
				   PMEMU_CORE_EFFICIENT);

	tuning->calibration = figures_of(profile, pair);
	tuning->e_core_calibration = e_core ? figures_of(profile, e_core) :
					      (struct pmemu_calibration){};
	snprintf(tuning->calibration_source, sizeof(tuning->calibration_source),
		 "measured %s%s%s", profile->date,
		 pair == e_core ? " on E-cores only" : "",
		 pair->huge_pages ? "" : " without huge pages");
}

/* Every program reads the config file, but not all of them have options. */
static int advise(struct pmemu_error *err)
{
	if (err->code != EAGAIN && err->code != ENOMEM && err->code != EXDEV)
		return -1;
	return pmemu_error_append(
		err,
		", or state the figures as 'calibration' in the config file (see 'man pmemu.conf')");
}

struct pmemu_calibrator pmemu_calibrator_of(const struct pmemu_host *host,
					    void (*notify)(const char *format,
							   ...))
{
	return (struct pmemu_calibrator){ .host = host,
					  .directory = pmemu_store_directory(),
					  .measure = pmemu_measure,
					  .notify = notify };
}

int pmemu_calibration_obtain(const struct pmemu_calibrator *calibrator,
			     u32 cpu_node,
			     const struct pmemu_overrides *overrides,
			     struct pmemu_tuning *tuning,
			     struct pmemu_error *err)
{
	bool counts_misses = calibrator->model == PMEMU_MODEL_MISSES;
	const struct pmemu_node_pair *pair;
	struct pmemu_profile profile = {};
	struct inquiry inquiry = {
		.calibrator = calibrator,
		.profile = &profile,
		.needs_latency = !overrides->dram_latency_ps,
		.needs_stall = !overrides->stall_per_miss_ps && !counts_misses,
	};
	int status = begin(&inquiry, err);
	struct pmemu_nodes nodes = nodes_for(&profile, cpu_node,
					     &tuning->device);

	/* Where only the interrupt cost is open, it is not worth a wait. */
	if ((inquiry.needs_latency || inquiry.needs_stall) &&
	    (status || cover(&inquiry, nodes, err)))
		return advise(err);

	tuning->calibration = (struct pmemu_calibration){};
	tuning->e_core_calibration = tuning->calibration;
	*tuning->calibration_source = '\0';
	pair = pmemu_profile_find(&profile, nodes);
	if (pair)
		pmemu_calibration_take(&profile, pair, tuning);
	if (counts_misses) {
		tuning->calibration.stall_per_miss_ps =
			tuning->calibration.dram_latency_ps;
		tuning->e_core_calibration.stall_per_miss_ps =
			tuning->e_core_calibration.dram_latency_ps;
	}
	return pmemu_calibration_override(overrides, tuning, err);
}

/* Leaves the pairs that are quiet, and fails if there are none. */
static int drop_noisy(struct pmemu_profile *profile, struct pmemu_error *err)
{
	size_t kept = 0;

	for (size_t i = 0; i < profile->nr_pairs; i++) {
		const struct pmemu_node_pair *pair = &profile->pairs[i];

		if (!check_noise(pair, pmemu_node_pair_noise_bp(pair), err))
			profile->pairs[kept++] = *pair;
	}
	profile->nr_pairs = kept;
	return kept ? 0 : -1;
}

int pmemu_calibration_renew(const struct pmemu_calibrator *calibrator,
			    struct pmemu_profile *profile, bool *stored,
			    struct pmemu_error *err)
{
	struct inquiry inquiry = { .calibrator = calibrator,
				   .profile = profile,
				   .needs_stall = true };
	struct pmemu_order order;
	struct pmemu_fit fit;

	*stored = false;
	if (begin(&inquiry, err) && err->code != EBADMSG)
		return -1;
	order = order_for(&inquiry);
	order.all = true;
	add_to_order(&order, home_of(pmemu_node_of_cpu(sched_getcpu())));
	for (int node = 0; node <= pmemu_last_node(); node++)
		if (pmemu_node_has_cpus(node))
			add_to_order(&order, home_of(node));
	for (size_t i = 0; i < profile->nr_pairs; i++)
		add_to_order(&order, pmemu_node_pair_nodes(&profile->pairs[i]));

	fit = profile->fit;
	if (calibrator->measure(calibrator->host, &order, profile, err))
		return pmemu_error_prefix(err, "cannot calibrate: ");
	profile->fit = fit;
	if (drop_noisy(profile, err))
		return -1;
	notify_of_small_pages(calibrator, profile);
	*stored = save(calibrator, profile);
	return 0;
}

static void add_source(struct pmemu_tuning *tuning, const char *name)
{
	char *source = tuning->calibration_source;
	char joined[2 * sizeof(tuning->calibration_source)];

	if (strstr(source, name))
		return;
	snprintf(joined, sizeof(joined), "%s%s%s", name, *source ? ", " : "",
		 source);
	joined[PMEMU_LABEL_MAX] = '\0';
	strcpy(source, joined);
}

static int override(const struct pmemu_overrides *overrides,
		    struct pmemu_calibration *figures, struct pmemu_error *err)
{
	/* Where no stall is counted it is the latency, and follows it. */
	bool stall_is_latency = figures->stall_per_miss_ps ==
				figures->dram_latency_ps;

	if (overrides->dram_latency_ps)
		figures->dram_latency_ps = overrides->dram_latency_ps;
	if (overrides->stall_per_miss_ps)
		figures->stall_per_miss_ps = overrides->stall_per_miss_ps;
	else if (stall_is_latency)
		figures->stall_per_miss_ps = figures->dram_latency_ps;
	if (overrides->parallelism_pct)
		figures->parallelism_pct = overrides->parallelism_pct;

	if (figures->stall_per_miss_ps <= figures->dram_latency_ps)
		return 0;
	return pmemu_fail(
		err, ERANGE,
		"a stall per miss of %s is above the DRAM latency, %s, of which it is a part; give %s",
		pmemu_format_ps(figures->stall_per_miss_ps).text,
		pmemu_format_ps(figures->dram_latency_ps).text,
		overrides->stall_per_miss_ps ?
			"a smaller one" :
			"a longer latency, or the stall per miss too");
}

int pmemu_calibration_override(const struct pmemu_overrides *overrides,
			       struct pmemu_tuning *tuning,
			       struct pmemu_error *err)
{
	if (override(overrides, &tuning->calibration, err) ||
	    (tuning->e_core_calibration.dram_latency_ps &&
	     override(overrides, &tuning->e_core_calibration, err)))
		return -1;
	if (overrides->stall_per_miss_ps)
		add_source(tuning, overrides->source ?: "--stall-per-miss");
	if (overrides->dram_latency_ps)
		add_source(tuning, overrides->source ?: "--dram-latency");
	return 0;
}
