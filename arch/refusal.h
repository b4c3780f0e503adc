/* SPDX-License-Identifier: GPL-2.0 */
/* Gathers the reasons for which a request is refused. */
#ifndef PMEMU_REFUSAL_H
#define PMEMU_REFUSAL_H

#include "types.h"
#include "uapi/pmemu_reasons.h"

/* It begins zeroed. The first reason gives the message, and as a rule the errno. */
struct pmemu_refusal {
	u8 reasons[PMEMU_REASONS_MAX];
	u8 nr_reasons;
};

/* The negative errno, or 0 while there is no reason. */
int pmemu_refusal_errno(const struct pmemu_refusal *why);

/* Adds @reason, and returns that errno. @why is NULL if nobody wants to know. */
int pmemu_refuse(struct pmemu_refusal *why, enum pmemu_reason reason);

/* NULL for PMEMU_REASON_NONE, and for a newer module's. */
const char *pmemu_reason_line(enum pmemu_reason reason);

#endif
