/* SPDX-License-Identifier: GPL-2.0 */
/* --profile: where the delay came from, by mapping and by function. */
#ifndef PMEMUCTL_TARGET_PROFILE_H
#define PMEMUCTL_TARGET_PROFILE_H

#include "tools/lib/base/json.h"
#include "tools/pmemuctl/cli/options.h"

extern const struct cli_option option_profile;

bool profile_is_wanted(void);

/*
 * Of @sites, which it sorts: lists "mappings" and "functions", each with the most delay
 * first. What they leave of @computed_ns is listed as unknown. NULL if memory ran out.
 */
json_t *profile_of_sites(struct pmemu_site_list *sites, u64 computed_ns);

/* Asks the module. JSON's null for a target that has none. */
json_t *profile_fetch(struct pmemu_client *client,
		      const struct pmemu_target_info *target,
		      struct pmemu_error *err);

void profile_print(FILE *out, const json_t *profile);

#endif
