// SPDX-License-Identifier: GPL-2.0
/* Usage: gcc-barrier|llvm-barrier ROUNDS MISSES COMPUTE */
#include <omp.h>

#include "tests/bench/accuracy/measure.h"

static void run_barrier(const struct sizes *sizes)
{
#pragma omp parallel num_threads(PARTIES)
	{
		int party = omp_get_thread_num();

		pin_to(party);
		for (long round = 0; round < sizes->rounds; round++) {
			work_unevenly(party, round, sizes);
#pragma omp barrier
		}
	}
}

int main(int argc, char **argv)
{
	struct sizes sizes = parse_sizes(argc - 1, argv + 1);

	map_memory();
	measure(run_barrier, &sizes);
	return 0;
}
