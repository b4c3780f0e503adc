/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The addresses of single accesses, from Intel's PEBS or AMD's IBS. A CPU samples with
 * one source at a time, and once for each time that it is armed.
 */
#ifndef PMEMU_PMU_SAMPLER_H
#define PMEMU_PMU_SAMPLER_H

#include "arch/refusal.h"
#include "arch/signal.h"

/* A source is named for the first kind of access that it samples. */
#define PMEMU_NO_SOURCE PMEMU_NR_ACCESSES

/* IBS takes no less. */
#define PMEMU_PERIOD_MIN 144

/**
 * struct pmemu_sample - as the hardware recorded it
 * @owner: that of the CPU's counters at the time; only to be compared
 * @raised_ns: the NMI's sched_clock()
 * @ip: of the instruction
 * @address: that it accessed, if there are any @accesses
 * @period: with which it was armed
 * @accesses: a mask of BIT(enum pmemu_access); 0 for a hit, or no access at all
 * @source: that took it
 * @in_user: the instruction's mode
 */
struct pmemu_sample {
	const void *owner;
	u64 raised_ns;
	unsigned long ip, address;
	u32 period;
	u8 accesses;
	u8 source;
	bool in_user;
};

/* At load. */
void pmemu_sampler_init(void);

/*
 * These two need pmemu_mutex. @handler runs in a hard interrupt soon after each sample.
 * The sampler has its counter from then on, so it starts before any budget is chosen.
 */
int pmemu_sampler_start(void (*handler)(const struct pmemu_sample *sample),
			struct pmemu_refusal *why);
void pmemu_sampler_stop(void);

/* Keeps the calling CPU's counter from changing hands, while another event is opened. */
void pmemu_sampler_cpu_lock(void);
void pmemu_sampler_cpu_unlock(void);

/* The rest act on the calling CPU, with interrupts off. */

/* The source that is best for @access, or PMEMU_NO_SOURCE. */
unsigned int pmemu_sampler_source_for(enum pmemu_access access);

/* The one in use, or PMEMU_NO_SOURCE while the turn passes, and on a CPU without any. */
unsigned int pmemu_sampler_source(void);

/* A mask of BIT(enum pmemu_access): what the next sample can be of. 0 if none is asked for. */
u32 pmemu_sampler_awaited(void);

/* Asks for a sample after @period more events, unless one is awaited already. */
void pmemu_sampler_arm(u32 period);

/* Has a worker give the counter to @source, armed. Not under the scheduler's locks. */
void pmemu_sampler_pass_turn(unsigned int source, u32 period);

#endif
