// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/labctl/map.h"

#include <err.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* The guest's init links this to the BAR. */
#define PANEL_PATH "/run/lab/panel"

static void *map_part(off_t offset, size_t size)
{
	int fd = open(PANEL_PATH, O_RDWR | O_CLOEXEC);
	void *part;

	if (fd < 0)
		err(125, "this works only under `pmemu-lab run`: " PANEL_PATH);
	part = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
	if (part == MAP_FAILED)
		err(125, "cannot map " PANEL_PATH);
	close(fd);
	return part;
}

volatile struct lab_panel *lab_panel(void)
{
	static struct lab_panel *panel;

	if (panel)
		return panel;

	panel = map_part(0, sizeof(*panel));
	if (panel->magic != LAB_PANEL_MAGIC)
		errx(125, PANEL_PATH " is not the lab's panel");
	return panel;
}

struct lab_page_set *lab_page_set(unsigned int number)
{
	static struct lab_page_set *sets;

	if (!sets)
		sets = map_part(LAB_PAGE_SETS_OFFSET,
				LAB_NR_PAGE_SETS * sizeof(*sets));
	return &sets[number - 1];
}

uint64_t lab_total(enum lab_count which)
{
	const volatile struct lab_panel *panel = lab_panel();
	uint64_t sum = 0;

	for (int cpu = 0; cpu < LAB_MAX_CPUS; cpu++)
		sum += panel->cpu[cpu].count[which];
	return sum;
}
