// SPDX-License-Identifier: GPL-2.0
/*
 * silicon-address LOOP [NAME=N...]
 *
 * Samples addresses through perf on the CPU that it is bound to, during a known loop,
 * and prints lines "NAME N". The settings are those of settings[].
 */
#include <err.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LINE 64
#define PAGE 4096
#define HUGE_PAGE (2 << 20)
#define RING_PAGES 128
#define STEPS 65536
/* Four times the lab's cache; between its L1 and its cache; and within its L1. */
#define MEMORY_LINES 16384
#define L2_LINES 2048
#define L1_LINES 32
#define MEMORY_BYTES (MEMORY_LINES * LINE)
#define MAX_SAMPLES (RING_PAGES * PAGE / sizeof(struct sample))

struct sample {
	struct perf_event_header header;
	__u64 ip, address, period;
	union perf_mem_data_src source;
};

static __u64 type = PERF_TYPE_RAW, config, period, precise, wakeup = 1;
/* 1 leaves out the kernel, and 2 user mode. */
static __u64 exclude;
/* So many events like it are enabled first. */
static __u64 rivals;

static const struct {
	const char *name;
	__u64 *value;
} settings[] = {
	{ "type=", &type },	{ "config=", &config },
	{ "period=", &period }, { "precise=", &precise },
	{ "wakeup=", &wakeup }, { "exclude=", &exclude },
	{ "rivals=", &rivals },
};

static char (*lines)[LINE];

/* The linker gives the bounds of the loops' section. */
extern const char __start_sweeps[], __stop_sweeps[];

/* Five instructions a step, of which one is the access. */
#define SWEEP(name, access)                                            \
	static __attribute__((noinline, section("sweeps"))) void name( \
		size_t nr_lines)                                       \
	{                                                              \
		size_t offset = 0, left = STEPS;                       \
                                                                       \
		asm volatile("1: " access "; add $64, %0; and %3, %0;" \
			     "dec %1; jnz 1b"                          \
			     : "+r"(offset), "+r"(left)                \
			     : "r"(lines), "r"(nr_lines * LINE - 1)    \
			     : "rax", "memory");                       \
	}

SWEEP(load, "mov (%2,%0), %%rax")
SWEEP(store, "mov %1, (%2,%0)")

static void load_in_kernel(size_t nr_lines)
{
	int file = memfd_create("lines", 0);

	/* A page at a time, as Linux 6.12 probes the rest of a longer buffer for each. */
	for (size_t done = 0; done < STEPS; done += PAGE / LINE)
		if (pwrite(file, lines[done % nr_lines], PAGE, 0) < 0)
			err(1, "write");
}

static const struct loop {
	const char *name;
	void (*run)(size_t nr_lines);
	size_t nr_lines;
} loops[] = {
	{ "load-memory", load, MEMORY_LINES },
	{ "load-l2", load, L2_LINES },
	{ "load-l1", load, L1_LINES },
	{ "store-memory", store, MEMORY_LINES },
	{ "store-l1", store, L1_LINES },
	{ "kernel", load_in_kernel, MEMORY_LINES },
};

static const struct loop *find_loop(const char *name)
{
	for (size_t i = 0; i < sizeof(loops) / sizeof(*loops); i++)
		if (!strcmp(loops[i].name, name))
			return &loops[i];
	errx(2, "no loop is called %s", name);
}

static void set(const char *word)
{
	for (size_t i = 0; i < sizeof(settings) / sizeof(*settings); i++) {
		size_t length = strlen(settings[i].name);

		if (!strncmp(word, settings[i].name, length)) {
			*settings[i].value = strtoull(word + length, NULL, 0);
			return;
		}
	}
	errx(2, "%s is no setting", word);
}

static int open_event(void)
{
	struct perf_event_attr attr = {
		.type = type,
		.size = sizeof(attr),
		.config = config,
		.sample_period = period,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR |
			       PERF_SAMPLE_PERIOD | PERF_SAMPLE_DATA_SRC,
		.disabled = 1,
		.pinned = 1,
		.exclude_kernel = exclude == 1,
		.exclude_user = exclude == 2,
		.precise_ip = precise,
		.wakeup_events = wakeup,
	};
	int event = syscall(SYS_perf_event_open, &attr, -1, sched_getcpu(), -1,
			    0);

	if (event < 0)
		err(1, "perf_event_open");
	return event;
}

/* Over the samples of a ring. */
#define PRINT_COUNT(name, condition)                                      \
	do {                                                              \
		size_t nr = 0;                                            \
                                                                          \
		for (const struct sample *s = all; s < all + nr_all; s++) \
			nr += !!(condition);                              \
		printf(name " %zu\n", nr);                                \
	} while (0)

static bool in_lines(const struct sample *sample)
{
	return sample->address - (uintptr_t)lines < MEMORY_BYTES;
}

