/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_BASE_TSC_H
#define PMEMU_BASE_TSC_H

#include <time.h>

#include "types.h"

#define NS_PER_US 1000
#define NS_PER_S 1000000000

u64 pmemu_clock_ns(clockid_t clock);
u64 pmemu_monotonic_ns(void);

/* Measures the time-stamp counter's rate, which takes 200 us. */
double pmemu_tsc_per_ns(void);

#endif
