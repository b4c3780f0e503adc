// SPDX-License-Identifier: GPL-2.0
/* A sweep's files together: each record goes to all of them, and at the end they take their places. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/plot/figure.h"
#include "tools/pmemuctl/sweep/sweep.h"

/* As in "--csv ./benchmark -- argument". */
static bool is_program(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) &&
	       (status.st_mode & S_IXUSR) && !strchr(basename(path), '.');
}

static int open_files(struct sweep *sweep, struct pmemu_error *err)
{
	const struct sweep_options *options = sweep->options;
	const struct sweep_output outputs[] = { options->csv,
						options->json,
						{ options->plot != NULL,
						  options->plot } };
	struct sweep_file *const files[] = { &sweep->csv, &sweep->json,
					     &sweep->plot };

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		const char *path = outputs[i].path;
		int status;

		if (path && is_program(path))
			return pmemu_fail(
				err, EEXIST,
				"'%s' is a program, and the results would replace it; put the command after --",
				path);
		status = outputs[i].wanted ?
				 sweep_file_open(files[i], path, err) :
				 0;
		/* The sweep that has the file may be this one. */
		for (size_t j = 0; j < i; j++)
			if (sweep_file_is_same(files[i], files[j]))
				return pmemu_fail(
					err, EINVAL,
					"'%s' is named for two outputs; give each its own file",
					path ?: "-");
		if (status)
			return -1;
	}
	return 0;
}

int sweep_journal_open(struct sweep *sweep, struct pmemu_error *err)
{
	if (open_files(sweep, err))
		return -1;
	if (!sweep->options->plot)
		return 0;
	if (gnuplot_check(sweep->options->plot, err))
		return pmemu_error_prefix(err, "--plot: ");
	/* Not on the heap, which each command's fork would copy. */
	sweep->log = open_scratch(err);
	return sweep->log ? 0 : -1;
}

static int add_headings(struct sweep *sweep, const json_t *first,
			struct pmemu_error *err)
{
	if (sweep->has_headings)
		return 0;
	sweep->has_headings = true;
	return sweep_csv_begin(sweep, err) ?:
					     sweep_json_begin(sweep, first, err);
}

static int add_to_log(struct sweep *sweep, json_t *record,
		      struct pmemu_error *err)
{
	json_t *line;
	int failed;

	if (!sweep->log)
		return 0;
	line = json_copy(record);
	failed = sweep_put_identity(line, sweep) ||
		 json_dumpf(line, sweep->log, JSON_COMPACT) ||
		 fputc('\n', sweep->log) < 0 || fflush(sweep->log) ||
		 fdatasync(fileno(sweep->log));
	json_decref(line);
	return failed ? pmemu_fail_errno(err, "cannot keep the run's record") :
			0;
}

int sweep_journal_add(struct sweep *sweep, size_t point, json_t *record,
		      struct pmemu_error *err)
{
	/* An earlier version lacks some of these, and a spreadsheet may have changed them. */
	json_incref(record);
	sweep_put_point(&record, sweep, point);
	if (!record)
		return pmemu_fail(err, ENOMEM, "out of memory");
	json_decref(record);
	if (add_headings(sweep, record, err) ||
	    sweep_count_record(sweep, point, record, err) ||
	    add_to_log(sweep, record, err))
		return -1;
	return sweep_csv_add(sweep, record, err) ?:
		       sweep_json_add(sweep, record, err);
}

int sweep_journal_begin(struct sweep *sweep, const json_t *resumed,
			struct pmemu_error *err)
{
	json_t *record;
	size_t i;

	if (sweep->host && add_headings(sweep, NULL, err))
		return -1;
	json_array_foreach(resumed, i, record)
		if (sweep_journal_add(sweep, sweep_find_point(sweep, record),
				      record, err))
			return -1;
	for (i = 0; sweep->has_headings && i < sweep->nr_points;
	     i += sweep->nr_memories)
		if (sweep_json_update(sweep, i, err))
			return -1;
	if (sweep_file_check_room(&sweep->csv, err) ||
	    sweep_file_check_room(&sweep->json, err) ||
	    sweep_file_check_room(&sweep->plot, err))
		return -1;
	if (sweep->options->resume)
		complain("%zu of the %zu runs are done already", sweep->nr_good,
			 sweep->nr_slots);
	return 0;
}

/* One file's failure costs the other nothing. */
int sweep_journal_save(struct sweep *sweep, struct pmemu_error *err)
{
	bool good = sweep->has_good_run;
	int status = sweep_file_save(&sweep->csv, good, err);

	return sweep_file_save(&sweep->json, good, err) ?: status;
}

static int add_to_file(void *file, const void *bytes, size_t size,
		       struct pmemu_error *err)
{
	return sweep_file_add(file, bytes, size, "", err) ?:
		       sweep_file_save(file, true, err);
}

static int draw(struct sweep *sweep, const struct plot_figure *figure,
		struct pmemu_error *err)
{
	struct gnuplot gnuplot;

	if (gnuplot_open(&gnuplot, sweep->options->plot, err))
		return -1;
	if (!plot_put_script(&gnuplot, figure, err))
		return gnuplot_draw(&gnuplot, add_to_file, &sweep->plot, err);
	fclose(gnuplot.script);
	return -1;
}

static int plot(struct sweep *sweep, struct pmemu_error *err)
{
	const struct plot_options options = {
		.y = { sweep->options->plot_only }, .notes = true
	};
	struct plot_figure figure = { .options = &options };
	json_t *records = json_array(), *record;
	int status;

	rewind(sweep->log);
	while ((record = json_loadf(sweep->log, JSON_DISABLE_EOF_CHECK, NULL)))
		json_array_append_new(records, record);
	status = plot_lay_out_runs(&figure, records, err) ?:
			 draw(sweep, &figure, err);
	plot_figure_free(&figure);
	json_decref(records);
	return status ? pmemu_error_prefix(err, "'%s' is not drawn: ",
					   sweep->options->plot) :
			0;
}

/* Earlier results give way only to a finished sweep with good, slowed runs. */
static int commit(struct sweep *sweep, struct sweep_file *file,
		  struct pmemu_error *err)
{
	return sweep->nr_done == sweep->nr_slots && sweep->last_slowed ?
		       sweep_file_commit(file, err) :
		       0;
}

bool sweep_journal_end(struct sweep *sweep, bool broke_off)
{
	bool stdout_is_taken = sweep->csv.stream == stdout ||
			       sweep->json.stream == stdout ||
			       sweep->plot.stream == stdout;
	struct pmemu_error err;
	bool written;

	if (!sweep->nr_runs)
		return false;
	written = !sweep_json_end(sweep, &err) &&
		  !sweep_journal_save(sweep, &err);
	if (!written && !broke_off)
		complain("%s", err.message);
	sweep_print_chart(stdout_is_taken ? stderr : stdout, sweep);
	if (broke_off || !written)
		return false;
	if (commit(sweep, &sweep->csv, &err) ||
	    commit(sweep, &sweep->json, &err) ||
	    (sweep->plot.name &&
	     (plot(sweep, &err) || commit(sweep, &sweep->plot, &err)))) {
		complain("%s", err.message);
		return false;
	}
	return true;
}

void sweep_journal_close(struct sweep *sweep)
{
	sweep_file_close(&sweep->csv);
	sweep_file_close(&sweep->json);
	sweep_file_close(&sweep->plot);
	if (sweep->log)
		fclose(sweep->log);
}