static bool in_loops(const struct sample *sample)
{
	return sample->ip >= (uintptr_t)__start_sweeps &&
	       sample->ip < (uintptr_t)__stop_sweeps;
}

static bool is_at(const struct sample *sample, unsigned int level)
{
	return in_lines(sample) && sample->source.mem_lvl == level;
}

static unsigned int mode_of(const struct sample *sample)
{
	return sample->header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

static void print_samples(const struct sample *all, size_t nr_all)
{
	PRINT_COUNT("samples", true);
	PRINT_COUNT("in_user", mode_of(s) == PERF_RECORD_MISC_USER);
	PRINT_COUNT("in_kernel",
		    mode_of(s) == PERF_RECORD_MISC_KERNEL && s->ip >> 63);
	PRINT_COUNT("exact", s->header.misc & PERF_RECORD_MISC_EXACT_IP);
	PRINT_COUNT("in_loop", in_loops(s));
	PRINT_COUNT("in_lines", in_lines(s));
	PRINT_COUNT("no_access", in_loops(s) && !s->address &&
					 s->source.mem_op == PERF_MEM_OP_NA);
	PRINT_COUNT("loads",
		    in_lines(s) && s->source.mem_op == PERF_MEM_OP_LOAD);
	PRINT_COUNT("stores",
		    in_lines(s) && s->source.mem_op == PERF_MEM_OP_STORE);
	PRINT_COUNT("no_level", is_at(s, PERF_MEM_LVL_NA));
	PRINT_COUNT("l1_hits", is_at(s, PERF_MEM_LVL_L1 | PERF_MEM_LVL_HIT));
	PRINT_COUNT("l1_misses", is_at(s, PERF_MEM_LVL_L1 | PERF_MEM_LVL_MISS));
	PRINT_COUNT("l2_hits", is_at(s, PERF_MEM_LVL_L2 | PERF_MEM_LVL_HIT));
	PRINT_COUNT("local", is_at(s, PERF_MEM_LVL_LOC_RAM | PERF_MEM_LVL_HIT));
	PRINT_COUNT("remote",
		    is_at(s, PERF_MEM_LVL_REM_RAM1 | PERF_MEM_LVL_HIT));
	PRINT_COUNT("numbered_ram", in_lines(s) && s->source.mem_lvl_num ==
							   PERF_MEM_LVLNUM_RAM);
	PRINT_COUNT("a_period_and_one_apart",
		    s > all && (s->address - s[-1].address) % MEMORY_BYTES ==
				       (period + 1) * LINE);
}

static void print_ring(const struct perf_event_mmap_page *ring)
{
	static struct sample all[MAX_SAMPLES];
	size_t nr_all = 0;

	for (__u64 at = 0; at < ring->data_head;) {
		const struct sample *sample =
			(const void *)((const char *)ring + PAGE + at);

		at += sample->header.size;
		if (sample->header.type == PERF_RECORD_SAMPLE)
			all[nr_all++] = *sample;
	}
	print_samples(all, nr_all);
}

/* The caches go by physical address, so scattered pages could crowd a set. */
static void allocate_lines(void)
{
	lines = aligned_alloc(HUGE_PAGE, HUGE_PAGE);
	if (!lines || madvise(lines, HUGE_PAGE, MADV_HUGEPAGE))
		err(1, "a huge page");
	/* Untouched pages would all be the zero page. */
	for (int i = 0; i < MEMORY_LINES; i += PAGE / LINE)
		lines[i][0] = 1;
}

int main(int argc, char **argv)
{
	const struct perf_event_mmap_page *ring;
	const struct loop *loop;
	__u64 count = 0;
	int event;

	if (argc < 2)
		errx(2, "usage: silicon-address LOOP [NAME=N...]");
	loop = find_loop(argv[1]);
	for (int i = 2; i < argc; i++)
		set(argv[i]);
	allocate_lines();
	load(loop->nr_lines);

	while (rivals--)
		ioctl(open_event(), PERF_EVENT_IOC_ENABLE, 0);
	event = open_event();
	/* Writable, so that perf never writes over a record. */
	ring = mmap(NULL, (1 + RING_PAGES) * PAGE, PROT_READ | PROT_WRITE,
		    MAP_SHARED, event, 0);
	if (ring == MAP_FAILED)
		err(1, "mmap");
	ioctl(event, PERF_EVENT_IOC_ENABLE, 0);
	loop->run(loop->nr_lines);
	/* A pinned event that found no counter reads as an empty file. */
	printf("placed %d\n", read(event, &count, sizeof(count)) > 0);
	ioctl(event, PERF_EVENT_IOC_DISABLE, 0);
	printf("count %llu\n", count);
	print_ring(ring);
	return 0;
}
