/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a block of settings by a table of its keys. For this folder only. */
#ifndef PMEMU_CONFIG_KEYS_H
#define PMEMU_CONFIG_KEYS_H

#include "tools/lib/config/syntax.h"

struct pmemu_config_key {
	const char *name;
	/* One of libconfig's CONFIG_TYPE_*. */
	int type;
	/* A valid value, for messages. */
	const char *example;
	/* A string or a number has the first, and any other type the second. */
	int (*parse)(const char *text, void *field, struct pmemu_error *err);
	void (*read)(struct pmemu_config *config,
		     const config_setting_t *setting, void *field);
	/* Of the field, in the object that the block describes. */
	size_t offset;
	/* In place of parse, where that field is a device: which of its own. */
	enum pmemu_device_attr attr;
};

#define STRING(key, sample, function, at)                                    \
	{                                                                    \
		.name = key, .type = CONFIG_TYPE_STRING,                     \
		.example = "\"" sample "\"", .parse = function, .offset = at \
	}
/* It may be written with quotes or without; parse gets its text. */
#define NUMBER(key, sample, function, at)                                  \
	{                                                                  \
		.name = key, .type = CONFIG_TYPE_FLOAT, .example = sample, \
		.parse = function, .offset = at                            \
	}
#define OTHER(key, kind, sample, function, at)                              \
	{                                                                   \
		.name = key, .type = CONFIG_TYPE_##kind, .example = sample, \
		.read = function, .offset = at                              \
	}

/*
 * Reads in the order of keys, which ends with a NULL name. Returns whether the
 * block was free of faults. what names the block in messages: "a rule".
 */
bool pmemu_config_read_block(struct pmemu_config *config,
			     const config_setting_t *block, const char *what,
			     const struct pmemu_config_key *keys, void *object);

void pmemu_config_read_bool(struct pmemu_config *config,
			    const config_setting_t *setting, void *field);

/* Room for each element of setting, or NULL after a fault. */
void *pmemu_config_allocate(struct pmemu_config *config,
			    const config_setting_t *setting, int limit,
			    size_t size);

/* pmemu_config_load() for a config that has been initialised. */
int pmemu_config_read(struct pmemu_config *config, struct pmemu_error *err);

/* It is a fault if a second tier is no device. */
void pmemu_config_check_tiers(struct pmemu_config *config);

/* It is a fault if an earlier rule has the same unit or cgroup. */
void pmemu_config_check_unique(struct pmemu_config *config,
			       const struct pmemu_rule *rule);

/* The block 'devices'. */
void pmemu_config_read_devices(struct pmemu_config *config,
			       const config_setting_t *block, void *field);

/* A device's list 'curves'. The second prints nothing if there are none. */
void pmemu_config_read_curves(struct pmemu_config *config,
			      const config_setting_t *list, void *device);
void pmemu_config_print_curves(FILE *out, const struct pmemu_curves *curves);

/* Prints nothing for an empty text, which was not given. */
void pmemu_config_print_string(FILE *out, const char *key, const char *text);

/* Adds a did-you-mean to the message, or else all the names. Returns -1. */
int pmemu_config_offer(struct pmemu_error *err, const char *word,
		       const char *const *names, size_t nr_names);

#endif
