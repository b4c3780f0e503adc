// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/cpu_lookup.h"

#include <errno.h>
#include <stdio.h>

#include "tools/lib/events/countable.h"
#include "tools/lib/sys/identity.h"

static struct pmemu_catalog *open_catalog_of(const struct pmemu_cpu *cpu,
					     const char *dir,
					     struct pmemu_error *err)
{
	char key[48];

	snprintf(key, sizeof(key), "%s-%u-%X-0", pmemu_vendor_name(cpu->vendor),
		 cpu->family, cpu->models[0].first);
	return pmemu_catalog_open(key, dir, err);
}

/* Among this machine's events, and then among those of the CPU that it is like. */
static int find_event(struct pmemu_cpu_lookup *lookup, const char *text,
		      u32 core_type, struct pmemu_hw_event *event,
		      struct pmemu_error *err)
{
	if (!lookup->own)
		lookup->own = pmemu_catalog_open(NULL, lookup->dir, err);
	if (lookup->own &&
	    !pmemu_core_event_find(lookup->own, text, core_type, event, err))
		return 0;
	if (!lookup->like)
		return -1;

	if (!lookup->likes)
		lookup->likes = open_catalog_of(lookup->like, lookup->dir, err);
	if (!lookup->likes)
		return -1;
	return pmemu_core_event_find(lookup->likes, text, core_type, event,
				     err);
}

static int describe_event(const struct pmemu_hw_event *event,
			  struct pmemu_described_event *described,
			  struct pmemu_error *err)
{
	bool limited = event->counters != UINT32_MAX;

	if (event->kernel && !event->user)
		return pmemu_fail(
			err, EINVAL,
			"pmemu chooses each signal's privilege level itself; leave that out");
	if (event->taken_alone || (event->extra_msr && !event->second_msr &&
				   event->extra_msr != PMEMU_MSR_OFFCORE))
		return pmemu_fail(
			err, EINVAL,
			"%s needs a register or the counters to itself; choose another event",
			event->name);
	if (!event->config)
		return pmemu_fail(
			err, EINVAL,
			"0 is no event; give a code, or leave the key out");

	*described = (struct pmemu_described_event){
		.config = event->config,
		.offcore = event->config1,
		.counters = limited ? event->counters & PMEMU_ANY_COUNTER : 0,
	};
	return 0;
}

int pmemu_cpu_lookup_find(struct pmemu_cpu_lookup *lookup, const char *text,
			  enum pmemu_core_type type,
			  struct pmemu_described_event *described,
			  struct pmemu_error *err)
{
	u32 core_type = type == PMEMU_CORE_MAIN ? PMEMU_CPUID_CORE :
						  PMEMU_CPUID_ATOM;
	struct pmemu_hw_event event;

	if (find_event(lookup, text, core_type, &event, err))
		return -1;
	return describe_event(&event, described, err);
}

void pmemu_cpu_lookup_end(struct pmemu_cpu_lookup *lookup)
{
	pmemu_catalog_close(lookup->own);
	pmemu_catalog_close(lookup->likes);
}
