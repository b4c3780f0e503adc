/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The boxes of one socket. The calls interrupt a CPU there; they need the CPU
 * hotplug lock, and the caller serialises them.
 */
#ifndef PMEMU_UNCORE_SOCKET_H
#define PMEMU_UNCORE_SOCKET_H

#include "kmod/pmu/x86/uncore_box.h"

#define PMEMU_NR_UNCORE_UNITS (PMEMU_NR_UNITS - PMEMU_UNIT_CHA)

/**
 * struct pmemu_box_slot - an event on the same counter of every box of its unit
 * @event: what it counts
 * @index: which counter
 * @nr_users: 0 if the slot is free
 */
struct pmemu_box_slot {
	struct pmemu_box_event event;
	unsigned int index;
	unsigned int nr_users;
};

/**
 * struct pmemu_socket_unit - a socket's boxes of one unit
 * @nr_boxes: 0 until they have been looked for
 * @started: a mask of the counters that run
 * @disturbed: a mask of those whose totals cannot be trusted
 * @read_at_ns: when each was last read
 * @boxes: those that exist
 */
struct pmemu_socket_unit {
	unsigned int nr_boxes;
	u8 started;
	u8 disturbed;
	u64 read_at_ns[PMEMU_BOX_COUNTERS];
	struct pmemu_box boxes[PMEMU_COUNT_MAX_BOXES];
};

/**
 * struct pmemu_socket - one package
 * @table: the CPU's boxes, or NULL if no such package has been seen
 * @id: the physical package id
 * @cpu: one of its CPUs that is online, or -1
 * @nr_returns: how often it has come back from having none
 * @found_global: its freeze register before the first counter was started
 * @units: by enum pmemu_unit, from PMEMU_UNIT_CHA
 */
struct pmemu_socket {
	const struct pmemu_uncore *table;
	u32 id;
	int cpu;
	unsigned int nr_returns;
	u64 found_global;
	struct pmemu_socket_unit units[PMEMU_NR_UNCORE_UNITS];
};

static inline struct pmemu_socket_unit *pmemu_socket_unit(
	struct pmemu_socket *socket, const struct pmemu_box_slot *slot)
{
	return &socket->units[slot->event.unit - PMEMU_UNIT_CHA];
}

/* With no CPU online, none of these does anything. */

/* Fails as pmemu_box_start() does, and leaves no box started. */
int pmemu_socket_start(struct pmemu_socket *socket,
		       const struct pmemu_box_slot *slot);
/* Updates the totals, or marks the slot as disturbed. */
void pmemu_socket_read(struct pmemu_socket *socket,
		       const struct pmemu_box_slot *slot);
void pmemu_socket_stop(struct pmemu_socket *socket,
		       const struct pmemu_box_slot *slot);

#endif
