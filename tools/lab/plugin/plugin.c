// SPDX-License-Identifier: GPL-2.0
/* The lab's memory, as a QEMU plugin: it sends each data access through a cache. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <x86intrin.h>

#include "tools/lab/plugin/arguments.h"
#include "tools/lab/plugin/overflow.h"
#include "tools/lab/plugin/persist.h"
#include "tools/lab/plugin/pipeline.h"
#include "tools/lab/plugin/qemu.h"
#include "tools/lab/plugin/sampler.h"
#include "tools/lab/plugin/stale.h"
#include "tools/lab/plugin/tally.h"

/* The kernel's own code lies below this. */
#define MODULES_START 0xffffffffa0000000

const int qemu_plugin_version = QEMU_API_VERSION;

static struct core cores[LAB_MAX_CPUS];
/* One for each CPU under --overlap, and otherwise NULL. */
static struct pipeline *pipelines;
/* In QEMU's word about an access. Asking QEMU each time would slow every hit. */
static uint32_t store_bit;

static void check_alarms(unsigned int cpu, bool kernel)
{
	if (machine.panel->alarms[cpu].armed | cores[cpu].interrupt_at)
		overflow_check(&cores[cpu], cpu, kernel);
}

static __attribute__((noinline)) void look_up(unsigned int cpu, uint32_t info,
					      uint64_t vaddr, bool kernel,
					      const void *site)
{
	struct access access = {
		.cpu = cpu,
		.store = info & store_bit,
		.kernel = kernel,
		.vaddr = vaddr,
		/* Taken first, so that the look-up is part of the latency. */
		.start = __rdtsc(),
	};
	const struct qemu_hwaddr *hwaddr = qemu_plugin_get_hwaddr(info, vaddr);
	struct core *core = &cores[cpu];
	uint64_t old;

	if (!hwaddr || (kernel && qemu_plugin_hwaddr_is_io(hwaddr)))
		return;
	access.paddr = qemu_plugin_hwaddr_phys_addr(hwaddr);
	if (!is_ram(access.paddr))
		return;
	old = cache_touch(&core->cache, access.paddr, access.store);
	if (!same_line(old, access.paddr)) {
		if (machine.panel->latency_ns && pipelines)
			pipeline_miss(&pipelines[cpu], core, &access, old);
		else if (machine.panel->latency_ns)
			core_miss(core, &access, old);
	} else if (!(old & CACHE_AHEAD)) {
		if (sampler_is_on(cpu))
			sampler_access(core, &access, old, site);
		return;
	} else if (pipelines) {
		pipeline_use_prefetch(&pipelines[cpu], core, &access);
	} else {
		core_use_prefetch(core, &access);
	}
	if (sampler_is_on(cpu))
		sampler_access(core, &access, old, site);
	if (!pipelines)
		check_alarms(cpu, kernel);
}

static __attribute__((noinline)) void touch_sampled(unsigned int cpu,
						    uint32_t info,
						    uint64_t vaddr,
						    const void *site,
						    bool kernel)
{
	bool store = info & store_bit;

	if (!cache_filter_hit(&cores[cpu].cache, vaddr, store))
		look_up(cpu, info, vaddr, kernel, site);
	else if (store || sampler_watches(cpu, LAB_WATCH_OPS))
		sampler_hit(&cores[cpu], cpu, vaddr, store, kernel, site);
}

static inline __attribute__((always_inline)) void touch(unsigned int cpu,
							uint32_t info,
							uint64_t vaddr,
							bool kernel,
							const void *site)
{
	if (kernel ? sampler_wants_hits(cpu) : cores[cpu].samples_user_hits)
		touch_sampled(cpu, info, vaddr, site, kernel);
	else if (!cache_filter_hit(&cores[cpu].cache, vaddr, info & store_bit))
		look_up(cpu, info, vaddr, kernel, site);
}

/* Apart, so that a hit saves no registers. */
static __attribute__((noinline)) void touch_after_backlog(unsigned int cpu,
							  uint32_t info,
							  uint64_t vaddr,
							  const void *site)
{
	overflow_check(&cores[cpu], cpu, false);
	touch(cpu, info, vaddr, false, site);
}

