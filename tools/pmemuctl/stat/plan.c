// SPDX-License-Identifier: GPL-2.0
/* From what the user asks for to the events that the module counts. */
#include <stdlib.h>
#include <string.h>

#include "arch/x86/uncore.h"
#include "tools/pmemuctl/stat/stat.h"

#define PLAIN_IN_SHELL \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:,+-"

static int add_item(struct stat_plan *plan, const struct pmemu_catalog *catalog,
		    const char *text, struct pmemu_error *err)
{
	struct pmemu_countable *countable;

	if (plan->nr_items == STAT_MAX_ITEMS)
		return pmemu_fail(
			err, E2BIG,
			"there are over %d events and metrics; count fewer at a time",
			STAT_MAX_ITEMS);
	countable = pmemu_countable_new(catalog, text, err);
	if (!countable)
		return -1;
	plan->items[plan->nr_items++].countable = countable;
	return 0;
}

int stat_plan_add(struct stat_plan *plan, const struct pmemu_catalog *catalog,
		  const char *list, struct pmemu_error *err)
{
	char *copy = strdup(list), *rest = copy;
	const char *text;
	int status = 0;

	if (!copy)
		return pmemu_fail(err, ENOMEM, "out of memory");
	while (!status && (text = pmemu_event_list_next(&rest)))
		status = add_item(plan, catalog, text, err);
	free(copy);
	return status;
}

static int place_event(struct stat_plan *plan,
		       const struct pmemu_hw_event *event,
		       struct pmemu_error *err)
{
	size_t *count = &plan->request.nr_events;

	for (size_t i = 0; i < *count; i++)
		if (pmemu_hw_event_same(plan->events[i], event))
			return i;
	if (*count == PMEMU_COUNT_MAX_EVENTS)
		return pmemu_fail(
			err, E2BIG,
			"%s does not fit: the list needs over %d counters; count fewer events at a time",
			event->name, PMEMU_COUNT_MAX_EVENTS);
	plan->events[*count] = event;
	return (*count)++;
}

static int place_events(struct stat_plan *plan, struct pmemu_error *err)
{
	for (size_t i = 0; i < plan->nr_items; i++) {
		struct stat_item *item = &plan->items[i];

		for (size_t j = 0; j < item->countable->nr_events; j++) {
			int place = place_event(
				plan, &item->countable->events[j], err);

			if (place < 0)
				return -1;
			item->place[j] = place;
		}
	}
	return 0;
}

/* PMEMU_NR_UNITS for an event that the module cannot reach. */
static enum pmemu_unit unit_of(const struct pmemu_hw_event *event,
			       const struct pmemu_uncore *uncore)
{
	enum pmemu_unit unit = PMEMU_NR_UNITS;

	if (pmemu_hw_event_is_core(event))
		return !event->extra_msr ||
				       event->extra_msr == PMEMU_MSR_OFFCORE ||
				       event->extra_msr ==
					       PMEMU_MSR_SECOND_OFFCORE ?
			       PMEMU_UNIT_CORE :
			       PMEMU_NR_UNITS;
	if (!uncore || event->kind != PMEMU_COUNTER_GENERAL)
		return PMEMU_NR_UNITS;
	if (!strcmp(event->pmu, "uncore_cha") ||
	    !strcmp(event->pmu, "uncore_cbox"))
		unit = PMEMU_UNIT_CHA;
	else if (!strcmp(event->pmu, "uncore_iio"))
		unit = PMEMU_UNIT_IIO;
	return unit != PMEMU_NR_UNITS && uncore->kinds[unit] ? unit :
							       PMEMU_NR_UNITS;
}

static void append_word(struct pmemu_error *err, const char *word)
{
	if (*word && !word[strspn(word, PLAIN_IN_SHELL)]) {
		pmemu_error_append(err, " %s", word);
		return;
	}
	pmemu_error_append(err, " '");
	for (; *word; word++)
		pmemu_error_append(err, *word == '\'' ? "'\\'%c" : "%c", *word);
	pmemu_error_append(err, "'");
}

/* The advice covers every event of the items that need perf. */
static int refer_to_perf(const struct stat_plan *plan,
			 const struct pmemu_hw_event *first,
			 char *const *command, struct pmemu_error *err)
{
	bool wanted[PMEMU_COUNT_MAX_EVENTS] = {}, whole_machine = false;

	for (size_t i = 0; i < plan->nr_items; i++) {
		const struct stat_item *item = &plan->items[i];
		bool needs_perf = false;

		for (size_t j = 0; j < item->countable->nr_events; j++)
			needs_perf |=
				plan->request.events[item->place[j]].unit ==
				PMEMU_NR_UNITS;
		for (size_t j = 0; j < item->countable->nr_events; j++)
			wanted[item->place[j]] |= needs_perf;
	}

	pmemu_fail(
		err, EOPNOTSUPP,
		"%s (unit %s) needs registers that pmemu does not program; count it with: perf stat",
		first->name, first->unit);
	for (size_t i = 0; i < plan->request.nr_events; i++) {
		char spelling[PMEMU_SPELLING_SIZE];

		if (!wanted[i])
			continue;
		whole_machine |= !pmemu_hw_event_is_core(plan->events[i]);
		pmemu_hw_event_spell(plan->events[i], spelling);
		append_word(err, "-e");
		append_word(err, spelling);
	}
	if (whole_machine)
		append_word(err, "-a");
	else if (plan->request.pid)
		pmemu_error_append(err, " -p %u", plan->request.pid);
	if (*command)
		append_word(err, "--");
	for (; *command; command++)
		append_word(err, *command);
	return -1;
}

