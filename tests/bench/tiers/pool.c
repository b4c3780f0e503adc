// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: tiers-pool POOL STEPS
 *
 * A store whose records are in a libpmemobj pool, and whose index is on the heap. A step
 * searches the index and follows a list of records; some then update one in a transaction.
 * POOL is 16 MB of zeros, or what an earlier run made of them. Prints "elapsed_ns N".
 */
#include <err.h>
#include <libpmemobj.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/accuracy/measure.h"

#define LAYOUT "tiers"
/* Four times the lab's cache. */
#define RECORDS 16384
#define INDEX_DEPTH 8
#define LIST_LENGTH 8
#define STEPS_PER_UPDATE 8

struct record {
	uint64_t next, value;
	char rest[48];
};

static int link_records(PMEMobjpool *pool, void *root,
			void *unused __attribute__((unused)))
{
	struct record *records = root;

	for (uint64_t i = 0; i < RECORDS; i++)
		records[i].next = scatter(i) % RECORDS;
	pmemobj_persist(pool, records, RECORDS * sizeof(*records));
	return 0;
}

static struct record *records_of(PMEMobjpool *pool)
{
	PMEMoid root = OID_NULL;

	if (pool)
		root = pmemobj_root_construct(pool,
					      RECORDS * sizeof(struct record),
					      link_records, NULL);
	if (OID_IS_NULL(root))
		errx(1, "%s", pmemobj_errormsg());
	return pmemobj_direct(root);
}

/* A step that fails aborts the transaction, and its end then fails too. */
static int update(PMEMobjpool *pool, struct record *record)
{
	if (!pmemobj_tx_begin(pool, NULL, TX_PARAM_NONE) &&
	    !pmemobj_tx_add_range_direct(&record->value,
					 sizeof(record->value))) {
		record->value++;
		pmemobj_tx_commit();
	}
	return pmemobj_tx_end();
}

static void take_steps(PMEMobjpool *pool, struct record *records, long steps)
{
	static uint64_t at;

	for (long step = 0; step < steps; step++) {
		struct record *record = NULL;

		miss(INDEX_DEPTH);
		for (int i = 0; i < LIST_LENGTH; i++) {
			record = &records[at];
			at = record->next;
		}
		if (step % STEPS_PER_UPDATE == 0 && update(pool, record))
			errx(1, "%s", pmemobj_errormsg());
	}
}

int main(int argc, char **argv)
{
	struct record *records;
	PMEMobjpool *pool;
	int64_t start;

	if (argc != 3 || atol(argv[2]) < 1)
		errx(2, "usage: tiers-pool POOL STEPS");
	pool = pmemobj_open(argv[1], LAYOUT) ?:
		       pmemobj_create(argv[1], LAYOUT, 0, 0600);
	records = records_of(pool);
	map_memory();

	/* Once through the records, so that no page fault is timed. */
	for (int i = 0; i < RECORDS; i += 32)
		*(volatile uint64_t *)&records[i].value = 0;
	take_steps(pool, records, STEPS_PER_UPDATE);
	start = read_clock();
	take_steps(pool, records, atol(argv[2]));
	printf("elapsed_ns %ld\n", read_clock() - start);
	pmemobj_close(pool);
	return 0;
}
