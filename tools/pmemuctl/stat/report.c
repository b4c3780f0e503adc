// SPDX-License-Identifier: GPL-2.0
/* Evaluates each item for the whole, and for each socket, box or thread. */
#include <math.h>

#include "tools/lib/base/json.h"
#include "tools/pmemuctl/stat/stat.h"

#define ANY (-1)

/* One item, over one span. */
struct subject {
	const struct stat_plan *plan;
	const struct stat_item *item;
	const struct stat_span *span;
	bool per_box;
};

/* The part of a reading that a figure is for. */
struct scope {
	const struct pmemu_core_counts *core;
	long socket;
	int box;
};

struct sum {
	u64 count;
	u32 nr_boxes;
	u32 faults;
};

static const struct pmemu_count_event *event_of(const struct subject *subject,
						size_t index)
{
	return &subject->plan->request.events[subject->item->place[index]];
}

static bool is_selected(long choice, long value)
{
	return choice == ANY || choice == value;
}

static struct sum sum_event(const struct subject *subject, size_t index,
			    const struct scope *scope)
{
	const struct pmemu_count_reading *counted = subject->span->counted;
	int own_box = subject->item->countable->events[index].box;
	size_t place = subject->item->place[index];
	struct sum sum = {};

	if (event_of(subject, index)->unit == PMEMU_UNIT_CORE)
		return (struct sum){ scope->core->counts[place], 1,
				     counted->faults };

	sum.faults = counted->faults & PMEMU_COUNT_ENDED;
	for (size_t i = 0; i < counted->nr_sockets; i++) {
		const struct pmemu_socket_reading *socket =
			&counted->sockets[i];

		if (socket->event != place ||
		    !is_selected(scope->socket, socket->socket))
			continue;
		sum.faults |= socket->faults;
		for (size_t box = 0; box < socket->nr_boxes; box++) {
			if (!is_selected(scope->box, socket->boxes[box]) ||
			    (own_box != PMEMU_ALL_BOXES &&
			     own_box != socket->boxes[box]))
				continue;
			sum.count += socket->counts[box];
			sum.nr_boxes++;
		}
	}
	return sum;
}

/* Adds count, value and degraded to labels, which it returns or else frees. */
static json_t *with_figures(json_t *labels, const struct subject *subject,
			    const struct scope *scope)
{
	const struct pmemu_countable *countable = subject->item->countable;
	double counts[PMEMU_COUNTABLE_MAX_EVENTS], value;
	u32 nr_boxes[PMEMU_COUNTABLE_MAX_EVENTS];
	const struct pmemu_event_counts inputs = {
		.counts = counts,
		.nr_boxes = nr_boxes,
		.seconds = subject->span->counted->elapsed_ns / 1e9,
		.tsc_ticks = subject->span->tsc_ticks,
	};
	const char *degraded;
	struct sum all = {};
	bool counted = true;
	json_t *figures;

	for (size_t i = 0; i < countable->nr_events; i++) {
		struct sum sum = sum_event(subject, i, scope);

		counts[i] = sum.count;
		nr_boxes[i] = sum.nr_boxes;
		all.count += sum.count;
		all.faults |= sum.faults;
		counted &= sum.nr_boxes > 0;
	}
	value = counted ? pmemu_countable_value(countable, &inputs) : NAN;
	degraded = pmemu_count_fault_text(all.faults);
	if (!degraded && !counted)
		degraded = "there is no box of that number";

	figures = json_pack(
		"{so so ss?}", "count",
		counted && countable->is_sum && countable->nr_events ?
			json_integer(all.count) :
			json_null(),
		"value", isfinite(value) ? json_real(value) : json_null(),
		"degraded", degraded);
	if (json_object_update_new(labels, figures)) {
		json_decref(labels);
		return NULL;
	}
	return labels;
}

static json_t *report_boxes(const struct subject *subject,
			    const struct pmemu_socket_reading *socket)
{
	int own_box = subject->item->countable->events[0].box;
	json_t *boxes = json_array();

	for (size_t i = 0; i < socket->nr_boxes; i++) {
		const struct scope scope = { .socket = socket->socket,
					     .box = socket->boxes[i] };

		if (own_box == PMEMU_ALL_BOXES || own_box == scope.box)
			pmemu_json_append(&boxes,
					  with_figures(json_pack("{si}", "box",
								 scope.box),
						       subject, &scope));
	}
	return boxes;
}

/* Whether each box has all that it takes to evaluate the item. */
static bool has_figures_per_box(const struct subject *subject)
{
	const struct pmemu_countable *countable = subject->item->countable;

	for (size_t i = 1; i < countable->nr_events; i++)
		if (event_of(subject, i)->unit != event_of(subject, 0)->unit ||
		    countable->events[i].box != countable->events[0].box)
			return false;
	return true;
}

