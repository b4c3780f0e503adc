// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/base/units.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "types.h"

#define DIGITS "0123456789"
#define TIME_FORM "write a number and ns, us, ms or s, as in 300ns or 0.3us"
#define BANDWIDTH_FORM \
	"write a number and kB/s, MB/s, GB/s, MiB/s or GiB/s, as in 6.6GB/s"
#define LEAST_CLOCK_HZ 100000000ULL
#define MOST_CLOCK_HZ 10000000000ULL
/* The first so many units of each table are for output too, and ascend. */
#define NR_PRINTED_UNITS 4

typedef unsigned __int128 u128;

struct unit {
	const char *name;
	u64 size;
};

static const struct unit time_units[] = {
	{ "ns", 1000 },		{ "us", 1000000 },	{ "ms", 1000000000 },
	{ "s", 1000000000000 }, { "\u00b5s", 1000000 }, /* the micro sign */
	{ "\u03bcs", 1000000 }, /* Greek mu */
	{ "\u039cs", 1000000 }, /* what upper-casing makes of both */
};

static const struct unit frequency_units[] = {
	{ "MHz", 1000000 },
	{ "GHz", 1000000000 },
};

static const struct unit byte_units[] = {
	{ "B", 1 },
	{ "kB", 1000 },
	{ "MB", 1000000 },
	{ "GB", 1000000000 },
	{ "TB", 1000000000000 },
	{ "KiB", 1ULL << 10 },
	{ "MiB", 1ULL << 20 },
	{ "GiB", 1ULL << 30 },
	{ "TiB", 1ULL << 40 },
};

/* A number as whole + fraction / denominator. */
struct decimal {
	u128 whole;
	u64 fraction;
	u64 denominator;
};

/* Text pasted from a paper has no-break or thin spaces before its units. */
static const char *skip_spaces(const char *text)
{
	static const char *const spaces[] = {
		" ", "\t", "\r", "\n", "\u00a0", "\u2009", "\u202f",
	};

	for (size_t i = 0; i < ARRAY_SIZE(spaces);) {
		size_t length = strlen(spaces[i]);

		if (strncmp(text, spaces[i], length)) {
			i++;
		} else {
			text += length;
			i = 0;
		}
	}
	return text;
}

/* Returns the end of the number, or NULL if there is none. */
static const char *read_decimal(const char *text, struct decimal *number)
{
	*number = (struct decimal){ .denominator = 1 };
	if (!isdigit((u8)text[text[0] == '.']))
		return NULL;
	/* Once too large it stays too large, which the caller refuses. */
	for (; isdigit((u8)*text); text++)
		if (number->whole <= UINT64_MAX)
			number->whole = number->whole * 10 + (*text - '0');
	if (*text != '.')
		return text;
	for (text++; isdigit((u8)*text); text++) {
		if (number->denominator > UINT64_MAX / 10)
			continue;
		number->fraction = number->fraction * 10 + (*text - '0');
		number->denominator *= 10;
	}
	return text;
}

/* Rounded to the nearest whole. */
static u128 times(struct decimal number, u64 size)
{
	return number.whole * size +
	       ((u128)number.fraction * size + number.denominator / 2) /
		       number.denominator;
}

/* Not tolower(), which follows the locale. */
static int lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* What follows the word and its spaces; NULL if text is NULL or lacks it. */
static const char *after(const char *text, const char *word)
{
	for (; text && *word; text++, word++)
		if (lower(*text) != lower(*word))
			return NULL;
	return text ? skip_spaces(text) : NULL;
}

static const struct unit *find_unit(const char *text, const struct unit *units,
				    size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *end = after(text, units[i].name);

		if (end && !*end)
			return &units[i];
	}
	return NULL;
}

static const struct unit *find_bandwidth_unit(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(byte_units); i++) {
		const char *end =
			after(after(after(text, byte_units[i].name), "/"), "s");

		if (end && !*end && !strchr(text, 'b'))
			return &byte_units[i];
	}
	return NULL;
}

int pmemu_parse_time(const char *text, uint64_t *ps, struct pmemu_error *err)
{
	const char *start = skip_spaces(text), *rest;
	const struct unit *unit;
	struct decimal number;
	u128 total;

	if (*start == '-')
		return pmemu_fail(err, EINVAL,
				  "'%s' is negative; a time cannot be", text);
	if (*start == '+')
		return pmemu_fail(
			err, EINVAL,
			"'%s' has a sign; times are totals, not additions: " TIME_FORM,
			text);
	rest = read_decimal(start, &number);
	if (!rest)
		return pmemu_fail(err, EINVAL, "'%s' is not a time; " TIME_FORM,
				  text);
	if (*rest == ',')
		return pmemu_fail(
			err, EINVAL,
			"'%s' has a comma; write a decimal point and no thousands separator, as in 0.3us or 1200ns",
			text);
	rest = skip_spaces(rest);
	if (!*rest)
		return pmemu_fail(err, EINVAL, "'%s' has no unit; " TIME_FORM,
				  text);
	unit = find_unit(rest, time_units, ARRAY_SIZE(time_units));
	if (!unit)
		return pmemu_fail(err, EINVAL,
				  "'%s' in '%s' is no unit of time; " TIME_FORM,
				  rest, text);

	total = times(number, unit->size);
	if (total > UINT64_MAX)
		return pmemu_fail(err, ERANGE,
				  "'%s' is too long a time; check its unit",
				  text);
	*ps = (u64)total;
	return 0;
}

