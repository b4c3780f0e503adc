// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/record.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text_file.h"
#include "tools/lib/events/fields.h"

static const char *const key_names[] = {
#define KEY(name) #name,
	RECORD_KEYS(KEY)
#undef KEY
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

int pmemu_record_read(struct event_record *record, json_t *object,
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

int pmemu_record_refuse(const struct event_record *record, enum event_key key,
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

int pmemu_record_numbers(const struct event_record *record, enum event_key key,
			 struct numbers *numbers, struct pmemu_error *err)
{
	char copy[256], *rest = copy, *text;
	u64 value;

	numbers->count = 0;
	numbers->at[0] = 0;
	if (!record->values[key])
		return 0;
	if (!memccpy(copy, record->values[key], '\0', sizeof(copy)))
		return pmemu_record_refuse(record, key, "shorter", err);
	while ((text = strsep(&rest, ","))) {
		text = pmemu_trim(text);
		/* Intel's tools would read a bare 10 as hex, and perf not. */
		if (numbers->count == MAX_VALUES ||
		    !pmemu_parse_u64(text, &value) ||
		    (!is_decimal(key) && value > 9 && !strpbrk(text, "xX")))
			return pmemu_record_refuse(
				record, key,
				is_decimal(key) ? "a number such as 12" :
						  "a number such as 0x2A",
				err);
		numbers->at[numbers->count++] = value;
	}
	return 0;
}

int pmemu_record_number(const struct event_record *record, enum event_key key,
			u64 *value, struct pmemu_error *err)
{
	struct numbers numbers;

	if (pmemu_record_numbers(record, key, &numbers, err))
		return -1;
	*value = numbers.at[0];
	return numbers.count > 1 ?
		       pmemu_record_refuse(record, key, "one number", err) :
		       0;
}

int pmemu_record_flag(const struct event_record *record, enum event_key key,
		      bool *flag, struct pmemu_error *err)
{
	const char *text = record->values[key] ?: "0";

	*flag = !strcmp(text, "1");
	return *flag || !strcmp(text, "0") ?
		       0 :
		       pmemu_record_refuse(record, key, "0 or 1", err);
}

bool pmemu_record_has(const struct event_record *record, enum event_key key,
		      const char *part)
{
	return record->values[key] && strcasestr(record->values[key], part);
}
