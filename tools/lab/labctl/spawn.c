// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/lab/labctl/labctl.h"

int spawn(char *const argv[], int out, int error)
{
	int pid = fork(), status;

	if (pid < 0)
		err(EXIT_LAB, "fork");
	if (pid)
		return pid;

	if ((out >= 0 && dup2(out, STDOUT_FILENO) < 0) ||
	    (error >= 0 && dup2(error, STDERR_FILENO) < 0))
		_exit(EXIT_LAB);
	execvp(argv[0], argv);
	status = errno == ENOENT ? 127 : 126;
	warn("cannot run %s", argv[0]);
	_exit(status);
}

int await(int pid)
{
	int status;

	if (waitpid(pid, &status, 0) < 0)
		err(EXIT_LAB, "waitpid");
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
