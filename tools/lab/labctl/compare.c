// SPDX-License-Identifier: GPL-2.0
/*
 * Times one command on fast memory, on really slow memory and under pmemu. The
 * host's speed drifts, so the modes take turns, in an order that rotates. The
 * truth is measured twice, and the difference between the two is the noise.
 */
#include <err.h>
#include <fcntl.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lab/labctl/labctl.h"
#include "tools/lab/labctl/map.h"
#include "tools/lab/labctl/setup.h"
#include "tools/lib/base/samples.h"
#include "tools/lib/host/placement.h"

#define DEFAULT_RUNS 5
#define MAX_RUNS 1000
#define MAX_WRAPPER_WORDS (SETUP_MAX_WORDS + 24)

enum mode {
	NATIVE,
	TRUTH,
	EMULATED,
	TRUTH_AGAIN,
	NR_MODES
};

static const char *const mode_names[NR_MODES] = { "native", "truth", "emulated",
						  "truth" };

struct comparison {
	char **command;
	int nr_words;
	struct setup setup;
	char *model;
	const char *prepare;
	/* The machine's; in a dry run, only what --dry-run gives of it. */
	struct lab_topology topology;
	uint64_t runs;
	bool self_timed, json, dry_run, calibrates;
};

/* Where a run leaves its time, its stdout and pmemuctl's report. */
static char time_path[] = "/dev/shm/labctl-time.XXXXXX";
static char output_path[] = "/dev/shm/labctl-output.XXXXXX";
static char report_path[] = "/dev/shm/labctl-report.XXXXXX";

static void remove_files(void)
{
	unlink(time_path);
	unlink(output_path);
	unlink(report_path);
}

static void stop_prefetching(void)
{
	lab_panel()->device.prefetches = false;
}

static void make_file(char *template)
{
	int fd = mkstemp(template);

	if (fd < 0)
		err(EXIT_LAB, "%s", template);
	close(fd);
}

static char **add_device(char **word, const struct setup *setup)
{
	return mempcpy(word, setup->words, setup->nr_words * sizeof(*word));
}

static char **add_pmemuctl(char **word, const struct comparison *c)
{
	*word++ = "pmemuctl";
	*word++ = "run";
	word = add_device(word, &c->setup);
	if (c->model) {
		*word++ = "--model";
		*word++ = c->model;
	}
	*word++ = "-o";
	*word++ = report_path;
	*word++ = "--";
	return word;
}

/* The timer goes inside pmemuctl, whose start-up is not the command's time. */
static char **command_line(const struct comparison *c, enum mode mode)
{
	char **argv = calloc(MAX_WRAPPER_WORDS + c->nr_words, sizeof(*argv));
	char **word = argv;

	if (!argv)
		err(EXIT_LAB, "calloc");
	if (mode == EMULATED)
		word = add_pmemuctl(word, c);
	*word++ = "labctl";
	*word++ = "time";
	*word++ = "-o";
	*word++ = time_path;
	if (mode == TRUTH || mode == TRUTH_AGAIN)
		word = add_device(word, &c->setup);
	*word++ = c->setup.prefetch ? "--prefetch" : "--no-prefetch";
	*word++ = "--";
	for (int i = 0; i < c->nr_words; i++)
		*word++ = c->command[i];
	return argv;
}

/* From the last "elapsed_ns N" line; 0 if there is none. */
static double read_elapsed_s(const char *path)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	size_t size = 0;
	uint64_t ns = 0;

	if (!file)
		err(EXIT_LAB, "%s", path);
	while (getline(&line, &size, file) > 0)
		sscanf(line, "elapsed_ns %" SCNu64, &ns);
	free(line);
	fclose(file);
	return ns / 1e9;
}