int pmemu_parse_bandwidth(const char *text, uint64_t *bytes_per_s,
			  struct pmemu_error *err)
{
	struct decimal number;
	const char *rest = read_decimal(skip_spaces(text), &number);
	const struct unit *unit;

	if (!rest)
		return pmemu_fail(err, EINVAL,
				  "'%s' is not a bandwidth; " BANDWIDTH_FORM,
				  text);
	if (*rest == ',')
		return pmemu_fail(
			err, EINVAL,
			"'%s' has a comma; write a decimal point and no thousands separator, as in 6.6GB/s",
			text);
	rest = skip_spaces(rest);
	if (!*rest)
		return pmemu_fail(err, EINVAL,
				  "'%s' has no unit; " BANDWIDTH_FORM, text);
	unit = find_bandwidth_unit(rest);
	if (!unit)
		return pmemu_fail(
			err, EINVAL, "'%s' in '%s' %s; " BANDWIDTH_FORM, rest,
			text,
			strchr(rest, 'b') ?
				"is ambiguous, as a small b may mean bits" :
				"is no unit of bandwidth");
	if (times(number, unit->size) > UINT64_MAX)
		return pmemu_fail(err, ERANGE,
				  "'%s' is too large; check its unit", text);
	*bytes_per_s = (u64)times(number, unit->size);
	return 0;
}

int pmemu_parse_bytes(const char *text, uint64_t *bytes,
		      struct pmemu_error *err)
{
	struct decimal number;
	const char *rest = read_decimal(skip_spaces(text), &number);
	const struct unit *unit = rest ? find_unit(skip_spaces(rest),
						   byte_units,
						   ARRAY_SIZE(byte_units)) :
					 NULL;

	if (!unit || strchr(rest, 'b') ||
	    times(number, unit->size) > UINT64_MAX)
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not a size; write a number and B or KiB, with a capital B, as in 256B",
			text);
	*bytes = (u64)times(number, unit->size);
	return 0;
}

int pmemu_parse_frequency(const char *text, uint64_t *hz,
			  struct pmemu_error *err)
{
	struct decimal number;
	const char *rest = read_decimal(skip_spaces(text), &number);
	const struct unit *unit =
		rest ? find_unit(skip_spaces(rest), frequency_units,
				 ARRAY_SIZE(frequency_units)) :
		       NULL;
	u128 total = unit ? times(number, unit->size) : 0;

	if (total < LEAST_CLOCK_HZ || total > MOST_CLOCK_HZ)
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not a CPU's frequency; write 100MHz to 10GHz, as in 2.3GHz",
			text);
	*hz = (u64)total;
	return 0;
}

int pmemu_parse_percentage(const char *text, double *pct,
			   struct pmemu_error *err)
{
	struct decimal number;
	const char *rest = read_decimal(skip_spaces(text), &number);

	if (rest)
		rest = after(skip_spaces(rest), "%") ?: skip_spaces(rest);
	if (!rest || *rest || times(number, 100) > 100 * 100)
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not a percentage; write 0 to 100, as in 66.7%%",
			text);
	*pct = (double)times(number, 100) / 100;
	return 0;
}

int pmemu_parse_hundredths(const char *text, uint64_t *hundredths,
			   struct pmemu_error *err)
{
	struct decimal number;
	const char *rest = read_decimal(skip_spaces(text), &number);

	if (!rest || *skip_spaces(rest) || number.whole > UINT32_MAX)
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not a plain number, such as 2 or 1.5", text);
	*hundredths = (u64)times(number, 100);
	return 0;
}

int pmemu_parse_count(const char *text, uint64_t min, uint64_t max,
		      uint64_t *count, struct pmemu_error *err)
{
	const char *start = skip_spaces(text);
	size_t length = strspn(start, DIGITS);
	u64 value;

	errno = 0;
	value = strtoull(start, NULL, 10);
	if (!length || *skip_spaces(start + length) || errno || value < min ||
	    value > max)
		return pmemu_fail(err, EINVAL,
				  "'%s' is not one whole number from %" PRIu64
				  " to %" PRIu64,
				  text, min, max);
	*count = value;
	return 0;
}

static struct pmemu_quantity format(u128 value, const struct unit *units,
				    const char *suffix)
{
	const struct unit *unit = &units[NR_PRINTED_UNITS - 1];
	struct pmemu_quantity out;
	u64 scale = 1000;
	int decimals = 3;
	u128 scaled;

	while (unit > units && value < unit->size)
		unit--;
	for (; decimals && value * scale / unit->size >= 10000; decimals--)
		scale /= 10;
	scaled = (value * scale + unit->size / 2) / unit->size;
	for (; decimals && scaled % 10 == 0; decimals--) {
		scaled /= 10;
		scale /= 10;
	}
	/* A zero printed with no digits leaves nothing. */
	snprintf(out.text, sizeof(out.text), "%" PRIu64 "%s%.*u%s%s",
		 (u64)(scaled / scale), decimals ? "." : "", decimals,
		 (unsigned int)(scaled % scale), unit->name, suffix);
	return out;
}

struct pmemu_quantity pmemu_format_ps(uint64_t ps)
{
	return format(ps, time_units, "");
}

struct pmemu_quantity pmemu_format_ns(uint64_t ns)
{
	return format((u128)ns * PS_PER_NS, time_units, "");
}

struct pmemu_quantity pmemu_format_bandwidth(uint64_t bytes_per_s)
{
	return format(bytes_per_s, byte_units, "/s");
}

struct pmemu_quantity pmemu_format_bytes(uint64_t bytes)
{
	return format(bytes, byte_units, "");
}
