// SPDX-License-Identifier: GPL-2.0
/* Fits `full` again and scores every model, with the module's own function. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/model_data.h"

#define GAIN_STEP PMEMU_RATIO(1, 50)
#define GAIN_LIMIT PMEMU_RATIO(20, 1)
/* How far the compiled gain may be from the fitted one. */
#define GAIN_TOLERANCE 0.02
/* Errors below this are mostly noise in the recordings. */
#define NOISE 0.02
#define NR_WORST 12

struct result {
	const struct workload *workload;
	double predicted;
};

static double slowdown(const struct dataset *data,
		       const struct pmemu_perf_run *run,
		       enum pmemu_model_id model,
		       const struct pmemu_model_fit *fit)
{
	const struct pmemu_device device = { .read_latency_ns =
						     REMOTE_LATENCY_NS };
	const struct pmemu_calibration calibration = {
		.dram_latency_ps = DRAM_LATENCY_NS * PS_PER_NS,
		.stall_per_miss_ps =
			(DRAM_LATENCY_NS - data->cpu->l3_miss_known_ns) *
			PS_PER_NS,
	};
	struct pmemu_delay delay;
	u64 ns = pmemu_model_trial_ns(fit, model, &run->counts, &device,
				      &calibration, &delay);

	return 1 + (double)ns * PS_PER_NS / run->counts.busy_ps;
}

static struct result predict(const struct dataset *data,
			     const struct workload *w,
			     enum pmemu_model_id model,
			     const struct pmemu_model_fit *fit)
{
	return (struct result){ w, slowdown(data, &w->run[model], model, fit) };
}

static double error_of(struct result result)
{
	return result.predicted / result.workload->slowdown - 1;
}

/*
 * The gain with the least summed error, on all workloads outside one group
 * (NULL for none). The absolute error lets no outlier pull harder than another
 * program; rounding its corner off keeps the minimum from resting on just one.
 */
static struct pmemu_model_fit fit_without(const struct dataset *data,
					  enum grouping by, const char *group)
{
	struct pmemu_model_fit trial = {}, best = {};
	double least = INFINITY;

	for (; trial.prefetch_gain <= GAIN_LIMIT;
	     trial.prefetch_gain += GAIN_STEP) {
		double loss = 0;
		size_t i;

		for (i = 0; i < data->count; i++) {
			const struct workload *w = &data->workloads[i];

			if (group && !strcmp(w->group[by], group))
				continue;
			loss += hypot(NOISE, error_of(predict(data, w,
							      PMEMU_MODEL_FULL,
							      &trial)));
		}
		if (loss < least) {
			least = loss;
			best = trial;
		}
	}
	return best;
}

static double gain_of(const struct pmemu_model_fit *fit)
{
	return (double)fit->prefetch_gain / PMEMU_RATIO_ONE;
}

static int worst_first(const void *a, const void *b)
{
	double x = fabs(error_of(*(const struct result *)a));
	double y = fabs(error_of(*(const struct result *)b));

	return (x < y) - (x > y);
}

/* Leaves the results sorted, and the line open. */
static void print_score(const char *model, const char *method,
			struct result *results, size_t count)
{
	double sum = 0, bias = 0;
	size_t i, close = 0;

	qsort(results, count, sizeof(*results), worst_first);
	for (i = 0; i < count; i++) {
		double error = error_of(results[i]);

		sum += fabs(error);
		bias += error;
		close += fabs(error) <= 0.1;
	}
	printf("%-7s %-18s %6.2f%% %6.1f%% %+6.1f%% %6.1f%% %5zu (%2.0f%%)",
	       model, method, 100 * sum / count,
	       100 * fabs(error_of(results[count / 2])), 100 * bias / count,
	       100 * fabs(error_of(results[0])), close, 100.0 * close / count);
}

static void score_compiled(const struct dataset *data,
			   enum pmemu_model_id model, const char *method,
			   struct result *results)
{
	size_t i;

	for (i = 0; i < data->count; i++)
		results[i] = predict(data, &data->workloads[i], model,
				     &pmemu_model_fit);
	print_score(pmemu_model_name(model), method, results, data->count);
	putchar('\n');
}

