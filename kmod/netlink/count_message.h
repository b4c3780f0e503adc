/* SPDX-License-Identifier: GPL-2.0 */
/* The attributes of include/uapi/pmemu_count.h. Every call needs pmemu_mutex. */
#ifndef PMEMU_COUNT_MESSAGE_H
#define PMEMU_COUNT_MESSAGE_H

#include "kmod/count/session.h"
#include "kmod/netlink/request.h"

extern const struct nla_policy
	pmemu_count_open_policy[PMEMU_COUNT_A_PER_THREAD + 1];

/* Fills in the events, and refuses those that the session's owner may not count. */
int pmemu_count_read_events(struct pmemu_request *request,
			    struct pmemu_session *session);

/* Once they are all read: points the ack at one that could not be started. */
void pmemu_count_blame_event(struct pmemu_request *request,
			     const struct pmemu_session *session);

/* These return 0 or -EMSGSIZE. */
int pmemu_count_put_total(struct sk_buff *skb,
			  const struct pmemu_session *session);
int pmemu_count_put_holder(struct sk_buff *skb,
			   const struct pmemu_session *session);
int pmemu_count_put_socket(struct sk_buff *skb, u32 event,
			   const struct pmemu_socket_counts *counts);
int pmemu_count_put_thread(struct sk_buff *skb,
			   const struct pmemu_session *session, u32 index,
			   const struct pmemu_thread_tally *thread);

#endif
