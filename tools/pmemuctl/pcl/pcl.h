/* SPDX-License-Identifier: GPL-2.0 */
/* What pcl's commands share. */
#ifndef PMEMUCTL_PCL_H
#define PMEMUCTL_PCL_H

#include "tools/pmemuctl/cli/command.h"
#include "tools/pmemuctl/pcl/verdict.h"

extern const struct cli_option option_counters;
extern const struct command pcl_check_command;

/* Calls run with an empty set for the CPU of --cpu and --counters. */
int with_pcl_set(const struct arguments *args,
		 int (*run)(const struct arguments *args,
			    struct pmemu_pcl_set *set, struct pmemu_error *err),
		 struct pmemu_error *err);

const char *pcl_verdict_name(enum pmemu_pcl_verdict verdict);

/* The id's mapping on the set's CPU, or NULL. */
const struct pmemu_pcl_mapping *pcl_mapping(const struct pmemu_pcl_set *set,
					    int id);

void print_pcl_use(const struct pmemu_pcl_set *set);

#endif
