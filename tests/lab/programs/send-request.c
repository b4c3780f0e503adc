// SPDX-License-Identifier: GPL-2.0
/*
 * send-request [dump] COMMAND ATTRIBUTE...
 *
 * Sends pmemu.ko a request that pmemuctl never would, and prints "accepted" or
 * "ERRNO: message", and on stderr the codes of the reasons.
 * Commands and types are numbers. An attribute is one of:
 *
 *   TYPE=NUMBER         a u32
 *   TYPE:TEXT           a string
 *   TYPE/LENGTH         so many letters, with no NUL
 *   TYPE+ ... end       a nest
 */
#include <err.h>
#include <netlink/attr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/netlink/transport.h"

static int put_letters(struct nl_msg *msg, int type, int length)
{
	struct nlattr *attr = nla_reserve(msg, type, length);

	if (!attr)
		return -1;
	memset(nla_data(attr), 'x', length);
	return 0;
}

/* Returns the word at which it stopped. */
static char **put_attributes(struct nl_msg *msg, char **word)
{
	for (; *word && strcmp(*word, "end"); word++) {
		char *kind;
		int type = strtol(*word, &kind, 10), status = -1;
		struct nlattr *nest;

		switch (*kind) {
		case '=':
			status = nla_put_u32(msg, type,
					     strtoul(kind + 1, NULL, 0));
			break;
		case ':':
			status = nla_put_string(msg, type, kind + 1);
			break;
		case '/':
			status = put_letters(msg, type, atoi(kind + 1));
			break;
		case '+':
			nest = nla_nest_start(msg, type | NLA_F_NESTED);
			word = put_attributes(msg, word + 1);
			if (nest && *word)
				status = nla_nest_end(msg, nest);
			break;
		}
		if (status)
			errx(2, "cannot add attribute %d", type);
	}
	return word;
}

int main(int argc, char **argv)
{
	bool dump = argc > 1 && !strcmp(argv[1], "dump");
	struct pmemu_transport transport;
	struct pmemu_error error = {};
	char **word = argv + 1 + dump;
	struct nl_msg *msg;

	if (!*word)
		errx(2, "usage: send-request [dump] COMMAND ATTRIBUTE...");
	if (pmemu_transport_open(&transport, &error))
		errx(1, "%s", error.message);
	msg = pmemu_transport_request(&transport, atoi(*word),
				      dump ? NLM_F_DUMP : 0);
	if (!msg)
		errx(1, "out of memory");
	put_attributes(msg, word + 1);

	if (pmemu_transport_exchange(&transport, msg, NULL, NULL, &error))
		printf("%s: %s\n", strerrorname_np(error.code), error.message);
	else
		puts("accepted");
	fflush(stdout);
	for (int i = 0; i < transport.refusal.nr_reasons; i++)
		fprintf(stderr, "reason %d\n", transport.refusal.reasons[i]);
	nlmsg_free(msg);
	pmemu_transport_close(&transport);
	return 0;
}
