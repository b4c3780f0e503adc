/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a target that the hot paths use. */
#ifndef PMEMU_DELAY_DOMAIN_H
#define PMEMU_DELAY_DOMAIN_H

#include "kmod/delay/accounts.h"
#include "kmod/delay/setup.h"

/* The epochs that the timer aims for. */
struct pmemu_epoch_range {
	u32 min_ns;
	u32 max_ns;
};

/**
 * struct pmemu_domain - threads that are slowed alike
 * @id: the target's number
 * @no_inject: drop each debt as soon as it is computed
 * @trial: keep @counts and @cycles
 * @setup: replaced under pmemu_mutex, read with preemption off
 * @faults: BIT(enum pmemu_fault)
 * @epochs: written under pmemu_mutex, and read with READ_ONCE()
 * @nr_threads: those that have not left; written under pmemu_members_lock, and
 *	read without it by READ_ONCE()
 * @footprint: where its memory is
 * @doubt_ns: time by which its delay may be wrong, for each cause
 * @read_load: the queue of a read bandwidth that was left out
 * @write_load: likewise for writes
 * @counts: of each signal, in a trial
 * @cycles: in user mode, likewise
 *
 * The first three are constant once it runs. Those that name no lock are atomic.
 */
struct pmemu_domain {
	u32 id;
	bool no_inject;
	bool trial;
	struct pmemu_setup __rcu *setup;
	unsigned long faults;
	struct pmemu_epoch_range epochs;
	u32 nr_threads;

	struct pmemu_footprint footprint ____cacheline_aligned;
	atomic64_t doubt_ns[PMEMU_NR_FAULTS] ____cacheline_aligned;
	atomic64_t read_load;
	atomic64_t write_load;
	atomic64_t counts[PMEMU_NR_SIGNALS];
	atomic64_t cycles;
};

/* With preemption off. */
static inline const struct pmemu_setup *pmemu_domain_setup(
	const struct pmemu_domain *domain)
{
	return rcu_dereference_sched(domain->setup);
}

/* The rest may be called from any context. */

void pmemu_domain_degrade(struct pmemu_domain *domain, enum pmemu_fault fault);

/* A sound target never writes to this shared line. */
static inline void pmemu_domain_doubt(struct pmemu_domain *domain,
				      enum pmemu_fault cause, u64 ns)
{
	if (unlikely(ns))
		atomic64_add(ns, &domain->doubt_ns[cause]);
}

/* BIT(enum pmemu_fault) for each reason why @totals cannot be trusted. */
unsigned long pmemu_domain_faults(const struct pmemu_domain *domain,
				  const struct pmemu_accounts *totals);

#endif
