// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/countable.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text_file.h"
#include "tools/lib/events/fields.h"
#include "tools/lib/events/item.h"
#include "tools/lib/events/pcl.h"
#include "tools/lib/events/raw.h"
#include "tools/lib/formula/literal.h"

/* These bound the work and the stack, whatever the files' metrics refer to. */
#define MAX_DEPTH 16
#define MAX_FORMULA_BYTES 65536

/* What holds within one formula. */
struct binding {
	struct pmemu_countable *countable;
	const struct pmemu_catalog *catalog;
	const struct pmemu_entry_list *list;
	/* The core type of a hybrid CPU's metric, or NULL. */
	const struct pmemu_hw_event *core;
	bool user;
	bool kernel;
	/* 0 for the user's own item. */
	int depth;
	size_t *formula_bytes;
};

/* perf's names for events that every Intel or Zen core has. 0 for none. */
static const struct {
	const char *name;
	u64 intel, amd;
} generic[] = {
	{ "instructions", 0x100, 0xc0 },
	{ "cycles", 0x200, 0x76 },
	{ "cpu-cycles", 0x200, 0x76 },
	{ "ref-cycles", 0x300, 0 },
	{ "branches", 0xc4, 0xc2 },
	{ "branch-instructions", 0xc4, 0xc2 },
	{ "branch-misses", 0xc5, 0xc3 },
	{ "cache-misses", 0x412e, 0 },
	{ "cache-references", 0x4f2e, 0 },
};

static pmemu_binder bind_name;

static PMEMU_PRINTF(2, 3) void warn(struct pmemu_countable *countable,
				    const char *format, ...)
{
	char *all = countable->warning, text[sizeof(countable->warning)];
	size_t length = strlen(all);
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (!strstr(all, text))
		snprintf(all + length, sizeof(text) - length, "%s%s",
			 length ? "; " : "", text);
}

static int complete_uncore(const struct binding *scope,
			   struct pmemu_hw_event *event,
			   struct pmemu_error *err)
{
	if (event->user || event->kernel)
		return pmemu_fail(
			err, EINVAL,
			"the uncore cannot tell user from kernel; drop :u and :k from %s",
			event->name);
	if (pmemu_hw_event_move_filter(event))
		warn(scope->countable,
		     "config1 is taken as filter 1, which perf has in bits 63:32");
	pmemu_hw_event_open_filter(event);
	return 0;
}

static struct pmemu_formula *count(const struct binding *scope,
				   struct pmemu_hw_event *event,
				   struct pmemu_error *err)
{
	struct pmemu_countable *countable = scope->countable;
	struct pmemu_formula *node;
	size_t i = 0;

	if (!pmemu_hw_event_is_core(event) &&
	    complete_uncore(scope, event, err))
		return NULL;
	if (pmemu_hw_event_is_core(event) && event->box != PMEMU_ALL_BOXES) {
		pmemu_fail(
			err, EINVAL,
			"a core event follows its threads to every CPU; write %s, not %s_%d",
			event->pmu, event->pmu, event->box);
		return NULL;
	}
	/* A latency threshold may be 0. */
	if (event->extra_msr && event->extra_msr != PMEMU_MSR_LOAD_LATENCY &&
	    !event->config1) {
		pmemu_fail(
			err, EINVAL,
			"%s needs a value for register %#x; add one, as in cpu/NAME,config1=0x10001/",
			event->name, event->extra_msr);
		return NULL;
	}
	while (i < countable->nr_events &&
	       !pmemu_hw_event_same(event, &countable->events[i]))
		i++;
	if (i == PMEMU_COUNTABLE_MAX_EVENTS) {
		pmemu_fail(err, E2BIG, "it needs more than %zu events", i);
		return NULL;
	}
	if (i == countable->nr_events)
		countable->events[countable->nr_events++] = *event;
	node = pmemu_formula_new(PMEMU_FORMULA_COUNT, NULL, NULL, err);
	if (node)
		node->event = i;
	return node;
}

static struct pmemu_formula *bind_formula(struct binding scope,
					  const char *name, const char *text,
					  struct pmemu_error *err)
{
	struct pmemu_formula *formula = NULL;

	*scope.formula_bytes += strlen(text);
	if (++scope.depth > MAX_DEPTH ||
	    *scope.formula_bytes > MAX_FORMULA_BYTES)
		pmemu_fail(
			err, ELOOP,
			"metrics refer to each other more than %d deep, or come to over %d characters",
			MAX_DEPTH, MAX_FORMULA_BYTES);
	else
		formula = pmemu_formula_parse(text, err);
	if (formula && !pmemu_formula_bind(&formula, bind_name, &scope, err))
		return formula;
	pmemu_formula_free(formula);
	pmemu_error_prefix(err, "%s: ", name);
	return NULL;
}

