// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: mpiexec -n 2 mpi-ping-pong ROUNDS MISSES COMPUTE
 *
 * Two ranks pass a byte to and fro, and miss while they hold it.
 */
#include <mpi.h>

#include "tests/bench/accuracy/measure.h"

static int rank;

static void receive(char *byte)
{
	MPI_Recv(byte, 1, MPI_CHAR, !rank, 0, MPI_COMM_WORLD,
		 MPI_STATUS_IGNORE);
}

static void play(const struct sizes *sizes)
{
	char byte = 0;

	for (long round = 0; round < sizes->rounds; round++) {
		if (rank)
			receive(&byte);
		compute(sizes->compute);
		miss(sizes->misses);
		MPI_Send(&byte, 1, MPI_CHAR, !rank, 0, MPI_COMM_WORLD);
		if (!rank)
			receive(&byte);
	}
}

int main(int argc, char **argv)
{
	struct sizes sizes = parse_sizes(argc - 1, argv + 1);

	MPI_Init(NULL, NULL);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	pin_to(rank);
	map_memory();
	/* The first messages set the connection up. */
	play(&(struct sizes){ .rounds = 10 });
	if (rank)
		play(&sizes);
	else
		measure(play, &sizes);
	MPI_Finalize();
	return 0;
}
