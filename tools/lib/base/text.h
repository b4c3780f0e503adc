/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Names and paths are any bytes. To keep JSON valid and terminals safe, each
 * byte of a control character or of invalid UTF-8 is written as \xNN. A
 * backslash stays as it is, so that systemd's names can be pasted back.
 */
#ifndef PMEMU_BASE_TEXT_H
#define PMEMU_BASE_TEXT_H

#include <stdbool.h>
#include <stdio.h>

#include "tools/lib/base/error.h"

/* The caller frees the result. NULL if memory ran out. */
char *pmemu_text_escape(const char *bytes);

/* Refuses a name that is empty or too long, or has bytes that one cannot see. */
int pmemu_text_check_name(const char *text, size_t max_length,
			  struct pmemu_error *err);

/* Prints the formatted text, escaped, and a newline. */
void pmemu_print_line(FILE *out, const char *format, ...) PMEMU_PRINTF(2, 3);

/* Whether a shell takes it as one word, as it is. */
bool pmemu_is_plain_word(const char *word);
/* As a shell would take it. The second puts a space first, unless the stream is empty. */
void pmemu_print_quoted(FILE *out, const char *word);
void pmemu_print_word(FILE *out, const char *word);

/* What put() writes, for the caller to free; the second escaped. NULL if memory ran out. */
char *pmemu_bytes_of(void (*put)(FILE *, const void *), const void *context);
char *pmemu_text_of(void (*put)(FILE *, const void *), const void *context);

#endif
