/* SPDX-License-Identifier: GPL-2.0 */
/* Who is asking, and what is theirs. */
#ifndef PMEMU_CALLER_H
#define PMEMU_CALLER_H

#include <linux/capability.h>
#include <linux/sched.h>
#include <linux/uidgid.h>

/**
 * struct pmemu_caller - the sender of a request, or the owner of a target
 * @uid: the real uid; INVALID_UID from inside a user namespace
 * @caps: the ambient capabilities, which no privileged program can lend
 * @admin: has CAP_SYS_ADMIN in the initial user namespace
 * @member: is in the group that may use pmemu
 */
struct pmemu_caller {
	kuid_t uid;
	kernel_cap_t caps;
	bool admin;
	bool member;
};

/* All administrators count as one owner. */
bool pmemu_caller_same(const struct pmemu_caller *a,
		       const struct pmemu_caller *b);

bool pmemu_caller_may_slow(const struct pmemu_caller *caller,
			   const struct task_struct *task);

#endif
