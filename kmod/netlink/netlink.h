/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_NETLINK_H
#define PMEMU_NETLINK_H

#include <linux/types.h>

int pmemu_netlink_init(void);
void pmemu_netlink_exit(void);

/* May sleep. */
void pmemu_netlink_notify_ended(u32 id);

#endif
