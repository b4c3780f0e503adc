/* SPDX-License-Identifier: GPL-2.0 */
/* A target's setup, as a request describes it. */
#ifndef PMEMU_NETLINK_SETUP_H
#define PMEMU_NETLINK_SETUP_H

#include "kmod/memory/setup.h"
#include "kmod/netlink/request.h"

extern const struct nla_policy pmemu_device_policy[PMEMU_DEVICE_A_MAX + 1];
extern const struct nla_policy
	pmemu_calibration_policy[PMEMU_CALIBRATION_A_MAX + 1];

/*
 * What the request gives, laid over @old unless that is NULL, and checked as a
 * whole. It has no budget or link of its own yet. To be freed, or an ERR_PTR().
 */
struct pmemu_setup *pmemu_setup_read(struct pmemu_request *request,
				     const struct pmemu_setup *old);

#endif
