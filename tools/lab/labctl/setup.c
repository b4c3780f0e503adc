// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/labctl/setup.h"

#include <err.h>
#include <stdio.h>
#include <string.h>

#include "tools/lab/labctl/labctl.h"
#include "tools/lab/labctl/map.h"
#include "tools/lib/config/config.h"

static const struct {
	const char *option;
	enum pmemu_device_attr attr;
} settings[] = {
	{ "latency", PMEMU_DEVICE_A_READ_LATENCY_NS },
	{ "read-latency", PMEMU_DEVICE_A_READ_LATENCY_NS },
	{ "write-latency", PMEMU_DEVICE_A_WRITE_LATENCY_NS },
	{ "flush-latency", PMEMU_DEVICE_A_FLUSH_LATENCY_NS },
	{ "read-bandwidth", PMEMU_DEVICE_A_READ_KBPS },
	{ "write-bandwidth", PMEMU_DEVICE_A_WRITE_KBPS },
	{ "bandwidth", PMEMU_DEVICE_A_READ_KBPS },
	{ "bandwidth", PMEMU_DEVICE_A_WRITE_KBPS },
	{ "sequential-latency", PMEMU_DEVICE_A_SEQUENTIAL_LATENCY_NS },
	{ "block-size", PMEMU_DEVICE_A_BLOCK_BYTES },
	{ "slow-node", PMEMU_DEVICE_A_SLOW_NODE },
	{ "slow-fraction", PMEMU_DEVICE_A_SLOW_BP },
	{ "share", PMEMU_DEVICE_A_SHARE },
};

static void load_preset(struct pmemu_device *device, const char *name)
{
	const struct pmemu_named_device *preset;
	struct pmemu_config config;
	struct pmemu_error error;

	pmemu_config_init(&config, "the lab", warnx);
	preset = pmemu_config_device(&config, name, &error);
	if (!preset)
		errx(EXIT_LAB, "--device: %s", error.message);
	*device = preset->device;
	pmemu_config_free(&config);
}

static void keep_word(struct setup *setup, const char *option,
		      const char *value)
{
	if (setup->nr_words == SETUP_MAX_WORDS)
		errx(EXIT_LAB, "a device takes at most %d options",
		     SETUP_MAX_WORDS);
	if (asprintf(&setup->words[setup->nr_words++], "--%s%s%s", option,
		     value ? "=" : "", value ?: "") < 0)
		err(EXIT_LAB, "asprintf");
}

void setup_add(struct setup *setup, const char *option, const char *value)
{
	struct pmemu_device_edit *edit = &setup->edit;
	struct pmemu_error error;

	if (strstr(option, "prefetch")) {
		setup->prefetch = !strcmp(option, "prefetch");
		setup->no_prefetch = !setup->prefetch;
		return;
	}
	keep_word(setup, option, value);
	if (!strcmp(option, "device"))
		load_preset(&setup->device, value);
	if (!strcmp(option, "second-tier"))
		setup->second = second_tier_load(value);
	if (!strcmp(option, "slow-path"))
		setup->extent.path = value;
	if (!strcmp(option, "slow-node")) {
		setup->extent.nodes = extent_parse_nodes("--slow-node", value);
		/* The benchmarks that start their own targets slow one node. */
		if (strpbrk(value, ",-"))
			return;
	}
	if (strstr(option, "kernel-time")) {
		setup->kernel_time = !strcmp(option, "kernel-time");
		setup->no_kernel_time = !setup->kernel_time;
	}
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		if (strcmp(option, settings[i].option))
			continue;
		if (pmemu_setting_parse(&edit->values, settings[i].attr, value,
					&error))
			errx(EXIT_LAB, "--%s: %s", option, error.message);
		edit->given |= BIT(settings[i].attr);
	}
}

/* The other socket's latencies are as the first sees them. */
static unsigned int least_ns(const struct setup *setup,
			     const struct lab_topology *topology)
{
	bool is_far = extent_is_other_socket(&setup->extent, topology);

	return lab_native_ns(is_far ? LAB_PLACE_REMOTE : LAB_PLACE_LOCAL);
}

unsigned int setup_latency_ns(const struct setup *setup,
			      const struct lab_topology *topology)
{
	return setup->device.read_latency_ns ?: least_ns(setup, topology);
}

