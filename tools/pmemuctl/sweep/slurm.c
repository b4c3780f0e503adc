// SPDX-License-Identifier: GPL-2.0
/*
 * Submits a sweep as a job array, and waits for it. Each task is this command line again.
 * Beside the tasks' files and logs, the spool has the script, and these:
 *
 *	job	what sbatch printed. While it is there, the spool may have runs to gather.
 *	anew	is there until the journal has a run of this sweep
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/lib/base/samples.h"
#include "tools/lib/base/text.h"
#include "tools/lib/base/text_file.h"
#include "tools/pmemuctl/cli/child.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/sweep/spool.h"

/* The controller serves a whole site, so it is asked ever less often. */
#define POLL_MIN_S 1
#define POLL_MAX_S 30
#define WAIT_PER_POLL 20
#define LOG_BYTES 65536

struct job {
	struct sweep_path folder;
	char id[32];
	/* Empty, unless sbatch names one. */
	char cluster[128];
};

static struct sweep_path in_spool(const struct job *job, const char *name)
{
	return sweep_spool_path(job->folder.text, "%s", name);
}

/* The folder is empty if there is no file to put it beside. */
static struct job find_job(const struct sweep *sweep)
{
	const char *path = *sweep->csv.path ? sweep->csv.path :
					      sweep->json.path;
	char text[sizeof(struct job) - sizeof(struct sweep_path)];
	struct job job = {};

	if (!*path)
		return job;
	snprintf(job.folder.text, sizeof(job.folder.text), "%s.slurm", path);
	pmemu_file_start(in_spool(&job, "job").text, text, sizeof(text));
	sscanf(text, "%31[0-9];%127[^\n]", job.id, job.cluster);
	return job;
}

int sweep_slurm_look(const struct sweep *sweep, bool *is_anew,
		     struct pmemu_error *err)
{
	const struct job job = find_job(sweep);

	if (sweep->options->slurm && !*job.folder.text)
		return pmemu_fail(
			err, EINVAL,
			"--slurm needs a plain file for its results, and not a terminal or a pipe");
	if (!*job.id)
		return 0;
	if (!sweep->options->slurm || !sweep->options->resume)
		return pmemu_fail(
			err, EBUSY,
			"job %s has runs for this file that are not gathered; give --slurm --resume, or 'scancel %s' and remove %s",
			job.id, job.id, job.folder.text);
	*is_anew = !access(in_spool(&job, "anew").text, F_OK);
	return 0;
}

/* Returns its exit status, or -1. */
static int call(char *const *argv, int out, struct pmemu_error *err)
{
	const int streams[] = { STDIN_FILENO, out, STDERR_FILENO };
	int exec_error, status = child_run(argv, streams, &exec_error, err);

	if (exec_error)
		return pmemu_fail(
			err, exec_error,
			"--slurm: cannot run %s: %s; run this on a login node of the cluster",
			*argv, strerror(exec_error));
	return status;
}

static char *cluster_option(const struct job *job, char option[160])
{
	snprintf(option, 160, "--clusters=%s", job->cluster);
	return *job->cluster ? option : NULL;
}

/* Returns 0, -1, or above 0 if the controller did not answer. */
static int list_live_tasks(const struct job *job, bool live[SWEEP_MAX_TASKS],
			   struct pmemu_error *err)
{
	static const char *const filters[] = {
		"SQUEUE_ACCOUNT",   "SQUEUE_LICENSES", "SQUEUE_NAMES",
		"SQUEUE_PARTITION", "SQUEUE_QOS",      "SQUEUE_STATES",
		"SQUEUE_USERS"
	};
	char cluster[160], line[128], id[sizeof(job->id)];
	/* By its id, a job that is forgotten would be an error like any other. */
	char *const argv[] = { "squeue",
			       "--me",
			       "--all",
			       "--array",
			       "--noheader",
			       "--format=%F %K",
			       cluster_option(job, cluster),
			       NULL };
	FILE *list = open_scratch(err);
	unsigned int task;
	int status;

	if (!list)
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++)
		unsetenv(filters[i]);
	status = call(argv, fileno(list), err);
	rewind(list);
	while (fgets(line, sizeof(line), list))
		if (sscanf(line, "%31s %u", id, &task) == 2 &&
		    !strcmp(id, job->id) && task < SWEEP_MAX_TASKS)
			live[task] = true;
	fclose(list);
	return status;
}

