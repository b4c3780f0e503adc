// SPDX-License-Identifier: GPL-2.0
/* From a task to its thread, in constant time and without a lock. */
#include <linux/hashtable.h>
#include <linux/slab.h>

#include "kmod/delay/thread.h"

/*
 * 256 KB, so that chains stay short with tens of thousands of threads. Changed
 * under pmemu_members_lock, and read under RCU.
 */
static DEFINE_HASHTABLE(threads, 15);

/* Caches of their own show in sysfs what a thread costs. By whether it is sampled. */
static struct kmem_cache *caches[2] __ro_after_init;

int __init pmemu_thread_init(void)
{
	caches[false] = KMEM_CACHE(pmemu_thread, SLAB_HWCACHE_ALIGN);
	caches[true] = KMEM_CACHE(pmemu_sampled_thread, SLAB_HWCACHE_ALIGN);
	if (caches[false] && caches[true])
		return 0;
	pmemu_thread_exit();
	return -ENOMEM;
}

void pmemu_thread_exit(void)
{
	rcu_barrier();
	kmem_cache_destroy(caches[true]);
	kmem_cache_destroy(caches[false]);
}

struct pmemu_thread *pmemu_thread_alloc(bool is_sampled)
{
	struct pmemu_thread *thread = kmem_cache_zalloc(
		caches[is_sampled], GFP_ATOMIC | __GFP_NOWARN);

	if (thread)
		thread->is_sampled = is_sampled;
	return thread;
}

void pmemu_thread_inherit(struct pmemu_thread *child,
			  struct pmemu_thread *parent)
{
	struct pmemu_sampling *to, *from;
	unsigned long flags;

	if (!child->is_sampled)
		return;
	to = pmemu_thread_sampling(child);
	from = pmemu_thread_sampling(parent);
	local_irq_save(flags);
	pmemu_shares_inherit(&to->shares, &from->shares);
	local_irq_restore(flags);
}

static void free_thread(struct rcu_head *rcu)
{
	struct pmemu_thread *thread = container_of(rcu, struct pmemu_thread,
						   rcu);

	kmem_cache_free(caches[thread->is_sampled], thread);
}

void pmemu_thread_free(struct pmemu_thread *thread)
{
	call_rcu(&thread->rcu, free_thread);
}

struct pmemu_thread *pmemu_thread_find(const struct task_struct *task)
{
	struct pmemu_thread *thread;

	hash_for_each_possible_rcu(threads, thread, node, (unsigned long)task)
		if (thread->task == task)
			return thread;
	return NULL;
}

void pmemu_thread_hash(struct pmemu_thread *thread)
{
	hash_add_rcu(threads, &thread->node, (unsigned long)thread->task);
}

void pmemu_thread_unhash(struct pmemu_thread *thread)
{
	hash_del_rcu(&thread->node);
}

void pmemu_thread_accounts(const struct pmemu_thread *thread,
			   struct pmemu_accounts *copy)
{
	unsigned int seq;

	do {
		seq = raw_read_seqcount_begin(&thread->seq);
		*copy = thread->accounts;
	} while (read_seqcount_retry(&thread->seq, seq));
}
