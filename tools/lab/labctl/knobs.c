// SPDX-License-Identifier: GPL-2.0
/* The commands that read and set the panel. */
#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tools/lab/labctl/labctl.h"
#include "tools/lab/labctl/map.h"
#include "tools/lab/labctl/pages.h"
#include "tools/lab/labctl/setup.h"
#include "tools/lib/base/tsc.h"

enum media_option {
	OPTION_MEDIA_BANDWIDTH = SETUP_OPTION + 1,
	OPTION_BANKS,
};

int cmd_latency(int argc, char **argv)
{
	if (argc > 2)
		usage_error();
	if (argc == 1)
		printf("%llu\n", lab_panel()->latency_ns);
	else if (argv[1][strspn(argv[1], "0123456789")])
		lab_panel()->latency_ns = parse_latency_ns(argv[1]);
	else
		lab_panel()->latency_ns = parse_in_range(
			"latency", argv[1], LAB_DRAM_NS, LAB_MAX_LATENCY_NS);
	return 0;
}

static void show_device(void)
{
	const volatile struct lab_panel *panel = lab_panel();

	printf("latency_ns %llu\n", panel->latency_ns);
	printf("write_latency_ns %llu\n", panel->device.write_latency_ns);
	printf("flush_latency_ns %llu\n", panel->device.flush_latency_ns);
	printf("read_kbps %llu\n", panel->device.read_kbps);
	printf("write_kbps %llu\n", panel->device.write_kbps);
	printf("shares_link %llu\n", panel->device.shares_link);
	printf("dram_nodes %llu\n", panel->device.dram_nodes);
	printf("slows_kernel %d\n",
	       panel->caches_kernel && !panel->device.spares_kernel);
	printf("prefetches %llu\n", panel->device.prefetches);
	printf("media_kbps %llu\n", panel->device.media.kbps);
	printf("banks %llu\n", panel->device.media.nr_banks);
	printf("block_bytes %llu\n", panel->device.media.block_bytes);
	printf("buffer_latency_ns %llu\n",
	       panel->device.media.buffer_latency_ns);
	printf("dram_bp %llu\n", panel->device.dram_bp);
	printf("pages %" PRIu64 "\n", pages_count(panel->device.page_set));
	printf("second_latency_ns %llu\n", panel->device.second.latency_ns);
	printf("second_write_latency_ns %llu\n",
	       panel->device.second.write_latency_ns);
	printf("second_flush_latency_ns %llu\n",
	       panel->device.second.flush_latency_ns);
	printf("second_nodes %llu\n", panel->device.second.nodes);
	printf("second_pages %" PRIu64 "\n",
	       pages_count(panel->device.second.page_set));
}

static uint64_t parse_kbps(const char *text)
{
	struct pmemu_device device = {};
	struct pmemu_error error;

	if (pmemu_setting_parse(&device, PMEMU_DEVICE_A_READ_KBPS, text,
				&error))
		errx(EXIT_LAB, "--media-bandwidth: %s", error.message);
	return device.read_kbps;
}

static void add_media_option(struct lab_media *media, int option,
			     const char *text)
{
	if (option == OPTION_MEDIA_BANDWIDTH)
		media->kbps = parse_kbps(text);
	else if (option == OPTION_BANKS)
		media->nr_banks = parse_in_range("--banks", text, 1,
						 LAB_MAX_BANKS);
	else
		usage_error();
}

static void check_media(const struct lab_media *media)
{
	if (!media->kbps != !media->nr_banks)
		errx(EXIT_LAB, "give --media-bandwidth and --banks together");
}

/* Returns the value of -o, if @short_options allows it. */
static const char *parse_setup(struct setup *setup, int argc, char **argv,
			       const char *short_options)
{
	static const struct option options[] = {
		SETUP_OPTIONS,
		{ "media-bandwidth", required_argument, NULL,
		  OPTION_MEDIA_BANDWIDTH },
		{ "banks", required_argument, NULL, OPTION_BANKS },
		{ NULL }
	};
	const char *path = NULL;
	int option, index;

	while ((option = getopt_long(argc, argv, short_options, options,
				     &index)) != -1) {
		if (option == SETUP_OPTION)
			setup_add(setup, options[index].name, optarg);
		else if (option == 'o')
			path = optarg;
		else
			add_media_option(&setup->media, option, optarg);
	}
	check_media(&setup->media);
	setup_finish(setup);
	return path;
}

int cmd_device(int argc, char **argv)
{
	struct setup setup = {};

	parse_setup(&setup, argc, argv, "+");
	if (optind != argc)
		usage_error();
	if (argc == 1)
		show_device();
	else
		turn_knobs(setup_knobs(&setup));
	return 0;
}

