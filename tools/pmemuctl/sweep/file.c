// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/sweep/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/pmemuctl/cli/output.h"

#define LOCK_SUFFIX ".pmemu-lock"

struct long_path {
	char text[PATH_MAX + 32];
};

static mode_t default_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

/* This and the next three fail with errno set. The file need not exist. */
static int resolve(const char *name, char path[PATH_MAX])
{
	const char *base = basename(name);
	char directory[PATH_MAX];

	if (realpath(name, path))
		return 0;
	snprintf(directory, sizeof(directory), "%.*s.", (int)(base - name),
		 name);
	if (!realpath(directory, path))
		return -1;
	errno = ENAMETOOLONG;
	if (strlen(path) + 1 + strlen(base) >= PATH_MAX)
		return -1;
	strcat(strcat(path, "/"), base);
	return 0;
}

/* NAME and NAME.partial have one lock. Neither can hold it: they are renamed. */
static struct long_path lock_path(const struct sweep_file *file)
{
	const char *base = basename(file->path), *dot = strrchr(base, '.');
	bool is_partial = dot && !strcmp(dot, SWEEP_PARTIAL_SUFFIX);
	struct long_path out;

	snprintf(out.text, sizeof(out.text), "%.*s.%.*s" LOCK_SUFFIX,
		 (int)(base - file->path), file->path,
		 (int)(is_partial ? (size_t)(dot - base) : strlen(base)), base);
	return out;
}

static int lock(struct sweep_file *file)
{
	const int flags = O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
	const struct long_path path = lock_path(file);
	struct stat held, named;

	for (;;) {
		int fd = open(path.text, O_RDWR | flags, 0666);

		/* Another user's sweep has it, or left it when it was killed. */
		if (fd < 0 && errno == EACCES)
			fd = open(path.text, O_RDONLY | flags, 0666);
		if (fd < 0)
			return -1;
		/* A file system without locks is no reason to refuse. */
		if (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
			close(fd);
			errno = EWOULDBLOCK;
			return -1;
		}
		if (!fstat(fd, &held) && !stat(path.text, &named) &&
		    is_same_file(&held, &named)) {
			file->lock = fd;
			return 0;
		}
		close(fd);
	}
}

/* old is NULL if there is no such file. */
static int open_regular(struct sweep_file *file, const struct stat *old)
{
	if (resolve(file->name, file->path))
		return -1;
	strcpy(stpcpy(file->partial, file->path), SWEEP_PARTIAL_SUFFIX);
	file->rights = (struct pmemu_rights){ default_mode(), -1, -1 };
	if (old)
		file->rights = (struct pmemu_rights){ old->st_mode & 0777,
						      old->st_uid,
						      old->st_gid };
	return lock(file);
}

static int open_named(struct sweep_file *file)
{
	int fd;

	if (stat(file->name, &file->status))
		return is_writable(file->name) ? open_regular(file, NULL) : -1;
	fd = find_inherited(&file->status, STDOUT_FILENO);
	if (fd == STDOUT_FILENO)
		file->stream = stdout;
	else if (fd >= 0)
		file->stream = fdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), "w");
	else if (!is_writable(file->name))
		return -1;
	else if (S_ISREG(file->status.st_mode))
		return open_regular(file, &file->status);
	else
		file->stream = fopen(file->name, "ae");
	return file->stream ? 0 : -1;
}

int sweep_file_open(struct sweep_file *file, const char *name,
		    struct pmemu_error *err)
{
	*file = (struct sweep_file){ .name = name ?: "standard output" };
	if (!name) {
		file->stream = stdout;
		fstat(STDOUT_FILENO, &file->status);
	}
	if (!name || !open_named(file))
		return 0;
	file->name = NULL;
	if (errno == EWOULDBLOCK)
		return pmemu_fail(
			err, EBUSY,
			"another sweep is writing '%s'; wait for it, or name another file",
			name);
	pmemu_fail_errno(err, "cannot write to '%s'", name);
	if (err->code == EACCES)
		pmemu_error_append(
			err, "; both it and its directory must be writable");
	return -1;
}

bool sweep_file_is_same(const struct sweep_file *a, const struct sweep_file *b)
{
	if (a->stream && b->stream)
		return a->stream == b->stream ||
		       (is_same_file(&a->status, &b->status) &&
			!S_ISCHR(a->status.st_mode));
	return *a->path && *b->path &&
	       !strcmp(lock_path(a).text, lock_path(b).text);
}

