// SPDX-License-Identifier: GPL-2.0
/* Uses memory of several tiers in known shares. It knows nothing of pmemu or the lab. */
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/bench/tiers/kinds.h"
#include "tests/bench/tiers/memory.h"
#include "types.h"

bool times_functions;

static const struct kind {
	const char *name;
	kind_fn *run;
	int min_words, max_words;
	const char *words, *summary;
} kinds[] = {
	{ "chase", run_chase, 1, 2, "PERCENT [SECOND_PERCENT]",
	  "a chase with that share of its misses in slow memory" },
	{ "switch", run_switch, 1, 1, "PERCENT",
	  "the same, and from halfway on another with the opposite share" },
	{ "move", run_move, 1, 1, "PERCENT",
	  "the same, but halfway move_pages() moves each page to the other node" },
	{ "functions", run_functions, 0, 0, "",
	  "all_slow(), half_slow(), quarter_slow() and none_slow() chase in turns; -e times each" },
	{ "mappings", run_mappings, 1, 1, "COUNT",
	  "a chase that is half slow, among so many mappings" },
	{ "turns", run_turns, 1, 2, "PART [PART]",
	  "one thread takes a step of each part in turn" },
	{ "threads", run_threads, 2, 2, "PART PART",
	  "a thread for each, on CPUs 0 and 1; prints each one's time too" },
};

static __attribute__((noreturn)) void usage(void)
{
	fputs("Usage: tiers [-s SLOW] [-t SECOND] [-f FAST] [-e] KIND... STEPS\n\n"
	      "Prints \"elapsed_ns N\". Each memory is a node, or a file of 4 MB; FAST is node 0.\n"
	      "A PART is {chase,read,write}:{fast,slow,second}. A step is a link, or 8 lines.\n\n",
	      stderr);
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		fprintf(stderr, "%s %s\n    %s\n", kinds[i].name,
			kinds[i].words, kinds[i].summary);
	exit(2);
}

long number(const char *word, long min, long max)
{
	char *end;
	long value = strtol(word, &end, 10);

	if (end == word || *end || value < min || value > max)
		errx(2, "'%s' is not a number from %ld to %ld", word, min, max);
	return value;
}

static const struct kind *find_kind(const char *name, int nr_words)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (!strcmp(name, kinds[i].name) &&
		    nr_words >= kinds[i].min_words &&
		    nr_words <= kinds[i].max_words)
			return &kinds[i];
	usage();
}

int main(int argc, char **argv)
{
	const struct kind *kind;
	long steps;
	int option;

	while ((option = getopt(argc, argv, "+s:t:f:e")) != -1) {
		if (option == 's')
			set_place(SLOW, optarg);
		else if (option == 't')
			set_place(SECOND, optarg);
		else if (option == 'f')
			set_place(FAST, optarg);
		else if (option == 'e')
			times_functions = true;
		else
			usage();
	}
	if (argc - optind < 2)
		usage();
	kind = find_kind(argv[optind], argc - optind - 2);
	steps = number(argv[argc - 1], 1, INT_MAX);
	argv[argc - 1] = NULL;
	printf("elapsed_ns %ld\n", kind->run(argv + optind + 1, steps));
	return 0;
}
