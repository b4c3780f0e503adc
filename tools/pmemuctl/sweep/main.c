// SPDX-License-Identifier: GPL-2.0
/* The course of a sweep: every check first, then the rounds, then the results. */
#include <malloc.h>
#include <stdlib.h>
#include <time.h>

#include "tools/lib/base/samples.h"
#include "tools/pmemuctl/cli/child.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/sweep/sweep.h"
#include "tools/pmemuctl/target/target.h"

/* Of a slot whose runs are stopped: some commands stop their own processes. */
#define MAX_TRIES 3

static int add_record(struct sweep *sweep, size_t point, const json_t *record,
		      struct pmemu_error *err)
{
	if (!record)
		return pmemu_fail(err, ENOMEM, "out of memory");
	sweep_count_record(sweep, point, record);
	return sweep_csv_add(sweep, record, err) ?:
		       sweep_json_add(sweep, record, err);
}

/* One file's failure costs the other nothing. */
static int save(struct sweep *sweep, struct pmemu_error *err)
{
	bool good = sweep->has_good_run;
	int status = sweep_file_save(&sweep->csv, good, err);

	return sweep_file_save(&sweep->json, good, err) ?: status;
}

/* A regular file is not touched until there is a run to put in it. */
static int begin_outputs(struct sweep *sweep, const json_t *resumed,
			 struct pmemu_error *err)
{
	const json_t *record;
	time_t now = time(NULL);
	struct tm utc;
	size_t i;

	strftime(sweep->started, sizeof(sweep->started), "%FT%TZ",
		 gmtime_r(&now, &utc));
	if (sweep_csv_begin(sweep, err) || sweep_json_begin(sweep, err))
		return -1;
	json_array_foreach(resumed, i, record)
		if (add_record(sweep, sweep_find_point(sweep, record), record,
			       err))
			return -1;
	if (sweep_json_update(sweep, 0, err) ||
	    sweep_file_check_room(&sweep->csv, err) ||
	    sweep_file_check_room(&sweep->json, err) ||
	    sweep_file_check_room(&sweep->plot, err))
		return -1;
	if (sweep->options->resume)
		complain("%zu of the %zu runs are done already", sweep->nr_good,
			 sweep_nr_slots(sweep));
	return 0;
}

static int begin(struct sweep *sweep, struct pmemu_error *err)
{
	json_t *resumed = NULL;
	int cpu, status;

	if (check_can_start(sweep->host, err) || sweep_lay_out(sweep, err) ||
	    sweep_choose_subject(sweep, &cpu, err) ||
	    sweep_identify(sweep, err) || sweep_open_files(sweep, err))
		return -1;
	if (sweep->options->resume) {
		resumed = sweep_resume(sweep, err);
		if (!resumed)
			return pmemu_error_prefix(err, "--resume: ");
	}
	status = sweep_prepare_points(sweep, cpu, resumed, err) ?:
			 begin_outputs(sweep, resumed, err);
	json_decref(resumed);
	/* Each command's exec has to drop a copy of our memory, and is timed. */
	malloc_trim(0);
	return status;
}

static int fill_slot(struct sweep *sweep, size_t point, u32 round,
		     struct pmemu_error *err)
{
	struct sweep_slot *slot = &sweep->points[point].slots[round - 1];

	for (int tries = 1; !slot->done && !sweep_interruption(); tries++) {
		struct sweep_run run = { .point = point, .round = round };
		json_t *record;
		bool failed;

		if (sweep_run(sweep, &run, err)) {
			sweep_show_run(sweep, NULL);
			return -1;
		}
		if (run.outcome != SWEEP_OK &&
		    run.outcome != SWEEP_INTERRUPTED &&
		    (!run.suspended || tries == MAX_TRIES)) {
			slot->done = true;
			sweep->nr_done++;
		}
		record = sweep_record(sweep, &run);
		failed = add_record(sweep, point, record, err) ||
			 save(sweep, err) ||
			 sweep_json_update(sweep, point, err);
		json_decref(record);
		/* Only now: a terminal can hold a write up for as long as it likes. */
		sweep_show_run(sweep, &run);
		if (failed)
			return -1;
	}
	return 0;
}

