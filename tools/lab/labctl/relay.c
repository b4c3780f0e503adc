// SPDX-License-Identifier: GPL-2.0
/*
 * A virtio port can be open only once, so `echo >/dev/stderr` would fail on
 * one. The command gets pipes instead. A process that it leaves behind may hold
 * them open, so the copying ends with the command and not at end of file.
 */
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tools/lab/labctl/labctl.h"

#define NR_STREAMS 2

struct relay {
	int pipe[2], port;
};

static void open_stream(struct relay *stream, const char *port)
{
	stream->port = open(port, O_WRONLY | O_CLOEXEC);
	if (stream->port < 0)
		err(EXIT_LAB, "%s", port);
	/* The mode lets a command that drops root reopen /dev/stdout. */
	if (pipe2(stream->pipe, O_CLOEXEC) || fchmod(stream->pipe[1], 0666))
		err(EXIT_LAB, "pipe");
}

/* Copies what is in the pipe now, and nothing that comes later. */
static void copy_pending(const struct relay *stream)
{
	static char buffer[32768];
	int pending;

	if (ioctl(stream->pipe[0], FIONREAD, &pending))
		err(EXIT_LAB, "FIONREAD");
	while (pending > 0) {
		ssize_t size = read(stream->pipe[0], buffer, sizeof(buffer));

		if (size <= 0)
			err(EXIT_LAB, "cannot read the command's output");
		for (ssize_t done = 0, written; done < size; done += written) {
			written = write(stream->port, buffer + done,
					size - done);
			if (written < 0)
				err(EXIT_LAB, "cannot write to the host");
		}
		pending -= size;
	}
}

int cmd_relay(int argc, char **argv)
{
	struct pollfd events[NR_STREAMS + 1], *ended = &events[NR_STREAMS];
	struct relay streams[NR_STREAMS];
	int pid;

	if (argc < NR_STREAMS + 2)
		usage_error();
	for (int i = 0; i < NR_STREAMS; i++) {
		open_stream(&streams[i], argv[1 + i]);
		events[i] = (struct pollfd){ streams[i].pipe[0], POLLIN, 0 };
	}

	pid = spawn(argv + 1 + NR_STREAMS, streams[0].pipe[1],
		    streams[1].pipe[1]);
	*ended = (struct pollfd){ syscall(SYS_pidfd_open, pid, 0), POLLIN, 0 };
	if (ended->fd < 0)
		err(EXIT_LAB, "pidfd_open");

	while (!ended->revents) {
		if (poll(events, NR_STREAMS + 1, -1) < 0)
			err(EXIT_LAB, "poll");
		for (int i = 0; i < NR_STREAMS; i++)
			copy_pending(&streams[i]);
	}
	return await(pid);
}
