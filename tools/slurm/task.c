// SPDX-License-Identifier: GPL-2.0
#include "tools/slurm/task.h"

#include <errno.h>
#include <fcntl.h>
#include <slurm/slurm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/slurm/ctl.h"
#include "tools/slurm/folder.h"
#include "tools/slurm/options.h"
#include "uapi/pmemu_netlink.h"

#define SETTLE_FOLDER "/lib/pmemu/settle/"
/* What we read of a reply is in its first lines. */
#define REPLY_SIZE 2048

static void name_task(struct task *task, uint32_t job, uint32_t step,
		      uint32_t rank)
{
	if (step == SLURM_BATCH_SCRIPT || step == SLURM_INTERACTIVE_STEP)
		snprintf(task->name, sizeof(task->name), "%u-%s", job,
			 step == SLURM_BATCH_SCRIPT ? "batch" : "interactive");
	else
		snprintf(task->name, sizeof(task->name), "%u-%u-%u", job, step,
			 rank);
}

/* A requeued job comes back with its id, and takes the next name that is free. */
static bool reserve_report(struct task *task, const char *folder)
{
	char suffix[16] = "";

	for (unsigned int run = 2;; run++) {
		int fd = -1,
		    length = snprintf(task->report, sizeof(task->report),
				      "%s/pmemu-%s%s.json", folder, task->name,
				      suffix);

		errno = ENAMETOOLONG;
		if (length < (int)sizeof(task->report))
			fd = open(task->report,
				  O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
				  0666);
		if (fd >= 0) {
			close(fd);
			return true;
		}
		if (errno != EEXIST) {
			complain("cannot write a report in %s: %m", folder);
			return false;
		}
		snprintf(suffix, sizeof(suffix), ".%u", run);
	}
}

/* Adds @item to a list in the job's environment, unless that has @sign already. */
static bool add_to_list(spank_t spank, const char *name, const char *item,
			const char *sign)
{
	const char *list = job_getenv(spank, name) ?: "";
	char *longer;
	bool added;

	if (strstr(list, sign))
		return true;
	if (asprintf(&longer, "%s%s%s", list, *list ? ":" : "", item) < 0)
		return false;
	added = !spank_setenv(spank, name, longer, 1);
	free(longer);
	return added;
}

/* As 'pmemuctl run' does, so that the delay is paid at clocks and locks. */
static bool preload_shim(spank_t spank)
{
	char shim[PATH_MAX];

	snprintf(shim, sizeof(shim), "%s" SETTLE_FOLDER "${PLATFORM}.so",
		 ctl_prefix());
	if (add_to_list(spank, "LD_PRELOAD", shim, shim) &&
	    add_to_list(spank, "ASAN_OPTIONS", "verify_asan_link_order=0",
			"verify_asan_link_order"))
		return true;
	complain("cannot add to the job's environment");
	return false;
}

/* Runs pmemuctl in the job's environment, and keeps the start of its output. */
static int ask(spank_t spank, const char *const *argv, char reply[REPLY_SIZE])
{
	int output = memfd_create("pmemu", MFD_CLOEXEC), status = CTL_NOT_RUN;
	char **env = NULL;

	memset(reply, 0, REPLY_SIZE);
	spank_get_item(spank, S_JOB_ENV, &env);
	if (output >= 0)
		status = ctl_run_apart(argv, env, output);
	if (status == CTL_NOT_RUN)
		complain("cannot run %s/bin/pmemuctl: %m%s", ctl_prefix(),
			 errno == ENOENT ?
				 "; pmemu must be installed on this node" :
				 "");
	if (!status && pread(output, reply, REPLY_SIZE - 1, 0) <= 0)
		status = CTL_KILLED;
	if (output >= 0)
		close(output);
	return status;
}

/*
 * Only a bandwidth can be shared, so @share stays empty for a device with none.
 * A step that asks for other memory than its job's has a device of its own.
 */
static bool choose_share(spank_t spank, uint32_t job,
			 char share[PMEMU_NAME_MAX + 1])
{
	const char *latency = option_value(OPTION_LATENCY);
	const char *device = option_value(OPTION_DEVICE);
	const char *argv[] = { "pmemuctl", "devices", "show", "--json",
			       "--",	   device,    NULL };
	char reply[REPLY_SIZE];

	if (!device)
		return true;
	if (ask(spank, argv, reply))
		return false;
	if (!strstr(reply, "\"read_bandwidth_bytes_per_s\": null") ||
	    !strstr(reply, "\"write_bandwidth_bytes_per_s\": null"))
		snprintf(share, PMEMU_NAME_MAX + 1, "job-%u-%s%s%s", job,
			 latency ?: "", latency ? "-" : "", device);
	return true;
}

static const char **add_option(const char **next, const char *name,
			       const char *value)
{
	if (value) {
		*next++ = name;
		*next++ = value;
	}
	return next;
}

static bool start_target(spank_t spank, uint32_t job, struct task *task)
{
	const char *argv[11] = { "pmemuctl", "start", "--json",
				 task->selector };
	char share[PMEMU_NAME_MAX + 1] = "", reply[REPLY_SIZE];
	const char **next = argv + 4;
	unsigned int id;
	int status;

	if (!choose_share(spank, job, share))
		return false;
	next = add_option(next, "--device", option_value(OPTION_DEVICE));
	next = add_option(next, "--latency", option_value(OPTION_LATENCY));
	add_option(next, "--share", *share ? share : NULL);

	/* First, so that the target is collected even if we are killed meanwhile. */
	snprintf(task->selector, sizeof(task->selector), "--pid=%d", getpid());
	status = ask(spank, argv, reply);
	/* The pid may be another process's by the time that the step ends. */
	if (!status && sscanf(reply, "{ \"id\": %u", &id) == 1)
		snprintf(task->selector, sizeof(task->selector), "--id=%u", id);
	if (status && status != CTL_KILLED)
		*task->selector = '\0';
	return !status;
}

bool task_slow(spank_t spank, struct task *task)
{
	uint32_t job, step, rank;
	char folder[PATH_MAX];

	if (spank_get_item(spank, S_JOB_ID, &job) ||
	    spank_get_item(spank, S_JOB_STEPID, &step) ||
	    spank_get_item(spank, S_TASK_GLOBAL_ID, &rank)) {
		complain("Slurm does not say which task this is");
		return false;
	}
	name_task(task, job, step, rank);
	if (!folder_find(spank, step == SLURM_BATCH_SCRIPT, folder)) {
		complain("cannot find the folder of the job's output: %m");
		return false;
	}
	if (!reserve_report(task, folder))
		return false;
	if (start_target(spank, job, task))
		return preload_shim(spank);
	unlink(task->report);
	return false;
}
