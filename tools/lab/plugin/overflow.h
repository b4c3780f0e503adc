/* SPDX-License-Identifier: GPL-2.0 */
/* A counter's overflow interrupts its CPU. Each call is from that CPU's own thread. */
#ifndef LAB_PLUGIN_OVERFLOW_H
#define LAB_PLUGIN_OVERFLOW_H

#include "tools/lab/plugin/core.h"

/* After a stall. */
void overflow_check(struct core *core, unsigned int cpu, bool in_kernel);

/* Sends an interrupt on its way, for a sample. */
void overflow_raise(struct core *core, unsigned int cpu, bool in_kernel);

/* Delivers the interrupt that is on its way, unless the guest holds it back. */
void overflow_deliver(struct core *core, unsigned int cpu);

#endif
