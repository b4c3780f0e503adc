/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Timed rounds of a pointer chase, in a process that is its own target. The
 * caller pins the process, and blocks the signals that are to cut it short.
 */
#ifndef PMEMU_CALIBRATION_TIMING_H
#define PMEMU_CALIBRATION_TIMING_H

#include <signal.h>

#include "tools/lib/calibration/chase.h"
#include "tools/lib/calibration/profile.h"
#include "tools/lib/netlink/client.h"

struct pmemu_timing {
	/* The caller sets these. */
	struct pmemu_client *client;
	u32 broken_signals;
	/* The target has each signal's count. */
	bool keeps_counts;
	/* With one of these pending, the next round fails with EINTR. */
	sigset_t stop_signals;
	/* On the monotonic clock. Later, noise is no reason for another attempt. */
	u64 patience_ns;

	struct pmemu_target_info target;
};

/*
 * Where the CPU counts stalls and other targets hold those counters, this fails
 * with EBUSY if needs_stalls, and otherwise does without.
 */
int pmemu_timing_start(struct pmemu_timing *timing, bool needs_stalls,
		       struct pmemu_error *err);
/* With whatever that model gets. */
int pmemu_timing_start_as(struct pmemu_timing *timing,
			  enum pmemu_model_id model, struct pmemu_error *err);
void pmemu_timing_stop(struct pmemu_timing *timing);

/* A system call closes the epoch, so the target is then up to the moment. */
int pmemu_timing_refresh(struct pmemu_timing *timing, struct pmemu_error *err);

bool pmemu_timing_counts_stalls(const struct pmemu_timing *timing);

/* Fills in the figures, from the first attempt that is quiet, or the quietest. */
int pmemu_time_memory(struct pmemu_timing *timing, struct pmemu_chase *chase,
		      struct pmemu_node_pair *pair, struct pmemu_error *err);

/*
 * pair holds the figures of this CPU with this chase. The process is slowed from
 * then on, and its target fit only to be stopped.
 */
int pmemu_time_interrupt(struct pmemu_timing *timing, struct pmemu_chase *chase,
			 const struct pmemu_node_pair *pair, u32 *cost_ns,
			 struct pmemu_error *err);

#endif
