/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of `pmemuctl sweep` share. */
#ifndef PMEMUCTL_SWEEP_H
#define PMEMUCTL_SWEEP_H

#include <math.h>
#include <pthread.h>

#include "tools/lib/base/json.h"
#include "tools/pmemuctl/sweep/metric.h"
#include "tools/pmemuctl/sweep/series.h"
#include "tools/pmemuctl/cli/command.h"
#include "tools/pmemuctl/target/place.h"
#include "tools/pmemuctl/sweep/file.h"

#define SWEEP_MAX_POINTS 256
#define SWEEP_MAX_RUNS 1000
#define SWEEP_MAX_METRICS 8
#define SWEEP_MAX_WARNINGS 3
/* A run yields its time in seconds, and then each metric. */
#define SWEEP_TIME 0
#define SWEEP_MAX_QUANTITIES (1 + SWEEP_MAX_METRICS)

/* A figure, or both bandwidths together, with the values to try. */
struct sweep_axis {
	const char *name;
	/* The first of the figures that it sets, and the mask of them all. */
	enum pmemu_device_attr attr;
	u32 figures;
	struct pmemu_series series;
};

/* Those of a device, and the one for both bandwidths. */
#define NR_AXES (1 PMEMU_DEVICE_AXES(PMEMU_ROW_COUNT))

struct sweep_output {
	bool wanted;
	/* NULL for standard output. */
	const char *path;
};

struct sweep_options {
	struct sweep_axis axes[NR_AXES];
	u32 runs;
	struct pmemu_metric metrics[SWEEP_MAX_METRICS];
	size_t nr_metrics;
	const char *prepare;
	struct sweep_output csv, json;
	const char *plot;
	const char *plot_only;
	bool resume;
	/* By an option, either way. */
	bool kernel_time_given;
};

/* One point in one round. It may take several runs to get a good one. */
struct sweep_slot {
	bool good;
	/* It is good, or this process has had its try. */
	bool done;
	double values[SWEEP_MAX_QUANTITIES];
};

struct sweep_point {
	/* With no figure, as for the first point, nothing is slowed. */
	struct pmemu_device device;
	/* Into each axis's values. */
	u8 index[NR_AXES];
	char label[160];
	/* One for each round that there can be. */
	struct sweep_slot *slots;
	size_t nr_bad;
	/* Where its medians are in the JSON file, and their room. */
	size_t json_at, json_width;
};

enum sweep_outcome {
	SWEEP_OK,
	SWEEP_FAILED,
	SWEEP_DEGRADED,
	SWEEP_INTERRUPTED,
	NR_SWEEP_OUTCOMES
};

struct sweep_run {
	size_t point;
	/* From 1. */
	u32 round;
	enum sweep_outcome outcome;
	int exit_status;
	/* NAN for what it did not yield. */
	double values[SWEEP_MAX_QUANTITIES];
	char reason[PMEMU_REASON_SIZE];
	/* It was stopped for a while, which says nothing about the next try. */
	bool suspended;
	/* The sweep's own, beside those of the report. */
	const char *warnings[SWEEP_MAX_WARNINGS];
	size_t nr_warnings;
	/* Its model is 0 if the run had no target. */
	struct pmemu_target_info report;
};

/* What a command writes, each stream to a file of its own. */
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

/* What the runs of an earlier sweep must share with ours. */
struct sweep_identity {
	char *command, *options, *lists;
};

/* Of a point's good runs. The figures are NAN if it has none. */
struct sweep_summary {
	size_t good, bad;
	double median, least, most;
};

struct sweep {
	const struct pmemu_host *host;
	const struct arguments *args;
	const struct sweep_options *options;
	/* Each target starts as this. It has a selector only for a server. */
	struct pmemu_target_info request;
	struct pmemu_trial trial;
	/* Of every run, the native ones too. */
	struct placement placement;
	/* The last report. */
	struct pmemu_target_info method;
	struct sweep_identity identity;
	struct sweep_point points[1 + SWEEP_MAX_POINTS];
	size_t nr_points;
	/* What the records come to, those that were resumed too. */
	size_t nr_runs, nr_slowed_runs;
	/* Of the slots in the rounds that were asked for. */
	size_t nr_good, nr_done;
	u32 last_round;
	bool has_good_run, has_good_slowed_run;
	u32 models;
	/* Those of the first run that names any, and whether a later one had others. */
	struct pmemu_error signals;
	bool mixes_signals;
	json_t *remarks;
	char started[sizeof("2026-12-25T23:59:59Z")];
	struct sweep_file csv, json, plot;
};

static inline size_t sweep_nr_slots(const struct sweep *sweep)
{
	return sweep->nr_points * sweep->options->runs;
}

static inline json_t *real_or_null(double value)
{
	return isfinite(value) ? json_real(value) : json_null();
}

/* run.c */
void sweep_catch_signals(void);
/* The signal that has asked us to stop, or 0. */
int sweep_interruption(void);
/* Starts and stops a target of that point, to learn early what the module says. */
int sweep_rehearse(struct sweep *sweep, size_t point, struct pmemu_error *err);
/* Fails only where going on is useless. A run that went wrong is marked. */
int sweep_run(struct sweep *sweep, struct sweep_run *run,
	      struct pmemu_error *err);

