// SPDX-License-Identifier: GPL-2.0
/* As eesupp/src/timers.F of MITgcm reads it, when built with gfortran. */
#include "tools/pmemuctl/pcl/file.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "tools/lib/base/text_file.h"

#define DIGITS "0123456789"
#define SEPARATORS " \t\r,;/"
#define PRESET_ID 36

static bool is_integer(const char *text, size_t length)
{
	size_t sign = *text == '+' || *text == '-';

	return length > sign && strspn(text + sign, DIGITS) == length - sign;
}

static bool is_comment(const char *text)
{
	return *text == '#' || *text == '!';
}

/* What a word that Fortran refuses was meant to be, or -1. */
static int guess_value(const char *word)
{
	char *end;
	long value;

	if (!isdigit((u8)*word))
		return pmemu_pcl_find(word);
	value = strtol(word, &end, strncasecmp(word, "0x", 2) ? 10 : 16);
	if (*end == '.')
		end += 1 + strspn(end + 1, "0");
	return value <= INT_MAX && (!*end || is_comment(end)) ? value : -1;
}

static void read_value(struct pmemu_pcl_line *line, const char *word)
{
	size_t nr_digits = strspn(word, DIGITS);
	long long value;

	if (word[nr_digits] == '*' && strspn(word, "0") < nr_digits) {
		word += nr_digits + 1;
		line->remark =
			"the value counts once, whatever is before the *";
		line->ambiguous = true;
	}
	if (!*word) {
		line->value = line->kind == PMEMU_PCL_ID ? PRESET_ID :
							   PMEMU_PCL_NR_IDS;
		line->remark =
			"the line has no value, so MITgcm keeps its preset";
		line->ambiguous = true;
		return;
	}
	if (!is_integer(word, strlen(word))) {
		line->value = guess_value(word);
		line->fault = "Fortran reads only a decimal whole number here";
		return;
	}
	value = strtoll(word, NULL, 10);
	line->value = value < INT_MIN || value > INT_MAX ? -1 : value;
	if (line->value != value)
		line->fault = "the number is too large for Fortran";
}

static void read_line(struct pmemu_pcl_line *line, char *text)
{
	size_t length = strcspn(text, SEPARATORS);
	const char *next = text + length + strspn(text + length, SEPARATORS);
	bool loses_a_value = is_integer(next, strcspn(next, SEPARATORS));

	text[length] = '\0';
	snprintf(line->word, sizeof(line->word), "%s", text);
	read_value(line, text);
	if (is_comment(text) || (line->kind == PMEMU_PCL_COUNT && line->fault &&
				 line->value < 0 && !isdigit((u8)*text))) {
		line->kind = PMEMU_PCL_TEXT;
		line->fault = "Fortran knows no comment or title lines";
	} else if (loses_a_value) {
		line->remark =
			"only the first number of a line is read; give each id a line";
		line->ambiguous = true;
	}
}

static int take_count(struct pmemu_pcl_file *file, struct pmemu_pcl_line *line,
		      struct pmemu_error *err)
{
	if (line->fault && (line->value < 0 || !isdigit((u8)*line->word)))
		return pmemu_fail(
			err, EINVAL,
			"'%s' is no count; start the file with the number of ids",
			line->word);
	file->nr_wanted = MIN(MAX(line->value, 0), PMEMU_PCL_NR_IDS);
	if (line->value > PMEMU_PCL_NR_IDS)
		line->remark = "MITgcm cuts the count to 61";
	else if (line->value <= 0)
		line->remark = "no id is read";
	return 0;
}

static int add_line(struct pmemu_pcl_file *file, char *text, size_t number,
		    bool *has_count, struct pmemu_error *err)
{
	struct pmemu_pcl_line *line = &file->lines[file->nr_lines];

	if (file->nr_lines == PMEMU_PCL_MAX_LINES)
		return pmemu_fail(
			err, E2BIG,
			"over %d lines, of which a list has 62 at most; is it the right file?",
			PMEMU_PCL_MAX_LINES);
	file->nr_lines++;
	line->number = number;
	line->kind = *has_count ? PMEMU_PCL_ID : PMEMU_PCL_COUNT;
	read_line(line, text);
	file->nr_ids += line->kind == PMEMU_PCL_ID;
	if (line->kind != PMEMU_PCL_COUNT)
		return 0;
	*has_count = true;
	return take_count(file, line, err);
}

int pmemu_pcl_parse(char *text, const char *path, struct pmemu_pcl_file *file,
		    struct pmemu_error *err)
{
	const char *line_end = strchr(text, '\n') ? "\n" : "\r";
	bool has_count = false;
	char *line;

	*file = (struct pmemu_pcl_file){};
	for (size_t number = 1; (line = strsep(&text, line_end)); number++) {
		line += strspn(line, " \t\r");
		if (!*line)
			continue;
		if (!has_count || file->nr_ids < file->nr_wanted) {
			if (add_line(file, line, number, &has_count, err))
				return pmemu_error_prefix(err, "%s:%zu: ", path,
							  number);
		} else if (!file->unread_line &&
			   is_integer(line, strcspn(line, SEPARATORS))) {
			file->unread_line = number;
		}
	}
	if (!has_count)
		return pmemu_fail(
			err, EINVAL,
			"%s has no count; it needs the number of ids, then one id on each line",
			path);
	if (*line_end == '\r' && file->nr_lines > 1)
		file->lines->fault =
			"lines end in a bare carriage return, which Fortran takes for a blank";
	return 0;
}

int pmemu_pcl_read(const char *path, struct pmemu_pcl_file *file,
		   struct pmemu_error *err)
{
	FILE *stream = fopen(path, "re");
	struct pmemu_text_traits traits;
	char *text;
	int status;

	if (!stream)
		return pmemu_fail_errno(err, "cannot open %s", path);
	text = pmemu_text_read(stream, path, PMEMU_PCL_FILE_MAX_BYTES, &traits,
			       err);
	fclose(stream);
	status = text ? pmemu_pcl_parse(text, path, file, err) : -1;
	free(text);
	if (!status && traits.had_mark)
		file->lines->fault =
			"the file starts with a byte order mark, which Fortran cannot read";
	return status;
}

int pmemu_pcl_read_ids(const char *path, int ids[PMEMU_PCL_NR_IDS],
		       struct pmemu_error *err)
{
	struct pmemu_pcl_file file;
	int count = 0;

	if (pmemu_pcl_read(path, &file, err))
		return -1;
	for (size_t i = 0; i < file.nr_lines; i++) {
		const struct pmemu_pcl_line *line = &file.lines[i];

		if (line->ambiguous)
			return pmemu_fail(err, EINVAL, "%s:%zu: %s", path,
					  line->number, line->remark);
		if (line->kind != PMEMU_PCL_ID)
			continue;
		if (!pmemu_pcl_name(line->value))
			return pmemu_fail(
				err, EINVAL,
				"%s:%zu: '%s' is no PCL id; they run from 0 to 60",
				path, line->number, line->word);
		ids[count++] = line->value;
	}
	if (!count || file.nr_ids < file.nr_wanted)
		return pmemu_fail(
			err, EINVAL,
			"%s has a count of %zu and %d ids; 'pmemuctl pcl check' corrects it",
			path, file.nr_wanted, count);
	return count;
}
