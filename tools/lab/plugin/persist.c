// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/plugin/persist.h"

#include <x86intrin.h>

static struct core *cores;
static struct pipeline *pipelines;

void persist_start(struct core *all_cores, struct pipeline *all_pipelines)
{
	cores = all_cores;
	pipelines = all_pipelines;
}

static enum persist_kind kind_of(const struct qemu_insn *insn)
{
	return decode_persist_kind(qemu_plugin_insn_data(insn),
				   qemu_plugin_insn_size(insn));
}

bool persist_is_flush(const struct qemu_insn *insn)
{
	return kind_of(insn) == PERSIST_FLUSH;
}

bool persist_takes_accesses(const struct qemu_insn *insn)
{
	enum persist_kind kind = kind_of(insn);

	return kind == PERSIST_NT_STORE || kind == PERSIST_ANNOUNCEMENT;
}

/* In the core's own time. */
static struct access access_now(unsigned int cpu)
{
	return (struct access){
		.cpu = cpu,
		.store = true,
		.start = pipelines ? pipelines[cpu].now : __rdtsc(),
		.lost = pipelines ? pipelines[cpu].lost : 0,
	};
}

/* The stores behind the one that waits fill the store buffer. */
static void hold_stores(struct access *access, uint64_t until)
{
	if (until <= access->start)
		return;
	if (pipelines)
		pipeline_hold_stores(&pipelines[access->cpu], until);
	else
		core_hold_stores(&cores[access->cpu], access, until);
	access->start = until;
}

/* Returns false if the address is not the lab's memory. */
static bool locate(struct access *access, uint32_t info, uint64_t vaddr)
{
	const struct qemu_hwaddr *hwaddr = qemu_plugin_get_hwaddr(info, vaddr);

	if (!hwaddr || !machine.panel->latency_ns)
		return false;
	access->vaddr = vaddr;
	access->paddr = qemu_plugin_hwaddr_phys_addr(hwaddr);
	return is_ram(access->paddr);
}

static void on_nt_store(unsigned int cpu, uint32_t info, uint64_t vaddr,
			void *unused __attribute__((unused)))
{
	int bytes = 1 << qemu_plugin_mem_size_shift(info);
	struct core *core = &cores[cpu];
	struct access access;

	/* Delivering an interrupt touches kernel memory from a user block. */
	if (in_kernel_half(vaddr))
		return;
	machine.panel->cpu[cpu].count[LAB_STORES_RETIRED]++;
	if (combiner_merge(&core->combiner, vaddr, bytes))
		return;
	access = access_now(cpu);
	if (!locate(&access, info, vaddr))
		return;
	hold_stores(&access, combiner_room_at(&core->combiner));
	cache_drop(&core->cache, vaddr, access.paddr);
	combiner_open(&core->combiner, &access, bytes);
}

static void on_store_fence(unsigned int cpu,
			   void *unused __attribute__((unused)))
{
	uint64_t until = combiner_close(&cores[cpu].combiner);
	struct access access;

	if (!until)
		return;
	access = access_now(cpu);
	hold_stores(&access, until);
}

static void on_announcement(unsigned int cpu, uint32_t info, uint64_t vaddr,
			    void *unused __attribute__((unused)))
{
	struct access access = {};

	if (!in_kernel_half(vaddr) && locate(&access, info, vaddr))
		cores[cpu].announced = access;
}

/*
 * Intel's CLFLUSH is ordered with stores and other flushes, so it takes the whole way
 * to the device. QEMU gives no address, so unless one was announced the line stays.
 */
static void on_flush(unsigned int cpu, void *unused __attribute__((unused)))
{
	uint64_t ns = machine.panel->device.flush_latency_ns;
	struct core *core = &cores[cpu];
	const struct access line = core->announced;
	struct access access;

	if (line.vaddr && pipelines)
		pipeline_commit_stores(&pipelines[cpu]);
	access = access_now(cpu);
	core->announced.vaddr = 0;
	if (line.vaddr &&
	    cache_drop(&core->cache, line.vaddr, line.paddr) & CACHE_DIRTY)
		ns = memory_flush(&access, line.paddr);
	if (pipelines)
		pipeline_flush(&pipelines[cpu], ticks(ns));
	else
		while (__rdtsc() - access.start < ticks(ns))
			;
}

static void watch_access(struct qemu_insn *insn, qemu_access_fn *fn)
{
	qemu_plugin_register_vcpu_mem_cb(insn, fn, QEMU_NO_REGISTERS,
					 QEMU_LOADS_AND_STORES, NULL);
}

static void watch_execution(struct qemu_insn *insn, qemu_execute_fn *fn)
{
	qemu_plugin_register_vcpu_insn_exec_cb(insn, fn, QEMU_NO_REGISTERS,
					       NULL);
}

void persist_instrument(const struct qemu_block *block)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_insn *insn = qemu_plugin_tb_get_insn(block, i);

		switch (kind_of(insn)) {
		case PERSIST_NT_STORE:
			watch_access(insn, on_nt_store);
			break;
		case PERSIST_ANNOUNCEMENT:
			watch_access(insn, on_announcement);
			break;
		case PERSIST_FLUSH:
			watch_execution(insn, on_flush);
			break;
		case PERSIST_FENCE:
			watch_execution(insn, on_store_fence);
			break;
		case PERSIST_NONE:
			break;
		}
	}
}