/* capture.c. fds are the command's; its standard output may be dropped. */
int sweep_capture_open(struct sweep_capture *capture, bool with_stdout,
		       int fds[3], struct pmemu_error *err);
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

/* intruder.c */
/* A running target, other than own_id, of us, our descendants or the server. */
u32 sweep_find_overlap(const struct sweep *sweep, u32 own_id);
/* Whether that process, or a descendant, is stopped by a signal. */
bool sweep_has_stopped(u32 pid);

struct sweep_freeze_watch {
	pthread_t thread;
	int epoll, end;
};

/* With signals held. The end tells whether we were stopped or frozen meanwhile. */
int sweep_freeze_watch_start(struct sweep_freeze_watch *watch);
bool sweep_freeze_watch_end(const struct sweep_freeze_watch *watch);

/* points.c */
int sweep_lay_out(struct sweep *sweep, struct pmemu_error *err);
bool sweep_is_native(const struct sweep_point *point);
/* The first axis with several values, or else with one. NULL if none is given. */
const struct sweep_axis *sweep_main_axis(const struct sweep_options *options);
/* The values of the axes that vary, but for skipped. */
struct pmemu_description sweep_describe(const struct sweep *sweep,
					const struct sweep_point *point,
					const struct sweep_axis *skipped);
const char *sweep_quantity_name(const struct sweep_options *options,
				size_t quantity);
const char *sweep_outcome_name(enum sweep_outcome outcome);
/* "unified", or "stalls, full": 0.1.0 chose a model for each point. */
struct pmemu_description sweep_models(const struct sweep *sweep);
struct sweep_summary sweep_summarize(const struct sweep *sweep, size_t point,
				     size_t quantity);

/* record.c. A run's record is a JSON object, and the source of every output. */
json_t *sweep_record(const struct sweep *sweep, const struct sweep_run *run);
/* "" where there is none. */
const char *sweep_record_text(const json_t *record, const char *key);
bool sweep_record_is_good(const json_t *record);
json_t *sweep_record_value(const struct sweep_options *options,
			   const json_t *record, size_t quantity);
/* Takes it into the medians, the counts and the remarks. */
void sweep_count_record(struct sweep *sweep, size_t point,
			const json_t *record);
/* Calls print() with each note and warning, and with the runs that have it. */
void sweep_for_each_remark(const struct sweep *sweep,
			   void (*print)(void *context, const char *kind,
					 const char *text, const char *runs),
			   void *context);
/* The texts of all runs, each once. */
json_t *sweep_remarks_of_kind(const struct sweep *sweep, const char *kind);

/* csv.c and json.c: a heading, then each record as it comes. */
bool sweep_csv_has_column(const char *name);
int sweep_csv_begin(struct sweep *sweep, struct pmemu_error *err);
int sweep_csv_add(struct sweep *sweep, const json_t *record,
		  struct pmemu_error *err);
int sweep_json_begin(struct sweep *sweep, struct pmemu_error *err);
/* After the record is counted. */
int sweep_json_add(struct sweep *sweep, const json_t *record,
		   struct pmemu_error *err);
/* After it is saved: brings the medians that it changed up to date. */
int sweep_json_update(struct sweep *sweep, size_t point,
		      struct pmemu_error *err);
int sweep_json_end(struct sweep *sweep, struct pmemu_error *err);

/* Both return an array of the records, with the identity's keys where it is known. */
json_t *sweep_csv_parse(const struct sweep *sweep, char *text,
			struct pmemu_error *err);
json_t *sweep_json_parse(const struct sweep *sweep, char *text,
			 struct pmemu_error *err);

/* resume.c */
int sweep_identify(struct sweep *sweep, struct pmemu_error *err);
/* An array of strings as a shell would take them. The caller frees the result. */
char *sweep_command_text(const json_t *words);
/* The same for the points of a device's curves. */
char *sweep_curves_text(const struct pmemu_device *device);
/* The point that has that label and those figures, or -1. */
int sweep_find_point(const struct sweep *sweep, const json_t *record);
/* The records to go on from, if they are this sweep's. It changes no file. */
json_t *sweep_resume(struct sweep *sweep, struct pmemu_error *err);
/* Refuses records of that point which the last report shows to be made otherwise. */
int sweep_check_method(const struct sweep *sweep, size_t point,
		       const json_t *records, struct pmemu_error *err);

/* chart.c */
void sweep_show_progress(const struct sweep *sweep, size_t point,
			 double ns_per_run);
void sweep_show_run(const struct sweep *sweep, const struct sweep_run *run);
void sweep_print_chart(FILE *out, const struct sweep *sweep);

/* plot.c */
/* Saves it, and leaves the commit to the caller. */
int sweep_plot(struct sweep *sweep, struct pmemu_error *err);

/* prepare.c: every check that can be made before the first run. */
int sweep_open_files(struct sweep *sweep, struct pmemu_error *err);
int sweep_choose_subject(struct sweep *sweep, int *cpu,
			 struct pmemu_error *err);
int sweep_prepare_points(struct sweep *sweep, int cpu, const json_t *resumed,
			 struct pmemu_error *err);

/* main.c */
int sweep_main(const struct pmemu_host *host, const struct arguments *args,
	       const struct sweep_options *options, struct pmemu_error *err);

#endif