static const char *const count_names[] = {
	[LAB_LOAD_MISSES] = "load_misses",
	[LAB_STORE_MISSES] = "store_misses",
	[LAB_L2_PREFETCHES] = "l2_prefetches",
	[LAB_L3_PREFETCHES] = "l3_prefetches",
	[LAB_WRITEBACKS] = "writebacks",
	[LAB_LATE_PREFETCHES] = "late_prefetches",
	[LAB_L1D_STALL_NS] = "l1d_stall_ns",
	[LAB_L2_STALL_NS] = "l2_stall_ns",
	[LAB_L3_STALL_NS] = "l3_stall_ns",
	[LAB_STORE_STALL_NS] = "store_stall_ns",
	[LAB_BACKLOG_STALL_NS] = "backlog_stall_ns",
	[LAB_RETIRE_STALL_NS] = "retire_stall_ns",
	[LAB_FILL_BUFFER_NS] = "fill_buffer_ns",
	[LAB_L2_MISS_NS] = "l2_miss_ns",
	[LAB_L3_MISS_NS] = "l3_miss_ns",
	[LAB_L3_PENDING_NS] = "l3_pending_ns",
	[LAB_L2_BUSY_NS] = "l2_busy_ns",
	[LAB_STORE_MISS_NS] = "store_miss_ns",
	[LAB_STORES_RETIRED] = "stores",
};

static void add_counts(struct lab_cpu_counts *sum,
		       const volatile struct lab_cpu_counts *cpu)
{
	for (int i = 0; i < LAB_NR_COUNTS; i++) {
		sum->count[i] += cpu->count[i];
		sum->kernel[i] += cpu->kernel[i];
	}
	for (int node = 0; node < LAB_MAX_NODES; node++) {
		sum->home_reads[node] += cpu->home_reads[node];
		sum->home_writes[node] += cpu->home_writes[node];
	}
	sum->media_reads += cpu->media_reads;
	sum->media_writes += cpu->media_writes;
}

static void show_places(const char *prefix, const __u64 *count)
{
	static const char *const places[LAB_NR_PLACES] = {
		[LAB_PLACE_LOCAL] = "local",
		[LAB_PLACE_SIBLING] = "sibling",
		[LAB_PLACE_REMOTE] = "remote",
		[LAB_PLACE_EXPANDER] = "expander",
		[LAB_PLACE_REMOTE_EXPANDER] = "remote_expander",
	};

	for (int place = 0; place < LAB_NR_PLACES; place++)
		for (int kind = 0; kind < LAB_NR_LINE_KINDS; kind++)
			printf("%s%s_%s %llu\n", prefix, places[place],
			       kind == LAB_LOAD_MISSES ? "misses" :
							 count_names[kind],
			       count[LAB_AT(place, kind)]);
}

static void show_traffic(const char *prefix, const __u64 *count)
{
	for (size_t i = 0; i < ARRAY_SIZE(count_names); i++)
		if (count_names[i])
			printf("%s%s %llu\n", prefix, count_names[i], count[i]);
	show_places(prefix, count);
}

int cmd_counts(int argc, char **argv)
{
	const volatile struct lab_panel *panel = lab_panel();
	uint64_t first = 0, last = sysconf(_SC_NPROCESSORS_CONF) - 1;
	const struct lab_topology topology = panel->topology;
	struct lab_cpu_counts sum = {};

	if (argc > 2)
		usage_error();
	if (argc == 2)
		first = last = parse_in_range("CPU", argv[1], first, last);
	for (uint64_t cpu = first; cpu <= last; cpu++)
		add_counts(&sum, &panel->cpu[cpu]);

	show_traffic("", sum.count);
	printf("nt_lines %llu\n", sum.count[LAB_NT_LINES]);
	printf("instructions %llu\n", sum.count[LAB_INSTRUCTIONS]);
	printf("user_ns %.0f\n",
	       sum.count[LAB_USER_TICKS] * 1e6 / panel->tsc_khz);
	if (panel->caches_kernel)
		show_traffic("kernel_", sum.kernel);
	for (unsigned int node = 0; node < lab_nr_nodes(&topology); node++)
		printf("node%u_reads %llu\nnode%u_writes %llu\n", node,
		       sum.home_reads[node], node, sum.home_writes[node]);
	printf("media_reads %llu\nmedia_writes %llu\n", sum.media_reads,
	       sum.media_writes);
	return 0;
}

int cmd_time(int argc, char **argv)
{
	struct setup setup = {};
	const char *path = parse_setup(&setup, argc, argv, "+o:");
	bool turns = setup.nr_words || setup.prefetch || setup.media.kbps;
	struct knobs before = {};
	uint64_t start, elapsed;
	int status;
	FILE *out;

	if (!path || optind == argc)
		usage_error();
	out = fopen(path, "we");
	if (!out)
		err(EXIT_LAB, "%s", path);

	if (turns)
		before = turn_knobs(setup_knobs(&setup));
	start = pmemu_monotonic_ns();
	status = await(spawn(argv + optind, -1, -1));
	elapsed = pmemu_monotonic_ns() - start;
	if (turns)
		turn_knobs(before);

	fprintf(out, "elapsed_ns %" PRIu64 "\n", elapsed);
	if (fclose(out))
		err(EXIT_LAB, "%s", path);
	return status;
}
