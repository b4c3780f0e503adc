// SPDX-License-Identifier: GPL-2.0
/* Sums a prediction's parts, and prints it. */
#include <stdarg.h>

#include "arch/unified.h"
#include "tools/lib/base/json.h"
#include "tools/lib/base/units.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/predict/predict.h"

static const struct {
	const char *name;
	/* Any one of these signals allows it. */
	u32 signals;
} terms[PMEMU_NR_TERMS] = {
	[PMEMU_TERM_LOADS] = { "loads", ~0U },
	[PMEMU_TERM_STORES] = { "stores", PMEMU_SIGNAL(STORE_STALLS) },
	[PMEMU_TERM_PREFETCHES] = { "prefetches", PMEMU_SIGNAL(L1_STALLS) },
	[PMEMU_TERM_IN_FLIGHT] = { "in_flight", PMEMU_LINE_SIGNALS },
};

static const char *const mode_names[PMEMU_PERF_NR_MODES] = {
	[PMEMU_PERF_ALL] = "all",
	[PMEMU_PERF_USER] = "user",
	[PMEMU_PERF_KERNEL] = "kernel",
};

void prediction_add(struct prediction *p, enum pmemu_core_type type,
		    struct pmemu_counts counts,
		    const struct pmemu_calibration *calibration, double share)
{
	struct pmemu_delay delay;

	if (!counts.busy_ps || !counts.cycles)
		return;
	pmemu_core_describe(p->cpu->core[type], &counts);
	pmemu_model_delay_ns(p->model, &counts, &p->device, calibration,
			     &delay);
	for (int term = 0; term < PMEMU_NR_TERMS; term++)
		p->added[term] += share * delay.term_ps[term] / counts.busy_ps;
}

double prediction_slowdown(const struct prediction *p)
{
	double slowdown = 1;

	for (int term = 0; term < PMEMU_NR_TERMS; term++)
		slowdown += p->added[term];
	return slowdown;
}

void prediction_note(struct prediction *p, const char *format, ...)
{
	struct pmemu_remarks *notes = &p->notes;
	va_list args;

	if (notes->count == ARRAY_SIZE(notes->text))
		return;
	va_start(args, format);
	vsnprintf(notes->text[notes->count++], sizeof(*notes->text), format,
		  args);
	va_end(args);
}

static double share_of(const struct prediction *p, enum pmemu_term term)
{
	double added = prediction_slowdown(p) - 1;

	return added > 0 ? p->added[term] / added : 0;
}

static bool is_counted(const struct prediction *p, enum pmemu_term term)
{
	return p->signals & pmemu_model_signals(p->model) & terms[term].signals;
}

static double in_ns(u32 ps)
{
	return (double)ps / PS_PER_NS;
}

/* The P-cores', unless nothing ran there. */
static const struct pmemu_calibration *first_calibration(
	const struct prediction *p)
{
	return &p->calibration[p->core_share[PMEMU_CORE_MAIN] > 0 ?
				       PMEMU_CORE_MAIN :
				       PMEMU_CORE_EFFICIENT];
}

static const char *origin_name(const struct prediction *p)
{
	return pmemu_origin_name(pmemu_model_origin(
		p->model, first_calibration(p), p->cpu->has_published_fit));
}

static json_t *e_cores_json(const struct prediction *p)
{
	const struct pmemu_calibration *own =
		&p->calibration[PMEMU_CORE_EFFICIENT];

	if (!p->core_share[PMEMU_CORE_EFFICIENT])
		return json_null();
	/* clang-format off */
	return json_pack("{sf sf sf}",
		"time_share", p->core_share[PMEMU_CORE_EFFICIENT],
		"dram_latency_ns", in_ns(own->dram_latency_ps),
		"stall_per_miss_ns", in_ns(own->stall_per_miss_ps));
	/* clang-format on */
}

static void put_command(json_t **json, const struct prediction *p)
{
	pmemu_json_put(json, "command", pmemu_json_words(p->command));
	pmemu_json_put(json, "cpu_time_s", json_real(p->cpu_seconds));
	pmemu_json_put(json, "elapsed_s", json_real(p->elapsed_seconds));
	pmemu_json_put(json, "far_share",
		       p->far_share < 0 ? json_null() :
					  json_real(p->far_share));
	pmemu_json_put(json, "degraded", pmemu_json_text(p->degraded.message));
}

