// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/user_namespace.h>

#include "kmod/task/caller.h"

bool pmemu_caller_same(const struct pmemu_caller *a,
		       const struct pmemu_caller *b)
{
	return a->admin == b->admin && (a->admin || uid_eq(a->uid, b->uid));
}

/* Whether @uid made @ns, or a namespace above it: a rootless container. */
static bool is_made_by(const struct user_namespace *ns, kuid_t uid)
{
	while (ns->level > 1)
		ns = ns->parent;
	return ns->level && uid_eq(ns->owner, uid);
}

static bool is_plainly_of(const struct cred *cred,
			  const struct pmemu_caller *caller)
{
	kernel_cap_t harmless = caller->caps;
	kuid_t uid = caller->uid;

	if (!uid_eq(cred->uid, uid) || !uid_eq(cred->euid, uid) ||
	    !uid_eq(cred->suid, uid))
		return false;
	if (!gid_eq(cred->egid, cred->gid) || !gid_eq(cred->sgid, cred->gid))
		return false;
	/* Logins get this one from systemd, though not all of a user's logins. */
	cap_raise(harmless, CAP_WAKE_ALARM);
	/* The maker of a namespace has every capability in it already. */
	return cap_issubset(cred->cap_permitted, harmless) ||
	       is_made_by(cred->user_ns, uid);
}

bool pmemu_caller_may_slow(const struct pmemu_caller *caller,
			   const struct task_struct *task)
{
	bool may;

	if (caller->admin)
		return true;
	rcu_read_lock();
	may = is_plainly_of(__task_cred(task), caller);
	rcu_read_unlock();
	return may;
}
