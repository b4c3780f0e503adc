// SPDX-License-Identifier: GPL-2.0
/* Which run comes next, and when there have been enough. */
#include <stdlib.h>
#include <unistd.h>

#include "tools/lib/base/samples.h"
#include "tools/lib/base/text.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/sweep/sweep.h"

/* Of a slot whose runs are stopped: some commands stop their own processes. */
#define MAX_TRIES 3

void sweep_extend_case(struct sweep *sweep, size_t which, u32 rounds)
{
	if (rounds <= sweep->rounds[which])
		return;
	sweep->nr_slots += (rounds - sweep->rounds[which]) * sweep->nr_memories;
	sweep->rounds[which] = rounds;
}

/* Who gives a metric is not after the time. */
static bool is_precise(const struct sweep *sweep, size_t point)
{
	for (size_t i = !!sweep->options->nr_metrics;
	     i <= sweep->options->nr_metrics; i++) {
		const struct pmemu_statistics own =
			pmemu_tally_statistics(sweep_tally(sweep, point, i));

		if (!(own.margin <= sweep->options->precision * fabs(own.mean)))
			return false;
	}
	return true;
}

size_t sweep_count_imprecise(const struct sweep *sweep)
{
	size_t count = 0;

	for (size_t i = 0; sweep->options->precision && i < sweep->nr_points;
	     i++)
		count += !is_precise(sweep, i);
	return count;
}

/* All points of a case go on together. One that has only failed would never get there. */
static void extend_if_imprecise(struct sweep *sweep, size_t which, u32 round)
{
	if (round != sweep->rounds[which] || round >= sweep->options->max_runs)
		return;
	for (size_t i = which * sweep->nr_memories;
	     i < (which + 1) * sweep->nr_memories; i++)
		if (sweep_tally(sweep, i, SWEEP_TIME)->count &&
		    !is_precise(sweep, i))
			sweep_extend_case(sweep, which, round + 1);
}

/* Each round starts a memory later, so that none is always first. */
static size_t point_in_turn(const struct sweep *sweep, size_t turn, u32 round)
{
	return sweep_baseline_of(sweep, turn) +
	       (turn + round - 1) % sweep->nr_memories;
}

static bool is_missing(const struct sweep *sweep, size_t point, u32 round)
{
	return round <= sweep->rounds[sweep_case_of(sweep, point)] &&
	       !sweep_slot(sweep, point, round)->done;
}

/* Since this process began its runs. */
struct pace {
	double start_ns;
	size_t nr_runs;
};

static double ns_per_run(const struct pace *pace)
{
	return pace->nr_runs ?
		       (pmemu_now_ns() - pace->start_ns) / pace->nr_runs :
		       0;
}

static int keep(struct sweep *sweep, const struct sweep_run *run,
		bool is_last_try, struct pmemu_error *err)
{
	json_t *record = sweep_record(sweep, run);
	bool failed;

	if (run->outcome != PMEMU_OUTCOME_OK &&
	    run->outcome != PMEMU_OUTCOME_INTERRUPTED &&
	    (!run->suspended || is_last_try)) {
		sweep_slot(sweep, run->point, run->round)->done = true;
		sweep->nr_done++;
	}
	failed = sweep_journal_add(sweep, run->point, record, err) ||
		 sweep_journal_save(sweep, err) ||
		 sweep_json_update(sweep, run->point, err);
	json_decref(record);
	return failed ? -1 : 0;
}

static int take_run(struct sweep *sweep, size_t point, u32 round,
		    bool is_last_try, struct pace *pace,
		    struct pmemu_error *err)
{
	struct sweep_run run = { .point = point, .round = round };
	struct pmemu_error later;
	int status;

	sweep_show_progress(sweep, sweep_label(sweep, point).text,
			    ns_per_run(pace));
	status = sweep_run(sweep, &run, err);
	pace->nr_runs++;
	if (status) {
		sweep_show_run(sweep, NULL, 0);
	} else {
		status = round ? keep(sweep, &run, is_last_try, err) : 0;
		/* Only now: a terminal can hold a write up for as long as it likes. */
		sweep_show_run(sweep, &run, ns_per_run(pace));
	}
	return sweep_clean_up(sweep, point, status ? &later : err) ?: status;
}

static int fill_slot(struct sweep *sweep, size_t point, u32 round,
		     struct pace *pace, struct pmemu_error *err)
{
	for (u32 i = 0; !sweep->points[point].is_warm &&
			i < sweep->options->warmup && !sweep_interruption();
	     i++)
		if (take_run(sweep, point, 0, true, pace, err))
			return -1;
	sweep->points[point].is_warm = true;
	for (int tries = 1;
	     is_missing(sweep, point, round) && !sweep_interruption(); tries++)
		if (take_run(sweep, point, round, tries == MAX_TRIES, pace,
			     err))
			return -1;
	return 0;
}

static bool has_round(const struct sweep *sweep, u32 round)
{
	for (size_t i = 0; i < sweep->nr_cases; i++)
		if (round <= sweep->rounds[i])
			return true;
	return false;
}

int sweep_run_rounds(struct sweep *sweep, struct pmemu_error *err)
{
	struct pace pace = { .start_ns = pmemu_now_ns() };

	for (u32 round = 1; has_round(sweep, round); round++)
		for (size_t turn = 0; turn < sweep->nr_points; turn++) {
			size_t point = point_in_turn(sweep, turn, round);

			if (is_missing(sweep, point, round) &&
			    fill_slot(sweep, point, round, &pace, err))
				return -1;
			if (sweep_interruption())
				return 0;
			if ((turn + 1) % sweep->nr_memories == 0)
				extend_if_imprecise(sweep,
						    sweep_case_of(sweep, point),
						    round);
		}
	return 0;
}

static void put_words(FILE *out, const void *context)
{
	for (char *const *word = context; word && *word; word++)
		pmemu_print_word(out, *word);
}

static void list_command(const struct sweep *sweep, size_t point,
			 const char *before, const char *script)
{
	char **words = sweep_words(sweep, point, script);
	bool is_script = script || sweep->options->nr_commands;
	char *text = pmemu_bytes_of(put_words, words);

	pmemu_print_line(stdout, "%s: %s", before,
			 words && is_script ? words[2] :
			 text		    ?:
					      "");
	free(text);
	sweep_free_words(words);
}

static void list_run(const struct sweep *sweep, size_t point, const char *kind,
		     u32 number)
{
	struct pmemu_error before = {};

	pmemu_error_append(&before, "%s %u, %s", kind, number,
			   sweep_label(sweep, point).text);
	list_command(sweep, point, before.message, NULL);
	if (sweep->options->prepare)
		list_command(sweep, point, "  before", sweep->options->prepare);
	if (sweep->options->cleanup)
		list_command(sweep, point, "  after", sweep->options->cleanup);
}

void sweep_list_runs(const struct sweep *sweep)
{
	for (u32 round = 1; has_round(sweep, round); round++)
		for (size_t turn = 0; turn < sweep->nr_points; turn++) {
			size_t point = point_in_turn(sweep, turn, round);

			if (!is_missing(sweep, point, round))
				continue;
			for (u32 i = 0; !sweep->points[point].is_warm &&
					i < sweep->options->warmup;
			     i++)
				list_run(sweep, point, "warm-up", i + 1);
			sweep->points[point].is_warm = true;
			list_run(sweep, point, "round", round);
		}
	complain("%zu runs%s; none was made", sweep->nr_slots - sweep->nr_done,
		 sweep->options->precision ?
			 ", and more until the precision is reached" :
			 "");
}
