// SPDX-License-Identifier: GPL-2.0
/* Workloads of two parties on two CPUs, in which one waits for the other. */
#include <err.h>
#include <immintrin.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/bench/accuracy/work.h"

#define QUEUE_SLOTS 4

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void mutex_party(int party, const struct sizes *sizes)
{
	pin_to(party);
	for (long round = 0; round < sizes->rounds; round++) {
		pthread_mutex_lock(&mutex);
		miss(sizes->misses);
		pthread_mutex_unlock(&mutex);
		compute(sizes->compute);
	}
}

/* The misses are under the lock, and the computing is outside it. */
void run_mutex(const struct sizes *sizes)
{
	in_threads(PARTIES, mutex_party, sizes);
}

static void outside_party(int party, const struct sizes *sizes)
{
	pin_to(party);
	for (long round = 0; round < sizes->rounds; round++) {
		miss(sizes->misses);
		pthread_mutex_lock(&mutex);
		compute(sizes->compute);
		pthread_mutex_unlock(&mutex);
	}
}

/* The other way round, so a delay that is paid under the lock is in the wrong place. */
void run_outside(const struct sizes *sizes)
{
	in_threads(PARTIES, outside_party, sizes);
}

static void rwlock_party(int party, const struct sizes *sizes)
{
	static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;

	pin_to(party);
	for (long round = 0; round < sizes->rounds; round++) {
		if (party)
			pthread_rwlock_rdlock(&lock);
		else
			pthread_rwlock_wrlock(&lock);
		miss(sizes->misses);
		pthread_rwlock_unlock(&lock);
		compute(sizes->compute);
	}
}

/* One party reads and the other writes. */
void run_rwlock(const struct sizes *sizes)
{
	in_threads(PARTIES, rwlock_party, sizes);
}

static pthread_spinlock_t pthread_spinlock;

static void pthread_spinlock_party(int party, const struct sizes *sizes)
{
	pin_to(party);
	for (long round = 0; round < sizes->rounds; round++) {
		pthread_spin_lock(&pthread_spinlock);
		miss(sizes->misses);
		pthread_spin_unlock(&pthread_spinlock);
		compute(sizes->compute);
	}
}

void run_pthread_spinlock(const struct sizes *sizes)
{
	pthread_spin_init(&pthread_spinlock, PTHREAD_PROCESS_PRIVATE);
	in_threads(PARTIES, pthread_spinlock_party, sizes);
}

static void spinlock_party(int party, const struct sizes *sizes)
{
	static atomic_bool locked;

	pin_to(party);
	for (long round = 0; round < sizes->rounds; round++) {
		settle();
		while (atomic_exchange(&locked, 1))
			while (locked)
				_mm_pause();
		miss(sizes->misses);
		settle();
		atomic_store_explicit(&locked, 0, memory_order_release);
		compute(sizes->compute);
	}
}

void run_spinlock(const struct sizes *sizes)
{
	in_threads(PARTIES, spinlock_party, sizes);
}

static void ticket_lock_party(int party, const struct sizes *sizes)
{
	static atomic_uint next, served;

	pin_to(party);
	for (long round = 0; round < sizes->rounds; round++) {
		unsigned int ticket = next++;

		while (served != ticket)
			_mm_pause();
		miss(sizes->misses);
		atomic_store_explicit(&served, ticket + 1,
				      memory_order_release);
		compute(sizes->compute);
	}
}

void run_ticket_lock(const struct sizes *sizes)
{
	in_threads(PARTIES, ticket_lock_party, sizes);
}

static void move_item(int change, int blocked_at)
{
	static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
	static int items;

	pthread_mutex_lock(&mutex);
	while (items == blocked_at)
		pthread_cond_wait(&changed, &mutex);
	items += change;
	pthread_cond_signal(&changed);
	pthread_mutex_unlock(&mutex);
}

static void queue_party(int party, const struct sizes *sizes)
{
	pin_to(party);
	for (long round = 0; round < sizes->rounds; round++) {
		if (party) {
			move_item(-1, 0);
			miss(sizes->misses);
		} else {
			compute(sizes->compute);
			miss(sizes->misses / 2);
			move_item(1, QUEUE_SLOTS);
		}
	}
}

/* The producer computes and misses half as often as the consumer. */
void run_queue(const struct sizes *sizes)
{
	in_threads(PARTIES, queue_party, sizes);
}

static pthread_barrier_t barrier;

static void barrier_party(int party, const struct sizes *sizes)
{
	pin_to(party);
	for (long round = 0; round < sizes->rounds; round++) {
		work_unevenly(party, round, sizes);
		pthread_barrier_wait(&barrier);
	}
}

void run_pthread_barrier(const struct sizes *sizes)
{
	pthread_barrier_init(&barrier, NULL, PARTIES);
	in_threads(PARTIES, barrier_party, sizes);
}

/* Two processes pass a byte to and fro, and miss while they hold it. */
void run_pipe(const struct sizes *sizes)
{
	int to[PARTIES][2], party;
	char byte = 0;
	pid_t child;

	if (pipe(to[0]) || pipe(to[1]) || write(to[0][1], &byte, 1) != 1)
		err(1, "pipe");
	child = fork();
	if (child < 0)
		err(1, "fork");
	party = !child;
	pin_to(party);
	for (long round = 0; round < sizes->rounds; round++) {
		if (read(to[party][0], &byte, 1) != 1)
			err(1, "read");
		compute(sizes->compute);
		miss(sizes->misses);
		if (write(to[!party][1], &byte, 1) != 1)
			err(1, "write");
	}
	if (!child)
		_exit(0);
	waitpid(child, NULL, 0);
}
