// SPDX-License-Identifier: GPL-2.0
/*
 * The trials of tiers-row. Its emulated runs are pmemuctl's, with their report in
 * $TIERS_REPORT. They must be long, to have samples enough. The others need not, so
 * they take the command's last argument, its steps, divided by $TIERS_SHORTER.
 */
#include "tests/bench/accuracy/trial.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "tools/lab/labctl/labctl.h"

#define MAX_COMMAND_WORDS 16

static int nr_words;
static uint64_t shorter;

static char *from_environment(const char *name)
{
	char *value = getenv(name);

	if (!value)
		errx(2, "$%s is not set", name);
	return value;
}

static double read_figure(FILE *output, const char *figure)
{
	char name[64];
	double ns;

	rewind(output);
	while (fscanf(output, "%63s %lf", name, &ns) == 2)
		if (!strncmp(name, figure, strlen(figure)) &&
		    !strcmp(name + strlen(figure), "_ns"))
			return ns;
	errx(1, "the command printed no line \"%s_ns N\"", figure);
}

static struct outcome run_on(const struct trial *trial, char **argv,
			     struct knobs knobs, double scale)
{
	FILE *output = fdopen(memfd_create("output", MFD_CLOEXEC), "r");
	struct outcome outcome = {};
	int status;

	if (!output)
		err(1, "memfd_create");
	knobs = turn_knobs(knobs);
	status = await(spawn(argv, fileno(output), -1));
	turn_knobs(knobs);
	if (status)
		errx(1, "%s ended with status %d", argv[0], status);
	for (int i = 0; i < trial->nr_figures; i++)
		outcome.ns[i] = scale * read_figure(output, trial->figures[i]);
	fclose(output);
	return outcome;
}

static struct outcome run_shorter(const struct trial *trial, struct knobs knobs)
{
	uint64_t steps = parse_in_range("steps", trial->command[nr_words - 1],
					shorter, UINT32_MAX);
	uint64_t fewer = steps / shorter;
	char *argv[MAX_COMMAND_WORDS + 1] = {}, word[24];

	snprintf(word, sizeof(word), "%lu", fewer);
	memcpy(argv, trial->command, nr_words * sizeof(*argv));
	argv[nr_words - 1] = word;
	return run_on(trial, argv, knobs, (double)steps / fewer);
}

struct outcome run_native(const struct trial *trial)
{
	return run_shorter(trial, setup_native_knobs(&trial->setup));
}

struct outcome run_truth(const struct trial *trial)
{
	return run_shorter(trial, setup_knobs(&trial->setup));
}

struct outcome run_emulated(const struct trial *trial)
{
	char *argv[SETUP_MAX_WORDS + MAX_COMMAND_WORDS + 8] = {
		"pmemuctl", "run", "--json", "-o",
		from_environment("TIERS_REPORT")
	};
	char **word = argv;

	while (*word)
		word++;
	word = mempcpy(word, trial->setup.words,
		       trial->setup.nr_words * sizeof(*word));
	*word++ = "--";
	memcpy(word, trial->command, nr_words * sizeof(*word));
	return run_on(trial, argv, setup_native_knobs(&trial->setup), 1);
}

void trial_open(struct trial *trial, char **command)
{
	trial->command = command;
	while (command[nr_words])
		nr_words++;
	if (nr_words > MAX_COMMAND_WORDS)
		errx(2, "a command has at most %d words", MAX_COMMAND_WORDS);
	shorter = parse_in_range("$TIERS_SHORTER",
				 from_environment("TIERS_SHORTER"), 1, 100);
}
