/* SPDX-License-Identifier: GPL-2.0 */
/* labctl's commands, and what they share. A helper that fails exits. */
#ifndef LAB_LABCTL_H
#define LAB_LABCTL_H

#include <stddef.h>
#include <stdint.h>

#define EXIT_LAB 125

int cmd_compare(int argc, char **argv);
int cmd_counts(int argc, char **argv);
int cmd_device(int argc, char **argv);
int cmd_latency(int argc, char **argv);
int cmd_relay(int argc, char **argv);
int cmd_time(int argc, char **argv);
int cmd_trim(int argc, char **argv);
int cmd_tsc_khz(int argc, char **argv);

/* Prints the running command's usage line. */
__attribute__((noreturn)) void usage_error(void);

uint64_t parse_latency_ns(const char *text);
uint64_t parse_in_range(const char *what, const char *text, uint64_t min,
			uint64_t max);

/* An @out or @error of -1 leaves that stream alone. Returns the pid. */
int spawn(char *const argv[], int out, int error);
/* Returns the status as a shell would give it. */
int await(int pid);

#endif
