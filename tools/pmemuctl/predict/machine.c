// SPDX-License-Identifier: GPL-2.0
/* A child does the work: it moves between CPUs, and takes much memory. */
#include "tools/pmemuctl/predict/machine.h"

#include <errno.h>
#include <numa.h>
#include <numaif.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "arch/unified.h"
#include "tools/lib/host/placement.h"
#include "tools/lib/sys/headroom.h"
#include "tools/lib/sys/identity.h"
#include "tools/lib/sys/worker.h"

/* A node within this much of the home node's latency need not be told apart. */
#define ALIKE 0.1
#define STORES BIT(PMEMU_SIGNAL_STORE_STALLS)

static const struct far_signals far_choices[] = {
	{ PMEMU_SIGNAL_FAR_FILLS, PMEMU_SIGNAL_FILLS },
	{ PMEMU_SIGNAL_REMOTE_LOADS, PMEMU_SIGNAL_L3_MISSES },
	{ PMEMU_SIGNAL_FAR_FILLS, NO_SIGNAL },
	{ PMEMU_SIGNAL_REMOTE_LOADS, NO_SIGNAL },
};

struct work {
	struct survey survey;
	struct prediction prediction;

	/* Where the child began, which is within the command's affinity. */
	int first_cpu;
	int cpu_node, home_node;
	/* Memory can come from more than the home node. */
	bool may_stray;
	/* Nodes that the command's affinity or policy leads to. */
	struct bitmask *likely;
	bool has_type[PMEMU_NR_CORE_TYPES];
	size_t chase_size;
	/* On the home node. */
	struct pmemu_loops loops;
	/* Masks of signals. Each is tried once, and a fault is explained. */
	u32 tried, broken;
	struct pmemu_error fault[PMEMU_NR_SIGNALS];
};

/* On a hybrid CPU that Linux takes for a plain one, E-cores get the wrong events. */
static bool may_hide_e_cores(const struct work *work)
{
	return work->survey.request.cpu->core[PMEMU_CORE_EFFICIENT] &&
	       !pmemu_perf_has_pmu(PMEMU_CORE_EFFICIENT);
}

/* Only the command's own CPUs are checked for being hidden E-cores. */
static bool pin_to_type(const struct work *work, int type)
{
	return may_hide_e_cores(work) ? pmemu_pin_to_cpu(work->first_cpu) :
					pmemu_pin_to_core(work->cpu_node, type);
}

static bool next_type(const struct work *work, struct perf_trial *trial,
		      int *type)
{
	while (++*type < PMEMU_NR_CORE_TYPES)
		if (work->has_type[*type] && pin_to_type(work, *type))
			break;
	trial->type = *type;
	return *type < PMEMU_NR_CORE_TYPES;
}

/* Moves the caller, and the trial, to a core of each type in turn. */
#define for_each_usable_type(work, trial) \
	for (int type = -1; next_type(work, trial, &type);)

static struct perf_trial trial_of(struct work *work, u32 signals)
{
	struct perf_trial trial = { .request = work->survey.request,
				    .loops = &work->loops };

	trial.request.signals = signals;
	return trial;
}

static int check_fit(struct work *work, u32 signals, struct pmemu_error *err)
{
	struct perf_trial trial = trial_of(work, signals);

	for_each_usable_type(work, &trial)
		if (trial_fit(&trial, err))
			return -1;
	return 0;
}

/* Those of the signals that the CPU has, and that count what they should. */
static u32 sound_signals(struct work *work, u32 signals)
{
	struct perf_trial trial = trial_of(work, 0);

	signals &= pmemu_cpu_signals(trial.request.cpu);
	for_each_usable_type(work, &trial)
		for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
			if (signals & ~work->tried & ~work->broken & BIT(i) &&
			    trial_signal(&trial, i, &work->fault[i]))
				work->broken |= BIT(i);
	work->tried |= signals;
	return signals & ~work->broken;
}

static bool take(struct work *work, u32 signals)
{
	u32 all = work->survey.request.signals | signals;
	struct pmemu_error misfit;

	if (!signals || sound_signals(work, signals) != signals ||
	    check_fit(work, all, &misfit))
		return false;
	work->survey.request.signals = all;
	return true;
}

static bool take_far(struct work *work, u32 beside)
{
	for (size_t i = 0; i < ARRAY_SIZE(far_choices); i++) {
		const struct far_signals *far = &far_choices[i];
		u32 whole = far->whole == NO_SIGNAL ? 0 : BIT(far->whole);

		if (take(work, beside | BIT(far->part) | whole)) {
			work->survey.far = far;
			return true;
		}
	}
	return false;
}

