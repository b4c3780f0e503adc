/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMUCTL_CLI_OUTPUT_H
#define PMEMUCTL_CLI_OUTPUT_H

#include <sys/stat.h>

#include "tools/lib/netlink/count.h"
#include "tools/lib/report/report.h"

/* One line on stderr, after the program's name. */
void complain(const char *format, ...) PMEMU_PRINTF(1, 2);

/* Zeroed. Without memory the program ends, so this is not for one that has work to save. */
void *must_allocate(size_t count, size_t size);

/* Takes over json, which is NULL if memory ran out. */
int print_json(FILE *out, json_t *json, struct pmemu_error *err);

int print_target(FILE *out, const struct pmemu_host *host,
		 const struct pmemu_target_info *target, bool json,
		 struct pmemu_error *err);

/* To stdout. threads is NULL, or has a list for each target. sessions may be NULL. */
int print_targets(const struct pmemu_host *host,
		  const struct pmemu_target_list *targets,
		  const struct pmemu_thread_list *threads,
		  const struct pmemu_session_list *sessions, bool json,
		  struct pmemu_error *err);

/* One cell, escaped and quoted as it needs. */
void print_csv_text(FILE *out, const char *bytes);

/* Flushes out, and fails if any write to it has. */
int finish_output(FILE *out, const char *name, struct pmemu_error *err);

/* A file in memory, which no full disk can cut short. */
FILE *open_scratch(struct pmemu_error *err);

bool is_same_file(const struct stat *a, const struct stat *b);

/* A descriptor on which our caller gave us this file, as by 3>>log; or -1. */
int find_inherited(const struct stat *file, int preferred);

/* Leaves the file as it is, or absent. Sets errno. */
bool is_writable(const char *path);

#endif