/* Returns how many tasks have not ended, or -1. */
static int gather_ended(struct sweep *sweep, const struct job *job,
			bool gathered[SWEEP_MAX_TASKS], struct pmemu_error *err)
{
	bool live[SWEEP_MAX_TASKS] = {};
	int count = 0, status = list_live_tasks(job, live, err);

	if (status)
		return status < 0 ? -1 : SWEEP_MAX_TASKS;
	for (size_t task = 0; task < SWEEP_MAX_TASKS; task++) {
		count += live[task];
		if (!live[task] && !gathered[task] &&
		    sweep_spool_gather(sweep, job->folder.text, task, err))
			return -1;
		gathered[task] |= !live[task];
		if (sweep->has_good_run && !live[task])
			unlink(in_spool(job, "anew").text);
	}
	return count;
}

/* Ctrl-C means the job. Any other signal leaves it running, as a lost terminal must. */
static void leave(const struct job *job)
{
	char cluster[160];
	char *const argv[] = { "scancel", (char *)job->id,
			       cluster_option(job, cluster), NULL };
	struct pmemu_error ignored;
	bool is_cancelled = sweep_interruption() == SIGINT &&
			    !call(argv, STDERR_FILENO, &ignored);

	complain(
		"job %s %s; with --resume, the same command gathers its runs and goes on",
		job->id, is_cancelled ? "is cancelled" : "goes on");
}

static int await(struct sweep *sweep, const struct job *job,
		 struct pmemu_error *err)
{
	const double start_ns = pmemu_now_ns();
	bool gathered[SWEEP_MAX_TASKS] = {};
	size_t before = sweep->nr_done, shown = SIZE_MAX;
	int count = 1;

	while (count > 0 && !sweep_interruption()) {
		double waited_ns = pmemu_now_ns() - start_ns;
		char what[64];

		count = gather_ended(sweep, job, gathered, err);
		snprintf(what, sizeof(what), "job %s", job->id);
		if (shown != sweep->nr_done)
			sweep_show_batch(
				sweep, what,
				sweep->nr_done > before ?
					waited_ns / (sweep->nr_done - before) :
					0);
		shown = sweep->nr_done;
		if (count > 0)
			sleep(MIN(MAX(waited_ns / 1e9 / WAIT_PER_POLL,
				      POLL_MIN_S),
				  POLL_MAX_S));
	}
	if (count > 0)
		leave(job);
	if (!count)
		unlink(in_spool(job, "job").text);
	return MIN(count, 0);
}

/* The defaults are in the script, so that options and SBATCH_ variables override them. */
static int write_script(const struct sweep *sweep, const struct job *job,
			struct pmemu_error *err)
{
	const struct sweep_path path = in_spool(job, "script");
	char self[PATH_MAX];
	FILE *out = realpath("/proc/self/exe", self) ? fopen(path.text, "we") :
						       NULL;

	if (!out)
		return pmemu_fail_errno(err, "cannot write %s", path.text);
	fputs("#!/bin/sh\n#SBATCH --job-name=pmemu-sweep --nodes=1 --exclusive --requeue --open-mode=append\nexport " SWEEP_SPOOL_VARIABLE
	      "=",
	      out);
	pmemu_print_quoted(out, job->folder.text);
	fputs("\nexec", out);
	pmemu_print_word(out, self);
	for (char *const *word = sweep->args->words; *word; word++)
		pmemu_print_word(out, *word);
	fputc('\n', out);
	return ferror(out) | fclose(out) ?
		       pmemu_fail_errno(err, "cannot write %s", path.text) :
		       0;
}

static void put_log_option(FILE *out, const void *folder)
{
	fputs("--output=", out);
	for (const char *c = folder; *c; c++)
		fprintf(out, *c == '%' ? "%%%c" : "%c", *c);
	fputs("/%a.log", out);
}

