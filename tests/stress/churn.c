// SPDX-License-Identifier: GPL-2.0
/*
 * No lock orders the threads. So a change may fail, and is then not counted, and an
 * access may fault, which ends its burst.
 */
#include "tests/stress/churn.h"

#include <fcntl.h>
#include <immintrin.h>
#include <linux/mempolicy.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "uapi/pmemu_flush.h"

#define NR_THREADS 3
#define NR_FILES 2
#define PAGE 4096
#define LINE 64
#define BURST 2000

/* Together they are four times the lab's cache. */
#define NR_REGIONS 8
#define REGION_PAGES 32
#define REGION (REGION_PAGES * PAGE)
/* Each begins a slot of a huge page's size, far from where the kernel puts mappings. */
#define SLOT (2UL << 20)
#define ARENA 0x200000000000UL

#define READ_WRITE (PROT_READ | PROT_WRITE)

struct path {
	char text[128];
};

static const char *const folders[] = { CHURN_SLOW, CHURN_FAR, CHURN_FAST };
static struct churn *churn;
static int churn_fd;
static _Thread_local sigjmp_buf end_of_burst;

static char *any_region(void)
{
	return (char *)(ARENA + below(NR_REGIONS) * SLOT);
}

static struct path file_in(const char *folder, unsigned int number)
{
	struct path path;

	snprintf(path.text, sizeof(path.text), "%s/%s/%u", churn->home, folder,
		 number);
	return path;
}

static struct path any_file(void)
{
	return file_in(ONE_OF(folders), below(NR_FILES));
}

static void on_fault(int number, siginfo_t *info,
		     void *context __attribute__((unused)))
{
	if ((unsigned long)info->si_addr - ARENA >= NR_REGIONS * SLOT)
		die("signal %d at %p, outside the regions", number,
		    info->si_addr);
	siglongjmp(end_of_burst, 1);
}

/* Under --no-spin, only an access beside a flush goes through the lab's cache. */
static __attribute__((noipa)) void load(char *line)
{
	_mm_clflush(line);
	(void)*(volatile char *)line;
}

static __attribute__((noipa)) void store(char *line)
{
	_mm_clflush(line);
	*(volatile char *)line = 1;
}

static void miss_in(char *region)
{
	void (*access)(char *line) = below(3) ? load : store;
	unsigned int first = below(REGION / LINE);

	/* An odd stride comes to every line. */
	for (unsigned int i = 0; i < BURST; i++)
		access(region + (first + i * 331) % (REGION / LINE) * LINE);
}

static void burst(char *region)
{
	if (!sigsetjmp(end_of_burst, 0))
		miss_in(region);
}

static bool map(char *region, int flags, int fd, off_t offset)
{
	bool mapped = mmap(region, REGION, READ_WRITE, flags | MAP_FIXED, fd,
			   offset) != MAP_FAILED;

	if (fd >= 0)
		close(fd);
	return mapped;
}

