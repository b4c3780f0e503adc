// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/sys/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PF_KTHREAD 0x00200000

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum {
	STAT_STATE = 3,
	STAT_FLAGS = 9,
	STAT_THREADS = 20,
	STAT_PROCESSOR = 39,
};

/* Reads the start of a file of /proc/PID. */
static int read_proc(u32 pid, const char *name, char *text, size_t size,
		     struct pmemu_error *err)
{
	size_t length = 0;
	char path[64];
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%u/%s", pid, name);
	file = fopen(path, "re");
	if (!file && errno != ENOENT && errno != ESRCH)
		return pmemu_fail_errno(err, "cannot read %s", path);
	if (file) {
		length = fread(text, 1, size - 1, file);
		fclose(file);
	}
	text[length] = '\0';
	if (!length)
		return pmemu_fail(
			err, ESRCH,
			"no such process; look its pid up with pgrep or ps");
	return 0;
}

static const char *stat_field(const char *stat, int number)
{
	/* The second field is the name, which may hold spaces and brackets. */
	const char *field = strrchr(stat, ')');

	for (int i = 2; field && i < number; i++)
		field = strchr(field + 1, ' ');
	return field ? field + 1 : "";
}

static unsigned long stat_number(const char *stat, int number)
{
	return strtoul(stat_field(stat, number), NULL, 10);
}

int pmemu_process_inspect(u32 pid, struct pmemu_process *process,
			  struct pmemu_error *err)
{
	const char *tgid_line, *uid_line;
	char stat[2048], status[1024];
	u32 tgid;

	if (read_proc(pid, "stat", stat, sizeof(stat), err) ||
	    read_proc(pid, "status", status, sizeof(status), err))
		return -1;
	tgid_line = strstr(status, "\nTgid:");
	uid_line = strstr(status, "\nUid:");
	if (!tgid_line || sscanf(tgid_line, " Tgid: %u", &tgid) != 1 ||
	    !uid_line || sscanf(uid_line, " Uid: %*u %u", &process->uid) != 1)
		return pmemu_fail(err, EIO, "/proc/%u/status lacks Tgid or Uid",
				  pid);

	if (stat_number(stat, STAT_FLAGS) & PF_KTHREAD)
		return pmemu_fail(
			err, EINVAL,
			"this is a kernel thread, and only user code is slowed; give the pid of a program");
	if (tgid != pid)
		return pmemu_fail(
			err, EINVAL,
			"this is one thread of process %u, and a target is a whole process; give pid %u",
			tgid, tgid);
	/* A leader that exits before its other threads is a zombie too. */
	if (*stat_field(stat, STAT_STATE) == 'Z' &&
	    stat_number(stat, STAT_THREADS) <= 1)
		return pmemu_fail(
			err, ESRCH,
			"the process has exited; give the pid of a running one");
	process->cpu = (int)stat_number(stat, STAT_PROCESSOR);
	return 0;
}

int pmemu_program_directory(char directory[PATH_MAX], struct pmemu_error *err)
{
	/* Not realpath(), which fails once an upgrade has replaced the file. */
	ssize_t length = readlink("/proc/self/exe", directory, PATH_MAX);
	char *slash = length > 0 ? memrchr(directory, '/', length) : NULL;

	if (!slash)
		return pmemu_fail_errno(err, "cannot read /proc/self/exe");
	*slash = '\0';
	return 0;
}
