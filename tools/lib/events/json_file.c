// SPDX-License-Identifier: GPL-2.0
/* The meanings are from perfmon's README and from Linux's jevents.py. */
#include "tools/lib/events/json_file.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text_file.h"
#include "tools/lib/events/fields.h"

#define MAX_FIELDS 128
#define MAX_VALUES 32
/* Where a list of counters numbers the fixed ones. */
#define FIRST_FIXED 32
#define MAX_FIXED 16
#define BONNELL_FIXED_CODE 0xa

/* The keys that mean something here. Others are only shown. */
/* clang-format off */
#define RECORD_KEYS(KEY) \
	KEY(AnyThread) KEY(BriefDescription) KEY(ConfigCode) KEY(Counter) \
	KEY(CounterHTOff) KEY(CounterMask) KEY(CounterType) KEY(Deprecated) \
	KEY(EdgeDetect) KEY(EnAllCores) KEY(EnAllSlices) KEY(Equal) \
	KEY(Errata) KEY(EventCode) KEY(EventName) KEY(ExtSel) KEY(FCMask) \
	KEY(Filter) KEY(FILTER_VALUE) KEY(Invert) KEY(MetricExpr) \
	KEY(MetricName) KEY(MSRIndex) KEY(MSRValue) KEY(PortMask) \
	KEY(ProgrammingRestriction) KEY(PublicDescription) KEY(RdWrMask) \
	KEY(ScaleUnit) KEY(SliceId) KEY(TakenAlone) KEY(ThreadMask) \
	KEY(UMask) KEY(UMask2) KEY(UMaskExt) KEY(Unit)
/* clang-format on */

enum event_key {
#define KEY(name) KEY_##name,
	RECORD_KEYS(KEY)
#undef KEY
	NR_RECORD_KEYS
};

/* One object of the file's array. */
struct event_record {
	/* Trimmed. NULL for what is absent, empty, "null", "na" or "tbd". */
	const char *values[NR_RECORD_KEYS];
};

struct numbers {
	u64 at[MAX_VALUES];
	size_t count;
};

static const char *const key_names[] = {
#define KEY(name) #name,
	RECORD_KEYS(KEY)
#undef KEY
};

static const struct {
	enum event_key key;
	const char *field;
} plain_fields[] = {
	{ KEY_CounterMask, "cmask" },
	{ KEY_EdgeDetect, "edge" },
	{ KEY_Invert, "inv" },
	{ KEY_AnyThread, "any" },
	{ KEY_Equal, "eq" },
	{ KEY_EnAllSlices, "enallslices" },
	{ KEY_EnAllCores, "enallcores" },
	{ KEY_SliceId, "sliceid" },
	{ KEY_ThreadMask, "threadmask" },
	{ KEY_RdWrMask, "rdwrmask" },
};

static int find_key(const char *name)
{
	int initial = toupper((u8)*name);

	for (int key = 0; key < NR_RECORD_KEYS; key++)
		if (initial == *key_names[key] &&
		    !strcasecmp(name, key_names[key]))
			return key;
	return -1;
}

static bool is_placeholder(const char *text)
{
	return !*text || !strcasecmp(text, "null") || !strcasecmp(text, "na") ||
	       !strcasecmp(text, "tbd");
}

/* Any value as trimmed text. NULL if memory ran out. */
static const char *text_of(const json_t *value, struct pmemu_entry_list *list)
{
	const char *text = json_string_value(value);
	size_t length = json_string_length(value);
	char *copy;

	if (json_is_boolean(value))
		return json_is_true(value) ? "1" : "0";
	if (length && !isspace((u8)*text) && !isspace((u8)text[length - 1]))
		return text;
	copy = text ? strdup(text) : json_dumps(value, JSON_ENCODE_ANY);
	text = copy ? pmemu_entries_keep(list, pmemu_trim(copy)) : NULL;
	free(copy);
	return text;
}

static int read_record(struct event_record *record, json_t *object,
		       struct pmemu_entry_list *list, struct pmemu_error *err)
{
	bool seen[NR_RECORD_KEYS] = {};
	const char *name;
	json_t *value;

