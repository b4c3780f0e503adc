// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/plugin/overflow.h"

#include <x86intrin.h>

#include "tools/lab/plugin/qemu.h"

/* From an overflow to its interrupt. */
#define SKID_MIN_NS 50
#define SKID_SPREAD_NS 250

/* The local APIC's entry for the counters: Intel's SDM, volume 3, "Local Vector Table". */
#define LVT_ADDRESS 0xfee00340
#define LVT_MASKED (1u << 16)
#define LVT_MODE (7u << 8)
#define LVT_MODE_NMI (4u << 8)

static bool has_rung(const volatile struct lab_alarm *alarm,
		     const volatile struct lab_cpu_counts *cpu)
{
	uint64_t total = 0;

	for (uint64_t left = alarm->user; left; left &= left - 1)
		total += cpu->count[__builtin_ctzll(left)];
	for (uint64_t left = alarm->kernel; left; left &= left - 1)
		total += cpu->kernel[__builtin_ctzll(left)];
	return total >= alarm->total;
}

static void start_skid(struct core *core)
{
	uint64_t now = __rdtsc();

	if (!core->interrupt_at)
		core->interrupt_at = now +
				     ticks(SKID_MIN_NS + now % SKID_SPREAD_NS);
}

/* Only watched user code has a callback for each block, to skid through. */
static bool can_skid(bool in_kernel)
{
	return !in_kernel && machine.panel->watches_user;
}

void overflow_raise(struct core *core, unsigned int cpu, bool in_kernel)
{
	start_skid(core);
	if (!can_skid(in_kernel))
		overflow_deliver(core, cpu);
}

void overflow_check(struct core *core, unsigned int cpu, bool in_kernel)
{
	volatile struct lab_cpu_alarms *alarms = &machine.panel->alarms[cpu];

	for (uint64_t left = alarms->armed; left; left &= left - 1) {
		unsigned int i = __builtin_ctzll(left);

		if (!has_rung(&alarms->alarm[i], &machine.panel->cpu[cpu]))
			continue;
		alarms->armed &= ~(1ULL << i);
		start_skid(core);
	}
	if (core->interrupt_at && !can_skid(in_kernel))
		overflow_deliver(core, cpu);
}

/*
 * QEMU's APIC keeps the entry and never acts on it. What it can raise is LINT1, which
 * the guest's apic_extnmi=all makes an NMI on every CPU.
 */
void overflow_deliver(struct core *core, unsigned int cpu)
{
	/* QEMU holds it while it takes an interrupt, which can miss too. */
	bool is_locked = qemu_mutex_iothread_locked();
	uint32_t entry;

	if (machine.panel->alarms[cpu].held)
		return;
	core->interrupt_at = 0;
	cpu_physical_memory_rw(LVT_ADDRESS, &entry, sizeof(entry), false);
	if ((entry & (LVT_MASKED | LVT_MODE)) != LVT_MODE_NMI)
		return;
	if (machine.panel->alarms[cpu].masks_entry) {
		entry |= LVT_MASKED;
		cpu_physical_memory_rw(LVT_ADDRESS, &entry, sizeof(entry),
				       true);
	}
	if (!is_locked)
		qemu_mutex_lock_iothread_impl(__FILE__, __LINE__);
	apic_deliver_nmi(cpu_get_current_apic());
	if (!is_locked)
		qemu_mutex_unlock_iothread();
}
