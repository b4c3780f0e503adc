// SPDX-License-Identifier: GPL-2.0
/* The part of a trial that runs in its own process. */
#include <sys/param.h>
#include <unistd.h>

#include "tools/lib/base/samples.h"
#include "tools/lib/host/placement.h"
#include "tools/lib/sys/identity.h"
#include "tools/lib/trial/trial.h"

/* A signal is broken only if it fails every one. */
#define ATTEMPTS 3
/* A neighbour's burst can last a whole chase, so doubtful pairs get more, later. */
#define SURVEY_ROUNDS 3
/* Of a survey's chase. Disturbances only ever add, so the least one counts. */
#define BATCHES 4
#define BATCH_STEPS 4096
/* Where only time can be measured: so short that some are not disturbed. */
#define TIMINGS 128
#define TIMING_STEPS 128

struct bench {
	struct pmemu_client *client;
	/* For the trial's own target, and the module's latest word on that. */
	struct pmemu_target_info request, target;
	/* A mask of BIT(enum pmemu_core_type). */
	u32 core_types;
	/* Where the loops run. */
	u32 cpu_node, memory_node;
	struct pmemu_survey survey;
	struct pmemu_trial *trial;
};

static u32 core_types_of(const struct pmemu_machine *machine,
			 const struct pmemu_selector *selector)
{
	cpu_set_t cpus, e_cores;

	if (*selector->cgroup ||
	    sched_getaffinity(selector->pid, sizeof(cpus), &cpus))
		return BIT(PMEMU_NR_CORE_TYPES) - 1;
	pmemu_cpu_list_parse(machine->e_cores, &e_cores);
	CPU_AND(&e_cores, &e_cores, &cpus);
	return (CPU_EQUAL(&e_cores, &cpus) ? 0 : BIT(PMEMU_CORE_MAIN)) |
	       (CPU_COUNT(&e_cores) ? BIT(PMEMU_CORE_EFFICIENT) : 0);
}

/* DRAM is said to be as slow as the device, so that no debt shortens the epochs. */
static struct pmemu_target_info stand_in_for(
	const struct pmemu_target_info *real)
{
	u32 first_ns = real->tuning.device.read_latency_ns ?: 1;
	u32 dram_ps = MIN(first_ns,
			  real->tuning.second.read_latency_ns ?: first_ns) *
		      PS_PER_NS;
	struct pmemu_target_info request = {
		.selector.pid = getpid(),
		.tuning.device = real->tuning.device,
		.tuning.second = real->tuning.second,
		.tuning.calibration.dram_latency_ps = dram_ps,
		.tuning.calibration.stall_per_miss_ps = dram_ps,
		.tuning.calibration_source = "none",
		.tuning.best_effort = real->tuning.best_effort,
		.tuning.broken_signals = real->tuning.broken_signals,
		.model = real->model,
		.no_inject = true,
		.trial = true,
		.profile = real->profile,
		.label = "trial",
	};

	*request.tuning.device.share = '\0';
	return request;
}

static void choose_nodes(struct bench *bench, u32 cpu_node)
{
	const struct pmemu_device *device = &bench->request.tuning.device;
	u32 own_node = pmemu_node_of_cpu(sched_getcpu());
	struct pmemu_error no_other;

	if (device->has_slow_node && cpu_node == device->slow_node) {
		pmemu_for_each_node(node, bench->survey.topology.cpu_nodes)
			if (node != device->slow_node &&
			    pmemu_pin_to_node(node))
				break;
		pmemu_avoid_node(device->slow_node, &no_other);
		own_node = pmemu_node_of_cpu(sched_getcpu());
	} else if (own_node != cpu_node && pmemu_pin_to_node(cpu_node)) {
		own_node = cpu_node;
	}
	bench->cpu_node = own_node;
	bench->memory_node = device->has_slow_node ?
				     device->slow_node :
				     pmemu_home_node(bench->cpu_node);
}

/* The request is a system call, and so closes the epoch. */
static int refresh(struct bench *bench, struct pmemu_error *err)
{
	return pmemu_client_get_target(bench->client, &bench->target.selector,
				       &bench->target, err);
}

static int count_loop(struct bench *bench, struct pmemu_loops *loops,
		      enum pmemu_loop loop, u64 steps,
		      struct pmemu_loop_counts *counts, struct pmemu_error *err)
{
	const struct pmemu_target_info *now = &bench->target;

	if (refresh(bench, err))
		return -1;
	counts->steps = steps;
	counts->user_ns = -now->accounts.user_ns;
	counts->load_stall_ns = -now->accounts.load_stall_ns;
	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		counts->signal[i] = -now->counts[i];

	pmemu_loop_run(loops, loop, steps);

