/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's announcements of generic netlink families that come and go. */
#ifndef PMEMUD_FAMILIES_H
#define PMEMUD_FAMILIES_H

#include <netlink/socket.h>

#include "tools/lib/base/error.h"
#include "types.h"

/* Poll its descriptor for reading, and free it with nl_socket_free(). */
struct nl_sock *families_subscribe(struct pmemu_error *err);

/* Reads all that waits. Returns whether pmemu.ko may have come or gone. */
bool families_read(struct nl_sock *socket);

#endif
