// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/target/preload.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/sys/process.h"
#include "types.h"

int preload_find(const char *library, char directory[PATH_MAX],
		 struct pmemu_error *err)
{
	/* From pmemuctl's directory: as it is built, and as it is installed. */
	static const char *const places[] = { "", "/../lib/pmemu" };
	char own[PATH_MAX], path[2 * PATH_MAX];

	if (pmemu_program_directory(own, err))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		int length = snprintf(path, sizeof(path), "%s%s", own,
				      places[i]);
		bool exists = realpath(path, directory);

		snprintf(path + length, sizeof(path) - length, "/%s", library);
		if (!exists || access(path, R_OK))
			continue;
		if (!strpbrk(directory, ": $"))
			return 0;
		return pmemu_fail(
			err, EINVAL,
			"the loader cannot preload %s; move pmemu to a path without a space, colon or dollar sign",
			path);
	}
	return pmemu_fail(
		err, ENOENT,
		"there is no %s; run 'make programs', or install pmemu again",
		path);
}

/* Sets @name to the list of @first and @last, of which one may be empty. */
static int set_list(const char *name, const char *first, const char *last,
		    struct pmemu_error *err)
{
	char *list;
	int status;

	if (asprintf(&list, "%s%s%s", first, *first && *last ? ":" : "", last) <
	    0)
		return pmemu_fail(err, ENOMEM, "out of memory");
	status = setenv(name, list, 1);
	free(list);
	return status ? pmemu_fail(err, ENOMEM, "out of memory") : 0;
}

/* AddressSanitizer ends a program unless it is loaded first, which it need not be. */
static int let_asan_start(struct pmemu_error *err)
{
	const char *options = getenv("ASAN_OPTIONS") ?: "";

	if (strstr(options, "verify_asan_link_order"))
		return 0;
	return set_list("ASAN_OPTIONS", "verify_asan_link_order=0", options,
			err);
}

/* The user's own come first, as a sanitizer's must. */
int preload_add(const char *directory, const char *library,
		struct pmemu_error *err)
{
	char path[2 * PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", directory, library);
	return set_list("LD_PRELOAD", getenv("LD_PRELOAD") ?: "", path, err) ?:
		       let_asan_start(err);
}
