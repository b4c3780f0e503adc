// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/cli/outlet.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "tools/pmemuctl/cli/output.h"

/* Anyone who can read a file can lock it, so the wait for a lock has an end. */
#define LOCK_TRIES 200
#define LOCK_PAUSE_US 10000

static bool find_path(struct outlet *outlet, const char *path)
{
	if (stat(path, &outlet->found))
		return is_writable(path);
	outlet->fd = find_inherited(&outlet->found, STDERR_FILENO);
	if (outlet->fd >= 0)
		return true;
	if (S_ISREG(outlet->found.st_mode))
		return is_writable(path);
	/* A FIFO waits for its reader: now, while a signal can still end us. */
	outlet->fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
	outlet->owns_fd = outlet->fd >= 0;
	return outlet->owns_fd;
}

int outlet_open(struct outlet *outlet, const char *path, int standard_fd,
		struct pmemu_error *err)
{
	*outlet = (struct outlet){ .name = path, .fd = -1 };
	if (!path || !strcmp(path, "-")) {
		outlet->fd = path ? STDOUT_FILENO : standard_fd;
		outlet->name = outlet->fd == STDOUT_FILENO ? "standard output" :
							     "standard error";
	} else if (!find_path(outlet, path)) {
		return pmemu_fail_errno(err, "cannot write the report to '%s'",
					path);
	}
	return 0;
}

void outlet_announce(const struct outlet *outlet)
{
	/* If this fails, so will the report, which says why. */
	if (outlet->fd < 0)
		mknod(outlet->name, S_IFREG | 0666, 0);
}

static void discard_draft(struct outlet *outlet)
{
	if (outlet->draft)
		fclose(outlet->draft);
	free(outlet->text);
	outlet->draft = NULL;
	outlet->text = NULL;
}

void outlet_close(struct outlet *outlet)
{
	discard_draft(outlet);
	if (outlet->owns_fd)
		close(outlet->fd);
}

FILE *outlet_draft(struct outlet *outlet, struct pmemu_error *err)
{
	discard_draft(outlet);
	outlet->draft = open_memstream(&outlet->text, &outlet->size);
	if (!outlet->draft)
		pmemu_fail(err, ENOMEM, "out of memory");
	return outlet->draft;
}

/* These return false, with errno set, if they fail. */
static bool write_text(const struct outlet *outlet, int fd)
{
	struct pollfd room = { .fd = fd, .events = POLLOUT };

	for (size_t done = 0; done < outlet->size;) {
		ssize_t more = write(fd, outlet->text + done,
				     outlet->size - done);

		if (more >= 0)
			done += more;
		/* The command may have left a stream that we share non-blocking. */
		else if (errno == EAGAIN)
			poll(&room, 1, -1);
		else if (errno != EINTR)
			return false;
	}
	return true;
}

/* The command may have opened the same file anew, and written past our offset. */
static bool append(const struct outlet *outlet, int fd)
{
	lseek(fd, 0, SEEK_END);
	return write_text(outlet, fd);
}

/* A network's file system tells of a full disk only when a descriptor is closed. */
static bool is_stored(int fd)
{
	return !close(dup(fd));
}

/* The report goes after the old text first, which shows that there is room. */
static bool replace(const struct outlet *outlet, off_t old_size)
{
	int fd = outlet->fd, error;

	if (append(outlet, fd) && is_stored(fd))
		return !old_size ||
		       (!fcntl(fd, F_SETFL, 0) && !lseek(fd, 0, SEEK_SET) &&
			write_text(outlet, fd) &&
			!ftruncate(fd, outlet->size) &&
			!fcntl(fd, F_SETFL, O_APPEND));
	error = errno;
	if (!ftruncate(fd, old_size))
		errno = error;
	return false;
}

static bool is_as_found(const struct outlet *outlet, const struct stat *now)
{
	const struct stat *found = &outlet->found;

	return is_same_file(now, found) && now->st_size == found->st_size &&
	       now->st_mtim.tv_sec == found->st_mtim.tv_sec &&
	       now->st_mtim.tv_nsec == found->st_mtim.tv_nsec;
}

static bool is_locked_out(int fd, int lock)
{
	return flock(fd, lock | LOCK_NB) && errno == EWOULDBLOCK;
}

/* Whoever replaces the file has it locked. Whoever adds to it shares the lock. */
static void share_lock(int fd)
{
	for (int i = 0; i < LOCK_TRIES && is_locked_out(fd, LOCK_SH); i++)
		usleep(LOCK_PAUSE_US);
}

static bool send_first(struct outlet *outlet)
{
	struct stat now;

	outlet->fd = open(outlet->name,
			  O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY | O_CLOEXEC,
			  0666);
	if (outlet->fd < 0)
		return false;
	outlet->owns_fd = true;
	if (!is_locked_out(outlet->fd, LOCK_EX) && !fstat(outlet->fd, &now) &&
	    (!now.st_size || is_as_found(outlet, &now))) {
		if (!replace(outlet, now.st_size))
			return false;
		share_lock(outlet->fd);
		return true;
	}
	share_lock(outlet->fd);
	complain(
		"something else has written to %s meanwhile, so the report follows that",
		outlet->name);
	return append(outlet, outlet->fd);
}

int outlet_send(struct outlet *outlet, struct pmemu_error *err)
{
	if (fflush(outlet->draft) || ferror(outlet->draft))
		return pmemu_fail(err, ENOMEM, "out of memory");
	fflush(stdout);
	if ((outlet->fd < 0 ? send_first(outlet) :
			      append(outlet, outlet->fd)) &&
	    (!outlet->owns_fd || is_stored(outlet->fd)))
		return 0;
	pmemu_fail_errno(err, "cannot write to %s", outlet->name);
	if (outlet->fd != STDERR_FILENO)
		append(outlet, STDERR_FILENO);
	return -1;
}
