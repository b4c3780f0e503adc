// SPDX-License-Identifier: GPL-2.0
/* The lab's memory, as a QEMU plugin: it sends each data access through a cache. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <x86intrin.h>

#include "tools/lab/plugin/core.h"
#include "tools/lab/plugin/overflow.h"
#include "tools/lab/plugin/qemu.h"
#include "tools/lab/plugin/stale.h"
#include "tools/lab/plugin/tally.h"

/* The kernel's own code lies below this. */
#define MODULES_START 0xffffffffa0000000

const int qemu_plugin_version = QEMU_API_VERSION;

static struct core cores[LAB_MAX_CPUS];
/* In QEMU's word about an access. Asking QEMU each time would slow every hit. */
static uint32_t store_bit;

static bool in_kernel_half(uint64_t vaddr)
{
	return vaddr >> 63;
}

static __attribute__((noinline)) void look_up(unsigned int cpu, uint32_t info,
					      uint64_t vaddr, bool kernel)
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
		if (machine.panel->latency_ns)
			core_miss(core, &access, old);
	} else if (old & CACHE_AHEAD) {
		core_use_prefetch(core, &access);
	} else {
		return;
	}
	if (machine.panel->alarms[cpu].armed | core->interrupt_at)
		overflow_check(core, cpu, kernel);
}

static void on_user_access(unsigned int cpu, uint32_t info, uint64_t vaddr,
			   void *unused __attribute__((unused)))
{
	struct core *core = &cores[cpu];
	bool store = info & store_bit;

	/* Delivering an interrupt touches kernel memory from a user block. */
	if (in_kernel_half(vaddr))
		return;
	if (core_retire(core, machine.panel->cpu[cpu].count, store))
		overflow_check(core, cpu, false);
	if (!cache_filter_hit(&core->cache, vaddr, store))
		look_up(cpu, info, vaddr, false);
}

/* Nothing clears the filter under --no-spin, so it cannot be used. */
static void on_flusher_access(unsigned int cpu, uint32_t info, uint64_t vaddr,
			      void *unused __attribute__((unused)))
{
	if (in_kernel_half(vaddr))
		return;
	machine.panel->cpu[cpu].count[LAB_STORES_RETIRED] += !!(info &
								store_bit);
	look_up(cpu, info, vaddr, false);
}

static void on_kernel_access(unsigned int cpu, uint32_t info, uint64_t vaddr,
			     void *unused __attribute__((unused)))
{
	bool store = info & store_bit;

	machine.panel->cpu[cpu].kernel[LAB_STORES_RETIRED] += store;
	if (!cache_filter_hit(&cores[cpu].cache, vaddr, store))
		look_up(cpu, info, vaddr, true);
}

static void on_user_block(unsigned int cpu, void *nr_insns)
{
	struct core *core = &cores[cpu];

	machine.panel->cpu[cpu].count[LAB_INSTRUCTIONS] += (uintptr_t)nr_insns;
	if (!core->user_since) {
		core->user_since = __rdtsc();
		cache_clear_filter(&core->cache);
	}
	if (core->interrupt_at && __rdtsc() >= core->interrupt_at)
		overflow_deliver(core, cpu);
}

static void on_kernel_entry(unsigned int cpu,
			    void *unused __attribute__((unused)))
{
	struct core *core = &cores[cpu];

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
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
		qemu_plugin_register_vcpu_mem_cb(
			qemu_plugin_tb_get_insn(block, i), fn,
			QEMU_NO_REGISTERS, QEMU_LOADS_AND_STORES, NULL);
}

static void instrument_user(struct qemu_block *block)
{
	uintptr_t nr_insns = qemu_plugin_tb_n_insns(block);

	qemu_plugin_register_vcpu_tb_exec_cb(
		block, on_user_block, QEMU_NO_REGISTERS, (void *)nr_insns);
	watch_accesses(block, on_user_access);
}

/* CLFLUSH, or after 66 CLFLUSHOPT: 0F AE /7, with an operand in memory. */
static bool is_flush(const struct qemu_insn *insn)
{
	const uint8_t *byte = qemu_plugin_insn_data(insn);
	const uint8_t *end = byte + qemu_plugin_insn_size(insn);

	while (byte < end && (*byte == 0x66 || (*byte & 0xf0) == 0x40))
		byte++;
	return end - byte >= 3 && byte[0] == 0x0f && byte[1] == 0xae &&
	       (byte[2] & 0x38) == 0x38 && byte[2] < 0xc0;
}

static bool flushes(const struct qemu_block *block)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
		if (is_flush(qemu_plugin_tb_get_insn(block, i)))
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
	} else if (kernel_started) {
		instrument_user(block);
	}
}

static void watch_translations(uint64_t id)
{
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
}

/* Finds NAME=VALUE among the arguments; "" if it is not there. */
static const char *argument(int argc, char **argv, const char *name)
{
	size_t length = strlen(name);

	for (int i = 0; i < argc; i++)
		if (!strncmp(argv[i], name, length) && argv[i][length] == '=')
			return argv[i] + length + 1;
	return "";
}

static uint64_t number(int argc, char **argv, const char *name)
{
	return strtoull(argument(argc, argv, name), NULL, 10);
}

static int map_panel(const char *path)
{
	int fd = open(path, O_RDWR | O_CLOEXEC);
	void *map;

	if (fd < 0)
		return -1;
	map = mmap(NULL, sizeof(struct lab_panel), PROT_READ | PROT_WRITE,
		   MAP_SHARED, fd, 0);
	close(fd);
	if (map == MAP_FAILED)
		return -1;
	machine.panel = map;
	return 0;
}

static int describe_machine(int argc, char **argv)
{
	const struct lab_topology topology = {
		.nr_cpus = number(argc, argv, "cpus"),
		.nr_sockets = number(argc, argv, "sockets"),
		.nr_clusters = number(argc, argv, "clusters"),
		.nr_expanders = number(argc, argv, "expanders"),
		.first_memory = number(argc, argv, "first_memory"),
	};
	unsigned int nr_nodes = lab_nr_nodes(&topology);

	machine.topology = topology;
	machine.node_bytes = number(argc, argv, "node_mb") << 20;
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

int qemu_plugin_install(uint64_t id, const void *info __attribute__((unused)),
			int argc, char **argv)
{
	uint64_t tsc_khz = number(argc, argv, "tsc_khz");

	if (!tsc_khz || describe_machine(argc, argv)) {
		fputs("lab memory: a bad topology, or no tsc_khz=\n", stderr);
		return -1;
	}
	for (uint32_t bit = 1; bit; bit <<= 1)
		if (qemu_plugin_mem_is_store(bit))
			store_bit |= bit;

	if (map_panel(argument(argc, argv, "panel"))) {
		perror("lab memory: cannot map panel=");
		return -1;
	}
	machine.panel->magic = LAB_PANEL_MAGIC;
	machine.panel->tsc_khz = tsc_khz;
	machine.panel->topology = machine.topology;
	machine.panel->latency_ns = LAB_DRAM_NS;
	machine.panel->watches_user = number(argc, argv, "spin");
	machine.panel->caches_kernel = number(argc, argv, "cache_kernel");

	if (number(argc, argv, "count_kernel"))
		tally_start(&machine.panel->tally);
	stale_start(id, watch_translations);
	watch_translations(id);
	return 0;
}
