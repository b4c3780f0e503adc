// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/plugin/sampler.h"

#include <x86intrin.h>

#include "tools/lab/plugin/overflow.h"

/* Kernel code has no callback for each block, so its accesses stand for its ops. */
#define KERNEL_OPS_PER_ACCESS 3
#define TSC_RATE 8
#define RANDOM_BITS 16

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

static unsigned int random_below(unsigned int limit)
{
	return hash(__rdtsc(), RANDOM_BITS) % limit;
}

/* Counts the next @nr_ops. Returns which of them is tagged, from 1; or 0. */
static unsigned int tag(volatile struct lab_ibs *ibs, unsigned int nr_ops)
{
	uint64_t before = ibs->count, now;

	if (ibs->record.valid)
		return 0;
	if (!ibs->rate) {
		ibs->count += nr_ops;
		if (ibs->count < ibs->max)
			return 0;
		return before < ibs->max ? ibs->max - before : 1;
	}
	now = __rdtsc();
	ibs->count += (now - ibs->counted_at) * ibs->rate / TSC_RATE;
	ibs->counted_at = now;
	return ibs->count < ibs->max ? 0 : 1 + random_below(nr_ops);
}

static void retire_tagged(struct core *core, const struct access *access,
			  enum lab_level level, const void *site)
{
	volatile struct lab_ibs *ibs =
		&machine.panel->samplers[access->cpu].ibs;

	ibs->tagged = 0;
	ibs->count = 1 + random_below(LAB_IBS_RANDOM - 1);
	if (ibs->misses_only && level != LAB_LEVEL_MEMORY)
		return;
	write_record(&ibs->record, access, level, site);
	overflow_raise(core, access->cpu, access->kernel);
}

/* Once its block is over, a tagged op is known to have made no access. */
static void end_block(struct core *core, unsigned int cpu, bool kernel)
{
	const volatile struct lab_ibs *ibs = &machine.panel->samplers[cpu].ibs;

	if (ibs->tagged)
		retire_tagged(core,
			      &(struct access){ .cpu = cpu, .kernel = kernel },
			      LAB_LEVEL_NO_ACCESS, site_of(ibs->record.ip, 0));
}

void sampler_block(struct core *core, unsigned int cpu, const void *site)
{
	volatile struct lab_ibs *ibs = &machine.panel->samplers[cpu].ibs;

	end_block(core, cpu, false);
	ibs->tagged = tag(ibs, site_number(site));
	if (ibs->tagged)
		ibs->record.ip = site_ip(site);
}

static void observe_op(struct core *core, const struct access *access,
		       enum lab_level level, const void *site)
{
	volatile struct lab_ibs *ibs =
		&machine.panel->samplers[access->cpu].ibs;
	unsigned int tagged;

	if (!access->kernel) {
		if (ibs->tagged == site_number(site) + 1)
			retire_tagged(core, access, level, site);
		return;
	}
	end_block(core, access->cpu, true);
	tagged = tag(ibs, KERNEL_OPS_PER_ACCESS);
	if (tagged)
		retire_tagged(core, access,
			      tagged == KERNEL_OPS_PER_ACCESS ?
				      level :
				      LAB_LEVEL_NO_ACCESS,
			      site);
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

	if (sampler->watch[LAB_IBS_WATCHER]) {
		observe_op(core, access, level, site);
		return;
	}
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
