// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/pcl/verdict.h"

#include <errno.h>

#include "tools/lib/events/builtin.h"

#define COUNTERS_WITH_SMT 4U

int pmemu_pcl_set_init(struct pmemu_pcl_set *set,
		       const struct pmemu_catalog *catalog, u32 nr_counters,
		       struct pmemu_error *err)
{
	bool has_eight = pmemu_generation_of(&catalog->key) >= PMEMU_GEN_ICL;

	*set = (struct pmemu_pcl_set){
		.catalog = catalog,
		.nr_counters = nr_counters ?: COUNTERS_WITH_SMT << has_eight,
	};
	return pmemu_pcl_require(&catalog->key, err);
}

static bool add_event(struct pmemu_pcl_set *set,
		      const struct pmemu_hw_event *event)
{
	if (event->kind == PMEMU_COUNTER_FIXED) {
		set->fixed |= BIT(event->fixed);
		return true;
	}
	for (size_t i = 0; i < set->nr_events; i++)
		if (pmemu_hw_event_same(event, &set->events[i]))
			return true;
	if (set->nr_events == ARRAY_SIZE(set->events))
		return false;
	set->events[set->nr_events++] = *event;
	return true;
}

static bool fits(const struct pmemu_pcl_set *set)
{
	u8 allowed[PMEMU_MAX_COUNTERS], counter[PMEMU_MAX_COUNTERS];

	/* With SMT on the CPU lacks just the counters that the masks differ in. */
	for (size_t i = 0; i < set->nr_events; i++)
		allowed[i] = set->events[i].counters_smt_off &
			     (BIT(set->nr_counters) - 1);
	return __builtin_popcountll(set->ids) <= PMEMU_PCL_MAX_EVENTS &&
	       pmemu_assign_counters(allowed, set->nr_events, counter);
}

int pmemu_pcl_set_add(struct pmemu_pcl_set *set, int id,
		      struct pmemu_error *err)
{
	struct pmemu_countable *countable =
		pmemu_countable_new(set->catalog, pmemu_pcl_name(id), err);
	struct pmemu_pcl_set larger = *set;
	bool has_room = true;

	if (!countable)
		return err->code == EOPNOTSUPP ? PMEMU_PCL_UNSUPPORTED : -1;
	for (size_t i = 0; has_room && i < countable->nr_events; i++)
		has_room = add_event(&larger, &countable->events[i]);
	pmemu_countable_free(countable);
	larger.ids |= 1ULL << id;
	if (!has_room || !fits(&larger))
		return PMEMU_PCL_NO_COUNTER;
	*set = larger;
	return PMEMU_PCL_OK;
}

static int judge(const struct pmemu_pcl_line *line, struct pmemu_pcl_set *set,
		 struct pmemu_pcl_finding *finding, struct pmemu_error *err)
{
	int id = line->value, verdict;

	if (line->kind != PMEMU_PCL_ID)
		return PMEMU_PCL_OK;
	if (!pmemu_pcl_name(id))
		return PMEMU_PCL_UNKNOWN;
	if (id >= PMEMU_PCL_FIRST_RATE)
		return PMEMU_PCL_RATE;
	finding->repeated = set->ids >> id & 1;
	verdict = pmemu_pcl_set_add(set, id, err);
	if (verdict == PMEMU_PCL_OK && !finding->repeated)
		finding->ids[finding->nr_ids++] = id;
	return verdict;
}

/* Half of a ratio is of no use, so it is all of the parts or none. */
static int replace_rate(int id, struct pmemu_pcl_set *set,
			struct pmemu_pcl_finding *finding,
			struct pmemu_error *err)
{
	struct pmemu_pcl_set larger = *set;
	int parts[2];
	size_t nr_parts = pmemu_pcl_rate_parts(id, parts);

	for (size_t i = 0; i < nr_parts; i++) {
		int verdict = pmemu_pcl_set_add(&larger, parts[i], err);

		if (verdict != PMEMU_PCL_OK)
			return verdict < 0 ? -1 : 0;
	}
	for (size_t i = 0; i < nr_parts; i++)
		if (!(set->ids >> parts[i] & 1))
			finding->ids[finding->nr_ids++] = parts[i];
	*set = larger;
	return 0;
}

int pmemu_pcl_check(const struct pmemu_pcl_file *file,
		    struct pmemu_pcl_set *set,
		    struct pmemu_pcl_finding *findings, struct pmemu_error *err)
{
	for (size_t i = 0; i < file->nr_lines; i++) {
		int verdict;

		findings[i] = (struct pmemu_pcl_finding){};
		verdict = judge(&file->lines[i], set, &findings[i], err);
		if (verdict < 0)
			return -1;
		if (verdict == PMEMU_PCL_OK && file->lines[i].fault)
			verdict = PMEMU_PCL_UNREADABLE;
		findings[i].verdict = verdict;
	}
	/* Last, so that they take no counter from a line that was right. */
	for (size_t i = 0; i < file->nr_lines; i++)
		if (findings[i].verdict == PMEMU_PCL_RATE &&
		    replace_rate(file->lines[i].value, set, &findings[i], err))
			return -1;
	return 0;
}
