// SPDX-License-Identifier: GPL-2.0
/* Predicts from a run that `perf stat` recorded, on any machine. */
#include <errno.h>
#include <string.h>

#include "arch/unified.h"
#include "tools/lib/base/units.h"
#include "tools/pmemuctl/predict/perf_stat_event.h"
#include "tools/pmemuctl/predict/perf_stat_run.h"
#include "tools/pmemuctl/predict/predict.h"

/* An E-core's event counts from the miss in L2, and not from that in L3. */
#define E_CORE_MISS_KNOWN_NS 7

static int choose_model(const struct arguments *args, struct prediction *p,
			struct pmemu_error *err)
{
	u32 signals = pmemu_cpu_signals(p->cpu);

	p->model = args->model ?: PMEMU_MODEL_UNIFIED;
	if (!pmemu_unified_signals(signals, signals))
		return pmemu_fail(
			err, EOPNOTSUPP,
			"%s has the events of no model, so nothing can be predicted from it",
			p->cpu->name);
	if (p->model == PMEMU_MODEL_WEIGHTED &&
	    !args->overrides.stall_per_miss_ps &&
	    (signals & BIT(PMEMU_SIGNAL_L3_STALLS)))
		return pmemu_fail(
			err, EINVAL,
			"the default stall per miss of %s is that of its L3 stalls; give the L2 stall with --stall-per-miss, or leave out --model",
			p->cpu->name);
	return 0;
}

static int calibrate_from(const struct pmemu_overrides *given, u32 signals,
			  struct prediction *p, enum pmemu_core_type type,
			  struct pmemu_error *err)
{
	u32 known_ps = PS_PER_NS *
		       (!(signals & PMEMU_LOAD_STALL_SIGNALS) ? 0 :
			type == PMEMU_CORE_MAIN ? p->cpu->l3_miss_known_ns :
						  E_CORE_MISS_KNOWN_NS);
	u32 least_ps = given->dram_latency_ps / MAX_LATENCY_PER_STALL;

	p->stall_is_default = !given->stall_per_miss_ps;
	if (p->stall_is_default &&
	    given->dram_latency_ps <= known_ps + least_ps)
		return pmemu_fail(
			err, ERANGE,
			"%s takes %s just to find that a load misses L3; check --dram-latency, or give --stall-per-miss",
			p->cpu->name, pmemu_format_ps(known_ps).text);
	p->calibration[type] = (struct pmemu_calibration){
		.dram_latency_ps = given->dram_latency_ps,
		.stall_per_miss_ps = given->stall_per_miss_ps ?:
					     given->dram_latency_ps - known_ps,
		.parallelism_pct = given->parallelism_pct,
	};
	return 0;
}

static int add_recording(const struct pmemu_perf_stat *stat,
			 const struct pmemu_overrides *given,
			 struct prediction *p, struct pmemu_error *err)
{
	bool older_stalls = false;

	if (pmemu_perf_core_shares(stat, p->cpu, p->core_share, err))
		return -1;
	for (int type = 0; type < PMEMU_NR_CORE_TYPES; type++) {
		struct pmemu_perf_run run = {};

		if (!p->core_share[type])
			continue;
		if (pmemu_perf_run_get(stat, p->cpu, type, p->model, &run,
				       err) ||
		    calibrate_from(given, run.counts.signals, p, type, err))
			return -1;
		p->signals = (p->signals ?: ~0U) & run.counts.signals;
		prediction_add(p, type, run.counts, &p->calibration[type],
			       p->core_share[type]);
		p->mode = run.mode ?: p->mode;
		p->l3_hits_estimated |= run.l3_hits_estimated;
		older_stalls |= run.older_stalls;
		if (run.lacks)
			prediction_note(
				p,
				"%s was not counted, so those stalls are left out.",
				run.lacks);
	}
	if (p->l3_hits_estimated)
		prediction_note(
			p,
			"L3 hits were not counted, and are estimated as " PMEMU_L2_MISS_READS_EVENT
			" less L3 misses.");
	if (older_stalls)
		prediction_note(
			p,
			"CYCLE_ACTIVITY's stalls stand in for MEMORY_ACTIVITY's, which leave out uncached loads.");
	return 0;
}

/* Without L3 stalls the unified model goes by misses, which need the run's time. */
static bool suits_only_weighted(const struct pmemu_perf_stat *stat,
				const struct pmemu_cpu *cpu)
{
	return (pmemu_cpu_signals(cpu) & PMEMU_LOAD_STALL_SIGNALS) ==
		       PMEMU_SIGNAL(L2_STALLS) &&
	       (pmemu_perf_stat_is_of_cpus(stat) ||
		!(pmemu_perf_stat_clock(stat).mean ||
		  pmemu_perf_stat_cpu_seconds(stat)));
}

static int add_file(const struct arguments *args, struct prediction *p,
		    struct pmemu_error *err)
{
	const char *path = args->operands[0];
	bool is_stdin = !strcmp(path, "-");
	FILE *file = is_stdin ? stdin : fopen(path, "re");
	struct pmemu_perf_stat *stat;
	bool failed;

	if (!file)
		return pmemu_fail_errno(err, "cannot open %s", path);
	stat = pmemu_perf_stat_read(file, err);
	if (!is_stdin)
		fclose(file);
	if (stat && !args->model && suits_only_weighted(stat, p->cpu))
		p->model = PMEMU_MODEL_WEIGHTED;
	failed = !stat || add_recording(stat, &args->overrides, p, err);
	pmemu_perf_stat_free(stat);
	if (failed)
		return pmemu_error_prefix(
			err, "%s: ", is_stdin ? "standard input" : path);
	return 0;
}

int predict_from_file(const struct arguments *args, struct prediction *p,
		      struct pmemu_error *err)
{
	if (choose_model(args, p, err) || add_file(args, p, err))
		return -1;
	return prediction_print(stdout, p, args->json, err);
}
