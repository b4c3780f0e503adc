/* SPDX-License-Identifier: GPL-2.0 */
/* The steps of pmemuctl stat: a plan, a report on each reading, and its printing. */
#ifndef PMEMUCTL_STAT_H
#define PMEMUCTL_STAT_H

#include <jansson.h>

#include "tools/lib/events/countable.h"
#include "tools/lib/netlink/count.h"
#include "tools/pmemuctl/cli/outlet.h"

#define STAT_MAX_ITEMS 64

/* One of the things that the user asked for. */
struct stat_item {
	struct pmemu_countable *countable;
	/* For each of its events, the place in the plan's. */
	u8 place[PMEMU_COUNTABLE_MAX_EVENTS];
};

struct stat_plan {
	struct stat_item items[STAT_MAX_ITEMS];
	size_t nr_items;
	/* The items' distinct events, and the same as the module takes them. */
	const struct pmemu_hw_event *events[PMEMU_COUNT_MAX_EVENTS];
	struct pmemu_count_request request;
};

/* A plan starts as zeros. list is as for -e. */
int stat_plan_add(struct stat_plan *plan, const struct pmemu_catalog *catalog,
		  const char *list, struct pmemu_error *err);

/*
 * Fills in the request's events, or says which cannot be counted, or not
 * together. command is for the advice to use perf, and may be empty.
 */
int stat_plan_finish(struct stat_plan *plan, const struct pmemu_cpu_id *cpu,
		     char *const *command, struct pmemu_error *err);

/* Adds to a refusal of the event at a place which one that is. Returns -1. */
int stat_plan_blame(const struct stat_plan *plan, size_t place,
		    struct pmemu_error *err);
void stat_plan_free(struct stat_plan *plan);

/* What was counted over some time. */
struct stat_span {
	const struct pmemu_count_reading *counted;
	/* From the start of the session. */
	u64 end_ns;
	u64 tsc_ticks;
};

/* As pmemuctl-stat(1) describes the JSON. NULL if memory ran out. */
json_t *stat_report(const struct stat_plan *plan, const struct stat_span *span,
		    bool per_box);

void stat_print_text(FILE *out, const json_t *report, bool is_interval);
void stat_print_csv(FILE *out, const json_t *report, bool with_header);

struct stat_style {
	enum {
		STAT_TEXT,
		STAT_JSON,
		STAT_CSV,
	} format;
	bool per_box;
	/* 0 for one report at the end. */
	u64 interval_ns;
	struct outlet *outlet;
};

/* Both return the exit status, or -1. */
int stat_watch_command(struct stat_plan *plan, const struct stat_style *style,
		       char *const *command, struct pmemu_error *err);
int stat_watch_process(const struct stat_plan *plan,
		       const struct stat_style *style, struct pmemu_error *err);

#endif
