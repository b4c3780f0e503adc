// SPDX-License-Identifier: GPL-2.0
/*
 * On a device with a flush latency, each process tells pmemuctl which files it
 * runs, so that those can be searched for flushes that nothing charges.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tools/lib/binary/mapped.h"
#include "tools/libpmemu/symbols.h"

/* More than one process adds. */
#define ROOM_BYTES (1 << 20)

/* A copy, as a server may overwrite its environment with its title. */
static char list_path[64];
static _Atomic unsigned long long nr_listed;

/* Once pmemuctl has gone, or in a container, the path may be any process's file. */
static int open_list(void)
{
	static const char wanted[] = "/memfd:" PMEMU_CODE_LIST_NAME " ";
	char name[sizeof(wanted)] = "";

	if (readlink(list_path, name, sizeof(name) - 1) < 0 ||
	    strcmp(name, wanted))
		return -1;
	return open(list_path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

/* A write past ulimit -f would kill the program. */
static bool has_room(int list)
{
	struct rlimit limit;

	return !getrlimit(RLIMIT_FSIZE, &limit) &&
	       (rlim_t)lseek(list, 0, SEEK_END) + ROOM_BYTES < limit.rlim_cur;
}

static int get_nr_loaded(struct dl_phdr_info *object, size_t size, void *count)
{
	(void)size;
	*(unsigned long long *)count = object->dlpi_adds;
	return 1;
}

/* After the start it makes a system call only if dlopen() has brought more. */
__attribute__((destructor)) static void list_new_code(void)
{
	unsigned long long nr_loaded = nr_listed;
	int error = errno, list;

	if (*list_path)
		dl_iterate_phdr(get_nr_loaded, &nr_loaded);
	if (nr_loaded == nr_listed)
		return;
	nr_listed = nr_loaded;
	list = open_list();
	if (list >= 0) {
		if (has_room(list))
			pmemu_list_mapped_code("/proc/self/maps", list);
		close(list);
	}
	errno = error;
}

/* A benchmark may load the index that it tests, and unload it before the exit. */
int dlclose(void *library)
{
	typeof(dlclose) *next = next_function("dlclose");

	list_new_code();
	return next(library);
}

__attribute__((constructor)) static void list_first_code(void)
{
	const char *path = secure_getenv(PMEMU_CODE_LIST_VARIABLE);

	if (!path)
		return;
	snprintf(list_path, sizeof(list_path), "%s", path);
	list_new_code();
}
