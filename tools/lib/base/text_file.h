/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_BASE_TEXT_FILE_H
#define PMEMU_BASE_TEXT_FILE_H

#include <stdbool.h>
#include <stdio.h>

#include "tools/lib/base/error.h"

/* What a file held that its text does not show. */
struct pmemu_text_traits {
	/* It began with a byte order mark. */
	bool had_mark;
	/* The line of the zero byte that it was refused for, or 0. */
	int zero_line;
};

/*
 * The whole file as a string, which the caller frees. A byte order mark is
 * dropped, and UTF-16 that has one becomes UTF-8. Refuses a file that is over
 * max_bytes (EFBIG) or holds a zero byte (EINVAL).
 */
char *pmemu_text_read(FILE *file, const char *name, size_t max_bytes,
		      struct pmemu_text_traits *traits,
		      struct pmemu_error *err);
char *pmemu_text_file_read(const char *path, size_t max_bytes,
			   struct pmemu_error *err);

/* Up to size - 1 bytes and a NUL. Returns how many, and 0 if it cannot be read. */
size_t pmemu_file_start(const char *path, char *buffer, size_t size);
/* The whole number that a file of sysfs starts with, or -1. format gives its path. */
int pmemu_file_number(const char *format, ...) PMEMU_PRINTF(1, 2);

/* Cuts the white space off both ends, in place. */
char *pmemu_trim(char *text);

#endif
