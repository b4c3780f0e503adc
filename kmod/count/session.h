/* SPDX-License-Identifier: GPL-2.0 */
/* A list of events, and the counters that it holds. Everything needs pmemu_mutex. */
#ifndef PMEMU_COUNT_SESSION_H
#define PMEMU_COUNT_SESSION_H

#include "kmod/count/threads.h"
#include "kmod/pmu/x86/uncore.h"

/**
 * struct pmemu_session_event - one event of a session
 * @is_refused: the start failed at this one
 * @unit: where it counts
 * @core: for the core, what each type of core counts
 * @box: for any other unit, what its boxes count
 * @handle: the engine's, or negative
 * @uncore: its share in the boxes' counters, or NULL
 */
struct pmemu_session_event {
	bool is_refused;
	enum pmemu_unit unit;
	union {
		struct pmemu_raw_event core[PMEMU_NR_CORE_TYPES];
		struct pmemu_box_event box;
	};
	int handle;
	struct pmemu_uncore_user *uncore;
};

/**
 * struct pmemu_session - what one socket counts
 * @link: among all sessions
 * @id: its number
 * @sk: that socket, with a reference
 * @portid: its port id
 * @owner: who opened it
 * @opener: the process that did
 * @per_thread: readings list each thread
 * @started_ns: when counting began
 * @ended_ns: when it ended, or 0
 * @faults: enum pmemu_count_fault bits, of the core events
 * @lineage: the threads, or NULL if there is no core event
 * @last_total: of @lineage, once the session has ended
 * @nr_events: the entries in use below
 * @events: in the order of the request
 */
struct pmemu_session {
	struct list_head link;
	u32 id;
	struct sock *sk;
	u32 portid;
	struct pmemu_caller owner;
	struct pid *opener;
	bool per_thread;
	u64 started_ns;
	u64 ended_ns;
	u32 faults;
	struct pmemu_lineage *lineage;
	struct pmemu_tally last_total;
	unsigned int nr_events;
	struct pmemu_session_event events[PMEMU_COUNT_MAX_EVENTS];
};

/* @pid is for the core events, and may be NULL. On failure nothing is held. */
int pmemu_session_start(struct pmemu_session *session, struct pid *pid,
			struct pmemu_refusal *why);
/* Gives the counters back, if it still has them, and keeps the core's total. */
void pmemu_session_stop(struct pmemu_session *session);

static inline bool pmemu_session_has_ended(const struct pmemu_session *session)
{
	return session->faults & PMEMU_COUNT_ENDED;
}

/* Brings the core events' counts and faults up to date. */
void pmemu_session_update(struct pmemu_session *session);

#endif