/* Each round starts a point later, so that no point is always first. */
static int run_rounds(struct sweep *sweep, struct pmemu_error *err)
{
	const size_t nr_resumed = sweep->nr_done;
	double start_ns = pmemu_now_ns();

	for (size_t i = 0; i < sweep_nr_slots(sweep) && !sweep_interruption();
	     i++) {
		size_t round = i / sweep->nr_points;
		size_t point = (i + round) % sweep->nr_points;
		size_t nr_ran = sweep->nr_done - nr_resumed;

		if (sweep->points[point].slots[round].done)
			continue;
		sweep_show_progress(
			sweep, point,
			nr_ran ? (pmemu_now_ns() - start_ns) / nr_ran : 0);
		if (fill_slot(sweep, point, round + 1, err))
			return -1;
	}
	return 0;
}

static bool is_finished(const struct sweep *sweep)
{
	return sweep->nr_done == sweep_nr_slots(sweep);
}

/* Earlier results give way only to a finished sweep with good, slowed runs. */
static int commit(struct sweep *sweep, struct sweep_file *file,
		  struct pmemu_error *err)
{
	return is_finished(sweep) && sweep->has_good_slowed_run ?
		       sweep_file_commit(file, err) :
		       0;
}

static bool conclude(struct sweep *sweep, bool broke_off)
{
	bool stdout_is_taken = sweep->csv.stream == stdout ||
			       sweep->json.stream == stdout ||
			       sweep->plot.stream == stdout;
	struct pmemu_error err;
	bool written;

	if (!sweep->nr_runs)
		return false;
	written = !sweep_json_end(sweep, &err) && !save(sweep, &err);
	if (!written && !broke_off)
		complain("%s", err.message);
	sweep_print_chart(stdout_is_taken ? stderr : stdout, sweep);
	if (broke_off || !written)
		return false;
	if (commit(sweep, &sweep->csv, &err) ||
	    commit(sweep, &sweep->json, &err) ||
	    (sweep->plot.name &&
	     (sweep_plot(sweep, &err) || commit(sweep, &sweep->plot, &err)))) {
		complain("%s", err.message);
		return false;
	}
	return true;
}

static int perform(struct sweep *sweep, struct pmemu_error *err)
{
	bool written;
	int status;

	if (begin(sweep, err))
		return -1;
	status = run_rounds(sweep, err);
	written = conclude(sweep, status);
	if (status)
		return -1;
	if (sweep->nr_good < sweep->nr_done && !sweep_interruption())
		complain(
			"%zu of the %zu runs failed or were degraded, and are left out of the medians",
			sweep->nr_done - sweep->nr_good, sweep->nr_done);
	if (sweep->nr_good == sweep_nr_slots(sweep))
		return written ? EXIT_SUCCESS : EXIT_FAILURE;
	if (sweep->csv.saved || sweep->json.saved)
		complain(
			"with --resume, the same command makes the missing runs");
	return EXIT_FAILURE;
}

int sweep_main(const struct pmemu_host *host, const struct arguments *args,
	       const struct sweep_options *options, struct pmemu_error *err)
{
	struct sweep sweep = {
		.host = host,
		.args = args,
		.options = options,
		.request = { .hold = true, .label = "sweep" },
		.remarks = json_object(),
	};
	int status = perform(&sweep, err);

	sweep_file_close(&sweep.csv);
	sweep_file_close(&sweep.json);
	sweep_file_close(&sweep.plot);
	json_decref(sweep.remarks);
	free(sweep.points->slots);
	free(sweep.identity.command);
	free(sweep.identity.options);
	free(sweep.identity.lists);
	if (!sweep_interruption())
		return status;
	if (status < 0)
		complain("%s", err->message);
	die_of(sweep_interruption());
	return EXIT_SIGNAL_BASE + sweep_interruption();
}