	*record = (struct event_record){};
	json_object_foreach(object, name, value) {
		int key = find_key(name);
		const char *text;

		if (key < 0)
			continue;
		if (seen[key])
			return pmemu_fail(err, EINVAL, "%s is given twice",
					  key_names[key]);
		seen[key] = true;
		text = text_of(value, list);
		if (!text)
			return pmemu_fail(err, ENOMEM, "out of memory");
		/* Taken for 0, these two would make it another event. */
		if (!is_placeholder(text) || key == KEY_EventCode ||
		    key == KEY_UMask)
			record->values[key] = text;
	}
	return 0;
}

static int refuse(const struct event_record *record, enum event_key key,
		  const char *wanted, struct pmemu_error *err)
{
	return pmemu_fail(err, EINVAL, "%s is '%.64s', and should be %s",
			  key_names[key], record->values[key], wanted);
}

static bool is_decimal(enum event_key key)
{
	return key == KEY_Counter || key == KEY_CounterHTOff ||
	       key == KEY_CounterMask;
}

/* An absent key gives no number, and at[0] is then 0. */
static int read_numbers(const struct event_record *record, enum event_key key,
			struct numbers *numbers, struct pmemu_error *err)
{
	char copy[256], *rest = copy, *text;
	u64 value;

	numbers->count = 0;
	numbers->at[0] = 0;
	if (!record->values[key])
		return 0;
	if (!memccpy(copy, record->values[key], '\0', sizeof(copy)))
		return refuse(record, key, "shorter", err);
	while ((text = strsep(&rest, ","))) {
		text = pmemu_trim(text);
		/* Intel's tools would read a bare 10 as hex, and perf not. */
		if (numbers->count == MAX_VALUES ||
		    !pmemu_parse_u64(text, &value) ||
		    (!is_decimal(key) && value > 9 && !strpbrk(text, "xX")))
			return refuse(record, key,
				      is_decimal(key) ? "a number such as 12" :
							"a number such as 0x2A",
				      err);
		numbers->at[numbers->count++] = value;
	}
	return 0;
}

static int read_number(const struct event_record *record, enum event_key key,
		       u64 *value, struct pmemu_error *err)
{
	struct numbers numbers;

	if (read_numbers(record, key, &numbers, err))
		return -1;
	*value = numbers.at[0];
	return numbers.count > 1 ? refuse(record, key, "one number", err) : 0;
}

static int read_flag(const struct event_record *record, enum event_key key,
		     bool *flag, struct pmemu_error *err)
{
	const char *text = record->values[key] ?: "0";

	*flag = !strcmp(text, "1");
	return *flag || !strcmp(text, "0") ? 0 :
					     refuse(record, key, "0 or 1", err);
}

/* Fields are ORed: some files give the same bits under two keys. */
static int put(const struct pmemu_hw_event *unit, const char *name, u64 value,
	       u64 *config, struct pmemu_error *err)
{
	const struct pmemu_field *field;
	u64 bits;

	if (!value)
		return 0;
	field = pmemu_field_find(unit, name);
	if (!field)
		return pmemu_fail(
			err, EINVAL,
			"it sets %s, which %s lacks on this CPU; is the file for another CPU?",
			name, unit->pmu);
	if (pmemu_field_place(field, value, &bits, err))
		return -1;
	*config |= bits;
	return 0;
}

static int put_key(const struct event_record *record, enum event_key key,
		   const struct pmemu_hw_event *unit, const char *name,
		   u64 *config, struct pmemu_error *err)
{
	u64 value;

	return read_number(record, key, &value, err) ?:
		       put(unit, name, value, config, err);
}

/* The files place these alike on all of Intel's uncore units. */
static int put_masks(const struct event_record *record,
		     const struct pmemu_hw_event *event, u64 umask, u64 *config,
		     struct pmemu_error *err)
{
	struct pmemu_hw_event unit = *event;
	enum event_key upper = record->values[KEY_UMask2] ? KEY_UMask2 :
							    KEY_UMaskExt;
	u64 extension;

	if (read_number(record, upper, &extension, err))
		return -1;
	if (extension > UINT32_MAX)
		return refuse(record, upper, "32 bits at most", err);
	if (!pmemu_hw_event_is_core(event) &&
	    pmemu_layout_is_intel(event->layout))
		strcpy(unit.pmu, "uncore");
	if (put(&unit, "umask", umask | extension << 8, config, err))
		return -1;
	if (!strcmp(unit.pmu, "uncore"))
		strcpy(unit.pmu, "uncore_iio");
	return put_key(record, KEY_PortMask, &unit, "ch_mask", config, err) ?:
		       put_key(record, KEY_FCMask, &unit, "fc_mask", config,
			       err);
}

