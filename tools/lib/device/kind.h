/* SPDX-License-Identifier: GPL-2.0 */
/* How users write and read each kind of figure in uapi/pmemu_fields.h. */
#ifndef PMEMU_DEVICE_KIND_H
#define PMEMU_DEVICE_KIND_H

#include "arch/device.h"
#include "tools/lib/base/error.h"
#include "tools/lib/base/units.h"

#define PMEMU_BYTES_PER_KB 1000ULL
#define PMEMU_BP_PER_PCT 100.0

static inline u64 pmemu_nearest_kbps(u64 bytes_per_s)
{
	return (bytes_per_s + PMEMU_BYTES_PER_KB / 2) / PMEMU_BYTES_PER_KB;
}

static inline u16 pmemu_nearest_bp(double pct)
{
	return pct * PMEMU_BP_PER_PCT + 0.5;
}

/* A value becomes value * times / over of these. */
struct pmemu_figure_unit {
	const char *name;
	u32 times, over;
};

static inline double pmemu_in_unit(u32 value,
				   const struct pmemu_figure_unit *unit)
{
	return (double)value * unit->times / unit->over;
}

struct pmemu_kind {
	/* Of the value itself. */
	const char *unit;
	/* In JSON and CSV, whose keys end in its name; and on a plot's axis. */
	struct pmemu_figure_unit in_column, on_axis;
	/* The word for 0, which is not set; or NULL if 0 is a value like any other. */
	const char *unset;
	int (*parse)(const char *text, u32 *value, struct pmemu_error *err);
	struct pmemu_quantity (*format)(u32 value);
	/* For a step of a range, unless every value between two others will do. */
	int (*check_step)(u32 value, struct pmemu_error *err);
};

const struct pmemu_kind *pmemu_kind_of(enum pmemu_device_attr attr);

#endif
