// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/trial/tune.h"

#include "tools/lib/base/units.h"
#include "tools/lib/device/device.h"
#include "tools/lib/device/setting.h"

bool pmemu_trial_serves_both(const struct pmemu_device *a,
			     const struct pmemu_device *b)
{
	return pmemu_device_settings(a) == pmemu_device_settings(b) &&
	       a->optional == b->optional && pmemu_device_same_memory(a, b) &&
	       !strcmp(a->second_tier, b->second_tier) &&
	       (a->write_latency_ns > a->read_latency_ns) ==
		       (b->write_latency_ns > b->read_latency_ns);
}

static void announce(const struct pmemu_calibrator *calibrator,
		     const struct pmemu_trial *trial)
{
	char text[PMEMU_REASON_SIZE];

	for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++) {
		if (!trial->findings[signal].flaw)
			continue;
		pmemu_trial_describe(calibrator->host, trial, signal, text,
				     sizeof(text));
		calibrator->notify("not using a counter: %s", text);
	}
}

int pmemu_trial_before_start(const struct pmemu_calibrator *calibrator,
			     u32 cpu_node, struct pmemu_target_info *request,
			     struct pmemu_trial *trial, struct pmemu_error *err)
{
	if (pmemu_trial_run(calibrator->host, request, cpu_node, trial, err))
		return -1;
	announce(calibrator, trial);
	pmemu_trial_apply(trial, &request->tuning);
	return 0;
}

/* Other programs can lengthen a miss by any amount. Nothing halves one. */
static int check_given_stall(const struct pmemu_trial *trial, u64 given_ps,
			     struct pmemu_error *err)
{
	const struct pmemu_loop_counts *chase =
		&trial->evidence[PMEMU_CORE_MAIN].loop[PMEMU_LOOP_CHASE];
	u64 counted_ps;

	/* Quartz's model, and one that goes by misses, do not use the figure. */
	if (!given_ps || !chase->steps ||
	    !(trial->signals & PMEMU_LOAD_STALL_SIGNALS) ||
	    trial->model == PMEMU_MODEL_QUARTZ)
		return 0;
	counted_ps = chase->load_stall_ns * PS_PER_NS / chase->steps;
	if (given_ps <= 2 * counted_ps)
		return 0;
	return pmemu_fail(
		err, EDOM,
		"the stall per miss is given as %s, but a pointer chase counted %s, so every delay would be too short; leave the figure out to have it measured",
		pmemu_format_ps(given_ps).text,
		pmemu_format_ps(counted_ps).text);
}

int pmemu_trial_calibrate(const struct pmemu_calibrator *calibrator,
			  const struct pmemu_trial *trial,
			  const struct pmemu_overrides *overrides,
			  struct pmemu_tuning *tuning, struct pmemu_error *err)
{
	struct pmemu_calibrator informed = *calibrator;

	informed.broken_signals = tuning->broken_signals |
				  trial->broken_signals;
	/* With its stalls broken, the model needs no more than that of misses. */
	if (trial->broken_signals & PMEMU_LOAD_STALL_SIGNALS &&
	    !(trial->signals & PMEMU_LOAD_STALL_SIGNALS))
		informed.model = PMEMU_MODEL_MISSES;
	if (pmemu_calibration_obtain(&informed, trial->cpu_node, overrides,
				     tuning, err))
		return -1;
	/* The chase got none of the memory that the figure is for. */
	if (tuning->device.has_slow_node &&
	    !trial->evidence[PMEMU_CORE_MAIN].remote)
		return 0;
	return check_given_stall(trial, overrides->stall_per_miss_ps, err);
}

/* A reply does not say whether its model was asked for by name. */
static int try_beside(const struct pmemu_calibrator *calibrator, u32 cpu_node,
		      struct pmemu_target_info *request,
		      struct pmemu_trial *trial, struct pmemu_error *err)
{
	enum pmemu_model_id model = request->model;

	request->model = PMEMU_MODEL_DEFAULT;
	if (!pmemu_trial_before_start(calibrator, cpu_node, request, trial,
				      err))
		return 0;
	if (err->code != EBUSY)
		return -1;
	request->model = model;
	return pmemu_trial_before_start(calibrator, cpu_node, request, trial,
					err);
}

/* Tries a running target's signals, and gives it and tuning the findings. */
static int try_running(const struct pmemu_calibrator *calibrator, int cpu_node,
		       struct pmemu_tuning *tuning,
		       struct pmemu_target_info *target,
		       struct pmemu_error *err)
{
	bool keeps_routes = cpu_node == PMEMU_ANY_NODE;
	struct pmemu_target_info request = *target;
	struct pmemu_trial trial;

	if (keeps_routes)
		cpu_node = pmemu_node_of_cpu(sched_getcpu());
	request.tuning = *tuning;
	if (try_beside(calibrator, cpu_node, &request, &trial, err))
		return -1;
	if (keeps_routes)
		request.tuning.nr_routes = 0;
	tuning->broken_signals = request.tuning.broken_signals;
	tuning->prefetch_gain_pct = request.tuning.prefetch_gain_pct;
	return pmemu_client_set(calibrator->host->client, &target->selector,
				&request.tuning, target, err);
}

int pmemu_trial_start(const struct pmemu_calibrator *calibrator,
		      const struct pmemu_trial *trial,
		      struct pmemu_target_info *request,
		      struct pmemu_target_info *reply, struct pmemu_error *err)
{
	struct pmemu_client *client = calibrator->host->client;
	struct pmemu_error ignored;

	if (pmemu_client_start(client, request, reply, err))
		return -1;
	if (!trial->held || !(reply->signals & ~trial->signals) ||
	    !try_running(calibrator, PMEMU_ANY_NODE, &request->tuning, reply,
			 err))
		return 0;
	pmemu_client_stop(client, &reply->selector, reply, &ignored);
	/* One that is held stays listed until a second stop. */
	if (request->hold)
		pmemu_client_stop(client, &reply->selector, reply, &ignored);
	return -1;
}

/*
 * The change comes first. Only the module knows which signals it needs, and the
 * counters may not hold those beside the target's old ones.
 */
int pmemu_trial_set(const struct pmemu_calibrator *calibrator, int cpu_node,
		    const struct pmemu_tuning *tuning,
		    struct pmemu_target_info *target, struct pmemu_error *err)
{
	struct pmemu_client *client = calibrator->host->client;
	const struct pmemu_target_info before = *target;
	struct pmemu_tuning changed = *tuning;
	struct pmemu_error ignored;

	changed.broken_signals |= before.tuning.broken_signals;
	changed.prefetch_gain_pct = before.tuning.prefetch_gain_pct;
	if (pmemu_client_set(client, &before.selector, &changed, target, err)) {
		if (err->code == EOPNOTSUPP && changed.broken_signals)
			pmemu_error_append(
				err, " (%s failed the trial at its start)",
				pmemu_signal_names(changed.broken_signals)
					.message);
		return -1;
	}
	if (cpu_node == PMEMU_ANY_NODE && !(target->signals & ~before.signals))
		return 0;
	if (!try_running(calibrator, cpu_node, &changed, target, err))
		return 0;
	pmemu_client_set(client, &before.selector, &before.tuning, target,
			 &ignored);
	return -1;
}
