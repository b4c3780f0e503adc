// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/netlink/transport.h"

#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "tools/lib/netlink/advice.h"
#include "tools/lib/netlink/message.h"

/* A page, and the most routes that a request can have. */
#define REQUEST_BYTES \
	(4096 +       \
	 PMEMU_ROUTE_NODES * PMEMU_ROUTE_NODES * sizeof(struct pmemu_route))

static int enable(struct nl_sock *socket, int option)
{
	const int on = 1;

	return setsockopt(nl_socket_get_fd(socket), SOL_NETLINK, option, &on,
			  sizeof(on));
}

static int connect_to_module(struct pmemu_transport *transport,
			     const char *name, struct pmemu_error *err)
{
	int status = genl_connect(transport->socket);

	if (status < 0)
		return pmemu_fail(err, EIO, "cannot open a netlink socket: %s",
				  nl_geterror(status));
	if (enable(transport->socket, NETLINK_EXT_ACK) ||
	    enable(transport->socket, NETLINK_CAP_ACK))
		return pmemu_fail_errno(err, "cannot ask for extended acks");
	nl_socket_enable_msg_peek(transport->socket);

	transport->family = genl_ctrl_resolve(transport->socket, name);
	if (transport->family == -NLE_OBJ_NOTFOUND)
		return pmemu_fail(
			err, PMEMU_ENOMODULE,
			"pmemu.ko is not loaded; as root, run 'modprobe pmemu', or 'insmod build/pmemu.ko' in the source tree; 'pmemuctl doctor' says why it does not load");
	if (transport->family < 0)
		return pmemu_fail(err, EIO, "cannot look for pmemu.ko: %s",
				  nl_geterror(transport->family));
	return 0;
}

int pmemu_transport_open_family(struct pmemu_transport *transport,
				const char *name, u8 version,
				struct pmemu_error *err)
{
	*transport = (struct pmemu_transport){
		.socket = nl_socket_alloc(),
		.version = version,
	};
	if (!transport->socket)
		return pmemu_fail(err, ENOMEM, "out of memory");
	if (connect_to_module(transport, name, err)) {
		pmemu_transport_close(transport);
		return -1;
	}
	return 0;
}

int pmemu_transport_open(struct pmemu_transport *transport,
			 struct pmemu_error *err)
{
	return pmemu_transport_open_family(transport, PMEMU_GENL_NAME,
					   PMEMU_GENL_VERSION, err);
}

void pmemu_transport_close(struct pmemu_transport *transport)
{
	nl_socket_free(transport->socket);
}

struct nl_msg *pmemu_transport_request(struct pmemu_transport *transport,
				       u8 command, int flags)
{
	struct nl_msg *msg = nlmsg_alloc_size(REQUEST_BYTES);

	if (msg && !genlmsg_put(msg, NL_AUTO_PORT, ++transport->sequence,
				transport->family, 0, flags, command,
				transport->version)) {
		nlmsg_free(msg);
		return NULL;
	}
	return msg;
}

/* An array is full when its count is a power of two. */
void *pmemu_grow(void *items, size_t count, size_t item_size)
{
	if (count & (count - 1))
		return items;
	return reallocarray(items, count ? 2 * count : 1, item_size);
}

/* The client asks for capped acks, which do not echo the request. */
static void read_extended_ack(struct nlmsghdr *header,
			      struct pmemu_transport *transport)
{
	int size = header->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) :
						       sizeof(int);
	const struct nlattr *offset = nlmsg_find_attr(header, size,
						      NLMSGERR_ATTR_OFFS);
	const struct nlattr *cookie = nlmsg_find_attr(header, size,
						      NLMSGERR_ATTR_COOKIE);
	struct pmemu_refusal *why = &transport->refusal;

	transport->refused_offset = offset ? nla_get_u32(offset) : 0;
	*why = (struct pmemu_refusal){};
	why->nr_reasons = nla_memcpy(why->reasons, cookie,
				     sizeof(why->reasons));
}

/* The module explains every refusal, so a bare one is the netlink core's. */
static int explain_refusal(const struct pmemu_refusal *why,
			   struct pmemu_error *err)
{
	pmemu_word_refusal(err, why);
	if (*err->message)
		return -1;
	if (err->code == ENOENT)
		return pmemu_fail(err, PMEMU_ENOMODULE,
				  "pmemu.ko was unloaded");
	return pmemu_fail(err, err->code, "the kernel refused the request: %s",
			  strerror(err->code));
}

/*
 * Not nl_recvmsgs(), which folds errno values together and takes a dump that
 * ends in an error for a complete one.
 */
int pmemu_transport_exchange(struct pmemu_transport *transport,
			     struct nl_msg *request, pmemu_receiver *receive,
			     void *context, struct pmemu_error *err)
{
	int status = nl_send_auto(transport->socket, request);
	bool finished = false, stored = true;

	if (status < 0)
		return pmemu_fail(err, EIO, "cannot send to pmemu.ko: %s",
				  nl_geterror(status));
	while (!finished) {
		struct sockaddr_nl sender;
		struct nlmsghdr *header;
		unsigned char *buffer;
		int length = nl_recv(transport->socket, &sender, &buffer, NULL);

		if (length <= 0)
			return pmemu_fail(err, EIO,
					  "no reply from pmemu.ko: %s",
					  nl_geterror(length));
		for (header = (struct nlmsghdr *)buffer;
		     nlmsg_ok(header, length);
		     header = nlmsg_next(header, &length)) {
			if (sender.nl_pid ||
			    header->nlmsg_seq != transport->sequence)
				continue;
			if (header->nlmsg_type == NLMSG_ERROR ||
			    header->nlmsg_type == NLMSG_DONE) {
				status = pmemu_read_verdict(header, err);
				read_extended_ack(header, transport);
				finished = true;
			} else if (receive && stored) {
				stored = receive(header, context);
			}
		}
		free(buffer);
	}
	if (status)
		return explain_refusal(&transport->refusal, err);
	return stored ? 0 : pmemu_fail(err, ENOMEM, "out of memory");
}
