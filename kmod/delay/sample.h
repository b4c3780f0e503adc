/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sample's way from the sampler to its thread's shares and its target's profile. Each
 * call acts on the calling CPU, with interrupts off.
 */
#ifndef PMEMU_DELAY_SAMPLE_H
#define PMEMU_DELAY_SAMPLE_H

#include "kmod/delay/thread.h"
#include "kmod/pmu/sampler.h"

/* At load and unload, with interrupts on. */
int pmemu_sample_init(void);
void pmemu_sample_exit(void);

/* Of the current @thread, in an interrupt. It may have to wait for the next call. */
void pmemu_sample_take(struct pmemu_thread *thread,
		       const struct pmemu_sample *sample);

/* Whether any are waiting for the current @thread to return to user space. */
bool pmemu_sample_is_waiting(const struct pmemu_thread *thread);

/* On that way back. */
void pmemu_sample_look_up(struct pmemu_thread *thread);

#endif
