/* SPDX-License-Identifier: GPL-2.0 */
/* The panel as a program in the guest sees it. Workloads can link map.c alone. */
#ifndef LAB_LABCTL_MAP_H
#define LAB_LABCTL_MAP_H

#include <stdint.h>

#include "tools/lab/panel.h"

/* Maps it at the first call; outside the lab, says so and exits. */
volatile struct lab_panel *lab_panel(void);

/* Likewise one of its sets of pages, numbered from 1. */
struct lab_page_set *lab_page_set(unsigned int number);

/* Summed over all CPUs. Reading it causes no miss. */
uint64_t lab_total(enum lab_count which);

#endif