static u64 nth(const struct numbers *numbers, size_t n)
{
	return numbers->at[n < numbers->count ? n : 0];
}

/* Offcore events list values: the nth of each list go together. */
static int encode_select(const struct event_record *record,
			 const struct pmemu_hw_event *event, size_t n,
			 u64 *config, struct pmemu_error *err)
{
	struct numbers codes, umasks;
	bool ninth_bit;

	if (read_number(record, KEY_ConfigCode, config, err) ||
	    read_numbers(record, KEY_EventCode, &codes, err) ||
	    read_numbers(record, KEY_UMask, &umasks, err) ||
	    read_flag(record, KEY_ExtSel, &ninth_bit, err) ||
	    put(event, "event", nth(&codes, n) | ninth_bit << 8, config, err) ||
	    put_masks(record, event, nth(&umasks, n), config, err))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(plain_fields); i++)
		if (put_key(record, plain_fields[i].key, event,
			    plain_fields[i].field, config, err))
			return -1;
	return 0;
}

static bool has(const struct event_record *record, enum event_key key,
		const char *part)
{
	return record->values[key] && strcasestr(record->values[key], part);
}

static int encode_selects(const struct event_record *record,
			  struct pmemu_hw_event *event, struct pmemu_error *err)
{
	bool paired = has(record, KEY_EventCode, ",") ||
		      has(record, KEY_UMask, ",");
	struct numbers msrs;

	if (read_numbers(record, KEY_MSRIndex, &msrs, err))
		return -1;
	if (paired && !msrs.at[0])
		msrs = (struct numbers){
			{ PMEMU_MSR_OFFCORE, PMEMU_MSR_SECOND_OFFCORE }, 2
		};
	if (msrs.at[0] > UINT32_MAX || nth(&msrs, 1) > UINT32_MAX)
		return refuse(record, KEY_MSRIndex, "32 bits at most", err);
	event->extra_msr = msrs.at[0];
	if (event->extra_msr &&
	    read_number(record, KEY_MSRValue, &event->config1, err))
		return -1;
	if (encode_select(record, event,
			  event->extra_msr == PMEMU_MSR_SECOND_OFFCORE,
			  &event->config, err))
		return -1;
	if (!paired || msrs.count < 2)
		return 0;
	event->second_msr = msrs.at[1];
	return encode_select(record, event, 1, &event->second_config, err);
}

/*
 * The pseudo-code is believed before the counter's number, which some files get
 * wrong. Those from before there were pseudo-codes count from 1.
 */
static int choose_fixed(const struct event_record *record,
			struct pmemu_hw_event *event, u64 number,
			struct pmemu_error *err)
{
	u8 code = event->config, umask = event->config >> 8;

	if (!code && umask)
		number = umask - 1;
	else if (number >= FIRST_FIXED)
		number -= FIRST_FIXED;
	else if (code == 0xc0 || code == 0x3c)
		number = code == 0x3c;
	else if (number && !umask && (!code || code == BONNELL_FIXED_CODE))
		number--;
	if (number >= MAX_FIXED)
		return refuse(record, KEY_Counter, "a counter that exists",
			      err);
	pmemu_hw_event_fix(event, number);
	return 0;
}

/*
 * Linux's files had no Counter for a while. Before there were pseudo-codes, that
 * leaves only the name. Returns -1 for an event of the general counters.
 */
static int fixed_by_name(const struct pmemu_hw_event *event)
{
	static const struct {
		const char *name;
		int counter;
	} names[] = {
		{ "INST_RETIRED.ANY", 0 },
		{ "CPU_CLK_UNHALTED.CORE", 1 },
		{ "CPU_CLK_UNHALTED.THREAD", 1 },
		{ "CPU_CLK_UNHALTED.REF", 2 },
	};

	if (event->config && event->config != BONNELL_FIXED_CODE)
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcasecmp(event->name, names[i].name))
			return names[i].counter;
	return -1;
}

/* Intel's files tell it by CounterType, and Linux's by the unit or the code. */
static enum pmemu_counter_kind uncore_kind(const struct event_record *record,
					   const struct pmemu_hw_event *event,
					   bool fixed)
{
	if (has(record, KEY_CounterType, "freerun") ||
	    has(record, KEY_Unit, "free_running"))
		return PMEMU_COUNTER_FREE_RUNNING;
	if (fixed || (event->config == PMEMU_PERF_UNCORE_CODE &&
		      pmemu_layout_is_intel(event->layout)))
		return PMEMU_COUNTER_FIXED;
	return PMEMU_COUNTER_GENERAL;
}

