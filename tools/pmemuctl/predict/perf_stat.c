// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/predict/perf_stat.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "tools/lib/base/text_file.h"

#define TEXT_HEADING "Performance counter stats for"
#define FILE_HEADING "# started on"
/* perf's lines are within these, and the program's own need not be read. */
#define MIN_LINE_LENGTH 4
#define MAX_LINE_LENGTH 1024

struct perf_line {
	const char *text;
	unsigned int number;
};

struct pmemu_perf_stat {
	char *text;
	/* Those above the text form's heading are left out. */
	struct perf_line *lines;
	size_t nr_lines;
	bool of_cpus;
};

#define for_each_line(stat, line)                                           \
	for (line = (stat)->lines; line < (stat)->lines + (stat)->nr_lines; \
	     line++)

/* The length of the look-alike that text starts with, or 0. */
static size_t read_look_alike(const char *text, char *plain)
{
	static const struct {
		const char *text;
		char plain;
	} marks[] = {
		{ "\u00a0", ' ' },  { "\u2007", ' ' }, { "\u2009", ' ' },
		{ "\u202f", ' ' },  { "\xa0", ' ' },   { "\ufeff", ' ' },
		{ "\u2019", '\'' }, { "\x92", '\'' },  { "\u066c", ',' },
		{ "\u066b", '.' },  { "\u201c", '"' }, { "\u201d", '"' },
		{ "\r\r\n", '\n' }, { "\r\n", '\n' },  { "\r", '\n' },
	};

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		if (!strncmp(text, marks[i].text, strlen(marks[i].text))) {
			*plain = marks[i].plain;
			return strlen(marks[i].text);
		}
	}
	return 0;
}

/* Undoes what locales, mail programs and terminals do to blanks and marks. */
static void make_plain(char *text)
{
	char *to = text;

	while (*text) {
		char plain = *text;

		if (plain == '\033' && text[1] == '[') {
			text += 2 + strspn(text + 2, "0123456789;?");
			text += *text && *text != '\n';
			continue;
		}
		text += (u8)plain > '~' || plain == '\r' ?
				read_look_alike(text, &plain) ?: 1 :
				1;
		*to++ = plain;
	}
	*to = '\0';
}

/* A mail program may have moved "(57.14%)" to a line of its own. */
static char *text_record_end(char *text)
{
	char *end = text + strcspn(text, "\n");
	char *next = *end ? end + 1 + strspn(end + 1, " \t>") : end;

	return *next == '(' ? next + strcspn(next, "\n") : end;
}

/* A tool may have spread an object over lines, or put several on one. */
static char *json_record_end(char *text)
{
	char *end = text + strcspn(text, "}\n");
	char *next;

	if (*end != '\n' || end == text || end[-1] != '{')
		return end;
	next = end + strcspn(end, "{}");
	return *next == '}' ? next : end;
}

static int add_line(struct pmemu_perf_stat *stat, struct perf_line line,
		    unsigned int headings[2], struct pmemu_error *err)
{
	const char *heading = strcasestr(line.text, TEXT_HEADING);

	headings[0] += !!strcasestr(line.text, FILE_HEADING);
	headings[1] += !!heading;
	if (headings[0] > 1 || headings[1] > 1)
		return pmemu_fail(
			err, EINVAL,
			"line %u starts a second run; keep one run in each file, or let `perf stat -r N` average them",
			line.number);
	if (heading) {
		stat->nr_lines = 0;
		stat->of_cpus = strcasestr(heading, "'system wide'") ||
				strcasestr(heading, "'CPU(s) ");
	} else if (strlen(line.text) <= MAX_LINE_LENGTH &&
		   strpbrk(line.text, "0123456789<")) {
		stat->lines[stat->nr_lines++] = line;
	}
	return 0;
}

static int split_lines(struct pmemu_perf_stat *stat, struct pmemu_error *err)
{
	bool is_json = strcasestr(stat->text, "\"counter-value\"");
	unsigned int number = 1, headings[2] = {};

	stat->lines = reallocarray(NULL,
				   strlen(stat->text) / MIN_LINE_LENGTH + 1,
				   sizeof(*stat->lines));
	if (!stat->lines)
		return pmemu_fail(err, ENOMEM, "out of memory");
	for (char *c = stat->text; *c;) {
		const struct perf_line line = { c, number };
		char *end = is_json ? json_record_end(c) : text_record_end(c);

		for (; c <= end && *c; c++) {
			if (*c == '\n') {
				*c = ' ';
				number++;
			}
		}
		*end = '\0';
		if (end - line.text >= MIN_LINE_LENGTH &&
		    add_line(stat, line, headings, err))
			return -1;
	}
	return 0;
}

struct pmemu_perf_stat *pmemu_perf_stat_read(FILE *file,
					     struct pmemu_error *err)
{
	struct pmemu_perf_stat *stat = calloc(1, sizeof(*stat));
	struct pmemu_text_traits traits;

