// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/binary/mapped.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void pmemu_list_mapped_code(const char *maps, int list)
{
	FILE *file = fopen(maps, "re");
	char *line = NULL;
	size_t size;

	if (!file)
		return;
	/* "START-END r-xp OFFSET DEVICE INODE PATH" */
	while (getline(&line, &size, file) > 0) {
		const char *path = strchr(line, '/');

		if (path && strchr(line, ' ')[3] == 'x' &&
		    write(list, path, strlen(path)) < 0)
			break;
	}
	free(line);
	fclose(file);
}
