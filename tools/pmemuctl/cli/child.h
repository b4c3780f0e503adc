/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A command that is forked first and executed only when told to. From the
 * fork on, signals are held back, and go to the command.
 */
#ifndef PMEMUCTL_CLI_CHILD_H
#define PMEMUCTL_CLI_CHILD_H

#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

#include "tools/lib/base/error.h"

/* As in timeout(1). */
#define EXIT_WRAPPER_FAILED 125
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNAL_BASE 128

struct child {
	pid_t pid;
	/* Carries the word to go one way, and exec's errno the other. */
	int gate;
	sigset_t held_signals;
};

/* Whether execvp() would find @word, and as which path, with no links. */
bool find_program(const char *word, char path[PATH_MAX]);

/* streams are its standard input, output and error; NULL stands for ours. */
int child_fork(struct child *child, char *const *argv, const int streams[3],
	       struct pmemu_error *err);

/* Ends a child that was never released. */
void child_abandon(struct child *child);

/* Returns 0, or the errno of a failed exec. Either way, wait next. */
int child_release(struct child *child);

/* Returns the status to exit with. */
int child_wait(const struct child *child);

/* The same, but false once the timeout has passed, unless that is NULL. */
bool child_wait_for(const struct child *child, const struct timespec *timeout,
		    int *status);

/* Ends the hold, also of a failed fork. A request to end is then ours too. */
void child_return_signals(void);

/* All of the above, for a helper. Returns its exit status, or -1. */
int child_run(char *const *argv, const int streams[3], int *exec_error,
	      struct pmemu_error *err);

/* Whether the last command, or we with it, was stopped and continued. */
bool child_was_suspended(void);

/* Only then does a shell take a Ctrl-C to be meant for its loop. */
void die_of(int number);

/* Dies too, if status says that a signal killed the last command. */
void child_share_fate(int status);

#endif
