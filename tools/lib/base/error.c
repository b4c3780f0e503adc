// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int pmemu_fail(struct pmemu_error *err, int code, const char *format, ...)
{
	va_list args;

	err->code = code;
	va_start(args, format);
	vsnprintf(err->message, sizeof(err->message), format, args);
	va_end(args);
	return -1;
}

int pmemu_fail_errno(struct pmemu_error *err, const char *format, ...)
{
	va_list args;

	err->code = errno;
	va_start(args, format);
	vsnprintf(err->message, sizeof(err->message), format, args);
	va_end(args);
	return pmemu_error_append(err, ": %s", strerror(err->code));
}

int pmemu_error_prefix(struct pmemu_error *err, const char *format, ...)
{
	const struct pmemu_error cause = *err;
	va_list args;

	va_start(args, format);
	vsnprintf(err->message, sizeof(err->message), format, args);
	va_end(args);
	return pmemu_error_append(err, "%s", cause.message);
}

int pmemu_error_append(struct pmemu_error *err, const char *format, ...)
{
	size_t used = strlen(err->message);
	va_list args;

	va_start(args, format);
	vsnprintf(err->message + used, sizeof(err->message) - used, format,
		  args);
	va_end(args);
	return -1;
}