	if (!stat) {
		pmemu_fail(err, ENOMEM, "out of memory");
		return NULL;
	}
	stat->text = pmemu_text_read(file, "the recording",
				     PMEMU_PERF_STAT_MAX_BYTES, &traits, err);
	if (stat->text) {
		make_plain(stat->text);
		if (!split_lines(stat, err))
			return stat;
	} else if (err->code == EFBIG || err->code == EINVAL) {
		pmemu_error_append(
			err, " (`perf stat -o FILE` writes the counts alone)");
	}
	pmemu_perf_stat_free(stat);
	return NULL;
}

void pmemu_perf_stat_free(struct pmemu_perf_stat *stat)
{
	if (!stat)
		return;
	free(stat->lines);
	free(stat->text);
	free(stat);
}

/* The lines of one kind: totals, or parts, or totals behind a prefix. */
struct tally {
	struct pmemu_perf_count count;
	unsigned int nr_lines, nr_counted;
	/* Its repeats are the copies. */
	struct pmemu_perf_scope first;
	double sum, running, sum_while_running;
};

static void add_reading(struct tally *tally,
			const struct pmemu_perf_reading *reading,
			unsigned int number)
{
	struct pmemu_perf_count *count = &tally->count;

	tally->nr_lines++;
	if (reading->state > count->state) {
		count->state = reading->state;
		count->line = number;
	}
	if (reading->state != PMEMU_PERF_COUNTED)
		return;
	if (!tally->nr_counted++) {
		tally->first = reading->scope;
		count->least = reading->value;
	}
	count->copies += reading->scope.id == tally->first.id;
	count->least = MIN(count->least, reading->value);
	count->most = MAX(count->most, reading->value);
	tally->sum += reading->value;
	tally->running += reading->running;
	tally->sum_while_running += reading->value * reading->running;
}

static struct pmemu_perf_count total_of(const struct tally *tally,
					enum pmemu_perf_pmu pmu)
{
	struct pmemu_perf_count count = tally->count;

	if (count.state != PMEMU_PERF_COUNTED)
		return count;
	count.mean = tally->sum / count.copies;
	count.running = tally->running / count.copies;
	if (!tally->first.id)
		return count;

	count.running = tally->running / tally->nr_lines;
	/* perf scales each part as if all of it had run on this type of core. */
	if (pmu != PMEMU_PERF_PLAIN && count.running > 0)
		count.mean = tally->sum_while_running / count.running /
			     count.copies;
	count.least = count.most = count.mean;
	count.of_cpus = tally->first.of_cpus;
	if (!tally->first.of_thread)
		count.parts = tally->nr_counted / count.copies;
	return count;
}

struct pmemu_perf_count pmemu_perf_stat_count(
	const struct pmemu_perf_stat *stat,
	const struct pmemu_perf_event *event,
	struct pmemu_perf_spelling spelling)
{
	/* In the order of trust, as a prefix may be the program's own words. */
	struct tally totals = {}, parts = {}, prefixed = {}, *best = &totals;
	const struct perf_line *line;

	for_each_line(stat, line) {
		struct pmemu_perf_reading reading =
			pmemu_perf_line_read(line->text, event);

		if (!reading.state || reading.spelling.mode != spelling.mode ||
		    reading.spelling.pmu != spelling.pmu)
			continue;
		add_reading(reading.scope.id   ? &parts :
			    reading.has_prefix ? &prefixed :
						 &totals,
			    &reading, line->number);
	}
	if (parts.count.state > best->count.state)
		best = &parts;
	if (prefixed.count.state > best->count.state)
		best = &prefixed;
	return total_of(best, spelling.pmu);
}

bool pmemu_perf_stat_is_of_cpus(const struct pmemu_perf_stat *stat)
{
	return stat->of_cpus;
}

/* A clock runs in every mode, whichever its name has. */
static struct pmemu_perf_count time_of(const struct pmemu_perf_stat *stat,
				       const char *name)
{
	const struct pmemu_perf_event event = { .name = name, .is_time = true };
	struct pmemu_perf_spelling spelling = {};
	struct pmemu_perf_count count = {};

	for (; !count.mean && spelling.mode < PMEMU_PERF_NR_MODES;
	     spelling.mode++)
		count = pmemu_perf_stat_count(stat, &event, spelling);
	return count;
}

double pmemu_perf_stat_cpu_seconds(const struct pmemu_perf_stat *stat)
{
	return time_of(stat, "seconds user").mean +
	       time_of(stat, "seconds sys").mean;
}

struct pmemu_perf_count pmemu_perf_stat_clock(
	const struct pmemu_perf_stat *stat)
{
	struct pmemu_perf_count task = time_of(stat, "task-clock");

	return task.mean ? task : time_of(stat, "cpu-clock");
}
