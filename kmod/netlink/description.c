// SPDX-License-Identifier: GPL-2.0
/* PMEMU_MACHINE_A_CPU: a table from user space in place of the built-in one. */
#include <linux/slab.h>

#include "arch/x86/description.h"
#include "kmod/netlink/attr.h"
#include "kmod/pmu/engine.h"
#include "kmod/netlink/refuse.h"
#include "kmod/pmu/lock.h"

static const struct nla_policy event_policy[PMEMU_CPU_EVENT_A_MAX + 1] = {
	[PMEMU_CPU_EVENT_A_SIGNAL] = PMEMU_STRING_POLICY(PMEMU_CPU_KEY_MAX),
	[PMEMU_CPU_EVENT_A_E_CORE] = { .type = NLA_FLAG },
	[PMEMU_CPU_EVENT_A_CONFIG] = { .type = NLA_U64 },
	[PMEMU_CPU_EVENT_A_OFFCORE] = { .type = NLA_U64 },
	[PMEMU_CPU_EVENT_A_COUNTERS] = NLA_POLICY_MIN(NLA_U8, 1),
};

const struct nla_policy pmemu_pmu_policy[PMEMU_CPU_A_MAX + 1] = {
	[PMEMU_CPU_A_LIKE] = PMEMU_STRING_POLICY(PMEMU_CPU_KEY_MAX),
	[PMEMU_CPU_A_EVENT] = NLA_POLICY_NESTED(event_policy),
};

/* In force. Guarded by pmemu_mutex. */
static struct pmemu_cpu_description description;
static struct pmemu_described_cpu table;

/* Too large for the stack. */
struct draft {
	struct pmemu_cpu_description description;
	struct pmemu_described_cpu table;
	struct pmemu_demand demand;
	struct pmemu_plan plan;
};

static int read_like(struct pmemu_cpu_description *next,
		     const struct nlattr *attr, struct netlink_ext_ack *extack)
{
	next->like = pmemu_cpu_by_key(nla_data(attr));
	if (!next->like)
		return pmemu_refuse(
			extack, -EINVAL,
			"the module has no table for the CPU that `like` names; install the module of the same version as the programs");
	if (next->like->vendor != pmemu_pmu.id.vendor)
		return pmemu_refuse(
			extack, -EINVAL,
			"`like` names another vendor's CPU; name one of this machine's vendor");
	return 0;
}

static int read_event(struct pmemu_cpu_description *next,
		      const struct nlattr *nest, struct netlink_ext_ack *extack)
{
	struct nlattr *attrs[PMEMU_CPU_EVENT_A_MAX + 1];
	enum pmemu_signal signal = PMEMU_NR_SIGNALS;
	struct pmemu_described_event *event;
	enum pmemu_core_type type;
	int err;

	err = nla_parse_nested(attrs, PMEMU_CPU_EVENT_A_MAX, nest, event_policy,
			       extack);
	if (err)
		return err;
	if (attrs[PMEMU_CPU_EVENT_A_SIGNAL])
		signal = pmemu_signal_by_name(
			nla_data(attrs[PMEMU_CPU_EVENT_A_SIGNAL]));
	if (signal == PMEMU_NR_SIGNALS || !attrs[PMEMU_CPU_EVENT_A_CONFIG] ||
	    !nla_get_u64(attrs[PMEMU_CPU_EVENT_A_CONFIG]))
		return pmemu_refuse(
			extack, -EINVAL,
			"an event of the CPU lacks a known signal or a code; give both");

	type = attrs[PMEMU_CPU_EVENT_A_E_CORE] ? PMEMU_CORE_EFFICIENT :
						 PMEMU_CORE_MAIN;
	if (type >= pmemu_pmu.nr_core_types)
		return pmemu_refuse(
			extack, -EINVAL,
			"this CPU is not hybrid, so it has no e_core events; give them as the CPU's own, or leave them out");

	event = &next->events[type][signal];
	*event = (struct pmemu_described_event){
		.config = nla_get_u64(attrs[PMEMU_CPU_EVENT_A_CONFIG]),
		.offcore = pmemu_attr_u64(attrs[PMEMU_CPU_EVENT_A_OFFCORE], 0),
		.counters = pmemu_attr_u8(attrs[PMEMU_CPU_EVENT_A_COUNTERS], 0),
	};
	return 0;
}

static int read_description(struct pmemu_cpu_description *next,
			    const struct nlattr *nest,
			    struct netlink_ext_ack *extack)
{
	const struct nlattr *attr;
	int err, rest;

	err = nla_validate_nested(nest, PMEMU_CPU_A_MAX, pmemu_pmu_policy,
				  extack);
	if (err)
		return err;
	nla_for_each_nested(attr, nest, rest) {
		if (nla_type(attr) == PMEMU_CPU_A_LIKE)
			err = read_like(next, attr, extack);
		else
			err = read_event(next, attr, extack);
		if (err)
			return err;
	}
	return 0;
}

/* Each given event must be one that the counters could take by itself. */
static int check_events(struct draft *draft, enum pmemu_core_type type,
			struct netlink_ext_ack *extack)
{
	const struct pmemu_cpu *cpu = pmemu_description_table(
		&draft->description, &pmemu_pmu.id, &draft->table);
	struct pmemu_core_pmu pmu = pmemu_pmu_of_core(cpu, type);
	enum pmemu_signal signal;

	/* A guest goes without such an event, as it does without a built-in one. */
	pmu.no_offcore = false;
	/* Without a PMU, that is the obstacle to report. */
	pmu.general = pmemu_pmu.count_obstacle ? PMEMU_ANY_COUNTER :
						 pmu.general;
	for (signal = 0; signal < PMEMU_NR_SIGNALS; signal++) {
		enum pmemu_misfit misfit;

		if (!draft->description.events[type][signal].config)
			continue;
		draft->demand.signals.user = BIT(signal);
		misfit = pmemu_plan_make(&draft->plan, &pmu, &draft->demand);
		if (misfit == PMEMU_MISFIT_NO_SIGNAL)
			misfit = PMEMU_MISFIT_SMT_ERRATUM;
		if (misfit == PMEMU_MISFIT_COUNTERS_TAKEN)
			return pmemu_refuse(
				extack, -EINVAL,
				"an event of the CPU is limited to counters that this machine lacks; allow others");
		if (misfit) {
			pmemu_engine_refuse(misfit, extack);
			return -EINVAL;
		}
	}
	return 0;
}

static int describe(struct draft *draft, const struct nlattr *nest,
		    struct netlink_ext_ack *extack)
{
	int err = read_description(&draft->description, nest, extack);
	enum pmemu_core_type type;

	for (type = 0; type < pmemu_pmu.nr_core_types && !err; type++)
		err = check_events(draft, type, extack);
	if (err ||
	    !memcmp(&draft->description, &description, sizeof(description)))
		return err;
	if (pmemu_engine_backend())
		return pmemu_refuse(
			extack, -EBUSY,
			"the CPU's description cannot change while counters are in use; stop all targets first, and the counting sessions that status shows");

	description = draft->description;
	pmemu_pmu_set_table(
		pmemu_description_table(&description, &pmemu_pmu.id, &table));
	return 0;
}

int pmemu_pmu_describe(const struct nlattr *nest,
		       struct netlink_ext_ack *extack)
{
	struct draft *draft = kzalloc(sizeof(*draft), GFP_KERNEL);
	int err;

	lockdep_assert_held(&pmemu_mutex);

	if (!draft)
		return pmemu_refuse_no_memory(extack);
	err = describe(draft, nest, extack);
	kfree(draft);
	return err;
}
