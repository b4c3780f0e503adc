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

/* Reads the file into tree, which the caller has initialised. */
int pmemu_config_parse(struct pmemu_config_file *file, config_t *tree,
		       struct pmemu_error *err);

void pmemu_config_fault(struct pmemu_config_file *file, unsigned int line,
			const char *format, ...) PMEMU_PRINTF(3, 4);

/* Fails if there has been a fault. */
int pmemu_config_verdict(const struct pmemu_config_file *file,
			 struct pmemu_error *err);

#endif
