/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the parts of `pmemuctl sweep` share. A case is a command with a value for each
 * parameter. A point is a case on a memory, of which the first is native. A slot is a
 * point in a round, and may take several runs to fill.
 */
#ifndef PMEMUCTL_SWEEP_H
#define PMEMUCTL_SWEEP_H

#include <math.h>

#include "tools/lib/results/results.h"
#include "tools/lib/results/statistics.h"
#include "tools/pmemuctl/sweep/file.h"
#include "tools/pmemuctl/sweep/options.h"
#include "tools/pmemuctl/target/place.h"

#define SWEEP_MAX_WARNINGS 3

struct sweep_memory {
	/* With no figure, as for the first, nothing is slowed. */
	struct pmemu_device device;
	bool best_effort;
	char label[160];
};

struct sweep_point {
	size_t nr_bad;
	bool is_warm;
	/* Where its statistics are in the JSON file, and their room. */
	size_t json_at, json_width;
};

struct sweep_slot {
	bool good;
	/* It is good, or this process has had its try. */
	bool done;
	/* Of its last good run, among the sweep's hosts. */
	u16 host;
};

struct sweep_run {
	size_t point;
	/* From 1, or 0 for a warm-up. */
	u32 round;
	enum pmemu_outcome outcome;
	int exit_status;
	/* NAN for what it did not yield. */
	double values[SWEEP_MAX_QUANTITIES];
	char reason[PMEMU_REASON_SIZE];
	/* It was stopped for a while, which says nothing about the next try. */
	bool suspended;
	/* The sweep's own, beside those of the report. */
	const char *warnings[SWEEP_MAX_WARNINGS];
	size_t nr_warnings;
	/* Where its output is kept, but for the suffixes; or empty. */
	char output[PATH_MAX];
	/* Its model is 0 if the run had no target. */
	struct pmemu_target_info report;
};

/* What the runs of an earlier sweep must share with ours. */
struct sweep_identity {
	char *command, *options, *lists;
};

struct sweep {
	/* NULL where nothing is run. */
	const struct pmemu_host *host;
	const struct arguments *args;
	const struct sweep_options *options;
	struct sweep_identity identity;
	char started[sizeof("2026-12-25T23:59:59Z")];

	/* Each target starts as this. It has a selector only for a server. */
	struct pmemu_target_info request;
	struct pmemu_trial trial;
	/* Of every run, the native ones too. */
	struct placement placement;
	/* The last report. */
	struct pmemu_target_info method;

	struct sweep_memory *memories;
	size_t nr_memories, nr_cases, nr_points;
	struct sweep_point *points;
	/* For each quantity of each point. */
	struct pmemu_tally *tallies;
	/* For each point of each round that there can be. */
	struct sweep_slot *slots;
	/* How many each case is to have. A precision raises them. */
	u32 *rounds;
	/* Of the slots in those rounds. */
	size_t nr_slots, nr_good, nr_done;

	/* What the records come to, those that were resumed too. */
	size_t nr_runs, nr_slowed_runs;
	bool has_good_run, has_failed_cleanup;
	u32 models;
	/* Those of the first run that names any, and whether a later one had others. */
	struct pmemu_error signals;
	bool mixes_signals;
	json_t *remarks;
	/* Each one's number by its name; and a set. */
	json_t *hosts, *cpus;
	/* The last good record of a slowed run, or NULL. */
	json_t *last_slowed;

	struct sweep_file csv, json, plot;
	bool has_headings;
	/* Every record, a line each: for --plot, or in a task of Slurm's. Else NULL. */
	FILE *log;
};

struct sweep_label {
	char text[512];
};

static inline json_t *real_or_null(double value)
{
	return isfinite(value) ? json_real(value) : json_null();
}

static inline struct sweep_memory *sweep_memory_of(const struct sweep *sweep,
						   size_t point)
{
	return &sweep->memories[point % sweep->nr_memories];
}

