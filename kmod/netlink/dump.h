/* SPDX-License-Identifier: GPL-2.0 */
/* One message of a netlink dump. */
#ifndef PMEMU_DUMP_H
#define PMEMU_DUMP_H

#include <net/genetlink.h>

/* Returns its header, or NULL if there is no room. */
static inline void *pmemu_dump_begin(struct sk_buff *skb,
				     const struct netlink_callback *cb,
				     const struct genl_family *family, u8 cmd)
{
	return genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq,
			   family, NLM_F_MULTI, cmd);
}

/* Any @err takes the message back. Returns false if that was for lack of room. */
static inline bool pmemu_dump_end(struct sk_buff *skb, void *header, int err)
{
	if (err)
		genlmsg_cancel(skb, header);
	else
		genlmsg_end(skb, header);
	return err != -EMSGSIZE;
}

#endif
