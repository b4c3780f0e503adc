// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>

#include "kmod/count/session.h"
#include "kmod/pmu/engine.h"

static int open_uncore(struct pmemu_session_event *event,
		       struct pmemu_refusal *why)
{
	struct pmemu_uncore_user *user = pmemu_uncore_open(&event->box, why);

	if (IS_ERR(user))
		return PTR_ERR(user);
	event->uncore = user;
	return 0;
}

/*
 * Any two of a box's counter limits are nested or apart. So if the events fit at
 * all, they fit when those with the least choice go first.
 */
static int start_uncore(struct pmemu_session *session,
			struct pmemu_refusal *why)
{
	unsigned int choice, i;
	int err = 0;

	for (choice = 1; choice <= PMEMU_BOX_COUNTERS; choice++) {
		for (i = 0; !err && i < session->nr_events; i++) {
			struct pmemu_session_event *event = &session->events[i];

			if (event->unit != PMEMU_UNIT_CORE &&
			    hweight8(event->box.counters) == choice)
				err = open_uncore(event, why);
			event->is_refused = err;
		}
	}
	return err;
}

static int add_core_events(struct pmemu_session *session, u32 *handles,
			   struct pmemu_refusal *why)
{
	unsigned int i;

	*handles = 0;
	for (i = 0; i < session->nr_events; i++) {
		struct pmemu_session_event *event = &session->events[i];

		if (event->unit != PMEMU_UNIT_CORE)
			continue;
		event->handle = pmemu_engine_add_event(event->core, why);
		event->is_refused = event->handle < 0;
		if (event->is_refused)
			return event->handle;
		*handles |= BIT(event->handle);
	}
	return 0;
}

static int start_core(struct pmemu_session *session, struct pid *pid,
		      struct pmemu_refusal *why)
{
	struct pmemu_lineage *lineage;
	u32 handles;
	int err;

	err = add_core_events(session, &handles, why);
	if (err || !handles)
		return err;
	lineage = pmemu_lineage_follow(pid, &session->owner, handles,
				       session->per_thread, why);
	if (IS_ERR(lineage))
		return PTR_ERR(lineage);
	session->lineage = lineage;
	return 0;
}

int pmemu_session_start(struct pmemu_session *session, struct pid *pid,
			struct pmemu_refusal *why)
{
	int err = start_core(session, pid, why);

	if (!err)
		err = start_uncore(session, why);
	if (err)
		pmemu_session_stop(session);
	session->started_ns = ktime_get_ns();
	return err;
}

void pmemu_session_stop(struct pmemu_session *session)
{
	unsigned int i;

	if (pmemu_session_has_ended(session))
		return;
	session->faults |= PMEMU_COUNT_ENDED;
	session->ended_ns = ktime_get_ns();
	if (session->lineage) {
		pmemu_lineage_total(session->lineage, &session->last_total);
		pmemu_lineage_free(session->lineage);
		session->lineage = NULL;
	}
	for (i = 0; i < session->nr_events; i++) {
		struct pmemu_session_event *event = &session->events[i];

		if (event->handle >= 0)
			pmemu_engine_remove_event(event->handle);
		if (event->uncore)
			pmemu_uncore_close(event->uncore);
		event->uncore = NULL;
	}
}

void pmemu_session_update(struct pmemu_session *session)
{
	unsigned int i;
	u32 spoiled;

	if (!session->lineage)
		return;
	session->faults |= pmemu_lineage_update(session->lineage);
	spoiled = pmemu_engine_spoiled_events();
	for (i = 0; i < session->nr_events; i++)
		if (session->events[i].handle >= 0 &&
		    spoiled & BIT(session->events[i].handle))
			session->faults |= PMEMU_COUNT_DISTURBED;
}
