// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/ktime.h>

#include "kmod/netlink/attr.h"
#include "kmod/netlink/count_message.h"

#define ALL_MODES (PMEMU_COUNT_USER | PMEMU_COUNT_KERNEL)
#define ALL_CORE_TYPES ((1 << PMEMU_NR_CORE_TYPES) - 1)

static const struct nla_policy event_policy[PMEMU_NR_EVENT_ATTRS] = {
	[PMEMU_EVENT_A_UNIT] = NLA_POLICY_MAX(NLA_U32, PMEMU_NR_UNITS - 1),
	[PMEMU_EVENT_A_CONFIG] = { .type = NLA_U64 },
	[PMEMU_EVENT_A_CONFIG1] = { .type = NLA_U64 },
	[PMEMU_EVENT_A_COUNTERS] = NLA_POLICY_MIN(NLA_U8, 1),
	[PMEMU_EVENT_A_MODES] = NLA_POLICY_RANGE(NLA_U8, 1, ALL_MODES),
	[PMEMU_EVENT_A_CORE_TYPES] = NLA_POLICY_RANGE(NLA_U8, 1,
						      ALL_CORE_TYPES),
};

const struct nla_policy
	pmemu_count_open_policy[PMEMU_COUNT_A_PER_THREAD + 1] = {
		[PMEMU_COUNT_A_EVENTS] = NLA_POLICY_NESTED_ARRAY(event_policy),
		[PMEMU_COUNT_A_PID] = NLA_POLICY_MIN(NLA_U32, 1),
		[PMEMU_COUNT_A_PER_THREAD] = { .type = NLA_FLAG },
	};

static int read_core_event(struct nlattr *const *attrs, bool admin,
			   struct pmemu_raw_event *by_type,
			   struct pmemu_refusal *why)
{
	u8 modes = pmemu_attr_u8(attrs[PMEMU_EVENT_A_MODES], PMEMU_COUNT_USER);
	u8 types = pmemu_attr_u8(attrs[PMEMU_EVENT_A_CORE_TYPES],
				 ALL_CORE_TYPES);
	const struct pmemu_raw_event event = {
		.config = nla_get_u64(attrs[PMEMU_EVENT_A_CONFIG]),
		.offcore = pmemu_attr_u64(attrs[PMEMU_EVENT_A_CONFIG1], 0),
		.counters = pmemu_attr_u8(attrs[PMEMU_EVENT_A_COUNTERS],
					  U8_MAX),
		.modes = (modes & PMEMU_COUNT_USER ? PMEMU_MODE_USER : 0) |
			 (modes & PMEMU_COUNT_KERNEL ? PMEMU_MODE_KERNEL : 0),
	};
	unsigned int type;

	if (!admin && modes & PMEMU_COUNT_KERNEL)
		return pmemu_refuse(why, PMEMU_REASON_COUNT_KERNEL_NEEDS_ADMIN);
	for (type = 0; type < PMEMU_NR_CORE_TYPES; type++)
		if (types & BIT(type))
			by_type[type] = event;
	return 0;
}

static int read_box_event(struct nlattr *const *attrs, bool admin,
			  struct pmemu_box_event *event,
			  struct pmemu_refusal *why)
{
	if (!admin)
		return pmemu_refuse(why, PMEMU_REASON_COUNT_UNCORE_NEEDS_ADMIN);
	if (attrs[PMEMU_EVENT_A_MODES] || attrs[PMEMU_EVENT_A_CORE_TYPES])
		return pmemu_refuse(why, PMEMU_REASON_UNCORE_MODES);

	*event = (struct pmemu_box_event){
		.unit = nla_get_u32(attrs[PMEMU_EVENT_A_UNIT]),
		.config = nla_get_u64(attrs[PMEMU_EVENT_A_CONFIG]),
		.filter = pmemu_attr_u64(attrs[PMEMU_EVENT_A_CONFIG1], 0),
		.counters = pmemu_attr_u8(attrs[PMEMU_EVENT_A_COUNTERS],
					  U8_MAX),
	};
	return pmemu_uncore_complete(event, why);
}

static int read_event(const struct nlattr *nest, bool admin,
		      struct pmemu_session_event *event,
		      struct pmemu_request *request)
{
	struct pmemu_refusal *why = &request->why;
	struct nlattr *attrs[PMEMU_NR_EVENT_ATTRS];
	int err;

	err = nla_parse_nested(attrs, PMEMU_NR_EVENT_ATTRS - 1, nest,
			       event_policy, request->extack);
	if (err)
		return err;
	if (!attrs[PMEMU_EVENT_A_UNIT] || !attrs[PMEMU_EVENT_A_CONFIG])
		return pmemu_refuse(why, PMEMU_REASON_EVENT_INCOMPLETE);

