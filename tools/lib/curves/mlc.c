// SPDX-License-Identifier: GPL-2.0
/*
 * Of all that MLC prints, these lines matter:
 *
 *	Intel(R) Memory Latency Checker - v3.10
 *	Command line parameters: --loaded_latency -W2
 *	Using Read-only traffic type
 *	Delay	(ns)	MB/sec
 *	 00000	760.27	  54165.8
 *
 * A file may hold several runs, and lines of a shell or a mail around them.
 */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arith.h"
#include "tools/lib/curves/import.h"

/* Blanks, a no-break space's bytes, and what a spreadsheet or a table puts between cells. */
#define SEPARATORS " \t\r\xc2\xa0,;|\""
/* A mail's quotes, and a script's comments. */
#define MARGIN SEPARATORS ">#"
#define COMMAND_LINE "parameters:"

/* By the n of -Wn, as the memory controller sees them. From MLC's manual, at "-W". */
static const struct {
	u8 reads, writes;
} traffic_types[] = {
	[2] = { 2, 1 },	 [3] = { 3, 1 },  [5] = { 1, 1 },  [6] = { 0, 1 },
	[7] = { 2, 1 },	 [8] = { 1, 1 },  [9] = { 3, 1 },  [10] = { 2, 1 },
	[11] = { 3, 1 }, [12] = { 4, 1 }, [21] = { 1, 0 }, [23] = { 3, 1 },
	[27] = { 2, 1 },
};

#define MIX_UNKNOWN (-1.0)

/* Unless -g gives others, the delays rise from 0 to 20000. These are near enough. */
#define SATURATING_DELAY 15
#define IDLE_DELAY 9000

enum {
	DELAY,
	LATENCY,
	BANDWIDTH,
	NR_CELLS
};

struct reader {
	struct pmemu_family *family;
	const char *path;
	struct pmemu_curve_hints *hints;
	struct mlc_run {
		bool has_command_line, has_own_delays, has_thread_file;
		double read_pct;
	} run;
	struct mlc_table {
		bool is_open;
		/* The length of what a job log puts before each line. */
		size_t prefix;
		/* NULL until the first row. */
		struct pmemu_measured_curve *curve;
		double first_delay, last_delay;
	} table;
};

static double read_pct_of(unsigned long type)
{
	unsigned int all;

	if (type >= ARRAY_SIZE(traffic_types))
		return MIX_UNKNOWN;
	all = traffic_types[type].reads + traffic_types[type].writes;
	return all ? 100.0 * traffic_types[type].reads / all : MIX_UNKNOWN;
}

/* Either letter case will do, as --loaded_latency has no option -w or -G. */
static void read_options(struct mlc_run *run, char *words)
{
	char *word, *rest;

	for (word = strtok_r(words, SEPARATORS, &rest); word;
	     word = strtok_r(NULL, SEPARATORS, &rest)) {
		run->has_own_delays |= !strncasecmp(word, "-g", 2);
		run->has_thread_file |= !strncasecmp(word, "-o", 2);
		if (!strncasecmp(word, "-W", 2))
			run->read_pct =
				read_pct_of(strtoul(word + 2, NULL, 10));
	}
}

static void read_preamble(struct mlc_run *run, char *line)
{
	char *options = strcasestr(line, COMMAND_LINE);

	if (options) {
		*run = (struct mlc_run){ .has_command_line = true,
					 .read_pct = 100 };
		read_options(run, options + strlen(COMMAND_LINE));
	} else if (run->has_command_line && *line == '-') {
		/* A mail has wrapped the command line. */
		read_options(run, line);
	} else if (strcasestr(line, "Latency Checker")) {
		*run = (struct mlc_run){ .read_pct = MIX_UNKNOWN };
	} else if (!run->has_command_line && strcasestr(line, "Read-only")) {
		run->read_pct = 100;
	}
}

static int start_curve(struct reader *reader, struct pmemu_error *err)
{
	double read_pct = reader->run.read_pct;

	/* With -o, each thread's traffic is in a file that we lack. */
	if (read_pct == MIX_UNKNOWN || reader->run.has_thread_file) {
		if (!reader->hints->has_read_pct)
			return pmemu_fail(
				err, EINVAL,
				"the output does not say how much of this table's traffic is reads; give that with --reads, as in --reads 100%%");
		read_pct = reader->hints->read_pct;
		reader->hints->took_read_pct = true;
	}
	reader->table.curve = pmemu_family_add(reader->family, read_pct,
					       reader->path, err);
	return reader->table.curve ? 0 : -1;
}

