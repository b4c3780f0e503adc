// SPDX-License-Identifier: GPL-2.0
/*
 * The text and -x forms both have these columns, with only punctuation between:
 *
 *   [interval] [CPU, or cores and their number, or thread] count [unit] name ...
 *
 * Working back from the name therefore needs no guess at the separator, which
 * may also occur inside the other columns. Whatever is left in front is a prefix.
 */
#include "tools/pmemuctl/predict/perf_stat_line.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define GROUP_MARKS ",.' "
/* As many as a 64-bit count has. */
#define MAX_DIGITS 20
#define INTERVAL_DECIMALS 9
/* How far before its name a count and its scope can start. */
#define MAX_COLUMNS_WIDTH 128
#define SECONDS_PER_MS 1e-3
#define SECONDS_PER_NS 1e-9

struct number {
	double value;
	bool has_decimals;
};

static double append_digits(double value, const char *digits, size_t length)
{
	while (length--)
		value = value * 10 + (*digits++ - '0');
	return value;
}

static double fraction_of(const char *digits, size_t length)
{
	double fraction = append_digits(0, digits, length);

	while (length--)
		fraction /= 10;
	return fraction;
}

/*
 * Groups have three digits, or two (India) or four (Taiwan), and the last has
 * never two. perf prints two, six or nine decimals, so the length of the last
 * run tells "1.234" from "1.23" with no knowledge of the locale.
 */
static bool parse_number(const char *text, const char *end,
			 struct number *number)
{
	size_t run = strspn(text, DIGITS), first = run, digits = run;
	char group_mark = text[run];

	if (!run)
		return false;
	*number = (struct number){ .value = append_digits(0, text, run) };
	for (text += run; text < end; text += run) {
		char mark = *text++;

		run = strspn(text, DIGITS);
		if (!run || !strchr(GROUP_MARKS, mark))
			return false;
		if (text + run == end && run != 3 && run != 4) {
			number->value += fraction_of(text, run);
			number->has_decimals = true;
			return strchr(".,", mark) && digits <= MAX_DIGITS;
		}
		if (mark != group_mark || first > 4 || run < 2 || run > 4 ||
		    (mark == ' ' && (first > 3 || run != 3)))
			return false;
		number->value = append_digits(number->value, text, run);
		digits += run;
	}
	return digits <= MAX_DIGITS;
}

static bool is_word(const char *text, const char *end, const char *word)
{
	return (size_t)(end - text) == strlen(word) &&
	       !strncasecmp(text, word, end - text);
}

static enum pmemu_perf_state parse_count(const char *text, const char *end,
					 bool fractional, struct number *number)
{
	if (is_word(text, end, "<not counted>"))
		return PMEMU_PERF_NOT_COUNTED;
	if (is_word(text, end, "<not supported>"))
		return PMEMU_PERF_NOT_SUPPORTED;
	if (!parse_number(text, end, number))
		return PMEMU_PERF_UNREADABLE;
	if (fractional || number->value >= 0x1p63 ||
	    number->value == (u64)number->value)
		return PMEMU_PERF_COUNTED;
	return PMEMU_PERF_UNREADABLE;
}

static bool is_separator(char c)
{
	return c && !isalnum((u8)c) && c != '<' && c != '>';
}

static const char *skip_separator(const char *text)
{
	while (is_separator(*text))
		text++;
	return text;
}

static const char *before_separator(const char *line, const char *end)
{
	while (end > line && is_separator(end[-1]))
		end--;
	return end;
}

static void add_to_scope(struct pmemu_perf_scope *scope, const char *text,
			 const char *end)
{
	for (; text < end; text++)
		scope->id = scope->id * 257 + (u8)*text;
}

/* Each of these gives the end of the column that starts at text, or NULL. */
static const char *digits_end(const char *text)
{
	return text && isdigit((u8)*text) ? text + strspn(text, DIGITS) : NULL;
}

static const char *interval_end(const char *text)
{
	text = digits_end(text);
	if (!text || (*text != '.' && *text != ',') ||
	    strspn(text + 1, DIGITS) != INTERVAL_DECIMALS)
		return NULL;
	return text + 1 + INTERVAL_DECIMALS;
}

/* "CPU3"; or "S0", "S0-D0-C1", "S0-D0-L3-ID0" or "N1", and how many CPUs. */
static const char *cpus_end(const char *text)
{
	const char *end;

	if (!strncasecmp(text, "CPU", 3))
		return digits_end(text + 3);
	text = *text && strchr("SNsn", *text) ? digits_end(text + 1) : NULL;
	while (text && *text == '-' && isalpha((u8)text[1])) {
		while (isalpha((u8) * ++text))
			;
		text = digits_end(text);
	}
	end = text ? digits_end(skip_separator(text)) : NULL;
	return end && *end == *text ? end : NULL;
}

