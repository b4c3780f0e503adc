/* SPDX-License-Identifier: GPL-2.0 */
/* The machine as both the module and user space see it. */
#ifndef PMEMU_HOST_H
#define PMEMU_HOST_H

#include "tools/lib/netlink/client.h"
#include "tools/lib/sys/identity.h"

#define PMEMU_RUN_DIRECTORY "/run/pmemu"
/* pmemud holds a write lock on it, of the kind F_OFD_SETLK. */
#define PMEMU_DAEMON_LOCK PMEMU_RUN_DIRECTORY "/lock"

/* The fix for counters that do not count. */
#define PMEMU_PASS_PMU_THROUGH \
	"in a virtual machine, pass the whole PMU through, or use bare metal"

struct pmemu_host {
	struct pmemu_client *client;
	struct pmemu_machine machine;
	struct pmemu_identity identity;
};

int pmemu_host_open(struct pmemu_host *host, struct pmemu_error *err);
void pmemu_host_close(struct pmemu_host *host);

/* Whether anything can be emulated here. */
int pmemu_host_check_hardware(const struct pmemu_host *host,
			      struct pmemu_error *err);

/* Whether the caller may start, change and stop targets. */
int pmemu_host_check_permission(const struct pmemu_host *host,
				struct pmemu_error *err);

static inline bool pmemu_host_allows_kernel_time(const struct pmemu_host *host)
{
	return host->machine.caller_is_admin ||
	       host->machine.settings.members_kernel_time;
}

/* Removes any target that a child of ours had when it was killed. */
void pmemu_host_stop_leftover(const struct pmemu_host *host, u32 pid);

/* Only root can tell. */
bool pmemu_daemon_is_running(void);

#endif
