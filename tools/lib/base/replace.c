// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/base/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* This and write_draft() fail with errno set. */
static int fill(int fd, const char *bytes, size_t size)
{
	while (size) {
		ssize_t written = TEMP_FAILURE_RETRY(write(fd, bytes, size));

		if (written < 0)
			return -1;
		bytes += written;
		size -= written;
	}
	return fsync(fd);
}

static int write_draft(const char *draft, const void *bytes, size_t size,
		       const struct pmemu_rights *rights)
{
	int fd, error = 0;

	/* One that a killed writer left behind. */
	unlink(draft);
	fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, rights->mode);
	if (fd < 0)
		return -1;
	/* Not every caller may give a file away, and FAT has no rights at all. */
	if (fchown(fd, rights->owner, rights->group) && errno == EDQUOT)
		error = errno;
	fchmod(fd, rights->mode);
	if (fill(fd, bytes, size))
		error = errno;
	if (close(fd) && !error)
		error = errno;
	errno = error;
	return error ? -1 : 0;
}

int pmemu_replace_file(const char *path, const void *bytes, size_t size,
		       const struct pmemu_rights *rights,
		       struct pmemu_error *err)
{
	char draft[PATH_MAX + sizeof(PMEMU_DRAFT_SUFFIX)];

	snprintf(draft, sizeof(draft), "%s" PMEMU_DRAFT_SUFFIX, path);
	if (!write_draft(draft, bytes, size, rights) && !rename(draft, path))
		return 0;
	pmemu_fail_errno(err, "cannot write %s", path);
	unlink(draft);
	if (err->code == ENOSPC || err->code == EDQUOT)
		pmemu_error_append(err, "; make room there");
	return -1;
}