/* "sort-4711" */
static const char *thread_end(const char *text, const char *end)
{
	const char *dash = NULL;

	for (const char *c = text + 1; c < end && !isblank((u8)*c); c++)
		if (*c == '-' && isdigit((u8)c[1]))
			dash = c;
	return dash ? digits_end(dash + 1) : NULL;
}

/* Returns where the count starts. */
static const char *read_scope(const char *text, const char *end,
			      struct pmemu_perf_scope *scope)
{
	const char *next = interval_end(text);

	if (next && next < end) {
		add_to_scope(scope, text, next);
		text = skip_separator(next);
	}
	next = cpus_end(text);
	scope->of_cpus = next && next < end;
	if (!scope->of_cpus)
		next = thread_end(text, end);
	if (!next || next >= end)
		return text;
	scope->of_thread = !scope->of_cpus;
	add_to_scope(scope, text, next);
	return skip_separator(next);
}

/* Not within a word or a number, nor after a sign. */
static bool may_start_columns(const char *line, const char *c)
{
	const char *before = c - 1;

	if (c == line)
		return true;
	if (is_separator(*c))
		return false;
	if (*before != ',')
		return strchr(BLANKS ":;|>])\"", *before);
	while (before > line && strchr(DIGITS ",.", *before))
		before--;
	return isalpha((u8)*before) || *before == '"';
}

/* In "12:00:01 500", the seconds are no group of the count's digits. */
static bool joins_prefix(const char *line, const char *start, const char *end)
{
	return start > line && start[-1] == ':' && isdigit((u8)*start) &&
	       memchr(start, ' ', end - start);
}

static void read_columns_before(const char *line, const char *end,
				bool fractional, struct number *number,
				struct pmemu_perf_reading *reading)
{
	const char *c = end - line > MAX_COLUMNS_WIDTH ?
				end - MAX_COLUMNS_WIDTH :
				line;

	reading->state = PMEMU_PERF_UNREADABLE;
	for (; c < end && reading->state == PMEMU_PERF_UNREADABLE; c++) {
		const char *count;

		if (!may_start_columns(line, c) || joins_prefix(line, c, end))
			continue;
		reading->has_prefix = c > line;
		reading->scope = (struct pmemu_perf_scope){};
		count = read_scope(c, end, &reading->scope);
		if (count < end)
			reading->state = parse_count(count, end, fractional,
						     number);
	}
}

/* Where the count ends, if only punctuation parts one from the name. */
static const char *count_end(const char *line, const char *name)
{
	const char *end = before_separator(line, name);

	if (end == line || end == name)
		return NULL;
	/* One mark alone joins a longer name, as in "uncore_imc_0/cycles/". */
	if (end + 1 == name && (*end == '/' || pmemu_perf_is_name_char(*end)))
		return NULL;
	return isdigit((u8)end[-1]) || end[-1] == '>' ? end : NULL;
}

/* Seconds per unit, or 0 for what is none. */
static double unit_of(const char *text, const char *end)
{
	if (is_word(text, end, "msec"))
		return SECONDS_PER_MS;
	return is_word(text, end, "ns") ? SECONDS_PER_NS : 0;
}

static const char *before_unit(const char *line, const char *name, double *unit)
{
	const char *end = before_separator(line, name), *start = end;

	while (start > line && isalpha((u8)start[-1]))
		start--;
	*unit = unit_of(start, end);
	return *unit ? start : name;
}

/* With no unit, perf's clocks are in ms if they have decimals, and else in ns. */
static double seconds_of(const struct pmemu_perf_event *event,
			 struct number number, double unit)
{
	if (!strcasestr(event->name, "clock"))
		return number.value;
	return number.value * (unit			   ?:
				       number.has_decimals ? SECONDS_PER_MS :
							     SECONDS_PER_NS);
}

/* "57.14" or "57,14"; or "57" or "57.1", as a spreadsheet leaves it. */
static const char *read_percent(const char *text, double *share)
{
	const char *end = digits_end(text);
	size_t decimals;

	if (!end || end - text > 3)
		return NULL;
	decimals = *end == '.' || *end == ',' ? strspn(end + 1, DIGITS) : 0;
	*share = (atoi(text) + fraction_of(end + 1, decimals)) / 100;
	if (*share > 1)
		return NULL;
	return decimals ? end + 1 + decimals : end;
}

/* The run time in ns, whose digits a spreadsheet may have grouped. */
static const char *run_time_end(const char *text)
{
	const char *end = digits_end(text);

	if (end && end - text <= 3 && (*end != ',' || text[-1] == '"'))
		for (char mark = *end; mark && strchr(GROUP_MARKS, mark) &&
				       *end == mark &&
				       strspn(end + 1, DIGITS) == 3;)
			end += 4;
	return end;
}

