// SPDX-License-Identifier: GPL-2.0
/* The course of a sweep: every check first, then the rounds, then the results. */
#include <malloc.h>
#include <stdlib.h>
#include <time.h>

#include "tools/pmemuctl/cli/child.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/sweep/spool.h"
#include "tools/pmemuctl/target/target.h"

static int read_earlier(struct sweep *sweep, json_t **resumed,
			struct pmemu_error *err)
{
	bool is_anew = !sweep->options->resume;

	if (sweep_journal_open(sweep, err) ||
	    sweep_slurm_look(sweep, &is_anew, err))
		return -1;
	if (is_anew)
		return 0;
	*resumed = sweep_resume(sweep, err);
	return *resumed ? 0 : pmemu_error_prefix(err, "--resume: ");
}

static int begin(struct sweep *sweep, struct pmemu_error *err)
{
	json_t *resumed = NULL;
	int cpu = 0, status;

	if ((sweep->host && check_can_start(sweep->host, err)) ||
	    sweep_lay_out(sweep, err) ||
	    sweep_choose_subject(sweep, &cpu, err) ||
	    sweep_identify(sweep, err))
		return -1;
	if (sweep->options->dry_run && !sweep->options->resume)
		return 0;
	status = sweep_is_task() ?
			 sweep_spool_begin_task(sweep, &resumed, err) :
			 read_earlier(sweep, &resumed, err);
	if (!status && sweep->host)
		status = sweep_prepare_points(sweep, cpu, resumed, err);
	if (!status && !sweep_is_task())
		status = sweep_journal_begin(sweep, resumed, err);
	json_decref(resumed);
	/* Each command's exec has to drop a copy of our memory, and is timed. */
	malloc_trim(0);
	return status;
}

static int judge(const struct sweep *sweep, bool written)
{
	size_t imprecise = sweep_count_imprecise(sweep);

	if (sweep->nr_good < sweep->nr_done && !sweep_interruption())
		complain(
			"%zu of the %zu runs failed or were degraded, and are left out of the medians",
			sweep->nr_done - sweep->nr_good, sweep->nr_done);
	if (sweep->nr_good < sweep->nr_slots) {
		if (sweep->csv.saved || sweep->json.saved)
			complain(
				"with --resume, the same command makes the missing runs");
		return EXIT_FAILURE;
	}
	if (imprecise)
		complain(
			"%zu of the %zu points are less precise than %g%%; give --resume and a higher --max-runs",
			imprecise, sweep->nr_points,
			100 * sweep->options->precision);
	return written && !imprecise && !sweep->has_failed_cleanup ?
		       EXIT_SUCCESS :
		       EXIT_FAILURE;
}

static int perform(struct sweep *sweep, struct pmemu_error *err)
{
	bool written;
	int status;

	if (begin(sweep, err))
		return -1;
	if (sweep->options->dry_run) {
		sweep_list_runs(sweep);
		return EXIT_SUCCESS;
	}
	status = sweep->host ? sweep_run_rounds(sweep, err) :
			       sweep_slurm_run(sweep, err);
	if (sweep_is_task())
		return status;
	written = sweep_journal_end(sweep, status);
	return status ?: judge(sweep, written);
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
		.hosts = json_object(),
		.cpus = json_object(),
	};
	time_t now = time(NULL);
	struct tm utc;
	int status;

	strftime(sweep.started, sizeof(sweep.started), "%FT%TZ",
		 gmtime_r(&now, &utc));
	status = perform(&sweep, err);
	sweep_journal_close(&sweep);
	json_decref(sweep.remarks);
	json_decref(sweep.hosts);
	json_decref(sweep.cpus);
	json_decref(sweep.last_slowed);
	sweep_free_points(&sweep);
	sweep_free_identity(&sweep.identity);
	if (!sweep_interruption())
		return status;
	if (status < 0)
		complain("%s", err->message);
	die_of(sweep_interruption());
	return EXIT_SIGNAL_BASE + sweep_interruption();
}