static inline size_t sweep_case_of(const struct sweep *sweep, size_t point)
{
	return point / sweep->nr_memories;
}

static inline size_t sweep_baseline_of(const struct sweep *sweep, size_t point)
{
	return point - point % sweep->nr_memories;
}

static inline struct sweep_slot *sweep_slot(const struct sweep *sweep,
					    size_t point, u32 round)
{
	return &sweep->slots[(round - 1) * sweep->nr_points + point];
}

static inline struct pmemu_tally *sweep_tally(const struct sweep *sweep,
					      size_t point, size_t quantity)
{
	return &sweep->tallies[point * (1 + sweep->options->nr_metrics) +
			       quantity];
}

static inline struct pmemu_statistics sweep_ratio(const struct sweep *sweep,
						  size_t point, size_t quantity)
{
	return pmemu_tally_ratio(
		sweep_tally(sweep, point, quantity),
		sweep_tally(sweep, sweep_baseline_of(sweep, point), quantity));
}

/* memories.c */
int sweep_lay_out_memories(struct sweep *sweep, struct pmemu_error *err);
bool sweep_is_native(const struct sweep_memory *memory);

/* points.c */
int sweep_lay_out(struct sweep *sweep, struct pmemu_error *err);
void sweep_free_points(struct sweep *sweep);
/* Of a point's command, or "" if it has none. */
const char *sweep_command_name(const struct sweep *sweep, size_t point);
/* As "redis, threads=4, cxl-a". */
struct sweep_label sweep_label(const struct sweep *sweep, size_t point);
/* Puts point, point_number, command_name and parameters. */
void sweep_put_point(json_t **json, const struct sweep *sweep, size_t point);
/* The one that has those and the record's figures, or -1. */
int sweep_find_point(const struct sweep *sweep, const json_t *record);
/* The words to execute for a shell command, or with NULL for the point's own. NULL if memory ran out. */
char **sweep_words(const struct sweep *sweep, size_t point, const char *script);
void sweep_free_words(char **words);

/* rounds.c */
/* Gives the case that many, if it has fewer. */
void sweep_extend_case(struct sweep *sweep, size_t which, u32 rounds);
/* How many points are less precise than asked. */
size_t sweep_count_imprecise(const struct sweep *sweep);
int sweep_run_rounds(struct sweep *sweep, struct pmemu_error *err);
void sweep_list_runs(const struct sweep *sweep);

/* run.c */
void sweep_catch_signals(void);
/* The signal that has asked us to stop, or 0. */
int sweep_interruption(void);
/* Starts and stops a target of that point, to learn early what the module says. */
int sweep_rehearse(struct sweep *sweep, size_t point, struct pmemu_error *err);
/* Both fail only where going on is useless. A run that went wrong is marked. */
int sweep_run(struct sweep *sweep, struct sweep_run *run,
	      struct pmemu_error *err);
int sweep_clean_up(struct sweep *sweep, size_t point, struct pmemu_error *err);

/* record.c. A run's record is a JSON object, and the source of every output. */
json_t *sweep_record(const struct sweep *sweep, const struct sweep_run *run);
/* Takes it into the statistics, the counts and the remarks. */
int sweep_count_record(struct sweep *sweep, size_t point, json_t *record,
		       struct pmemu_error *err);
/* Marks a slot as good, with no value. */
void sweep_fill_slot(struct sweep *sweep, size_t point, u32 round,
		     const char *host);
u16 sweep_host_number(const struct sweep *sweep, const char *host);
/* "unified", or "stalls, full": 0.1.0 chose a model for each point. */
struct pmemu_description sweep_models(const struct sweep *sweep);
/* Calls print() with each note and warning, and with the runs that have it. */
void sweep_for_each_remark(const struct sweep *sweep,
			   void (*print)(void *context, const char *kind,
					 const char *text, const char *runs),
			   void *context);
/* The texts of all runs, each once. */
json_t *sweep_remarks_of_kind(const struct sweep *sweep, const char *kind);

