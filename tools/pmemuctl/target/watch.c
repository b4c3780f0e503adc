// SPDX-License-Identifier: GPL-2.0
/* A live table. Each figure is of the time between two snapshots. */
#include "tools/pmemuctl/target/watch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tools/lib/report/findings.h"
#include "tools/lib/base/json.h"
#include "tools/lib/base/samples.h"
#include "tools/lib/base/text.h"
#include "tools/lib/base/tsc.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/target/rates.h"
#include "tools/pmemuctl/target/target.h"

#define CLEAR_SCREEN "\033[H\033[J"
#define ROW "%6s %7s %-8s %8s %6s %10s %10s  %.*s"
#define ROW_WIDTH 63

/* A target, or one of its threads. */
struct row {
	u32 id;
	/* 0 for the target. */
	u32 tid;
	const char *state;
	char name[128];
	struct pmemu_accounts_info accounts;
	u32 stall_per_miss_ps;
	/* Since the last snapshot. */
	struct rates rates;
};

struct snapshot {
	double time_ns;
	struct row *rows;
	size_t count;
};

static int add_target(const struct pmemu_host *host,
		      const struct pmemu_target_info *target,
		      struct snapshot *now, struct pmemu_error *err)
{
	u32 stall_per_miss_ps = target->tuning.calibration.stall_per_miss_ps;
	struct pmemu_thread_list threads;
	struct pmemu_findings findings;
	struct row *rows, *row;

	/* A target that was stopped meanwhile has no threads. */
	if (pmemu_client_list_threads(host->client, target->selector.id,
				      &threads, err) &&
	    err->code != ENOENT)
		return -1;
	rows = reallocarray(now->rows, now->count + 1 + threads.count,
			    sizeof(*rows));
	if (!rows) {
		free(threads.items);
		return pmemu_fail(err, ENOMEM, "out of memory");
	}
	now->rows = rows;
	pmemu_findings_derive(target, &findings);
	row = &rows[now->count++];
	*row = (struct row){ .id = target->selector.id,
			     .state = findings.state,
			     .accounts = target->accounts,
			     .stall_per_miss_ps = stall_per_miss_ps };
	if (*target->degraded)
		row->state = "degraded";
	else if (target->paused && target->state == PMEMU_TARGET_RUNNING)
		row->state = "paused";
	snprintf(row->name, sizeof(row->name), "%.100s%s",
		 *target->selector.cgroup ? target->selector.cgroup :
					    target->comm,
		 findings.coarse ? " (coarse)" : "");

	for (size_t i = 0; i < threads.count; i++) {
		const struct pmemu_thread_info *thread = &threads.items[i];

		/* One outside our pid namespace cannot be told from the next. */
		if (!thread->tid)
			continue;
		row = &rows[now->count++];
		*row = (struct row){ .id = target->selector.id,
				     .tid = thread->tid,
				     .state = thread->paused ? "paused" :
							       "running",
				     .accounts = thread->accounts,
				     .stall_per_miss_ps = stall_per_miss_ps };
		strcpy(row->name, thread->comm);
	}
	free(threads.items);
	return 0;
}

static int by_identity(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return a->id != b->id ? (a->id > b->id) - (a->id < b->id) :
				(a->tid > b->tid) - (a->tid < b->tid);
}

/* Of the target with that id, or of all if it is 0. The caller frees the rows. */
static int take_snapshot(const struct pmemu_host *host, u32 id,
			 struct snapshot *now, struct pmemu_error *err)
{
	struct pmemu_target_list targets;
	int status = 0;

	*now = (struct snapshot){ .time_ns = pmemu_now_ns() };
	if (pmemu_client_list_targets(host->client, &targets, err))
		return -1;
	for (size_t i = 0; i < targets.count && !status; i++)
		if (!id || targets.items[i].selector.id == id)
			status = add_target(host, &targets.items[i], now, err);
	free(targets.items);
	if (now->count)
		qsort(now->rows, now->count, sizeof(*now->rows), by_identity);
	return status;
}

static void compare(struct row *row, const struct snapshot *before,
		    double span_ns)
{
	static const struct pmemu_accounts_info none;
	const struct row *earlier = before->count ?
					    bsearch(row, before->rows,
						    before->count, sizeof(*row),
						    by_identity) :
					    NULL;

	row->rates = rates_between(earlier ? &earlier->accounts : &none,
				   &row->accounts, span_ns,
				   row->stall_per_miss_ps);
}

static json_t *known(double value)
{
	return value < 0 ? json_null() : json_real(value);
}

static int print_line_of_json(const struct snapshot *now,
			      struct pmemu_error *err)
{
	json_t *rows = json_array();
	int failed;

