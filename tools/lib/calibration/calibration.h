/* SPDX-License-Identifier: GPL-2.0 */
/* When to trust the stored calibration, when to measure, and what to keep. */
#ifndef PMEMU_CALIBRATION_H
#define PMEMU_CALIBRATION_H

#include "tools/lib/calibration/measure.h"

/* Figures that the user gives in place of measured ones; 0 where not. */
struct pmemu_overrides {
	u32 dram_latency_ps;
	u32 stall_per_miss_ps;
	u32 parallelism_pct;
	/* What reports call them; NULL for pmemuctl's options. */
	const char *source;
};

struct pmemu_calibrator {
	const struct pmemu_host *host;
	const char *directory;
	/* pmemu_measure(), but for tests. */
	int (*measure)(const struct pmemu_host *host,
		       const struct pmemu_order *order,
		       struct pmemu_profile *profile, struct pmemu_error *err);
	/* Takes what the user should know meanwhile, a line at a time. */
	void (*notify)(const char *format, ...) PMEMU_PRINTF(1, 2);
	/* The model that the figures are for. */
	enum pmemu_model_id model;
	/* What a trial found, and a measurement must do without. */
	u32 broken_signals;
	/* What is measured is not stored. */
	bool read_only;
};

/* One that measures this machine, and uses its store. */
struct pmemu_calibrator pmemu_calibrator_of(const struct pmemu_host *host,
					    void (*notify)(const char *format,
							   ...));

/*
 * Sets tuning's calibrations and their source, measuring first if it must. They
 * are for cpu_node's own memory or, if tuning's device has a slow node, for that
 * node as the other socket sees it.
 */
int pmemu_calibration_obtain(const struct pmemu_calibrator *calibrator,
			     u32 cpu_node,
			     const struct pmemu_overrides *overrides,
			     struct pmemu_tuning *tuning,
			     struct pmemu_error *err);

/*
 * Fills in a profile that has the pair, and the home pair of its CPUs, from the
 * store or by measuring. *measured says which.
 */
int pmemu_calibration_cover(const struct pmemu_calibrator *calibrator,
			    struct pmemu_nodes nodes,
			    struct pmemu_profile *profile, bool *measured,
			    struct pmemu_error *err);

/*
 * Replaces what is stored, even if it is corrupt, but keeps a fit. It measures each
 * node's home pair and the other stored pairs, as far as the cpuset and the time allow.
 */
int pmemu_calibration_renew(const struct pmemu_calibrator *calibrator,
			    struct pmemu_profile *profile, bool *stored,
			    struct pmemu_error *err);

/* Sets tuning's calibration and its source from one of the profile's pairs. */
void pmemu_calibration_take(const struct pmemu_profile *profile,
			    const struct pmemu_node_pair *pair,
			    struct pmemu_tuning *tuning);

/* Puts the overrides into tuning's calibration, and names them in its source. */
int pmemu_calibration_override(const struct pmemu_overrides *overrides,
			       struct pmemu_tuning *tuning,
			       struct pmemu_error *err);

#endif
