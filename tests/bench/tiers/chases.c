// SPDX-License-Identifier: GPL-2.0
/* The kinds that only chase pointers. */
#include <stdio.h>

#include "tests/bench/accuracy/measure.h"
#include "tests/bench/tiers/kinds.h"
#include "tests/bench/tiers/walk.h"
#include "types.h"

/* Enough that reading the clock is a small part of a call. */
#define STEPS_PER_CALL 500
#define MAX_MAPPINGS 60000

static int64_t time_chase(struct chain *chain, long steps)
{
	int64_t start = read_clock();

	chase(chain, steps);
	return read_clock() - start;
}

int64_t run_chase(char *const *words, long steps)
{
	int slow_pct = number(words[0], 0, 100);
	struct chain chain = {};

	make_chain(&chain, slow_pct,
		   words[1] ? number(words[1], 0, 100 - slow_pct) : 0);
	return time_chase(&chain, steps);
}

int64_t run_switch(char *const *words, long steps)
{
	int slow_pct = number(words[0], 0, 100);
	struct chain before = {}, after = {};
	int64_t start;

	make_chain(&after, 100 - slow_pct, 0);
	make_chain(&before, slow_pct, 0);
	start = read_clock();
	chase(&before, steps / 2);
	chase(&after, steps / 2);
	return read_clock() - start;
}

int64_t run_move(char *const *words, long steps)
{
	struct chain chain = {};
	int64_t start;

	make_chain(&chain, number(words[0], 0, 100), 0);
	start = read_clock();
	chase(&chain, steps / 2);
	exchange_pages(chain.pages);
	chase(&chain, steps / 2);
	return read_clock() - start;
}

/* noipa, or the compiler would make one function of the four. */
#define CHASER(name)                                                 \
	static __attribute__((noipa)) void name(struct chain *chain) \
	{                                                            \
		chase(chain, STEPS_PER_CALL);                        \
	}

CHASER(all_slow)
CHASER(half_slow)
CHASER(quarter_slow)
CHASER(none_slow)

int64_t run_functions(char *const *words __attribute__((unused)), long steps)
{
	static struct function {
		const char *name;
		void (*call)(struct chain *chain);
		int slow_pct;
		struct chain chain;
		int64_t ns;
	} functions[] = {
		{ .name = "all_slow", .call = all_slow, .slow_pct = 100 },
		{ .name = "half_slow", .call = half_slow, .slow_pct = 50 },
		{ .name = "quarter_slow",
		  .call = quarter_slow,
		  .slow_pct = 25 },
		{ .name = "none_slow", .call = none_slow },
	};
	const int count = ARRAY_SIZE(functions);
	int64_t start, now;

	for (int i = 0; i < count; i++)
		make_chain(&functions[i].chain, functions[i].slow_pct, 0);
	start = now = read_clock();
	for (long call = 0; call < steps / STEPS_PER_CALL; call++) {
		struct function *function = &functions[call % count];

		function->call(&function->chain);
		if (times_functions) {
			function->ns -= now;
			now = read_clock();
			function->ns += now;
		}
	}
	now = read_clock();
	for (int i = 0; times_functions && i < count; i++)
		printf("%s_ns %ld\n", functions[i].name, functions[i].ns);
	return now - start;
}

/* The two tiers' mappings alternate, so none merge. The chain's are spread among them. */
int64_t run_mappings(char *const *words, long steps)
{
	int nr_pairs = number(words[0], 2, MAX_MAPPINGS) / 2;
	struct chain chain = {};
	int nr_pages = 0;

	for (int pair = 1; pair <= nr_pairs; pair++) {
		int count = pair * (PAGES / 2) / nr_pairs - nr_pages / 2;

		for (int tier = FAST; tier <= SLOW; tier++) {
			char *start;

			if (!count) {
				map_unused_page(tier);
				continue;
			}
			start = map_pages(tier, count);
			for (int i = 0; i < count; i++)
				chain.pages[nr_pages++] = start +
							  i * PAGE_BYTES;
		}
	}
	link_chain(&chain);
	return time_chase(&chain, steps);
}