static json_t *report_sockets(const struct subject *subject)
{
	const struct pmemu_count_reading *counted = subject->span->counted;
	json_t *sockets = json_array();

	for (size_t i = 0; i < counted->nr_sockets; i++) {
		const struct pmemu_socket_reading *socket =
			&counted->sockets[i];
		const struct scope scope = { .socket = socket->socket,
					     .box = ANY };
		json_t *report;

		if (socket->event != subject->item->place[0])
			continue;
		report = with_figures(json_pack("{si}", "socket",
						(int)socket->socket),
				      subject, &scope);
		if (subject->per_box && has_figures_per_box(subject))
			pmemu_json_put(&report, "boxes",
				       report_boxes(subject, socket));
		pmemu_json_append(&sockets, report);
	}
	return sockets;
}

static u64 run_ns(const struct pmemu_core_counts *core)
{
	return core->run_ns[PMEMU_CORE_MAIN] +
	       core->run_ns[PMEMU_CORE_EFFICIENT];
}

static json_t *report_threads(const struct subject *subject)
{
	const struct pmemu_count_reading *counted = subject->span->counted;
	json_t *threads = json_array();

	for (size_t i = 0; i < counted->nr_threads; i++) {
		const struct pmemu_thread_reading *thread =
			&counted->threads[i];
		const struct scope scope = { .core = &thread->core };

		if (run_ns(&thread->core))
			pmemu_json_append(
				&threads,
				with_figures(json_pack("{si so}", "tid",
						       (int)thread->tid, "comm",
						       pmemu_json_text(
							       thread->comm)),
					     subject, &scope));
	}
	return threads;
}

/* The share of the threads' time on a type of core that has none of the events. */
static double uncounted_share(const struct subject *subject)
{
	const struct pmemu_core_counts *core = &subject->span->counted->core;
	unsigned int types = 0;

	for (size_t i = 0; i < subject->item->countable->nr_events; i++)
		if (event_of(subject, i)->unit == PMEMU_UNIT_CORE)
			types |= event_of(subject, i)->core_types ?: ~0U;
	for (int type = 0; types && type < PMEMU_NR_CORE_TYPES; type++)
		if (!(types & BIT(type)) && core->run_ns[type])
			return (double)core->run_ns[type] / run_ns(core);
	return 0;
}

static json_t *warning_of(const struct subject *subject)
{
	const char *own = subject->item->countable->warning;
	double share = uncounted_share(subject);
	char text[sizeof(subject->item->countable->warning) + 128];

	if (!share)
		return pmemu_json_text(own);
	snprintf(
		text, sizeof(text),
		"%s%sthe threads ran %.3g%% of the time on a type of core that does not count this",
		own, *own ? "; " : "", 100 * share);
	return pmemu_json_text(text);
}

/* "" where the events are of several units, or there are none. */
static const char *unit_name(const struct subject *subject)
{
	const struct pmemu_countable *countable = subject->item->countable;

	for (size_t i = 1; i < countable->nr_events; i++)
		if (event_of(subject, i)->unit != event_of(subject, 0)->unit)
			return "";
	return countable->nr_events ? countable->events[0].unit : "";
}

static json_t *report_item(const struct subject *subject)
{
	const struct pmemu_countable *countable = subject->item->countable;
	const struct scope whole = { &subject->span->counted->core, ANY, ANY };
	size_t nr_core = 0;
	json_t *report;

	report = json_pack("{so so so sb so}", "name",
			   pmemu_json_text(countable->name), "unit",
			   pmemu_json_text(unit_name(subject)), "scale_unit",
			   pmemu_json_text(countable->scale_unit),
			   "approximate", countable->approximate, "warning",
			   warning_of(subject));
	report = with_figures(report, subject, &whole);

	for (size_t i = 0; i < countable->nr_events; i++)
		nr_core += event_of(subject, i)->unit == PMEMU_UNIT_CORE;
	if (!nr_core && countable->nr_events)
		pmemu_json_put(&report, "sockets", report_sockets(subject));
	if (nr_core && nr_core == countable->nr_events &&
	    subject->plan->request.per_thread)
		pmemu_json_put(&report, "threads", report_threads(subject));
	return report;
}

json_t *stat_report(const struct stat_plan *plan, const struct stat_span *span,
		    bool per_box)
{
	json_t *events = json_array(), *degraded = json_null();

	for (size_t i = 0; events && i < plan->nr_items; i++) {
		const struct subject subject = { plan, &plan->items[i], span,
						 per_box };

		pmemu_json_append(&events, report_item(&subject));
		if (events && json_is_null(degraded))
			degraded = json_object_get(json_array_get(events, i),
						   "degraded");
	}
	if (!events)
		return NULL;
	return json_pack("{sf sf sf sO so}", "time_s", span->end_ns / 1e9,
			 "elapsed_s", span->counted->elapsed_ns / 1e9,
			 "cpu_time_s", run_ns(&span->counted->core) / 1e9,
			 "degraded", degraded, "events", events);
}
