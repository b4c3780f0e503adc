// SPDX-License-Identifier: GPL-2.0
/*
 * Sets the lab's two scales: ticks in a nanosecond, and how much of a miss is
 * QEMU's own work. Untrimmed, the memory is some 10% slower than it says, and
 * a perfect emulator would look wrong.
 */
#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>
#include <x86intrin.h>

#include "tools/lab/labctl/labctl.h"
#include "tools/lab/labctl/map.h"
#include "tools/lib/base/samples.h"
#include "tools/lib/base/tsc.h"

#define HUGE_PAGE (2 << 20)
#define CHASE_BYTES (8 << 20)
#define ROUND_STEPS 200
#define NR_ROUNDS 155
#define MAX_PASSES 6
#define TOLERANCE_NS 0.3
/*
 * On a busy host no trim brings the chase down to DRAM's latency, and it grows with
 * each pass. Once the host is quiet, a miss must still outlast its own L3 stall.
 */
#define MAX_TRIM_NS 30

struct link {
	struct link *next;
} __attribute__((aligned(128)));

/* Putting each link behind a random earlier one gives a single cycle. */
static struct link *make_chain(void)
{
	struct link *links = aligned_alloc(HUGE_PAGE, CHASE_BYTES);

	if (!links)
		err(EXIT_LAB, "cannot allocate the chase");
	madvise(links, CHASE_BYTES, MADV_HUGEPAGE);
	links[0].next = links;
	for (size_t i = 1; i < CHASE_BYTES / sizeof(*links); i++) {
		struct link *other = &links[lrand48() % i];

		links[i].next = other->next;
		other->next = &links[i];
	}
	return links;
}

static double ticks_per_step(struct link *volatile *position)
{
	double rounds[NR_ROUNDS];

	for (int round = 0; round < NR_ROUNDS; round++) {
		struct link *link = *position;
		uint64_t start = __rdtsc();

		for (int step = 0; step < ROUND_STEPS; step++)
			link = link->next;
		*position = link;
		rounds[round] = (double)(__rdtsc() - start) / ROUND_STEPS;
	}
	/* What a busy host adds would be trimmed off for the rest of the boot. */
	return pmemu_summarize_quiet(rounds, NR_ROUNDS).median;
}

/* Its node has memory on every machine. */
static void move_to_last_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(lab_panel()->topology.nr_cpus - 1, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(EXIT_LAB, "sched_setaffinity");
}

int cmd_trim(int argc, char **argv __attribute__((unused)))
{
	volatile struct lab_panel *panel = lab_panel();
	uint64_t before = panel->latency_ns;
	double ticks_per_ns = panel->tsc_khz / 1e6, excess_ns = 0;
	struct link *volatile position;

	if (argc > 1)
		usage_error();
	if (!panel->watches_user)
		errx(EXIT_LAB, "there is no spin to trim under --no-spin");

	move_to_last_cpu();
	panel->latency_ns = 0;
	position = make_chain();
	panel->latency_ns = LAB_DRAM_NS;
	for (int pass = 0; pass < MAX_PASSES; pass++) {
		excess_ns = ticks_per_step(&position) / ticks_per_ns -
			    LAB_DRAM_NS;
		if (excess_ns > -TOLERANCE_NS && excess_ns < TOLERANCE_NS)
			break;
		panel->trim_ticks =
			MIN(panel->trim_ticks + excess_ns * ticks_per_ns,
			    MAX_TRIM_NS * ticks_per_ns);
	}
	panel->latency_ns = before;

	printf("chase_ns %.1f\ntrim_ns %.1f\n", LAB_DRAM_NS + excess_ns,
	       panel->trim_ticks / ticks_per_ns);
	return 0;
}

/* The tightest of a few tries, since the host may preempt any one of them. */
static void read_both_clocks(uint64_t *ticks, uint64_t *ns)
{
	uint64_t tightest = UINT64_MAX;

	for (int try = 0; try < 10; try++) {
		uint64_t first = __rdtsc(), now = pmemu_monotonic_ns();
		uint64_t width = __rdtsc() - first;

		if (width <= tightest) {
			tightest = width;
			*ticks = first + width / 2;
			*ns = now;
		}
	}
}

int cmd_tsc_khz(int argc, char **argv __attribute__((unused)))
{
	uint64_t ticks[2] = { 0 }, ns[2] = { 0 };

	if (argc > 1)
		usage_error();
	read_both_clocks(&ticks[0], &ns[0]);
	usleep(20000);
	read_both_clocks(&ticks[1], &ns[1]);
	printf("%.0f\n", (ticks[1] - ticks[0]) * 1e6 / (ns[1] - ns[0]));
	return 0;
}