/* journal.c: the files together. A regular one is not touched before the first save. */
int sweep_journal_open(struct sweep *sweep, struct pmemu_error *err);
/* Adds the records of an earlier sweep, if any, and checks that there is room. */
int sweep_journal_begin(struct sweep *sweep, const json_t *resumed,
			struct pmemu_error *err);
/* Counts it too. NULL stands for memory that ran out. */
int sweep_journal_add(struct sweep *sweep, size_t point, json_t *record,
		      struct pmemu_error *err);
int sweep_journal_save(struct sweep *sweep, struct pmemu_error *err);
/* Prints the chart, draws the plot and puts the files in place. Returns whether all went well. */
bool sweep_journal_end(struct sweep *sweep, bool broke_off);
void sweep_journal_close(struct sweep *sweep);

/* csv.c and json.c: a heading, then each record as it comes. */
struct pmemu_columns sweep_columns(const struct sweep_options *options);
int sweep_csv_begin(struct sweep *sweep, struct pmemu_error *err);
int sweep_csv_add(struct sweep *sweep, const json_t *record,
		  struct pmemu_error *err);
/* Without a host, the heading has the machine of @first. */
int sweep_json_begin(struct sweep *sweep, const json_t *first,
		     struct pmemu_error *err);
/* After the record is counted. */
int sweep_json_add(struct sweep *sweep, const json_t *record,
		   struct pmemu_error *err);
/* After it is saved: brings the statistics that it changed up to date. */
int sweep_json_update(struct sweep *sweep, size_t point,
		      struct pmemu_error *err);
int sweep_json_end(struct sweep *sweep, struct pmemu_error *err);

/* identity.c */
int sweep_identify(struct sweep *sweep, struct pmemu_error *err);
void sweep_free_identity(struct sweep_identity *identity);
int sweep_put_identity(json_t *record, const struct sweep *sweep);
/* The points of a device's curves. The caller frees the result. */
char *sweep_curves_text(const struct pmemu_device *device);
/* Returns the point of a record that this sweep could have made, without its identity; or fails. */
int sweep_check_record(const struct sweep *sweep, json_t *record,
		       struct pmemu_error *err);

/* resume.c. The records to go on from, if they are this sweep's. It changes no file. */
json_t *sweep_resume(struct sweep *sweep, struct pmemu_error *err);

/* method.c */
/* Takes on those defaults of earlier runs that are no longer ours. */
void sweep_adopt_method(struct sweep *sweep, const json_t *records);
int sweep_adopt_no_settle(struct sweep *sweep, struct pmemu_error *err);
/* Refuses records of that memory which the last report shows to be made otherwise. */
int sweep_check_method(const struct sweep *sweep, size_t memory,
		       const json_t *records, struct pmemu_error *err);

/* chart.c. @ns_per_run is 0 while it is not known. */
void sweep_show_progress(const struct sweep *sweep, const char *what,
			 double ns_per_run);
void sweep_show_run(const struct sweep *sweep, const struct sweep_run *run,
		    double ns_per_run);
/* For runs that come many at a time. */
void sweep_show_batch(const struct sweep *sweep, const char *what,
		      double ns_per_run);
void sweep_print_chart(FILE *out, const struct sweep *sweep);

/* prepare.c: every check that can be made before the first run. */
int sweep_choose_subject(struct sweep *sweep, int *cpu,
			 struct pmemu_error *err);
int sweep_prepare_points(struct sweep *sweep, int cpu, const json_t *resumed,
			 struct pmemu_error *err);

/* slurm.c */
/* Refuses to begin beside an earlier job array, or says whether the journal is its own. */
int sweep_slurm_look(const struct sweep *sweep, bool *is_anew,
		     struct pmemu_error *err);
/* Gathers an earlier array's runs, submits what is missing, and gathers that. */
int sweep_slurm_run(struct sweep *sweep, struct pmemu_error *err);

#endif
