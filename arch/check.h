/* SPDX-License-Identifier: GPL-2.0 */
/* Whether figures can be true. Each call adds all that is wrong to @why. */
#ifndef PMEMU_ARCH_CHECK_H
#define PMEMU_ARCH_CHECK_H

#include "arch/model.h"
#include "arch/refusal.h"

void pmemu_check_figures(const struct pmemu_device *device,
			 struct pmemu_refusal *why);

void pmemu_check_calibration(const struct pmemu_calibration *calibration,
			     const struct pmemu_device *device,
			     struct pmemu_refusal *why);

/* Of two devices that are each in order, as the tiers of one target. */
void pmemu_check_tiers(const struct pmemu_device *first,
		       const struct pmemu_device *second,
		       struct pmemu_refusal *why);

/* As the kernel prints paths: any other spelling would never match. */
bool pmemu_path_is_plain(const char *path);

#endif
