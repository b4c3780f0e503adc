/* SPDX-License-Identifier: GPL-2.0 */
/* From a request's attributes to checked values. These need pmemu_mutex. */
#ifndef PMEMU_PARSE_H
#define PMEMU_PARSE_H

#include "kmod/netlink/request.h"
#include "kmod/target/settings.h"
#include "kmod/target/target.h"

extern const struct nla_policy pmemu_machine_policy[PMEMU_MACHINE_A_MAX + 1];
extern const struct nla_policy pmemu_start_policy[PMEMU_TARGET_A_MAX + 1];
extern const struct nla_policy pmemu_set_policy[PMEMU_TARGET_A_MAX + 1];
extern const struct nla_policy pmemu_selector_policy[PMEMU_TARGET_A_CGROUP + 1];
extern const struct nla_policy pmemu_stop_policy[PMEMU_TARGET_A_HOLD + 1];
extern const struct nla_policy pmemu_id_policy[PMEMU_TARGET_A_ID + 1];
extern const struct nla_policy pmemu_persist_policy[PMEMU_PERSIST_A_MAX + 1];

/* Overwrites what the request gives, and checks the whole. */
int pmemu_parse_settings(struct pmemu_request *request,
			 struct pmemu_settings *settings);

/* This one alone needs no lock. */
int pmemu_parse_flush(struct pmemu_request *request,
		      struct pmemu_accounts *flush);

/* A target that has no setup and is not yet started, or an ERR_PTR(). */
struct pmemu_target *pmemu_parse_new_target(struct pmemu_request *request);

unsigned int pmemu_parse_nr_selectors(struct pmemu_request *request);

/* The target that the selector names, or an ERR_PTR(). */
struct pmemu_target *pmemu_parse_select(struct pmemu_request *request);

static inline enum pmemu_reason pmemu_no_target_reason(
	const struct pmemu_caller *caller)
{
	return caller->admin ? PMEMU_REASON_NO_TARGET :
			       PMEMU_REASON_NO_OWN_TARGET;
}

#endif