static struct pmemu_formula *bind_raw(const struct binding *scope,
				      const struct pmemu_item *item, u64 select,
				      struct pmemu_error *err)
{
	struct pmemu_hw_event event = item->start;
	char spelling[PMEMU_SPELLING_SIZE];

	if (!pmemu_raw_unit_exists(scope->list, &event)) {
		pmemu_fail(
			err, EINVAL,
			"%s has no unit '%s'; 'pmemuctl events list' shows the units",
			scope->catalog->key.text, event.pmu);
		return NULL;
	}
	event.config = select;
	if (pmemu_terms_apply(&event, item->terms ?: "", err))
		return NULL;
	if (pmemu_hw_event_is_core(&event) &&
	    event.config & (PMEMU_SELECT_INTERRUPT | PMEMU_SELECT_PIN))
		warn(scope->countable,
		     "the code's interrupt and pin-control bits are left out");
	if (pmemu_raw_settle(&event, scope->list, err))
		return NULL;
	pmemu_hw_event_spell(&event, spelling);
	snprintf(event.name, sizeof(event.name), "%.159s", spelling);
	return count(scope, &event, err);
}

static int change(const struct binding *scope, struct pmemu_hw_event *event,
		  const char *terms, struct pmemu_error *err)
{
	u64 before = event->config;

	if (pmemu_terms_apply(event, terms, err))
		return -1;
	if (event->config == before)
		return 0;
	if (event->kind != PMEMU_COUNTER_GENERAL)
		return pmemu_fail(
			err, EINVAL,
			"%s is on a fixed counter, which has no fields; take an event of the general counters",
			event->name);
	if (event->second_msr)
		event->second_config ^= event->config ^ before;
	return pmemu_raw_settle(event, scope->list, err);
}

/* Within a formula counts are raw, as in perf. */
static int read_scale(const struct binding *scope,
		      const struct pmemu_entry *entry, struct pmemu_error *err)
{
	double scale;
	char *unit;

	if (scope->depth || !entry->scale_unit)
		return 0;
	scale = strtod(entry->scale_unit, &unit);
	if (!isfinite(scale) || scale <= 0 || *unit == ',' || *unit == '.')
		return pmemu_fail(
			err, EINVAL,
			"%s: the ScaleUnit of %s is '%.64s', and should be a number and a unit, such as 64Bytes",
			entry->path, entry->event.name, entry->scale_unit);
	scope->countable->scale = scale;
	snprintf(scope->countable->scale_unit,
		 sizeof(scope->countable->scale_unit), "%s",
		 unit + strspn(unit, " "));
	return 0;
}

/* Intel's older files name an event's filter, and leave its value to the user. */
static void fill_filter(const struct binding *scope,
			const struct pmemu_entry *entry,
			struct pmemu_hw_event *event)
{
	const struct pmemu_entry *builtin;

	if (!entry->filter || event->config1 ||
	    event->layout >= PMEMU_LAYOUT_SKX)
		return;
	if (pmemu_entries_find(&scope->catalog->builtin, event->name, &builtin))
		event->config1 = builtin->event.config1;
	warn(scope->countable,
	     "%s depends on %s, and has config1=0x%" PRIx64
	     "; choose as in %s/NAME,config1=VALUE/",
	     event->name, entry->filter, event->config1, event->pmu);
}

static struct pmemu_formula *bind_entry(struct binding scope,
					const struct pmemu_item *item,
					const struct pmemu_entry *entry,
					struct pmemu_error *err)
{
	struct pmemu_hw_event event = entry->event;
	bool changed = item->terms || item->start.box != PMEMU_ALL_BOXES;

	if (read_scale(&scope, entry, err))
		return NULL;
	if (entry->obstacle || (entry->is_metric && changed)) {
		pmemu_fail(err, EOPNOTSUPP, "%s cannot be counted: %s",
			   event.name,
			   entry->obstacle ?:
				   "a metric takes no fields and no box");
		return NULL;
	}
	if (entry->deprecated)
		warn(scope.countable, "%s is deprecated%s", event.name,
		     pmemu_entry_advice(entry).text);
	if (entry->is_metric || (entry->formula && !scope.depth && !changed)) {
		scope.core = event.core_type ? &entry->event : scope.core;
		return bind_formula(scope, event.name, entry->formula, err);
	}
	event.box = item->start.box;
	event.user = item->start.user;
	event.kernel = item->start.kernel;
	if (item->terms && change(&scope, &event, item->terms, err))
		return NULL;
	fill_filter(&scope, entry, &event);
	return count(&scope, &event, err);
}

