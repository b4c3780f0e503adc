/* SPDX-License-Identifier: GPL-2.0 */
/* The config file's block 'cpu': a CPU for which the module has no table. */
#ifndef PMEMU_CONFIG_CPU_DESCRIPTION_H
#define PMEMU_CONFIG_CPU_DESCRIPTION_H

#include <stdio.h>

#include "arch/x86/description.h"

#define PMEMU_CPU_TEXT_SIZE 160

struct config_setting_t;
struct pmemu_config;

struct pmemu_cpu_block {
	struct pmemu_cpu_description description;
	/* Each event as the file spells it; empty if it is not given. */
	char text[PMEMU_NR_CORE_TYPES][PMEMU_NR_SIGNALS][PMEMU_CPU_TEXT_SIZE];
};

/*
 * A config key's reader, whose field is a struct pmemu_cpu_block. Names are
 * looked up under config->events_dir, so that key comes first.
 */
void pmemu_cpu_block_read(struct pmemu_config *config,
			  const struct config_setting_t *block, void *field);

/* In a form that loads again; nothing for an empty one. */
void pmemu_cpu_block_print(FILE *out, const struct pmemu_cpu_block *cpu);

#endif
