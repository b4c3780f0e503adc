// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/json_file.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "tools/lib/events/encode.h"
#include "tools/lib/events/fields.h"

#define MAX_FIELDS 128

struct event_file {
	struct pmemu_entry_list *list;
	const struct pmemu_hw_event *core;
	const char *path;
	/* The array is the member "Events" of an object. */
	bool has_header;
};

static int set_name(struct pmemu_hw_event *event, const char *name,
		    struct pmemu_error *err)
{
	if (!memccpy(event->name, name, '\0', sizeof(event->name)))
		return pmemu_fail(err, EINVAL,
				  "its name is longer than %zu characters",
				  sizeof(event->name) - 1);
	return 0;
}

/* It becomes perf's name for the unit, and decides where the fields are. */
static int check_unit(const char *unit, struct pmemu_error *err)
{
	const char *end = unit;

	while (isalnum((u8)*end) || (*end && strchr(" _-", *end)))
		end++;
	if (*end || end - unit >= PMEMU_EVENT_UNIT_SIZE)
		return pmemu_fail(
			err, EINVAL,
			"Unit is '%.64s', and should be a name such as CHA, of %d letters at most",
			unit, PMEMU_EVENT_UNIT_SIZE - 1);
	return 0;
}

/* What an event and a metric share. */
static int describe(const struct event_file *file,
		    const struct event_record *record,
		    struct pmemu_entry *entry, struct pmemu_error *err)
{
	const char *const *values = record->values;

	if (check_unit(values[KEY_Unit] ?: "", err))
		return -1;
	entry->event = *file->core;
	if (values[KEY_Unit] && strcmp(values[KEY_Unit], "default_core"))
		pmemu_hw_event_init(&entry->event, file->core->layout,
				    values[KEY_Unit]);
	entry->description = values[KEY_BriefDescription] ?:
				     values[KEY_PublicDescription];
	if (values[KEY_Errata] && strcmp(values[KEY_Errata], "0"))
		entry->errata = values[KEY_Errata];
	entry->formula = values[KEY_MetricExpr];
	entry->scale_unit = values[KEY_ScaleUnit];
	entry->path = file->path;
	return pmemu_record_flag(record, KEY_Deprecated, &entry->deprecated,
				 err);
}

/* One filter that a new release brings must not cost all the other events. */
static int add_filter(const struct event_file *file,
		      const struct event_record *record,
		      struct pmemu_entry *entry, struct pmemu_error *err)
{
	const char *filter = record->values[KEY_Filter];

	if (filter && strcasestr(filter, "filter") && !strchr(filter, '='))
		entry->filter = filter;
	if (!pmemu_encode_filter(record, &entry->event, err))
		return 0;
	entry->obstacle = pmemu_entries_keep(file->list, err->message);
	return entry->obstacle ? 0 : pmemu_fail(err, ENOMEM, "out of memory");
}

static int add_event(const struct event_file *file,
		     const struct event_record *record,
		     struct pmemu_entry entry, struct pmemu_error *err)
{
	struct pmemu_hw_event *event = &entry.event;

	if (set_name(event, record->values[KEY_EventName], err) ||
	    pmemu_encode_event(record, event, err) ||
	    add_filter(file, record, &entry, err))
		return -1;
	if (event->kind == PMEMU_COUNTER_FREE_RUNNING &&
	    (u8)event->config != PMEMU_PERF_UNCORE_CODE)
		entry.obstacle =
			"it is a free-running counter, which has no select; 'perf list free_running' has perf's name for it";
	else if (!event->config && pmemu_hw_event_is_core(event) &&
		 pmemu_layout_is_intel(event->layout))
		entry.obstacle = "the file gives it no encoding";
	return pmemu_entries_add(file->list, &entry, err);
}

/*
 * An event may carry a formula. Under a new name that is a metric beside the
 * event; else it is how the event is counted.
 */
static bool defines_metric(const struct event_file *file,
			   const struct event_record *record)
{
	const char *name = record->values[KEY_MetricName];
	const char *event = record->values[KEY_EventName];

	if (!name || !record->values[KEY_MetricExpr])
		return false;
	return !event || (pmemu_name_compare(name, event) &&
			  !pmemu_entries_have(file->list, name));
}

