/* SPDX-License-Identifier: GPL-2.0 */
/* From a request's attributes to checked values. These need pmemu_mutex. */
#ifndef PMEMU_REQUEST_H
#define PMEMU_REQUEST_H

#include <net/genetlink.h>

#include "kmod/target/settings.h"
#include "kmod/target/target.h"

extern const struct nla_policy pmemu_machine_policy[PMEMU_MACHINE_A_MAX + 1];
extern const struct nla_policy pmemu_start_policy[PMEMU_TARGET_A_MAX + 1];
extern const struct nla_policy pmemu_set_policy[PMEMU_TARGET_A_ROUTES + 1];
extern const struct nla_policy pmemu_selector_policy[PMEMU_TARGET_A_CGROUP + 1];
extern const struct nla_policy pmemu_stop_policy[PMEMU_TARGET_A_HOLD + 1];
extern const struct nla_policy pmemu_id_policy[PMEMU_TARGET_A_ID + 1];
extern const struct nla_policy pmemu_persist_policy[PMEMU_PERSIST_A_MAX + 1];

/* Overwrites what the request gives, and checks the whole. */
int pmemu_request_settings(const struct genl_info *info,
			   struct pmemu_settings *settings);

/* This one alone needs no lock. */
int pmemu_request_flush(const struct genl_info *info,
			struct pmemu_accounts *flush);

/* A target that has no setup and is not yet started, or an ERR_PTR(). */
struct pmemu_target *pmemu_request_new_target(
	const struct genl_info *info, const struct pmemu_caller *caller);

unsigned int pmemu_request_nr_selectors(const struct genl_info *info);

/* The target that the selector names, or an ERR_PTR(). */
struct pmemu_target *pmemu_request_select(const struct genl_info *info,
					  const struct pmemu_caller *caller);

int pmemu_request_refuse_no_target(const struct pmemu_caller *caller,
				   struct netlink_ext_ack *extack);

#endif
