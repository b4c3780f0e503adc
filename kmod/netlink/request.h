/* SPDX-License-Identifier: GPL-2.0 */
/* A request of either family: who sent it, and why it is refused. */
#ifndef PMEMU_NETLINK_REQUEST_H
#define PMEMU_NETLINK_REQUEST_H

#include <net/genetlink.h>

#include "arch/refusal.h"
#include "kmod/task/caller.h"

/**
 * struct pmemu_request - one that is being carried out
 * @attrs: checked by the command's policy
 * @extack: for the netlink core's own checks, and to point at an attribute
 * @caller: set under pmemu_mutex
 * @why: the reasons against it so far
 */
struct pmemu_request {
	struct nlattr *const *attrs;
	struct netlink_ext_ack *extack;
	struct pmemu_caller caller;
	struct pmemu_refusal why;
};

#define PMEMU_REQUEST(info)                                      \
	{                                                        \
		.attrs = (info)->attrs, .extack = (info)->extack \
	}

/* A row of struct genl_ops. */
#define PMEMU_OP(command, table, ...)                         \
	{                                                     \
		.cmd = (command), .policy = (table),          \
		.maxattr = ARRAY_SIZE(table) - 1, __VA_ARGS__ \
	}

/* Before Linux 6.1, a command with no policy accepts any attribute. */
extern const struct nla_policy pmemu_empty_policy[2];

/* In the sender's context, under pmemu_mutex. */
struct pmemu_caller pmemu_caller_of(const struct sk_buff *skb);

/* Returns @err. Unless that is 0, it puts the reasons into the extended ack. */
int pmemu_request_finish(const struct pmemu_request *request, int err);

/* Refuses outright, for one reason. */
int pmemu_ack_refusal(struct netlink_ext_ack *extack, enum pmemu_reason reason);

#endif
