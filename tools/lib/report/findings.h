/* SPDX-License-Identifier: GPL-2.0 */
/* What the text and the JSON report both derive from a target. */
#ifndef PMEMU_REPORT_FINDINGS_H
#define PMEMU_REPORT_FINDINGS_H

#include "tools/lib/netlink/client.h"
#include "tools/lib/device/setting.h"

#define PMEMU_MAX_REMARKS 16

struct pmemu_remarks {
	size_t count;
	char text[PMEMU_MAX_REMARKS][256];
};

struct pmemu_findings {
	const char *state;
	const char *model;
	/* The names of those that the model reads, and where its constants are from. */
	struct pmemu_error signals;
	const char *constants;
	const char *backend;
	/* Those now while it runs, afterwards all that it ever had. */
	u32 threads;
	/* Of kernel and user time together. */
	double kernel_share;
	/* In user time, as the longest epoch is. */
	u64 mean_epoch_ns;
	/* With a second tier, its figures too. */
	struct pmemu_error slow_memory;
	/* Of the waits for loads or, with no count of those, of the samples; else negative. */
	double slow_share;
	/* What chance in the samples can have done to the time on the device, at 95%. */
	double sampling_error;
	bool coarse;
	/* What may make this run mislead, and how any such run is made. */
	struct pmemu_remarks warnings;
	struct pmemu_remarks notes;
};

const char *pmemu_backend_name(enum pmemu_backend_id id);
const char *pmemu_origin_name(enum pmemu_origin origin);

/* The part of the computed delay that a device's field caused. */
u64 pmemu_delay_share_ns(const struct pmemu_accounts_info *accounts,
			 enum pmemu_device_attr attr);

double pmemu_parallelism(const struct pmemu_calibration *calibration);

/*
 * For a target that was to measure one run on one device: why its figures are not
 * that run's, or NULL. For any other target the same words are only a warning.
 */
const char *pmemu_run_flaw(const struct pmemu_target_info *target);

void pmemu_findings_derive(const struct pmemu_target_info *target,
			   struct pmemu_findings *findings);

#endif
