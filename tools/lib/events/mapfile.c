// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/mapfile.h"

#include <errno.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

#include "tools/lib/base/text_file.h"
#include "tools/lib/events/fields.h"

#define MAX_CELLS 32
#define MAX_PATTERN 200
#define MAX_REPEATS 4
/* Compiling is slow, and the real files have some fifty. */
#define MAX_PATTERNS 2000

enum column {
	KEY,
	FILENAME,
	TYPE,
	CORE_TYPE,
	NATIVE_MODEL,
	ROLE,
	NR_COLUMNS,
	NR_REQUIRED = CORE_TYPE,
};

static const char *const titles[NR_COLUMNS] = {
	"Family-model", "Filename",	   "EventType",
	"Core Type",	"Native Model ID", "Core Role Name",
};

struct map_parser {
	const struct pmemu_cpu_key *key;
	const char *part;
	struct pmemu_map *map;
	/* 0 until the header is read. */
	char separator;
	/* Which cell of a line each column is; MAX_CELLS for one it lacks. */
	size_t place[NR_COLUMNS];
	size_t nr_patterns;
	/* Linux's rows name directories, and the first that matches is all. */
	bool complete;
};

/* Cells that the line lacks, and the one past the last, are "". */
static void split(char *line, char separator, const char *cells[MAX_CELLS + 1])
{
	for (size_t i = 0; i <= MAX_CELLS; i++) {
		char *from = line, *to = line;
		bool quoted = false;

		for (; *from && (quoted || *from != separator); from++) {
			if (*from == '"')
				quoted = !quoted;
			else
				*to++ = *from;
		}
		from += *from != '\0';
		*to = '\0';
		cells[i] = i < MAX_CELLS ? pmemu_trim(line) : "";
		line = from;
	}
}

static int read_header(struct map_parser *parser, char *line,
		       struct pmemu_error *err)
{
	const char *cells[MAX_CELLS + 1];

	parser->separator = *(strpbrk(line, ",;\t|") ?: ",");
	split(line, parser->separator, cells);
	for (size_t column = 0; column < NR_COLUMNS; column++) {
		size_t i = 0;

		while (i < MAX_CELLS && strcasecmp(cells[i], titles[column]))
			i++;
		if (i == MAX_CELLS && column < NR_REQUIRED)
			return pmemu_fail(err, EINVAL,
					  "the header has no column '%s'",
					  titles[column]);
		parser->place[column] = i;
	}
	return 0;
}

/* Linux pads no number in a key; FreeBSD pads the model. */
static bool matches_stepping(const struct pmemu_cpu_key *key,
			     const char *pattern, const regex_t *regex,
			     int stepping)
{
	char text[64];

	for (int width = 1; width <= 2; width++) {
		int length = snprintf(text, sizeof(text), "%s-%u-%0*X",
				      key->vendor, key->id.family, width,
				      key->id.model);

		if (stepping >= 0)
			snprintf(text + length, sizeof(text) - length, "-%X",
				 (unsigned int)stepping);
		if (regex ? !regexec(regex, text, 0, NULL, 0) :
			    !strcasecmp(pattern, text))
			return true;
	}
	return false;
}

/* regex is NULL for a plain key. Returns 1, 0 or -1. */
static int matches_key(const struct pmemu_cpu_key *key, const char *pattern,
		       const regex_t *regex, struct pmemu_error *err)
{
	if (matches_stepping(key, pattern, regex, -1))
		return 1;
	if (key->has_stepping)
		return matches_stepping(key, pattern, regex, key->id.stepping);
	for (int stepping = 0; stepping <= 0xf; stepping++)
		if (matches_stepping(key, pattern, regex, stepping))
			return pmemu_fail(
				err, EINVAL,
				"the events of %s depend on the stepping; add it, as in %s-%X",
				key->text, key->text, (unsigned int)stepping);
	return 0;
}

/*
 * regcomp() can take any time over counts, back-references, repeated groups and
 * many repeats or anchors. No real key has any of those.
 */
static bool is_simple(const char *pattern)
{
	size_t nr_marks = 0;

	for (const char *c = pattern; (c = strpbrk(c, "*+?^$")); c++) {
		if (c > pattern && strchr("*+", *c) && strchr(")*+?", c[-1]))
			return false;
		nr_marks++;
	}
	return nr_marks <= MAX_REPEATS && strlen(pattern) <= MAX_PATTERN &&
	       !strpbrk(pattern, "{\\");
}

static int matches(struct map_parser *parser, const char *pattern,
		   struct pmemu_error *err)
{
	char whole[MAX_PATTERN + sizeof("^()$")];
	regex_t regex;
	int result;

	if (!strpbrk(pattern, "()[]|*+?.^${}\\"))
		return matches_key(parser->key, pattern, NULL, err);
	if (++parser->nr_patterns > MAX_PATTERNS)
		return pmemu_fail(err, E2BIG, "over %d rows have a pattern",
				  MAX_PATTERNS);
	snprintf(whole, sizeof(whole), "^(%.*s)$", MAX_PATTERN, pattern);
	if (!is_simple(pattern) ||
	    regcomp(&regex, whole, REG_EXTENDED | REG_ICASE | REG_NOSUB))
		return pmemu_fail(
			err, EINVAL,
			"'%.64s' should be a CPU's key or a simple pattern, such as GenuineIntel-6-55-[01234]",
			pattern);
	result = matches_key(parser->key, pattern, &regex, err);
	regfree(&regex);
	return result;
}

