/* SPDX-License-Identifier: GPL-2.0 */
/* From the nodes and paths that users call slow to what the module must be told. */
#ifndef PMEMU_HOST_SLOW_MEMORY_H
#define PMEMU_HOST_SLOW_MEMORY_H

#include "arch/device.h"
#include "tools/lib/base/error.h"

/*
 * Leaves a lone slow node to the counters only where those can tell it apart, and spells
 * the path as the kernel will. Doing so twice changes nothing.
 */
int pmemu_slow_memory_locate(struct pmemu_device *device,
			     struct pmemu_error *err);

/* The same for a second tier, which is always sampled. */
int pmemu_slow_memory_locate_second(struct pmemu_device *device,
				    struct pmemu_error *err);

/* Refuses a node that is not there, or has no other beside it. */
int pmemu_slow_memory_check(const struct pmemu_device *device,
			    struct pmemu_error *err);

#endif
