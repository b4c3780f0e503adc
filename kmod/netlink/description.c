// SPDX-License-Identifier: GPL-2.0
#include "kmod/netlink/attr.h"
#include "kmod/netlink/description.h"
#include "kmod/pmu/x86/pmu.h"

static const struct nla_policy event_policy[PMEMU_CPU_EVENT_A_MAX + 1] = {
	[PMEMU_CPU_EVENT_A_SIGNAL] = PMEMU_STRING_POLICY(PMEMU_CPU_KEY_MAX),
	[PMEMU_CPU_EVENT_A_E_CORE] = { .type = NLA_FLAG },
	[PMEMU_CPU_EVENT_A_CONFIG] = { .type = NLA_U64 },
	[PMEMU_CPU_EVENT_A_OFFCORE] = { .type = NLA_U64 },
	[PMEMU_CPU_EVENT_A_COUNTERS] = NLA_POLICY_MIN(NLA_U8, 1),
};

const struct nla_policy pmemu_description_policy[PMEMU_CPU_A_MAX + 1] = {
	[PMEMU_CPU_A_LIKE] = PMEMU_STRING_POLICY(PMEMU_CPU_KEY_MAX),
	[PMEMU_CPU_A_EVENT] = NLA_POLICY_NESTED(event_policy),
};

static int read_like(struct pmemu_cpu_description *next,
		     const struct nlattr *attr, struct pmemu_refusal *why)
{
	next->like = pmemu_cpu_by_key(nla_data(attr));
	if (!next->like)
		return pmemu_refuse(why, PMEMU_REASON_LIKE_UNKNOWN);
	if (next->like->vendor != pmemu_pmu.id.vendor)
		return pmemu_refuse(why, PMEMU_REASON_LIKE_OTHER_VENDOR);
	return 0;
}

static int read_event(struct pmemu_cpu_description *next,
		      const struct nlattr *nest, struct pmemu_request *request)
{
	struct pmemu_refusal *why = &request->why;
	struct nlattr *attrs[PMEMU_CPU_EVENT_A_MAX + 1];
	enum pmemu_signal signal = PMEMU_NR_SIGNALS;
	struct pmemu_described_event *event;
	enum pmemu_core_type type;
	int err;

	err = nla_parse_nested(attrs, PMEMU_CPU_EVENT_A_MAX, nest, event_policy,
			       request->extack);
	if (err)
		return err;
	if (attrs[PMEMU_CPU_EVENT_A_SIGNAL])
		signal = pmemu_signal_by_name(
			nla_data(attrs[PMEMU_CPU_EVENT_A_SIGNAL]));
	if (signal == PMEMU_NR_SIGNALS || !attrs[PMEMU_CPU_EVENT_A_CONFIG] ||
	    !nla_get_u64(attrs[PMEMU_CPU_EVENT_A_CONFIG]))
		return pmemu_refuse(why, PMEMU_REASON_SIGNAL_INCOMPLETE);

	type = attrs[PMEMU_CPU_EVENT_A_E_CORE] ? PMEMU_CORE_EFFICIENT :
						 PMEMU_CORE_MAIN;
	if (type >= pmemu_pmu.nr_core_types)
		return pmemu_refuse(why, PMEMU_REASON_NOT_HYBRID);

	event = &next->events[type][signal];
	*event = (struct pmemu_described_event){
		.config = nla_get_u64(attrs[PMEMU_CPU_EVENT_A_CONFIG]),
		.offcore = pmemu_attr_u64(attrs[PMEMU_CPU_EVENT_A_OFFCORE], 0),
		.counters = pmemu_attr_u8(attrs[PMEMU_CPU_EVENT_A_COUNTERS], 0),
	};
	return 0;
}

int pmemu_description_read(struct pmemu_request *request,
			   struct pmemu_cpu_description *next)
{
	const struct nlattr *attr;
	int err, rest;

	nla_for_each_nested(attr, request->attrs[PMEMU_MACHINE_A_CPU], rest) {
		if (nla_type(attr) == PMEMU_CPU_A_LIKE)
			err = read_like(next, attr, &request->why);
		else
			err = read_event(next, attr, request);
		if (err)
			return err;
	}
	return 0;
}
