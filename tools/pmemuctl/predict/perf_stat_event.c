// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/predict/perf_stat_event.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#define NEWER_STALLS "MEMORY_ACTIVITY."
#define OLDER_STALLS "CYCLE_ACTIVITY."
#define INTEL_CYCLES 0x3c
#define AMD_CYCLES 0x76
#define INSTRUCTIONS 0xc0
/* Shares of the CPU time. */
#define NEGLIGIBLE 0.01
#define NEARLY_ALL 0.95

static bool counted(struct pmemu_perf_count count)
{
	return count.state == PMEMU_PERF_COUNTED;
}

static struct pmemu_perf_count better(struct pmemu_perf_count first,
				      struct pmemu_perf_count second)
{
	return second.state > first.state ? second : first;
}

enum pmemu_perf_pmu pmemu_perf_pmu_of(enum pmemu_core_type type)
{
	return type == PMEMU_CORE_MAIN ? PMEMU_PERF_CPU_CORE :
					 PMEMU_PERF_CPU_ATOM;
}

/* perf leaves the PMU out of a name that only one type of core has. */
static struct pmemu_perf_count count_of(const struct pmemu_perf_source *source,
					struct pmemu_perf_event event)
{
	struct pmemu_perf_spelling plain = { .mode = source->mode };
	struct pmemu_perf_spelling own = { source->mode,
					   pmemu_perf_pmu_of(source->type) };

	return better(pmemu_perf_stat_count(source->stat, &event, own),
		      pmemu_perf_stat_count(source->stat, &event, plain));
}

/* It is as bad as the first part that was not counted. */
static struct pmemu_perf_count sum_of(struct pmemu_perf_count first,
				      struct pmemu_perf_count second)
{
	if (!counted(first))
		return first;
	second.mean += first.mean;
	second.least += first.least;
	second.most += first.most;
	return second;
}

struct pmemu_perf_found pmemu_perf_find(const struct pmemu_perf_source *source,
					const char *name)
{
	struct pmemu_perf_found sum = { .name = name };

	for (const char *rest = name; *rest; rest += *rest == '+') {
		int length = (int)strcspn(rest, "+");
		struct pmemu_perf_count count;
		char part[128];

		snprintf(part, sizeof(part), "%.*s", length, rest);
		count = count_of(source,
				 (struct pmemu_perf_event){ .name = part });
		sum.count = rest == name ? count : sum_of(sum.count, count);
		rest += length;
	}
	return sum;
}

static struct pmemu_perf_count count_event(
	const struct pmemu_perf_source *source, const struct pmemu_event *event)
{
	const struct pmemu_perf_event raw = { .config = event->config };
	struct pmemu_perf_count count =
		pmemu_perf_find(source, event->name).count;

	if (!counted(count) && !event->offcore)
		count = better(count, count_of(source, raw));
	if (!counted(count) && event->config == INSTRUCTIONS)
		count = better(count,
			       pmemu_perf_find(source, "instructions").count);
	return count;
}

struct pmemu_perf_found pmemu_perf_find_signal(
	const struct pmemu_perf_source *source, enum pmemu_signal signal)
{
	const struct pmemu_event *event = pmemu_cpu_event(source->cpu,
							  source->type, signal);
	struct pmemu_perf_found found = { .name = event->name };
	struct pmemu_perf_count older;
	const struct pmemu_event *plus = event->plus;
	char name[128];

	for (; event && !counted(found.count); event = event->otherwise)
		found.count = better(found.count, count_event(source, event));
	for (; plus; plus = plus->plus) {
		struct pmemu_perf_count more = count_event(source, plus);

		if (counted(more))
			found.count = sum_of(found.count, more);
		else
			found.lacks = plus->name;
	}
	if (counted(found.count) ||
	    strncmp(found.name, NEWER_STALLS, strlen(NEWER_STALLS)))
		return found;

	/* Intel describes the two alike, but that the older has uncached loads. */
	snprintf(name, sizeof(name), OLDER_STALLS "%s",
		 found.name + strlen(NEWER_STALLS));
	older = pmemu_perf_find(source, name).count;
	found.is_older = counted(older);
	if (found.is_older)
		found.count = older;
	return found;
}

