/* SPDX-License-Identifier: GPL-2.0 */
/* A device's curves as users write them, and as they come into force. */
#ifndef PMEMU_DEVICE_CURVES_H
#define PMEMU_DEVICE_CURVES_H

#include <stdio.h>

#include "arch/curves.h"
#include "tools/lib/device/setting.h"

/* Adds a point such as "288ns at 12GB/s". They may come in any order. */
int pmemu_curve_parse_point(struct pmemu_curve *curve, const char *text,
			    struct pmemu_error *err);

/* Adds a curve that has its points, in any order too. */
int pmemu_curves_add(struct pmemu_curves *curves,
		     const struct pmemu_curve *curve, struct pmemu_error *err);

/* With the read latency and both bandwidths that they show, if there are any. */
void pmemu_device_set_curves(struct pmemu_device *device,
			     const struct pmemu_curves *curves);

/* Those in force: shifted and scaled to the device's figures. */
struct pmemu_curves pmemu_device_curves(const struct pmemu_device *device);

/* All of those, as "100% reads: 250ns at 1GB/s, ...; 50% reads: ...", or "none". */
void pmemu_device_print_points(FILE *out, const struct pmemu_device *device);

/* "250ns at 877.7MB/s to 803ns at 48GB/s". */
struct pmemu_description pmemu_curve_describe(const struct pmemu_curve *curve);

#endif
