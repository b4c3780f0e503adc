/* SPDX-License-Identifier: GPL-2.0 */
/* On a device with a flush latency, a program must have no flush that goes uncharged. */
#ifndef PMEMUCTL_TARGET_FLUSHES_H
#define PMEMUCTL_TARGET_FLUSHES_H

#include "tools/lib/netlink/client.h"

/* Sets the environment that a command will inherit. The others do nothing without it. */
int flushes_prepare(const struct pmemu_device *device, struct pmemu_error *err);

/* Forgets the files of the commands so far. */
void flushes_forget(void);

/* These add to the files that a command's processes have listed themselves. */
void flushes_list_command(char *const *command);
void flushes_list_threads(struct pmemu_client *client,
			  const struct pmemu_target_info *target);

/* Searches the files, and fails with the first such one and its fix. */
int flushes_check(const struct pmemu_target_info *target,
		  struct pmemu_error *err);

#endif
