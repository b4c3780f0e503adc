/* SPDX-License-Identifier: GPL-2.0 */
/* Measures a node's curves: one thread chases pointers while the others stream. */
#ifndef PMEMU_CURVES_MEASURE_H
#define PMEMU_CURVES_MEASURE_H

#include "tools/lib/curves/family.h"

struct pmemu_curve_setting {
	unsigned int chasing_cpu, nr_streams;
};

/*
 * Fills in an empty @family, complete, and says how. It takes the CPUs of the socket
 * that is nearest to @node, within the caller's affinity, and leaves the caller on one.
 */
int pmemu_family_measure(struct pmemu_family *family, u32 node,
			 struct pmemu_curve_setting *setting,
			 struct pmemu_error *err);

#endif
