/* SPDX-License-Identifier: GPL-2.0 */
/* The keys of nvmemul.ini, as they are written. For this folder only. */
#ifndef PMEMU_QUARTZ_KEYS_H
#define PMEMU_QUARTZ_KEYS_H

#include "tools/lib/config/syntax.h"
#include "tools/lib/quartz/quartz.h"

enum quartz_key {
	LATENCY_ENABLE,
	LATENCY_INJECT_DELAY,
	LATENCY_READ,
	LATENCY_WRITE,
	LATENCY_MAX_EPOCH,
	BANDWIDTH_ENABLE,
	BANDWIDTH_READ,
	BANDWIDTH_WRITE,
	TOPOLOGY_NODES,
	TOPOLOGY_HYPERTHREADING,
	STATISTICS_ENABLE,
	STATISTICS_FILE,
	NR_QUARTZ_KEYS
};

struct quartz_value {
	bool given;
	/* 0 if it comes from the environment. */
	unsigned int line;
	long long number;
	const char *text;
};

struct quartz_reader {
	struct pmemu_config_file file;
	struct quartz_value values[NR_QUARTZ_KEYS];
	struct pmemu_error *remarks;
};

/* Fills in the values, whose texts live as long as the tree. */
void pmemu_quartz_read_keys(struct quartz_reader *reader, const config_t *tree);

/* Puts the key's name and place before the text. */
void pmemu_quartz_fault(struct quartz_reader *reader, enum quartz_key key,
			const char *format, ...) PMEMU_PRINTF(3, 4);

#endif
