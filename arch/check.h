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

#endif
