// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/curves/measure.h"

#include <errno.h>
#include <math.h>
#include <sys/param.h>

#include "tools/lib/base/samples.h"
#include "tools/lib/base/tsc.h"
#include "tools/lib/calibration/chase.h"
#include "tools/lib/curves/load.h"
#include "tools/lib/host/placement.h"
#include "tools/lib/sys/identity.h"
#include "tools/lib/sys/topology.h"

/* The streams must overflow the last cache, and each its own where a socket has many. */
#define CACHE_MULTIPLE 4
#define LEAST_STREAM_BYTES (16 * MIB)
#define LEAST_BYTES_EACH (4 * MIB)

#define LOADS_PER_CURVE 10
#define SLICES 32
/* A thread that had less of its CPU shared it with another program. */
#define LEAST_CPU_SHARE 0.9
#define TRIES 5

/* A store reads its line first, so these make 100%, two thirds and half reads. */
static const unsigned int store_periods[] = { 0, 2, 1 };

struct rig {
	struct pmemu_chase chase, streams;
	struct pmemu_load *load;
	unsigned int store_period;
};

/* The rates are of lines. */
struct sample {
	double latency_ns, streamed_per_ns, read_per_ns, written_per_ns;
};

/* Returns those of the nearest node. Without NUMA there is no socket to keep to. */
static cpu_set_t keep_to_nearest_socket(cpu_set_t *cpus, u32 node)
{
	struct pmemu_topology topology;
	cpu_set_t common, socket;
	int nearest = -1;

	pmemu_topology_read(&topology);
	pmemu_for_each_node(from, topology.cpu_nodes) {
		CPU_AND(&common, cpus, &topology.cpus[from]);
		if (CPU_COUNT(&common) &&
		    (nearest < 0 || topology.distance[from][node] <
					    topology.distance[nearest][node]))
			nearest = from;
	}
	if (nearest < 0)
		return *cpus;
	CPU_ZERO(&socket);
	pmemu_for_each_node(from, pmemu_topology_socket(&topology, nearest))
		CPU_OR(&socket, &socket, &topology.cpus[from]);
	CPU_AND(cpus, cpus, &socket);
	CPU_AND(&common, cpus, &topology.cpus[nearest]);
	return common;
}

/* A stream on the chase's own core would take its buffers, and pass for latency. */
static int choose_cpus(u32 node, unsigned int *chasing_cpu, cpu_set_t *streams,
		       struct pmemu_error *err)
{
	cpu_set_t nearest;
	int core;

	if (sched_getaffinity(0, sizeof(*streams), streams))
		return pmemu_fail_errno(err, "cannot read the CPU affinity");
	nearest = keep_to_nearest_socket(streams, node);
	for (*chasing_cpu = 0; !CPU_ISSET(*chasing_cpu, &nearest);)
		++*chasing_cpu;
	CPU_CLR(*chasing_cpu, streams);
	core = pmemu_core_of_cpu(*chasing_cpu);
	for (int cpu = 0; core >= 0 && cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, streams) && pmemu_core_of_cpu(cpu) == core)
			CPU_CLR(cpu, streams);
	if (CPU_COUNT(streams))
		return 0;
	return pmemu_fail(
		err, EXDEV,
		"a load needs a second core on the socket of CPU %u; run with more CPUs, and best with the whole socket",
		*chasing_cpu);
}

/* Returns the least share of its CPU that the chase or the streams had. */
static double time_chase(struct rig *rig, struct sample *sample)
{
	u64 steps = pmemu_chase_round_steps(&rig->chase) / SLICES;
	double own_ns = pmemu_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	double load_ns = pmemu_load_cpu_ns(rig->load);
	u64 lines = pmemu_load_lines(rig->load);
	double step_ns[SLICES], span_ns = 0, now_ns = pmemu_now_ns();

	for (int slice = 0; slice < SLICES; slice++) {
		double start_ns = now_ns;

		pmemu_chase_run(&rig->chase, steps);
		now_ns = pmemu_now_ns();
		step_ns[slice] = (now_ns - start_ns) / steps;
		span_ns += now_ns - start_ns;
	}
	sample->streamed_per_ns = (pmemu_load_lines(rig->load) - lines) /
				  span_ns;
	sample->read_per_ns = sample->streamed_per_ns +
			      SLICES * steps / span_ns;
	sample->written_per_ns = rig->store_period ? sample->streamed_per_ns /
							     rig->store_period :
						     0;
	sample->latency_ns = pmemu_summarize(step_ns, SLICES).median;
	own_ns = pmemu_clock_ns(CLOCK_THREAD_CPUTIME_ID) - own_ns;
	load_ns = pmemu_load_cpu_ns(rig->load) - load_ns;
	return MIN(own_ns, load_ns) / span_ns;
}