	event->handle = -1;
	event->unit = nla_get_u32(attrs[PMEMU_EVENT_A_UNIT]);
	if (event->unit == PMEMU_UNIT_CORE)
		return read_core_event(attrs, admin, event->core, why);
	return read_box_event(attrs, admin, &event->box, why);
}

int pmemu_count_read_events(struct pmemu_request *request,
			    struct pmemu_session *session)
{
	const struct nlattr *list = request->attrs[PMEMU_COUNT_A_EVENTS], *nest;
	int left, err;

	if (!list)
		return pmemu_refuse(&request->why, PMEMU_REASON_NO_EVENTS);
	nla_for_each_nested(nest, list, left) {
		if (session->nr_events == PMEMU_COUNT_MAX_EVENTS)
			return pmemu_refuse(&request->why,
					    PMEMU_REASON_EVENT_LIMIT);
		err = read_event(nest, session->owner.admin,
				 &session->events[session->nr_events++],
				 request);
		if (err) {
			NL_SET_BAD_ATTR(request->extack, nest);
			return err;
		}
	}
	return 0;
}

void pmemu_count_blame_event(struct pmemu_request *request,
			     const struct pmemu_session *session)
{
	const struct pmemu_session_event *event = session->events;
	const struct nlattr *nest;
	int left;

	nla_for_each_nested(nest, request->attrs[PMEMU_COUNT_A_EVENTS], left)
		if (event++->is_refused)
			NL_SET_BAD_ATTR(request->extack, nest);
}

static int put_tally(struct sk_buff *skb, const struct pmemu_session *session,
		     const struct pmemu_tally *tally)
{
	u64 counts[PMEMU_COUNT_MAX_EVENTS];
	unsigned int i;

	for (i = 0; i < session->nr_events; i++) {
		int handle = session->events[i].handle;

		counts[i] = handle < 0 ? 0 : tally->count[handle];
	}
	if (nla_put(skb, PMEMU_COUNT_A_COUNTS,
		    session->nr_events * sizeof(*counts), counts))
		return -EMSGSIZE;
	return nla_put(skb, PMEMU_COUNT_A_RUN_NS, sizeof(tally->run_ns),
		       tally->run_ns);
}

int pmemu_count_put_total(struct sk_buff *skb,
			  const struct pmemu_session *session)
{
	struct pmemu_tally total = session->last_total;

	if (session->lineage)
		pmemu_lineage_total(session->lineage, &total);
	if (nla_put_u64_64bit(skb, PMEMU_COUNT_A_ELAPSED_NS,
			      (session->ended_ns ?: ktime_get_ns()) -
				      session->started_ns,
			      PMEMU_COUNT_A_PAD) ||
	    nla_put_u32(skb, PMEMU_COUNT_A_FAULTS, session->faults))
		return -EMSGSIZE;
	return put_tally(skb, session, &total);
}

int pmemu_count_put_holder(struct sk_buff *skb,
			   const struct pmemu_session *session)
{
	uid_t uid = from_kuid_munged(current_user_ns(), session->owner.uid);

	if (nla_put_u32(skb, PMEMU_COUNT_A_ID, session->id) ||
	    nla_put_u32(skb, PMEMU_COUNT_A_UID, uid) ||
	    (session->owner.admin &&
	     nla_put_flag(skb, PMEMU_COUNT_A_BY_ADMIN)) ||
	    nla_put_u32(skb, PMEMU_COUNT_A_PID, pid_vnr(session->opener)))
		return -EMSGSIZE;
	return nla_put_u32(skb, PMEMU_COUNT_A_NR_EVENTS, session->nr_events);
}

int pmemu_count_put_socket(struct sk_buff *skb, u32 event,
			   const struct pmemu_socket_counts *counts)
{
	if (nla_put_u32(skb, PMEMU_COUNT_A_INDEX, event) ||
	    nla_put_u32(skb, PMEMU_COUNT_A_SOCKET, counts->id) ||
	    nla_put_u32(skb, PMEMU_COUNT_A_FAULTS, counts->faults) ||
	    nla_put(skb, PMEMU_COUNT_A_BOXES, counts->nr_boxes, counts->number))
		return -EMSGSIZE;
	return nla_put(skb, PMEMU_COUNT_A_COUNTS,
		       counts->nr_boxes * sizeof(*counts->count),
		       counts->count);
}

int pmemu_count_put_thread(struct sk_buff *skb,
			   const struct pmemu_session *session, u32 index,
			   const struct pmemu_thread_tally *thread)
{
	if (nla_put_u32(skb, PMEMU_COUNT_A_INDEX, index) ||
	    nla_put_u32(skb, PMEMU_COUNT_A_PID, thread->tid) ||
	    nla_put_string(skb, PMEMU_COUNT_A_COMM, thread->comm))
		return -EMSGSIZE;
	return put_tally(skb, session, &thread->tally);
}
