// SPDX-License-Identifier: GPL-2.0
/* Turns the plugin's counts on the panel into what silicon would count. */
#include <linux/io.h>
#include <linux/math64.h>
#include <linux/pci.h>
#include <asm/tsc.h>

#include "tools/lab/silicon/signals.h"

#define IVSHMEM_VENDOR 0x1af4
#define IVSHMEM_DEVICE 0x1110
#define IVSHMEM_MEMORY_BAR 2

#define TICKS_SHIFT 20
/* Unwatched, user mode gets just enough cycles to show that the counters live. */
#define TRICKLE_SHIFT 15
#define TICKS_PER_BUS_CYCLE 32
#define INSTRUCTIONS_PER_HIT_STALL 4

#define COUNTS (BIT_ULL(LAB_NR_COUNTS) - 1)
#define TIMES GENMASK_ULL(LAB_STORE_MISS_NS, LAB_L1D_STALL_NS)

static_assert(COUNTS < LAB_L1D_HIT_STALLS);

static struct lab_panel __iomem *panel;
static bool watches_user;
static u32 ticks_per_ns; /* shifted left by TICKS_SHIFT */

static struct lab_topology topology;
/* The counts that can move on this machine: reading the others only takes time. */
static u64 live_counts = COUNTS & ~(LAB_LOCAL | LAB_REMOTE);

unsigned int lab_socket_of(unsigned int cpu)
{
	return lab_node_socket(&topology, lab_cpu_node(&topology, cpu));
}

u64 lab_cycles(u64 ns, unsigned int rate)
{
	return mul_u64_u32_shr(ns * rate, ticks_per_ns, TICKS_SHIFT) /
	       LAB_TSC_RATE;
}

void lab_spin(u64 ns)
{
	u64 end = rdtsc() + lab_cycles(ns, LAB_TSC_RATE);

	while (rdtsc() < end)
		;
}

static u64 sum(unsigned int cpu, u64 counts, unsigned int rings)
{
	u64 total = 0;

	for (; counts; counts &= counts - 1) {
		unsigned int which = __ffs64(counts);

		if (rings & LAB_RING_USER)
			total += readq(&panel->cpu[cpu].count[which]);
		if (rings & LAB_RING_KERNEL)
			total += readq(&panel->cpu[cpu].kernel[which]);
	}
	return total;
}

struct lab_cpu_sampler __iomem *lab_sampler_of(unsigned int cpu)
{
	return &panel->samplers[cpu];
}

static u64 l1_misses(unsigned int cpu, unsigned int rings)
{
	const u64 __iomem *misses = lab_sampler_of(cpu)->l1_misses;

	return (rings & LAB_RING_USER ? readq(&misses[0]) : 0) +
	       (rings & LAB_RING_KERNEL ? readq(&misses[1]) : 0);
}

static u64 ticks_in(unsigned int cpu, unsigned int rings)
{
	u64 user, kernel;

	if (rings == LAB_RING_ANY && watches_user)
		return rdtsc();
	user = readq(&panel->cpu[cpu].count[LAB_USER_TICKS]);
	kernel = rdtsc();
	if (watches_user)
		kernel -= user;
	else
		user += kernel >> TRICKLE_SHIFT;
	return (rings & LAB_RING_USER ? user : 0) +
	       (rings & LAB_RING_KERNEL ? kernel : 0);
}

u64 lab_signal_read(unsigned int cpu, u64 signal, unsigned int rings,
		    unsigned int rate)
{
	u64 total;

	switch (signal) {
	case LAB_CYCLES:
		return ticks_in(cpu, rings) * rate / LAB_TSC_RATE;
	case LAB_REF_CYCLES:
		return ticks_in(cpu, rings);
	case LAB_BUS_CYCLES:
		return ticks_in(cpu, rings) / TICKS_PER_BUS_CYCLE;
	}

	total = sum(cpu, signal & live_counts, rings);
	if (signal & TIMES)
		total = lab_cycles(total, rate);
	if (signal & LAB_L1D_HIT_STALLS)
		total += sum(cpu, LAB_RETIRED, rings) /
			 INSTRUCTIONS_PER_HIT_STALL;
	if (signal & LAB_L1_MISSES)
		total += l1_misses(cpu, rings);
	return total;
}

