/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a target that the hot paths use. */
#ifndef PMEMU_DELAY_DOMAIN_H
#define PMEMU_DELAY_DOMAIN_H

#include <linux/kernel.h>

#include "kmod/delay/accounts.h"
#include "kmod/memory/setup.h"

/* Errors of a millisecond then take centuries to overflow their sum. */
#define PMEMU_CHANCE_UNIT_NS 1024

struct pmemu_site_profile;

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
 * @is_sampled: its threads' accesses are
 * @is_admins: an administrator started it
 * @profile: or NULL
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
 * @nr_samples: that have told a tier
 * @nr_slow_samples: those of them that were not in fast memory
 * @variance: of its delay by chance in those, in units of PMEMU_CHANCE_UNIT_NS squared
 * @second_delay_ns: the second tier's part of the delay
 *
 * The first six are constant once it runs. Those that name no lock are atomic.
 */
struct pmemu_domain {
	u32 id;
	bool no_inject;
	bool trial;
	bool is_sampled;
	bool is_admins;
	struct pmemu_site_profile *profile;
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
	atomic64_t nr_samples;
	atomic64_t nr_slow_samples;
	atomic64_t variance;
	atomic64_t second_delay_ns;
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

/* An error that is as likely up as down, and so partly cancels the others. */
static inline void pmemu_domain_add_chance(struct pmemu_domain *domain, u64 ns)
{
	u64 units = min_t(u64, DIV_ROUND_CLOSEST(ns, PMEMU_CHANCE_UNIT_NS),
			  BIT(26));

	if (units)
		atomic64_add(units * units, &domain->variance);
}

/* The standard error of all those together. */
static inline u64 pmemu_domain_chance_ns(const struct pmemu_domain *domain)
{
	return (u64)int_sqrt64(atomic64_read(&domain->variance)) *
	       PMEMU_CHANCE_UNIT_NS;
}

/* BIT(enum pmemu_fault) for each reason why @totals cannot be trusted. */
unsigned long pmemu_domain_faults(const struct pmemu_domain *domain,
				  const struct pmemu_accounts *totals);

#endif
