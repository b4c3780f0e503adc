// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/host/slow_memory.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <numa.h>
#include <stdio.h>
#include <stdlib.h>

#include "tools/lib/host/placement.h"
#include "tools/lib/sys/topology.h"

static bool has_two_sockets_of_one_node(void)
{
	struct pmemu_topology topology;

	pmemu_topology_read(&topology);
	return __builtin_popcountll(topology.memory_nodes) == 2 &&
	       topology.cpu_nodes == topology.memory_nodes &&
	       pmemu_topology_socket(&topology,
				     __builtin_ctzll(topology.cpu_nodes)) !=
		       topology.cpu_nodes;
}

/* As realpath(), for a path whose last parts may be made later. */
static bool resolve(const char *path, char resolved[PATH_MAX])
{
	char *name = basename(strdupa(path));
	size_t length;

	if (realpath(path, resolved))
		return true;
	if (errno != ENOENT || !strcmp(name, ".") || !strcmp(name, "..") ||
	    !resolve(dirname(strdupa(path)), resolved))
		return false;
	length = resolved[1] ? strlen(resolved) : 0;
	snprintf(resolved + length, PATH_MAX - length, "/%s", name);
	return true;
}

static int locate_path(char *path, struct pmemu_error *err)
{
	char resolved[PATH_MAX];

	if (!*path)
		return 0;
	if (!resolve(path, resolved))
		return pmemu_fail(
			err, errno,
			"the slow path '%s' cannot be followed (%s); name a file or a folder that the program can reach",
			path, strerror(errno));
	if (strlen(resolved) > PMEMU_SLOW_PATH_MAX)
		return pmemu_fail(
			err, ENAMETOOLONG,
			"the slow path is over %d bytes in full; name a folder above it",
			PMEMU_SLOW_PATH_MAX);
	strcpy(path, resolved);
	return 0;
}

static int sample_node(struct pmemu_device *device, struct pmemu_error *err)
{
	if (!device->has_slow_node)
		return 0;
	if (device->slow_node >= PMEMU_ROUTE_NODES) {
		if (pmemu_slow_memory_check(device, err))
			return -1;
		return pmemu_fail(
			err, ERANGE,
			"only nodes below %d can be slow here; choose another",
			PMEMU_ROUTE_NODES);
	}
	device->slow_nodes = BIT(device->slow_node);
	device->has_slow_node = false;
	device->slow_node = 0;
	return 0;
}

int pmemu_slow_memory_locate_second(struct pmemu_device *device,
				    struct pmemu_error *err)
{
	return locate_path(device->slow_path, err) ?: sample_node(device, err);
}

int pmemu_slow_memory_locate(struct pmemu_device *device,
			     struct pmemu_error *err)
{
	if (device->has_slow_node && !pmemu_device_is_sampled(device) &&
	    !*device->second_tier && has_two_sockets_of_one_node())
		return 0;
	return pmemu_slow_memory_locate_second(device, err);
}

static int check_node(u32 node, struct pmemu_error *err)
{
	const char *separator = "";

	if (!pmemu_last_node())
		return pmemu_fail(
			err, EOPNOTSUPP,
			"this machine has one NUMA node, so none can be slow beside another; boot with numa=fake=2, or use --slow-path or --slow-fraction");
	if (numa_bitmask_isbitset(numa_nodes_ptr, node))
		return 0;
	pmemu_fail(err, EINVAL,
		   "there is no node %u to be the slow one; the nodes are ",
		   node);
	for (int i = 0; i <= pmemu_last_node(); i++) {
		if (!numa_bitmask_isbitset(numa_nodes_ptr, i))
			continue;
		pmemu_error_append(err, "%s%d", separator, i);
		separator = ", ";
	}
	return -1;
}

int pmemu_slow_memory_check(const struct pmemu_device *device,
			    struct pmemu_error *err)
{
	pmemu_for_each_node(node, device->slow_nodes)
		if (check_node(node, err))
			return -1;
	return device->has_slow_node ? check_node(device->slow_node, err) : 0;
}
