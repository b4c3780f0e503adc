// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/target/preload.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/sys/process.h"
#include "types.h"

static int find(const char *name, char *found, struct pmemu_error *err)
{
	/* From pmemuctl's directory: as it is built, and as it is installed. */
	static const char *const places[] = { "", "../lib/pmemu/" };
	char directory[PATH_MAX], path[2 * PATH_MAX];

	if (pmemu_program_directory(directory, err))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		snprintf(path, sizeof(path), "%s/%s%s", directory, places[i],
			 name);
		if (realpath(path, found) && !access(found, R_OK))
			return 0;
	}
	return pmemu_fail(
		err, ENOENT,
		"there is no %s; run 'make programs', or install pmemu again",
		path);
}

/* The user's own come first, as a sanitizer's must. */
int preload(const char *name, const char *suffix, struct pmemu_error *err)
{
	const char *others = getenv("LD_PRELOAD") ?: "";
	char path[PATH_MAX], *list;
	int status;

	if (find(name, path, err))
		return -1;
	if (strpbrk(path, ": $"))
		return pmemu_fail(
			err, EINVAL,
			"the loader cannot preload %s; move pmemu to a path without a space, colon or dollar sign",
			path);
	if (asprintf(&list, "%s%s%s%s", others, *others ? ":" : "", path,
		     suffix) < 0)
		return pmemu_fail(err, ENOMEM, "out of memory");
	status = setenv("LD_PRELOAD", list, 1);
	free(list);
	return status ? pmemu_fail(err, ENOMEM, "out of memory") : 0;
}
