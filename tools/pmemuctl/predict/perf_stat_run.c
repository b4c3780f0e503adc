// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/predict/perf_stat_run.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "arch/unified.h"
#include "tools/pmemuctl/predict/perf_stat_event.h"

#define PS_PER_SECOND 1000000000000ULL
/* How far multiplexing can put two counts of one run apart, in its cycles. */
#define MULTIPLEXING_SLACK 0.1
#define SLOWEST_CLOCK_HZ 1e8
#define FASTEST_CLOCK_HZ 1e10
/* CPUs that count fewer cycles than this were partly idle. */
#define BUSY_CLOCK_HZ 1e9
/* Starting any program misses the cache within this many. */
#define CYCLES_WITH_A_MISS 1e6
/* The share of its intervals in which an event may have had no counter. */
#define MAX_GAPS 0.02

/* Several instructions retire in a cycle, and AMD's stalls are a sum. */
#define ABOVE_CYCLES (PMEMU_SIGNAL(INSTRUCTIONS) | PMEMU_SIGNAL(MEMORY_STALLS))
#define OWN_EVENT_PREFIX "OFFCORE."

static const char *const suffixes[] = {
	[PMEMU_PERF_ALL] = "",
	[PMEMU_PERF_USER] = ":u",
	[PMEMU_PERF_KERNEL] = ":k",
};

/* The events of one model in one mode. Those that it ignores have no name. */
struct selection {
	struct pmemu_perf_source source;
	u32 signals;
	bool l3_hits_estimated;
	struct pmemu_perf_found cycles;
	struct pmemu_perf_found signal[PMEMU_NR_SIGNALS];
};

#define for_each_signal(selection, event)                             \
	for (event = (selection)->signal;                             \
	     event < (selection)->signal + PMEMU_NR_SIGNALS; event++) \
		if (event->name)

static bool counted(const struct pmemu_perf_found *event)
{
	return event->count.state == PMEMU_PERF_COUNTED;
}

static struct selection select_events(const struct pmemu_perf_source *source,
				      u32 signals)
{
	struct selection s = { .source = *source,
			       .signals = signals,
			       .cycles = pmemu_perf_find_cycles(source) };
	struct pmemu_perf_found *hits = &s.signal[PMEMU_SIGNAL_L3_HITS];

	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		if (signals & BIT(i))
			s.signal[i] = pmemu_perf_find_signal(source, i);
	if (hits->name && !counted(hits)) {
		struct pmemu_perf_found reads =
			pmemu_perf_find(source, PMEMU_L2_MISS_READS_EVENT);

		s.l3_hits_estimated = counted(&reads);
		if (s.l3_hits_estimated)
			*hits = reads;
	}
	return s;
}

static unsigned int completeness(const struct selection *s)
{
	unsigned int sum = s->cycles.count.state;
	const struct pmemu_perf_found *event;

	for_each_signal(s, event)
		sum += event->count.state;
	return sum;
}

/* A miss or a line costs nanoseconds, not cycles, so their counts need the run's time. */
static u32 timed_signals(enum pmemu_model_id model, u32 signals)
{
	return model == PMEMU_MODEL_UNIFIED || model == PMEMU_MODEL_MISSES ?
		       signals & ~PMEMU_CYCLE_SIGNALS :
		       0;
}

static void describe_gap(const struct pmemu_perf_found *event,
			 enum pmemu_perf_mode mode, struct pmemu_error *err)
{
	static const char *const causes[] = {
		[PMEMU_PERF_UNREADABLE] = "has no whole number as its count",
		[PMEMU_PERF_NOT_SUPPORTED] =
			"is <not supported> (another CPU, or no PMU)",
		[PMEMU_PERF_NOT_COUNTED] =
			"is <not counted> (too short a run, or no free counter)",
	};

	if (event->count.state == PMEMU_PERF_ABSENT)
		pmemu_error_append(err, " %s%s is missing;", event->name,
				   suffixes[mode]);
	else if (!counted(event))
		pmemu_error_append(err, " %s (line %u) %s;", event->name,
				   event->count.line,
				   causes[event->count.state]);
}