	if (refresh(bench, err))
		return -1;
	counts->user_ns += now->accounts.user_ns;
	counts->load_stall_ns += now->accounts.load_stall_ns;
	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		counts->signal[i] += now->counts[i];
	return 0;
}

static int gather(struct bench *bench, struct pmemu_loops *loops,
		  struct pmemu_evidence *evidence, struct pmemu_error *err)
{
	const struct pmemu_device *device = &bench->request.tuning.device;

	*evidence = (struct pmemu_evidence){
		.signals = bench->target.signals,
		.remote = device->has_slow_node &&
			  loops->node == (int)device->slow_node &&
			  bench->cpu_node != device->slow_node,
	};
	for (int loop = 0; loop < PMEMU_NR_LOOPS; loop++) {
		if (!pmemu_evidence_needs(evidence, loop))
			continue;
		pmemu_loop_prime(loops, loop);
		if (count_loop(bench, loops, loop, pmemu_loop_steps(loop),
			       &evidence->loop[loop], err))
			return -1;
	}
	return 0;
}

static int try_core(struct bench *bench, struct pmemu_loops *loops,
		    enum pmemu_core_type type, struct pmemu_error *err)
{
	struct pmemu_finding findings[PMEMU_NR_SIGNALS] = {};
	struct pmemu_trial *trial = bench->trial;
	u32 broken = ~trial->broken_signals;

	for (int i = 0; i < ATTEMPTS && broken; i++) {
		if (gather(bench, loops, &trial->evidence[type], err))
			return -1;
		broken &= pmemu_evidence_judge(&trial->evidence[type],
					       findings);
	}
	for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++) {
		if (!(broken & BIT(signal)) ||
		    findings[signal].flaw == PMEMU_FLAW_CLEAN)
			continue;
		trial->findings[signal] = findings[signal];
		trial->findings[signal].core_type = type;
	}
	trial->broken_signals |= broken;
	return 0;
}

static int try_cores(struct bench *bench, struct pmemu_error *err)
{
	struct pmemu_loops loops;
	bool pinned = false;
	int status = 0;

	if (pmemu_loops_create(&loops, bench->memory_node, err))
		return -1;
	for (int type = 0; type < PMEMU_NR_CORE_TYPES && !status; type++) {
		if (!(bench->core_types & BIT(type)) ||
		    !pmemu_pin_to_core(bench->cpu_node, type))
			continue;
		pinned = true;
		status = try_core(bench, &loops, type, err);
	}
	/* A sandbox may not let us choose. */
	if (!pinned)
		status = try_core(bench, &loops, PMEMU_CORE_MAIN, err);
	pmemu_loops_destroy(&loops);
	return status;
}

/* A target has one gain, so a hybrid CPU's is the mean of two. */
static u32 prefetch_gain_pct(const struct pmemu_trial *trial)
{
	u64 sum = 0, count = 0;

	if (!(trial->signals & ~trial->broken_signals &
	      PMEMU_SIGNAL(READ_LINES)))
		return 0;
	for (int type = 0; type < PMEMU_NR_CORE_TYPES; type++) {
		if (!trial->evidence[type].signals)
			continue;
		sum += pmemu_evidence_prefetch_gain_pct(&trial->evidence[type]);
		count++;
	}
	if (sum <= count * PMEMU_PREFETCH_GAIN_SLACK_PCT)
		return 0;
	return MIN(sum / count, PMEMU_PREFETCH_GAIN_MAX_PCT);
}

static double time_step_ns(struct pmemu_loops *loops)
{
	double samples[TIMINGS];

	for (int i = 0; i < TIMINGS; i++) {
		double start_ns = pmemu_now_ns();

		pmemu_loop_run(loops, PMEMU_LOOP_CHASE, TIMING_STEPS);
		samples[i] = (pmemu_now_ns() - start_ns) / TIMING_STEPS;
	}
	return pmemu_summarize_quiet(samples, TIMINGS).median;
}

static int sight(struct bench *bench, struct pmemu_loops *loops,
		 struct pmemu_sighting *sighting, struct pmemu_error *err)
{
	bool has_stalls = bench->target.signals & PMEMU_LOAD_STALL_SIGNALS;
	double step_ns = PMEMU_LATENCY_MAX_NS;
	struct pmemu_loop_counts counts = {};

	pmemu_loop_prime(loops, PMEMU_LOOP_CHASE);
	for (int i = 0; i < (has_stalls ? BATCHES : 1); i++) {
		double ns;

		if (count_loop(bench, loops, PMEMU_LOOP_CHASE, BATCH_STEPS,
			       &counts, err))
			return -1;
		ns = has_stalls ? (double)counts.load_stall_ns / BATCH_STEPS :
				  time_step_ns(loops);
		step_ns = MIN(step_ns, ns);
	}
	sighting->step_ps = step_ns * PS_PER_NS;
	for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
		if (counts.signal[signal] > BATCH_STEPS / 2)
			sighting->signals |= BIT(signal) & PMEMU_FAR_SIGNALS;
	return 0;
}

