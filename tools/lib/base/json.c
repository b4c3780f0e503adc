// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/base/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "tools/lib/base/text.h"

void pmemu_json_put(json_t **object, const char *key, json_t *value)
{
	if (json_object_set_new(*object, key, value)) {
		json_decref(*object);
		*object = NULL;
	}
}

void pmemu_json_append(json_t **array, json_t *value)
{
	if (json_array_append_new(*array, value)) {
		json_decref(*array);
		*array = NULL;
	}
}

json_t *pmemu_json_number(u64 value)
{
	return json_integer(MIN(value, INT64_MAX));
}

json_t *pmemu_json_figure(u64 value)
{
	return value ? pmemu_json_number(value) : json_null();
}

json_t *pmemu_json_hex(u64 value)
{
	return json_sprintf("0x%" PRIx64, value);
}

json_t *pmemu_json_hex_or_null(u64 value)
{
	return value ? pmemu_json_hex(value) : json_null();
}

json_t *pmemu_json_text(const char *bytes)
{
	json_t *string;
	char *text;

	if (!bytes || !*bytes)
		return json_null();
	text = pmemu_text_escape(bytes);
	string = json_string(text);
	free(text);
	return string;
}

json_t *pmemu_json_words(char *const *words)
{
	json_t *array = json_array();

	for (; *words; words++)
		pmemu_json_append(&array, **words ? pmemu_json_text(*words) :
						    json_string(""));
	return array;
}

const char *pmemu_json_text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}
