/* SPDX-License-Identifier: GPL-2.0 */
/* Events in the uncore of every socket. Every call may sleep. */
#ifndef PMEMU_UNCORE_H
#define PMEMU_UNCORE_H

#include <linux/netlink.h>

#include "arch/x86/uncore.h"

/* One user's view of an event. Equal events share their counters. */
struct pmemu_uncore_tap;

/**
 * struct pmemu_socket_counts - what a tap has counted on one socket
 * @id: the physical package id
 * @faults: enum pmemu_count_fault bits
 * @nr_boxes: the entries in use below
 * @number: each box's number
 * @count: its count since the tap was opened
 */
struct pmemu_socket_counts {
	u32 id;
	u32 faults;
	unsigned int nr_boxes;
	u8 number[PMEMU_COUNT_MAX_BOXES];
	u64 count[PMEMU_COUNT_MAX_BOXES];
};

/* After pmemu_pmu_probe(). */
int pmemu_uncore_init(void);
/* After the last tap is closed. */
void pmemu_uncore_exit(void);

/* NULL where pmemu knows no boxes. */
const struct pmemu_uncore *pmemu_uncore_table(void);

/* Checks @event, and adds the limits and filters that this CPU's boxes have for it. */
int pmemu_uncore_complete(struct pmemu_box_event *event,
			  struct netlink_ext_ack *extack);

/* @event is completed. Returns the tap, or an ERR_PTR(). */
struct pmemu_uncore_tap *pmemu_uncore_open(const struct pmemu_box_event *event,
					   struct netlink_ext_ack *extack);
void pmemu_uncore_close(struct pmemu_uncore_tap *tap);

/* @package is a logical package id. Returns false if there is no such package. */
bool pmemu_uncore_read(const struct pmemu_uncore_tap *tap, unsigned int package,
		       struct pmemu_socket_counts *counts);

/* The one tap on memory writes. Both need pmemu_mutex. False if it cannot count. */
bool pmemu_uncore_writes_open(void);
void pmemu_uncore_writes_close(void);

/* False where a write counts on the socket that makes it, wherever it goes. */
bool pmemu_uncore_writes_are_by_home(void);

/*
 * The 64-byte lines written to the memory of a logical package since that tap was
 * opened. It must stay open, but pmemu_mutex is not needed.
 *
 * -ENODEV: it has never had a CPU online.
 * -EIO: another program has changed the boxes; this lasts until the tap is closed.
 */
int pmemu_uncore_written_lines(unsigned int socket, u64 *lines);

#endif