/* The first event of its name is not replaced by another name's formula. */
static bool borrows_formula(const struct event_file *file,
			    const struct event_record *record)
{
	const char *name = record->values[KEY_MetricName];
	const char *event = record->values[KEY_EventName];

	return name && event && pmemu_name_compare(name, event) &&
	       !pmemu_entries_have(file->list, event);
}

static int add_record(const struct event_file *file,
		      const struct event_record *record, json_t *object,
		      struct pmemu_error *err)
{
	const char *const *values = record->values;
	struct pmemu_entry entry = { .fields = object };

	/* Linux's files leave out a field that is zero; Intel's do not. */
	if (file->has_header && values[KEY_EventName] && !values[KEY_EventCode])
		return pmemu_fail(err, EINVAL, "it has no EventCode");
	if (describe(file, record, &entry, err))
		return -1;
	if (defines_metric(file, record)) {
		struct pmemu_entry metric = entry;

		metric.is_metric = true;
		if (values[KEY_EventName])
			metric.scale_unit = NULL;
		if (set_name(&metric.event, values[KEY_MetricName], err) ||
		    pmemu_entries_add(file->list, &metric, err))
			return -1;
		entry.formula = NULL;
	} else if (borrows_formula(file, record)) {
		entry.formula = NULL;
	} else if (!values[KEY_EventName]) {
		/* Lists of counters and the like stand among the events. */
		if (values[KEY_EventCode] || values[KEY_MetricExpr])
			return pmemu_fail(err, EINVAL, "it has no name");
		if (values[KEY_MetricName])
			return pmemu_fail(err, EINVAL, "it has no MetricExpr");
	}
	return values[KEY_EventName] ? add_event(file, record, entry, err) : 0;
}

static int add_object(const struct event_file *file, json_t *object,
		      size_t number, struct pmemu_error *err)
{
	struct event_record record;
	const char *name;

	if (!json_is_object(object) || json_object_size(object) > MAX_FIELDS)
		return pmemu_fail(
			err, EINVAL,
			"%s: entry %zu should be an object of %d fields at most",
			file->path, number, MAX_FIELDS);
	if (!pmemu_record_read(&record, object, file->list, err) &&
	    !add_record(file, &record, object, err))
		return 0;
	name = record.values[KEY_EventName] ?: record.values[KEY_MetricName];
	return pmemu_error_prefix(err, "%s: entry %zu (%.160s): ", file->path,
				  number, name ?: "unnamed");
}

/* NULL unless just one member is so named, in any case. */
static json_t *events_member(json_t *root)
{
	json_t *value, *events = NULL;
	const char *key;

	json_object_foreach(root, key, value) {
		if (strcasecmp(key, "Events"))
			continue;
		if (events)
			return NULL;
		events = value;
	}
	return events;
}

static int add_all(struct event_file *file, json_t *root,
		   struct pmemu_error *err)
{
	json_t *events = json_is_object(root) ? events_member(root) : root,
	       *object;
	size_t i;

	if (!json_is_array(events))
		return pmemu_fail(
			err, EINVAL,
			"%s is no event file: it should be an array, or an object with the array \"Events\"",
			file->path);
	file->has_header = events != root;
	json_array_foreach(events, i, object)
		if (add_object(file, object, i + 1, err))
			return -1;
	return 0;
}

int pmemu_event_file_parse(struct pmemu_entry_list *list, const char *text,
			   const char *path, const struct pmemu_hw_event *core,
			   struct pmemu_error *err)
{
	struct event_file file = {
		.list = list,
		.core = core,
		.path = pmemu_entries_keep(list, path),
	};
	json_error_t fault;
	json_t *root;
	int status;

	if (!file.path)
		return pmemu_fail(err, ENOMEM, "out of memory");
	root = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
	if (!root)
		return pmemu_fail(
			err, EINVAL,
			"%s:%d:%d: not valid JSON: %s; mend the file or fetch it again",
			path, fault.line, fault.column, fault.text);
	status = add_all(&file, root, err);
	json_decref(root);
	return status;
}