static struct pmemu_perf_count count_cycles(
	const struct pmemu_perf_source *source, enum pmemu_perf_pmu pmu)
{
	const struct pmemu_perf_event events[] = {
		{ .name = "cycles" },
		{ .name = "cpu-cycles" },
		{ .name = "CPU_CLK_UNHALTED.THREAD" },
		{ .name = "CPU_CLK_UNHALTED.THREAD_P" },
		{ .name = "CPU_CLK_UNHALTED.CORE" },
		{ .name = "CPU_CLK_UNHALTED.CORE_P" },
		{ .name = "ls_not_halted_cyc" },
		{ .config = source->cpu->vendor == PMEMU_VENDOR_AMD ?
				    AMD_CYCLES :
				    INTEL_CYCLES },
	};
	const struct pmemu_perf_spelling spelling = { source->mode, pmu };
	struct pmemu_perf_count best = {};

	for (size_t i = 0; i < ARRAY_SIZE(events) && !counted(best); i++)
		best = better(best,
			      pmemu_perf_stat_count(source->stat, &events[i],
						    spelling));
	return best;
}

struct pmemu_perf_found pmemu_perf_find_cycles(
	const struct pmemu_perf_source *source)
{
	const enum pmemu_perf_mode modes[] = { PMEMU_PERF_ALL, source->mode };
	struct pmemu_perf_found found = { .name = "cycles" };
	struct pmemu_perf_source one = *source;

	for (size_t i = 0; i < ARRAY_SIZE(modes) && !counted(found.count);
	     i++) {
		one.mode = modes[i];
		found.count = better(found.count,
				     count_cycles(&one, PMEMU_PERF_PLAIN));
		found.count =
			better(count_cycles(&one, pmemu_perf_pmu_of(one.type)),
			       found.count);
	}
	return found;
}

static struct pmemu_perf_count cycles_in_any_mode(
	struct pmemu_perf_source source, enum pmemu_perf_pmu pmu)
{
	struct pmemu_perf_count best = {};

	for (; source.mode < PMEMU_PERF_NR_MODES && !counted(best);
	     source.mode++)
		best = better(best, count_cycles(&source, pmu));
	return best;
}

static bool has_stalls(struct pmemu_perf_source source,
		       enum pmemu_core_type type)
{
	source.type = type;
	if (!pmemu_cpu_event(source.cpu, type, PMEMU_SIGNAL_L3_STALLS))
		return false;
	for (; source.mode < PMEMU_PERF_NR_MODES; source.mode++)
		if (counted(pmemu_perf_find_signal(&source,
						   PMEMU_SIGNAL_L3_STALLS)
				    .count))
			return true;
	return false;
}

/* The cycles name no PMU, so the stalls must say which type of core it was. */
static int choose_one_type(const struct pmemu_perf_source *source,
			   double *share, struct pmemu_error *err)
{
	bool efficient = has_stalls(*source, PMEMU_CORE_EFFICIENT);

	if (efficient && has_stalls(*source, PMEMU_CORE_MAIN))
		return pmemu_fail(
			err, ENODATA,
			"both types of core stalled, and their cycles are not apart; record cpu_core/cycles/ and cpu_atom/cycles/, without --hybrid-merge");
	share[efficient ? PMEMU_CORE_EFFICIENT : PMEMU_CORE_MAIN] = 1;
	return 0;
}

/*
 * A program's count on one type of core is scaled up to its whole run, and the
 * share beside it is the time spent there. CPUs are counted all the time, and
 * there the cycles must do.
 */
