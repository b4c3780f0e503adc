// SPDX-License-Identifier: GPL-2.0
/*
 * placed STEP...: a program whose memory is where its steps put it.
 *
 *   share PATH, private PATH   map a file, which is made if need be
 *   anonymous                  map ordinary memory
 *   node N                     move it to that node
 *   pmalloc LIBRARY            take it from that library's pmemu_malloc()
 *   remove PATH                unlink a file
 *   remap                      move the mapping
 *   fork                       take the remaining steps in a child
 *   hide                       forbid tracing
 *   write                      store to each page
 *   load N, store N            miss the cache N times there
 */
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <numaif.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Eight times the lab's cache. */
#define SIZE (2 << 20)
#define PAGE 4096
/* An odd number of lines, so that it comes to every one. */
#define STRIDE (1229 * 64)

static char *memory;

static void *checked(void *start, const char *what)
{
	if (!start || start == MAP_FAILED)
		err(1, "%s", what);
	return start;
}

static void *map_anonymous(void)
{
	return checked(mmap(NULL, SIZE, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0),
		       "mmap");
}

static void *map_file(const char *path, int sharing)
{
	int fd = open(path, O_RDWR | O_CREAT, 0666);

	if (fd < 0 || posix_fallocate(fd, 0, SIZE))
		err(1, "%s", path);
	return checked(mmap(NULL, SIZE, PROT_READ | PROT_WRITE, sharing, fd, 0),
		       path);
}

static void *allocate(const char *library)
{
	void *(*pmemu_malloc)(size_t size) =
		checked(dlsym(checked(dlopen(library, RTLD_NOW), library),
			      "pmemu_malloc"),
			"pmemu_malloc");

	return checked(pmemu_malloc(SIZE), "pmemu_malloc");
}

static __attribute__((noipa)) void load_lines(volatile char *start, long count)
{
	for (long i = 0; i < count; i++)
		(void)start[i * STRIDE % SIZE];
}

static __attribute__((noipa)) void store_lines(volatile char *start, long count)
{
	for (long i = 0; i < count; i++)
		start[i * STRIDE % SIZE] = 1;
}

static void move_to(int node)
{
	unsigned long nodes = 1UL << node;

	if (mbind(memory, SIZE, MPOL_BIND, &nodes, 8 * sizeof(nodes),
		  MPOL_MF_MOVE | MPOL_MF_STRICT))
		err(1, "node %d", node);
}

static void go_on_in_child(void)
{
	int status;

	if (fork())
		exit(wait(&status) < 0 || status);
}

int main(int argc __attribute__((unused)), char **step)
{
	while (*++step) {
		if (!strcmp(*step, "share"))
			memory = map_file(*++step, MAP_SHARED);
		else if (!strcmp(*step, "private"))
			memory = map_file(*++step, MAP_PRIVATE);
		else if (!strcmp(*step, "anonymous"))
			memory = map_anonymous();
		else if (!strcmp(*step, "node"))
			move_to(atoi(*++step));
		else if (!strcmp(*step, "pmalloc"))
			memory = allocate(*++step);
		else if (!strcmp(*step, "remove"))
			unlink(*++step);
		else if (!strcmp(*step, "remap"))
			memory = checked(mremap(memory, SIZE, SIZE,
						MREMAP_MAYMOVE | MREMAP_FIXED,
						map_anonymous()),
					 "mremap");
		else if (!strcmp(*step, "fork"))
			go_on_in_child();
		else if (!strcmp(*step, "hide"))
			prctl(PR_SET_DUMPABLE, 0);
		else if (!strcmp(*step, "write"))
			for (long at = 0; at < SIZE; at += PAGE)
				memory[at] = 1;
		else if (!strcmp(*step, "load"))
			load_lines(memory, atol(*++step));
		else if (!strcmp(*step, "store"))
			store_lines(memory, atol(*++step));
		else
			errx(2, "there is no step '%s'", *step);
	}
	return 0;
}
