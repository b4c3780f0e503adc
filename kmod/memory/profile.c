// SPDX-License-Identifier: GPL-2.0
/* Two tables of a fixed size, to which entries are only added, as samples cannot allocate. */
#include <linux/jhash.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "kmod/memory/profile.h"

#define NR_NAMES 4096
#define TEXT_BYTES (256 * 1024)
#define PROBES_MAX 32

struct site {
	u64 offset;
	u32 code, data;
	u32 access;
	u32 nr_samples;
	u64 weight_ns;
};

/* What tells one from another. */
#define SITE_KEY_BYTES offsetof(struct site, nr_samples)

/**
 * struct pmemu_site_profile - one target's
 * @charged_ns: the debt that hung on each kind of access
 * @lock: guards the rest; taken with interrupts off
 * @weight_ns: of all samples of each kind, with a site or not
 * @nr_bytes: in use in @text
 * @text: the names. It begins with an empty one.
 * @names: where each is in @text, or 0 for none; by their hash
 * @sites: by their hash. One with no samples is free.
 */
struct pmemu_site_profile {
	atomic64_t charged_ns[PMEMU_NR_ACCESSES];
	raw_spinlock_t lock ____cacheline_aligned;
	u64 weight_ns[PMEMU_NR_ACCESSES];
	u32 nr_bytes;
	char text[TEXT_BYTES];
	u32 names[NR_NAMES];
	struct site sites[PMEMU_PROFILE_SITES_MAX];
};

struct pmemu_site_profile *pmemu_profile_alloc(void)
{
	struct pmemu_site_profile *profile = kvzalloc(sizeof(*profile),
						      GFP_KERNEL_ACCOUNT);

	if (!profile)
		return NULL;
	raw_spin_lock_init(&profile->lock);
	profile->nr_bytes = 1;
	return profile;
}

void pmemu_profile_free(struct pmemu_site_profile *profile)
{
	kvfree(profile);
}

void pmemu_profile_charge(struct pmemu_site_profile *profile,
			  enum pmemu_access access, u64 ns)
{
	if (ns)
		atomic64_add(ns, &profile->charged_ns[access]);
}

/* Returns its place in the text, or 0 if there is no room. */
static u32 find_or_add_name(struct pmemu_site_profile *profile,
			    const char *name)
{
	size_t size = strlen(name) + 1;
	u32 hash = jhash(name, size, 0);
	unsigned int i;

	for (i = 0; i < PROBES_MAX; i++) {
		u32 *place = &profile->names[(hash + i) % NR_NAMES];

		if (*place && !strcmp(profile->text + *place, name))
			return *place;
		if (*place)
			continue;
		if (size > TEXT_BYTES - profile->nr_bytes)
			break;
		*place = profile->nr_bytes;
		memcpy(profile->text + *place, name, size);
		profile->nr_bytes += size;
		return *place;
	}
	return 0;
}

static struct site *find_or_add_site(struct pmemu_site_profile *profile,
				     const struct site *key)
{
	u32 hash = jhash(key, SITE_KEY_BYTES, 0);
	unsigned int i;

	for (i = 0; i < PROBES_MAX; i++) {
		struct site *site =
			&profile->sites[(hash + i) % PMEMU_PROFILE_SITES_MAX];

		if (!site->nr_samples)
			*site = *key;
		if (!memcmp(site, key, SITE_KEY_BYTES))
			return site;
	}
	return NULL;
}

void pmemu_profile_add(struct pmemu_site_profile *profile,
		       const struct pmemu_site *where, enum pmemu_access access,
		       u64 weight_ns)
{
	struct site key = { .offset = where->offset, .access = access }, *site;

	raw_spin_lock(&profile->lock);
	profile->weight_ns[access] += weight_ns;
	key.code = find_or_add_name(profile, where->code);
	key.data = find_or_add_name(profile, where->data);
	site = find_or_add_site(profile, &key);
	if (site) {
		site->nr_samples += site->nr_samples != U32_MAX;
		site->weight_ns += weight_ns;
	}
	raw_spin_unlock(&profile->lock);
}

bool pmemu_profile_find(struct pmemu_site_profile *profile,
			unsigned long *index, struct pmemu_site_total *total)
{
	struct site site;
	u64 all_ns;

	while (*index < PMEMU_PROFILE_SITES_MAX &&
	       !READ_ONCE(profile->sites[*index].nr_samples))
		++*index;
	if (*index >= PMEMU_PROFILE_SITES_MAX)
		return false;

	raw_spin_lock_irq(&profile->lock);
	site = profile->sites[*index];
	all_ns = profile->weight_ns[site.access];
	raw_spin_unlock_irq(&profile->lock);

	*total = (struct pmemu_site_total){
		.site = { profile->text + site.code, site.offset,
			  profile->text + site.data },
		.delay_ns = pmemu_scale(
			atomic64_read(&profile->charged_ns[site.access]),
			site.weight_ns, all_ns),
		.nr_samples = site.nr_samples,
	};
	return true;
}