static void advise_event(const struct pmemu_event *event, const char *pmu,
			 struct pmemu_error *err)
{
	const char *name;

	/* perf does not know the names that pmemu has made up. */
	if (!strncmp(event->name, OWN_EVENT_PREFIX, strlen(OWN_EVENT_PREFIX)))
		event = event->otherwise;
	name = event->name;
	for (; *name; name += *name == '+') {
		int length = (int)strcspn(name, "+");

		if (pmu)
			pmemu_error_append(err, ",%s/%.*s/", pmu, length, name);
		else
			pmemu_error_append(err, ",%.*s", length, name);
		name += length;
	}
	if (event->plus)
		advise_event(event->plus, pmu, err);
}

static int advise(const struct pmemu_cpu *cpu, enum pmemu_model_id model,
		  struct pmemu_error *err)
{
	u32 of_cpu = pmemu_cpu_signals(cpu);
	/* Not every perf has names for the hidden misses' events, which go as a whole. */
	u32 named = of_cpu & ~PMEMU_SIGNAL(INSTRUCTIONS);
	u32 signals = model == PMEMU_MODEL_UNIFIED ?
			      pmemu_unified_signals(of_cpu, named) :
			      pmemu_model_signals(model) & of_cpu;

	pmemu_error_append(err,
			   " record them with: perf stat -o FILE -e %scycles",
			   timed_signals(model, signals) ? "task-clock," : "");
	for (int type = 0; type < PMEMU_NR_CORE_TYPES && cpu->core[type];
	     type++)
		for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
			if (signals & BIT(i))
				advise_event(pmemu_cpu_event(cpu, type, i),
					     cpu->core[PMEMU_CORE_EFFICIENT] ?
						     pmemu_perf_pmu_names
							     [pmemu_perf_pmu_of(
								     type)] :
						     NULL,
					     err);
	return pmemu_error_append(err, " -- COMMAND");
}

static int check_complete(const struct selection *s, enum pmemu_model_id model,
			  struct pmemu_error *err)
{
	bool complete = counted(&s->cycles);
	const struct pmemu_perf_found *event;

	for_each_signal(s, event)
		complete &= counted(event);
	if (complete)
		return 0;

	pmemu_fail(err, ENODATA,
		   "the model %s lacks counts%s:", pmemu_model_name(model),
		   s->source.type == PMEMU_CORE_MAIN ? "" : " of the E-cores");
	if (!completeness(s))
		pmemu_error_append(
			err,
			" no line has one in perf stat's text, -x or -j form;");
	describe_gap(&s->cycles, s->source.mode, err);
	for_each_signal(s, event)
		describe_gap(event, s->source.mode, err);
	return advise(s->source.cpu, model, err);
}

static int check_parts(const struct pmemu_perf_found *event,
		       const struct pmemu_perf_found *cycles,
		       struct pmemu_error *err)
{
	unsigned int fewer = MIN(event->count.parts, cycles->count.parts);
	unsigned int more = MAX(event->count.parts, cycles->count.parts);

	if (!fewer || more - fewer <= more * MAX_GAPS)
		return 0;
	return pmemu_fail(
		err, EINVAL,
		"%s has counts for %u intervals or CPUs, and %s for %u; give the whole output, or leave out -I, -A and --per-*",
		event->name, event->count.parts, cycles->name,
		cycles->count.parts);
}

static int check_alive(const struct selection *s, struct pmemu_error *err)
{
	static const enum pmemu_signal needed[] = {
		PMEMU_SIGNAL_L3_MISSES,	    PMEMU_SIGNAL_L3_STALLS,
		PMEMU_SIGNAL_L2_STALLS,	    PMEMU_SIGNAL_L1_STALLS,
		PMEMU_SIGNAL_MEMORY_STALLS, PMEMU_SIGNAL_L3_MISS_CYCLES,
	};
	const struct pmemu_perf_count *cycles = &s->cycles.count;

	if (cycles->mean * cycles->running < CYCLES_WITH_A_MISS)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(needed); i++) {
		const struct pmemu_perf_found *event = &s->signal[needed[i]];

		if (event->name && !event->count.mean)
			return pmemu_fail(
				err, ENODATA,
				"%s (line %u) is 0 in %.0f cycles, so that counter is dead, as in some virtual machines; record on another machine, or with a --model that does without it",
				event->name, event->count.line, cycles->mean);
	}
	return 0;
}

