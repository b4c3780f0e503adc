/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_THREAD_H
#define PMEMU_THREAD_H

#include <linux/llist.h>
#include <linux/sched.h>
#include <linux/seqlock.h>

#include "arch/shares.h"
#include "kmod/delay/domain.h"
#include "kmod/pmu/counters.h"

/**
 * struct pmemu_thread - a task's stay in one target
 * @node: in the table of threads until it leaves
 * @task: holds no reference. A task leaves before it exits, so this is valid
 *	under pmemu_members_lock while @node is hashed.
 * @domain: outlives this
 * @index: in the target's threads
 * @seq: lets other CPUs read @accounts
 * @accounts: its totals
 * @pending: the counts of the open epoch
 * @rcu: for freeing, once the last epoch is closed
 * @pending_run_ns: the time on a CPU in which they were counted
 * @own_by_then: its accounts' paid time and overhead when that epoch began
 * @clock_cycles: recent user cycles
 * @clock_ref_cycles: the time that they took
 * @flushed_at_us: when it last reported flushes, or else joined; it wraps
 * @drawn_lines: what its epochs have taken of the write bandwidth since; it saturates
 * @tally: where it counts its flushes, or NULL
 * @epoch_ns: the length that the timer gives its epochs
 * @uncredited_ns: the open epoch's overhead that waits for that epoch's debt
 * @deferred_lines: write-backs since @flushed_at_us that took one line each, as they may be flushes
 * @faults_by_then: its task's page faults when the open epoch began; it wraps
 * @node_id: where the open epoch is being counted
 * @made_syscall: since an interrupt last found it in user mode
 * @is_flushing: it has reported flushes, and written little since
 * @is_sampled: constant: it is the start of a struct pmemu_sampled_thread
 * @core_type: an enum pmemu_core_type: the core that counts the open epoch
 * @paused: written under pmemu_members_lock; once it runs, under pmemu_mutex too
 * @leaver: on the list of those that have left and await the reaper
 *
 * From @seq to @core_type, only the CPU that runs the task writes, with
 * interrupts off; once no CPU can find the thread, the reaper does.
 */
struct pmemu_thread {
	struct hlist_node node;
	struct task_struct *task;
	struct pmemu_domain *domain;
	u32 index;

	seqcount_t seq;
	struct pmemu_accounts accounts;
	union {
		struct pmemu_reading pending;
		struct rcu_head rcu;
	};
	u64 pending_run_ns;
	u64 own_by_then;
	u32 clock_cycles;
	u32 clock_ref_cycles;
	u32 flushed_at_us;
	u32 drawn_lines;
	struct pmemu_flush_tally __user *tally;
	u32 epoch_ns;
	u32 uncredited_ns;
	u16 deferred_lines;
	u16 faults_by_then;
	u16 node_id;
	bool made_syscall : 1;
	bool is_flushing : 1;
	bool is_sampled : 1;
	u8 core_type : 1;

	bool paused;
	struct llist_node leaver;
};

static_assert(PMEMU_NR_CORE_TYPES <= 2, "@core_type has one bit");

/**
 * struct pmemu_sampling - written as its thread's epochs are
 * @shares: of the tiers
 * @stake_ns: of each kind of access, over its life
 * @unsampled_ns: the part of its time that hung on each, since that one's last sample
 * @period: the mean for each source, or less than the least
 * @seen_in_turn: a mask of the kinds that have had a sample since @turn_began_ns
 * @nr_hasty: the samples that it has asked for in haste
 * @armed_at_ns: its own time when it last asked for a sample
 * @turn_began_ns: its run time when it last passed the turn
 */
struct pmemu_sampling {
	struct pmemu_shares shares;
	u64 stake_ns[PMEMU_NR_ACCESSES];
	u64 unsampled_ns[PMEMU_NR_ACCESSES];
	u32 period[PMEMU_NR_ACCESSES];
	u32 seen_in_turn;
	u32 nr_hasty;
	u64 armed_at_ns;
	u64 turn_began_ns;
};

struct pmemu_sampled_thread {
	struct pmemu_thread thread;
	struct pmemu_sampling sampling;
};

static inline struct pmemu_sampling *pmemu_thread_sampling(
	struct pmemu_thread *thread)
{
	return &container_of(thread, struct pmemu_sampled_thread, thread)
			->sampling;
}

/**
 * struct pmemu_tick - what an interrupt found in the epoch that it closed
 * @user_ns: its time in user mode
 * @busy_ns: its time on the CPU, less pmemu's own
 * @debt_ns: what it added
 * @owed_ns: with the earlier debt
 * @service_ns: the time that it occupied a channel for which it must wait, or 0
 * @load_ns: the time that it occupied a link whose latency climbs, or 0
 * @pacer_count: its count of @pacer
 * @pacer: of PMEMU_PACING_SIGNALS, the one behind most of its debt
 * @called_on_kernel: whether it had a system call or a page fault
 */
struct pmemu_tick {
	u64 user_ns;
	u64 busy_ns;
	u64 debt_ns;
	u64 owed_ns;
	u64 service_ns;
	u64 load_ns;
	u64 pacer_count;
	enum pmemu_signal pacer;
	bool called_on_kernel;
};

/* The thread that this CPU is counting for, or NULL. Stable with interrupts off. */
static inline struct pmemu_thread *pmemu_current_thread(void)
{
	return raw_cpu_read(pmemu_counters.owner);
}

int pmemu_thread_init(void);
void pmemu_thread_exit(void);

/* Zeroed; from any context. It is freed once no CPU can still be looking at it. */
struct pmemu_thread *pmemu_thread_alloc(bool is_sampled);
void pmemu_thread_free(struct pmemu_thread *thread);

/* Before @child first runs. @parent is the current thread, and in the same target. */
void pmemu_thread_inherit(struct pmemu_thread *child,
			  struct pmemu_thread *parent);

/* With interrupts off, or under pmemu_members_lock. */
struct pmemu_thread *pmemu_thread_find(const struct task_struct *task);

/* Under pmemu_members_lock. */
void pmemu_thread_hash(struct pmemu_thread *thread);
void pmemu_thread_unhash(struct pmemu_thread *thread);

static inline bool pmemu_thread_has_left(const struct pmemu_thread *thread)
{
	return hlist_unhashed_lockless(&thread->node);
}

/* With preemption off. */
static inline const struct pmemu_calibration *pmemu_thread_calibration(
	const struct pmemu_thread *thread)
{
	return &pmemu_domain_setup(thread->domain)
			->calibration[thread->core_type];
}

/* From any CPU. */
void pmemu_thread_accounts(const struct pmemu_thread *thread,
			   struct pmemu_accounts *copy);

#endif
