// SPDX-License-Identifier: GPL-2.0
/*
 * The tools' client keeps a socket, takes locks and allocates. A library inside
 * someone else's program can do none of that: the program may close every
 * descriptor, fork at any moment, or flush from its own malloc. So each request
 * has a socket of its own, and its messages are on the stack.
 */
#include "tools/libpmemu/ask.h"

#include <linux/genetlink.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tools/lib/netlink/message.h"

union message {
	struct {
		struct nlmsghdr header;
		struct genlmsghdr generic;
		/* Only the request for the family has an attribute. */
		struct nlattr attr;
		char name[sizeof(PMEMU_GENL_NAME)];
	};
	char bytes[PMEMU_TARGET_MESSAGE_MAX];
};

/* 0 until it is looked up. */
static atomic_int family;

static void begin(union message *message, int type, int command)
{
	message->header = (struct nlmsghdr){
		.nlmsg_len = NLMSG_LENGTH(GENL_HDRLEN),
		.nlmsg_type = type,
		.nlmsg_flags = NLM_F_REQUEST,
	};
	message->generic = (struct genlmsghdr){ .cmd = command,
						.version = PMEMU_GENL_VERSION };
}

/* The kernel answers within send(). Its reply takes the request's place. */
static int exchange(int fd, union message *message)
{
	struct sockaddr_nl sender = {};
	socklen_t size = sizeof(sender);
	ssize_t length;

	if (send(fd, message, message->header.nlmsg_len, 0) < 0)
		return errno;
	length = recvfrom(fd, message, sizeof(*message), MSG_DONTWAIT,
			  (struct sockaddr *)&sender, &size);
	if (length < 0)
		return errno;
	if (sender.nl_pid || !NLMSG_OK(&message->header, length))
		return EPROTO;
	if (message->header.nlmsg_type != NLMSG_ERROR)
		return 0;
	return -((struct nlmsgerr *)NLMSG_DATA(&message->header))->error;
}

static int find_family(int fd, union message *message, int *id)
{
	int error;

	begin(message, GENL_ID_CTRL, CTRL_CMD_GETFAMILY);
	message->attr.nla_type = CTRL_ATTR_FAMILY_NAME;
	message->attr.nla_len = NLA_HDRLEN + sizeof(PMEMU_GENL_NAME);
	strcpy(message->name, PMEMU_GENL_NAME);
	message->header.nlmsg_len += message->attr.nla_len;
	error = exchange(fd, message);
	if (error)
		return error == ENOENT ? PMEMU_ENOMODULE : error;
	*id = pmemu_read_family(&message->header);
	return *id ? 0 : EPROTO;
}

static int submit(int fd, int id, enum pmemu_cmd command,
		  union message *message)
{
	begin(message, id, command);
	return exchange(fd, message);
}

static int ask_on(int fd, enum pmemu_cmd command,
		  struct pmemu_target_info *reply)
{
	union message message;
	int id = family;
	int error = id ? submit(fd, id, command, &message) : ENOENT;

	/* An unknown family gives ENOENT too: the module may be a new one. */
	if (error == ENOENT) {
		error = find_family(fd, &message, &id);
		family = error ? 0 : id;
		if (!error)
			error = submit(fd, id, command, &message);
	}
	if (!error)
		pmemu_read_target(&message.header, reply);
	return error;
}

int ask_module(enum pmemu_cmd command, struct pmemu_target_info *reply)
{
	int saved_errno = errno, cancel_state, error, fd;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_GENERIC);
	if (fd < 0) {
		error = errno;
	} else {
		error = ask_on(fd, command, reply);
		close(fd);
	}
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
	return error;
}
