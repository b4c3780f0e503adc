// SPDX-License-Identifier: GPL-2.0
#include "kmod/delay/stakes.h"
#include "kmod/memory/profile.h"
#include "kmod/pmu/sampler.h"

/* A share is out of date once it has priced this much, over several rounds of turns. */
#define UNSAMPLED_MAX_NS (40 * NSEC_PER_MSEC)

static void charge_profile(struct pmemu_site_profile *profile,
			   const struct pmemu_stakes *stakes,
			   const struct pmemu_delay *delay, u64 debt_ns)
{
	u64 misses_ns = min(debt_ns,
			    delay->term_ps[PMEMU_TERM_LOADS] / PS_PER_NS);
	u64 stores_ns = min(debt_ns - misses_ns,
			    delay->term_ps[PMEMU_TERM_STORES] / PS_PER_NS);
	u64 rest_ns = debt_ns - misses_ns - stores_ns;
	u64 stored_ns = pmemu_scale(rest_ns, stakes->store_ratio,
				    PMEMU_RATIO_ONE);

	if (!stakes->has_streams) {
		stores_ns = pmemu_scale(debt_ns, stores_ns,
					misses_ns + stores_ns);
		misses_ns = debt_ns - stores_ns;
		rest_ns = 0;
		stored_ns = 0;
	}
	pmemu_profile_charge(profile, PMEMU_ACCESS_MISS, misses_ns);
	pmemu_profile_charge(profile, PMEMU_ACCESS_LOAD, rest_ns - stored_ns);
	pmemu_profile_charge(profile, PMEMU_ACCESS_STORE,
			     stores_ns + stored_ns);
}

/* A kind with a small stake waits long for its turn, and little hangs on that. */
static u64 unsampled_stake_ns(struct pmemu_sampling *sampling,
			      const struct pmemu_stakes *stakes, u64 epoch_ns)
{
	unsigned int access;
	u64 sum_ns = 0;

	for (access = 0; access < PMEMU_NR_ACCESSES; access++) {
		u64 *unsampled_ns = &sampling->unsampled_ns[access];

		*unsampled_ns += min(stakes->ns[access], epoch_ns);
		if (*unsampled_ns > UNSAMPLED_MAX_NS)
			sum_ns += stakes->ns[access];
	}
	return sum_ns;
}

void pmemu_stakes_book(struct pmemu_thread *thread,
		       const struct pmemu_traffic *traffic,
		       const struct pmemu_delay *delay,
		       const struct pmemu_accounts *epoch)
{
	struct pmemu_sampling *sampling = pmemu_thread_sampling(thread);
	struct pmemu_domain *domain = thread->domain;
	const struct pmemu_setup *setup = pmemu_domain_setup(domain);
	struct pmemu_stakes stakes = {};
	unsigned int tier, access;

	for (tier = 0; tier < pmemu_setup_nr_tiers(setup); tier++)
		pmemu_shares_raise_stakes(&sampling->shares, traffic,
					  pmemu_setup_tier(setup, tier),
					  &stakes);
	pmemu_shares_add_epoch(&sampling->shares, traffic, &stakes,
			       pmemu_sampler_awaited());
	if (domain->profile)
		charge_profile(domain->profile, &stakes, delay,
			       epoch->computed_ns);
	if (!pmemu_device_is_sampled(&setup->device))
		return;

	for (access = 0; access < PMEMU_NR_ACCESSES; access++)
		sampling->stake_ns[access] += stakes.ns[access];
	pmemu_domain_doubt(domain, PMEMU_FAULT_CACHE_HITS, stakes.doubt_ns);
	pmemu_domain_doubt(domain, PMEMU_FAULT_FEW_SAMPLES,
			   unsampled_stake_ns(sampling, &stakes,
					      epoch->run_ns));
}

void pmemu_stakes_finish(struct pmemu_thread *thread)
{
	const struct pmemu_sampling *sampling = pmemu_thread_sampling(thread);
	unsigned int access;

	for (access = 0; access < PMEMU_NR_ACCESSES; access++) {
		u32 nr_samples = sampling->shares.of[access].nr_samples;
		u64 stake_ns = sampling->stake_ns[access];

		if (!nr_samples)
			pmemu_domain_doubt(thread->domain,
					   PMEMU_FAULT_FEW_SAMPLES, stake_ns);
		else if (nr_samples < PMEMU_FEW_SAMPLES)
			pmemu_domain_add_chance(thread->domain,
						stake_ns / (nr_samples + 1));
	}
}
