/* SPDX-License-Identifier: GPL-2.0 */
/* The nest of include/uapi/pmemu_cpu.h. */
#ifndef PMEMU_NETLINK_DESCRIPTION_H
#define PMEMU_NETLINK_DESCRIPTION_H

#include "arch/x86/description.h"
#include "kmod/netlink/request.h"
#include "uapi/pmemu_cpu.h"

extern const struct nla_policy pmemu_description_policy[PMEMU_CPU_A_MAX + 1];

/* The request has a PMEMU_MACHINE_A_CPU, and @next is zeroed. */
int pmemu_description_read(struct pmemu_request *request,
			   struct pmemu_cpu_description *next);

#endif
