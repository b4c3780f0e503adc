// SPDX-License-Identifier: GPL-2.0
/* Measures node 0 with a deadline of so many milliseconds. */
#include <err.h>
#include <stdlib.h>

#include "tools/lib/calibration/measure.h"
#include "tools/lib/base/tsc.h"

int main(int argc, char **argv)
{
	struct pmemu_order order = { .nr_pairs = 1 };
	struct pmemu_profile profile;
	struct pmemu_error error;
	struct pmemu_host host;

	if (argc != 2)
		errx(2, "usage: measure-within MILLISECONDS");
	if (pmemu_host_open(&host, &error))
		errx(1, "%s", error.message);
	order.deadline_ns = pmemu_monotonic_ns() +
			    strtoull(argv[1], NULL, 10) * 1000 * NS_PER_US;
	if (pmemu_measure(&host, &order, &profile, &error))
		errx(1, "%s", error.message);
	return 0;
}