/* In the order of the module's budget. A released model does without only store stalls. */
static bool take_signals(struct work *work)
{
	enum pmemu_model_id model = work->prediction.model;
	u32 of_cpu = pmemu_cpu_signals(work->survey.request.cpu);
	struct pmemu_ranking ranking = {};

	if (model == PMEMU_MODEL_UNIFIED) {
		sound_signals(work, PMEMU_SIGNAL(L3_STALLS));
		ranking = pmemu_unified_rank(of_cpu, of_cpu & ~work->broken,
					     pmemu_unified_lines(of_cpu));
	} else {
		ranking.signals[PMEMU_RANK_LOADS] =
			(pmemu_model_signals(model) & ~STORES) |
			sound_signals(work,
				      pmemu_model_signals(model) & STORES);
	}
	if (!take(work, ranking.signals[PMEMU_RANK_LOADS]))
		return false;
	/* One counter for far memory will do, if that leaves room for the stores. */
	if (work->may_stray &&
	    !take_far(work, ranking.signals[PMEMU_RANK_STORES]))
		take_far(work, 0);
	for (int rank = PMEMU_RANK_LOADS + 1; rank < PMEMU_NR_RANKS; rank++)
		take(work, ranking.signals[rank]);
	return true;
}

static int refuse_models(const struct work *work, struct pmemu_error *err)
{
	const struct pmemu_cpu *cpu = work->survey.request.cpu;
	enum pmemu_model_id model = work->prediction.model;
	bool named = model != PMEMU_MODEL_UNIFIED;

	if (named)
		pmemu_fail(err, EOPNOTSUPP, "the model %s cannot be counted",
			   pmemu_model_name(model));
	else
		pmemu_fail(err, EOPNOTSUPP, "no model can be counted");
	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		if (work->broken & BIT(i))
			pmemu_error_append(err, "; %s", work->fault[i].message);
	if (pmemu_model_signals(named ? model : PMEMU_MODEL_MISSES) & ~STORES &
	    ~pmemu_cpu_signals(cpu))
		pmemu_error_append(err, "; %s lacks the events", cpu->name);
	else if (!work->broken)
		pmemu_error_append(
			err,
			"; the NMI watchdog or a profiler leaves too few counters free");
	if (named)
		return pmemu_error_append(err, "; leave out --model");
	if (work->broken)
		pmemu_error_append(err, "; " PMEMU_PASS_PMU_THROUGH);
	return -1;
}

static int choose_events(struct work *work, struct pmemu_error *err)
{
	struct pmemu_perf_request *request = &work->survey.request;

	if (check_fit(work, 0, err))
		return -1;
	/* They tell the time in user mode, where the cycles are only those. */
	request->ref_cycles = !request->kernel_cycles;
	if (request->ref_cycles && check_fit(work, 0, err))
		request->ref_cycles = false;
	if (!take_signals(work))
		return refuse_models(work, err);
	work->prediction.signals = request->signals;
	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		if (work->broken & pmemu_model_signals(work->prediction.model) &
		    BIT(i))
			prediction_note(&work->prediction, "%.180s.",
					work->fault[i].message);
	return 0;
}

static void note_likely_nodes(struct work *work)
{
	struct bitmask *cpus = numa_allocate_cpumask();
	unsigned int nr_in_policy;
	bool on_one_node = true;
	int policy = MPOL_DEFAULT;

	work->likely = numa_allocate_nodemask();
	get_mempolicy(&policy, work->likely->maskp, work->likely->size + 1,
		      NULL, 0);
	nr_in_policy = numa_bitmask_weight(work->likely);
	numa_sched_getaffinity(0, cpus);
	for (int cpu = 0; cpu < numa_num_configured_cpus(); cpu++)
		if (numa_bitmask_isbitset(cpus, cpu))
			on_one_node &= (int)pmemu_node_of_cpu(cpu) ==
				       work->cpu_node;
	for (int node = 0; node <= pmemu_last_node(); node++) {
		if (policy == MPOL_BIND && nr_in_policy == 1 && on_one_node &&
		    numa_bitmask_isbitset(work->likely, node)) {
			work->home_node = node;
			work->may_stray = false;
			break;
		}
		work->may_stray |= node != work->home_node &&
				   pmemu_node_is_allowed(node);
	}
	for (int cpu = 0; cpu < numa_num_configured_cpus(); cpu++)
		if (numa_bitmask_isbitset(cpus, cpu))
			numa_bitmask_setbit(work->likely,
					    pmemu_node_of_cpu(cpu));
	numa_bitmask_free(cpus);
}

static int measure_home(struct work *work, struct pmemu_error *err)
{
	struct perf_trial trial = trial_of(work, work->survey.request.signals);
	struct pmemu_chase chase;
	int status = 0;

	if (pmemu_chase_create_on(&chase, work->chase_size, work->home_node,
				  err))
		return -1;
	trial.chase = &chase;
	for_each_usable_type(work, &trial)
		status = status ?:
				  trial_measure(&trial, work->prediction.model,
						&work->survey.step[type], err);
	pmemu_chase_destroy(&chase);
	return status;
}

