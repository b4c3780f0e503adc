// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/plugin/arguments.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/lab/plugin/memory.h"

const char *argument(int argc, char **argv, const char *name)
{
	size_t length = strlen(name);

	for (int i = 0; i < argc; i++)
		if (!strncmp(argv[i], name, length) && argv[i][length] == '=')
			return argv[i] + length + 1;
	return "";
}

uint64_t argument_number(int argc, char **argv, const char *name)
{
	return strtoull(argument(argc, argv, name), NULL, 10);
}

_Static_assert(sizeof(struct lab_panel) <= LAB_PAGE_SETS_OFFSET,
	       "the panel ends before the sets of pages");

static int map_panel(const char *path)
{
	size_t size = LAB_PAGE_SETS_OFFSET +
		      LAB_NR_PAGE_SETS * sizeof(struct lab_page_set);
	int fd = open(path, O_RDWR | O_CLOEXEC);
	void *map;

	if (fd < 0)
		return -1;
	map = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	if (map == MAP_FAILED)
		return -1;
	machine.panel = map;
	machine.page_sets = (void *)((char *)map + LAB_PAGE_SETS_OFFSET);
	return 0;
}

static int describe_machine(int argc, char **argv)
{
	const struct lab_topology topology = {
		.nr_cpus = argument_number(argc, argv, "cpus"),
		.nr_sockets = argument_number(argc, argv, "sockets"),
		.nr_clusters = argument_number(argc, argv, "clusters"),
		.nr_expanders = argument_number(argc, argv, "expanders"),
		.first_memory = argument_number(argc, argv, "first_memory"),
	};
	unsigned int nr_nodes = lab_nr_nodes(&topology);

	machine.topology = topology;
	machine.node_bytes = argument_number(argc, argv, "node_mb") << 20;
	machine.ram_bytes = machine.node_bytes *
			    (nr_nodes - topology.first_memory);
	if (!machine.node_bytes || !topology.nr_clusters || !topology.nr_cpus ||
	    topology.nr_cpus > LAB_MAX_CPUS || nr_nodes > LAB_MAX_NODES ||
	    nr_nodes <= topology.first_memory)
		return -1;
	for (unsigned int cpu = 0; cpu < topology.nr_cpus; cpu++)
		for (unsigned int node = 0; node < nr_nodes; node++)
			machine.places[cpu][node] = lab_place_of(&topology, cpu,
								 node);
	return 0;
}

int arguments_set_machine(int argc, char **argv)
{
	uint64_t tsc_khz = argument_number(argc, argv, "tsc_khz");

	if (!tsc_khz || describe_machine(argc, argv)) {
		fputs("lab memory: a bad topology, or no tsc_khz=\n", stderr);
		return -1;
	}
	if (map_panel(argument(argc, argv, "panel"))) {
		perror("lab memory: cannot map panel=");
		return -1;
	}
	machine.panel->magic = LAB_PANEL_MAGIC;
	machine.panel->tsc_khz = tsc_khz;
	machine.panel->topology = machine.topology;
	machine.panel->latency_ns = LAB_DRAM_NS;
	machine.panel->watches_user = argument_number(argc, argv, "spin");
	machine.panel->caches_kernel = argument_number(argc, argv,
						       "cache_kernel");
	return 0;
}