static int take_sample(struct rig *rig, struct sample *sample,
		       struct pmemu_error *err)
{
	for (int try = 0; try < TRIES; try++)
		if (time_chase(rig, sample) >= LEAST_CPU_SHARE)
			return 0;
	return pmemu_fail(
		err, EAGAIN,
		"other programs are using these CPUs; try again when they are idle, or choose others with taskset");
}

static int add_point(struct pmemu_measured_curve *curve,
		     const struct sample *sample, struct pmemu_error *err)
{
	double lines_per_ns = sample->read_per_ns + sample->written_per_ns;

	return pmemu_curve_add_point(curve,
				     lines_per_ns * PMEMU_LINE_BYTES * NS_PER_S,
				     sample->latency_ns, err);
}

/* After a lap, the cache has as many dirty lines as it will have. */
static void await_lap(const struct rig *rig)
{
	u64 end = pmemu_load_lines(rig->load) +
		  rig->streams.size / PMEMU_LINE_BYTES;
	const struct timespec nap = { .tv_nsec = 100 * NS_PER_US };

	while (pmemu_load_lines(rig->load) < end)
		nanosleep(&nap, NULL);
}

/* The peak comes first: it gives the mix, and the lighter loads are shares of it. */
static int measure_curve(struct rig *rig, struct pmemu_family *family,
			 const struct sample *idle, struct pmemu_error *err)
{
	struct pmemu_measured_curve *curve;
	struct sample peak, sample;

	pmemu_load_set(rig->load, rig->store_period, INFINITY);
	await_lap(rig);
	if (take_sample(rig, &peak, err))
		return -1;
	curve = pmemu_family_add(
		family, 100 / (1 + peak.written_per_ns / peak.read_per_ns),
		"the measurement", err);
	if (!curve || add_point(curve, idle, err) ||
	    add_point(curve, &peak, err))
		return -1;
	for (int share = LOADS_PER_CURVE - 1; share; share--) {
		pmemu_load_set(rig->load, rig->store_period,
			       peak.streamed_per_ns * share / LOADS_PER_CURVE);
		if (take_sample(rig, &sample, err) ||
		    add_point(curve, &sample, err))
			return -1;
	}
	return 0;
}

static int measure_family(struct rig *rig, struct pmemu_family *family,
			  struct pmemu_error *err)
{
	struct sample idle;

	if (take_sample(rig, &idle, err))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(store_periods); i++) {
		rig->store_period = store_periods[i];
		if (measure_curve(rig, family, &idle, err))
			return -1;
	}
	return pmemu_family_complete(family, err);
}

static int get_memory(struct rig *rig, u32 node, unsigned int nr_streams,
		      struct pmemu_error *err)
{
	struct pmemu_identity identity;
	size_t size;

	pmemu_identity_read(&identity);
	size = MAX(CACHE_MULTIPLE * 1024UL * identity.hardware.cache_kib,
		   MAX(nr_streams * LEAST_BYTES_EACH, LEAST_STREAM_BYTES));
	size = roundup(size, 2 * MIB);
	if (pmemu_chase_create_on(&rig->streams, size, node, err))
		return -1;
	if (rig->streams.size < size)
		pmemu_fail(
			err, ENOMEM,
			"the streams need %zu MiB to overflow the caches, and node %u or this cgroup cannot spare that; free some memory",
			size / MIB, node);
	else if (!pmemu_chase_create_on(
			 &rig->chase,
			 pmemu_chase_size(identity.hardware.cache_kib), node,
			 err))
		return 0;
	pmemu_chase_destroy(&rig->streams);
	return -1;
}

int pmemu_family_measure(struct pmemu_family *family, u32 node,
			 struct pmemu_curve_setting *setting,
			 struct pmemu_error *err)
{
	struct rig rig = {};
	cpu_set_t cpus;
	int status = -1;

	if (node >= PMEMU_ROUTE_NODES || !pmemu_node_is_allowed(node))
		return pmemu_fail(
			err, EXDEV,
			"node %u has no memory that this process may use; 'numactl --hardware' lists the nodes",
			node);
	if (choose_cpus(node, &setting->chasing_cpu, &cpus, err))
		return -1;
	setting->nr_streams = CPU_COUNT(&cpus);
	if (!pmemu_pin_to_cpu(setting->chasing_cpu))
		return pmemu_fail_errno(err, "cannot move to CPU %u",
					setting->chasing_cpu);
	if (get_memory(&rig, node, setting->nr_streams, err))
		return -1;

	rig.load = pmemu_load_start(&cpus, rig.streams.memory, rig.streams.size,
				    err);
	if (rig.load) {
		status = measure_family(&rig, family, err);
		pmemu_load_stop(rig.load);
	}
	pmemu_chase_destroy(&rig.chase);
	pmemu_chase_destroy(&rig.streams);
	return status;
}
