/* SPDX-License-Identifier: GPL-2.0 */
/* pmemuctl calibrate --fit. */
#ifndef PMEMUCTL_CALIBRATE_FIT_H
#define PMEMUCTL_CALIBRATE_FIT_H

#include "tools/lib/fit/observe.h"

struct fit_attempt {
	struct pmemu_observations seen;
	struct pmemu_fit fit;
};

/* The profile then has the new fit, or none if that is no better than the defaults. */
int attempt_fit(const struct pmemu_calibrator *calibrator,
		struct pmemu_profile *profile, struct fit_attempt *attempt,
		struct pmemu_error *err);

void print_fit(const struct pmemu_fit *fit);
void print_fit_attempt(const struct fit_attempt *attempt);

/* NULL if memory ran out. */
json_t *fit_attempt_json(const struct fit_attempt *attempt);

#endif
