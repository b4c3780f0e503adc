/* SPDX-License-Identifier: GPL-2.0 */
/* From a file to libconfig's tree, and faults by line. */
#ifndef PMEMU_CONFIG_SYNTAX_H
#define PMEMU_CONFIG_SYNTAX_H

#include <libconfig.h>

#include "tools/lib/config/config.h"

#define PMEMU_CONFIG_MAX_BYTES (256 << 10)
/* libconfig compares each key of a block with all before it. */
#define PMEMU_CONFIG_MAX_KEYS 1024
#define PMEMU_CONFIG_MAX_NESTING 16

/* Reads config->path into tree, which the caller has initialised. */
int pmemu_config_parse(struct pmemu_config *config, config_t *tree,
		       struct pmemu_error *err);

void pmemu_config_fault(struct pmemu_config *config, unsigned int line,
			const char *format, ...) PMEMU_PRINTF(3, 4);

/* It is a fault if an earlier rule has the same unit or cgroup. */
void pmemu_config_check_unique(struct pmemu_config *config,
			       const struct pmemu_rule *rule);

/* Fails if there has been a fault. */
int pmemu_config_verdict(const struct pmemu_config *config,
			 struct pmemu_error *err);

#endif
