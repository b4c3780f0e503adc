// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/base/tsc.h"

#define SPAN_NS 200000
#define TRIES 16

struct instant {
	u64 tsc;
	u64 ns;
};

u64 pmemu_clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (u64)now.tv_sec * NS_PER_S + now.tv_nsec;
}

u64 pmemu_monotonic_ns(void)
{
	return pmemu_clock_ns(CLOCK_MONOTONIC);
}

/* The quickest of several tries is one that nothing interrupted. */
static struct instant read_both_clocks(void)
{
	struct instant best = {};
	u64 shortest = UINT64_MAX;

	for (int i = 0; i < TRIES; i++) {
		u64 before = __builtin_ia32_rdtsc();
		u64 ns = pmemu_monotonic_ns();
		u64 taken = __builtin_ia32_rdtsc() - before;

		if (taken < shortest) {
			shortest = taken;
			best = (struct instant){ before + taken / 2, ns };
		}
	}
	return best;
}

double pmemu_tsc_per_ns(void)
{
	struct instant first = read_both_clocks(), last;

	do {
		last = read_both_clocks();
	} while (last.ns - first.ns < SPAN_NS);
	return (double)(last.tsc - first.tsc) / (last.ns - first.ns);
}
