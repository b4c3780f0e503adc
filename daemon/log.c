// SPDX-License-Identifier: GPL-2.0
#include "daemon/log.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

#include "tools/lib/base/text.h"
#include "types.h"

static bool to_journal;
static int copy_fd = -1;

void log_init(void)
{
	const char *journal = getenv("JOURNAL_STREAM");
	struct stat status;
	char stream[48];

	/* The variable is inherited, also by a child whose stderr is redirected. */
	if (!journal || fstat(STDERR_FILENO, &status))
		return;
	snprintf(stream, sizeof(stream), "%ju:%ju", (uintmax_t)status.st_dev,
		 (uintmax_t)status.st_ino);
	to_journal = !strcmp(journal, stream);
}

void log_copy_to(int fd)
{
	copy_fd = fd;
}

static PMEMU_PRINTF(2, 0) void log_line(int priority, const char *format,
					va_list args)
{
	char line[LOG_LINE_SIZE];

	vsnprintf(line, sizeof(line), format, args);
	if (to_journal)
		pmemu_print_line(stderr, "<%d>%s", priority, line);
	else
		pmemu_print_line(stderr, "pmemud: %s", line);
	/* A listener that has gone or fallen behind must not hold us up. */
	if (copy_fd >= 0 && priority <= LOG_WARNING)
		send(copy_fd, line, strlen(line), MSG_DONTWAIT | MSG_NOSIGNAL);
}

void log_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	log_line(LOG_ERR, format, args);
	va_end(args);
}

void log_warning(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	log_line(LOG_WARNING, format, args);
	va_end(args);
}

void log_info(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	log_line(LOG_INFO, format, args);
	va_end(args);
}
