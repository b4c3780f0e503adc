/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIBPMEMU_SETTLE_H
#define LIBPMEMU_SETTLE_H

#include "tools/libpmemu/backoff.h"

/* The other models of thread-local storage may allocate at its first use. */
extern __thread struct backoff own_backoff
	__attribute__((tls_model("initial-exec"), visibility("hidden")));

#endif
