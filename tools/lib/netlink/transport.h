/* SPDX-License-Identifier: GPL-2.0 */
/* A generic netlink socket that talks to pmemu.ko. For the client only. */
#ifndef PMEMU_TRANSPORT_H
#define PMEMU_TRANSPORT_H

#include <netlink/msg.h>

#include "arch/refusal.h"
#include "tools/lib/netlink/client.h"

struct pmemu_transport {
	struct nl_sock *socket;
	int family;
	u8 version;
	u32 sequence;
	/* Where in the request the last refusal found fault, or 0. */
	u32 refused_offset;
	/* Its reasons, if it was the module's. */
	struct pmemu_refusal refusal;
};

/* Takes one message. Returns false if memory ran out. */
typedef bool pmemu_receiver(struct nlmsghdr *header, void *context);

/* For a receiver: room for one more item, or NULL. */
void *pmemu_grow(void *items, size_t count, size_t item_size);

int pmemu_transport_open(struct pmemu_transport *transport,
			 struct pmemu_error *err);
/* For a family other than the main one. */
int pmemu_transport_open_family(struct pmemu_transport *transport,
				const char *name, u8 version,
				struct pmemu_error *err);
void pmemu_transport_close(struct pmemu_transport *transport);

/* NULL if memory ran out. */
struct nl_msg *pmemu_transport_request(struct pmemu_transport *transport,
				       u8 command, int flags);

/* Sends the request and passes each reply to receive(), which may be NULL. */
int pmemu_transport_exchange(struct pmemu_transport *transport,
			     struct nl_msg *request, pmemu_receiver *receive,
			     void *context, struct pmemu_error *err);

#endif
