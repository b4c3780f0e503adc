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

/* A slow node's latencies are as the other socket sees them. */
static unsigned int link_ns(const struct pmemu_device *device)
{
	return device->has_slow_node ? LAB_REMOTE_EXTRA_NS : 0;
}

unsigned int setup_latency_ns(const struct setup *setup)
{
	return setup->device.read_latency_ns ?:
		       LAB_DRAM_NS + link_ns(&setup->device);
}

void setup_finish(struct setup *setup)
{
	struct pmemu_device *device = &setup->device;

	pmemu_device_apply(device, &setup->edit);
	setup->prefetch |= !setup->no_prefetch &&
			   (device->read_kbps || device->write_kbps ||
			    setup->media.kbps);
	if (setup_latency_ns(setup) < LAB_DRAM_NS + link_ns(device))
		errx(EXIT_LAB, "the lab's latency is at least %uns%s, not %uns",
		     LAB_DRAM_NS + link_ns(device),
		     device->has_slow_node ? " from the other socket" : "",
		     device->read_latency_ns);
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

struct knobs setup_knobs(const struct setup *setup)
{
	const struct pmemu_device *device = &setup->device;
	const struct lab_topology topology = lab_panel()->topology;
	unsigned int nr_nodes = lab_nr_nodes(&topology);
	struct knobs knobs = setup_native_knobs(setup);

	if (device->has_slow_node && nr_nodes == 1)
		errx(EXIT_LAB, "--slow-node needs a lab with --nodes 2");
	if (device->has_slow_node && device->slow_node >= nr_nodes)
		errx(EXIT_LAB,
		     "--slow-node: the lab's nodes are 0 to %u, not %u",
		     nr_nodes - 1, device->slow_node);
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
	if (device->has_slow_node)
		knobs.device.dram_nodes = (BIT(nr_nodes) - 1) &
					  ~BIT(device->slow_node);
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
