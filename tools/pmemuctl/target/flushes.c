// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/target/flushes.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/lib/binary/flushes.h"
#include "tools/lib/binary/mapped.h"
#include "tools/pmemuctl/cli/child.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/target/pmdk.h"

#define WAY_OUT "or give --flush-latency none; see libpmemu(3)"

static const char *const pmdk_files[] = { "*/libpmem.so*", "*/libpmem2.so*",
					  NULL };
/* pmemu's own, and the system's libraries, which flush for devices if at all. */
static const char *const exempt_files[] = {
	"*/pmemuctl",  "*/libpmemu.so*",  "*/libnvmemul.so*",
	"/lib*/*.so*", "/usr/lib*/*.so*", NULL,
};

/* The processes append to it too. */
static FILE *list;

int flushes_prepare(const struct pmemu_device *device, struct pmemu_error *err)
{
	char path[64];
	int fd;

	if (list || !device->flush_latency_ns)
		return 0;
	fd = memfd_create(PMEMU_CODE_LIST_NAME, MFD_CLOEXEC);
	snprintf(path, sizeof(path), "/proc/%d/fd/%d", getpid(), fd);
	list = fd < 0 ? NULL : fdopen(fd, "a+");
	if (!list || setenv(PMEMU_CODE_LIST_VARIABLE, path, 1))
		return pmemu_fail_errno(err, "cannot make a file in memory");
	return 0;
}

void flushes_forget(void)
{
	/* The flush drops what stdio has read ahead. */
	if (list && !fflush(list))
		(void)!ftruncate(fileno(list), 0);
}

static void list_program(const char *word)
{
	char path[PATH_MAX];

	if (find_program(word, path))
		dprintf(fileno(list), "%s\n", path);
}

/* A static program cannot list itself, and may come after numactl or env, or in a script. */
void flushes_list_command(char *const *command)
{
	for (char *const *word = command; list && *word; word++) {
		char *script = word > command && !strcmp(word[-1], "-c") ?
				       strdup(*word) :
				       NULL;

		list_program(*word);
		for (char *rest = script; rest;)
			list_program(strsep(&rest, " \t\n;|&()"));
		free(script);
	}
}

static void list_process(u32 pid)
{
	char link[64], path[PATH_MAX];
	struct stat running, named;

	snprintf(link, sizeof(link), "/proc/%u/maps", pid);
	pmemu_list_mapped_code(link, fileno(list));
	/* A program that was rebuilt since, or is in a container, is not at its path. */
	snprintf(link, sizeof(link), "/proc/%u/exe", pid);
	if (!stat(link, &running) &&
	    (!realpath(link, path) || stat(path, &named) ||
	     !is_same_file(&running, &named)))
		dprintf(fileno(list), "%s\n", link);
}

void flushes_list_threads(struct pmemu_client *client,
			  const struct pmemu_target_info *target)
{
	struct pmemu_thread_list threads;
	struct pmemu_error err;

	if (!list || pmemu_client_list_threads(client, target->selector.id,
					       &threads, &err))
		return;
	for (size_t i = 0; i < threads.count; i++)
		if (!i || threads.items[i].pid != threads.items[i - 1].pid)
			list_process(threads.items[i].pid);
	free(threads.items);
}

static bool is_among(const char *path, const char *const *patterns)
{
	for (; *patterns; patterns++)
		if (!fnmatch(*patterns, path, 0))
			return true;
	return false;
}

static int check_pmdk(const char *path, bool has_shim, struct pmemu_error *err)
{
	struct pmemu_flush_sites sites = pmemu_count_flush_sites(path);

	if (has_shim && sites.hooked)
		return pmemu_fail(
			err, EINVAL,
			"%.200s is built with pmemu-inline, so --pmdk charges its flushes twice; leave out one of them",
			path);
	if (!has_shim && sites.bare)
		return pmemu_fail(
			err, EINVAL,
			"the program uses %.200s, whose persists nothing charges; run it with --pmdk, " WAY_OUT,
			path);
	return 0;
}

static int check_own_code(const char *path, struct pmemu_error *err)
{
	struct pmemu_flush_sites sites = pmemu_count_flush_sites(path);

	if (sites.bare)
		return pmemu_fail(
			err, EINVAL,
			"%.200s has %u flush instruction%s that nothing charges; build it with the flags of 'pkg-config --cflags --libs pmemu-inline', " WAY_OUT,
			path, sites.bare, sites.bare == 1 ? "" : "s");
	if (sites.mistaken)
		return pmemu_fail(
			err, EINVAL,
			"%.200s has a CLFLUSH after an instruction that ends in 0x66, which would be charged as CLFLUSHOPT; put a NOP before it, or build with another -O",
			path);
	return 0;
}

static int check_file(const char *path, bool has_pmdk_shim,
		      struct pmemu_error *err)
{
	if (is_among(path, pmdk_files))
		return check_pmdk(path, has_pmdk_shim, err);
	return is_among(path, exempt_files) ? 0 : check_own_code(path, err);
}

static bool lists_pmdk_shim(void)
{
	bool found = false;
	char *path;

	rewind(list);
	while (!found && fscanf(list, " %m[^\n]", &path) == 1) {
		found = !strcmp(basename(path), PMDK_SHIM);
		free(path);
	}
	return found;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* A build lists the same few files thousands of times, so each is searched once. */
static int check_listed(struct pmemu_error *err)
{
	bool has_pmdk_shim = lists_pmdk_shim();
	void *seen = NULL;
	int status = 0;
	char *path;

	rewind(list);
	while (!status && fscanf(list, " %m[^\n]", &path) == 1) {
		char **found = tsearch(path, &seen, compare_paths);

		if (found && *found != path)
			free(path);
		else
			status = check_file(path, has_pmdk_shim, err);
	}
	tdestroy(seen, free);
	return status;
}

int flushes_check(const struct pmemu_target_info *target,
		  struct pmemu_error *err)
{
	return list && target->tuning.device.flush_latency_ns ?
		       check_listed(err) :
		       0;
}
