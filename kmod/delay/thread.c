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

/* Its own cache shows in sysfs what a thread costs. */
static struct kmem_cache *cache __ro_after_init;

int __init pmemu_thread_init(void)
{
	cache = KMEM_CACHE(pmemu_thread, SLAB_HWCACHE_ALIGN);
	return cache ? 0 : -ENOMEM;
}

void pmemu_thread_exit(void)
{
	rcu_barrier();
	kmem_cache_destroy(cache);
}

struct pmemu_thread *pmemu_thread_alloc(void)
{
	return kmem_cache_zalloc(cache, GFP_ATOMIC | __GFP_NOWARN);
}

static void free_thread(struct rcu_head *rcu)
{
	kmem_cache_free(cache, container_of(rcu, struct pmemu_thread, rcu));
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
