// SPDX-License-Identifier: GPL-2.0
/* The kinds that put a stream beside a chase. */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "tests/bench/accuracy/measure.h"
#include "tests/bench/tiers/kinds.h"
#include "tests/bench/tiers/walk.h"
#include "types.h"

/* A stream then takes about as long over a step as a chase does. */
#define LINES_PER_STEP 8

enum action {
	CHASE,
	READ,
	WRITE,
};

static const char *const action_names[] = { "chase", "read", "write" };

static struct part {
	enum action action;
	enum tier tier;
	struct chain chain;
	struct stream stream;
	int64_t started_ns, ended_ns;
} parts[PARTIES];

static pthread_barrier_t ready;

static int index_of(const char *word, const char *const *names, int count)
{
	for (int i = 0; word && i < count; i++)
		if (!strcmp(word, names[i]))
			return i;
	errx(2,
	     "a part is chase, read or write, a colon, and fast, slow or second");
}

static void make_part(struct part *part, char *word)
{
	part->action = index_of(strsep(&word, ":"), action_names,
				ARRAY_SIZE(action_names));
	part->tier = index_of(word, tier_names, NR_TIERS);
	if (part->action == CHASE)
		make_chain(&part->chain, 100 * (part->tier == SLOW),
			   100 * (part->tier == SECOND));
	else
		part->stream.start = map_pages(part->tier, PAGES);
}

static int make_parts(char *const *words)
{
	int count = 0;

	for (; words[count]; count++)
		make_part(&parts[count], words[count]);
	return count;
}

static void take_steps(struct part *part, long steps)
{
	if (part->action == CHASE)
		chase(&part->chain, steps);
	else if (part->action == READ)
		read_lines(&part->stream, steps * LINES_PER_STEP);
	else
		write_lines(&part->stream, steps * LINES_PER_STEP);
}

int64_t run_turns(char *const *words, long steps)
{
	int count = make_parts(words);
	int64_t start = read_clock();

	while (steps--)
		for (int i = 0; i < count; i++)
			take_steps(&parts[i], 1);
	return read_clock() - start;
}

static void run_part(int thread, const struct sizes *sizes)
{
	struct part *part = &parts[thread];

	pin_to(thread);
	pthread_barrier_wait(&ready);
	part->started_ns = read_clock();
	take_steps(part, sizes->rounds);
	part->ended_ns = read_clock();
}

int64_t run_threads(char *const *words, long steps)
{
	const struct sizes sizes = { .rounds = steps };
	int count = make_parts(words);

	pthread_barrier_init(&ready, NULL, count);
	in_threads(count, run_part, &sizes);
	for (int i = 0; i < count; i++)
		printf("%s_%s_ns %ld\n", action_names[parts[i].action],
		       tier_names[parts[i].tier],
		       parts[i].ended_ns - parts[i].started_ns);
	return MAX(parts[0].ended_ns, parts[1].ended_ns) -
	       MIN(parts[0].started_ns, parts[1].started_ns);
}