/* Each command's fork would take longer than the last, were the bytes on the heap. */
static int grow(struct sweep_file *file, size_t capacity)
{
	char *larger = file->bytes ?
			       mremap(file->bytes, file->capacity, capacity,
				      MREMAP_MAYMOVE) :
			       mmap(NULL, capacity, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (larger == MAP_FAILED)
		return -1;
	file->bytes = larger;
	file->capacity = capacity;
	return madvise(larger, capacity, MADV_DONTFORK);
}

int sweep_file_add(struct sweep_file *file, const char *bytes, size_t size,
		   const char *ending, struct pmemu_error *err)
{
	size_t needed;
	char *end;

	if (file->stream)
		ending = "";
	needed = file->body_size + size + strlen(ending);
	if (needed >= file->capacity && grow(file, 2 * needed + 1))
		return pmemu_fail(err, ENOMEM, "out of memory");
	end = mempcpy(file->bytes + file->body_size, bytes, size);
	end = mempcpy(end, ending, strlen(ending));
	file->body_size += size;
	/* To cut the file short would take a second step. */
	if (needed < file->size)
		memset(end, ' ', file->size - needed);
	file->size = MAX(file->size, needed);
	return 0;
}

/* What we saved, or -1 if someone has removed, replaced or changed it since. */
static int reopen(const struct sweep_file *file)
{
	int fd = file->saved ? open(file->place, O_RDWR | O_CLOEXEC) : -1;
	struct stat now;

	if (fd < 0 || (!fstat(fd, &now) && is_same_file(&now, &file->status) &&
		       now.st_size == file->status.st_size))
		return fd;
	close(fd);
	return -1;
}

static int fail_to_write(const struct sweep_file *file, struct pmemu_error *err)
{
	pmemu_fail_errno(err, "cannot write %s", file->place);
	if (err->code == ENOSPC || err->code == EDQUOT)
		pmemu_error_append(err, "; make room there");
	return -1;
}

/* Sets errno. */
static bool write_at(int fd, const char *bytes, size_t size, size_t at)
{
	for (size_t done = 0; done < size;) {
		ssize_t part = pwrite(fd, bytes + done, size - done, at + done);

		if (part < 0)
			return false;
		done += part;
	}
	return true;
}

int sweep_file_patch(struct sweep_file *file, size_t at, const char *text,
		     struct pmemu_error *err)
{
	int fd = reopen(file), status = 0;

	memcpy(file->bytes + at, text, strlen(text));
	if (fd < 0)
		return 0;
	if (!write_at(fd, text, strlen(text), at))
		status = fail_to_write(file, err);
	close(fd);
	return status;
}

static int append(struct sweep_file *file, int fd, struct pmemu_error *err)
{
	size_t at = file->saved_body_size, size = file->size - at;
	ssize_t ending_size = file->status.st_size - at;
	char *ending = malloc(ending_size + 1);
	int status = 0;

	/* With the room taken first, a full disk does not even touch the file. */
	if (!ending || pread(fd, ending, ending_size, at) != ending_size ||
	    (size && fallocate(fd, FALLOC_FL_KEEP_SIZE, at, size) &&
	     (errno == ENOSPC || errno == EDQUOT))) {
		status = fail_to_write(file, err);
	} else if (!write_at(fd, file->bytes + at, size, at) || fdatasync(fd)) {
		status = fail_to_write(file, err);
		if (ftruncate(fd, file->status.st_size) ||
		    !write_at(fd, ending, ending_size, at))
			pmemu_error_append(err, "; --resume mends its end");
	}
	free(ending);
	return status;
}

static bool has_content(const char *path)
{
	struct stat status;

	return !stat(path, &status) && status.st_size;
}

static int displace_partial(struct sweep_file *file, struct pmemu_error *err)
{
	unsigned int number = 1;

	do
		snprintf(file->displaced, sizeof(file->displaced), "%s.%u",
			 file->partial, number++);
	while (!access(file->displaced, F_OK));
	if (!rename(file->partial, file->displaced))
		return 0;
	*file->displaced = '\0';
	return pmemu_fail_errno(err, "cannot move %s aside", file->partial);
}

static int install(struct sweep_file *file, bool good, struct pmemu_error *err)
{
	const char *place = file->place;

	/* What is there now is not ours, unless we resume it. */
	if (file->saved || !place) {
		bool beside = has_content(file->path);

		place = beside ? file->partial : file->path;
		if (beside && has_content(place) &&
		    (!good || displace_partial(file, err)))
			return good ? -1 : 0;
	}
	if (pmemu_replace_file(place, file->bytes, file->size, &file->rights,
			       err))
		return -1;
	file->place = place;
	file->saved = true;
	stat(place, &file->status);
	file->saved_body_size = file->body_size;
	return 0;
}

int sweep_file_check_room(const struct sweep_file *file,
			  struct pmemu_error *err)
{
	struct long_path scratch;

	if (!file->name || file->stream)
		return 0;
	/* Its draft has the longest name that we need. */
	snprintf(scratch.text, sizeof(scratch.text), "%s.pmemu-try",
		 file->path);
	if (pmemu_replace_file(scratch.text, file->size ? file->bytes : "",
			       file->size ?: 1, &file->rights, err))
		return pmemu_error_prefix(err, "'%s': ", file->name);
	unlink(scratch.text);
	return 0;
}

int sweep_file_save(struct sweep_file *file, bool good, struct pmemu_error *err)
{
	int fd, status;

	if (!file->name)
		return 0;
	if (file->stream) {
		fwrite(file->bytes, 1, file->size, file->stream);
		file->size = file->body_size = 0;
		return finish_output(file->stream, file->name, err);
	}
	fd = reopen(file);
	if (fd < 0)
		return install(file, good, err);
	status = append(file, fd, err);
	close(fd);
	if (status)
		return -1;
	file->status.st_size = file->size;
	file->saved_body_size = file->body_size;
	return 0;
}

int sweep_file_commit(struct sweep_file *file, struct pmemu_error *err)
{
	if (file->place != file->partial)
		return 0;
	if (rename(file->partial, file->path))
		return pmemu_fail_errno(err, "cannot replace '%s'", file->name);
	file->place = file->path;
	if (*file->displaced)
		unlink(file->displaced);
	*file->displaced = '\0';
	return 0;
}

void sweep_file_close(struct sweep_file *file)
{
	if (!file->name)
		return;
	if (file->saved && file->place == file->partial)
		complain("'%s' is as it was; the new results are in %s",
			 file->name, file->partial);
	if (*file->displaced)
		complain("those of an earlier unfinished sweep are now in %s",
			 file->displaced);
	if (!file->stream) {
		unlink(lock_path(file).text);
		close(file->lock);
	} else if (file->stream != stdout) {
		fclose(file->stream);
	}
	if (file->bytes)
		munmap(file->bytes, file->capacity);
}
