/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A device's settings one by one, as options and config keys give them. Each
 * is known by its PMEMU_DEVICE_A_*, and a set of them is a mask of BIT()s.
 */
#ifndef PMEMU_DEVICE_SETTING_H
#define PMEMU_DEVICE_SETTING_H

#include "arch/model.h"
#include "tools/lib/device/kind.h"

/* What the shorthand "bandwidth" sets. */
#define PMEMU_READ_AND_WRITE_KBPS \
	(BIT(PMEMU_DEVICE_A_READ_KBPS) | BIT(PMEMU_DEVICE_A_WRITE_KBPS))

/* A change to a device. A setting that is given as 0 is cleared. */
struct pmemu_device_edit {
	struct pmemu_device values;
	u32 given;
};

/* "write latency", and "write_latency". */
const char *pmemu_setting_name(enum pmemu_device_attr attr);
const char *pmemu_setting_key(enum pmemu_device_attr attr);

static inline bool pmemu_figure_is_bandwidth(enum pmemu_device_attr attr)
{
	return PMEMU_BANDWIDTHS & BIT(attr);
}

/*
 * A figure is in its kind's unit, and 0 if it is "none" or "unlimited".
 * The functions for figures take the slow fraction too, for which 0 is a value.
 */
void pmemu_figure_set(struct pmemu_device *device, enum pmemu_device_attr attr,
		      u32 value);
/*
 * As a user does. A preset that has no measurement of a write or a flush gives it
 * the latency of a read. It stays that until the user gives a figure for it.
 */
void pmemu_figure_change(struct pmemu_device *device,
			 enum pmemu_device_attr attr, u32 value);
int pmemu_figure_parse(enum pmemu_device_attr attr, const char *text,
		       u32 *value, struct pmemu_error *err);
struct pmemu_quantity pmemu_figure_format(enum pmemu_device_attr attr,
					  u32 value);

/* For JSON and CSV: a key that ends in its unit, and the figure in that unit. */
struct pmemu_quantity pmemu_figure_column(enum pmemu_device_attr attr);
double pmemu_figure_in_column(const struct pmemu_device *device,
			      enum pmemu_device_attr attr);

static inline bool pmemu_figure_is_whole(enum pmemu_device_attr attr)
{
	return pmemu_kind_of(attr)->in_column.over == 1;
}

/* Sets any field but a flag, the name or the curves from its text. */
int pmemu_setting_parse(struct pmemu_device *device,
			enum pmemu_device_attr attr, const char *text,
			struct pmemu_error *err);

/* The settings that are not 0. */
u32 pmemu_device_settings(const struct pmemu_device *device);

#define PMEMU_MODIFIED " (modified)"

/* A named device whose figures this changes gets that after its name. */
void pmemu_device_apply(struct pmemu_device *device,
			const struct pmemu_device_edit *edit);

/* Once, before a start: leaves kernel_time as it is to be. */
void pmemu_device_decide_kernel_time(struct pmemu_device *device,
				     bool by_default);
bool pmemu_device_same(const struct pmemu_device *a,
		       const struct pmemu_device *b);

struct pmemu_description {
	char text[256];
};

/* The figures that are set: "read latency 300ns, write bandwidth 2GB/s". */
struct pmemu_description pmemu_device_describe(
	const struct pmemu_device *device);
/* Only those in the mask, and with no device only their names. */
struct pmemu_description pmemu_figures_describe(
	u32 mask, const struct pmemu_device *device);
/* "1,3", of a mask. */
struct pmemu_description pmemu_node_list(u64 nodes);
/* "write latency, write bandwidth". */
struct pmemu_description pmemu_figure_names(u32 mask);

#endif