/* Each pair gets fresh lines: those that another socket has read need snoops. */
static int survey_pair(struct bench *bench, u32 cpu_node, u32 memory_node,
		       struct pmemu_error *err)
{
	struct pmemu_sighting sighting = {};
	struct pmemu_loops loops;
	int status = 0;

	if (!pmemu_survey_needs(&bench->survey, cpu_node, memory_node) ||
	    !pmemu_node_is_allowed(memory_node) || !pmemu_pin_to_node(cpu_node))
		return 0;
	if (pmemu_loops_create(&loops, memory_node, err))
		return -1;
	/* A node that is full has passed the pages on. */
	if (loops.node == (int)memory_node) {
		status = sight(bench, &loops, &sighting, err);
		pmemu_survey_note(&bench->survey, cpu_node, memory_node,
				  sighting);
	}
	pmemu_loops_destroy(&loops);
	return status;
}

static int survey(struct bench *bench, u32 cpu_node, struct pmemu_error *err)
{
	const struct pmemu_topology *topology = &bench->survey.topology;
	u32 home = pmemu_home_node(cpu_node);

	if (__builtin_popcountll(topology->memory_nodes) < 2 ||
	    bench->request.tuning.device.has_slow_node ||
	    MAX(cpu_node, home) >= PMEMU_ROUTE_NODES)
		return 0;
	if (survey_pair(bench, cpu_node, home, err))
		return -1;
	for (int round = 0; round < SURVEY_ROUNDS; round++)
		pmemu_for_each_node(cpu, topology->cpu_nodes)
			pmemu_for_each_node(memory, topology->memory_nodes)
				if (survey_pair(bench, cpu, memory, err))
					return -1;
	pmemu_survey_routes(&bench->survey, cpu_node, home,
			    &bench->trial->routes);
	return 0;
}

/* Returns whether what was found gives a target other signals than those tried. */
static bool revise(struct bench *bench)
{
	struct pmemu_tuning *tuning = &bench->request.tuning;
	struct pmemu_trial *trial = bench->trial;
	bool revised = tuning->broken_signals != trial->broken_signals;

	trial->prefetch_gain_pct = prefetch_gain_pct(trial);
	tuning->broken_signals = trial->broken_signals;
	/* With a gain, the module counts the misses that the true one needs. */
	if (trial->prefetch_gain_pct && !tuning->prefetch_gain_pct) {
		tuning->prefetch_gain_pct = trial->prefetch_gain_pct;
		revised |= !(trial->signals & PMEMU_SIGNAL(L3_MISSES));
	}
	return revised;
}

static int try_until_sound(struct bench *bench, u32 cpu_node,
			   struct pmemu_error *err)
{
	struct pmemu_trial *trial = bench->trial;
	struct pmemu_error already_gone;
	cpu_set_t inherited;
	bool again;
	int status;

	sched_getaffinity(0, sizeof(inherited), &inherited);
	do {
		/* A process that is bound to a node gets other signals. */
		sched_setaffinity(0, sizeof(inherited), &inherited);
		/* The real start will meet the same, or else is entitled to more. */
		if (pmemu_client_start(bench->client, &bench->request,
				       &bench->target, err))
			return !trial->held && (err->code == EEXIST ||
						err->code == ENOSPC) ?
				       0 :
				       -1;
		trial->held = true;
		trial->broken_signals = bench->request.tuning.broken_signals;
		trial->model = bench->target.model;
		trial->signals = bench->target.signals;

		choose_nodes(bench, cpu_node);
		status = try_cores(bench, err);
		again = !status && revise(bench);
		if (!status && !again)
			status = survey(bench, cpu_node, err);
		pmemu_client_stop(bench->client, &bench->target.selector,
				  &bench->target, &already_gone);
	} while (again);
	return status;
}

int pmemu_trial_conduct(const void *input, void *result,
			struct pmemu_error *err)
{
	const struct pmemu_trial_order *order = input;
	struct bench bench = {
		.request = stand_in_for(order->request),
		.core_types = core_types_of(order->machine,
					    &order->request->selector),
		.trial = result,
	};
	int status;

	/* Then we remove our target even if the caller's whole group is killed. */
	setpgid(0, 0);
	bench.client = pmemu_client_open(err);
	if (!bench.client)
		return -1;
	pmemu_topology_read(&bench.survey.topology);
	status = try_until_sound(&bench, bench.trial->cpu_node, err);
	pmemu_client_close(bench.client);
	return status;
}
