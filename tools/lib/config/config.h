/* SPDX-License-Identifier: GPL-2.0 */
/* pmemu.conf, whose keys Documentation/man/pmemu.conf.5.scd describes. */
#ifndef PMEMU_CONFIG_H
#define PMEMU_CONFIG_H

#include <limits.h>
#include <stdio.h>

#include "tools/lib/calibration/calibration.h"
#include "tools/lib/config/cpu_description.h"
#include "tools/lib/device/setting.h"
#include "tools/lib/sys/systemd.h"

#define PMEMU_CONFIG_DEFAULT_PATH "/etc/pmemu/pmemu.conf"
#define PMEMU_CONFIG_MAX_DEVICES 256
#define PMEMU_CONFIG_MAX_RULES 256
#define PMEMU_CONFIG_NAME_MAX PMEMU_NAME_MAX
#define PMEMU_CONFIG_PROSE_MAX 511

struct pmemu_named_device {
	/* With its name. */
	struct pmemu_device device;
	bool best_effort;
	char description[PMEMU_CONFIG_PROSE_MAX + 1];
	char source[PMEMU_CONFIG_PROSE_MAX + 1];
	/* Which figures are not known at first hand. */
	char unconfirmed[PMEMU_CONFIG_PROSE_MAX + 1];
	unsigned int line;
};

struct pmemu_rule {
	/* Empty in a rule for a cgroup. */
	char unit[PMEMU_UNIT_NAME_SIZE];
	/* A unit's is empty until it is resolved. */
	char cgroup[PMEMU_CGROUP_SIZE];
	const struct pmemu_named_device *device;
	bool best_effort;
	unsigned int line;
	/* For the daemon: the index of a tuning, which like rules share. */
	size_t tuning;
};

/* Takes one fault of the file. The text may hold any bytes. */
typedef void pmemu_config_complaint(const char *format, ...) PMEMU_PRINTF(1, 2);

/* A file in libconfig's syntax, and where its faults go. */
struct pmemu_config_file {
	/* The caller's, which must outlive this. */
	const char *path;
	pmemu_config_complaint *complain;
	unsigned int nr_faults;
	/* If set, what a syntax error advises. */
	const char *syntax_hint;
};

struct pmemu_config {
	struct pmemu_config_file file;
	/* The devices and the rules are left unread. */
	bool machine_only;
	/* The file has no setting at all. */
	bool is_empty;

	/* Its group is PMEMU_NO_GROUP until it is resolved. */
	struct pmemu_settings_info settings;
	/* A name or a number; empty for none. */
	char group[PMEMU_CONFIG_NAME_MAX + 1];
	unsigned int group_line;
	bool disable_nmi_watchdog;
	struct pmemu_overrides overrides;
	/* In their place for a slow node, as seen from the other socket. */
	struct pmemu_overrides remote_overrides;
	unsigned int calibration_line;
	/* Empty unless it is given. */
	char events_dir[PATH_MAX];
	/* Its description is in the settings too. */
	struct pmemu_cpu_block cpu;

	struct pmemu_named_device *devices;
	size_t nr_devices;
	struct pmemu_rule *rules;
	size_t nr_rules;
	/* The file of presets, once a name has been looked for there. */
	struct pmemu_config *presets;
	bool is_presets;
};

/* $PMEMU_CONFIG, or the default. */
const char *pmemu_config_path(void);

/*
 * Checks all that the text alone can show. Here and below, each fault goes to
 * complain(), and err then has EBADMSG and their number. A file that cannot be
 * read gives its errno. After a failure there is nothing to free.
 */
int pmemu_config_load(const char *path, pmemu_config_complaint *complain,
		      struct pmemu_config *config, struct pmemu_error *err);
/* The file at pmemu_config_path(). It is no error that the default is missing. */
int pmemu_config_load_default(pmemu_config_complaint *complain,
			      struct pmemu_config *config,
			      struct pmemu_error *err);
/*
 * The same without its devices and rules, for a library. They may name presets,
 * which do not come with the program that it is in.
 */
int pmemu_config_load_machine(pmemu_config_complaint *complain,
			      struct pmemu_config *config,
			      struct pmemu_error *err);
void pmemu_config_free(struct pmemu_config *config);

/* Looks up the group and, if with_units, asks systemd for the units' cgroups. */
int pmemu_config_resolve(struct pmemu_config *config, bool with_units,
			 struct pmemu_error *err);

/* Checks the file's figures against DRAM's latency, unless that is 0. */
int pmemu_config_check_latencies(struct pmemu_config *config,
				 u32 dram_latency_ps, struct pmemu_error *err);

/* Where no pmemud does, has root put the file's machine settings into force. */
int pmemu_host_configure(struct pmemu_host *host,
			 const struct pmemu_config *config,
			 struct pmemu_error *err);

/* The node whose calibration the rules get, wherever their threads run. */
u32 pmemu_config_cpu_node(void);

/* The file's figures for the memory that this device slows. */
struct pmemu_overrides pmemu_config_overrides(
	const struct pmemu_config *config, const struct pmemu_device *device);

/* As an empty file would leave it. */
void pmemu_config_init(struct pmemu_config *config, const char *path,
		       pmemu_config_complaint *complain);

/* The presets come with the program. config keeps them, and what follows. */
const struct pmemu_config *pmemu_config_presets(struct pmemu_config *config,
						struct pmemu_error *err);

/* One of the file's devices, or else a preset. */
const struct pmemu_named_device *pmemu_config_device(
	struct pmemu_config *config, const char *name, struct pmemu_error *err);

/* With the defaults filled in, in a form that loads again. */
void pmemu_config_print(FILE *out, const struct pmemu_config *config);
/* The group "devices" alone, which is a whole file too. */
void pmemu_config_print_devices(FILE *out,
				const struct pmemu_named_device *devices,
				size_t count);

/* Fills in the second tier that tuning's device names, or clears it. */
int pmemu_config_second_tier(struct pmemu_config *config,
			     struct pmemu_tuning *tuning,
			     struct pmemu_error *err);

#endif
