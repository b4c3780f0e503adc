/* SPDX-License-Identifier: GPL-2.0 */
/* run --pmdk. Without the option these do nothing. */
#ifndef PMEMUCTL_TARGET_PMDK_H
#define PMEMUCTL_TARGET_PMDK_H

#include "tools/pmemuctl/cli/options.h"

#define PMDK_SHIM "libpmemu-pmdk.so"

extern const struct cli_option option_pmdk;

/* Sets the environment that the command will inherit. */
int pmdk_prepare(const struct pmemu_device *device, struct pmemu_error *err);

void pmdk_conclude(const struct pmemu_target_info *target);

#endif
