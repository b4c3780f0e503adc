// SPDX-License-Identifier: GPL-2.0
/*
 * A command's output. It comes through pipes, as a file would be emptied by
 * "> /dev/stdout" and would keep a failed write from us. It is searched only
 * afterwards, so that the command does not wait for that.
 */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/lib/base/samples.h"
#include "tools/pmemuctl/sweep/capture.h"
#include "types.h"

#define PIPE_BYTES (1 << 20)
#define CHUNK_BYTES (64 << 10)

enum {
	OUT,
	ERR
};

static void close_once(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

/* tmpfile() ignores TMPDIR. */
static int open_scratch_store(struct sweep_stream *stream,
			      struct pmemu_error *err)
{
	const char *directory = getenv("TMPDIR");
	char path[PATH_MAX];

	if (!directory || !*directory)
		directory = P_tmpdir;
	snprintf(path, sizeof(path), "%s/pmemu-sweep.XXXXXX", directory);
	stream->store = mkostemp(path, O_CLOEXEC);
	if (stream->store < 0)
		return pmemu_fail_errno(
			err,
			"cannot make a file in %s for the command's output",
			directory);
	unlink(path);
	return 0;
}

static int create(const char *stem, const char *suffix, int flags)
{
	char path[PATH_MAX + sizeof(".out")];

	snprintf(path, sizeof(path), "%s%s", stem, suffix);
	return open(path, O_RDWR | O_CREAT | O_CLOEXEC | flags, 0666);
}

static int open_kept_stores(struct sweep_stream streams[2], char stem[PATH_MAX],
			    struct pmemu_error *err)
{
	size_t length = strlen(stem);

	for (int try = 2;
	     (streams[OUT].store = create(stem, ".out", O_EXCL)) < 0 &&
	     errno == EEXIST && length < PATH_MAX - 16;
	     try++)
		snprintf(stem + length, PATH_MAX - length, "-%d", try);
	if (streams[OUT].store >= 0)
		streams[ERR].store = create(stem, ".err", O_TRUNC);
	return streams[ERR].store < 0 ?
		       pmemu_fail_errno(
			       err, "--keep-output: cannot make %s.out", stem) :
		       0;
}

static int open_stream(struct sweep_stream *stream, struct pmemu_error *err)
{
	int ends[2];

	if (stream->store < 0 && open_scratch_store(stream, err))
		return -1;
	if (pipe2(ends, O_CLOEXEC))
		return pmemu_fail_errno(err, "cannot make a pipe");
	stream->read_end = ends[0];
	stream->write_end = ends[1];
	fcntl(ends[0], F_SETFL, O_NONBLOCK);
	fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
	/* A command that becomes another user may still open /dev/stdout. */
	fchmod(ends[1], 0622);
	return 0;
}

int sweep_capture_open(struct sweep_capture *capture, bool with_stdout,
		       char stem[PATH_MAX], int fds[3], struct pmemu_error *err)
{
	*capture = (struct sweep_capture){
		.streams = { { -1, -1, -1, 0 }, { -1, -1, -1, 0 } },
		.null = open("/dev/null", O_RDWR | O_CLOEXEC),
	};
	if (capture->null < 0)
		return pmemu_fail_errno(err, "cannot open /dev/null");
	if ((stem && open_kept_stores(capture->streams, stem, err)) ||
	    open_stream(&capture->streams[OUT], err) ||
	    open_stream(&capture->streams[ERR], err))
		return -1;
	fds[STDIN_FILENO] = capture->null;
	fds[STDOUT_FILENO] = with_stdout ? capture->streams[OUT].write_end :
					   capture->null;
	fds[STDERR_FILENO] = capture->streams[ERR].write_end;
	return 0;
}

void sweep_capture_close_write_ends(struct sweep_capture *capture)
{
	close_once(&capture->streams[OUT].write_end);
	close_once(&capture->streams[ERR].write_end);
}

static void store(struct sweep_capture *capture, struct sweep_stream *stream,
		  const char *bytes, size_t size)
{
	while (size && !capture->error) {
		ssize_t written = write(stream->store, bytes, size);

		if (written < 0) {
			capture->error = errno;
			return;
		}
		stream->size += written;
		bytes += written;
		size -= written;
	}
}

/* At most a pipe's worth, as a writer may be faster than we are. */
static void drain(struct sweep_capture *capture, struct sweep_stream *stream)
{
	char bytes[CHUNK_BYTES];

	for (size_t done = 0; stream->read_end >= 0 && done <= PIPE_BYTES;) {
		ssize_t size = read(stream->read_end, bytes, sizeof(bytes));

		if (size < 0)
			return;
		if (!size)
			close_once(&stream->read_end);
		store(capture, stream, bytes, size);
		done += size;
	}
}

bool sweep_capture_read(struct sweep_capture *capture)
{
	drain(capture, &capture->streams[OUT]);
	drain(capture, &capture->streams[ERR]);
	return capture->streams[OUT].read_end >= 0 ||
	       capture->streams[ERR].read_end >= 0;
}

bool sweep_capture_finish(struct sweep_capture *capture, int timeout_ms)
{
	double end_ns = pmemu_now_ns() + timeout_ms * 1e6;

	while (sweep_capture_read(capture)) {
		struct pollfd ends[] = {
			{ capture->streams[OUT].read_end, POLLIN, 0 },
			{ capture->streams[ERR].read_end, POLLIN, 0 },
		};
		int left_ms = (end_ns - pmemu_now_ns()) / 1e6;

		if (left_ms <= 0)
			return true;
		poll(ends, ARRAY_SIZE(ends), left_ms);
	}
	return false;
}

void sweep_capture_last_line(const struct sweep_capture *capture, char *line,
			     size_t size)
{
	const struct sweep_stream *stream =
		&capture->streams[capture->streams[ERR].size ? ERR : OUT];
	size_t wanted = MIN(stream->size, size - 1);
	ssize_t length = pread(stream->store, line, wanted,
			       stream->size - wanted);
	const char *newline;

	length = MAX(length, 0);
	while (length && strchr("\r\n", line[length - 1]))
		length--;
	line[length] = '\0';
	newline = strrchr(line, '\n');
	if (newline)
		memmove(line, newline + 1, strlen(newline));
}

static int find(const struct sweep_stream *stream,
		const struct pmemu_metric *metric, double *value,
		struct pmemu_error *err)
{
	size_t size = stream->size, mapped = size ?: 1;
	char *bytes = mmap(NULL, mapped, PROT_READ, MAP_PRIVATE, stream->store,
			   0);
	double whole;
	int status;

	if (bytes == MAP_FAILED)
		return pmemu_fail_errno(err, "cannot read the output back");
	status = pmemu_metric_find(metric, bytes, size, value, err);
	/* While there is a writer, a line without its end may be half a number. */
	while (stream->read_end >= 0 && size &&
	       !strchr("\r\n", bytes[size - 1]))
		size--;
	if (!status && size < stream->size &&
	    (pmemu_metric_find(metric, bytes, size, &whole, err) ||
	     whole != *value))
		status = pmemu_fail(
			err, EAGAIN,
			"%s: its line has no end, and the command left something running with its output open; redirect that",
			metric->name);
	munmap(bytes, mapped);
	return status;
}

int sweep_capture_find(const struct sweep_capture *capture,
		       const struct pmemu_metric *metric, double *value,
		       double *other, struct pmemu_error *err)
{
	*other = NAN;
	if (find(&capture->streams[OUT], metric, value, err))
		return err->code == ENODATA ? find(&capture->streams[ERR],
						   metric, value, err) :
					      -1;
	if (find(&capture->streams[ERR], metric, other, err))
		*other = NAN;
	return 0;
}

/* A server that --prepare has started would die of a pipe that nobody reads. */
static void leave_reader(int pipe_end, int null)
{
	pid_t pid = fork();

	if (pid) {
		if (pid > 0)
			waitpid(pid, NULL, 0);
		return;
	}
	if (setsid() >= 0 && !fork()) {
		fcntl(pipe_end, F_SETFL, 0);
		dup2(pipe_end, STDIN_FILENO);
		dup2(null, STDOUT_FILENO);
		dup2(null, STDERR_FILENO);
		execl("/bin/cat", "cat", NULL);
	}
	_exit(0);
}

void sweep_capture_close(struct sweep_capture *capture)
{
	sweep_capture_close_write_ends(capture);
	sweep_capture_read(capture);
	for (size_t i = 0; i < ARRAY_SIZE(capture->streams); i++) {
		struct sweep_stream *stream = &capture->streams[i];

		if (stream->read_end >= 0)
			leave_reader(stream->read_end, capture->null);
		close_once(&stream->read_end);
		close_once(&stream->store);
	}
	close_once(&capture->null);
}
