// SPDX-License-Identifier: GPL-2.0
/* Two ranks exchange numbers. It stands in for libpmemu, to see each call settle. */
#include <mpi.h>
#include <stdbool.h>

#include "pmemu.h"
#include "tests/libpmemu/expect.h"

static __thread bool owes;

void pmemu_settle(void)
{
	owes = false;
}

#define expect_settled(call)                   \
	do {                                   \
		owes = true;                   \
		expect((call) == MPI_SUCCESS); \
		expect(!owes);                 \
	} while (0)

/* Volatile, or the compiler would compare it by itself. */
static int (*volatile barrier)(MPI_Comm) = MPI_Barrier;

int main(void)
{
	int rank, other, sum;

	expect_settled(MPI_Init(NULL, NULL));
	expect_settled(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
	/* Half of its twelve arguments are on the stack. */
	expect_settled(MPI_Sendrecv(&rank, 1, MPI_INT, !rank, 7, &other, 1,
				    MPI_INT, !rank, 7, MPI_COMM_WORLD,
				    MPI_STATUS_IGNORE));
	expect(other == !rank);
	expect_settled(PMPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM,
				      MPI_COMM_WORLD));
	expect(sum == 1);
	expect(barrier == MPI_Barrier);
	expect_settled(barrier(MPI_COMM_WORLD));
	expect_settled(MPI_Finalize());
	return 0;
}
