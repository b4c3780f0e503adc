/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_ARCH_ASSIGN_H
#define PMEMU_ARCH_ASSIGN_H

#include "types.h"

#define PMEMU_MAX_COUNTERS 8

/*
 * Gives event i a counter of its own, counter[i], out of the mask allowed[i].
 * Returns false only if no such assignment exists.
 */
bool pmemu_assign_counters(const u8 *allowed, unsigned int nr_events,
			   u8 *counter);

#endif
