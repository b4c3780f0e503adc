// SPDX-License-Identifier: GPL-2.0
#include "tools/slurm/ctl.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define PREFIX_KEY "prefix="
#define PROGRAM "/bin/pmemuctl"

static char prefix[PATH_MAX / 2];

void ctl_locate(int argc, char **argv)
{
	const char *found = access("/usr/local" PROGRAM, F_OK) ? "/usr" :
								 "/usr/local";

	for (int i = 0; i < argc; i++)
		if (!strncmp(argv[i], PREFIX_KEY, strlen(PREFIX_KEY)))
			found = argv[i] + strlen(PREFIX_KEY);
	snprintf(prefix, sizeof(prefix), "%s", found);
}

const char *ctl_prefix(void)
{
	return prefix;
}

static int spawn(pid_t *pid, const char *const *argv, char *const *env,
		 int output)
{
	posix_spawn_file_actions_t actions;
	char path[PATH_MAX];
	int error = posix_spawn_file_actions_init(&actions);

	if (error)
		return error;
	if (output < 0)
		error = posix_spawn_file_actions_addopen(
			&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	else
		error = posix_spawn_file_actions_adddup2(&actions, output,
							 STDOUT_FILENO);
	snprintf(path, sizeof(path), "%s" PROGRAM, prefix);
	if (!error)
		error = posix_spawn(pid, path, &actions, NULL,
				    (char *const *)argv, env);
	posix_spawn_file_actions_destroy(&actions);
	return error;
}

int ctl_run(const char *const *argv, char *const *env, int output)
{
	pid_t pid;
	int how, error = spawn(&pid, argv, env, output);

	if (error) {
		errno = error;
		return CTL_NOT_RUN;
	}
	if (TEMP_FAILURE_RETRY(waitpid(pid, &how, 0)) < 0)
		return CTL_NOT_RUN;
	return WIFEXITED(how) ? WEXITSTATUS(how) : CTL_KILLED;
}

struct result {
	int status;
	int error;
};

/* The caller shuts its end for writing once our parent has gone. */
static void run_when_orphaned(int caller, const char *const *argv,
			      char *const *env, int output)
{
	struct result result;
	char nothing;

	if (TEMP_FAILURE_RETRY(read(caller, &nothing, 1)))
		return;
	result.status = ctl_run(argv, env, output);
	result.error = errno;
	send(caller, &result, sizeof(result), MSG_NOSIGNAL);
}

int ctl_run_apart(const char *const *argv, char *const *env, int output)
{
	struct result result = { .status = CTL_KILLED };
	pid_t parent;
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return CTL_NOT_RUN;
	parent = fork();
	if (!parent) {
		close(ends[0]);
		if (!fork())
			run_when_orphaned(ends[1], argv, env, output);
		_exit(0);
	}
	if (parent < 0)
		result = (struct result){ CTL_NOT_RUN, errno };
	else
		TEMP_FAILURE_RETRY(waitpid(parent, NULL, 0));
	close(ends[1]);
	shutdown(ends[0], SHUT_WR);
	TEMP_FAILURE_RETRY(recv(ends[0], &result, sizeof(result), 0));
	close(ends[0]);
	errno = result.error;
	return result.status;
}

void complain(const char *format, ...)
{
	char text[2 * PATH_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	dprintf(STDERR_FILENO, "pmemu: %s\n", text);
}
