// SPDX-License-Identifier: GPL-2.0
/* count-flushes FILE...: prints the hooked and the bare flushes of each. */
#include <stdio.h>

#include "tools/lib/binary/flushes.h"

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		struct pmemu_flush_sites sites =
			pmemu_count_flush_sites(argv[i]);

		printf("%u %u\n", sites.hooked, sites.bare);
	}
	return 0;
}
