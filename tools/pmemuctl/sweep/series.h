/* SPDX-License-Identifier: GPL-2.0 */
/* The values that one figure of a device takes in a sweep. */
#ifndef PMEMUCTL_SWEEP_SERIES_H
#define PMEMUCTL_SWEEP_SERIES_H

#include "tools/lib/device/setting.h"

#define PMEMU_SERIES_MAX 64

struct pmemu_series {
	size_t count;
	/* Ascending, each once; "unlimited" is the highest bandwidth. */
	u32 values[PMEMU_SERIES_MAX];
};

/*
 * Values and ranges, between commas. A range is FROM..TO, which has five even
 * values, FROM..TO:STEP or FROM..TO:xFACTOR; "-" will do for "..".
 */
int pmemu_series_parse(enum pmemu_device_attr attr, const char *text,
		       struct pmemu_series *series, struct pmemu_error *err);

#endif
