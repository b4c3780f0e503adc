/* SPDX-License-Identifier: GPL-2.0 */
/* A memory's latency against its bandwidth, for each mix of reads and writes. */
#ifndef PMEMU_CURVES_FAMILY_H
#define PMEMU_CURVES_FAMILY_H

#include "tools/lib/device/setting.h"

#define PMEMU_FAMILY_MAX_CURVES 128
#define PMEMU_MEASURED_MAX_POINTS 1024

struct pmemu_measured_point {
	/* Of reads and writes together. */
	u64 bytes_per_s;
	double latency_ns;
};

struct pmemu_measured_curve {
	/* The share of reads in the memory's traffic. */
	double read_pct;
	/* The file or node that it is from. The caller's, which must outlive this. */
	const char *path;
	size_t nr_points;
	struct pmemu_measured_point points[PMEMU_MEASURED_MAX_POINTS];
};

/* Too large for a stack. */
struct pmemu_family {
	size_t count;
	struct pmemu_measured_curve curves[PMEMU_FAMILY_MAX_CURVES];
};

/* A new, empty curve. Refuses a second one for the same mix. */
struct pmemu_measured_curve *pmemu_family_add(struct pmemu_family *family,
					      double read_pct, const char *path,
					      struct pmemu_error *err);

/* Refuses figures that no memory has. */
int pmemu_curve_add_point(struct pmemu_measured_curve *curve,
			  double bytes_per_s, double latency_ns,
			  struct pmemu_error *err);

/*
 * Once there is a curve, and each has a point: puts those with the most reads first,
 * and their points by rising bandwidth. Refuses curves that cannot be of one memory.
 */
int pmemu_family_complete(struct pmemu_family *family, struct pmemu_error *err);

/* Gives @device as much of a complete family as it has room for, and its figures. */
int pmemu_family_to_device(const struct pmemu_family *family,
			   struct pmemu_device *device,
			   struct pmemu_error *err);

#endif
