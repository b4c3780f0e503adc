// SPDX-License-Identifier: GPL-2.0
#include "kmod/task/tracepoints.h"

/* Modules cannot link against these tracepoints, only find them by name. */
static void match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct pmemu_hook *hook = data;

	if (!strcmp(tracepoint->name, hook->name))
		hook->tracepoint = tracepoint;
}

void pmemu_tracepoints_unregister(const struct pmemu_hook *hooks, size_t nr,
				  void *data)
{
	while (nr--)
		tracepoint_probe_unregister(hooks[nr].tracepoint,
					    hooks[nr].probe, data);
	tracepoint_synchronize_unregister();
}

int pmemu_tracepoints_register(struct pmemu_hook *hooks, size_t nr, void *data)
{
	size_t i;

	for (i = 0; i < nr; i++) {
		struct pmemu_hook *hook = &hooks[i];
		int err = -ENOENT;

		if (!hook->tracepoint)
			for_each_kernel_tracepoint(match_tracepoint, hook);
		if (hook->tracepoint)
			err = tracepoint_probe_register(hook->tracepoint,
							hook->probe, data);
		if (err) {
			pmemu_tracepoints_unregister(hooks, i, data);
			return err;
		}
	}
	return 0;
}