static int read_mask(const struct event_record *record, enum event_key key,
		     u32 *mask, struct pmemu_error *err)
{
	struct numbers counters;

	if (read_numbers(record, key, &counters, err))
		return -1;
	if (counters.count)
		*mask = 0;
	for (size_t i = 0; i < counters.count; i++) {
		if (counters.at[i] >= FIRST_FIXED)
			return refuse(record, key, "a list such as 0,1,2,3",
				      err);
		*mask |= BIT(counters.at[i]);
	}
	return 0;
}

static int choose_counters(const struct event_record *record,
			   struct pmemu_hw_event *event,
			   struct pmemu_error *err)
{
	const char *counter = record->values[KEY_Counter] ?: "";
	u64 number = strtoul(counter + strcspn(counter, "0123456789"), NULL,
			     10);
	bool fixed = has(record, KEY_Counter, "fixed") ||
		     has(record, KEY_CounterType, "fixed");
	u16 select = event->config;

	if (pmemu_hw_event_is_core(event)) {
		/* Some of Linux's files have only the pseudo-code. */
		bool pseudo = !*counter && select && !(select & 0xff) &&
			      select >> 8 <= MAX_FIXED &&
			      pmemu_layout_is_intel(event->layout);

		if (fixed || pseudo || number >= FIRST_FIXED)
			return choose_fixed(record, event, number, err);
		if (!*counter && fixed_by_name(event) >= 0) {
			pmemu_hw_event_fix(event, fixed_by_name(event));
			return 0;
		}
	} else {
		event->kind = uncore_kind(record, event, fixed);
	}
	if (event->kind != PMEMU_COUNTER_GENERAL) {
		event->fixed = number;
		event->counters = 0;
		event->counters_smt_off = 0;
		return 0;
	}
	if (read_mask(record, KEY_Counter, &event->counters, err))
		return -1;
	/* The nth register then works with the nth counter only. */
	if (has(record, KEY_ProgrammingRestriction, "MSRIndex-UMask-Counter")) {
		event->counters = BIT(number);
		event->second_msr = 0;
		event->second_config = 0;
	}
	event->counters_smt_off = event->counters;
	return read_mask(record, KEY_CounterHTOff, &event->counters_smt_off,
			 err);
}

/* Fills in an event that has its unit: all but the filters. */
static int encode(const struct event_record *record,
		  struct pmemu_hw_event *event, struct pmemu_error *err)
{
	return encode_selects(record, event, err)	   ?:
		       choose_counters(record, event, err) ?:
		       read_flag(record, KEY_TakenAlone, &event->taken_alone,
				 err);
}

/* Fails for a filter that is not understood, in a record that may be sound. */
static int read_filter(const struct event_record *record,
		       struct pmemu_hw_event *event, struct pmemu_error *err)
{
	u64 value;

	if (has(record, KEY_Filter, "=")) {
		if (pmemu_terms_apply(event, record->values[KEY_Filter], err))
			return -1;
		pmemu_hw_event_move_filter(event);
	}
	if (read_number(record, KEY_FILTER_VALUE, &value, err))
		return -1;
	if (!value)
		return 0;
	if (value > UINT32_MAX || has(record, KEY_Filter, "filter0") ==
					  has(record, KEY_Filter, "filter1"))
		return refuse(record, KEY_FILTER_VALUE,
			      "the value of one register that Filter names",
			      err);
	event->config1 = has(record, KEY_Filter, "filter1") ? value << 32 :
							      value;
	return 0;
}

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
	return read_flag(record, KEY_Deprecated, &entry->deprecated, err);
}

/* One filter that a new release brings must not cost all the other events. */
static int add_filter(const struct event_file *file,
		      const struct event_record *record,
		      struct pmemu_entry *entry, struct pmemu_error *err)
{
	const char *filter = record->values[KEY_Filter];

	if (filter && strcasestr(filter, "filter") && !strchr(filter, '='))
		entry->filter = filter;
	if (!read_filter(record, &entry->event, err))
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
	    encode(record, event, err) || add_filter(file, record, &entry, err))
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
	if (!read_record(&record, object, file->list, err) &&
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
