/* SPDX-License-Identifier: GPL-2.0 */
/* Hooks on the kernel's tracepoints. Newer kernels may preempt their probes. */
#ifndef PMEMU_TASK_TRACEPOINTS_H
#define PMEMU_TASK_TRACEPOINTS_H

#include <linux/tracepoint.h>

struct pmemu_hook {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint;
};

/*
 * Registration checks no types, so compare each probe with the kernel's prototype.
 * compat.h spells the parameters that differ between kernels.
 */
#define PMEMU_HOOK(prefix, event)                                        \
	{                                                                \
		.name = #event,                                          \
		.probe = IF_PROBE_TYPE(event, typeof(&prefix##_##event), \
				       prefix##_##event)                 \
	}

/* In order, and all or none. Each probe gets @data. The caller serialises these. */
int pmemu_tracepoints_register(struct pmemu_hook *hooks, size_t nr, void *data);

/* In reverse order. It waits for the probes that are running. */
void pmemu_tracepoints_unregister(const struct pmemu_hook *hooks, size_t nr,
				  void *data);

#endif
