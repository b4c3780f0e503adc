// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/sweep/metric.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/lib/base/text.h"
#include "types.h"

#define DIGITS "0123456789"
#define ANY_START "^.*"
#define MAX_DEPTH 20
/* regexec() starts anew at each byte, which costs little on a line this short. */
#define SHORT_LINE 256
#define SEARCH_SECONDS 1

/* The length of the character, escape, bracket expression or bound at c. */
static size_t token_length(const char *c)
{
	const char *end = c + 1;

	if (*c == '\\')
		return c[1] ? 2 : 1;
	if (*c == '{')
		end += strspn(end, DIGITS ",");
	if (*c != '[')
		return end - c + (*c == '{' && *end == '}');
	end += *end == '^';
	end += *end == ']';
	for (; *end && *end != ']'; end++)
		if (*end == '[' && end[1] && strchr(":.=", end[1]))
			end = strstr(end + 2, (char[]){ end[1], ']', 0 }) ?
				      strchr(end + 3, ']') :
				      end;
	return end - c + !!*end;
}

/* How many times regcomp() writes out what comes before this token. */
static size_t copies(const char *token)
{
	unsigned long least, most = 0;
	char *end;

	if (*token != '{')
		return *token == '+' ? 2 : 1;
	least = strtoul(token + 1, &end, 10);
	if (*end == ',')
		most = strtoul(end + 1, NULL, 10) ?: least + 1;
	return MIN(MAX(least, most), PMEMU_METRIC_PATTERN_MAX + 1) ?: 1;
}

/* regcomp() has no limits of its own, and runs out of stack or of time. */
static int check_cost(const char *pattern, struct pmemu_error *err)
{
	size_t opened[MAX_DEPTH], depth = 0, size = 0, last = 0;

	for (const char *c = pattern; *c; c += token_length(c)) {
		if (*c == '\\' && c[1] >= '1' && c[1] <= '9')
			return pmemu_fail(
				err, EINVAL,
				"a back-reference such as %.2s can take any time to match; write out what it stands for",
				c);
		if (*c == '(' && depth == MAX_DEPTH)
			return pmemu_fail(
				err, E2BIG,
				"the groups are nested more than %d deep; take some out",
				MAX_DEPTH);
		size++;
		if (strchr("*?+{", *c)) {
			size += last * (copies(c) - 1);
			last = last * copies(c) + 1;
		} else if (*c == '(') {
			opened[depth++] = size - 1;
		} else {
			last = *c == ')' && depth ? size - opened[--depth] : 1;
		}
		if (size > PMEMU_METRIC_PATTERN_MAX)
			return pmemu_fail(
				err, E2BIG,
				"with its repeats written out, the pattern has more than %d parts; shorten it",
				PMEMU_METRIC_PATTERN_MAX);
	}
	return 0;
}

/*
 * Puts start before each alternative, and spells out \d, which regcomp() would
 * quietly take for the letter.
 */
static char *spell_out(const char *pattern, const char *start)
{
	char *spelled = malloc((strlen(pattern) + 1) * sizeof(ANY_START)), *end;
	int depth = 0;

	if (!spelled)
		return NULL;
	end = stpcpy(spelled, start);
	for (const char *c = pattern; *c;) {
		const char *token = c, *next = c + token_length(c);

		while (c < next) {
			if (*c == '\\' && c[1] == 'd' && c + 1 < next) {
				end = stpcpy(end, c > token ? "0-9" : "[0-9]");
				c += 2;
			} else {
				*end++ = *c++;
			}
		}
		depth += (*token == '(') - (*token == ')' && depth);
		if (*token == '|' && !depth)
			end = stpcpy(end, start);
	}
	*end = '\0';
	return spelled;
}

static int compile(regex_t *regex, const char *pattern, const char *start,
		   int flags, struct pmemu_error *err)
{
	char *spelled = spell_out(pattern, start), reason[128];
	int code;

	if (!spelled)
		return pmemu_fail(err, ENOMEM, "out of memory");
	code = regcomp(regex, spelled, REG_EXTENDED | flags);
	free(spelled);
	if (!code)
		return 0;
	regerror(code, regex, reason, sizeof(reason));
	return pmemu_fail(err, EINVAL,
			  "'%s': %s; the syntax is that of grep -E", pattern,
			  reason);
}

int pmemu_metric_parse(const char *text, struct pmemu_metric *metric,
		       struct pmemu_error *err)
{
	const char *equals = strchr(text, '=');

	if (!equals || equals == text || !equals[1])
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not NAME=REGEX; write it as in 'ops=([0-9.]+) requests per second'",
			text);
	if (equals - text > PMEMU_METRIC_NAME_MAX)
		return pmemu_fail(
			err, ENAMETOOLONG,
			"the name is longer than %d bytes; shorten it",
			PMEMU_METRIC_NAME_MAX);
	snprintf(metric->name, sizeof(metric->name), "%.*s",
		 (int)(equals - text), text);
	if (pmemu_text_check_name(metric->name, PMEMU_METRIC_NAME_MAX, err))
		return -1;
	metric->text = text;
	if (check_cost(equals + 1, err) ||
	    compile(&metric->pattern, equals + 1, "", 0, err))
		return -1;
	if (!compile(&metric->sieve, equals + 1, ANY_START, REG_NOSUB, err))
		return 0;
	regfree(&metric->pattern);
	return -1;
}

