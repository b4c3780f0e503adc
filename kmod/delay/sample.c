// SPDX-License-Identifier: GPL-2.0
/*
 * A page can be looked up in an interrupt, but a path takes locks that the interrupted
 * code may hold. So a sample that needs a mapping waits for the way back to user space.
 */
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/sched/coredump.h>

#include "kmod/delay/sample.h"
#include "kmod/delay/trace.h"
#include "kmod/memory/address.h"
#include "kmod/memory/profile.h"

/* A long system call's later ones are lost. */
#define WAITING_MAX 8

/**
 * struct desk - one CPU's samples that wait, and room to look them up
 * @owner: the thread that they are of; only to be compared
 * @target: that thread's, as its memory may have gone to another's since
 * @nr_waiting: the entries in use
 * @sample: each
 * @page: at its address, when it was taken
 * @data: the mapping there
 * @code: and at its instruction
 */
struct desk {
	const struct pmemu_thread *owner;
	u32 target;
	unsigned int nr_waiting;
	struct pmemu_sample sample[WAITING_MAX];
	struct pmemu_page page[WAITING_MAX];
	struct pmemu_mapping data, code;
};

/* Too large for the space that modules' own per-CPU variables share. */
static struct desk __percpu *desks __ro_after_init;

int __init pmemu_sample_init(void)
{
	desks = alloc_percpu(struct desk);
	return desks ? 0 : -ENOMEM;
}

void pmemu_sample_exit(void)
{
	free_percpu(desks);
}

static bool has_node(const struct pmemu_device *device, int node)
{
	if (device->has_slow_node)
		return node == device->slow_node;
	if (pmemu_device_is_sampled(device))
		return node >= 0 && node < PMEMU_ROUTE_NODES &&
		       device->slow_nodes & BIT_ULL(node);
	return true;
}

/* How closely @device names @mapping, or 0. As under DAX, a private copy is in DRAM. */
static size_t claim_on(const struct pmemu_device *device,
		       const struct pmemu_mapping *mapping,
		       struct pmemu_page page)
{
	if (mapping->is_pmalloc)
		return device->slow_pmalloc + pmemu_device_has_pmalloc(device);
	return page.is_anonymous ?
		       0 :
		       pmemu_mapping_is_below(mapping, device->slow_path);
}

/* A mapping's name goes before its node. @mapping may be NULL. */
static unsigned int tier_of(const struct pmemu_setup *setup,
			    const struct pmemu_mapping *mapping,
			    struct pmemu_page page)
{
	unsigned int tier, found = PMEMU_FAST;
	size_t closest = 0;

	for (tier = 0; mapping && tier < pmemu_setup_nr_tiers(setup); tier++) {
		size_t claim = claim_on(pmemu_setup_tier(setup, tier), mapping,
					page);

		if (claim > closest) {
			closest = claim;
			found = tier;
		}
	}
	for (tier = 0; !closest && tier < pmemu_setup_nr_tiers(setup); tier++)
		if (has_node(pmemu_setup_tier(setup, tier), page.node))
			return tier;
	return found;
}

/* NULL if the trial has not measured it. */
static const struct pmemu_path *path_to(const struct pmemu_setup *setup,
					int node)
{
	const struct pmemu_path *path;

	if (node == NUMA_NO_NODE)
		node = numa_mem_id();
	if (max(node, numa_node_id()) >= pmemu_nr_nodes())
		return NULL;
	path = &pmemu_setup_paths(setup, numa_node_id())[node];
	return path->measured ? path : NULL;
}

/* @site is for the profile, if there is one. */
static void observe(struct pmemu_thread *thread,
		    const struct pmemu_sample *sample, int node,
		    unsigned int tier, const struct pmemu_site *site)
{
	struct pmemu_sampling *sampling = pmemu_thread_sampling(thread);
	struct pmemu_domain *domain = thread->domain;
	const struct pmemu_setup *setup = pmemu_domain_setup(domain);
	const struct pmemu_path *path = path_to(setup, node);
	const struct pmemu_observation observation = {
		.tier = tier,
		.period = sample->period,
		.offset_ps = path ? path->offset_ps : 0,
		.is_remote = path && path->is_remote,
	};
	unsigned long accesses = sample->accesses;
	unsigned int access;

	atomic64_inc(&domain->nr_samples);
	if (tier != PMEMU_FAST)
		atomic64_inc(&domain->nr_slow_samples);
	for_each_set_bit(access, &accesses, PMEMU_NR_ACCESSES) {
		struct pmemu_verdict verdict = pmemu_shares_observe(
			&sampling->shares, access, &observation);

		trace_pmemu_sample(thread, access, &observation,
				   verdict.weight_ns);
		sampling->unsampled_ns[access] = 0;
		if (domain->profile && tier != PMEMU_FAST)
			pmemu_profile_add(domain->profile, site, access,
					  verdict.weight_ns);
		if (!pmemu_device_is_sampled(&setup->device))
			continue;
		pmemu_domain_add_chance(domain, verdict.surprise_ns);
		if (!path && tier != PMEMU_FAST)
			pmemu_domain_doubt(domain, PMEMU_FAULT_UNMEASURED_NODE,
					   verdict.weight_ns);
	}
}