static double run_once(const struct comparison *c, enum mode mode)
{
	const char *sink = c->self_timed ? output_path : "/dev/null";
	int out = open(sink, O_WRONLY | O_TRUNC | O_CLOEXEC), status;
	char **argv = command_line(c, mode);
	double seconds;

	if (out < 0)
		err(EXIT_LAB, "%s", sink);
	status = await(spawn(argv, out, -1));
	close(out);
	free(argv);

	if (mode == EMULATED && status == EXIT_LAB)
		errx(EXIT_LAB,
		     "no comparison: pmemuctl refused the emulated run, or it was degraded");
	if (status)
		errx(EXIT_LAB,
		     "no comparison: %s ended with status %d in the %s run",
		     c->command[0], status, mode_names[mode]);
	seconds = read_elapsed_s(c->self_timed ? output_path : time_path);
	if (seconds <= 0)
		errx(EXIT_LAB,
		     "no comparison: --self-timed needs a line \"elapsed_ns N\" from %s",
		     c->command[0]);
	return seconds;
}

static void measure(const struct comparison *c, double medians[NR_MODES])
{
	static double seconds[NR_MODES][MAX_RUNS];

	/* These fill the page cache and QEMU's translations. */
	run_once(c, NATIVE);
	run_once(c, EMULATED);

	for (uint64_t run = 0; run < c->runs; run++) {
		for (int turn = 0; turn < NR_MODES; turn++) {
			enum mode mode = (run + turn) % NR_MODES;

			seconds[mode][run] = run_once(c, mode);
		}
	}
	for (int mode = 0; mode < NR_MODES; mode++)
		medians[mode] = pmemu_summarize(seconds[mode], c->runs).median;
}

/* What is not set is left out, but for the latency. */
static void open_json(const struct comparison *c)
{
	const struct setup *setup = &c->setup;
	const struct pmemu_device *device = &setup->device;

	printf("{\"latency_ns\": %u, ", setup_latency_ns(setup, &c->topology));
	if (device->write_latency_ns)
		printf("\"write_latency_ns\": %u, ", device->write_latency_ns);
	if (device->read_kbps)
		printf("\"read_kbps\": %u, ", device->read_kbps);
	if (device->write_kbps)
		printf("\"write_kbps\": %u, ", device->write_kbps);
	if (__builtin_popcountll(setup->extent.nodes) == 1)
		printf("\"slow_node\": %d, ",
		       __builtin_ctzll(setup->extent.nodes));
	if (device->has_slow_bp)
		printf("\"slow_bp\": %u, ", device->slow_bp);
	if (lab_panel()->caches_kernel && !setup->no_kernel_time)
		printf("\"kernel_time\": true, ");
	if (setup->prefetch)
		printf("\"prefetch\": true, ");
}

static void report(const struct comparison *c, const double s[NR_MODES])
{
	double error_pct = 100 * (s[EMULATED] / s[TRUTH] - 1);
	double noise_pct = 100 * fabs(s[TRUTH_AGAIN] / s[TRUTH] - 1);

	if (c->json) {
		open_json(c);
		printf("\"runs\": %" PRIu64
		       ", \"native_s\": %.9f, \"truth_s\": %.9f, \"emulated_s\": %.9f, \"error_pct\": %.2f, \"noise_pct\": %.2f}\n",
		       c->runs, s[NATIVE], s[TRUTH], s[EMULATED], error_pct,
		       noise_pct);
		return;
	}
	printf("native   %10.3f ms  %d ns memory\n", 1e3 * s[NATIVE],
	       LAB_DRAM_NS);
	printf("truth    %10.3f ms  %.2f times native:", 1e3 * s[TRUTH],
	       s[TRUTH] / s[NATIVE]);
	for (int i = 0; i < c->setup.nr_words; i++)
		printf(" %s", c->setup.words[i]);
	putchar('\n');
	printf("emulated %10.3f ms  %d ns memory and pmemu\n",
	       1e3 * s[EMULATED], LAB_DRAM_NS);
	printf("error    %+10.2f %%   emulated against truth\n", error_pct);
	printf("noise    %10.2f %%   truth against truth\n", noise_pct);
	printf("Medians of %" PRIu64
	       " runs in the lab, on its own clock, with its prefetcher %s.\n",
	       c->runs, c->setup.prefetch ? "on" : "off");
}

