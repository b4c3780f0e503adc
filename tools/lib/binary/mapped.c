// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/binary/mapped.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* "START-END r-xp OFFSET DEVICE INODE PATH" */
#define LONGEST_LINE (128 + PATH_MAX)

static void list_if_code(const char *line, const char *end, int list)
{
	const char *path = memchr(line, '/', end - line);

	if (path && strchr(line, ' ')[3] == 'x')
		(void)!write(list, path, end - path);
}

/* No stdio: this runs before a program has set up its own malloc(). */
void pmemu_list_mapped_code(const char *maps, int list)
{
	int fd = open(maps, O_RDONLY | O_CLOEXEC);
	char text[LONGEST_LINE];
	ssize_t kept = 0, got;

	if (fd < 0)
		return;
	while ((got = read(fd, text + kept, sizeof(text) - kept)) > 0) {
		const char *line = text, *end = text + kept + got, *newline;

		for (; (newline = memchr(line, '\n', end - line));
		     line = newline + 1)
			list_if_code(line, newline + 1, list);
		kept = end - line;
		memmove(text, line, kept);
	}
	close(fd);
}