/* What a formula most likely means by a name that several entries have. */
static int rank(const struct binding *scope, const struct pmemu_item *item,
		const struct pmemu_entry *entry)
{
	if (!scope->depth)
		return 0;
	return 4 * (scope->core &&
		    !strcmp(entry->event.pmu, scope->core->pmu)) +
	       2 * !strcmp(entry->event.name, item->name) + !entry->formula;
}

static void narrow(const struct binding *scope, const struct pmemu_item *item,
		   struct pmemu_matches *matches)
{
	size_t kept = 0;
	int best = 0;

	for (size_t i = 0; i < matches->count; i++) {
		int score = rank(scope, item, matches->entries[i]);

		if (score > best) {
			best = score;
			kept = 0;
		}
		if (score == best)
			matches->entries[kept++] = matches->entries[i];
	}
	matches->count = kept;
}

/* Events of different core types add up. Nothing else may share a name. */
static int refuse_choice(const struct pmemu_matches *matches,
			 struct pmemu_error *err)
{
	char selector[PMEMU_SELECTOR_SIZE];
	bool ambiguous = false;

	for (size_t i = 1; i < matches->count; i++) {
		const struct pmemu_entry *a = matches->entries[i - 1];
		const struct pmemu_entry *b = matches->entries[i];

		ambiguous |= a->formula || b->formula || !a->event.core_type ||
			     !b->event.core_type ||
			     !strcmp(a->event.pmu, b->event.pmu);
	}
	if (!ambiguous)
		return 0;
	pmemu_fail(err, ENOTUNIQ, "%s has %zu variants; choose one:",
		   matches->entries[0]->event.name, matches->count);
	for (size_t i = 0; i < matches->count; i++) {
		pmemu_entry_selector(matches->entries[i], selector);
		pmemu_error_append(err, "%s %s (%.60s)", i ? "," : "", selector,
				   matches->entries[i]->description ?: "");
	}
	return -1;
}

static struct pmemu_formula *bind_matches(const struct binding *scope,
					  const struct pmemu_item *item,
					  struct pmemu_matches *matches,
					  struct pmemu_error *err)
{
	const struct pmemu_hw_event *first;
	struct pmemu_formula *sum;

	narrow(scope, item, matches);
	if (refuse_choice(matches, err))
		return NULL;
	first = &matches->entries[0]->event;
	if (matches->successors)
		warn(scope->countable,
		     "this CPU has no %s; its successor is %s", item->name,
		     first->name);
	if (matches->count == 1 && first->core_type && !item->has_unit &&
	    !scope->core)
		warn(scope->countable, "%s counts only on the cores of %s",
		     first->name, first->pmu);
	sum = bind_entry(*scope, item, matches->entries[0], err);
	for (size_t i = 1; sum && i < matches->count; i++) {
		struct pmemu_formula *next =
			bind_entry(*scope, item, matches->entries[i], err);

		if (!next) {
			pmemu_formula_free(sum);
			return NULL;
		}
		sum = pmemu_formula_new('+', sum, next, err);
	}
	return sum;
}

static struct pmemu_formula *bind_pcl(struct binding scope, int id,
				      struct pmemu_error *err)
{
	const struct pmemu_pcl_mapping *mapping =
		pmemu_pcl_mapping(id, &scope.catalog->key, err);
	const char *name = pmemu_pcl_name(id);

	if (!mapping)
		return NULL;
	if (!scope.depth)
		strcpy(scope.countable->name, name);
	if (!scope.depth && mapping->caveat)
		warn(scope.countable, "%s is approximate: %s", name,
		     mapping->caveat);
	scope.countable->approximate |= !!mapping->caveat;
	scope.list = &scope.catalog->builtin;
	return bind_formula(scope, name, mapping->formula, err);
}

/* For a name that no entry has. */
static struct pmemu_formula *bind_unlisted(const struct binding *scope,
					   const struct pmemu_item *item,
					   struct pmemu_error *err)
{
	bool on_core = pmemu_hw_event_is_core(&item->start);
	int id = item->has_unit ? -1 : pmemu_pcl_find(item->name);
	u64 select;

	if (id >= 0)
		return bind_pcl(*scope, id, err);
	if (pmemu_raw_parse(item->name, &select))
		return bind_raw(scope, item, select, err);
	for (size_t i = 0; on_core && i < ARRAY_SIZE(generic); i++) {
		select = pmemu_layout_is_intel(item->start.layout) ?
				 generic[i].intel :
				 generic[i].amd;
		if (select && !strcasecmp(item->name, generic[i].name))
			return bind_raw(scope, item, select, err);
	}
	if (scope->depth)
		pmemu_error_append(
			err,
			"; if it is one of perf's own, try 'perf stat -M'");
	else
		pmemu_item_advise(item, scope->catalog, err);
	return NULL;
}

static struct pmemu_formula *bind_name(void *context, const char *name,
				       struct pmemu_error *err)
{
	struct binding scope = *(const struct binding *)context;
	struct pmemu_matches matches;
	struct pmemu_item item;

