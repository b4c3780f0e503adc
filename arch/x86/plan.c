// SPDX-License-Identifier: GPL-2.0
#include "arch/x86/plan.h"

#define CODE(config) ((config)&0xff)
#define CODE_AND_UMASK 0xffffULL

#define INSTRUCTIONS 0xc0
#define INTEL_CYCLES 0x3c
#define INTEL_TSC_CYCLES 0x013c
#define AMD_CYCLES 0x76
#define FIXED_EVENT(counter) (((counter) + 1) << 8)
#define REF_CYCLES FIXED_EVENT(2)

/* What each fixed counter counts. No general counter has the last two. */
static const u16 fixed_configs[PMEMU_MAX_FIXED_COUNTERS] = {
	INSTRUCTIONS,
	INTEL_CYCLES,
	REF_CYCLES,
	FIXED_EVENT(3),
};

static bool hits_smt_erratum(const struct pmemu_core_pmu *pmu, u64 config)
{
	return pmu->smt && pmu->core && pmu->core->smt_erratum &&
	       CODE(config) >= 0xd0 && CODE(config) <= 0xd3;
}

static bool is_ruled_out(const struct pmemu_core_pmu *pmu,
			 const struct pmemu_event *event)
{
	return hits_smt_erratum(pmu, event->config) ||
	       (event->offcore && pmu->no_offcore);
}

static const struct pmemu_event *event_for(const struct pmemu_core_pmu *pmu,
					   enum pmemu_signal signal)
{
	const struct pmemu_event *event;

	if (!pmu->core || !pmu->core->events[signal].name)
		return NULL;
	event = &pmu->core->events[signal];
	while (event && is_ruled_out(pmu, event))
		event = event->otherwise;
	return event;
}

