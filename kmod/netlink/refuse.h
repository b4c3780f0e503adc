/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_REFUSE_H
#define PMEMU_REFUSE_H

#include <linux/netlink.h>

/* NL_SET_ERR_MSG() as an expression, for any string that outlives the ack. */
static inline int pmemu_refuse(struct netlink_ext_ack *extack, int err,
			       const char *why)
{
	extack->_msg = why;
	return err;
}

static inline int pmemu_refuse_no_memory(struct netlink_ext_ack *extack)
{
	return pmemu_refuse(
		extack, -ENOMEM,
		"the kernel is out of memory; free some and try again");
}

#endif