static void score_left_out(const struct dataset *data, enum grouping by,
			   const char *method, struct result *results)
{
	double low = INFINITY, high = 0;
	size_t i;

	for (i = 0; i < data->count; i++) {
		const struct workload *w = &data->workloads[i];
		struct pmemu_model_fit fit = fit_without(data, by,
							 w->group[by]);

		results[i] = predict(data, w, PMEMU_MODEL_FULL, &fit);
		low = fmin(low, gain_of(&fit));
		high = fmax(high, gain_of(&fit));
	}
	print_score("full", method, results, data->count);
	printf("   %.2f to %.2f\n", low, high);
}

static void print_worst(const struct result *results, size_t count)
{
	size_t i;

	printf("\n%-36s %8s %9s %7s\n", "Worst cases of full, left out",
	       "measured", "predicted", "error");
	for (i = 0; i < count && i < NR_WORST; i++)
		printf("%-36s %8.2f %9.2f %+6.1f%%\n",
		       results[i].workload->name, results[i].workload->slowdown,
		       results[i].predicted, 100 * error_of(results[i]));
}

/* Two programs as the phases of one: in a single epoch against one each. */
static double phase_effect(const struct dataset *data,
			   const struct pmemu_perf_run *a,
			   const struct pmemu_perf_run *b)
{
	const struct pmemu_model_fit *fit = &pmemu_model_fit;
	struct pmemu_perf_run both = *a;
	double apart = (slowdown(data, a, PMEMU_MODEL_FULL, fit) +
			slowdown(data, b, PMEMU_MODEL_FULL, fit)) /
		       2;
	int i;

	both.counts.cycles += b->counts.cycles;
	both.counts.busy_ps += b->counts.busy_ps;
	for (i = 0; i < PMEMU_NR_SIGNALS; i++)
		both.counts.signal[i] += b->counts.signal[i];
	return fabs(slowdown(data, &both, PMEMU_MODEL_FULL, fit) / apart - 1);
}

static void print_phase_effect(const struct dataset *data)
{
	double sum = 0, worst = 0;
	size_t i, j, pairs = 0;

	for (i = 0; i < data->count; i++)
		for (j = 0; j < i; j++, pairs++) {
			double effect = phase_effect(
				data, &data->workloads[i].run[PMEMU_MODEL_FULL],
				&data->workloads[j].run[PMEMU_MODEL_FULL]);

			sum += effect;
			worst = fmax(worst, effect);
		}
	if (pairs)
		printf("\nTwo programs in one epoch against one each, %zu pairs: full differs by %.1f%% on average, %.1f%% at most\n",
		       pairs, 100 * sum / pairs, 100 * worst);
}

static void print_scores(const struct dataset *data)
{
	struct result *results = calloc(data->count, sizeof(*results));

	if (!results)
		err(1, "cannot score");
	printf("%-7s %-18s %7s %7s %7s %7s %11s   %s\n", "model", "scored",
	       "mean", "median", "bias", "worst", "within 10%", "gains fitted");
	score_compiled(data, PMEMU_MODEL_QUARTZ, "nothing to fit", results);
	score_compiled(data, PMEMU_MODEL_STALLS, "nothing to fit", results);
	score_compiled(data, PMEMU_MODEL_FULL, "in sample", results);
	score_left_out(data, BY_SUITE, "suite left out", results);
	score_left_out(data, BY_FAMILY, "family left out", results);
	score_left_out(data, BY_PROGRAM, "program left out", results);
	print_worst(results, data->count);
	free(results);
}

int main(int argc, char **argv)
{
	struct pmemu_model_fit fit;
	struct dataset data;

	if (argc != 2)
		errx(2, "usage: bench-model DIRECTORY");
	data = dataset_load(argv[1]);
	if (!data.count) {
		printf("The models are not scored: there is no %s/*/*/local.txt. Set WORKLOADS; see Documentation/user/accuracy.md.\n",
		       argv[1]);
		return 0;
	}

	printf("The models on %zu programs recorded on real hardware, from %d ns to %d ns\n\n",
	       data.count, DRAM_LATENCY_NS, REMOTE_LATENCY_NS);
	fit = fit_without(&data, BY_PROGRAM, NULL);
	printf("prefetch gain: fitted %.2f, compiled %.2f\n\n", gain_of(&fit),
	       gain_of(&pmemu_model_fit));
	print_scores(&data);
	print_phase_effect(&data);
	free(data.workloads);

	if (fabs(gain_of(&fit) / gain_of(&pmemu_model_fit) - 1) >
	    GAIN_TOLERANCE)
		errx(1,
		     "the compiled gain is not the fitted one: set it to %.2f in arch/model.c",
		     gain_of(&fit));
	return 0;
}