bool lab_signal_has_alarm(u64 signal)
{
	return !(signal & ~COUNTS) &&
	       !(signal & (LAB_RETIRED | LAB_RETIRED_STORES | LAB_STREAMED));
}

/* The least time that lab_cycles() makes so many cycles of. */
static u64 ns_of(u64 cycles, unsigned int rate)
{
	u64 ns = mul_u64_u64_div_u64(cycles, LAB_TSC_RATE << TICKS_SHIFT,
				     (u64)rate * ticks_per_ns);

	while (lab_cycles(ns, rate) < cycles)
		ns++;
	return ns;
}

void lab_alarm_set(unsigned int cpu, unsigned int index, u64 signal,
		   unsigned int rings, unsigned int rate, u64 total)
{
	struct lab_alarm __iomem *alarm = &panel->alarms[cpu].alarm[index];

	writeq(rings & LAB_RING_USER ? signal : 0, &alarm->user);
	writeq(rings & LAB_RING_KERNEL ? signal : 0, &alarm->kernel);
	writeq(signal & TIMES ? ns_of(total, rate) : total, &alarm->total);
}

void lab_alarms_arm(unsigned int cpu, u64 armed, bool masks_entry)
{
	writeq(masks_entry, &panel->alarms[cpu].masks_entry);
	writeq(armed, &panel->alarms[cpu].armed);
}

void lab_alarms_hold(unsigned int cpu, bool held)
{
	writeq(held, &panel->alarms[cpu].held);
}

/* The lines that @socket's memories served to @cpu. */
static u64 served(unsigned int socket, unsigned int cpu, u64 signal)
{
	bool local = lab_socket_of(cpu) == socket;
	u64 total = 0;

	for (unsigned int node = 0; node < lab_nr_nodes(&topology); node++) {
		if (lab_node_socket(&topology, node) != socket ||
		    (signal & LAB_DRAM_ONLY &&
		     lab_is_expander(&topology, node)))
			continue;
		if (signal & (local ? LAB_LOCAL_READS : LAB_REMOTE_READS))
			total += readq(&panel->cpu[cpu].home_reads[node]);
		if (signal & (local ? LAB_LOCAL_WRITES : LAB_REMOTE_WRITES))
			total += readq(&panel->cpu[cpu].home_writes[node]);
	}
	return total;
}

u64 lab_socket_signal_read(unsigned int socket, u64 signal, unsigned int rate)
{
	unsigned int cpu;
	u64 total = 0;

	if (signal == LAB_CYCLES)
		return rdtsc() * rate / LAB_TSC_RATE;

	for_each_possible_cpu(cpu) {
		total += served(socket, cpu, signal);
		if (signal & COUNTS && lab_socket_of(cpu) == socket)
			total += lab_signal_read(cpu, signal, LAB_RING_ANY,
						 rate);
	}
	return total;
}

int lab_signals_init(void)
{
	struct pci_dev *device;
	unsigned int cpu;

	device = pci_get_device(IVSHMEM_VENDOR, IVSHMEM_DEVICE, NULL);
	if (!device)
		return -ENODEV;
	panel = pci_ioremap_bar(device, IVSHMEM_MEMORY_BAR);
	pci_dev_put(device);
	if (!panel)
		return -ENOMEM;
	if (readq(&panel->magic) != LAB_PANEL_MAGIC) {
		iounmap(panel);
		return -ENODEV;
	}

	watches_user = readq(&panel->watches_user);
	ticks_per_ns = div_u64(readq(&panel->tsc_khz) << TICKS_SHIFT,
			       NSEC_PER_MSEC);
	memcpy_fromio(&topology, &panel->topology, sizeof(topology));
	for_each_possible_cpu(cpu)
		for (unsigned int node = 0; node < lab_nr_nodes(&topology);
		     node++)
			live_counts |=
				LAB_FROM(lab_place_of(&topology, cpu, node));
	return 0;
}

void lab_signals_exit(void)
{
	iounmap(panel);
}
