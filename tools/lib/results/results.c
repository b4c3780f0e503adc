// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/results/results.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "tools/lib/base/text_file.h"

int pmemu_results_read(const char *path, struct pmemu_results *results,
		       struct pmemu_error *err)
{
	size_t most = PMEMU_RESULTS_MAX_BYTES;
	struct stat file;
	char *text;
	int status;

	*results = (struct pmemu_results){};
	if (!stat(path, &file) && S_ISREG(file.st_mode)) {
		if ((size_t)file.st_size > most)
			return pmemu_fail(
				err, EFBIG,
				"%s is over the limit of 1 GiB; is it the right file?",
				path);
		most = file.st_size;
	}
	text = pmemu_text_file_read(path, most, err);
	if (!text)
		return -1;
	status = text[strspn(text, " \t\r\n")] == '{' ?
			 pmemu_results_parse_json(text, results, err) :
			 pmemu_results_parse_csv(text, results, err);
	free(text);
	if (!status)
		return 0;
	pmemu_results_free(results);
	return pmemu_error_prefix(err, "%s: ", path);
}

void pmemu_results_free(struct pmemu_results *results)
{
	json_decref(results->records);
	json_decref(results->document);
	json_decref(results->heading);
	*results = (struct pmemu_results){};
}

const char *pmemu_result_text(const json_t *record, const char *key)
{
	return pmemu_json_text_at(record, key) ?: "";
}

double pmemu_result_number(const json_t *record, const char *key)
{
	return json_number_value(json_object_get(record, key));
}

const char *pmemu_outcome_name(enum pmemu_outcome outcome)
{
	static const char *const names[] = {
		[PMEMU_OUTCOME_OK] = "ok",
		[PMEMU_OUTCOME_FAILED] = "failed",
		[PMEMU_OUTCOME_DEGRADED] = "degraded",
		[PMEMU_OUTCOME_INTERRUPTED] = "interrupted",
	};

	return names[outcome];
}

static bool has_outcome(const json_t *record, enum pmemu_outcome outcome)
{
	return !strcasecmp(pmemu_result_text(record, "status"),
			   pmemu_outcome_name(outcome));
}

int pmemu_result_check_status(const json_t *record, struct pmemu_error *err)
{
	for (int outcome = 0; outcome < PMEMU_NR_OUTCOMES; outcome++)
		if (has_outcome(record, outcome))
			return 0;
	return pmemu_fail(
		err, EINVAL,
		"'%.80s' is not a status; write ok or failed, or delete the row",
		pmemu_result_text(record, "status"));
}

bool pmemu_result_is_good(const json_t *record)
{
	return has_outcome(record, PMEMU_OUTCOME_OK);
}

bool pmemu_result_is_baseline(const json_t *record)
{
	return !strcasecmp(pmemu_result_text(record, "point"),
			   PMEMU_NATIVE_POINT) &&
	       !*pmemu_result_text(record, "model");
}

json_t *pmemu_result_quantity(const json_t *record, const char *name)
{
	return json_object_get(strcmp(name, PMEMU_TIME_NAME) ?
				       json_object_get(record, "metrics") :
				       record,
			       name);
}
