/* SPDX-License-Identifier: GPL-2.0 */
/* Building JSON, with one check at the end for memory that ran out. */
#ifndef PMEMU_BASE_JSON_H
#define PMEMU_BASE_JSON_H

#include <jansson.h>

#include "types.h"

/* These take over value. If either side is NULL, the container becomes NULL. */
void pmemu_json_put(json_t **object, const char *key, json_t *value);
void pmemu_json_append(json_t **array, json_t *value);

json_t *pmemu_json_number(u64 value);
/* "0x1a3": 64 bits do not fit the numbers of most readers. */
json_t *pmemu_json_hex(u64 value);

/* These are null for 0, and for NULL or "". The text is escaped. */
json_t *pmemu_json_figure(u64 value);
json_t *pmemu_json_hex_or_null(u64 value);
json_t *pmemu_json_text(const char *bytes);
/* An array of escaped strings, from words that end with NULL. */
json_t *pmemu_json_words(char *const *words);

/* The member's string, or NULL. */
const char *pmemu_json_text_at(const json_t *object, const char *key);

#endif
