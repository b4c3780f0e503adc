/* SPDX-License-Identifier: GPL-2.0 */
/* Between the structs of client.h and netlink attributes. For the client only. */
#ifndef PMEMU_NETLINK_MESSAGE_H
#define PMEMU_NETLINK_MESSAGE_H

#include <netlink/msg.h>

#include "tools/lib/netlink/client.h"

/* Each returns whether it fitted. */
bool pmemu_put_selector(struct nl_msg *msg,
			const struct pmemu_selector *selector);
bool pmemu_put_tuning(struct nl_msg *msg, const struct pmemu_tuning *tuning);
bool pmemu_put_target(struct nl_msg *msg,
		      const struct pmemu_target_info *target);
bool pmemu_put_epochs(struct nl_msg *msg, struct pmemu_epoch_bounds epochs);
bool pmemu_put_settings(struct nl_msg *msg,
			const struct pmemu_settings_info *settings);

/* Unknown attributes are skipped, and missing ones read as zero. */
void pmemu_read_machine(struct nlmsghdr *header, struct pmemu_machine *machine);
void pmemu_read_target(struct nlmsghdr *header,
		       struct pmemu_target_info *target);
void pmemu_read_thread(struct nlmsghdr *header,
		       struct pmemu_thread_info *thread);
/* The caller frees its names, even if memory ran out and this returns false. */
bool pmemu_read_site(struct nlmsghdr *header, struct pmemu_site_info *site);
/* The id in the reply to CTRL_CMD_GETFAMILY. */
int pmemu_read_family(struct nlmsghdr *header);

/*
 * Reads the NLMSG_ERROR or NLMSG_DONE that ends an exchange. Returns 0 for
 * success, else -1 with the code and the extended ack, which may be empty.
 */
int pmemu_read_verdict(struct nlmsghdr *header, struct pmemu_error *err);

#endif
