// SPDX-License-Identifier: GPL-2.0
/* What Quartz's benchmarks read of its threads. */
#include "tools/libpmemu/nvmemul/threads.h"

#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "tools/lib/quartz/quartz.h"
#include "pmemu.h"
#include "tools/lib/base/tsc.h"
#include "tools/libpmemu/nvmemul/start.h"

/* In ns, from a thread's first thread_self() on. */
__thread int tls_hw_local_latency, tls_hw_remote_latency;
/* Counts of misses. At 0, new_memlat works them out from the stalls. */
__thread uint64_t tls_global_local_dram, tls_global_remote_dram;

static int next_cpu(void)
{
	static atomic_uint turn;
	unsigned int skip;
	cpu_set_t cpus;
	int cpu = 0;

	if (sched_getaffinity(getpid(), sizeof(cpus), &cpus))
		return sched_getcpu();
	skip = turn++ % CPU_COUNT(&cpus);
	while (!CPU_ISSET(cpu, &cpus) || skip--)
		cpu++;
	return cpu;
}

thread_t *thread_self(void)
{
	const struct pmemu_tuning *tuning = &first_target.tuning;
	static __thread struct virtual_node_s nodes;
	static __thread thread_t self;

	if (self.tid == gettid())
		return &self;
	self = (thread_t){
		.virtual_node = &nodes,
		.pthread = pthread_self(),
		.tid = gettid(),
		.cpu_id = next_cpu(),
		.cpu_speed_mhz = pmemu_tsc_per_ns() * 1000,
	};
	nodes.dram_node = pmemu_node_of_cpu(self.cpu_id);
	nodes.nvram_node = tuning->device.has_slow_node ||
					   tuning->device.slow_nodes ?
				   pmemu_slow_node() :
				   nodes.dram_node;
	/* Only the slow memory's is known, and only that one is read. */
	tls_hw_local_latency = tuning->calibration.dram_latency_ps / PS_PER_NS;
	tls_hw_remote_latency = tls_hw_local_latency;
	return &self;
}

uint64_t own_stall_cycles(void)
{
	const thread_t *self = thread_self();
	struct pmemu_thread_list threads;
	struct pmemu_error err;
	struct pmemu_client *client;
	u64 stall_ns = 0;

	if (!first_target.selector.id)
		return 0;
	client = pmemu_client_open(&err);
	if (!client ||
	    pmemu_client_list_threads(client, first_target.selector.id,
				      &threads, &err))
		stop_program("cannot read the stalls: %s", err.message);
	for (size_t i = 0; i < threads.count; i++)
		if (threads.items[i].tid == (u32)self->tid)
			stall_ns = threads.items[i].accounts.load_stall_ns;
	free(threads.items);
	pmemu_client_close(client);
	return pmemu_quartz_stall_ns(&first_target.tuning.calibration,
				     stall_ns) *
	       (self->cpu_speed_mhz / 1000.0);
}
