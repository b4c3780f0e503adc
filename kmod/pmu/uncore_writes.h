/* SPDX-License-Identifier: GPL-2.0 */
/* The count of memory writes that all targets with a write latency share. */
#ifndef PMEMU_PMU_UNCORE_WRITES_H
#define PMEMU_PMU_UNCORE_WRITES_H

#include <linux/types.h>

/* Both need pmemu_mutex. False if it cannot count. */
bool pmemu_uncore_writes_open(void);
void pmemu_uncore_writes_close(void);

/* False where a write counts on the socket that makes it, wherever it goes. */
bool pmemu_uncore_writes_are_by_home(void);

/*
 * The 64-byte lines written to the memory of a logical package since the count was
 * opened. It must stay open, but pmemu_mutex is not needed.
 *
 * -ENODEV: it has never had a CPU online.
 * -EIO: another program has changed the boxes; this lasts until it is closed.
 */
int pmemu_uncore_written_lines(unsigned int socket, u64 *lines);

#endif
