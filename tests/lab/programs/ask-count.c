// SPDX-License-Identifier: GPL-2.0
/*
 * Asks the counting family what pmemuctl never would, and prints "accepted" or
 * "ERRNO: message".
 *
 *   event UNIT CONFIG MODES PID   open a session of that one event
 *   events N                      open one with N copies of an uncore event
 *   sessions N                    open N at once
 *   twice                         open two on one socket
 *   read                          read with none
 *   faults                        fail each register access of an opening in turn
 */
#include <err.h>
#include <fcntl.h>
#include <netlink/attr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/netlink/count.h"

#define SILICON "/sys/kernel/debug/pmemu_lab/"
#define CHA_READS 0x0350

static struct pmemu_error error;

static struct pmemu_transport connect_socket(void)
{
	struct pmemu_transport socket;

	if (pmemu_transport_open_family(&socket, PMEMU_COUNT_GENL_NAME,
					PMEMU_COUNT_GENL_VERSION, &error))
		errx(1, "%s", error.message);
	return socket;
}

static int open_copies(struct pmemu_transport *socket, int count)
{
	struct nl_msg *msg = pmemu_transport_request(socket,
						     PMEMU_COUNT_CMD_OPEN, 0);
	struct nlattr *list = nla_nest_start(msg, PMEMU_COUNT_A_EVENTS |
							  NLA_F_NESTED);
	int status;

	while (count--) {
		struct nlattr *event = nla_nest_start(msg, NLA_F_NESTED);

		nla_put_u32(msg, PMEMU_EVENT_A_UNIT, PMEMU_UNIT_CHA);
		nla_put_u64(msg, PMEMU_EVENT_A_CONFIG, CHA_READS);
		nla_nest_end(msg, event);
	}
	nla_nest_end(msg, list);
	status = pmemu_transport_exchange(socket, msg, NULL, NULL, &error);
	nlmsg_free(msg);
	return status;
}

static int open_event(char **words)
{
	const struct pmemu_count_request request = {
		.events = { { .unit = atoi(words[0]),
			      .config = strtoull(words[1], NULL, 0),
			      .modes = atoi(words[2]) } },
		.nr_events = 1,
		.pid = atoi(words[3]),
	};
	struct pmemu_transport session;
	int culprit;

	return pmemu_count_open(&session, &request, &culprit, &error);
}

static int open_sessions(int count)
{
	while (count--) {
		struct pmemu_transport socket = connect_socket();

		if (open_copies(&socket, 1))
			return -1;
	}
	return 0;
}

static void fail_nth_access(int nth)
{
	int fd = open(SILICON "fail_nth", O_WRONLY);

	if (fd < 0 || dprintf(fd, "%d\n", nth) < 0)
		err(1, "fail_nth");
	close(fd);
}

/* Every opening that meets the fault must fail for it. The first to miss it ends this. */
static int open_with_faults(struct pmemu_transport *socket)
{
	int nth = 0, status;

	do {
		fail_nth_access(++nth);
		status = open_copies(socket, 1);
	} while (status && error.code == ENODEV);
	fail_nth_access(0);
	printf("%d refused, then ", nth - 1);
	return status;
}

static int ask(int argc, char **argv)
{
	struct pmemu_transport socket = connect_socket();
	struct pmemu_count_reading reading;

	if (argc == 6 && !strcmp(argv[1], "event"))
		return open_event(argv + 2);
	if (argc == 3 && !strcmp(argv[1], "events"))
		return open_copies(&socket, atoi(argv[2]));
	if (argc == 3 && !strcmp(argv[1], "sessions"))
		return open_sessions(atoi(argv[2]));
	if (argc == 2 && !strcmp(argv[1], "twice"))
		return open_copies(&socket, 1) ?: open_copies(&socket, 2);
	if (argc == 2 && !strcmp(argv[1], "read"))
		return pmemu_count_read(&socket, &reading, &error);
	if (argc == 2 && !strcmp(argv[1], "faults"))
		return open_with_faults(&socket);
	errx(2, "no such request");
}

int main(int argc, char **argv)
{
	if (ask(argc, argv))
		printf("%s: %s\n", strerrorname_np(error.code), error.message);
	else
		puts("accepted");
	return 0;
}
