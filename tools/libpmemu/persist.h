/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIBPMEMU_PERSIST_H
#define LIBPMEMU_PERSIST_H

#include "tools/libpmemu/ledger.h"

/* Waits out the latency of what is undrained. Returns whether any was. */
bool drain_flushes(struct ledger *ledger);

/* Counts the lines that @length bytes are in, and the bandwidth that they take. */
void count_flushed(struct ledger *ledger, uintptr_t address, size_t length);

#endif