/* A load that misses one cache has missed those before it. */
static int check_nested(const struct selection *s, enum pmemu_signal inner,
			enum pmemu_signal outer, struct pmemu_error *err)
{
	const struct pmemu_perf_found *part = &s->signal[inner],
				      *whole = &s->signal[outer];

	if (!part->name || !whole->name ||
	    part->count.mean - whole->count.mean <=
		    s->cycles.count.mean * MULTIPLEXING_SLACK)
		return 0;
	return pmemu_fail(
		err, EINVAL,
		"%s (line %u) is a part of %s (line %u), yet far larger; record all events in one run, or use --model stalls",
		part->name, part->count.line, whole->name, whole->count.line);
}

static int check_event(const struct pmemu_perf_found *event, double cycles,
		       struct pmemu_error *err)
{
	const struct pmemu_perf_count *count = &event->count;

	if (count->most - count->least > cycles * MULTIPLEXING_SLACK)
		return pmemu_fail(
			err, EINVAL,
			"%s is both %.0f and %.0f (from line %u); keep one run in each file",
			event->name, count->least, count->most, count->line);
	if (count->mean > cycles * (1 + MULTIPLEXING_SLACK))
		return pmemu_fail(
			err, EINVAL,
			"%s (line %u) is %.0f, more than the run's %.0f cycles; record all events in one run, long enough for multiplexing to even out",
			event->name, count->line, count->mean, cycles);
	return 0;
}

static int check_consistent(const struct selection *s, struct pmemu_error *err)
{
	const struct pmemu_perf_count *cycles = &s->cycles.count;
	bool all_repeat = cycles->copies > 1;
	const struct pmemu_perf_found *event;

	if (cycles->mean < 1)
		return pmemu_fail(
			err, EINVAL,
			"%s (line %u) is 0: nothing ran, or the counters do not count on that machine",
			s->cycles.name, cycles->line);
	/* Runs appended in the -x and -j forms may have no heading between. */
	for_each_signal(s, event)
		all_repeat &= event->count.copies > 1;
	if (all_repeat)
		return pmemu_fail(
			err, EINVAL,
			"every event is there more than once, as from several runs or cgroups; keep one in each file");
	for_each_signal(s, event)
		if (check_parts(event, &s->cycles, err) ||
		    (!(BIT(event - s->signal) & ABOVE_CYCLES) &&
		     check_event(event, cycles->mean, err)))
			return -1;
	if (check_alive(s, err) ||
	    check_nested(s, PMEMU_SIGNAL_L3_STALLS, PMEMU_SIGNAL_L2_STALLS,
			 err) ||
	    check_nested(s, PMEMU_SIGNAL_L2_STALLS, PMEMU_SIGNAL_L1_STALLS,
			 err))
		return -1;
	return check_event(&s->cycles, cycles->mean, err);
}

static void fill_run(const struct selection *s, struct pmemu_perf_run *run)
{
	u64 *signal = run->counts.signal;
	int i;

	*run = (struct pmemu_perf_run){
		.counts = { .cycles = PS_PER_SECOND,
			    .busy_ps = PS_PER_SECOND,
			    .signals = s->signals },
		.mode = s->source.mode,
		.l3_hits_estimated = s->l3_hits_estimated,
	};
	for (i = 0; i < PMEMU_NR_SIGNALS; i++) {
		signal[i] = s->signal[i].count.mean / s->cycles.count.mean *
				    PS_PER_SECOND +
			    0.5;
		run->older_stalls |= s->signal[i].is_older;
		run->lacks = run->lacks ?: s->signal[i].lacks;
	}
	if (s->l3_hits_estimated) {
		u64 reads = signal[PMEMU_SIGNAL_L3_HITS];
		u64 misses = signal[PMEMU_SIGNAL_L3_MISSES];

		signal[PMEMU_SIGNAL_L3_HITS] = reads > misses ? reads - misses :
								0;
	}
}

