/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_LOCK_H
#define PMEMU_LOCK_H

#include <linux/mutex.h>

/*
 * Serialises the requests of both netlink families, and the works that look after
 * targets and sessions. It guards pmemu_targets, the life of every target, thread
 * and session, the settings, the CPU's description and the engine.
 *
 * It is pmemu's outermost lock. Inside it nest cpus_read_lock(), then uncore_mutex;
 * pmemu_members_lock; sessions_lock; and a lineage's lock. Its holder waits for the
 * hooks, the hotplug callbacks and the write-back worker, so none of those may take it.
 */
extern struct mutex pmemu_mutex;

#endif
