/* SPDX-License-Identifier: GPL-2.0 */
/* Where a target's delay came from: by instruction, and by the mapping that it accessed. */
#ifndef PMEMU_MEMORY_PROFILE_H
#define PMEMU_MEMORY_PROFILE_H

#include "arch/shares.h"

struct pmemu_site_profile;

/**
 * struct pmemu_site - an instruction's accesses to one mapping
 * @code: the name of the instruction's own mapping
 * @offset: its place in that file
 * @data: the name of the other
 */
struct pmemu_site {
	const char *code;
	u64 offset;
	const char *data;
};

/* These two may sleep. It is freed once no thread can add to it. */
struct pmemu_site_profile *pmemu_profile_alloc(void);
void pmemu_profile_free(struct pmemu_site_profile *profile);

/* Of the target's debt, @ns hung on @access. From any context. */
void pmemu_profile_charge(struct pmemu_site_profile *profile,
			  enum pmemu_access access, u64 ns);

/* A sample in slow memory. If there is no room, its delay is nobody's. Interrupts are off. */
void pmemu_profile_add(struct pmemu_site_profile *profile,
		       const struct pmemu_site *site, enum pmemu_access access,
		       u64 weight_ns);

struct pmemu_site_total {
	struct pmemu_site site;
	u64 delay_ns;
	u32 nr_samples;
};

/*
 * Finds the first site from *@index on, and leaves *@index at it. The names last as long
 * as @profile. Interrupts are on.
 */
bool pmemu_profile_find(struct pmemu_site_profile *profile,
			unsigned long *index, struct pmemu_site_total *total);

#endif
