/* SPDX-License-Identifier: GPL-2.0 */
/* Attributes that may be absent, and that a policy has checked if they are not. */
#ifndef PMEMU_ATTR_H
#define PMEMU_ATTR_H

#include <linux/string.h>
#include <net/netlink.h>

#define PMEMU_STRING_POLICY(max)                     \
	{                                            \
		.type = NLA_NUL_STRING, .len = (max) \
	}

static inline u8 pmemu_attr_u8(const struct nlattr *attr, u8 otherwise)
{
	return attr ? nla_get_u8(attr) : otherwise;
}

static inline u32 pmemu_attr_u32(const struct nlattr *attr, u32 otherwise)
{
	return attr ? nla_get_u32(attr) : otherwise;
}

static inline u64 pmemu_attr_u64(const struct nlattr *attr, u64 otherwise)
{
	return attr ? nla_get_u64(attr) : otherwise;
}

static inline void pmemu_attr_string(char *to, size_t size,
				     const struct nlattr *attr)
{
	strscpy(to, attr ? nla_data(attr) : "", size);
}

#endif
