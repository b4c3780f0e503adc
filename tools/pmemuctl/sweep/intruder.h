/* SPDX-License-Identifier: GPL-2.0 */
/* What others can do to a run: slow it with a target of their own, or stop it. */
#ifndef PMEMUCTL_SWEEP_INTRUDER_H
#define PMEMUCTL_SWEEP_INTRUDER_H

#include <pthread.h>

#include "tools/pmemuctl/sweep/sweep.h"

/* A running target, other than own_id, of us, our descendants or the server. */
u32 sweep_find_overlap(const struct sweep *sweep, u32 own_id);
/* Whether that process, or a descendant, is stopped by a signal. */
bool sweep_has_stopped(u32 pid);
/* Kills it and its descendants. */
void sweep_kill_family(u32 pid);

struct sweep_freeze_watch {
	pthread_t thread;
	int epoll, end;
};

/* With signals held. The end tells whether we were stopped or frozen meanwhile. */
int sweep_freeze_watch_start(struct sweep_freeze_watch *watch);
bool sweep_freeze_watch_end(const struct sweep_freeze_watch *watch);

#endif