bool pmemu_mapfile_matches(const char *pattern, const struct pmemu_cpu_key *key)
{
	struct map_parser parser = { .key = key };
	struct pmemu_error err;

	return matches(&parser, pattern, &err) > 0;
}

static bool is_within(const char *path, const char *part)
{
	size_t length = strlen(part ?: "");

	return !part || (!strncmp(path, part, length) &&
			 (!path[length] || path[length] == '/'));
}

static bool holds_no_events(const char *type)
{
	static const char *const types[] = { "offcore", "fp_arith_inst",
					     "retire latency" };

	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (!strcasecmp(type, types[i]))
			return true;
	return false;
}

static int read_id(const char *const *row, enum column column, u32 *id,
		   struct pmemu_error *err)
{
	u64 value;

	if (!pmemu_parse_u64(row[column], &value) || value > UINT32_MAX)
		return pmemu_fail(
			err, EINVAL,
			"%s is '%.64s', and should be a number such as 0x20",
			titles[column], row[column]);
	*id = value;
	return 0;
}

static int add_row(struct map_parser *parser, const char *const *row,
		   struct pmemu_error *err)
{
	struct pmemu_map_row found = {
		.path = row[FILENAME],
		.experimental = strcasestr(row[TYPE], "experimental"),
		.metrics = !strcasecmp(row[TYPE], "metrics"),
		.role = "",
	};
	struct pmemu_map *map = parser->map;

	if (!strcasecmp(row[TYPE], "hybridcore") ||
	    (found.metrics && *row[CORE_TYPE])) {
		if (read_id(row, CORE_TYPE, &found.core_type, err) ||
		    read_id(row, NATIVE_MODEL, &found.native_model, err))
			return -1;
		found.role = row[ROLE];
	} else if (!found.metrics && strcasecmp(row[TYPE], "core") &&
		   strncasecmp(row[TYPE], "uncore", strlen("uncore"))) {
		if (!holds_no_events(row[TYPE]))
			map->unknown_type = row[TYPE];
		return 0;
	}
	parser->complete = !found.metrics && !strcasestr(found.path, ".json");
	if (!is_within(found.path, parser->part))
		return 0;
	for (size_t i = 0; i < map->count; i++)
		if (!strcmp(map->rows[i].path, found.path) &&
		    !strcmp(map->rows[i].role, found.role))
			return 0;
	if (map->count == PMEMU_MAPFILE_MAX_ROWS)
		return pmemu_fail(err, E2BIG,
				  "one CPU may have %d files at most",
				  PMEMU_MAPFILE_MAX_ROWS);
	map->rows[map->count++] = found;
	return 0;
}

static int read_row(struct map_parser *parser, char *line,
		    struct pmemu_error *err)
{
	const char *cells[MAX_CELLS + 1], *row[NR_COLUMNS];
	int match;

	split(line, parser->separator, cells);
	for (size_t column = 0; column < NR_COLUMNS; column++)
		row[column] = cells[parser->place[column]];
	row[FILENAME] += strspn(row[FILENAME], "/");
	if (!*row[KEY] && !*row[FILENAME])
		return 0;
	for (size_t column = 0; column < NR_REQUIRED; column++)
		if (!*row[column])
			return pmemu_fail(
				err, EINVAL,
				"the row has no %s; complete it, or start it with #",
				titles[column]);
	if (!parser->map->first_key && is_within(row[FILENAME], parser->part))
		parser->map->first_key = row[KEY];
	match = parser->complete ? 0 : matches(parser, row[KEY], err);
	return match > 0 ? add_row(parser, row, err) : match;
}

static int read_line(struct map_parser *parser, char *line,
		     struct pmemu_error *err)
{
	if (line[strspn(line, " \t")] == '#')
		return 0;
	if (strcasestr(line, titles[KEY]))
		return read_header(parser, line, err);
	if (parser->separator)
		return read_row(parser, line, err);
	if (strcasestr(line, ".json") || strcasestr(line, ",core"))
		return pmemu_fail(
			err, EINVAL,
			"a row comes before the header, Family-model,Version,Filename,EventType");
	return 0;
}

int pmemu_mapfile_parse(char *text, const char *path, const char *part,
			const struct pmemu_cpu_key *key, struct pmemu_map *map,
			struct pmemu_error *err)
{
	const char *line_end = strchr(text, '\n') ? "\n" : "\r";
	struct map_parser parser = { .key = key, .part = part, .map = map };
	char *line;

	*map = (struct pmemu_map){};
	for (size_t number = 1; (line = strsep(&text, line_end)); number++)
		if (read_line(&parser, line, err))
			return pmemu_error_prefix(err, "%s:%zu: ", path,
						  number);
	if (!parser.separator)
		return pmemu_fail(
			err, EINVAL,
			"%s lacks the header Family-model,Version,Filename,EventType",
			path);
	return 0;
}
