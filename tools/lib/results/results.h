/* SPDX-License-Identifier: GPL-2.0 */
/* Reads what a sweep of any version saved, or a timeline, also as a spreadsheet saves it again. */
#ifndef PMEMU_RESULTS_RESULTS_H
#define PMEMU_RESULTS_RESULTS_H

#include <stdbool.h>

#include "tools/lib/base/error.h"
#include "tools/lib/base/json.h"

#define PMEMU_RESULTS_MAX_BYTES (1UL << 30)

struct pmemu_results {
	/* One for each run or row. Each has all that the file says of it. */
	json_t *records;
	/* One of these is set: the whole of a JSON file, or a CSV's columns as keys. */
	json_t *document, *heading;
	/* By a power cut, or a kill within a write. That run is dropped. */
	bool was_torn;
};

/* Its errors name the file. */
int pmemu_results_read(const char *path, struct pmemu_results *results,
		       struct pmemu_error *err);
void pmemu_results_free(struct pmemu_results *results);

/* These change the text. Free the results whether they fail or not. */
int pmemu_results_parse_csv(char *text, struct pmemu_results *results,
			    struct pmemu_error *err);
int pmemu_results_parse_json(char *text, struct pmemu_results *results,
			     struct pmemu_error *err);

/* "" and 0 where there is none. */
const char *pmemu_result_text(const json_t *record, const char *key);
double pmemu_result_number(const json_t *record, const char *key);

enum pmemu_outcome {
	PMEMU_OUTCOME_OK,
	PMEMU_OUTCOME_FAILED,
	PMEMU_OUTCOME_DEGRADED,
	PMEMU_OUTCOME_INTERRUPTED,
	PMEMU_NR_OUTCOMES
};

const char *pmemu_outcome_name(enum pmemu_outcome outcome);
/* Refuses a record whose status is none of those. */
int pmemu_result_check_status(const json_t *record, struct pmemu_error *err);
bool pmemu_result_is_good(const json_t *record);

#define PMEMU_NATIVE_POINT "native"
#define PMEMU_TIME_NAME "time_s"
/* A spreadsheet saves a figure as it shows it. */
#define PMEMU_TIME_TOLERANCE 1e-2

bool pmemu_result_is_baseline(const json_t *record);

/* Of its time, or of the metric with that name; or NULL. */
json_t *pmemu_result_quantity(const json_t *record, const char *name);

#endif