void pmemu_metric_free(struct pmemu_metric *metric)
{
	regfree(&metric->pattern);
	regfree(&metric->sieve);
}

static bool is_digit(char c)
{
	return c && strchr(DIGITS, c);
}

/* Whether the digit at c goes on into a number in that direction. */
static bool goes_on(const char *line, const char *c, int direction,
		    bool over_commas)
{
	const char *next = c + direction;

	if (next < line || !is_digit(*c))
		return false;
	if (*next != '.' && (*next != ',' || !over_commas))
		return is_digit(*next);
	return next + direction >= line && is_digit(next[direction]);
}

static bool is_exponent(const char *line, const char *start)
{
	if (start > line && strchr("+-", start[-1]))
		start--;
	return start - line >= 2 && strchr("eE", start[-1]) &&
	       is_digit(start[-2]);
}

/* As in "x -2" and "x=.5", but not in "run-2" or "wait...5". */
static bool follows_sign_or_point(const char *line, const char *start)
{
	if (start == line || !strchr("-.", start[-1]))
		return false;
	return start - 1 == line || strchr(" \t=:,(-", start[-2]);
}

/*
 * A greedy .* before the group, or a separator in the number, leaves a piece of
 * it. A comma or a dash that the pattern matches is one between fields.
 */
static bool is_piece(const char *line, regmatch_t whole, regmatch_t part,
		     double value)
{
	const char *start = line + part.rm_so;
	bool leads = whole.rm_so == part.rm_so;

	return goes_on(line, start, -1, leads) ||
	       goes_on(line, line + part.rm_eo - 1, 1,
		       whole.rm_eo == part.rm_eo) ||
	       strtod(start, NULL) != value || is_exponent(line, start) ||
	       (leads && follows_sign_or_point(line, start));
}

static int convert(const char *line, regmatch_t whole, regmatch_t part,
		   double *value, struct pmemu_error *err)
{
	int length = part.rm_eo - part.rm_so;
	char text[64], *end;

	snprintf(text, sizeof(text), "%.*s", length, line + part.rm_so);
	*value = strtod(text, &end);
	if (end == text || end[strspn(end, " \t")] || !isfinite(*value) ||
	    length >= (int)sizeof(text))
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not a plain number; put ( ) around just the number, which needs a decimal point and no separators",
			text);
	if (is_piece(line, whole, part, *value))
		return pmemu_fail(
			err, EINVAL,
			"'%s' is only a piece of the number in '%.80s'; make the group take all of it",
			text, line);
	return 0;
}

/* Nothing interrupts regexec(), so a process does it that a timer can end. */
static int locate_in_time(const regex_t *pattern, const char *line,
			  regmatch_t parts[2], struct pmemu_error *err)
{
	const struct itimerval limit = { .it_value.tv_sec = SEARCH_SECONDS };
	const ssize_t size = 2 * sizeof(*parts);
	bool found;
	int ends[2];
	pid_t pid;

	if (pipe(ends))
		return pmemu_fail_errno(err, "cannot make a pipe");
	pid = fork();
	if (!pid) {
		signal(SIGPROF, SIG_DFL);
		setitimer(ITIMER_PROF, &limit, NULL);
		_exit(regexec(pattern, line, 2, parts, 0) ||
		      write(ends[1], parts, size) != size);
	}
	close(ends[1]);
	found = TEMP_FAILURE_RETRY(read(ends[0], parts, size)) == size;
	close(ends[0]);
	if (pid < 0)
		return pmemu_fail(err, EAGAIN, "cannot fork");
	waitpid(pid, NULL, 0);
	return found ? 0 :
		       pmemu_fail(
			       err, E2BIG,
			       "a line of %zu bytes matches, but finding where takes more than %ds; start the pattern with a fixed word",
			       strlen(line), SEARCH_SECONDS);
}

/* Returns 1 if the line does not have the figure. */
static int search_line(const struct pmemu_metric *metric, const char *line,
		       double *value, struct pmemu_error *err)
{
	size_t group = metric->pattern.re_nsub ? 1 : 0;
	regmatch_t parts[2];

	if (strlen(line) <= SHORT_LINE) {
		if (regexec(&metric->pattern, line, 2, parts, 0))
			return 1;
	} else if (regexec(&metric->sieve, line, 0, NULL, 0)) {
		return 1;
	} else if (locate_in_time(&metric->pattern, line, parts, err)) {
		return -1;
	}
	if (parts[group].rm_so < 0)
		return 1;
	return convert(line, parts[0], parts[group], value, err);
}

int pmemu_metric_find(const struct pmemu_metric *metric, const char *output,
		      size_t size, double *value, struct pmemu_error *err)
{
	int status = 1;

	while (size && status > 0) {
		size_t start = size;
		char *line;

		/* strchr() finds a zero byte too. */
		while (start && !strchr("\r\n", output[start - 1]))
			start--;
		line = strndup(output + start, size - start);
		if (!line)
			status = pmemu_fail(err, ENOMEM, "out of memory");
		else if (*line)
			status = search_line(metric, line, value, err);
		free(line);
		size = start ? start - 1 : 0;
	}
	if (status > 0)
		pmemu_fail(err, ENODATA, "no line of the output matches");
	return status ? pmemu_error_prefix(err, "%s: ", metric->name) : 0;
}
