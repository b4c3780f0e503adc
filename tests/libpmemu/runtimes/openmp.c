// SPDX-License-Identifier: GPL-2.0
/*
 * Uses OpenMP's constructs, and checks their results. It stands in for libpmemu,
 * and expects that no thread owes anything when another can see how far it has come.
 */
#include <omp.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "pmemu.h"
#include "tests/libpmemu/expect.h"

#define THREADS 2
#define ROUNDS 8

/* The runtimes also settle in libc's calls, so a count of calls would not do. */
static atomic_bool owes[THREADS];
static __thread atomic_bool *own_debt;

void pmemu_settle(void)
{
	if (own_debt)
		*own_debt = false;
}

static void miss(void)
{
	own_debt = &owes[omp_get_thread_num()];
	*own_debt = true;
}

static void expect_all_settled(int line)
{
	for (int i = 0; i < THREADS; i++)
		if (owes[i])
			errx(1, "line %d: thread %d owes", line, i);
}

static void barriers(void)
{
#pragma omp parallel
	for (int round = 0; round < ROUNDS; round++) {
		miss();
#pragma omp barrier
		expect_all_settled(__LINE__);
#pragma omp barrier
	}
}

static void ends_of_regions(void)
{
	int sum = 0;

#pragma omp parallel
	miss();
	expect_all_settled(__LINE__);

#pragma omp parallel for
	for (int i = 0; i < ROUNDS; i++)
		miss();
	expect_all_settled(__LINE__);

#pragma omp parallel for schedule(dynamic)
	for (int i = 0; i < ROUNDS; i++)
		miss();
	expect_all_settled(__LINE__);

#pragma omp parallel sections
	{
		miss();
#pragma omp section
		miss();
	}
	expect_all_settled(__LINE__);

#pragma omp parallel reduction(task, + : sum)
	{
		sum++;
		miss();
	}
	expect_all_settled(__LINE__);
	expect(sum == THREADS);
}

static void locks(void)
{
	omp_nest_lock_t nest_lock;
	omp_lock_t lock;

	omp_init_lock(&lock);
	omp_init_nest_lock(&nest_lock);
#pragma omp parallel
	{
		miss();
#pragma omp critical
		{
			expect(!*own_debt);
			miss();
		}
		expect(!*own_debt);

		miss();
		omp_set_lock(&lock);
		expect(!*own_debt);
		miss();
		omp_unset_lock(&lock);
		expect(!*own_debt);

		miss();
		omp_set_nest_lock(&nest_lock);
		expect(!*own_debt);
		miss();
		expect(omp_test_nest_lock(&nest_lock) == 2 && !*own_debt);
		omp_unset_nest_lock(&nest_lock);
		omp_unset_nest_lock(&nest_lock);
	}
}

/* LLVM passes each as an argument of the region's body, the last ones on the stack. */
static void shared_variables(void)
{
	atomic_int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7;
	double half = 0.5;

#pragma omp parallel
	expect(a == 1 && b == 2 && c == 3 && d == 4 && e == 5);
#pragma omp parallel firstprivate(half)
	g += a + b + c + d + e + f + (int)(2 * half);
	expect(g == 7 + THREADS * 22);
}

int main(void)
{
	omp_set_num_threads(THREADS);
	barriers();
	ends_of_regions();
	locks();
	shared_variables();
	return 0;
}