bool pmemu_sample_is_waiting(const struct pmemu_thread *thread)
{
	const struct desk *desk = this_cpu_ptr(desks);

	return desk->nr_waiting && desk->owner == thread &&
	       desk->target == thread->domain->id;
}

static bool put_aside(const struct pmemu_thread *thread,
		      const struct pmemu_sample *sample, struct pmemu_page page)
{
	struct desk *desk = this_cpu_ptr(desks);

	if (!pmemu_sample_is_waiting(thread)) {
		desk->owner = thread;
		desk->target = thread->domain->id;
		desk->nr_waiting = 0;
	}
	if (desk->nr_waiting == WAITING_MAX)
		return false;
	desk->sample[desk->nr_waiting] = *sample;
	desk->page[desk->nr_waiting++] = page;
	return true;
}

static bool is_kernels(const struct pmemu_sample *sample)
{
	return sample->address >= TASK_SIZE_MAX;
}

static void observe_by_node(struct pmemu_thread *thread,
			    const struct pmemu_sample *sample,
			    struct pmemu_page page)
{
	const char *name = is_kernels(sample) ? PMEMU_KERNEL_NAME : "";
	const struct pmemu_site site = { .code = name, .data = name };

	if (page.node != NUMA_NO_NODE)
		observe(thread, sample, page.node,
			tier_of(pmemu_domain_setup(thread->domain), NULL, page),
			&site);
}

void pmemu_sample_take(struct pmemu_thread *thread,
		       const struct pmemu_sample *sample)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(thread->domain);
	struct pmemu_page page;

	if (!sample->accesses ||
	    (!sample->in_user && !setup->device.kernel_time))
		return;
	page = pmemu_page_at(sample->address);
	/* The kernel's addresses wait too, or a full desk would favour their tier. */
	if (pmemu_setup_names_mappings(setup))
		put_aside(thread, sample, page);
	else if (!thread->domain->profile || !put_aside(thread, sample, page))
		observe_by_node(thread, sample, page);
}

/* No address of the kernel's is shown, nor any of a process that may not be traced. */
static struct pmemu_site site_of(const struct pmemu_domain *domain,
				 const struct pmemu_sample *sample,
				 struct desk *desk)
{
	struct pmemu_site site = { .code = "", .data = desk->data.name };

	if (!domain->is_admins && !current_is_dumpable()) {
		site.data = "";
	} else if (!sample->in_user) {
		site.code = PMEMU_KERNEL_NAME;
	} else if (pmemu_mapping_at(sample->ip, &desk->code)) {
		site.code = desk->code.name;
		site.offset = desk->code.offset;
	}
	return site;
}

void pmemu_sample_look_up(struct pmemu_thread *thread)
{
	const struct pmemu_domain *domain = thread->domain;
	struct desk *desk = this_cpu_ptr(desks);
	unsigned int i;

	for (i = 0; pmemu_sample_is_waiting(thread) && i < desk->nr_waiting;
	     i++) {
		const struct pmemu_sample *sample = &desk->sample[i];
		struct pmemu_page page = desk->page[i];
		struct pmemu_site site = {};
		unsigned int tier;

		if (is_kernels(sample)) {
			observe_by_node(thread, sample, page);
			continue;
		}
		if (!pmemu_mapping_at(sample->address, &desk->data))
			continue;
		tier = tier_of(pmemu_domain_setup(domain), &desk->data, page);
		if (tier == PMEMU_FAST && page.node == NUMA_NO_NODE)
			continue;
		if (domain->profile && tier != PMEMU_FAST)
			site = site_of(domain, sample, desk);
		observe(thread, sample, page.node, tier, &site);
	}
	desk->nr_waiting = 0;
}
