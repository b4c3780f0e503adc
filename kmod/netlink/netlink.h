/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_NETLINK_H
#define PMEMU_NETLINK_H

int pmemu_netlink_init(void);
void pmemu_netlink_exit(void);

#endif