static struct lab_topology parse_shape(const char *text)
{
	struct lab_topology shape = {};

	if (sscanf(text, "%u,%u,%u", &shape.nr_sockets, &shape.nr_clusters,
		   &shape.nr_expanders) != 3)
		usage_error();
	return shape;
}

static void parse(struct comparison *c, int argc, char **argv)
{
	static const struct option options[] = {
		SETUP_OPTIONS,
		{ "runs", required_argument, NULL, 'r' },
		{ "model", required_argument, NULL, 'm' },
		{ "self-timed", no_argument, NULL, 's' },
		{ "json", no_argument, NULL, 'j' },
		{ "calibrate", no_argument, NULL, 'c' },
		{ "prepare", required_argument, NULL, 'p' },
		{ "dry-run", optional_argument, NULL, 'n' },
		{ NULL },
	};
	int option, index;

	while ((option = getopt_long(argc, argv, "+", options, &index)) != -1) {
		switch (option) {
		case SETUP_OPTION:
			setup_add(&c->setup, options[index].name, optarg);
			break;
		case 'r':
			c->runs = parse_in_range("--runs", optarg, 1, MAX_RUNS);
			break;
		case 'm':
			c->model = optarg;
			break;
		case 's':
			c->self_timed = true;
			break;
		case 'j':
			c->json = true;
			break;
		case 'c':
			c->calibrates = true;
			break;
		case 'p':
			c->prepare = optarg;
			break;
		case 'n':
			c->dry_run = true;
			if (optarg)
				c->topology = parse_shape(optarg);
			break;
		default:
			usage_error();
		}
	}
	setup_finish(&c->setup);
	if (!c->setup.nr_words)
		errx(EXIT_LAB,
		     "compare needs a device: --latency 300ns, or --device optane-100");
	if (optind == argc)
		usage_error();
	c->command = argv + optind;
	c->nr_words = argc - optind;
}

static void check_memory(const struct setup *setup)
{
	const struct lab_device now = lab_panel()->device, dram = {};

	if (lab_panel()->latency_ns != LAB_DRAM_NS ||
	    memcmp(&now, &dram, sizeof(now)))
		errx(EXIT_LAB,
		     "the memory is changed already: labctl device --latency %dns",
		     LAB_DRAM_NS);
	/* Refuses now what the first truth would. */
	setup_knobs(setup);
}

/* pmemuctl keeps off a socket that is the slow memory, so the other runs must too. */
static void choose_cpus(const struct comparison *c)
{
	const struct extent *extent = &c->setup.extent;
	struct pmemu_error error;

	if (extent_is_other_socket(extent, &c->topology) &&
	    pmemu_avoid_node(__builtin_ctzll(extent->nodes), &error))
		errx(EXIT_LAB, "%s", error.message);
}

int cmd_compare(int argc, char **argv)
{
	struct comparison c = { .runs = DEFAULT_RUNS, .setup.prefetch = true };
	double medians[NR_MODES];

	parse(&c, argc, argv);
	if (c.dry_run) {
		setup_check_latency(&c.setup, &c.topology);
		return 0;
	}
	c.topology = lab_panel()->topology;
	if (c.prepare && system(c.prepare))
		errx(EXIT_LAB, "no comparison: --prepare's command failed");
	check_memory(&c.setup);

	/* Also between the timed parts: pmemuctl measures a stream as it starts. */
	atexit(stop_prefetching);
	lab_panel()->device.prefetches = c.setup.prefetch;
	if (c.calibrates && system("pmemuctl calibrate >/dev/null"))
		return EXIT_LAB;
	choose_cpus(&c);

	atexit(remove_files);
	make_file(time_path);
	make_file(output_path);
	make_file(report_path);
	measure(&c, medians);
	report(&c, medians);
	return 0;
}
