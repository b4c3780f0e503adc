// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: btree NR_LOADED NR_TIMED
 *
 * Inserts into a persistent B+-tree whose nodes are sorted in place, as FAST&FAIR's
 * are: a shift flushes each line as it leaves it. It knows nothing of pmemu.
 */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/accuracy/measure.h"
#include "tests/bench/device/persist.h"

#define LINE 64
#define FANOUT 31

struct entry {
	uint64_t key;
	/* NULL in a leaf. */
	struct node *child;
};

struct node {
	_Alignas(LINE) long count;
	/* For the keys below the first entry's. */
	struct node *first_child;
	struct entry entries[FANOUT];
};

static struct node *root, *unused;
static bool is_durable;

static void persist(const void *start, size_t size)
{
	const char *line = (const char *)start - (uintptr_t)start % LINE;

	if (!is_durable)
		return;
	asm volatile("mfence" : : : "memory");
	for (; line < (const char *)start + size; line += LINE)
		flush_line(line);
	asm volatile("mfence" : : : "memory");
}

static void add_entry(struct node *node, struct entry entry)
{
	struct entry *at = &node->entries[node->count];

	for (; at > node->entries && at[-1].key > entry.key; at--) {
		*at = at[-1];
		if ((uintptr_t)at % LINE == 0)
			persist(at, sizeof(*at));
	}
	*at = entry;
	persist(at, sizeof(*at));
	node->count++;
	persist(node, sizeof(node->count));
}

/* Moves the upper half to a new node, and returns the parent's entry for that. */
static struct entry split(struct node *node)
{
	const struct entry *middle = &node->entries[FANOUT / 2];
	const struct entry *moved = middle + !!middle->child;
	struct node *sibling = unused++;

	sibling->first_child = middle->child;
	sibling->count = node->entries + FANOUT - moved;
	memcpy(sibling->entries, moved, sibling->count * sizeof(*moved));
	persist(sibling, sizeof(*sibling));
	node->count = FANOUT / 2;
	persist(node, sizeof(node->count));
	return (struct entry){ middle->key, sibling };
}

/* Returns whether @node is now full. */
static bool insert_below(struct node *node, uint64_t key)
{
	struct node *child = node->first_child;

	for (long i = 0; child && i < node->count; i++) {
		if (node->entries[i].key > key)
			break;
		child = node->entries[i].child;
	}
	if (!child)
		add_entry(node, (struct entry){ key, NULL });
	else if (insert_below(child, key))
		add_entry(node, split(child));
	return node->count == FANOUT;
}

static void insert(void)
{
	static uint64_t key;
	struct node *old = root;

	key = key * 6364136223846793005 + 1442695040888963407;
	if (!insert_below(old, key))
		return;
	root = unused++;
	root->first_child = old;
	add_entry(root, split(old));
}

int main(int argc, char **argv)
{
	long nr_loaded, nr_timed;
	int64_t *taken, sum = 0;
	size_t size;

	if (argc != 3 || atol(argv[2]) < 1)
		errx(2, "usage: btree NR_LOADED NR_TIMED");
	nr_loaded = atol(argv[1]);
	nr_timed = atol(argv[2]);
	/* A node is at least half full. */
	size = (3 * (nr_loaded + nr_timed) / FANOUT + 8) * sizeof(*root);
	root = aligned_alloc(LINE, size);
	if (!root)
		err(1, "aligned_alloc");
	explicit_bzero(root, size);
	unused = root + 1;
	taken = new_times(nr_timed);

	for (long i = 0; i < nr_loaded; i++)
		insert();
	is_durable = true;
	for (long i = 0; i < nr_timed; i++) {
		int64_t before = read_clock();

		insert();
		taken[i] = read_clock() - before;
		sum += taken[i];
	}
	printf("mean_ns %ld\n", sum / nr_timed);
	print_percentiles(taken, nr_timed, 1);
	return 0;
}
