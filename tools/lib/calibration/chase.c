// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/calibration/chase.h"

#include <emmintrin.h>
#include <errno.h>
#include <inttypes.h>
#include <numaif.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "arch/device.h"
#include "tools/lib/base/samples.h"
#include "tools/lib/host/placement.h"
#include "tools/lib/sys/headroom.h"

#define HUGE_PAGE_SIZE (2 * MIB)
#define CACHE_MULTIPLE 16
#define SIZE_CEILING (64 * MIB)
#define NODE_SAMPLES 128
#define ROUNDS_PER_LAP 4
/* Each is some tens of microseconds, so most fit between two disturbances. */
#define STREAM_SLICE_BYTES (128UL << 10)
#define STREAM_SLICES 32
/* Others may be growing too, so a chase takes at most this share of the room. */
#define HEADROOM_SHARES 3

size_t pmemu_chase_size(u32 cache_kib)
{
	size_t size = roundup((size_t)cache_kib * 1024 * CACHE_MULTIPLE,
			      HUGE_PAGE_SIZE);

	return MIN(MAX(size, PMEMU_CHASE_LEAST_SIZE), SIZE_CEILING);
}

static char *map_aligned(size_t size)
{
	char *mapping = mmap(NULL, size + HUGE_PAGE_SIZE,
			     PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	size_t head;

	if (mapping == MAP_FAILED)
		return NULL;
	head = -(uintptr_t)mapping % HUGE_PAGE_SIZE;
	if (head)
		munmap(mapping, head);
	munmap(mapping + head + size, HUGE_PAGE_SIZE - head);
	return mapping + head;
}

static void **slot(const struct pmemu_chase *chase, size_t index)
{
	return (void **)(chase->memory + index * PMEMU_CHASE_STRIDE);
}

/* Putting each slot after a random earlier one keeps a single, uniform cycle. */
static void link_slots(struct pmemu_chase *chase)
{
	unsigned short seed[3] = { 1, 2, 3 };

	*slot(chase, 0) = slot(chase, 0);
	for (size_t i = 1; i < chase->size / PMEMU_CHASE_STRIDE; i++) {
		void **earlier = slot(chase, (u64)nrand48(seed) * i >> 31);

		*slot(chase, i) = *earlier;
		*earlier = slot(chase, i);
	}
	chase->position = slot(chase, 0);
}

static bool is_mostly_huge(const struct pmemu_chase *chase)
{
	FILE *smaps = fopen("/proc/self/smaps", "re");
	uintptr_t start, end, address = (uintptr_t)chase->memory;
	bool inside = false;
	size_t huge_kib = 0;
	char line[512];

	if (!smaps)
		return false;
	while (fgets(line, sizeof(line), smaps)) {
		if (sscanf(line, "%" SCNxPTR "-%" SCNxPTR, &start, &end) == 2)
			inside = start <= address && address < end;
		else if (inside &&
			 sscanf(line, "AnonHugePages: %zu", &huge_kib) == 1)
			break;
	}
	fclose(smaps);
	return huge_kib * 1024 >= chase->size / 10 * 9;
}

static int map(struct pmemu_chase *chase, size_t size, struct pmemu_error *err)
{
	*chase = (struct pmemu_chase){ .memory = map_aligned(size),
				       .size = size };
	if (!chase->memory)
		return pmemu_fail_errno(
			err, "cannot get %zu MiB for a pointer chase",
			size / MIB);
	/* What came of it is read back once the pages are there. */
	madvise(chase->memory, size, MADV_HUGEPAGE);
	return 0;
}

int pmemu_chase_create(struct pmemu_chase *chase, size_t size,
		       struct pmemu_error *err)
{
	if (map(chase, size, err))
		return -1;
	link_slots(chase);
	chase->huge_pages = is_mostly_huge(chase);
	return 0;
}

static int node_of_page(void *address)
{
	int node;

	if (get_mempolicy(&node, NULL, 0, address, MPOL_F_NODE | MPOL_F_ADDR))
		return -1;
	return node;
}

/* The node that has all of the memory, or -1 if none has. */
static int find_node(const struct pmemu_chase *chase)
{
	int node;

	if (!pmemu_last_node())
		return 0;
	node = node_of_page(chase->memory);
	for (size_t at = 0; at < chase->size; at += chase->size / NODE_SAMPLES)
		if (node_of_page(chase->memory + at) != node)
			return -1;
	return node;
}

static int refuse_full_node(u32 node, struct pmemu_error *err)
{
	return pmemu_fail(
		err, ENOMEM,
		"node %u has too little free memory for a pointer chase; free %lu MiB there",
		node, HEADROOM_SHARES * PMEMU_CHASE_LEAST_SIZE / MIB);
}

static int fit_size(size_t *size, u32 node, struct pmemu_error *err)
{
	u64 in_cgroup = pmemu_cgroup_headroom() / HEADROOM_SHARES;
	u64 on_node = pmemu_node_headroom(node) / HEADROOM_SHARES;

	if (in_cgroup < PMEMU_CHASE_LEAST_SIZE)
		return pmemu_fail(
			err, ENOMEM,
			"this process's cgroup is too near its memory limit for a pointer chase; leave %lu MiB free in it",
			HEADROOM_SHARES * PMEMU_CHASE_LEAST_SIZE / MIB);
	if (on_node < PMEMU_CHASE_LEAST_SIZE)
		return refuse_full_node(node, err);
	*size = MIN(*size, MIN(in_cgroup, on_node) & -HUGE_PAGE_SIZE);
	return 0;
}

int pmemu_chase_create_on(struct pmemu_chase *chase, size_t size, u32 node,
			  struct pmemu_error *err)
{
	if (fit_size(&size, node, err) || map(chase, size, err))
		return -1;
	pmemu_prefer_range(chase->memory, size, node);
	link_slots(chase);
	pmemu_gather_range(chase->memory, size, node);
	if (find_node(chase) != (int)node) {
		pmemu_chase_destroy(chase);
		return refuse_full_node(node, err);
	}
	chase->huge_pages = is_mostly_huge(chase);
	return 0;
}

void pmemu_chase_destroy(struct pmemu_chase *chase)
{
	munmap(chase->memory, chase->size);
}

void pmemu_chase_chill(struct pmemu_chase *chase, u64 steps)
{
	if (chase->cold_steps >= steps)
		return;
	chase->cold_steps = chase->size / PMEMU_CHASE_STRIDE;
	for (size_t i = 0; i < chase->cold_steps; i++)
		_mm_clflush(slot(chase, i));
	_mm_mfence();
}

u64 pmemu_chase_round_steps(struct pmemu_chase *chase)
{
	u64 steps = chase->size / PMEMU_CHASE_STRIDE / ROUNDS_PER_LAP;

	pmemu_chase_chill(chase, steps);
	return steps;
}

void pmemu_chase_run(struct pmemu_chase *chase, u64 steps)
{
	void *position = chase->position;

	chase->cold_steps -= MIN(chase->cold_steps, steps);
	while (steps--)
		position = *(void *volatile *)position;
	chase->position = position;
}

void pmemu_chase_flush(struct pmemu_chase *chase, size_t size)
{
	for (size_t at = 0; at < size; at += PMEMU_LINE_BYTES)
		_mm_clflush(chase->memory + at);
	_mm_mfence();
	/* Whoever asks for this is about to use them. */
	chase->cold_steps = 0;
}

u32 pmemu_chase_stream_depth_pct(struct pmemu_chase *chase, u32 latency_ps)
{
	const volatile char *line = chase->memory;
	double slice_ns[STREAM_SLICES], line_ps;

	pmemu_chase_flush(chase, STREAM_SLICES * STREAM_SLICE_BYTES);
	for (int slice = 0; slice < STREAM_SLICES; slice++) {
		const volatile char *end = line + STREAM_SLICE_BYTES;
		double start_ns = pmemu_now_ns();

		/* Few instructions, so that the window holds as many lines as it can. */
#pragma GCC unroll 8
		for (; line != end; line += PMEMU_LINE_BYTES)
			(void)*line;
		slice_ns[slice] = pmemu_now_ns() - start_ns;
	}
	line_ps = pmemu_summarize_quiet(slice_ns, STREAM_SLICES).median *
		  PS_PER_NS * PMEMU_LINE_BYTES / STREAM_SLICE_BYTES;
	return MIN(MAX(100.0 * latency_ps / line_ps, 100),
		   PMEMU_STREAM_DEPTH_MAX_PCT);
}
