/* SPDX-License-Identifier: GPL-2.0 */
/* Words the module's reasons for a refusal, with a fix that this program's user has. */
#ifndef PMEMU_ADVICE_H
#define PMEMU_ADVICE_H

#include "arch/refusal.h"
#include "tools/lib/base/error.h"

/* Returns a fix, or NULL for the one that pmemuctl's users get. */
typedef const char *pmemu_adviser(enum pmemu_reason reason);

/* For a program without pmemuctl's options, before its first request. */
void pmemu_set_adviser(pmemu_adviser *adviser);

/* Fails with "cause; fix". @reason is one that has a line. */
int pmemu_fail_for(struct pmemu_error *err, enum pmemu_reason reason);

/* @err has the module's errno and message, which stay if the reasons are unknown. */
void pmemu_word_refusal(struct pmemu_error *err,
			const struct pmemu_refusal *why);

#endif
