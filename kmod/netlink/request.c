// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/user_namespace.h>

#include "kmod/netlink/request.h"
#include "kmod/target/settings.h"

const struct nla_policy pmemu_empty_policy[2];

struct pmemu_caller pmemu_caller_of(const struct sk_buff *skb)
{
	kgid_t group = pmemu_settings.group;

	/* Counters and delays are the machine's: no namespace owns them. */
	if (current_user_ns() != &init_user_ns)
		return (struct pmemu_caller){ .uid = INVALID_UID };

	return (struct pmemu_caller){
		.uid = current_uid(),
		.caps = current_cred()->cap_ambient,
		.admin = netlink_capable(skb, CAP_SYS_ADMIN),
		.member = gid_valid(group) && in_group_p(group),
	};
}

int pmemu_request_finish(const struct pmemu_request *request, int err)
{
	struct netlink_ext_ack *extack = request->extack;
	const struct pmemu_refusal *why = &request->why;

	BUILD_BUG_ON(sizeof(why->reasons) > sizeof(extack->cookie));

	if (!err || !why->nr_reasons)
		return err;
	/* NL_SET_ERR_MSG() takes only a literal. */
	extack->_msg = pmemu_reason_line(why->reasons[0]);
	memcpy(extack->cookie, why->reasons, sizeof(why->reasons));
	extack->cookie_len = why->nr_reasons;
	return err;
}

int pmemu_ack_refusal(struct netlink_ext_ack *extack, enum pmemu_reason reason)
{
	struct pmemu_request request = { .extack = extack };

	return pmemu_request_finish(&request,
				    pmemu_refuse(&request.why, reason));
}
