// SPDX-License-Identifier: GPL-2.0
#include "tests/bench/patterns/steps.h"

#include <stdlib.h>

#include "tests/bench/accuracy/work.h"

/* Too far for the prefetcher, and odd, so that it comes to every line. */
#define STRIDE_LINES 5
#define CACHED_LINES 64
#define MAX_CHASES 16

static uint64_t position;
static volatile uint64_t result;

static uint64_t bucket_of(uint64_t key)
{
	return (key * 0x9e3779b97f4a7c15 >> 32) % BUCKETS;
}

static void make_chain(struct data *data)
{
	uint64_t line = 0;

	for (int i = 0; i < LINES; i++) {
		data->cycle[i] = line;
		line = data->chain[line].word[0] = scatter(line) % LINES;
	}
}

static void make_join(struct data *data)
{
	for (uint64_t i = 1; i < LINES; i++) {
		uint64_t key = lrand48();
		uint64_t *bucket = &data->buckets[bucket_of(key)];

		data->rows[i] = (struct row){ key, i, *bucket };
		*bucket = i;
	}
	for (int i = 0; i < BUCKETS; i++)
		data->probes[i] = lrand48() % 2 ?
					  data->rows[lrand48() % LINES].key :
					  (uint64_t)lrand48();
}

void make_data(struct data *data)
{
	make_chain(data);
	make_join(data);
	data->is_made = true;
}

static inline uint64_t work_on(uint64_t value, int work)
{
	while (work--) {
		value = value * 6364136223846793005 + 1;
		__asm__ volatile("" : "+r"(value));
	}
	return value;
}

static inline void scan(const struct line *lines, uint64_t nr_lines,
			uint64_t stride, long steps, int work)
{
	uint64_t at = position, value = 0;

	for (; steps--; at += stride)
		value = work_on(value + lines[at % nr_lines].word[0], work);
	position = at;
	result = value;
}

void read_stream(struct data *data, long steps, int work)
{
	scan(data->source, LINES, 1, steps, work);
}

void strided_stream(struct data *data, long steps, int work)
{
	scan(data->source, LINES, STRIDE_LINES, steps, work);
}

void scan_in_cache(struct data *data, long steps, int work)
{
	scan(data->source, CACHED_LINES, 1, steps, work);
}

void compute_alone(struct data *data __attribute__((unused)), long steps,
		   int work)
{
	result = work_on(0, steps * work);
}

void write_stream(struct data *data, long steps, int work)
{
	uint64_t at = position, value = 0;

	for (; steps--; at++) {
		value = work_on(value, work);
		data->target[at % LINES] = (struct line){ { value } };
	}
	position = at;
}

void copy_stream(struct data *data, long steps, int work)
{
	uint64_t at = position, value = 0;

	for (; steps--; at++) {
		data->target[at % LINES] = data->source[at % LINES];
		value = work_on(value + data->source[at % LINES].word[0], work);
	}
	position = at;
	result = value;
}

/* They are evenly spaced around the cycle, so that none comes to a cached line. */
void chase_at_once(struct data *data, long steps, int nr_chases)
{
	uint64_t lines[MAX_CHASES];

	for (int i = 0; i < nr_chases; i++)
		lines[i] =
			data->cycle[(position + i * LINES / nr_chases) % LINES];
	for (long step = 0; step < steps; step++) {
		uint64_t *line = &lines[step & (nr_chases - 1)];

		*line = data->chain[*line].word[0];
		__asm__ volatile("" : : "r"(*line));
	}
	position += steps / nr_chases;
}

void chase_beside_stream(struct data *data, long steps, int nr_lines)
{
	static uint64_t link;

	while (steps--) {
		link = data->chain[link].word[0];
		scan(data->source, LINES, 1, nr_lines, 0);
	}
}

/* Probes differ in their misses, so every run begins with the same one. */
void hash_join(struct data *data, long steps,
	       int unused __attribute__((unused)))
{
	static uint64_t next_probe;
	uint64_t at = next_probe, sum = 0;

	for (; steps--; at++) {
		uint64_t key = data->probes[at % BUCKETS];

		for (uint64_t row = data->buckets[bucket_of(key)]; row;
		     row = data->rows[row].next)
			if (data->rows[row].key == key)
				sum += data->rows[row].value;
	}
	next_probe = at;
	result = sum;
}
