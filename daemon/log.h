/* SPDX-License-Identifier: GPL-2.0 */
/* A line at a time on stderr, escaped, with a priority if that is the journal. */
#ifndef PMEMUD_LOG_H
#define PMEMUD_LOG_H

#include "tools/lib/base/error.h"

#define LOG_LINE_SIZE 4096

void log_init(void);

void log_error(const char *format, ...) PMEMU_PRINTF(1, 2);
void log_warning(const char *format, ...) PMEMU_PRINTF(1, 2);
void log_info(const char *format, ...) PMEMU_PRINTF(1, 2);

/* Errors and warnings also go to this socket, a message each. -1 for none. */
void log_copy_to(int fd);

#endif