static void on_user_access(unsigned int cpu, uint32_t info, uint64_t vaddr,
			   void *site)
{
	struct core *core = &cores[cpu];
	bool store = info & store_bit;

	/* Delivering an interrupt touches kernel memory from a user block. */
	if (in_kernel_half(vaddr))
		return;
	if (core_retire(core, machine.panel->cpu[cpu].count, store))
		touch_after_backlog(cpu, info, vaddr, site);
	else
		touch(cpu, info, vaddr, false, site);
}

/* Nothing clears the filter under --no-spin, so it cannot be used. */
static void on_flusher_access(unsigned int cpu, uint32_t info, uint64_t vaddr,
			      void *site)
{
	if (in_kernel_half(vaddr))
		return;
	machine.panel->cpu[cpu].count[LAB_STORES_RETIRED] += !!(info &
								store_bit);
	look_up(cpu, info, vaddr, false, site);
}

static void on_kernel_access(unsigned int cpu, uint32_t info, uint64_t vaddr,
			     void *site)
{
	bool store = info & store_bit;

	machine.panel->cpu[cpu].kernel[LAB_STORES_RETIRED] += store;
	touch(cpu, info, vaddr, true, site);
}

static void on_user_block(unsigned int cpu, void *site)
{
	struct core *core = &cores[cpu];

	machine.panel->cpu[cpu].count[LAB_INSTRUCTIONS] += site_number(site);
	if (!core->user_since) {
		core->user_since = __rdtsc();
		cache_clear_filter(&core->cache);
		core->samples_user_hits = sampler_wants_hits(cpu);
	}
	if (core->samples_user_hits && sampler_watches(cpu, LAB_WATCH_OPS))
		sampler_block(core, cpu, site);
	if (core->interrupt_at && __rdtsc() >= core->interrupt_at)
		overflow_deliver(core, cpu);
}

static void on_op_access(unsigned int cpu, uint32_t info, uint64_t vaddr,
			 void *op)
{
	struct pipeline *pipeline = &pipelines[cpu];
	bool store = info & store_bit;

	if (in_kernel_half(vaddr) ||
	    !pipeline_begin_access(pipeline, op, store))
		return;
	pipeline->count[LAB_STORES_RETIRED] += store;
	touch(cpu, info, vaddr, false,
	      site_of(pipeline->block->vaddr,
		      (const struct op *)op - pipeline->block->ops));
	pipeline_end_access(pipeline, op, vaddr, store);
}

static void on_fence(unsigned int cpu, void *op)
{
	pipeline_fence(&pipelines[cpu], op);
}

static void on_op_block(unsigned int cpu, void *data)
{
	struct pipeline *pipeline = &pipelines[cpu];
	const struct block *block = data;

	pipeline_enter_block(pipeline, block);
	if (pipeline->has_counted) {
		pipeline->has_counted = false;
		check_alarms(cpu, false);
	}
	on_user_block(cpu, site_of(block->vaddr, block->nr_ops));
}

static void on_kernel_entry(unsigned int cpu,
			    void *unused __attribute__((unused)))
{
	struct core *core = &cores[cpu];

	if (pipelines && core->user_since) {
		pipeline_enter_kernel(&pipelines[cpu]);
		check_alarms(cpu, false);
	}
	/* It skids into the kernel. */
	if (core->interrupt_at)
		overflow_deliver(core, cpu);
	if (!core->user_since)
		return;
	machine.panel->cpu[cpu].count[LAB_USER_TICKS] += __rdtsc() -
							 core->user_since;
	core->user_since = 0;
}

/*
 * Every entry from user mode runs SWAPGS. A CPU that comes online passes
 * through low addresses too, and runs WRMSR soon after.
 */
static void instrument_kernel(struct qemu_block *block)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_insn *insn = qemu_plugin_tb_get_insn(block, i);

		if (insn_is(insn, "\x0f\x01\xf8") || insn_is(insn, "\x0f\x30"))
			qemu_plugin_register_vcpu_insn_exec_cb(
				insn, on_kernel_entry, QEMU_NO_REGISTERS, NULL);
	}
}

static void watch_accesses(const struct qemu_block *block, qemu_access_fn *fn)
{
	bool is_kernel = in_kernel_half(qemu_plugin_tb_vaddr(block));

	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_insn *insn = qemu_plugin_tb_get_insn(block, i);

		if (is_kernel || !persist_takes_accesses(insn))
			qemu_plugin_register_vcpu_mem_cb(
				insn, fn, QEMU_NO_REGISTERS,
				QEMU_LOADS_AND_STORES,
				site_of(qemu_plugin_insn_vaddr(insn), i));
	}
}