u32 pmemu_core_pmu_signals(const struct pmemu_core_pmu *pmu)
{
	enum pmemu_signal signal;
	u32 signals = 0;

	for (signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
		if (event_for(pmu, signal))
			signals |= BIT(signal);
	return signals;
}

static const u16 *offcore_configs(const struct pmemu_core_pmu *pmu)
{
	return pmu->core && pmu->core->offcore_config[0] ?
		       pmu->core->offcore_config :
		       NULL;
}

/* With no table to go by, the two codes that have meant the first MSR. */
static bool is_offcore(const struct pmemu_core_pmu *pmu, u64 config)
{
	const u16 *pair = offcore_configs(pmu);

	config &= CODE_AND_UMASK;
	if (pair)
		return config == pair[0] || config == pair[1];
	return config == 0x01b7 || config == 0x012a;
}

static u64 with_code(u64 config, u16 code_and_umask)
{
	return (config & ~CODE_AND_UMASK) | code_and_umask;
}

/* Checks @event, and gives it the one spelling by which equal events are found. */
static enum pmemu_reason normalise(const struct pmemu_core_pmu *pmu,
				   struct pmemu_raw_event *event)
{
	const u16 *pair = offcore_configs(pmu);
	unsigned int i;

	if (event->config & ~pmemu_config_bits(pmu->vendor))
		return PMEMU_REASON_EVENT_BITS;
	if (pmu->vendor != PMEMU_VENDOR_INTEL)
		return event->offcore ? PMEMU_REASON_EVENT_OFFCORE :
					PMEMU_REASON_NONE;
	if (hits_smt_erratum(pmu, event->config))
		return PMEMU_REASON_SMT_ERRATUM;

	if (event->offcore ? !is_offcore(pmu, event->config) :
			     pair && is_offcore(pmu, event->config))
		return PMEMU_REASON_EVENT_OFFCORE;
	if (event->offcore && pair)
		event->config = with_code(event->config, pair[0]);

	if (CODE(event->config))
		return PMEMU_REASON_NONE;
	for (i = 0; i < pmu->nr_fixed || i < 2; i++) {
		if (event->config == FIXED_EVENT(i)) {
			event->config = fixed_configs[i];
			event->counters = CODE(event->config) ?
						  PMEMU_ANY_COUNTER :
						  0;
			return PMEMU_REASON_NONE;
		}
	}
	return PMEMU_REASON_NO_FIXED_COUNTER;
}

static enum pmemu_reason add_reader(struct pmemu_plan *plan,
				    const struct pmemu_core_pmu *pmu,
				    struct pmemu_raw_event event, u8 slot)
{
	enum pmemu_reason misfit = normalise(pmu, &event);
	unsigned int i = 0;

	if (misfit)
		return misfit;
	while (i < plan->nr_planned &&
	       !pmemu_raw_event_same(&plan->planned[i].event, &event))
		i++;
	if (i == PMEMU_MAX_PLANNED || plan->nr_readers == PMEMU_MAX_READERS)
		return PMEMU_REASON_COUNTERS_TAKEN;
	if (i == plan->nr_planned)
		plan->planned[plan->nr_planned++] = (struct pmemu_planned){
			.event = event,
			.select = event.config,
		};
	/* Either user may know of a limit that the other does not. */
	plan->planned[i].event.counters &= event.counters;
	plan->reader[plan->nr_readers++] = (struct pmemu_reader){ i, slot };
	return PMEMU_REASON_NONE;
}

static enum pmemu_reason add_clock(struct pmemu_plan *plan,
				   const struct pmemu_core_pmu *pmu)
{
	struct pmemu_raw_event event = {
		.config = pmu->vendor == PMEMU_VENDOR_AMD ? AMD_CYCLES :
							    INTEL_CYCLES,
		.counters = PMEMU_ANY_COUNTER,
		.modes = PMEMU_MODE_USER,
	};
	enum pmemu_reason misfit = PMEMU_REASON_NONE;

	plan->clock = pmu->clock;
	if (pmu->clock != PMEMU_CLOCK_REF_CYCLES)
		misfit = add_reader(plan, pmu, event, PMEMU_SLOT_CYCLES);
	if (misfit || pmu->clock == PMEMU_CLOCK_CYCLES)
		return misfit;
	event.config = pmu->nr_fixed > 2 ? REF_CYCLES : INTEL_TSC_CYCLES;
	return add_reader(plan, pmu, event, PMEMU_SLOT_REF_CYCLES);
}

static enum pmemu_reason add_signal(struct pmemu_plan *plan,
				    const struct pmemu_core_pmu *pmu,
				    enum pmemu_signal signal, u8 modes)
{
	const struct pmemu_event *event = event_for(pmu, signal);
	enum pmemu_reason misfit = PMEMU_REASON_NONE;

	if (signal == PMEMU_SIGNAL_INSTRUCTIONS)
		modes = PMEMU_MODE_USER;
	for (; event && !misfit; event = event->plus) {
		const struct pmemu_raw_event raw = {
			.config = event->config,
			.offcore = event->offcore,
			.counters = event->counters,
			.modes = modes,
		};

		misfit = add_reader(plan, pmu, raw,
				    PMEMU_SLOT_FIRST_SIGNAL + signal);
	}
	return misfit;
}

static enum pmemu_reason add_signals(struct pmemu_plan *plan,
				     const struct pmemu_core_pmu *pmu,
				     u32 signals, u8 modes)
{
	enum pmemu_reason misfit = PMEMU_REASON_NONE;
	unsigned int i;

	for (i = 0; i < PMEMU_NR_SIGNALS && !misfit; i++)
		if (signals & BIT(i))
			misfit = add_signal(plan, pmu, i, modes);
	return misfit;
}

static enum pmemu_reason place_offcore(struct pmemu_plan *plan,
				       const struct pmemu_core_pmu *pmu)
{
	const u16 *pair = offcore_configs(pmu);
	unsigned int nr_msrs = pair ? PMEMU_NR_OFFCORE_MSRS : 1;
	u64 value[PMEMU_NR_OFFCORE_MSRS] = {};
	unsigned int i, msr;

	for (i = 0; i < plan->nr_planned; i++) {
		struct pmemu_planned *planned = &plan->planned[i];

		if (!planned->event.offcore)
			continue;
		for (msr = 0; msr < nr_msrs; msr++)
			if (!value[msr] || value[msr] == planned->event.offcore)
				break;
		if (msr == nr_msrs)
			return PMEMU_REASON_OFFCORE_TAKEN;
		value[msr] = planned->event.offcore;
		planned->offcore_msr = msr;
		if (pair)
			planned->select = with_code(planned->select, pair[msr]);
	}
	return PMEMU_REASON_NONE;
}

static bool place_on_fixed(struct pmemu_planned *planned, u8 *vacant)
{
	unsigned int i;

	for (i = 0; i < PMEMU_MAX_FIXED_COUNTERS; i++) {
		if (*vacant & BIT(i) && planned->select == fixed_configs[i]) {
			*vacant &= ~BIT(i);
			planned->counter = PMEMU_FIRST_FIXED + i;
			return true;
		}
	}
	return false;
}

static enum pmemu_reason place_on_counters(struct pmemu_plan *plan,
					   const struct pmemu_core_pmu *pmu)
{
	u8 allowed[PMEMU_MAX_PLANNED] = {}, counter[PMEMU_MAX_PLANNED];
	struct pmemu_planned *general[PMEMU_MAX_PLANNED];
	u8 vacant = BIT(pmu->nr_fixed) - 1;
	unsigned int i, nr = 0;

	for (i = 0; i < plan->nr_planned; i++) {
		if (place_on_fixed(&plan->planned[i], &vacant))
			continue;
		general[nr] = &plan->planned[i];
		allowed[nr++] = plan->planned[i].event.counters & pmu->general;
	}
	if (!pmemu_assign_counters(allowed, nr, counter))
		return PMEMU_REASON_COUNTERS_TAKEN;
	for (i = 0; i < nr; i++)
		general[i]->counter = counter[i];
	return PMEMU_REASON_NONE;
}

enum pmemu_reason pmemu_plan_make(struct pmemu_plan *plan,
				  const struct pmemu_core_pmu *pmu,
				  const struct pmemu_demand *demand)
{
	const struct pmemu_needs *signals = &demand->signals;
	enum pmemu_reason misfit = PMEMU_REASON_NONE;
	unsigned int i;

	if ((signals->user | signals->with_kernel) &
	    ~pmemu_core_pmu_signals(pmu))
		return PMEMU_REASON_MODEL_LACKS_EVENT;

	*plan = (struct pmemu_plan){};
	if (demand->metered)
		misfit = add_clock(plan, pmu);
	plan->nr_clocks = plan->nr_readers;
	misfit = misfit ?:
			  add_signals(plan, pmu, signals->user, PMEMU_MODE_USER);
	plan->nr_user = plan->nr_readers;
	misfit = misfit ?:
			  add_signals(plan, pmu, signals->with_kernel,
				      PMEMU_MODE_USER | PMEMU_MODE_KERNEL);
	plan->nr_metered = plan->nr_readers;
	for (i = 0; i < PMEMU_MAX_RAW_EVENTS && !misfit; i++)
		if (demand->raw[i].modes)
			misfit = add_reader(plan, pmu, demand->raw[i], i);

	misfit = misfit ?: place_offcore(plan, pmu);
	return misfit ?: place_on_counters(plan, pmu);
}