static int close_table(struct reader *reader, struct pmemu_error *err)
{
	const struct mlc_table table = reader->table;

	reader->table = (struct mlc_table){};
	if (!table.curve || reader->run.has_own_delays ||
	    (table.first_delay <= SATURATING_DELAY &&
	     table.last_delay >= IDLE_DELAY))
		return 0;
	return pmemu_fail(
		err, EINVAL,
		"the table that ends here is cut short, with delays of only %g to %g; give the whole of it, from a run without -d",
		table.first_delay, table.last_delay);
}

static bool split_row(const char *row, double cells[NR_CELLS])
{
	int count = 0;

	while (count < NR_CELLS && isdigit((u8)*row)) {
		char *end;

		cells[count++] = strtod(row, &end);
		row = end + strspn(end, SEPARATORS);
	}
	return count == NR_CELLS && !*row;
}

/* @row starts with a digit, and so may a line of whatever ran after MLC. */
static int read_row(struct reader *reader, const char *row,
		    struct pmemu_error *err)
{
	struct mlc_table *table = &reader->table;
	double cells[NR_CELLS];

	if (!split_row(row, cells)) {
		if (table->last_delay >= IDLE_DELAY)
			return 0;
		return pmemu_fail(
			err, EINVAL,
			"'%.80s' is not a delay, a latency and a bandwidth; give three numbers, with decimal points and no thousands separators",
			row);
	}
	if (table->curve && cells[DELAY] <= table->last_delay &&
	    !reader->run.has_own_delays)
		return close_table(reader, err);
	if (!cells[LATENCY])
		return pmemu_fail(err, EINVAL,
				  "MLC measured no latency; run it without -T");
	if (!table->curve) {
		table->first_delay = cells[DELAY];
		if (start_curve(reader, err))
			return -1;
	}
	table->last_delay = cells[DELAY];
	return pmemu_curve_add_point(table->curve,
				     cells[BANDWIDTH] * PMEMU_BYTES_PER_MB,
				     cells[LATENCY], err);
}

/* Where the second line of a table's heading starts, or NULL if @line is none. */
static const char *find_units(const char *line)
{
	const char *word = strcasestr(line, "Delay");
	const char *next = word ? word + strlen("Delay") : "";

	return next[strspn(next, SEPARATORS)] == '(' ? word : NULL;
}

static int open_table(struct reader *reader, const char *line,
		      const char *units, struct pmemu_error *err)
{
	if (close_table(reader, err))
		return -1;
	if (!strcasestr(units, "(ns)") || !strcasestr(units, "MB/s"))
		return pmemu_fail(
			err, EINVAL,
			"the units in '%.80s' are not MLC's; give the table in (ns) and MB/sec",
			units);
	reader->table.is_open = true;
	if (units > line + strspn(line, MARGIN))
		reader->table.prefix = units - line;
	return 0;
}

static int read_line(struct reader *reader, char *line, struct pmemu_error *err)
{
	const char *units = find_units(line);
	const char *row = line + strnlen(line, reader->table.prefix);

	row += strspn(row, MARGIN);
	if (units)
		return open_table(reader, line, units, err);
	if (reader->table.is_open && isdigit((u8)*row))
		return read_row(reader, row, err);
	/* With these MLC begins another table, or another run. */
	if ((strcasestr(line, "Measuring") ||
	     strcasestr(line, "Latency Checker")) &&
	    close_table(reader, err))
		return -1;
	read_preamble(&reader->run, line + strspn(line, MARGIN));
	return 0;
}

int pmemu_family_read_mlc(struct pmemu_family *family, char *text,
			  const char *path, struct pmemu_curve_hints *hints,
			  struct pmemu_error *err)
{
	struct reader reader = { .family = family,
				 .path = path,
				 .hints = hints,
				 .run.read_pct = MIX_UNKNOWN };
	const char *line_end = strchr(text, '\n') ? "\n" : "\r";
	const char *last = "";
	size_t before = family->count;

	for (unsigned int number = 1; text; number++) {
		char *line = strsep(&text, line_end);

		if (line[strspn(line, MARGIN)])
			last = line;
		if (read_line(&reader, line, err) ||
		    (!text && close_table(&reader, err)))
			return pmemu_error_prefix(err, "%s:%u: ", path, number);
	}
	if (family->count > before)
		return 0;
	/* Where MLC refused its options, that line says why. */
	return pmemu_fail(
		err, EINVAL,
		"%s has no curve: it lacks MLC's table of loaded latencies, and ends with '%.*s'; give the whole output of mlc --loaded_latency, or Mess's or PROFET's JSON",
		path, (int)pmemu_smaller(strcspn(last, "\r"), 100), last);
}
