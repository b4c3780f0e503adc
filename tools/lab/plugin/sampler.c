// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/plugin/sampler.h"

#include "tools/lab/plugin/overflow.h"

static enum lab_place place_of(const struct access *access)
{
	return machine
		.places[access->cpu][machine.topology.first_memory +
				     access->paddr / (2 * machine.node_bytes)];
}

static void write_record(volatile struct lab_record *record,
			 const struct access *access, enum lab_level level,
			 const void *site)
{
	record->ip = site_ip(site);
	record->level = level;
	record->address = access->vaddr;
	record->store = access->store;
	record->place = level == LAB_LEVEL_MEMORY ? place_of(access) : 0;
	record->valid = true;
}

static uint8_t events_of(const struct access *access, enum lab_level level)
{
	if (access->store)
		return LAB_WATCH_STORES;
	return (level > LAB_LEVEL_L1 ? LAB_WATCH_L1_MISSES : 0) |
	       (level > LAB_LEVEL_L2 ? LAB_WATCH_L3_MISSES : 0);
}

static void observe(struct core *core, const struct access *access,
		    enum lab_level level, const void *site)
{
	volatile struct lab_cpu_sampler *sampler =
		&machine.panel->samplers[access->cpu];
	uint8_t mode = access->kernel ? LAB_WATCH_KERNEL : LAB_WATCH_USER;
	uint8_t events = events_of(access, level);

	if (events & LAB_WATCH_L1_MISSES)
		sampler->l1_misses[access->kernel]++;
	for (unsigned int i = 0; i < LAB_NR_PEBS; i++) {
		uint8_t watch = sampler->watch[i];

		if (!(watch & events) || !(watch & mode) ||
		    --sampler->pebs_left[i] ||
		    !(sampler->pebs_enabled >> i & 1))
			continue;
		write_record(&sampler->pebs[i], access, level, site);
		overflow_raise(core, access->cpu, access->kernel);
	}
}

void sampler_hit(struct core *core, unsigned int cpu, uint64_t vaddr,
		 bool store, bool kernel, const void *site)
{
	const struct access access = {
		.cpu = cpu,
		.store = store,
		.kernel = kernel,
		.vaddr = vaddr,
	};

	observe(core, &access, LAB_LEVEL_L1, site);
}

void sampler_access(struct core *core, const struct access *access,
		    uint64_t old, const void *site)
{
	uint64_t *slot = &core->l1[access->paddr / CACHE_LINE % L1_LINES];
	enum lab_level level = LAB_LEVEL_L2;

	/* With a latency of 0, no counter sees a miss. */
	if (!same_line(old, access->paddr) && machine.panel->latency_ns)
		level = LAB_LEVEL_MEMORY;
	else if (!(old & CACHE_AHEAD) && same_line(*slot, access->paddr))
		level = LAB_LEVEL_L1;
	*slot = access->paddr;
	observe(core, access, level, site);
}
