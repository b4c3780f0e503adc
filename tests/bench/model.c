// SPDX-License-Identifier: GPL-2.0
/* Fits `unified` again and scores every model, with the module's own function. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "arch/unified.h"
#include "tests/bench/model_data.h"

#define GAIN_STEP_PCT 10
#define NR_GAINS 150
#define NR_SLACKS 50
/* How far a compiled constant may be from the fitted one. */
#define TOLERANCE 0.05
/* Errors below this are mostly noise in the recordings. */
#define NOISE 0.02
#define NR_WORST 10

/* What the model is given. Any other number is a released model's id. */
enum {
	ALL_SIGNALS = PMEMU_MODEL_UNIFIED,
	FOUR_COUNTERS = PMEMU_NR_MODELS,
	LIKE_ZEN3,
	LIKE_ZEN4,
};

/* In percent: the greatest mean error, and the least share within 10%. 0 is none. */
struct target {
	double mean[NR_SLOW_MEMORIES], close;
};

struct result {
	const struct workload *workload;
	double error[NR_SLOW_MEMORIES];
};

static struct dataset data;
static struct result *results;
static int nr_missed;

static double slowdown(const struct pmemu_counts *counts,
		       enum pmemu_model_id model,
		       struct pmemu_constants constants, enum slow_memory slow)
{
	const struct pmemu_device device = { .read_latency_ns =
						     slow_latency_ns[slow] };
	const struct pmemu_calibration calibration = {
		.dram_latency_ps = DRAM_LATENCY_NS * PS_PER_NS,
		.stall_per_miss_ps =
			(DRAM_LATENCY_NS - data.cpu->l3_miss_known_ns) *
			PS_PER_NS,
		.constants = constants,
	};
	struct pmemu_delay delay;
	u64 ns = pmemu_model_delay_ns(model, counts, &device, &calibration,
				      &delay);

	return 1 + (double)ns * PS_PER_NS / counts->busy_ps;
}

static struct result predict(const struct workload *w, int given,
			     struct pmemu_constants constants)
{
	enum pmemu_model_id model = given < PMEMU_NR_MODELS ? given :
							      ALL_SIGNALS;
	struct pmemu_counts counts = given == LIKE_ZEN3 ? w->like_zen3 :
				     given == LIKE_ZEN4 ? w->like_zen4 :
							  w->counts[model];
	struct result result = { .workload = w };

	if (given == FOUR_COUNTERS) {
		counts.signals &= ~PMEMU_SIGNAL(L2_STALLS);
		counts.signal[PMEMU_SIGNAL_L2_STALLS] = 0;
	}
	for (int slow = 0; slow < NR_SLOW_MEMORIES; slow++)
		result.error[slow] = slowdown(&counts, model, constants, slow) /
					     w->slowdown[slow] -
				     1;
	return result;
}

static struct pmemu_constants candidate(int number)
{
	return (struct pmemu_constants){
		.late_gain_pct = (1 + number / NR_SLACKS) * GAIN_STEP_PCT,
		.late_slack_ns = number % NR_SLACKS,
	};
}

/*
 * The absolute error lets no outlier pull harder than another program; rounding its
 * corner off keeps the minimum from resting on just one.
 */
static double loss_of(int number, size_t workload)
{
	static double *losses;
	double *loss;

	losses = losses ?:
			  calloc(NR_GAINS * NR_SLACKS * data.count,
				 sizeof(*losses));
	if (!losses)
		err(1, "cannot fit");
	loss = &losses[number * data.count + workload];
	if (!*loss) {
		struct result result = predict(&data.workloads[workload],
					       ALL_SIGNALS, candidate(number));

		for (int slow = 0; slow < NR_SLOW_MEMORIES; slow++)
			*loss += hypot(NOISE, result.error[slow]);
	}
	return *loss;
}

/* On both latencies, and all workloads outside one group (NULL for none). */
static struct pmemu_constants fit_without(enum grouping by, const char *group)
{
	double least = INFINITY;
	int best = 0;

	for (int number = 0; number < NR_GAINS * NR_SLACKS; number++) {
		double loss = 0;

		for (size_t i = 0; i < data.count; i++)
			if (!group ||
			    strcmp(data.workloads[i].group[by], group))
				loss += loss_of(number, i);
		if (loss < least) {
			least = loss;
			best = number;
		}
	}
	return candidate(best);
}

static void print_score(const char *model, const char *method,
			struct target target)
{
	bool missed = false;

	printf("| %s | %s |", model, method);
	for (int slow = 0; slow < NR_SLOW_MEMORIES; slow++) {
		double sum = 0, worst = 0;
		size_t close = 0;

		for (size_t i = 0; i < data.count; i++) {
			double error = 100 * fabs(results[i].error[slow]);

			sum += error;
			worst = fmax(worst, error);
			close += error <= 10;
		}
		printf(" %.2f%% | %zu | %.0f%% |", sum / data.count, close,
		       worst);
		missed |= sum / data.count > target.mean[slow] ||
			  100.0 * close / data.count < target.close;
	}
	nr_missed += *target.mean && missed;
	printf(" %s |\n", !*target.mean ? "" : missed ? "MISSED" : "met");
}