static json_t *prediction_json(const struct prediction *p)
{
	const struct pmemu_calibration *first = first_calibration(p);
	json_t *by_term = json_object(), *notes = json_array(), *json;

	for (int term = 0; term < PMEMU_NR_TERMS; term++)
		pmemu_json_put(&by_term, terms[term].name,
			       json_pack("{sf sf sb}", "added", p->added[term],
					 "share", share_of(p, term), "counted",
					 is_counted(p, term)));
	for (size_t i = 0; i < p->notes.count; i++)
		pmemu_json_append(&notes, pmemu_json_text(p->notes.text[i]));
	/* clang-format off */
	json = json_pack("{sf so ss sb ss ss sI sf sf ss sb so so}",
		"slowdown", prediction_slowdown(p),
		"terms", by_term,
		"model", pmemu_model_name(p->model),
		"coarse", pmemu_model_is_coarse(p->signals),
		"constants", origin_name(p),
		"cpu", p->cpu->name,
		"read_latency_ns", (json_int_t)p->device.read_latency_ns,
		"dram_latency_ns", in_ns(first->dram_latency_ps),
		"stall_per_miss_ns", in_ns(first->stall_per_miss_ps),
		"counted_mode", mode_names[p->mode],
		"l3_hits_estimated", p->l3_hits_estimated,
		"e_cores", e_cores_json(p),
		"notes", notes);
	/* clang-format on */
	if (p->command)
		put_command(&json, p);
	return json;
}

static void print_calibration(FILE *out, const struct prediction *p,
			      enum pmemu_core_type type)
{
	fputs(p->cpu->name, out);
	if (p->core_share[PMEMU_CORE_EFFICIENT] > 0)
		fprintf(out, ", %.0f%% of the time on %c-cores",
			100 * p->core_share[type],
			type == PMEMU_CORE_MAIN ? 'P' : 'E');
	fprintf(out, ": DRAM %s, stall per miss %s%s\n",
		pmemu_format_ps(p->calibration[type].dram_latency_ps).text,
		pmemu_format_ps(p->calibration[type].stall_per_miss_ps).text,
		p->stall_is_default ? " (default)" : "");
}

static void print_text(FILE *out, const struct prediction *p)
{
	fprintf(out, "slowdown %.3f at %s, by the model %s with %s constants\n",
		prediction_slowdown(p),
		pmemu_format_ns(p->device.read_latency_ns).text,
		pmemu_model_name(p->model), origin_name(p));
	for (int term = 0; term < PMEMU_NR_TERMS; term++)
		if (is_counted(p, term))
			fprintf(out, "  %-11s %+.3f %4.0f%%\n",
				terms[term].name, p->added[term],
				100 * share_of(p, term));
	for (int type = 0; type < PMEMU_NR_CORE_TYPES; type++)
		if (p->core_share[type] > 0)
			print_calibration(out, p, type);
	if (p->command)
		fprintf(out,
			"CPU time, summed over threads, would grow from %.4g s to %.4g s. The run took %.4g s.\n",
			p->cpu_seconds, p->cpu_seconds * prediction_slowdown(p),
			p->elapsed_seconds);
	for (size_t i = 0; i < p->notes.count; i++)
		fprintf(out, "%s\n", p->notes.text[i]);
}

static void note_missing_terms(struct prediction *p)
{
	u32 of_cpu = pmemu_cpu_signals(p->cpu);
	u32 lacking = pmemu_unified_signals(of_cpu, of_cpu) & ~p->signals &
		      pmemu_model_signals(p->model);

	if (lacking & PMEMU_SIGNAL(STORE_STALLS))
		prediction_note(
			p,
			"Stalls on stores were not counted, and are left out.");
	if (p->model != PMEMU_MODEL_UNIFIED)
		return;
	if (lacking & PMEMU_SIGNAL(L1_STALLS))
		prediction_note(
			p,
			"Stalls on L1 misses were not counted, so late prefetches are left out.");
	if (!(p->signals & PMEMU_LINE_SIGNALS))
		prediction_note(
			p,
			"No lines were counted, so a stream that DRAM keeps up with is not slowed.");
}

int prediction_print(FILE *out, const struct prediction *p, bool json,
		     struct pmemu_error *err)
{
	struct prediction noted = *p;

	if (pmemu_model_is_coarse(p->signals))
		prediction_note(
			&noted,
			"The model is coarse: it counts misses, and takes %g to be in flight at once.",
			pmemu_parallelism(first_calibration(p)));
	note_missing_terms(&noted);
	if (p->mode != PMEMU_PERF_ALL)
		prediction_note(&noted, "Only stalls in %s mode were counted.",
				mode_names[p->mode]);
	if (json)
		return print_json(out, prediction_json(&noted), err);
	print_text(out, &noted);
	return 0;
}