static struct pmemu_count_event translate(const struct pmemu_hw_event *event,
					  const struct pmemu_uncore *uncore)
{
	struct pmemu_count_event result = {
		.unit = unit_of(event, uncore),
		.config = event->config,
		.config1 = event->config1,
		/* Counters 4 to 7 of these CPUs exist only with SMT off. */
		.counters = event->counters | (event->counters_smt_off & 0xf0),
		.modes = (event->user ? PMEMU_COUNT_USER : 0) |
			 (event->kernel ? PMEMU_COUNT_KERNEL : 0),
	};

	if (event->kind == PMEMU_COUNTER_FIXED)
		result.counters = 0;
	if (event->core_type)
		result.core_types = BIT(event->core_type == PMEMU_CPUID_ATOM ?
						PMEMU_CORE_EFFICIENT :
						PMEMU_CORE_MAIN);
	return result;
}

/* Returns false for a core event, and for one that the module will refuse. */
static bool as_box_event(const struct pmemu_count_event *event,
			 const struct pmemu_uncore *uncore,
			 struct pmemu_box_event *box)
{
	*box = (struct pmemu_box_event){
		.unit = event->unit,
		.config = event->config,
		.filter = event->config1,
		.counters = PMEMU_BOX_ANY_COUNTER,
	};
	return event->unit != PMEMU_UNIT_CORE &&
	       !pmemu_box_event_complete(uncore->kinds[event->unit], box);
}

static bool needs_general_core_counter(const struct pmemu_hw_event *event)
{
	return pmemu_hw_event_is_core(event) &&
	       event->kind == PMEMU_COUNTER_GENERAL;
}

static int check_pair(const struct stat_plan *plan,
		      const struct pmemu_uncore *uncore, size_t first,
		      size_t second, struct pmemu_error *err)
{
	const struct pmemu_hw_event *a = plan->events[first],
				    *b = plan->events[second];
	struct pmemu_box_event box_a, box_b;

	if (as_box_event(&plan->request.events[first], uncore, &box_a) &&
	    as_box_event(&plan->request.events[second], uncore, &box_b) &&
	    pmemu_box_events_conflict(&box_a, &box_b))
		return pmemu_fail(
			err, EBUSY,
			"%s and %s need different values in the filter that a box's counters share; count them in separate runs",
			a->name, b->name);
	if ((a->taken_alone || b->taken_alone) &&
	    a->core_type == b->core_type && needs_general_core_counter(a) &&
	    needs_general_core_counter(b))
		return pmemu_fail(
			err, EBUSY,
			"%s and %s do not go together, as one of them must be counted alone; count them in separate runs",
			a->name, b->name);
	return 0;
}

int stat_plan_finish(struct stat_plan *plan, const struct pmemu_cpu_id *cpu,
		     char *const *command, struct pmemu_error *err)
{
	const struct pmemu_uncore *uncore = pmemu_uncore_find(cpu);
	struct pmemu_count_request *request = &plan->request;

	if (!plan->nr_items)
		return pmemu_fail(
			err, EINVAL,
			"the list has no event; 'pmemuctl events list' shows them");
	if (place_events(plan, err))
		return -1;
	for (size_t i = 0; i < request->nr_events; i++)
		request->events[i] = translate(plan->events[i], uncore);
	for (size_t i = 0; i < request->nr_events; i++) {
		if (request->events[i].unit == PMEMU_NR_UNITS)
			return refer_to_perf(plan, plan->events[i], command,
					     err);
		for (size_t earlier = 0; earlier < i; earlier++)
			if (check_pair(plan, uncore, earlier, i, err))
				return -1;
	}
	return 0;
}

int stat_plan_blame(const struct stat_plan *plan, size_t place,
		    struct pmemu_error *err)
{
	const char *name = plan->events[place]->name;

	for (size_t i = 0; i < plan->nr_items; i++) {
		const struct stat_item *item = &plan->items[i];

		if (!memchr(item->place, place, item->countable->nr_events))
			continue;
		if (!strcmp(item->countable->name, name))
			break;
		return pmemu_error_prefix(err,
					  "cannot count %s, for %s: ", name,
					  item->countable->name);
	}
	return pmemu_error_prefix(err, "cannot count %s: ", name);
}

void stat_plan_free(struct stat_plan *plan)
{
	while (plan->nr_items)
		pmemu_countable_free(plan->items[--plan->nr_items].countable);
}