static void score(int given, const char *model, const char *method,
		  struct target target)
{
	for (size_t i = 0; i < data.count; i++)
		results[i] = predict(&data.workloads[i], given,
				     (struct pmemu_constants){});
	print_score(model, method, target);
}

static void score_left_out(int given, const char *model, enum grouping by,
			   struct target target)
{
	for (size_t i = 0; i < data.count; i++) {
		const struct workload *w = &data.workloads[i];

		results[i] = predict(w, given, fit_without(by, w->group[by]));
	}
	print_score(model,
		    by == BY_SUITE ? "suite left out" : "family left out",
		    target);
}

static void print_scores(void)
{
	const struct target none = {};

	puts("| model | scored | 140 ns: mean | within 10% | worst | 190 ns: mean | within 10% | worst | target |\n"
	     "|---|---|--:|--:|--:|--:|--:|--:|---|");
	for (int model = PMEMU_MODEL_STALLS; model < PMEMU_NR_MODELS; model++)
		score(model, pmemu_model_name(model), "as compiled", none);
	score(LIKE_ZEN3, "unified, Zen 3's signals", "nothing to fit", none);
	score(LIKE_ZEN4, "unified, Zen 4's signals", "nothing to fit",
	      (struct target){ { 4, 7.5 }, 0 });
	score_left_out(FOUR_COUNTERS, "unified, no L2 stalls", BY_FAMILY, none);
	score_left_out(ALL_SIGNALS, "unified", BY_SUITE, none);
	score_left_out(ALL_SIGNALS, "unified", BY_FAMILY,
		       (struct target){ { 3, 5 }, 90 });
}

static int worst_first(const void *a, const void *b)
{
	double x = fabs(((const struct result *)a)->error[AT_190_NS]);
	double y = fabs(((const struct result *)b)->error[AT_190_NS]);

	return (x < y) - (x > y);
}

static void print_worst(void)
{
	qsort(results, data.count, sizeof(*results), worst_first);
	printf("\n%-36s %8s %7s\n", "The last row's worst at 190 ns",
	       "measured", "error");
	for (size_t i = 0; i < data.count && i < NR_WORST; i++)
		printf("%-36s %8.2f %+6.1f%%\n", results[i].workload->name,
		       results[i].workload->slowdown[AT_190_NS],
		       100 * results[i].error[AT_190_NS]);
}

static double at_190_ns(const struct pmemu_counts *counts)
{
	return slowdown(counts, PMEMU_MODEL_UNIFIED, (struct pmemu_constants){},
			AT_190_NS);
}

/* Two programs as the phases of one: in a single epoch against one each. */
static double phase_effect(const struct pmemu_counts *a,
			   const struct pmemu_counts *b)
{
	struct pmemu_counts both = *a;

	both.cycles += b->cycles;
	both.busy_ps += b->busy_ps;
	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		both.signal[i] += b->signal[i];
	return fabs(2 * at_190_ns(&both) / (at_190_ns(a) + at_190_ns(b)) - 1);
}

static void print_phase_effect(void)
{
	double sum = 0, worst = 0;
	size_t pairs = 0;

	for (size_t i = 0; i < data.count; i++)
		for (size_t j = 0; j < i; j++, pairs++) {
			double effect = phase_effect(
				&data.workloads[i].counts[ALL_SIGNALS],
				&data.workloads[j].counts[ALL_SIGNALS]);

			sum += effect;
			worst = fmax(worst, effect);
		}
	if (pairs)
		printf("\nTwo programs in one epoch against one each, %zu pairs: unified differs by %.1f%% on average, %.1f%% at most\n",
		       pairs, 100 * sum / pairs, 100 * worst);
}

static void check_constant(const char *name, u32 compiled, u32 fitted)
{
	printf("%s: fitted %u, compiled %u\n", name, fitted, compiled);
	if (fabs((double)fitted / compiled - 1) > TOLERANCE)
		errx(1, "set %s to %u in arch/unified.c", name, fitted);
}

int main(int argc, char **argv)
{
	const struct pmemu_constants compiled =
		pmemu_unified_constants((struct pmemu_constants){});
	struct pmemu_constants fitted;

	if (argc != 2)
		errx(2, "usage: bench-model DIRECTORY");
	data = dataset_load(argv[1]);
	if (!data.count) {
		printf("The models are not scored: there is no %s/*/*/local.txt. Set WORKLOADS; see Documentation/user/accuracy.md.\n",
		       argv[1]);
		return 0;
	}
	results = calloc(data.count, sizeof(*results));
	if (!results)
		err(1, "cannot score");

	printf("The models on %zu programs recorded on real hardware at %d ns\n\n",
	       data.count, DRAM_LATENCY_NS);
	print_scores();
	print_worst();
	print_phase_effect();
	fitted = fit_without(BY_FAMILY, NULL);
	check_constant("LATE_GAIN_PCT", compiled.late_gain_pct,
		       fitted.late_gain_pct);
	check_constant("LATE_SLACK_NS", compiled.late_slack_ns,
		       fitted.late_slack_ns);
	return !!nr_missed;
}
