/* SPDX-License-Identifier: GPL-2.0 */
/* Events in the uncore of every socket. Every call may sleep. */
#ifndef PMEMU_UNCORE_H
#define PMEMU_UNCORE_H

#include "arch/refusal.h"
#include "arch/x86/uncore.h"

/* One user's view of an event. Equal events share their counters. */
struct pmemu_uncore_user;

/**
 * struct pmemu_socket_counts - what a user has counted on one socket
 * @id: the physical package id
 * @faults: enum pmemu_count_fault bits
 * @nr_boxes: the entries in use below
 * @number: each box's number
 * @count: its count since that user came
 */
struct pmemu_socket_counts {
	u32 id;
	u32 faults;
	unsigned int nr_boxes;
	u8 number[PMEMU_COUNT_MAX_BOXES];
	u64 count[PMEMU_COUNT_MAX_BOXES];
};

/* After pmemu_pmu_detect(). */
int pmemu_uncore_init(void);
/* After the last user has closed its event. */
void pmemu_uncore_exit(void);

/* NULL where pmemu knows no boxes. */
const struct pmemu_uncore *pmemu_uncore_table(void);

/* Checks @event, and adds the limits and filters that this CPU's boxes have for it. */
int pmemu_uncore_complete(struct pmemu_box_event *event,
			  struct pmemu_refusal *why);

/* @event is completed. Returns the user, or an ERR_PTR(). */
struct pmemu_uncore_user *pmemu_uncore_open(const struct pmemu_box_event *event,
					    struct pmemu_refusal *why);
void pmemu_uncore_close(struct pmemu_uncore_user *user);

/* @package is a logical package id. Returns false if there is no such package. */
bool pmemu_uncore_read(const struct pmemu_uncore_user *user,
		       unsigned int package,
		       struct pmemu_socket_counts *counts);

#endif