	if (pmemu_is_literal(name))
		return pmemu_literal_bind(name, err);
	if (pmemu_item_parse(name, scope.catalog->layout, &item, err))
		return NULL;
	if (item.start.user || item.start.kernel) {
		scope.user = item.start.user;
		scope.kernel = item.start.kernel;
	}
	item.start.user = scope.user;
	item.start.kernel = scope.kernel;
	if (!item.name)
		return bind_raw(&scope, &item, 0, err);
	if (!pmemu_item_match(&item, scope.list, &matches, err))
		return bind_matches(&scope, &item, &matches, err);
	return err->code == ENOENT ? bind_unlisted(&scope, &item, err) : NULL;
}

char *pmemu_event_list_next(char **list)
{
	char *item = *list, *end = item;
	bool in_slashes = false;

	if (!item)
		return NULL;
	for (; *end && (in_slashes || *end != ','); end++)
		in_slashes ^= *end == '/';
	*list = *end ? end + 1 : NULL;
	*end = '\0';
	return pmemu_trim(item);
}

static void renumber(struct pmemu_formula *node, const u32 *places)
{
	if (node->op == PMEMU_FORMULA_COUNT)
		node->event = places[node->event];
	for (size_t i = 0; i < ARRAY_SIZE(node->arg) && node->arg[i]; i++)
		renumber(node->arg[i], places);
}

/* has_event() leaves events behind that it only asked about. */
static void drop_unused(struct pmemu_countable *countable, const u32 *uses)
{
	u32 places[PMEMU_COUNTABLE_MAX_EVENTS] = {}, kept = 0;

	for (size_t i = 0; i < countable->nr_events; i++) {
		places[i] = kept;
		if (uses[i])
			countable->events[kept++] = countable->events[i];
	}
	countable->nr_events = kept;
	renumber(countable->formula, places);
}

struct pmemu_countable *pmemu_countable_new(const struct pmemu_catalog *catalog,
					    const char *item,
					    struct pmemu_error *err)
{
	struct pmemu_countable *countable = calloc(1, sizeof(*countable));
	u32 uses[PMEMU_COUNTABLE_MAX_EVENTS] = {};
	size_t formula_bytes = 0;
	struct binding scope = {
		.countable = countable,
		.catalog = catalog,
		.list = catalog->list,
		.formula_bytes = &formula_bytes,
	};

	if (!countable) {
		pmemu_fail(err, ENOMEM, "out of memory");
		return NULL;
	}
	countable->scale = 1;
	snprintf(countable->name, sizeof(countable->name), "%s", item);
	countable->formula = bind_name(&scope, item, err);
	if (!countable->formula) {
		free(countable);
		return NULL;
	}
	countable->is_sum = pmemu_formula_uses(countable->formula, uses);
	drop_unused(countable, uses);
	return countable;
}

void pmemu_countable_free(struct pmemu_countable *countable)
{
	if (countable)
		pmemu_formula_free(countable->formula);
	free(countable);
}

double pmemu_countable_value(const struct pmemu_countable *countable,
			     const struct pmemu_event_counts *counts)
{
	double value = countable->scale *
		       pmemu_formula_value(countable->formula, counts);

	return isfinite(value) ? value : NAN;
}

static int pick_core_event(const struct pmemu_countable *countable,
			   u32 core_type, struct pmemu_hw_event *event,
			   struct pmemu_error *err)
{
	size_t found = 0;

	for (size_t i = 0; i < countable->nr_events; i++) {
		const struct pmemu_hw_event *next = &countable->events[i];

		if (core_type && next->core_type &&
		    next->core_type != core_type)
			continue;
		*event = *next;
		found++;
	}
	if (!found && countable->is_sum)
		return pmemu_fail(err, ENOENT,
				  "cores of type %#x have no event %s",
				  core_type, countable->name);
	if (found != 1 || !countable->is_sum)
		return pmemu_fail(
			err, EINVAL,
			"%s is not one event; 'pmemuctl events show' tells what it is made of",
			countable->name);
	if (!pmemu_hw_event_is_core(event) ||
	    event->kind != PMEMU_COUNTER_GENERAL)
		return pmemu_fail(
			err, EINVAL,
			"%s is no event of the core's general counters; take one that is",
			countable->name);
	return 0;
}

int pmemu_core_event_find(const struct pmemu_catalog *catalog, const char *item,
			  u32 core_type, struct pmemu_hw_event *event,
			  struct pmemu_error *err)
{
	struct pmemu_countable *countable = pmemu_countable_new(catalog, item,
								err);
	int status;

	if (!countable)
		return -1;
	status = pick_core_event(countable, core_type, event, err);
	pmemu_countable_free(countable);
	return status;
}