static void instrument_user(struct qemu_block *block)
{
	void *site = site_of(qemu_plugin_tb_vaddr(block),
			     qemu_plugin_tb_n_insns(block));

	qemu_plugin_register_vcpu_tb_exec_cb(block, on_user_block,
					     QEMU_NO_REGISTERS, site);
	watch_accesses(block, on_user_access);
}

/* Never freed: ten bytes for each instruction that QEMU translates in a boot. */
static void instrument_ops(struct qemu_block *qemu_block)
{
	size_t nr_ops = qemu_plugin_tb_n_insns(qemu_block);
	struct block *block =
		malloc(sizeof(*block) + nr_ops * sizeof(*block->ops));

	if (!block)
		err(1, "lab memory");
	block->vaddr = qemu_plugin_tb_vaddr(qemu_block);
	block->nr_ops = nr_ops;
	qemu_plugin_register_vcpu_tb_exec_cb(qemu_block, on_op_block,
					     QEMU_NO_REGISTERS, block);
	for (size_t i = 0; i < nr_ops; i++) {
		struct qemu_insn *insn = qemu_plugin_tb_get_insn(qemu_block, i);
		struct op *op = &block->ops[i];

		*op = decode(qemu_plugin_insn_data(insn),
			     qemu_plugin_insn_size(insn));
		if (op->fence)
			qemu_plugin_register_vcpu_insn_exec_cb(
				insn, on_fence, QEMU_NO_REGISTERS, op);
		if (!persist_takes_accesses(insn))
			qemu_plugin_register_vcpu_mem_cb(insn, on_op_access,
							 QEMU_NO_REGISTERS,
							 QEMU_LOADS_AND_STORES,
							 op);
	}
}

static bool flushes(const struct qemu_block *block)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
		if (persist_is_flush(qemu_plugin_tb_get_insn(block, i)))
			return true;
	return false;
}

static void on_translate(uint64_t id __attribute__((unused)),
			 struct qemu_block *block)
{
	/* Until then, low addresses are the firmware and the decompressor. */
	static _Atomic bool kernel_started;
	bool is_kernel = in_kernel_half(qemu_plugin_tb_vaddr(block));

	if (is_kernel)
		stale_instrument(block);
	else
		persist_instrument(block);
	if (!machine.panel->watches_user) {
		/* Code that flushes is out to miss, and may be testing a counter. */
		if (!is_kernel && flushes(block))
			watch_accesses(block, on_flusher_access);
		return;
	}
	if (is_kernel) {
		kernel_started = true;
		instrument_kernel(block);
		if (machine.panel->tally.enabled)
			tally_instrument(block);
		/* Modules are left out: the PMU is one, and so is the host's disk. */
		if (machine.panel->caches_kernel &&
		    qemu_plugin_tb_vaddr(block) < MODULES_START)
			watch_accesses(block, on_kernel_access);
	} else if (kernel_started && pipelines) {
		instrument_ops(block);
	} else if (kernel_started) {
		instrument_user(block);
	}
}

static void watch_translations(uint64_t id)
{
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
}

static int build_pipelines(const char *cpu_name)
{
	pipelines = calloc(machine.topology.nr_cpus, sizeof(*pipelines));
	if (!pipelines)
		return -1;
	for (unsigned int cpu = 0; cpu < machine.topology.nr_cpus; cpu++) {
		const struct uarch *uarch = uarch_of(cpu_name, cpu);

		if (!uarch)
			return -1;
		pipeline_init(&pipelines[cpu], cpu, uarch);
	}
	return 0;
}

int qemu_plugin_install(uint64_t id, const void *info __attribute__((unused)),
			int argc, char **argv)
{
	if (arguments_set_machine(argc, argv))
		return -1;
	if (argument_number(argc, argv, "overlap") &&
	    build_pipelines(argument(argc, argv, "cpu"))) {
		fputs("lab memory: no out-of-order core for cpu=\n", stderr);
		return -1;
	}
	for (uint32_t bit = 1; bit; bit <<= 1)
		if (qemu_plugin_mem_is_store(bit))
			store_bit |= bit;

	if (argument_number(argc, argv, "count_kernel"))
		tally_start(&machine.panel->tally);
	persist_start(cores, pipelines);
	stale_start(id, watch_translations);
	watch_translations(id);
	return 0;
}
