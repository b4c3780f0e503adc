// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/sweep/series.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_STEPS 4
#define RANGE_FORM \
	"write a range as in 200ns..1us, 200ns..1us:100ns or 200ns..1600ns:x2"

struct reader {
	enum pmemu_device_attr attr;
	struct pmemu_series *series;
	struct pmemu_error *err;
};

static u32 rank(const struct reader *reader, u32 value)
{
	return !value && pmemu_figure_is_bandwidth(reader->attr) ? UINT32_MAX :
								   value;
}

static int add(const struct reader *reader, u32 value)
{
	struct pmemu_series *series = reader->series;
	size_t at = 0;

	while (at < series->count &&
	       rank(reader, series->values[at]) < rank(reader, value))
		at++;
	if (at < series->count && series->values[at] == value)
		return 0;
	if (series->count == PMEMU_SERIES_MAX)
		return pmemu_fail(
			reader->err, E2BIG,
			"that is more than %d values; give fewer, or a longer step",
			PMEMU_SERIES_MAX);
	memmove(&series->values[at + 1], &series->values[at],
		(series->count++ - at) * sizeof(value));
	series->values[at] = value;
	return 0;
}

static int parse_bound(const struct reader *reader, const char *text,
		       u32 *value)
{
	if (pmemu_figure_parse(reader->attr, text, value, reader->err))
		return pmemu_error_append(reader->err, "; " RANGE_FORM);
	return *value || !pmemu_kind_of(reader->attr)->unset ?
		       0 :
		       pmemu_fail(
			       reader->err, EINVAL,
			       "'%s' cannot be part of a range; list it after a comma",
			       text);
}

/* Each value is the last one times factor, plus step. */
static int parse_stride(const struct reader *reader, const char *text,
			double *factor, double *step)
{
	u64 hundredths;
	u32 value;

	text += strspn(text, " ");
	if (*text != 'x' && *text != 'X') {
		if (parse_bound(reader, text, &value))
			return -1;
		*step = value;
		return 0;
	}
	if (pmemu_parse_hundredths(text + 1, &hundredths, reader->err))
		return -1;
	if (hundredths <= 100)
		return pmemu_fail(reader->err, EINVAL,
				  "the factor in '%s' must be above 1", text);
	*factor = hundredths / 100.0;
	*step = 0;
	return 0;
}

static int add_step(const struct reader *reader, u32 value)
{
	const struct pmemu_kind *kind = pmemu_kind_of(reader->attr);

	if (kind->check_step && kind->check_step(value, reader->err))
		return -1;
	return add(reader, value);
}

static int add_range(const struct reader *reader, const char *first, char *rest)
{
	const char *last = strsep(&rest, ":");
	double factor = 1, step;
	u32 from, to;

	if (parse_bound(reader, first, &from) || parse_bound(reader, last, &to))
		return -1;
	if (from >= to)
		return pmemu_fail(
			reader->err, EINVAL,
			"'%s' is not below '%s'; a range goes upwards", first,
			last);
	step = (to - from) / (double)DEFAULT_STEPS;
	if (rest && parse_stride(reader, rest, &factor, &step))
		return -1;
	if (from * factor + step <= from)
		return pmemu_fail(
			reader->err, EINVAL,
			"the step '%s' leads nowhere from '%s'; give one above 0, as in 0%%..100%%:25%%",
			rest, first);
	for (double value = from; value < to + 0.5;
	     value = value * factor + step)
		if (add_step(reader, (u32)(value + 0.5)))
			return -1;
	return 0;
}

static int add_item(const struct reader *reader, char *item)
{
	char *dots, *dash;
	u32 value;

	item += strspn(item, " ");
	if (!*item)
		return pmemu_fail(
			reader->err, EINVAL,
			"an item is empty; write the list as in 300ns,1us");
	dots = strstr(item, "..");
	dash = strchr(item + 1, '-');
	if (dots) {
		char *rest = dots + strspn(dots, ".");

		if (rest - dots != 2)
			return pmemu_fail(reader->err, EINVAL,
					  "'%s' has too many dots; " RANGE_FORM,
					  item);
		*dots = '\0';
		return add_range(reader, item, rest);
	}
	if (dash) {
		*dash = '\0';
		return add_range(reader, item, dash + 1);
	}
	if (strchr(item, ':'))
		return pmemu_fail(reader->err, EINVAL,
				  "'%s' is no range; " RANGE_FORM, item);
	return pmemu_figure_parse(reader->attr, item, &value, reader->err) ?:
		       add(reader, value);
}

int pmemu_series_parse(enum pmemu_device_attr attr, const char *text,
		       struct pmemu_series *series, struct pmemu_error *err)
{
	const struct reader reader = { attr, series, err };
	char *copy = strdup(text), *rest = copy;
	int status = 0;

	if (!copy)
		return pmemu_fail(err, ENOMEM, "out of memory");
	series->count = 0;
	while (rest && !status)
		status = add_item(&reader, strsep(&rest, ","));
	free(copy);
	return status;
}
