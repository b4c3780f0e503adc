/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_TEXT_FILE_H
#define PMEMU_TEXT_FILE_H

#include <stdio.h>

#include "tools/lib/base/error.h"

#define PMEMU_BOM "\xef\xbb\xbf"

/*
 * The whole file as a string, which the caller frees. Refuses one that is over
 * max_bytes or holds a zero byte. UTF-16 with a byte order mark becomes UTF-8.
 */
char *pmemu_text_read(FILE *file, const char *name, size_t max_bytes,
		      struct pmemu_error *err);
char *pmemu_text_file_read(const char *path, size_t max_bytes,
			   struct pmemu_error *err);

/* Up to size - 1 bytes and a NUL. Returns how many, and 0 if it cannot be read. */
size_t pmemu_file_start(const char *path, char *buffer, size_t size);
/* The whole number that a file of sysfs starts with, or -1. */
int pmemu_file_number(const char *path);

/* 0, or the length of the byte order mark that text starts with. */
size_t pmemu_bom_length(const char *text);

/* Cuts the white space off both ends, in place. */
char *pmemu_trim(char *text);

#endif
