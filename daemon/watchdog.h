/* SPDX-License-Identifier: GPL-2.0 */
/* The NMI watchdog. What we owe is in a file, so that a successor can repay it. */
#ifndef PMEMUD_WATCHDOG_H
#define PMEMUD_WATCHDOG_H

#include "tools/lib/base/error.h"
#include "types.h"

/* Whether this daemon, or one before it, has turned the watchdog off. */
bool watchdog_is_borrowed(void);

/* Does nothing if it is off, or if the kernel has none. */
int watchdog_turn_off(struct pmemu_error *err);

/* Does nothing unless it is borrowed. Logs a failure, and stays borrowed. */
void watchdog_put_back(void);

#endif
