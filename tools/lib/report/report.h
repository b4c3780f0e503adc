/* SPDX-License-Identifier: GPL-2.0 */
/* A target's figures, for people and for programs. */
#ifndef PMEMU_REPORT_H
#define PMEMU_REPORT_H

#include <jansson.h>
#include <stdio.h>

#include "tools/lib/host/host.h"

struct pmemu_name {
	char text[PMEMU_CGROUP_PATH_MAX + 32];
};

/* "target 3", "pid 12" or "cgroup /a/b". Not escaped. */
struct pmemu_name pmemu_selector_name(const struct pmemu_selector *selector);

/* Text. The host's line goes once before the reports of its targets. */
void pmemu_report_host(FILE *out, const struct pmemu_host *host);
void pmemu_report_target(FILE *out, const struct pmemu_target_info *target);
/* A line for each curve that is in force. */
void pmemu_report_curves(FILE *out, const struct pmemu_device *device);
/* How its figures were made, and none of them. */
void pmemu_report_method(FILE *out, const struct pmemu_target_info *target);
void pmemu_report_threads(FILE *out, const struct pmemu_thread_list *threads);

/* Parts of the JSON, for pmemu_json_put(): what was asked, how it was done, and where. */
void pmemu_report_put_figures(json_t **json, const struct pmemu_device *device);
void pmemu_report_put_device(json_t **json, const struct pmemu_device *device);
void pmemu_report_put_method(json_t **json,
			     const struct pmemu_target_info *target);
/* How much was slow, and how well that is known. */
void pmemu_report_put_shares(json_t **json,
			     const struct pmemu_target_info *target);
void pmemu_report_put_warnings(json_t **json,
			       const struct pmemu_target_info *target);
void pmemu_report_put_origin(json_t **json, const struct pmemu_host *host,
			     const struct pmemu_tuning *tuning);

/* The entries of "curves". The second takes over an array of the first. */
json_t *pmemu_report_point_json(double latency_ns, u64 bytes_per_s);
json_t *pmemu_report_curve_json(double read_pct, json_t *points);

/* threads may be NULL. Returns NULL if memory ran out. */
json_t *pmemu_report_json(const struct pmemu_host *host,
			  const struct pmemu_target_info *target,
			  const struct pmemu_thread_list *threads);

#endif
