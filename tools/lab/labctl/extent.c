// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/labctl/extent.h"

#include <err.h>
#include <numa.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lab/labctl/labctl.h"
#include "tools/lab/labctl/map.h"
#include "tools/lab/labctl/pages.h"

/* libnuma's parser knows only the nodes of the machine that it is on, which may be the host. */
uint64_t extent_parse_nodes(const char *what, const char *list)
{
	char *rest = strdupa(list), *range;
	uint64_t nodes = 0;

	if (!strcmp(list, "none"))
		return 0;
	while ((range = strsep(&rest, ","))) {
		uint64_t first = parse_in_range(what, strsep(&range, "-"), 0,
						LAB_MAX_NODES - 1);
		uint64_t last = range ? parse_in_range(what, range, first,
						       LAB_MAX_NODES - 1) :
					first;

		nodes |= (2ULL << last) - (1ULL << first);
	}
	return nodes;
}

bool extent_is_other_socket(const struct extent *extent,
			    const struct lab_topology *topology)
{
	return topology->nr_sockets == 2 && lab_nr_nodes(topology) == 2 &&
	       __builtin_popcountll(extent->nodes) == 1;
}

static void check_nodes(uint64_t nodes, int last)
{
	if (!last)
		errx(EXIT_LAB,
		     "a slow node needs a lab with --nodes 2 or --fake-nodes N");
	if (nodes >> last > 1)
		errx(EXIT_LAB,
		     "a slow node: the lab's nodes are 0 to %d, not %d", last,
		     63 - __builtin_clzll(nodes));
}

void extent_place(const struct extent *extent, struct lab_tier *tier,
		  unsigned int *last_set)
{
	const struct lab_topology topology = lab_panel()->topology;

	if (extent->nodes) {
		check_nodes(extent->nodes, numa_max_node());
		/* Only Linux knows where it has drawn the bounds of fake nodes. */
		if (lab_nr_nodes(&topology) > 1) {
			tier->nodes = extent->nodes;
			return;
		}
	} else if (!extent->path) {
		return;
	}
	tier->page_set = *last_set = *last_set % LAB_NR_PAGE_SETS + 1;
	if (extent->path)
		pages_of_path(tier->page_set, extent->path);
	else
		pages_of_nodes(tier->page_set, extent->nodes);
}
