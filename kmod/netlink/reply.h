/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The attributes of each kind of reply, as the current task's namespaces see them.
 * Each returns 0 or -EMSGSIZE, and needs pmemu_mutex unless it says otherwise.
 */
#ifndef PMEMU_REPLY_H
#define PMEMU_REPLY_H

#include <linux/skbuff.h>

#include "kmod/memory/profile.h"
#include "kmod/target/target.h"

int pmemu_reply_machine(struct sk_buff *skb, const struct pmemu_caller *caller);
int pmemu_reply_target(struct sk_buff *skb, struct pmemu_target *target);

/* For the current task's own thread. */
int pmemu_reply_self(struct sk_buff *skb, const struct pmemu_thread *self);
/* The same, with interrupts off instead. */
int pmemu_reply_persist(struct sk_buff *skb, const struct pmemu_thread *self);

/* Also -ENOENT, if the thread has left. */
int pmemu_reply_thread(struct sk_buff *skb, const struct pmemu_thread *thread);

int pmemu_reply_site(struct sk_buff *skb, const struct pmemu_site_total *total);

#endif
