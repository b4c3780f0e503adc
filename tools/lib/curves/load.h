/* SPDX-License-Identifier: GPL-2.0 */
/* Threads that stream through memory at a set pace, to load it. */
#ifndef PMEMU_CURVES_LOAD_H
#define PMEMU_CURVES_LOAD_H

#include <sched.h>

#include "tools/lib/base/error.h"
#include "types.h"

struct pmemu_load;

/* One thread on each of @cpus, with its own part of @memory. They begin at rest. */
struct pmemu_load *pmemu_load_start(const cpu_set_t *cpus, char *memory,
				    size_t size, struct pmemu_error *err);
void pmemu_load_stop(struct pmemu_load *load);

/*
 * They store to one line in every @store_period, or to none if that is 0, and read the
 * others. @lines_per_ns is for all together, and may be infinite.
 */
void pmemu_load_set(struct pmemu_load *load, unsigned int store_period,
		    double lines_per_ns);

/* The lines that they have come to so far. */
u64 pmemu_load_lines(const struct pmemu_load *load);

/* The time that they have had on their CPUs, on average. */
double pmemu_load_cpu_ns(const struct pmemu_load *load);

#endif
