/* SPDX-License-Identifier: GPL-2.0 */
/* What one counter is programmed with. It owns no memory: copy it freely. */
#ifndef PMEMU_EVENTS_HW_EVENT_H
#define PMEMU_EVENTS_HW_EVENT_H

#include "types.h"

#define PMEMU_EVENT_NAME_SIZE 160
#define PMEMU_EVENT_UNIT_SIZE 24
#define PMEMU_SPELLING_SIZE 256

#define PMEMU_CORE_UNIT "core"
#define PMEMU_ALL_BOXES (-1)
#define PMEMU_ALL_COUNTERS UINT32_MAX

/* perf's event code for an uncore counter that has no select. */
#define PMEMU_PERF_UNCORE_CODE 0xff

#define PMEMU_CPUID_ATOM 0x20
#define PMEMU_CPUID_CORE 0x40

#define PMEMU_MSR_OFFCORE 0x1a6
#define PMEMU_MSR_SECOND_OFFCORE 0x1a7
#define PMEMU_MSR_LOAD_LATENCY 0x3f6
#define PMEMU_MSR_FRONTEND 0x3f7

/* CPUs whose registers have their fields in the same places. */
enum pmemu_layout {
	PMEMU_LAYOUT_SNB,
	PMEMU_LAYOUT_IVB,
	PMEMU_LAYOUT_HSX,
	PMEMU_LAYOUT_SKX,
	PMEMU_LAYOUT_ICX,
	/* Sapphire Rapids, and every other Intel CPU. */
	PMEMU_LAYOUT_SPR,
	PMEMU_LAYOUT_ZEN,
	PMEMU_LAYOUT_ZEN4,
};

enum pmemu_counter_kind {
	PMEMU_COUNTER_GENERAL,
	PMEMU_COUNTER_FIXED,
	PMEMU_COUNTER_FREE_RUNNING,
};

struct pmemu_hw_event {
	/*
	 * The select value without enable, privilege and interrupt bits. For a
	 * core's fixed counter N it is the pseudo-code (N + 1) << 8, which must
	 * never reach a select register.
	 */
	u64 config;
	/* Core: the value of extra_msr. Uncore: filter 0 | filter 1 << 32. */
	u64 config1;
	/* The register that a core event needs besides its select, or 0. */
	u32 extra_msr;
	/* An offcore event's other select and register, or 0. */
	u32 second_msr;
	u64 second_config;

	enum pmemu_layout layout;
	enum pmemu_counter_kind kind;
	/* Which fixed counter, from 0. */
	u32 fixed;
	/* Masks of general counters. PMEMU_ALL_COUNTERS if none is known. */
	u32 counters;
	u32 counters_smt_off;
	/* No other general counter may run beside it. */
	bool taken_alone;

	/* From :u and :k. Neither is set if neither was given. */
	bool user;
	bool kernel;

	/* From "cha_3/.../", else PMEMU_ALL_BOXES. */
	int box;
	/* On hybrid CPUs, as in CPUID 0x1A; 0 for any. */
	u32 core_type;
	u32 native_model;

	/* PMEMU_CORE_UNIT, or as the event file has it: "CHA", "UPI LL". */
	char unit[PMEMU_EVENT_UNIT_SIZE];
	/* perf's name for the unit: "cpu", "cpu_atom", "uncore_cbox". */
	char pmu[PMEMU_EVENT_UNIT_SIZE + 8];
	/* For messages. The spelling, for an event that has no name. */
	char name[PMEMU_EVENT_NAME_SIZE];
};

/*
 * An event with no bit set. unit is an event file's or perf's name for it, or
 * NULL for the core.
 */
void pmemu_hw_event_init(struct pmemu_hw_event *event, enum pmemu_layout layout,
			 const char *unit);

/* Makes it the event of the core's fixed counter. */
void pmemu_hw_event_fix(struct pmemu_hw_event *event, u32 counter);

bool pmemu_hw_event_is_core(const struct pmemu_hw_event *event);

/* Whether one counter serves both. Names play no part. */
bool pmemu_hw_event_same(const struct pmemu_hw_event *a,
			 const struct pmemu_hw_event *b);

/*
 * Two CHA events of Skylake-SP count only what filter 1 lets through. The first
 * moves a value that was put in filter 0 there; the second opens a filter that
 * is shut. Each returns whether it changed the event.
 */
bool pmemu_hw_event_move_filter(struct pmemu_hw_event *event);
bool pmemu_hw_event_open_filter(struct pmemu_hw_event *event);

/* What `perf stat -e` takes: "cpu/event=0xa3,umask=0x6,cmask=0x6/". */
void pmemu_hw_event_spell(const struct pmemu_hw_event *event,
			  char spelling[PMEMU_SPELLING_SIZE]);

#endif
