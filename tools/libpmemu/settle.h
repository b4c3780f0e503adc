/* SPDX-License-Identifier: GPL-2.0 */
/* libpmemu and the shim each have a pmemu_settle(), with its own place for the state. */
#ifndef LIBPMEMU_SETTLE_H
#define LIBPMEMU_SETTLE_H

#include "tools/libpmemu/backoff.h"

/* @backoff is the calling thread's. */
__attribute__((visibility("hidden"))) void settle(struct backoff *backoff);

#endif
