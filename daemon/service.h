/* SPDX-License-Identifier: GPL-2.0 */
/* What the daemon does when it is started, told something or stopped. */
#ifndef PMEMUD_SERVICE_H
#define PMEMUD_SERVICE_H

#include "tools/lib/config/config.h"

struct service {
	const char *config_path;
	/* The last file that passed every check, and a tuning for each rule. */
	struct pmemu_config config;
	struct pmemu_tuning *tunings;
	/* host.client and events are NULL while the module is not loaded. */
	struct pmemu_host host;
	struct pmemu_events *events;
};

/* Returns an exit status. Unless that is 0, there is nothing to stop. */
int service_start(struct service *service);
void service_stop(struct service *service);

/* Returns whether the file is now in force. */
bool service_reload(struct service *service);

/* For when service->events is readable. */
void service_read_events(struct service *service);

/* For when the module may have been unloaded, loaded or both. */
void service_follow_module(struct service *service);

#endif
