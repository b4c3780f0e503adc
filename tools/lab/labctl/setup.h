/* SPDX-License-Identifier: GPL-2.0 */
/* Makes the lab's memory the device that pmemuctl's options describe. */
#ifndef LAB_LABCTL_SETUP_H
#define LAB_LABCTL_SETUP_H

#include <getopt.h>

#include "tools/lab/labctl/second.h"
#include "tools/lab/panel.h"
#include "tools/lib/device/setting.h"

#define SETUP_OPTION 256
#define SETUP_MAX_WORDS 32

/* For getopt_long(). */
#define SETUP_OPTIONS                                                         \
	{ "latency", required_argument, NULL, SETUP_OPTION },                 \
		{ "read-latency", required_argument, NULL, SETUP_OPTION },    \
		{ "write-latency", required_argument, NULL, SETUP_OPTION },   \
		{ "flush-latency", required_argument, NULL, SETUP_OPTION },   \
		{ "read-bandwidth", required_argument, NULL, SETUP_OPTION },  \
		{ "write-bandwidth", required_argument, NULL, SETUP_OPTION }, \
		{ "bandwidth", required_argument, NULL, SETUP_OPTION },       \
		{ "sequential-latency", required_argument, NULL,              \
		  SETUP_OPTION },                                             \
		{ "block-size", required_argument, NULL, SETUP_OPTION },      \
		{ "share", required_argument, NULL, SETUP_OPTION },           \
		{ "slow-node", required_argument, NULL, SETUP_OPTION },       \
		{ "slow-fraction", required_argument, NULL, SETUP_OPTION },   \
		{ "slow-path", required_argument, NULL, SETUP_OPTION },       \
		{ "second-tier", required_argument, NULL, SETUP_OPTION },     \
		{ "device", required_argument, NULL, SETUP_OPTION },          \
		{ "kernel-time", no_argument, NULL, SETUP_OPTION },           \
		{ "no-kernel-time", no_argument, NULL, SETUP_OPTION },        \
		{ "best-effort", no_argument, NULL, SETUP_OPTION },           \
		{ "pmdk", no_argument, NULL, SETUP_OPTION },                  \
		{ "no-prefetch", no_argument, NULL, SETUP_OPTION },           \
	{                                                                     \
		"prefetch", no_argument, NULL, SETUP_OPTION                   \
	}

struct setup {
	/* The preset, and after setup_finish() the other options over it. */
	struct pmemu_device device;
	struct pmemu_device_edit edit;
	/* Which memory that is, and --second-tier's device. */
	struct extent extent;
	struct second_tier second;
	/* The last of --prefetch and --no-prefetch. With neither, a bandwidth turns it on. */
	bool prefetch, no_prefetch;
	/* The last of --kernel-time and --no-kernel-time, if any. */
	bool kernel_time, no_kernel_time;
	/* Its banks, which only labctl's own commands set. */
	struct lab_media media;
	/* The options to pass on, as pmemuctl takes them. */
	char *words[SETUP_MAX_WORDS];
	int nr_words;
};

struct knobs {
	__u64 latency_ns;
	struct lab_device device;
};

/* These exit, with the reason, on what the lab cannot be. */
void setup_add(struct setup *setup, const char *option, const char *value);
void setup_finish(struct setup *setup);
struct knobs setup_knobs(const struct setup *setup);

/* Part of setup_knobs(), for the host, which has no panel. */
void setup_check_latency(const struct setup *setup,
			 const struct lab_topology *topology);

/* What a chase sees: the read latency, or without one that of DRAM. */
unsigned int setup_latency_ns(const struct setup *setup,
			      const struct lab_topology *topology);

/* DRAM, behind the same prefetcher. */
struct knobs setup_native_knobs(const struct setup *setup);

/* Returns the knobs as they were. */
struct knobs turn_knobs(struct knobs knobs);

#endif