static int open_any_file(void)
{
	int fd = open(any_file().text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	MUST_SYS(fd);
	MUST_SYS(ftruncate(fd, REGION));
	return fd;
}

static bool map_shared(char *region)
{
	return map(region, MAP_SHARED, open_any_file(), 0);
}

static bool map_private(char *region)
{
	return map(region, MAP_PRIVATE, open_any_file(), 0);
}

/* Or it would all be the one page of zeros. */
static bool map_anonymous(char *region)
{
	return map(region, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
}

static bool map_pmalloc(char *region)
{
	return map(region, MAP_PRIVATE | MAP_POPULATE,
		   open("/dev/zero", O_RDWR | O_CLOEXEC), PMEMU_PMALLOC_OFFSET);
}

/* The next change to the region splits the page, if the kernel had one to give. */
static bool map_huge(char *region)
{
	return mmap(region, SLOT, READ_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
		    0) != MAP_FAILED &&
	       !madvise(region, SLOT, MADV_HUGEPAGE) &&
	       !madvise(region, PAGE, MADV_POPULATE_WRITE);
}

static bool remap(char *region)
{
	return mremap(any_region(), REGION, REGION,
		      MREMAP_MAYMOVE | MREMAP_FIXED, region) != MAP_FAILED;
}

static bool unmap(char *region)
{
	return !munmap(region + below(REGION_PAGES) * PAGE, REGION);
}

static bool protect(char *region)
{
	return !mprotect(region + below(REGION_PAGES) * PAGE, PAGE,
			 below(2) ? PROT_READ : PROT_NONE) &&
	       !sched_yield() && !mprotect(region, REGION, READ_WRITE);
}

static bool discard(char *region)
{
	return !madvise(region, REGION, MADV_DONTNEED);
}

/* To the node that its first page is not on. */
static bool migrate(char *region)
{
	int nodes[REGION_PAGES], status[REGION_PAGES];
	void *pages[REGION_PAGES] = { region };

	if (syscall(SYS_move_pages, 0, 1, pages, NULL, status, 0) ||
	    status[0] < 0)
		return false;
	for (int i = 0; i < REGION_PAGES; i++) {
		pages[i] = region + i * PAGE;
		nodes[i] = !status[0];
	}
	return !syscall(SYS_move_pages, 0, REGION_PAGES, pages, nodes, status,
			MPOL_MF_MOVE_ALL) &&
	       status[0] == nodes[0];
}

static bool cut_file(char *region)
{
	int fd = open_any_file();

	map(region, MAP_SHARED, dup(fd), 0);
	burst(region);
	MUST_SYS(ftruncate(fd, below(REGION)));
	burst(region);
	MUST_SYS(ftruncate(fd, REGION));
	return !close(fd);
}

static bool rename_file(char *region __attribute__((unused)))
{
	return !rename(any_file().text, any_file().text);
}

static bool unlink_file(char *region __attribute__((unused)))
{
	return !unlink(any_file().text);
}

/* Both then break the sharing of the region's pages. */
static bool fork_and_exit(char *region)
{
	pid_t pid = fork();

	MUST_SYS(pid);
	burst(region);
	if (!pid)
		_exit(0);
	if (reap(pid))
		die("a child of the victim has failed");
	return true;
}

/* These two do not return, and what follows them counts them. */
static bool replace_thread(char *region);
static bool replace_program(char *region);

static bool (*const changes[])(char *region) = {
	replace_program, replace_thread, map_shared,  map_private,
	map_anonymous,	 map_pmalloc,	 map_huge,    remap,
	unmap,		 protect,	 discard,     migrate,
	cut_file,	 rename_file,	 unlink_file, fork_and_exit,
};

_Static_assert(ARRAY_SIZE(changes) <= CHURN_CHANGES_MAX, "too many changes");

static void count(bool (*change)(char *region))
{
	for (size_t i = 0; i < ARRAY_SIZE(changes); i++)
		if (changes[i] == change)
			churn->made[i]++;
}

/* Each time, as a CPU that goes offline undoes it. */
static void go_to_cpu(void)
{
	int cpu = churn->cpu;
	cpu_set_t all;

	memset(&all, 0xff, sizeof(all));
	if (cpu == CHURN_ANY_CPU)
		sched_setaffinity(0, sizeof(all), &all);
	else
		pin(0, cpu);
}

static _Noreturn void keep_changing(void)
{
	for (;;) {
		bool (*change)(char *region) = ONE_OF(changes);
		char *region = any_region();

		go_to_cpu();
		churn->steps++;
		burst(region);
		if (change(region))
			count(change);
		burst(region);
	}
}

static void *run_thread(void *is_successor)
{
	if (is_successor)
		count(replace_thread);
	keep_changing();
}

static void start_thread(bool is_successor)
{
	pthread_t thread;

	/* It fails while another thread execs, which is about to end this one. */
	while (pthread_create(&thread, NULL, run_thread,
			      is_successor ? churn : NULL))
		sched_yield();
	pthread_detach(thread);
}

static bool replace_thread(char *region __attribute__((unused)))
{
	if (gettid() == getpid())
		return false;
	start_thread(true);
	pthread_exit(NULL);
}

/* Seldom, or loading the program would take most of the time. */
static bool replace_program(char *region __attribute__((unused)))
{
	char fd[16];

	if (below(8))
		return false;
	snprintf(fd, sizeof(fd), "%d", churn_fd);
	execl("/proc/thread-self/exe", "storm", "churn", fd, NULL);
	die("exec: %m");
}

static _Noreturn void run(void)
{
	const struct sigaction action = { .sa_sigaction = on_fault,
					  .sa_flags = SA_SIGINFO | SA_NODEFER };

	seed_choices(churn->seed, 0, churn->steps);
	MUST_SYS(sigaction(SIGSEGV, &action, NULL));
	MUST_SYS(sigaction(SIGBUS, &action, NULL));
	for (int i = 0; i < NR_REGIONS; i++)
		map_shared((char *)(ARENA + i * SLOT));
	for (int i = 1; i < NR_THREADS; i++)
		start_thread(false);
	keep_changing();
}

static void share(int fd)
{
	churn_fd = fd;
	churn = mmap(NULL, sizeof(*churn), READ_WRITE, MAP_SHARED, fd, 0);
	if (churn == MAP_FAILED)
		die("mmap: %m");
}

void resume_churn(int fd)
{
	share(fd);
	count(replace_program);
	run();
}

struct churn *start_churn(const char *name)
{
	int fd = memfd_create("churn", 0);
	struct path path;
	pid_t pid;

	MUST_SYS(fd);
	MUST_SYS(ftruncate(fd, sizeof(*churn)));
	share(fd);
	churn->seed = below(-1U);
	churn->cpu = CHURN_ANY_CPU;
	snprintf(churn->home, sizeof(churn->home), "/dev/shm/storm-%s", name);
	mkdir(churn->home, 0700);
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		snprintf(path.text, sizeof(path.text), "%s/%s", churn->home,
			 folders[i]);
		mkdir(path.text, 0700);
	}

	pid = fork_child();
	if (!pid)
		run();
	churn->pid = pid;
	return churn;
}

bool churn_has_made_all(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(changes); i++)
		if (!churn->made[i])
			return false;
	return true;
}

void churn_restart_count(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(changes); i++)
		churn->made[i] = 0;
}

void remove_churn_files(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		for (unsigned int number = 0; number < NR_FILES; number++)
			unlink(file_in(folders[i], number).text);
}
