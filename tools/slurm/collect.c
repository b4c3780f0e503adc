// SPDX-License-Identifier: GPL-2.0
/*
 * The child that collects is in the step's cgroup, so Slurm's SIGKILL for the step
 * can hit it; another then goes on where it ended. Its user can stop it too, and a
 * file system can hang. Slurm drains a node whose step does not end, by default
 * within 60 s, so root waits for only two children to overrun.
 */
#include "tools/slurm/collect.h"

#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tools/slurm/ctl.h"

#define MAX_CHILDREN 8
#define MAX_OVERRUNS 2
#define PATIENCE_S 20
#define POLL_US 5000

/* Of the lines of pmemuctl's JSON. */
#define DEGRADED_LINE "  \"degraded\": \""
#define WARNINGS_LINE "  \"warnings\": [\n"

enum outcome {
	DONE,
	INTERRUPTED,
	OVERRAN
};

struct user {
	uid_t uid;
	gid_t gid;
	gid_t *groups;
	int nr_groups;
};

static int run_stop(const struct task *task, int output)
{
	const char *argv[] = { "pmemuctl", "stop", "--json", task->selector,
			       NULL };
	char *env[] = { NULL };

	return ctl_run(argv, env, output);
}

/* A plugin cannot change a task's status, so this is all that tells the user. */
static void tell_of_flaws(const struct task *task, FILE *report)
{
	char line[1024];

	rewind(report);
	while (fgets(line, sizeof(line), report)) {
		if (!strncmp(line, DEGRADED_LINE, strlen(DEGRADED_LINE))) {
			*strrchr(line, '"') = '\0';
			complain("warning: task %s is degraded: %s", task->name,
				 line + strlen(DEGRADED_LINE));
			return;
		}
		if (!strcmp(line, WARNINGS_LINE)) {
			complain("task %s has warnings, which are in %s",
				 task->name, task->report);
			return;
		}
	}
}

/* It truncates last: a child before us may have been killed just as it finished. */
static int stop_into_report(const struct task *task)
{
	int fd = open(task->report,
		      O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
		      0666);
	FILE *report = fd < 0 ? NULL : fdopen(fd, "r");
	struct stat file;
	int status;

	if (!report) {
		complain("cannot write %s: %m", task->report);
		return EXIT_FAILURE;
	}
	status = run_stop(task, fd);
	if (!status && !ftruncate(fd, lseek(fd, 0, SEEK_CUR)))
		tell_of_flaws(task, report);
	else if (!fstat(fd, &file) && !file.st_size)
		unlink(task->report);
	fclose(report);
	return status;
}

/* Returns false if it is worth another try. */
static bool collect_one(struct task *task, bool avoid_files)
{
	int status = EXIT_FAILURE;

	task->name[sizeof(task->name) - 1] = '\0';
	task->selector[sizeof(task->selector) - 1] = '\0';
	task->report[sizeof(task->report) - 1] = '\0';
	if (!*task->selector)
		return true;
	if (!avoid_files)
		status = stop_into_report(task);
	if (status && status != CTL_KILLED) {
		status = run_stop(task, STDERR_FILENO);
		if (!status)
			complain("the report of task %s is above", task->name);
		else if (status != CTL_KILLED)
			complain(
				"warning: task %s has no report, and may have run at full speed",
				task->name);
	}
	if (status == CTL_KILLED)
		return false;
	*task->selector = '\0';
	return true;
}

/* It keeps the job's standard error, and no other file of slurmstepd's. */
static bool become(const struct user *user)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	if (setpgid(0, 0) || chdir("/") ||
	    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0))
		return false;
	close(STDIN_FILENO);
	if (open("/dev/null", O_RDWR) != STDIN_FILENO ||
	    dup2(STDIN_FILENO, STDOUT_FILENO) < 0)
		return false;
	/* A slurmd that is not root runs only its own user's jobs. */
	if (!geteuid() && setgroups(user->nr_groups, user->groups))
		return false;
	return !setresgid(user->gid, user->gid, user->gid) &&
	       !setresuid(user->uid, user->uid, user->uid);
}

static int collect_as(const struct user *user, struct task *tasks,
		      uint32_t nr_tasks, bool avoid_files)
{
	if (!become(user))
		return EXIT_FAILURE;
	for (uint32_t i = 0; i < nr_tasks; i++)
		if (!collect_one(&tasks[i], avoid_files))
			return EXIT_FAILURE;
	return EXIT_SUCCESS;
}

static time_t now_s(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec;
}

static enum outcome await(pid_t child)
{
	time_t deadline_s = now_s() + PATIENCE_S;
	int how = -1;

	while (!waitpid(child, &how, WNOHANG)) {
		if (now_s() >= deadline_s) {
			/* It may be unable to die, so it is not waited for. */
			killpg(child, SIGKILL);
			return OVERRAN;
		}
		usleep(POLL_US);
	}
	return how ? INTERRUPTED : DONE;
}

static bool get_user(spank_t spank, struct user *user)
{
	return !spank_get_item(spank, S_JOB_UID, &user->uid) &&
	       !spank_get_item(spank, S_JOB_GID, &user->gid) &&
	       !spank_get_item(spank, S_JOB_SUPPLEMENTARY_GIDS, &user->groups,
			       &user->nr_groups);
}

void collect_reports(spank_t spank, struct task *tasks, uint32_t nr_tasks)
{
	struct user user;
	bool is_known = get_user(spank, &user);
	int overruns = 0;

	for (int i = 0; is_known && i < MAX_CHILDREN && overruns < MAX_OVERRUNS;
	     i++) {
		pid_t child = fork();
		enum outcome outcome;

		if (!child)
			_exit(collect_as(&user, tasks, nr_tasks, overruns));
		outcome = child < 0 ? INTERRUPTED : await(child);
		if (outcome == DONE)
			return;
		overruns += outcome == OVERRAN;
	}
	slurm_error(
		"pmemu: not all reports were collected; 'pmemuctl status' on this node lists the rest");
}
