/* SPDX-License-Identifier: GPL-2.0 */
/* Fills the panel's sets of physical pages, which go by their numbers. What fails exits. */
#ifndef LAB_LABCTL_PAGES_H
#define LAB_LABCTL_PAGES_H

#include <stdint.h>

/* The pages that the file has now, or the files below the folder. Holes get pages. */
void pages_of_path(unsigned int set, const char *path);

/* @nodes is a mask. */
void pages_of_nodes(unsigned int set, uint64_t nodes);

/* 0 for set 0. */
uint64_t pages_count(unsigned int set);

#endif