static void weigh_pmus(const struct pmemu_perf_count *cycles, double *weight)
{
	bool always_running = true;
	double sum = 0;

	for (int pmu = PMEMU_PERF_CPU_CORE; pmu < PMEMU_PERF_NR_PMUS; pmu++)
		if (counted(cycles[pmu]))
			always_running &= !(cycles[pmu].running < 1);
	for (int pmu = PMEMU_PERF_CPU_CORE; pmu < PMEMU_PERF_NR_PMUS; pmu++) {
		weight[pmu] = always_running ? cycles[pmu].mean :
					       cycles[pmu].running;
		sum += weight[pmu];
	}
	for (int pmu = PMEMU_PERF_CPU_CORE; pmu < PMEMU_PERF_NR_PMUS; pmu++)
		weight[pmu] = weight[pmu] > sum * NEGLIGIBLE ?
				      weight[pmu] / sum :
				      0;
}

static int check_both_counted(const struct pmemu_perf_count *cycles,
			      enum pmemu_perf_pmu one,
			      enum pmemu_perf_pmu other,
			      struct pmemu_error *err)
{
	if (!counted(cycles[one]) || !(cycles[one].running < NEARLY_ALL) ||
	    cycles[other].state >= PMEMU_PERF_NOT_COUNTED)
		return 0;
	return pmemu_fail(
		err, ENODATA,
		"%s/cycles/ (line %u) covers only %.0f%% of the run, and %s/cycles/ has no count; record both types of core",
		pmemu_perf_pmu_names[one], cycles[one].line,
		100 * cycles[one].running, pmemu_perf_pmu_names[other]);
}

/* Where both are counted, each of a program's shares is below all of the time. */
static int check_shares(const struct pmemu_perf_count *cycles,
			struct pmemu_error *err)
{
	const struct pmemu_perf_count *core = &cycles[PMEMU_PERF_CPU_CORE];
	const struct pmemu_perf_count *atom = &cycles[PMEMU_PERF_CPU_ATOM];
	double less = MIN(core->running, atom->running);

	if (!counted(*core) || !counted(*atom))
		return 0;
	if (!isnan(core->running + atom->running) &&
	    (MAX(core->running, atom->running) < 1 || less >= NEARLY_ALL ||
	     less < 1 - NEARLY_ALL))
		return 0;
	return pmemu_fail(
		err, EINVAL,
		"lines %u and %u do not both give the share of the time on their type of core; give the output as perf wrote it",
		core->line, atom->line);
}

int pmemu_perf_core_shares(const struct pmemu_perf_stat *stat,
			   const struct pmemu_cpu *cpu,
			   double share[PMEMU_NR_CORE_TYPES],
			   struct pmemu_error *err)
{
	const struct pmemu_perf_source source = { .stat = stat, .cpu = cpu };
	struct pmemu_perf_count cycles[PMEMU_PERF_NR_PMUS];
	double weight[PMEMU_PERF_NR_PMUS], sum;

	memset(share, 0, PMEMU_NR_CORE_TYPES * sizeof(*share));
	for (int pmu = PMEMU_PERF_CPU_CORE; pmu < PMEMU_PERF_NR_PMUS; pmu++)
		cycles[pmu] = cycles_in_any_mode(source, pmu);
	if (check_shares(cycles, err))
		return -1;
	weigh_pmus(cycles, weight);
	if (weight[PMEMU_PERF_CPU_LOWPOWER] ||
	    (weight[PMEMU_PERF_CPU_ATOM] && !cpu->core[PMEMU_CORE_EFFICIENT]))
		return pmemu_fail(
			err, EINVAL,
			"the program ran on %s, for which %s has no events; check --cpu, or keep it to other cores with taskset",
			weight[PMEMU_PERF_CPU_LOWPOWER] ? "cpu_lowpower" :
							  "cpu_atom",
			cpu->name);
	sum = weight[PMEMU_PERF_CPU_CORE] + weight[PMEMU_PERF_CPU_ATOM];
	if (!sum)
		return choose_one_type(&source, share, err);
	if (check_both_counted(cycles, PMEMU_PERF_CPU_CORE, PMEMU_PERF_CPU_ATOM,
			       err) ||
	    check_both_counted(cycles, PMEMU_PERF_CPU_ATOM, PMEMU_PERF_CPU_CORE,
			       err))
		return -1;
	for (int type = 0; type < PMEMU_NR_CORE_TYPES; type++)
		share[type] = weight[pmemu_perf_pmu_of(type)] / sum;
	return 0;
}
