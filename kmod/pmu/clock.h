/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where only one kind of cycles is counted, APERF and MPERF give the other: the
 * first ticks with the core's clock and the second with the TSC, in any mode.
 * Each call acts on the calling CPU, with interrupts off.
 */
#ifndef PMEMU_METER_CLOCK_H
#define PMEMU_METER_CLOCK_H

#include "kmod/pmu/backend.h"

/* Says which kind this CPU counts from now on. */
void pmemu_clock_set(enum pmemu_clock counted);

/* Whether @reading has some of each kind that is counted. */
bool pmemu_clock_has_advanced(const struct pmemu_reading *reading);

/* Whether they could have been counted in @run_ns. */
bool pmemu_clock_is_plausible(const struct pmemu_reading *reading, u64 run_ns);

/* Fills in the other kind, at the rate of @cycles in @ref_cycles. */
void pmemu_clock_derive(struct pmemu_reading *reading, u64 run_ns, u64 cycles,
			u64 ref_cycles);

/* The same at this CPU's latest rate. Returns false while the registers keep failing. */
bool pmemu_clock_complete(struct pmemu_reading *reading, u64 run_ns);

#endif
