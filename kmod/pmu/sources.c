// SPDX-License-Identifier: GPL-2.0
/* Documentation/internals/sampling.md says why these, and what is assumed of them. */
#include "kmod/pmu/perf.h"
#include "kmod/pmu/sources.h"
#include "kmod/pmu/x86/pmu.h"

#define MISS BIT(PMEMU_ACCESS_MISS)
#define LOAD BIT(PMEMU_ACCESS_LOAD)
#define STORE BIT(PMEMU_ACCESS_STORE)

/* AMD's retired operations. Linux hands a precise one to IBS. */
#define AMD_RETIRED_OPS 0xc1
/* Of IbsOpCtl: count operations and not cycles; from Zen 4 on, keep only misses of L3. */
#define IBS_BY_OPS BIT_ULL(19)
#define IBS_L3_MISSES_ONLY BIT_ULL(16)

#define IBS_MEMORY_LEVELS \
	(PERF_MEM_LVL_LOC_RAM | PERF_MEM_LVL_REM_RAM1 | PERF_MEM_LVL_REM_RAM2)

/* IBS counts in sixteens. PEBS must not, or it could keep step with a loop. */
#define IBS_PERIOD_STEP 16

static const struct pmemu_core *core(void)
{
	return pmemu_pmu.cpu->core[PMEMU_CORE_MAIN];
}

static enum pmemu_sampling_facility facility(void)
{
	return core()->sampling;
}

u32 pmemu_sources_round_period(u32 period)
{
	return facility() == PMEMU_SAMPLING_IBS ?
		       round_up(period, IBS_PERIOD_STEP) :
		       period;
}

bool pmemu_sources_exist(void)
{
	return facility() == PMEMU_SAMPLING_PEBS ||
	       (facility() == PMEMU_SAMPLING_IBS && IBS_HAS_ADDRESSES);
}

static int open(struct pmemu_source *source, u32 accesses,
		struct perf_event_attr attr, perf_overflow_handler_t handler)
{
	struct perf_event *event;

	attr.size = sizeof(attr);
	attr.sample_period = PMEMU_ENDLESS_PERIOD;
	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR |
			   PERF_SAMPLE_DATA_SRC;
	/* With this, PEBS interrupts for each record, and leaves the reload to perf. */
	attr.wakeup_events = 1;
	attr.pinned = 1;
	attr.disabled = 1;
	event = perf_event_create_kernel_counter(&attr, raw_smp_processor_id(),
						 NULL, handler, source);
	if (IS_ERR(event))
		return PTR_ERR(event);
	*source = (struct pmemu_source){ event, accesses };
	return 0;
}

static struct perf_event_attr precise(u64 config)
{
	return (struct perf_event_attr){ .type = PERF_TYPE_RAW,
					 .config = config,
					 .precise_ip = 2 };
}

static int open_pebs(struct pmemu_source *source,
		     perf_overflow_handler_t handler)
{
	int access, err = 0;

	for (access = 0; access < PMEMU_NR_ACCESSES && !err; access++)
		if (access != PMEMU_ACCESS_STORE || !core()->lacks_store_source)
			err = open(&source[access], BIT(access),
				   precise(pmemu_pebs_events[access].config),
				   handler);
	return err;
}

/* IBS has a number of its own among perf's PMUs, which a precise event gives away. */
static int ibs_type(void)
{
	struct pmemu_source probe;
	int type = open(&probe, 0, precise(AMD_RETIRED_OPS), NULL);

	if (type)
		return type;
	type = probe.event->pmu->type;
	perf_event_release_kernel(probe.event);
	return type;
}

static int open_ibs(struct pmemu_source *source,
		    perf_overflow_handler_t handler)
{
	struct perf_event_attr all = { .config = IBS_BY_OPS }, misses;
	int type = ibs_type(), err;

	if (type < 0)
		return type;
	all.type = type;
	misses = all;
	misses.config |= IBS_L3_MISSES_ONLY;
	err = open(&source[PMEMU_ACCESS_MISS], MISS, misses, handler);
	if (err == -EINVAL)
		return open(&source[PMEMU_ACCESS_MISS], MISS | LOAD | STORE,
			    all, handler);
	if (err)
		return err;
	return open(&source[PMEMU_ACCESS_LOAD], LOAD | STORE, all, handler);
}

int pmemu_sources_open(struct pmemu_source source[PMEMU_NR_ACCESSES],
		       perf_overflow_handler_t handler)
{
	return facility() == PMEMU_SAMPLING_PEBS ? open_pebs(source, handler) :
						   open_ibs(source, handler);
}

static bool is_hit_in(union perf_mem_data_src from, u64 levels)
{
	return from.mem_lvl & PERF_MEM_LVL_HIT && from.mem_lvl & levels;
}

static bool is_from_memory(union perf_mem_data_src from)
{
	return from.mem_lvl & IBS_MEMORY_LEVELS ||
	       from.mem_lvl_num == PERF_MEM_LVLNUM_RAM ||
	       from.mem_lvl_num == PERF_MEM_LVLNUM_PMEM ||
	       from.mem_lvl_num == PERF_MEM_LVLNUM_CXL;
}

/* AMD counts stores among its misses, and says of one only whether L2 had its line. */
static u32 ibs_accesses(union perf_mem_data_src from)
{
	if (is_hit_in(from, PERF_MEM_LVL_L1 | PERF_MEM_LVL_LFB))
		return 0;
	if (from.mem_op & PERF_MEM_OP_LOAD)
		return is_from_memory(from) ? LOAD | MISS : LOAD;
	if (from.mem_op & PERF_MEM_OP_STORE)
		return is_hit_in(from, PERF_MEM_LVL_L2) ? STORE : STORE | MISS;
	return 0;
}

u32 pmemu_source_classify(const struct pmemu_source *source,
			  const struct perf_sample_data *data)
{
	if (!perf_sample_has(data, PERF_SAMPLE_ADDR) || !data->addr)
		return 0;
	if (pmemu_pmu_is_amd())
		return perf_sample_has(data, PERF_SAMPLE_DATA_SRC) ?
			       source->accesses & ibs_accesses(data->data_src) :
			       0;
	/* Only the event for stores counts hits too. */
	if (source->accesses == STORE &&
	    !(data->data_src.mem_lvl & PERF_MEM_LVL_MISS))
		return 0;
	return source->accesses;
}
