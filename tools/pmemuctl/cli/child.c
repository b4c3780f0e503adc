// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/cli/child.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/lib/base/tsc.h"
#include "types.h"

/* As it was before the last fork. */
static sigset_t own_mask;
/* Of the last command. */
static int last_signal;
static int fatal_signal;
static bool was_suspended;

static bool resolve_program(const char *name, char path[PATH_MAX])
{
	return !access(name, X_OK) && realpath(name, path);
}

bool find_program(const char *word, char path[PATH_MAX])
{
	char *rest = strdupa(getenv("PATH") ?: "/bin:/usr/bin"), name[PATH_MAX];
	const char *directory;

	if (strchr(word, '/'))
		return resolve_program(word, path);
	while ((directory = strsep(&rest, ":"))) {
		snprintf(name, sizeof(name), "%s/%s",
			 *directory ? directory : ".", word);
		if (resolve_program(name, path))
			return true;
	}
	return false;
}

static void exec_when_released(int gate, char *const *argv)
{
	int error;
	char go;

	/* The end of the stream means that the parent gave up, or died. */
	if (TEMP_FAILURE_RETRY(read(gate, &go, 1)) != 1)
		_exit(EXIT_WRAPPER_FAILED);
	sigprocmask(SIG_SETMASK, &own_mask, NULL);
	execvp(argv[0], argv);
	error = errno;
	send(gate, &error, sizeof(error), MSG_NOSIGNAL);
	_exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

int child_fork(struct child *child, char *const *argv, const int streams[3],
	       struct pmemu_error *err)
{
	sighandler_t on_child;
	int ends[2];

	was_suspended = false;
	sigfillset(&child->held_signals);
	/* With these held, the terminal would treat our reads and writes differently. */
	sigdelset(&child->held_signals, SIGTTIN);
	sigdelset(&child->held_signals, SIGTTOU);
	sigprocmask(SIG_BLOCK, &child->held_signals, &own_mask);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return pmemu_fail_errno(err, "cannot make a socket pair");
	/* Were SIGCHLD ignored, the command's status would be lost. */
	on_child = signal(SIGCHLD, SIG_DFL);

	child->pid = fork();
	if (child->pid < 0) {
		pmemu_fail_errno(err, "cannot fork");
		close(ends[0]);
		close(ends[1]);
		return -1;
	}
	if (!child->pid) {
		close(ends[0]);
		for (int fd = 0; streams && fd <= STDERR_FILENO; fd++)
			dup2(streams[fd], fd);
		signal(SIGCHLD, on_child);
		exec_when_released(ends[1], argv);
	}
	close(ends[1]);
	child->gate = ends[0];
	return 0;
}

void child_abandon(struct child *child)
{
	close(child->gate);
	child->gate = -1;
	waitpid(child->pid, NULL, 0);
}

static void mask_one(int how, int number)
{
	sigset_t only;

	sigemptyset(&only);
	sigaddset(&only, number);
	sigprocmask(how, &only, NULL);
}

int child_release(struct child *child)
{
	int error;

	/* Ctrl-Z stops the child short of its exec, so we must stop with it. */
	mask_one(SIG_UNBLOCK, SIGTSTP);
	/* A successful exec closes the other end, and so does death. */
	send(child->gate, "", 1, MSG_NOSIGNAL);
	if (recv(child->gate, &error, sizeof(error), MSG_WAITALL) !=
	    sizeof(error))
		error = 0;
	mask_one(SIG_BLOCK, SIGTSTP);
	close(child->gate);
	child->gate = -1;
	return error;
}

/*
 * The terminal signals a whole process group, except that a hang-up goes to
 * the session's leader alone.
 */
static bool child_got_it_too(const struct child *child, const siginfo_t *info)
{
	if (info->si_code != SI_KERNEL || getpgid(child->pid) != getpgrp())
		return false;
	if (info->si_signo == SIGHUP)
		return getsid(0) != getpid();
	/* An alarm that was set before our exec is meant for the command. */
	return info->si_signo != SIGALRM;
}

/* The kernel sends SIGPIPE and SIGXFSZ, for a write of ours, in our name. */
static bool is_for_command(const siginfo_t *info)
{
	return info->si_signo != SIGCHLD &&
	       (info->si_code != SI_USER || info->si_pid != getpid());
}

static void note_signal(int number)
{
	if (number == SIGHUP || number == SIGINT || number == SIGQUIT ||
	    number == SIGTERM)
		last_signal = number;
	/* timeout and systemd send one after a request to end, just in case. */
	was_suspended |= number == SIGCONT && !last_signal;
}

/* Takes a held signal's own action on us, which may stop or end us. */
static void suffer(int number)
{
	raise(number);
	mask_one(SIG_UNBLOCK, number);
	mask_one(SIG_BLOCK, number);
}

static void pass_on(const struct child *child, const siginfo_t *info)
{
	if (!is_for_command(info))
		return;
	note_signal(info->si_signo);
	if (!child_got_it_too(child, info))
		kill(child->pid, info->si_signo);
	/* The shell waits for us to stop, not for the command. */
	if (info->si_signo == SIGTSTP)
		suffer(SIGTSTP);
}

static int conclude(const struct child *child, int how)
{
	const struct timespec now = {};
	siginfo_t info;

	/* Those that reached the command first, and ended it. */
	while (sigtimedwait(&child->held_signals, &info, &now) > 0)
		note_signal(info.si_signo);
	fatal_signal = WIFSIGNALED(how) ? WTERMSIG(how) : 0;
	return fatal_signal ? EXIT_SIGNAL_BASE + fatal_signal :
			      WEXITSTATUS(how);
}

static struct timespec time_until(u64 deadline_ns)
{
	u64 ns = deadline_ns - MIN(deadline_ns, pmemu_monotonic_ns());

	return (struct timespec){ ns / NS_PER_S, ns % NS_PER_S };
}

bool child_wait_for(const struct child *child, const struct timespec *timeout,
		    int *status)
{
	u64 deadline_ns = pmemu_monotonic_ns();

	if (timeout)
		deadline_ns += timeout->tv_sec * NS_PER_S + timeout->tv_nsec;
	for (;;) {
		const struct timespec left = time_until(deadline_ns);
		siginfo_t info;
		int how;
		pid_t changed = waitpid(child->pid, &how,
					WNOHANG | WUNTRACED | WCONTINUED);

		if (changed < 0) {
			*status = EXIT_WRAPPER_FAILED;
			return true;
		}
		if (changed && (WIFEXITED(how) || WIFSIGNALED(how))) {
			*status = conclude(child, how);
			return true;
		}
		if (changed)
			was_suspended = true;
		else if (sigtimedwait(&child->held_signals, &info,
				      timeout ? &left : NULL) > 0)
			pass_on(child, &info);
		else if (errno == EAGAIN)
			return false;
	}
}

int child_wait(const struct child *child)
{
	int status = EXIT_WRAPPER_FAILED;

	child_wait_for(child, NULL, &status);
	return status;
}

void child_return_signals(void)
{
	sigprocmask(SIG_SETMASK, &own_mask, NULL);
	if (last_signal)
		raise(last_signal);
	last_signal = 0;
}

int child_run(char *const *argv, const int streams[3], int *exec_error,
	      struct pmemu_error *err)
{
	struct child child;
	int status = -1;

	*exec_error = 0;
	if (!child_fork(&child, argv, streams, err)) {
		*exec_error = child_release(&child);
		status = child_wait(&child);
	}
	child_return_signals();
	return status;
}

bool child_was_suspended(void)
{
	return was_suspended;
}

void die_of(int number)
{
	fflush(stdout);
	/* A core of ours could overwrite the command's. */
	prctl(PR_SET_DUMPABLE, 0);
	signal(number, SIG_DFL);
	suffer(number);
}

void child_share_fate(int status)
{
	if (fatal_signal && status == EXIT_SIGNAL_BASE + fatal_signal)
		die_of(fatal_signal);
}
