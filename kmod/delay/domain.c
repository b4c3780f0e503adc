// SPDX-License-Identifier: GPL-2.0
#include "kmod/delay/domain.h"
#include "kmod/delay/trace.h"

/* Of the time that the target takes on its device. */
#define DOUBT_MAX_PCT 5
/* Of its delay. */
#define DROPPED_MAX_PCT 1

#define FAULT_NAME(name, line) #name,

static const char *const fault_names[] = { PMEMU_FAULTS(FAULT_NAME) };

/* As PMEMU_TARGET_A_FAULTS has them. */
static_assert(PMEMU_NR_FAULTS <= BITS_PER_TYPE(u32));

void pmemu_domain_degrade(struct pmemu_domain *domain, enum pmemu_fault fault)
{
	/* Every CPU that runs the target reads this cache line. */
	if (!test_bit(fault, &domain->faults) &&
	    !test_and_set_bit(fault, &domain->faults))
		trace_pmemu_degrade(domain, fault_names[fault]);
}

/* The greatest doubt, if together they matter. */
static unsigned long doubt_that_matters(const struct pmemu_domain *domain,
					const struct pmemu_accounts *totals)
{
	u64 device_ns = totals->user_ns + pmemu_accounts_kernel_ns(totals) +
			totals->computed_ns;
	u64 sum_ns = 0, greatest_ns = 0;
	unsigned long greatest = 0;
	enum pmemu_fault cause;

	for (cause = 0; cause < PMEMU_NR_FAULTS; cause++) {
		u64 ns = atomic64_read(&domain->doubt_ns[cause]);

		if (cause == PMEMU_FAULT_FEW_SAMPLES)
			ns += pmemu_domain_chance_ns(domain);
		sum_ns += ns;
		if (ns > greatest_ns) {
			greatest_ns = ns;
			greatest = BIT(cause);
		}
	}
	return sum_ns > device_ns / 100 * DOUBT_MAX_PCT ? greatest : 0;
}

unsigned long pmemu_domain_faults(const struct pmemu_domain *domain,
				  const struct pmemu_accounts *totals)
{
	unsigned long faults = READ_ONCE(domain->faults) |
			       doubt_that_matters(domain, totals);

	if (!domain->no_inject &&
	    totals->dropped_ns > totals->computed_ns / 100 * DROPPED_MAX_PCT)
		faults |= BIT(PMEMU_FAULT_DROPPED);
	return faults;
}
