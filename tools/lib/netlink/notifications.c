// SPDX-License-Identifier: GPL-2.0
/* Events have a socket of their own, so that none gets between replies. */
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <stdlib.h>

#include "tools/lib/netlink/client.h"
#include "tools/lib/netlink/message.h"
#include "tools/lib/netlink/transport.h"

struct pmemu_events {
	struct pmemu_transport transport;
};

static int subscribe(struct nl_sock *socket)
{
	int group = genl_ctrl_resolve_grp(socket, PMEMU_GENL_NAME,
					  PMEMU_GENL_EVENTS);
	int status = group < 0 ? group :
				 nl_socket_add_membership(socket, group);

	return status < 0 ? status : nl_socket_set_nonblocking(socket);
}

struct pmemu_events *pmemu_events_open(struct pmemu_error *err)
{
	struct pmemu_events *events = malloc(sizeof(*events));
	int status;

	if (!events) {
		pmemu_fail(err, ENOMEM, "out of memory");
		return NULL;
	}
	if (pmemu_transport_open(&events->transport, err)) {
		free(events);
		return NULL;
	}
	status = subscribe(events->transport.socket);
	if (status < 0) {
		pmemu_fail(err, EIO, "cannot listen to pmemu.ko's events: %s",
			   nl_geterror(status));
		pmemu_events_close(events);
		return NULL;
	}
	return events;
}

void pmemu_events_close(struct pmemu_events *events)
{
	if (!events)
		return;
	pmemu_transport_close(&events->transport);
	free(events);
}

int pmemu_events_fd(const struct pmemu_events *events)
{
	return nl_socket_get_fd(events->transport.socket);
}

int pmemu_events_read(struct pmemu_events *events,
		      void (*ended)(u32 target_id, void *context),
		      void *context, struct pmemu_error *err)
{
	for (;;) {
		struct sockaddr_nl sender;
		struct nlmsghdr *header;
		unsigned char *buffer;
		int length = nl_recv(events->transport.socket, &sender, &buffer,
				     NULL);

		if (!length || length == -NLE_AGAIN)
			return 0;
		/* This is libnl's name for ENOBUFS. */
		if (length == -NLE_NOMEM)
			return pmemu_fail(
				err, ENOBUFS,
				"some of pmemu.ko's events were lost");
		if (length < 0)
			return pmemu_fail(err, EIO,
					  "cannot read pmemu.ko's events: %s",
					  nl_geterror(length));
		for (header = (struct nlmsghdr *)buffer;
		     nlmsg_ok(header, length);
		     header = nlmsg_next(header, &length)) {
			struct pmemu_target target;

			if (sender.nl_pid ||
			    header->nlmsg_type != events->transport.family ||
			    genlmsg_hdr(header)->cmd != PMEMU_CMD_ENDED)
				continue;
			pmemu_read_target(header, &target);
			ended(target.selector.id, context);
		}
		free(buffer);
	}
}
