/* SPDX-License-Identifier: GPL-2.0 */
/* What a command writes, each stream to a file of its own. */
#ifndef PMEMUCTL_SWEEP_CAPTURE_H
#define PMEMUCTL_SWEEP_CAPTURE_H

#include <limits.h>
#include <stdbool.h>

#include "tools/pmemuctl/sweep/metric.h"

struct sweep_capture {
	struct sweep_stream {
		int read_end, write_end;
		int store;
		size_t size;
	} streams[2];
	int null;
	/* The errno of the first output that could not be stored. */
	int error;
};

/*
 * fds are the command's; its standard output may be dropped. With a @stem the streams
 * are kept, as STEM.out and STEM.err. It gets a number if an earlier run has those.
 */
int sweep_capture_open(struct sweep_capture *capture, bool with_stdout,
		       char stem[PATH_MAX], int fds[3],
		       struct pmemu_error *err);
/* Once the command has them. */
void sweep_capture_close_write_ends(struct sweep_capture *capture);
/* Stores what is waiting. Returns whether anything may still write. */
bool sweep_capture_read(struct sweep_capture *capture);
/* The same until nothing may, but no longer than that. */
bool sweep_capture_finish(struct sweep_capture *capture, int timeout_ms);
void sweep_capture_last_line(const struct sweep_capture *capture, char *line,
			     size_t size);
/* Standard output goes first. *other is what standard error has too, or NAN. */
int sweep_capture_find(const struct sweep_capture *capture,
		       const struct pmemu_metric *metric, double *value,
		       double *other, struct pmemu_error *err);
void sweep_capture_close(struct sweep_capture *capture);

#endif
