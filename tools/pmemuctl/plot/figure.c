// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/plot/figure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void plot_figure_free(struct plot_figure *figure)
{
	free(figure->panels);
	free(figure->series);
	free(figure->ticks);
	free(figure->marks);
	json_decref(figure->notes);
	json_decref(figure->texts);
}

const char *plot_text(struct plot_figure *figure, const char *format, ...)
{
	json_t *text = NULL;
	va_list args;
	char *bytes;

	va_start(args, format);
	if (vasprintf(&bytes, format, args) >= 0) {
		text = pmemu_json_text(bytes);
		free(bytes);
	}
	va_end(args);
	figure->texts = figure->texts ?: json_array();
	if (json_array_append_new(figure->texts, text))
		return "";
	return json_string_value(text) ?: "";
}

static int stem_length(const char *path)
{
	const char *name = basename(path);

	return (strrchr(name, '.') ?: strchr(name, '\0')) - name;
}

const char *plot_file_name(struct plot_figure *figure, const json_t *records,
			   const json_t *record)
{
	const char *path = pmemu_result_text(record, PLOT_FILE_KEY);
	int length = stem_length(path);
	size_t i;

	json_array_foreach(records, i, record) {
		const char *other = pmemu_result_text(record, PLOT_FILE_KEY);

		if (strcmp(path, other) && stem_length(other) == length &&
		    !strncmp(basename(path), basename(other), length))
			return path;
	}
	return plot_text(figure, "%.*s", length, basename(path));
}

int plot_refuse_name(const char *what, const char *name, const json_t *names,
		     struct pmemu_error *err)
{
	const char *key, *separator = "";
	const json_t *unused;

	pmemu_fail(err, EINVAL,
		   "%s: the results have no '%s' for that; choose from ", what,
		   name);
	json_object_foreach((json_t *)names, key, unused) {
		pmemu_error_append(err, "%s%s", separator, key);
		separator = ", ";
	}
	return -1;
}

const char *plot_statistic_name(const struct plot_options *options)
{
	return options->median ? "medians and ranges" :
				 "means with 95% confidence intervals";
}