/* Its output goes straight to the spool, so that no death of ours can lose the job. */
static int call_sbatch(const struct sweep *sweep, const struct job *job,
		       int nr_tasks, struct pmemu_error *err)
{
	char *const *own = sweep->options->sbatch;
	const struct sweep_path script = in_spool(job, "script");
	char *log = pmemu_bytes_of(put_log_option, job->folder.text), array[32],
	     **argv;
	int out = open(in_spool(job, "job").text,
		       O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
	    status;
	size_t count = 0;

	while (own && own[count])
		count++;
	argv = calloc(count + 6, sizeof(*argv));
	snprintf(array, sizeof(array), "--array=0-%d", nr_tasks - 1);
	if (out < 0 || !log || !argv) {
		status = pmemu_fail_errno(err, "cannot write in %s",
					  job->folder.text);
	} else {
		char **word = mempcpy(argv,
				      (char *[]){ "sbatch", "--parsable", log },
				      3 * sizeof(*argv));

		for (size_t i = 0; i < count; i++)
			*word++ = own[i];
		*word++ = array;
		*word = (char *)script.text;
		status = call(argv, out, err);
	}
	if (out >= 0)
		close(out);
	free(argv);
	free(log);
	return status;
}

static void clear_spool(const struct job *job)
{
	for (size_t task = 0; task < SWEEP_MAX_TASKS; task++) {
		unlink(sweep_spool_path(job->folder.text, "%zu.log", task)
			       .text);
		unlink(sweep_spool_path(job->folder.text, SWEEP_TASK_FILE, task)
			       .text);
	}
	unlink(in_spool(job, "script").text);
	unlink(in_spool(job, "anew").text);
	unlink(in_spool(job, "job").text);
	rmdir(job->folder.text);
}

static int fill_spool(const struct sweep *sweep, const struct job *job,
		      struct pmemu_error *err)
{
	if ((mkdir(job->folder.text, 0777) && errno != EEXIST) ||
	    (!sweep->nr_runs && close(creat(in_spool(job, "anew").text, 0666))))
		return pmemu_fail_errno(err, "cannot write in %s",
					job->folder.text);
	return write_script(sweep, job, err) ?:
		       sweep_spool_plan(sweep, job->folder.text, err);
}

static int submit(struct sweep *sweep, struct job *job, struct pmemu_error *err)
{
	int nr_tasks, status;

	clear_spool(job);
	nr_tasks = fill_spool(sweep, job, err);
	status = nr_tasks < 0 ? -1 : call_sbatch(sweep, job, nr_tasks, err);
	*job = find_job(sweep);
	if (!*job->id) {
		clear_spool(job);
		return status < 0 ?
			       -1 :
			       pmemu_fail(
				       err, EINVAL,
				       "sbatch submitted no job; check the options of --sbatch");
	}
	/* What went wrong before gets another try. */
	for (size_t i = 0; i < sweep->nr_slots; i++)
		sweep->slots[i].done = sweep->slots[i].good;
	sweep->nr_done = sweep->nr_good;
	complain("job %s has %d task%s, for %zu runs", job->id, nr_tasks,
		 nr_tasks == 1 ? "" : "s", sweep->nr_slots - sweep->nr_good);
	return 0;
}

/* A task that could not even begin says why in its log alone. */
static void explain_loss(const struct sweep *sweep, const struct job *job)
{
	complain("%zu runs were not made; the tasks' logs are in %s",
		 sweep->nr_slots - sweep->nr_done, job->folder.text);
	for (size_t task = 0; task < SWEEP_MAX_TASKS; task++) {
		char text[LOG_BYTES], *line;

		pmemu_file_start(sweep_spool_path(job->folder.text, "%zu.log",
						  task)
					 .text,
				 text, sizeof(text));
		line = strrchr(pmemu_trim(text), '\n');
		line = line ? line + 1 : text;
		/* The others are progress. */
		if (*line && *line != '[') {
			complain("%zu.log: %s", task, line);
			return;
		}
	}
}

int sweep_slurm_run(struct sweep *sweep, struct pmemu_error *err)
{
	struct job job = find_job(sweep);

	sweep_catch_signals();
	if (*job.id && await(sweep, &job, err))
		return -1;
	if (!sweep_interruption() && sweep->nr_good < sweep->nr_slots &&
	    (submit(sweep, &job, err) || await(sweep, &job, err)))
		return -1;
	if (sweep_interruption())
		return 0;
	if (sweep->nr_done < sweep->nr_slots)
		explain_loss(sweep, &job);
	else
		clear_spool(&job);
	return 0;
}
