// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "kmod/pmu/description.h"
#include "kmod/pmu/engine.h"

/* In force. Guarded by pmemu_mutex. */
static struct pmemu_cpu_description description;
static struct pmemu_described_cpu table;

/* Too large for the stack. */
struct draft {
	struct pmemu_described_cpu table;
	struct pmemu_demand demand;
	struct pmemu_plan plan;
};

/* Each given event must be one that the counters could take by itself. */
static int check_events(const struct pmemu_cpu_description *next,
			struct draft *draft, enum pmemu_core_type type,
			struct pmemu_refusal *why)
{
	const struct pmemu_cpu *cpu =
		pmemu_description_table(next, &pmemu_pmu.id, &draft->table);
	struct pmemu_core_pmu pmu = pmemu_pmu_of_core(cpu, type);
	enum pmemu_signal signal;

	/* A guest goes without such an event, as it does without a built-in one. */
	pmu.no_offcore = false;
	/* Without a PMU, that is the obstacle to report. */
	pmu.general = pmemu_pmu.count_obstacle ? PMEMU_ANY_COUNTER :
						 pmu.general;
	for (signal = 0; signal < PMEMU_NR_SIGNALS; signal++) {
		enum pmemu_reason misfit;

		if (!next->events[type][signal].config)
			continue;
		draft->demand.signals.user = BIT(signal);
		misfit = pmemu_plan_make(&draft->plan, &pmu, &draft->demand);
		if (misfit == PMEMU_REASON_MODEL_LACKS_EVENT)
			misfit = PMEMU_REASON_SMT_ERRATUM;
		if (misfit == PMEMU_REASON_COUNTERS_TAKEN)
			return pmemu_refuse(why, PMEMU_REASON_NO_SUCH_COUNTERS);
		if (misfit) {
			/* The protocol has one errno for a bad description. */
			pmemu_refuse(why, misfit);
			return -EINVAL;
		}
	}
	return 0;
}

static int apply(const struct pmemu_cpu_description *next, struct draft *draft,
		 struct pmemu_refusal *why)
{
	enum pmemu_core_type type;
	int err = 0;

	for (type = 0; type < pmemu_pmu.nr_core_types && !err; type++)
		err = check_events(next, draft, type, why);
	if (err || !memcmp(next, &description, sizeof(description)))
		return err;
	if (pmemu_engine_backend())
		return pmemu_refuse(why, PMEMU_REASON_DESCRIPTION_IN_USE);

	description = *next;
	pmemu_pmu_set_table(
		pmemu_description_table(&description, &pmemu_pmu.id, &table));
	return 0;
}

int pmemu_description_apply(const struct pmemu_cpu_description *next,
			    struct pmemu_refusal *why)
{
	struct draft *draft = kzalloc(sizeof(*draft), GFP_KERNEL);
	int err;

	lockdep_assert_held(&pmemu_mutex);

	if (!draft)
		return pmemu_refuse(why, PMEMU_REASON_NO_MEMORY);
	err = apply(next, draft, why);
	kfree(draft);
	return err;
}
