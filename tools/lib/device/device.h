/* SPDX-License-Identifier: GPL-2.0 */
/* What users say about the memory to imitate, wherever they say it. */
#ifndef PMEMU_DEVICE_H
#define PMEMU_DEVICE_H

#include "arch/model.h"
#include "tools/lib/base/error.h"

/* A time from 1 ns to PMEMU_LATENCY_MAX_NS. */
int pmemu_parse_latency_ps(const char *text, u32 *ps, struct pmemu_error *err);
/* The same, to the nearest nanosecond. */
int pmemu_parse_latency_ns(const char *text, u32 *ns, struct pmemu_error *err);

/* Misses in flight at once, from 1 up. */
int pmemu_parse_parallelism(const char *text, u32 *pct,
			    struct pmemu_error *err);

int pmemu_parse_model(const char *text, enum pmemu_model_id *model,
		      struct pmemu_error *err);

/* Refuses a device that is faster than the memory that it slows, or unclear on which. */
int pmemu_device_check(const struct pmemu_device *device, u32 dram_latency_ps,
		       struct pmemu_error *err);

/* Its message is as "node 1", or "nodes 2,3 and path /mnt"; empty if it names none. */
struct pmemu_error pmemu_device_memory(const struct pmemu_device *device);

/* Its message lists those in the mask, as in "l3_stalls, store_stalls". */
struct pmemu_error pmemu_signal_names(u32 signals);

#endif
