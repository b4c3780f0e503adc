/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How often a thread is sampled, and for which kind of access. Each call is about the
 * current thread, in an interrupt.
 */
#ifndef PMEMU_DELAY_TURNS_H
#define PMEMU_DELAY_TURNS_H

#include "kmod/delay/thread.h"
#include "kmod/pmu/sampler.h"

/* Asks for the next sample, now that this one has come. */
void pmemu_turns_sampled(struct pmemu_thread *thread,
			 const struct pmemu_sample *sample, u64 now_ns);

/* After an epoch: asks for a sample if none is to come, or not soon enough. */
void pmemu_turns_tick(struct pmemu_thread *thread, u64 now_ns);

#endif
