// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "types.h"

#define PLAIN \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%"

/* Well-formed UTF-8 less the controls, by the ranges of its first two bytes. */
static const struct {
	u8 first_min, first_max, second_min, second_max, length;
} sequences[] = {
	{ 0xc2, 0xc2, 0xa0, 0xbf, 2 }, { 0xc3, 0xdf, 0x80, 0xbf, 2 },
	{ 0xe0, 0xe0, 0xa0, 0xbf, 3 }, { 0xe1, 0xec, 0x80, 0xbf, 3 },
	{ 0xed, 0xed, 0x80, 0x9f, 3 }, { 0xee, 0xef, 0x80, 0xbf, 3 },
	{ 0xf0, 0xf0, 0x90, 0xbf, 4 }, { 0xf1, 0xf3, 0x80, 0xbf, 4 },
	{ 0xf4, 0xf4, 0x80, 0x8f, 4 },
};

/* Those that break a line or turn it around, and the two that XML forbids. */
static bool is_disruptive(const u8 *bytes)
{
	u32 code = (bytes[0] & 0xf) << 12 | (bytes[1] & 0x3f) << 6 |
		   (bytes[2] & 0x3f);

	return (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069) || code >= 0xfffe;
}

/* The length of the printable character at bytes, or 0. */
static size_t printable_length(const u8 *bytes)
{
	if (bytes[0] >= ' ' && bytes[0] <= '~')
		return 1;
	for (size_t i = 0; i < ARRAY_SIZE(sequences); i++) {
		if (bytes[0] < sequences[i].first_min ||
		    bytes[0] > sequences[i].first_max)
			continue;
		if (bytes[1] < sequences[i].second_min ||
		    bytes[1] > sequences[i].second_max)
			return 0;
		for (size_t tail = 2; tail < sequences[i].length; tail++)
			if ((bytes[tail] & 0xc0) != 0x80)
				return 0;
		if (sequences[i].length == 3 && is_disruptive(bytes))
			return 0;
		return sequences[i].length;
	}
	return 0;
}

char *pmemu_text_escape(const char *bytes)
{
	char *text = malloc(strlen(bytes) * strlen("\\xNN") + 1), *end = text;

	if (!text)
		return NULL;
	while (*bytes) {
		size_t length = printable_length((const u8 *)bytes);

		if (length) {
			end = mempcpy(end, bytes, length);
			bytes += length;
		} else {
			end += sprintf(end, "\\x%02x", (u8)*bytes++);
		}
	}
	*end = '\0';
	return text;
}

int pmemu_text_check_name(const char *text, size_t max_length,
			  struct pmemu_error *err)
{
	size_t length = strlen(text), step = 1;

	if (!length)
		return pmemu_fail(err, EINVAL,
				  "it is empty; give a name, or leave it out");
	if (length > max_length)
		return pmemu_fail(
			err, ENAMETOOLONG,
			"'%.40s...' is longer than %zu bytes; shorten it", text,
			max_length);
	for (size_t at = 0; step && at < length; at += step)
		step = printable_length((const u8 *)text + at);
	if (!step || *text == ' ' || text[length - 1] == ' ')
		return pmemu_fail(
			err, EINVAL,
			"'%s' has a space at one end, a control character or bytes that are not UTF-8; remove them",
			text);
	return 0;
}

void pmemu_print_line(FILE *out, const char *format, ...)
{
	char *bytes, *text = NULL;
	va_list args;

	va_start(args, format);
	if (vasprintf(&bytes, format, args) >= 0) {
		text = pmemu_text_escape(bytes);
		free(bytes);
	}
	va_end(args);
	fprintf(out, "%s\n", text ? text : "(out of memory)");
	free(text);
}

bool pmemu_is_plain_word(const char *word)
{
	return *word && !word[strspn(word, PLAIN)];
}

void pmemu_print_quoted(FILE *out, const char *word)
{
	const char *quote = pmemu_is_plain_word(word) ? "" : "'";

	fputs(quote, out);
	for (; *word; word++)
		if (*word == '\'')
			fputs("'\\''", out);
		else
			fputc(*word, out);
	fputs(quote, out);
}

void pmemu_print_word(FILE *out, const char *word)
{
	fputs(ftello(out) ? " " : "", out);
	pmemu_print_quoted(out, word);
}

char *pmemu_bytes_of(void (*put)(FILE *, const void *), const void *context)
{
	char *bytes = NULL;
	size_t size;
	FILE *out = open_memstream(&bytes, &size);

	if (!out)
		return NULL;
	put(out, context);
	if (!fclose(out))
		return bytes;
	free(bytes);
	return NULL;
}

char *pmemu_text_of(void (*put)(FILE *, const void *), const void *context)
{
	char *bytes = pmemu_bytes_of(put, context);
	char *text = bytes ? pmemu_text_escape(bytes) : NULL;

	free(bytes);
	return text;
}
