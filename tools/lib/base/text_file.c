// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/base/text_file.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\ufeff"

/* Takes over bytes. The byte order mark stays, as UTF-8's. */
static char *from_utf16(char *bytes, size_t *length, const char *encoding)
{
	iconv_t converter = iconv_open("UTF-8", encoding);
	size_t left = *length, room = 2 * left;
	char *text, *in = bytes, *out;

	if (converter == (iconv_t)-1)
		return bytes;
	out = text = malloc(room + 1);
	if (text && iconv(converter, &in, &left, &out, &room) != (size_t)-1) {
		free(bytes);
		bytes = text;
		*length = out - text;
	} else {
		free(text);
	}
	iconv_close(converter);
	return bytes;
}

char *pmemu_text_read(FILE *file, const char *name, size_t max_bytes,
		      struct pmemu_text_traits *traits, struct pmemu_error *err)
{
	const size_t mark = strlen(BYTE_ORDER_MARK);
	char *text = malloc(max_bytes + 1);
	size_t length = text ? fread(text, 1, max_bytes + 1, file) : 0;

	*traits = (struct pmemu_text_traits){};
	if (!text || ferror(file)) {
		pmemu_fail_errno(err, "cannot read %s", name);
		goto refuse;
	}
	if (length > max_bytes) {
		pmemu_fail(
			err, EFBIG,
			"%s is over the limit of %zu KiB; is it the right file?",
			name, max_bytes / 1024);
		goto refuse;
	}
	if (length >= 2 && !memcmp(text, "\xff\xfe", 2))
		text = from_utf16(text, &length, "UTF-16LE");
	else if (length >= 2 && !memcmp(text, "\xfe\xff", 2))
		text = from_utf16(text, &length, "UTF-16BE");
	text[length] = '\0';
	if (strlen(text) == length) {
		traits->had_mark = !strncmp(text, BYTE_ORDER_MARK, mark);
		if (traits->had_mark)
			memmove(text, text + mark, length - mark + 1);
		return text;
	}
	traits->zero_line = 1;
	for (const char *at = text; *at; at++)
		traits->zero_line += *at == '\n';
	pmemu_fail(
		err, EINVAL,
		"%s: byte %zu is zero, so this is binary data and not plain text; give text, in UTF-8",
		name, strlen(text) + 1);
refuse:
	free(text);
	return NULL;
}

char *pmemu_text_file_read(const char *path, size_t max_bytes,
			   struct pmemu_error *err)
{
	FILE *file = fopen(path, "re");
	struct pmemu_text_traits traits;
	char *text;

	if (!file) {
		pmemu_fail_errno(err, "cannot open %s", path);
		return NULL;
	}
	text = pmemu_text_read(file, path, max_bytes, &traits, err);
	fclose(file);
	return text;
}

size_t pmemu_file_start(const char *path, char *buffer, size_t size)
{
	FILE *file = fopen(path, "re");
	size_t length = 0;

	if (file) {
		length = fread(buffer, 1, size - 1, file);
		fclose(file);
	}
	buffer[length] = '\0';
	return length;
}

int pmemu_file_number(const char *format, ...)
{
	char path[PATH_MAX], digits[sizeof("999999999")];
	va_list args;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	pmemu_file_start(path, digits, sizeof(digits));
	return isdigit((unsigned char)*digits) ? atoi(digits) : -1;
}

char *pmemu_trim(char *text)
{
	char *end = strchr(text, '\0');

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}