/* The short chase tells how nodes differ, at a cost that any number of them bears. */
static bool measure_node(const struct work *work, struct perf_trial trial,
			 int node, struct chase_step *step)
{
	struct pmemu_error ignored;
	struct pmemu_loops loops;
	bool measured;

	if (pmemu_loops_create(&loops, node, &ignored))
		return false;
	trial.loops = &loops;
	measured = loops.node == node &&
		   !trial_measure(&trial, work->prediction.model, step,
				  &ignored);
	pmemu_loops_destroy(&loops);
	return measured;
}

static void measure_others(struct work *work)
{
	struct survey *survey = &work->survey;
	struct perf_trial trial = trial_of(work, survey->request.signals);
	const struct far_signals *far = survey->far;
	struct chase_step home = {};
	bool has_home;
	int type = -1;

	survey->far = NULL;
	has_home = next_type(work, &trial, &type) &&
		   measure_node(work, trial, work->home_node, &home);
	for (int node = 0; node <= pmemu_last_node(); node++) {
		struct chase_step step = {};
		double extra_ps;
		bool measured;

		if (node == work->home_node || !pmemu_node_is_allowed(node))
			continue;
		measured = has_home && measure_node(work, trial, node, &step);
		extra_ps = MAX(step.stall_ps - home.stall_ps, 0);
		if (measured && far && step.signal[far->part] > 0.5 &&
		    home.signal[far->part] < 0.5) {
			if (!survey->far || extra_ps < survey->nearest_ps)
				survey->nearest_ps = extra_ps;
			survey->farthest_ps = MAX(survey->farthest_ps,
						  extra_ps);
			survey->far = far;
		} else if (numa_bitmask_isbitset(work->likely, node) &&
			   (!measured || extra_ps > ALIKE * home.latency_ps)) {
			survey->unseen_node = node;
		}
	}
}

static int check_cores_alike(struct work *work, struct pmemu_error *err)
{
	struct perf_trial trial = trial_of(work, 0);
	struct bitmask *allowed;
	int status = 0;

	if (!may_hide_e_cores(work))
		return 0;
	allowed = numa_allocate_cpumask();
	numa_sched_getaffinity(getppid(), allowed);
	for (unsigned int cpu = 0; cpu < allowed->size && !status; cpu++) {
		if (!numa_bitmask_isbitset(allowed, cpu))
			continue;
		pmemu_pin_to_cpu(cpu);
		if (trial_signal(&trial, PMEMU_SIGNAL_L3_STALLS, err))
			status = pmemu_error_prefix(
				err,
				"CPU %u seems to be an E-core, which this kernel's perf does not know; use a newer kernel, or keep pmemuctl to the P-cores with taskset: ",
				cpu);
	}
	numa_bitmask_free(allowed);
	return status;
}

static int do_work(const void *input __attribute__((unused)), void *result,
		   struct pmemu_error *err)
{
	struct work *work = result;
	const struct pmemu_cpu *cpu = work->survey.request.cpu;
	bool pinned = false;

	pmemu_be_first_victim();
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	work->survey.unseen_node = -1;
	work->first_cpu = sched_getcpu();
	work->cpu_node = pmemu_node_of_cpu(work->first_cpu);
	work->home_node = pmemu_home_node(work->cpu_node);
	if (pmemu_last_node())
		note_likely_nodes(work);
	for (int type = 0; type < PMEMU_NR_CORE_TYPES; type++) {
		work->has_type[type] = cpu->core[type] &&
				       pmemu_perf_has_pmu(type) &&
				       pin_to_type(work, type);
		pinned |= work->has_type[type];
	}
	if (!pinned)
		return pmemu_fail(
			err, EPERM,
			"this process may not choose its CPU; run it outside the sandbox");
	if (pmemu_loops_create(&work->loops, work->home_node, err) ||
	    check_cores_alike(work, err) || choose_events(work, err) ||
	    measure_home(work, err))
		return -1;
	if (work->may_stray)
		measure_others(work);
	return 0;
}

int survey_machine(struct survey *survey, struct prediction *p,
		   struct pmemu_error *err)
{
	struct work work = { .survey = *survey, .prediction = *p };
	struct pmemu_worker worker = { .work = do_work,
				       .result = &work,
				       .size = sizeof(work) };
	struct pmemu_identity here;
	int status;

	pmemu_identity_read(&here);
	if (!here.hardware.cache_kib)
		return pmemu_fail(
			err, ENOENT,
			"/sys/devices/system/cpu/cpu0/cache gives no cache size; mount sysfs");
	work.chase_size = pmemu_chase_size(here.hardware.cache_kib);
	status = pmemu_worker_run(&worker, err);
	if (worker.killed)
		return pmemu_fail(
			err, ECHILD,
			"the measuring process was killed; it needs %zu MiB of memory",
			work.chase_size >> 20);
	*survey = work.survey;
	*p = work.prediction;
	return status;
}
