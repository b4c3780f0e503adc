/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMUCTL_TARGET_WATCH_H
#define PMEMUCTL_TARGET_WATCH_H

#include "tools/pmemuctl/cli/options.h"

/* `status --watch`: count tables, or without end if that is 0. */
int watch(const struct pmemu_host *host, const struct arguments *args,
	  u64 interval_ns, u64 count, struct pmemu_error *err);

#endif
