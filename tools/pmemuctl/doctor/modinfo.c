// SPDX-License-Identifier: GPL-2.0
/* Not libkmod: loading its libcrypto makes each start of pmemuctl half as long again. */
#include "tools/pmemuctl/doctor/modinfo.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A plain user's PATH may lack its directory. */
#define MODINFO "/sbin/modinfo"

/* Returns an errno. */
static int spawn(const char *release, const char *module, int out, pid_t *pid)
{
	const char *argv[] = {
		MODINFO, "-0", "-k", release, "--", module, NULL
	};
	posix_spawn_file_actions_t actions;
	int code;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null",
					 O_WRONLY, 0);
	code = posix_spawn(pid, MODINFO, &actions, NULL, (char *const *)argv,
			   environ);
	posix_spawn_file_actions_destroy(&actions);
	return code;
}

static void parse(FILE *file, struct pmemu_modinfo *info)
{
	char *field = NULL;
	size_t size;

	while (getdelim(&field, &size, '\0', file) > 0) {
		sscanf(field, "filename: %4095[^\n]", info->path);
		sscanf(field, "vermagic=%64s", info->release);
		sscanf(field, "sig_id=%15s", info->signature);
		sscanf(field, "signer=%127[^\n]", info->signer);
		sscanf(field, "sig_key=%127s", info->serial);
	}
	free(field);
}

int pmemu_modinfo_read(const char *release, const char *module,
		       struct pmemu_modinfo *info, struct pmemu_error *err)
{
	int ends[2], code;
	FILE *file;
	pid_t pid;

	*info = (struct pmemu_modinfo){};
	if (pipe2(ends, O_CLOEXEC))
		return pmemu_fail_errno(err, "cannot make a pipe");
	file = fdopen(ends[0], "r");
	if (!file) {
		close(ends[0]);
		close(ends[1]);
		return pmemu_fail(err, ENOMEM, "out of memory");
	}
	code = spawn(release, module, ends[1], &pid);
	close(ends[1]);
	parse(file, info);
	fclose(file);
	if (code)
		return pmemu_fail(err, ENOEXEC,
				  "cannot run " MODINFO
				  ": %s; install the package kmod",
				  strerror(code));
	waitpid(pid, NULL, 0);
	if (!*info->release)
		return pmemu_fail(err, ENOENT, "there is no module %s", module);
	return 0;
}