	for (size_t i = 0; i < now->count; i++) {
		const struct row *row = &now->rows[i];
		json_t *json = json_object();

		pmemu_json_put(&json, "id", pmemu_json_number(row->id));
		pmemu_json_put(&json, "tid", pmemu_json_figure(row->tid));
		pmemu_json_put(&json, "name", pmemu_json_text(row->name));
		pmemu_json_put(&json, "state", json_string(row->state));
		pmemu_json_put(&json, "slowdown", known(row->rates.slowdown));
		pmemu_json_put(&json, "delay_share",
			       known(row->rates.delay_share));
		pmemu_json_put(&json, "read_bytes_per_s",
			       known(row->rates.read_bytes_per_s));
		pmemu_json_put(&json, "read_is_estimate",
			       json_boolean(row->rates.read_is_estimate));
		pmemu_json_put(&json, "write_bytes_per_s",
			       known(row->rates.write_bytes_per_s));
		pmemu_json_append(&rows, json);
	}
	failed = json_dumpf(rows, stdout, JSON_REAL_PRECISION(6));
	json_decref(rows);
	putchar('\n');
	return failed ? pmemu_fail_errno(err, "cannot write the table") : 0;
}

static struct pmemu_quantity rate_cell(double value, bool is_estimate)
{
	struct pmemu_quantity cell = { "-" };

	if (value >= 0)
		snprintf(cell.text, sizeof(cell.text), "%s%.16s",
			 is_estimate ? "~" : "",
			 pmemu_format_bandwidth(value).text);
	return cell;
}

static void print_row(const struct row *row, int name_width)
{
	struct pmemu_quantity id = {}, tid = {}, slowdown = { "-" },
			      share = { "-" };

	snprintf(row->tid ? tid.text : id.text, sizeof(id.text), "%u",
		 row->tid ?: row->id);
	if (row->rates.slowdown >= 0) {
		snprintf(slowdown.text, sizeof(slowdown.text), "%.2fx",
			 row->rates.slowdown);
		snprintf(share.text, sizeof(share.text), "%.0f%%",
			 100 * row->rates.delay_share);
	}
	pmemu_print_line(stdout, ROW, id.text, tid.text, row->state,
			 slowdown.text, share.text,
			 rate_cell(row->rates.read_bytes_per_s,
				   row->rates.read_is_estimate)
				 .text,
			 rate_cell(row->rates.write_bytes_per_s, false).text,
			 name_width, row->name);
}

/* On a short screen, threads give way so that every target shows. */
static void print_table(const struct snapshot *now)
{
	size_t nr_targets = 0, room = SIZE_MAX, shown = 0, hidden = 0;
	int name_width = sizeof(now->rows->name);
	struct winsize screen;

	for (size_t i = 0; i < now->count; i++)
		nr_targets += !now->rows[i].tid;
	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen)) {
		fputs(CLEAR_SCREEN, stdout);
		if (screen.ws_col > ROW_WIDTH)
			name_width = screen.ws_col - ROW_WIDTH;
		if (screen.ws_row > 4 && now->count > screen.ws_row - 4U)
			room = (screen.ws_row - 4U) / nr_targets;
	}
	pmemu_print_line(stdout, ROW, "TARGET", "TID", "STATE", "SLOWDOWN",
			 "DELAY", "READ", "WRITE", name_width, "NAME");
	for (size_t i = 0; i < now->count; i++) {
		shown = now->rows[i].tid ? shown + 1 : 0;
		if (!shown || shown < room)
			print_row(&now->rows[i], name_width);
		else
			hidden++;
	}
	if (hidden)
		printf("%zu more threads do not fit.\n", hidden);
	puts(now->count ? "" : "No targets.\n");
}

static int show(struct snapshot *now, const struct snapshot *before, bool json,
		struct pmemu_error *err)
{
	for (size_t i = 0; i < now->count; i++)
		compare(&now->rows[i], before, now->time_ns - before->time_ns);
	if (!json)
		print_table(now);
	else if (print_line_of_json(now, err))
		return -1;
	return finish_output(stdout, "standard output", err);
}

int watch(const struct pmemu_host *host, const struct arguments *args,
	  u64 interval_ns, u64 count, struct pmemu_error *err)
{
	const struct timespec interval = { interval_ns / NS_PER_S,
					   interval_ns % NS_PER_S };
	struct pmemu_target_info selected = {};
	struct snapshot before, now;
	int status;

	if (args->nr_selectors && find_target(host, args, &selected, err))
		return -1;
	status = take_snapshot(host, selected.selector.id, &before, err);
	for (u64 i = 0; !status && (!count || i < count); i++) {
		nanosleep(&interval, NULL);
		status = take_snapshot(host, selected.selector.id, &now, err) ?:
				 show(&now, &before, args->json, err);
		free(before.rows);
		before = now;
	}
	free(before.rows);
	return status;
}
