/* SPDX-License-Identifier: GPL-2.0 */
/* Which memory a tier is. What fails here exits. */
#ifndef LAB_LABCTL_EXTENT_H
#define LAB_LABCTL_EXTENT_H

#include <stdbool.h>
#include <stdint.h>

#include "tools/lab/panel.h"

/* At most one of the two is set. */
struct extent {
	/* A mask of nodes, as the guest numbers them. */
	uint64_t nodes;
	/* A file, or a folder of them. */
	const char *path;
};

/* "1", "1,3", "2-3" or "none". */
uint64_t extent_parse_nodes(const char *what, const char *list);

/* Whether it is one socket of two that have a node each. */
bool extent_is_other_socket(const struct extent *extent,
			    const struct lab_topology *topology);

/*
 * Sets the tier's nodes where they are the hardware's. Otherwise fills the set of
 * pages after @last_set, and makes both the tier and @last_set name it.
 */
void extent_place(const struct extent *extent, struct lab_tier *tier,
		  unsigned int *last_set);

#endif