/*
 * The text form ends with "(57.14%)", or in old versions "[57.14%]", unless it is
 * all of the time. The -x form has the variance of -r, the run time, and the share.
 */
static double running_share(const char *rest)
{
	const char *first = skip_separator(rest), *end;
	double share;

	for (const char *c = rest; (c = strpbrk(c, "([")); c++) {
		end = read_percent(c + 1 + strspn(c + 1, BLANKS), &share);
		if (end && *end == '%')
			return share;
	}
	if (!*first || (isblank((u8)*rest) && strpbrk(rest, "#(")))
		return 1;
	end = read_percent(first, &share);
	if (end && *end == '%')
		first = skip_separator(end);
	end = run_time_end(first);
	return end && read_percent(skip_separator(end), &share) ? share : NAN;
}

/* What follows a '#' after a count is a metric, as in "# 3.1 cycles / elision". */
static bool is_metric(const char *line, const char *end)
{
	while (end > line && strchr(DIGITS ",." BLANKS, end[-1]))
		end--;
	return end - line >= 2 && end[-1] == '#' && *end != '#' &&
	       isblank((u8)end[-2]);
}

static struct pmemu_perf_reading read_columns(
	const char *line, const struct pmemu_perf_event *event)
{
	struct pmemu_perf_reading reading = {};
	const char *rest = NULL, *end = NULL;
	struct number number = {};
	double unit = 0;

	line += strspn(line, BLANKS "\",;");
	for (const char *name = line + !!*line; *name && !end; name++) {
		if (isalnum((u8)name[-1]) || !isalpha((u8)*name))
			continue;
		rest = pmemu_perf_name_read(name, event, &reading.spelling);
		if (rest)
			end = count_end(line,
					event->is_time ?
						before_unit(line, name, &unit) :
						name);
	}
	if (!end || is_metric(line, end))
		return reading;
	read_columns_before(line, end, event->is_time, &number, &reading);
	reading.value = event->is_time ? seconds_of(event, number, unit) :
					 number.value;
	reading.running = running_share(rest);
	return reading;
}

/*
 * A key's value, without its quotes. A JSON parser would refuse many of perf's
 * lines: they follow the locale's decimal comma, and print "nan".
 */
static const char *json_value(const char *line, const char *key,
			      const char **end)
{
	char quoted[32];
	const char *value;
	bool is_string;

	snprintf(quoted, sizeof(quoted), "\"%s\"", key);
	value = strcasestr(line, quoted);
	if (!value)
		return NULL;
	value += strlen(quoted);
	value += strspn(value, BLANKS ":");
	is_string = *value == '"';
	value += is_string;
	*end = value + strcspn(value, is_string ? "\"" : ",} ");
	return value;
}

static struct pmemu_perf_scope json_scope(const char *line)
{
	static const char *const keys[] = {
		"interval", "timestamp", "thread", "cpu",    "core",
		"cache",    "cluster",	 "die",	   "socket", "node",
	};
	struct pmemu_perf_scope scope = {};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		const char *end, *value = json_value(line, keys[i], &end);

		if (!value)
			continue;
		add_to_scope(&scope, value, end);
		scope.of_thread |= !strcmp(keys[i], "thread");
		scope.of_cpus |= i > 2;
	}
	return scope;
}

static struct pmemu_perf_reading read_json(const char *line,
					   const struct pmemu_perf_event *event)
{
	struct pmemu_perf_reading reading = { .running = 1 };
	const char *end, *value = json_value(line, "event", &end);
	struct number number = {};

	if (!value || !pmemu_perf_name_read(value, event, &reading.spelling))
		return reading;
	value = json_value(line, "counter-value", &end);
	if (!value)
		return reading;
	reading.state = parse_count(value, end, true, &number);
	reading.value = number.value;
	reading.scope = json_scope(line);
	if (event->is_time) {
		value = json_value(line, "unit", &end);
		reading.value *=
			(value ? unit_of(value, end) : SECONDS_PER_MS) ?:
				SECONDS_PER_NS;
	}
	value = json_value(line, "pcnt-running", &end);
	if (value && !read_percent(value, &reading.running))
		reading.running = NAN;
	return reading;
}

struct pmemu_perf_reading pmemu_perf_line_read(
	const char *line, const struct pmemu_perf_event *event)
{
	line += strspn(line, BLANKS);
	if (*line == '#' || !pmemu_perf_may_name(line, event))
		return (struct pmemu_perf_reading){};
	return strcasestr(line, "\"counter-value\"") ?
		       read_json(line, event) :
		       read_columns(line, event);
}