void setup_check_latency(const struct setup *setup,
			 const struct lab_topology *topology)
{
	unsigned int least = least_ns(setup, topology);

	if (setup_latency_ns(setup, topology) < least)
		errx(EXIT_LAB, "the lab's latency is at least %uns%s, not %uns",
		     least, least > LAB_DRAM_NS ? " from the other socket" : "",
		     setup->device.read_latency_ns);
}

void setup_finish(struct setup *setup)
{
	struct pmemu_device *device = &setup->device;

	pmemu_device_apply(device, &setup->edit);
	setup->prefetch |= !setup->no_prefetch &&
			   (device->read_kbps || device->write_kbps ||
			    setup->media.kbps);
	if (setup->extent.nodes && setup->extent.path)
		errx(EXIT_LAB, "give --slow-node or --slow-path, not both");
	if (setup->extent.nodes & setup->second.extent.nodes)
		errx(EXIT_LAB, "--slow-node has a node of the second tier");
}

struct knobs setup_native_knobs(const struct setup *setup)
{
	return (struct knobs){ .latency_ns = LAB_DRAM_NS,
			       .device.prefetches = setup->prefetch };
}

/* One flat curve is only a link that reads and writes share. */
static bool climbs(const struct pmemu_device *device)
{
	return pmemu_device_has_curves(device) &&
	       (device->curves.count > 1 ||
		device->curves.curve[0].nr_points > 1);
}

/* The sequential latency is the mean over a block, whose first line is a random read. */
static u64 buffer_latency_ns(const struct pmemu_device *device)
{
	u64 lines = device->block_bytes / PMEMU_LINE_BYTES;

	if (!device->sequential_latency_ns ||
	    device->sequential_latency_ns >= device->read_latency_ns)
		return 0;
	if (lines < 2 ||
	    lines * device->sequential_latency_ns <= device->read_latency_ns)
		errx(EXIT_LAB,
		     "the lab's sequential reads are faster only within a block; give a larger --block-size");
	return (lines * device->sequential_latency_ns -
		device->read_latency_ns) /
	       (lines - 1);
}

static void place_tiers(const struct setup *setup,
			const struct lab_topology *topology,
			struct lab_device *knobs)
{
	const volatile struct lab_device *now = &lab_panel()->device;
	/* The sets are used in turn, so that those in force can be put back. */
	unsigned int last_set = now->second.page_set ?: now->page_set;
	struct lab_tier first = {};

	extent_place(&setup->extent, &first, &last_set);
	knobs->page_set = first.page_set;
	if (first.nodes)
		knobs->dram_nodes = (BIT(lab_nr_nodes(topology)) - 1) &
				    ~first.nodes;
	knobs->second = setup->second.tier;
	extent_place(&setup->second.extent, &knobs->second, &last_set);
}

struct knobs setup_knobs(const struct setup *setup)
{
	const struct pmemu_device *device = &setup->device;
	const struct lab_topology topology = lab_panel()->topology;
	struct knobs knobs = setup_native_knobs(setup);

	setup_check_latency(setup, &topology);
	if (setup->kernel_time && !lab_panel()->caches_kernel)
		errx(EXIT_LAB, "--kernel-time needs a lab with --cache-kernel");

	if (climbs(device))
		errx(EXIT_LAB,
		     "the lab's memory does not follow curves, so it cannot be '%s'; give a latency and bandwidths",
		     device->name);

	knobs.latency_ns = device->read_latency_ns ?: LAB_DRAM_NS;
	knobs.device.write_latency_ns = device->write_latency_ns;
	knobs.device.flush_latency_ns = device->flush_latency_ns;
	knobs.device.read_kbps = device->read_kbps;
	knobs.device.write_kbps = device->write_kbps;
	knobs.device.shares_link = pmemu_device_has_curves(device) &&
				   device->write_kbps;
	knobs.device.media = setup->media;
	knobs.device.media.block_bytes = device->block_bytes;
	knobs.device.media.buffer_latency_ns = buffer_latency_ns(device);
	knobs.device.spares_kernel = setup->no_kernel_time;
	if (device->has_slow_bp)
		knobs.device.dram_bp = LAB_WHOLE_BP - device->slow_bp;
	place_tiers(setup, &topology, &knobs.device);
	return knobs;
}

struct knobs turn_knobs(struct knobs knobs)
{
	volatile struct lab_panel *panel = lab_panel();
	struct knobs before = { panel->latency_ns, panel->device };

	panel->latency_ns = knobs.latency_ns;
	panel->device = knobs.device;
	return before;
}
