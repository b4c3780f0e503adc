/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIBPMEMU_PERSIST_H
#define LIBPMEMU_PERSIST_H

#include "tools/libpmemu/ledger.h"

/* Waits out the latency of what is undrained. Returns whether any was. */
bool drain_flushes(struct ledger *ledger);

#endif
