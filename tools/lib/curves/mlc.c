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
#define BYTES_PER_MB 1e6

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

struct reader {
	struct pmemu_curves *family;
	const char *path;
	const struct pmemu_curve_hints *hints;
	/* Of the run that is being read. */
	bool has_command_line;
	double read_pct;
	enum {
		NO_TABLE,
		IN_TABLE,
		/* Another program's line came: the table may go on, or be over. */
		INTERRUPTED,
	} state;
	/* NULL until the table's first row. */
	struct pmemu_curve *curve;
};

static double read_pct_of(unsigned long type)
{
	unsigned int all;

	if (type >= ARRAY_SIZE(traffic_types))
		return MIX_UNKNOWN;
	all = traffic_types[type].reads + traffic_types[type].writes;
	return all ? 100.0 * traffic_types[type].reads / all : MIX_UNKNOWN;
}

/* Either letter case will do, as --loaded_latency has no option -w. */
static void read_command_line(struct reader *reader, char *words)
{
	char *word, *rest;

	reader->has_command_line = true;
	reader->read_pct = 100;
	for (word = strtok_r(words, SEPARATORS, &rest); word;
	     word = strtok_r(NULL, SEPARATORS, &rest)) {
		/* Each thread's traffic is then in a file that we lack. */
		if (!strncasecmp(word, "-o", 2)) {
			reader->read_pct = MIX_UNKNOWN;
			return;
		}
		if (!strncasecmp(word, "-W", 2))
			reader->read_pct =
				read_pct_of(strtoul(word + 2, NULL, 10));
	}
}

static int start_curve(struct reader *reader, struct pmemu_error *err)
{
	double read_pct = reader->read_pct;

	if (read_pct == MIX_UNKNOWN && !reader->hints->has_read_pct)
		return pmemu_fail(
			err, EINVAL,
			"the output does not say how much of this table's traffic is reads; give that with --reads, as in --reads 100%%");
	reader->curve = pmemu_curves_add(
		reader->family,
		read_pct == MIX_UNKNOWN ? reader->hints->read_pct : read_pct,
		reader->path, err);
	return reader->curve ? 0 : -1;
}

enum {
	DELAY,
	LATENCY,
	BANDWIDTH,
	NR_CELLS
};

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

static int read_row(struct reader *reader, const char *row,
		    struct pmemu_error *err)
{
	double cells[NR_CELLS];

	if (!split_row(row, cells))
		return reader->state == INTERRUPTED ?
			       0 :
			       pmemu_fail(
				       err, EINVAL,
				       "'%.80s' is not a delay, a latency and a bandwidth; give three numbers, with decimal points and no thousands separators",
				       row);
	reader->state = IN_TABLE;
	if (!cells[LATENCY])
		return pmemu_fail(err, EINVAL,
				  "MLC measured no latency; run it without -T");
	if (!reader->curve && start_curve(reader, err))
		return -1;
	return pmemu_curve_add_point(reader->curve,
				     cells[BANDWIDTH] * BYTES_PER_MB,
				     cells[LATENCY], err);
}

/* The second line of the table's heading. */
static bool names_units(const char *line)
{
	const size_t length = strlen("Delay");

	return !strncasecmp(line, "Delay", length) &&
	       line[length + strspn(line + length, SEPARATORS)] == '(';
}

static int start_table(struct reader *reader, const char *units,
		       struct pmemu_error *err)
{
	if (!strcasestr(units, "(ns)") || !strcasestr(units, "MB/s"))
		return pmemu_fail(
			err, EINVAL,
			"the units in '%.80s' are not MLC's; give the table in (ns) and MB/sec",
			units);
	reader->state = IN_TABLE;
	reader->curve = NULL;
	return 0;
}

static int read_line(struct reader *reader, char *line, struct pmemu_error *err)
{
	char *command_line = strcasestr(line, COMMAND_LINE);

	line += strspn(line, MARGIN);
	if (reader->state != NO_TABLE && isdigit((u8)*line))
		return read_row(reader, line, err);
	if (names_units(line))
		return start_table(reader, line, err);

	if (command_line) {
		read_command_line(reader, command_line + strlen(COMMAND_LINE));
	} else if (strcasestr(line, "Latency Checker")) {
		reader->has_command_line = false;
		reader->read_pct = MIX_UNKNOWN;
	} else if (strcasestr(line, "Read-only") && !reader->has_command_line) {
		reader->read_pct = 100;
	}

	/* MLC opens each of its tables with this word. */
	if (strcasestr(line, "Measuring"))
		reader->state = NO_TABLE;
	else if (reader->state == IN_TABLE && line[strspn(line, MARGIN "=-")])
		reader->state = INTERRUPTED;
	return 0;
}

int pmemu_curves_read_mlc(struct pmemu_curves *family, char *text,
			  const char *path,
			  const struct pmemu_curve_hints *hints,
			  struct pmemu_error *err)
{
	struct reader reader = { .family = family,
				 .path = path,
				 .hints = hints,
				 .read_pct = MIX_UNKNOWN };
	const char *line_end = strchr(text, '\n') ? "\n" : "\r";
	const char *last = "";
	size_t before = family->count;

	for (unsigned int number = 1; text; number++) {
		char *line = strsep(&text, line_end);

		if (line[strspn(line, MARGIN)])
			last = line;
		if (read_line(&reader, line, err))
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