static int find_seconds(const struct pmemu_perf_stat *stat,
			const struct selection *s, double *seconds,
			struct pmemu_error *err)
{
	const struct pmemu_perf_found clock = {
		.name = "the clock",
		.count = pmemu_perf_stat_clock(stat),
	};
	double cycles = s->cycles.count.mean;

	*seconds = clock.count.mean ?: pmemu_perf_stat_cpu_seconds(stat);
	if (check_parts(&clock, &s->cycles, err))
		return -1;
	if (cycles < *seconds * SLOWEST_CLOCK_HZ ||
	    cycles > *seconds * FASTEST_CLOCK_HZ)
		return pmemu_fail(
			err, ENODATA,
			"a count of misses needs the run's CPU time, and the file has none that fits its cycles; add task-clock to the events of perf stat");
	if ((pmemu_perf_stat_is_of_cpus(stat) || s->cycles.count.of_cpus) &&
	    cycles < *seconds * BUSY_CLOCK_HZ)
		return pmemu_fail(
			err, ENODATA,
			"a count of misses needs the run's CPU time, and this one includes idle CPUs; record the command without -a and -C");
	return 0;
}

/* In the mode that has most of them. */
static struct selection select_best(struct pmemu_perf_source source,
				    u32 signals)
{
	struct selection best = select_events(&source, signals);

	while (++source.mode < PMEMU_PERF_NR_MODES) {
		struct selection s = select_events(&source, signals);

		if (completeness(&s) > completeness(&best))
			best = s;
	}
	return best;
}

/* Of those in @all that the file has. With too few, it is all that would serve. */
static u32 unified_signals(const struct selection *all)
{
	u32 of_cpu = pmemu_cpu_signals(all->source.cpu), usable = 0;
	const struct pmemu_perf_found *event;
	struct pmemu_error no_time;
	double seconds;

	for_each_signal(all, event)
		if (counted(event))
			usable |= BIT(event - all->signal);
	if (find_seconds(all->source.stat, all, &seconds, &no_time))
		usable &= PMEMU_CYCLE_SIGNALS;
	return pmemu_unified_signals(of_cpu, usable) ?:
		       pmemu_unified_rank(of_cpu, of_cpu, 0)
			       .signals[PMEMU_RANK_LOADS];
}

int pmemu_perf_run_get(const struct pmemu_perf_stat *stat,
		       const struct pmemu_cpu *cpu, enum pmemu_core_type type,
		       enum pmemu_model_id model, struct pmemu_perf_run *run,
		       struct pmemu_error *err)
{
	const struct pmemu_perf_source source = { stat, cpu, type,
						  PMEMU_PERF_ALL };
	u32 signals = pmemu_model_signals(model) & pmemu_cpu_signals(cpu);
	struct selection s;
	double seconds = 0;

	/* Any model does without store stalls. */
	if (model != PMEMU_MODEL_UNIFIED &&
	    pmemu_model_signals(model) & ~signals & ~PMEMU_SIGNAL(STORE_STALLS))
		return pmemu_fail(
			err, EOPNOTSUPP,
			"%s has no events for the model %s; leave out --model",
			cpu->name, pmemu_model_name(model));

	s = select_best(source, signals);
	if (model == PMEMU_MODEL_UNIFIED)
		s = select_events(&s.source, unified_signals(&s));
	signals = timed_signals(model, s.signals);
	if (check_complete(&s, model, err) || check_consistent(&s, err) ||
	    (signals && find_seconds(stat, &s, &seconds, err)))
		return -1;
	fill_run(&s, run);
	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		if (signals & BIT(i))
			run->counts.signal[i] =
				s.signal[i].count.mean / seconds + 0.5;
	return 0;
}
