/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a sweep's results go. A regular file is a body that only grows and an
 * ending that each addition replaces. The first save puts it in place whole, and
 * a later one writes what is new or leaves it as it was. While earlier results
 * have its name, it is NAME.partial. Anything else is a plain stream.
 */
#ifndef PMEMUCTL_SWEEP_FILE_H
#define PMEMUCTL_SWEEP_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tools/lib/base/replace.h"

#define SWEEP_PARTIAL_SUFFIX ".partial"

struct sweep_file {
	/* NULL unless it is open, and then the calls do nothing. */
	const char *name;
	/* One of these two is set. The path has no links. */
	FILE *stream;
	char path[PATH_MAX];
	char partial[PATH_MAX + sizeof(SWEEP_PARTIAL_SUFFIX)];
	/* path or partial, once it is saved or resumed. */
	const char *place;
	/* Where we moved the NAME.partial of an earlier sweep, if we did. */
	char displaced[PATH_MAX + 32];
	struct pmemu_rights rights;
	/* Of what had the name, then of what we saved. */
	struct stat status;
	int lock;
	bool saved;
	char *bytes;
	size_t capacity, size, body_size, saved_body_size;
};

/* name is NULL for standard output. Refuses a file that another sweep has. */
int sweep_file_open(struct sweep_file *file, const char *name,
		    struct pmemu_error *err);
bool sweep_file_is_same(const struct sweep_file *a, const struct sweep_file *b);

/* In memory, until the next save. A stream gets no ending. */
int sweep_file_add(struct sweep_file *file, const char *bytes, size_t size,
		   const char *ending, struct pmemu_error *err);
/* Overwrites a part of a regular file's body, at once. */
int sweep_file_patch(struct sweep_file *file, size_t at, const char *text,
		     struct pmemu_error *err);

/* Whether there is room for what was added. It changes nothing. */
int sweep_file_check_room(const struct sweep_file *file,
			  struct pmemu_error *err);
/* Only results that are good move an earlier NAME.partial out of the way. */
int sweep_file_save(struct sweep_file *file, bool good,
		    struct pmemu_error *err);

/* Puts what was saved in the place of the earlier results. */
int sweep_file_commit(struct sweep_file *file, struct pmemu_error *err);

/* Says where the results are, if they were saved but not committed. */
void sweep_file_close(struct sweep_file *file);

#endif
