/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The options that commands share. A command keeps its own in its file, with
 * their values in a static struct there.
 */
#ifndef PMEMUCTL_CLI_OPTIONS_H
#define PMEMUCTL_CLI_OPTIONS_H

#include "tools/lib/config/config.h"

/* What was not given is zero. */
struct arguments {
	/* From --id, --pid or --cgroup. */
	struct pmemu_selector selector;
	const char *unit;
	/* How many of those four were given. */
	int nr_selectors;

	const char *device_name;
	/* The options' settings, and after complete_from_config() --device's too. */
	struct pmemu_device device;
	/* The settings that are given, as a value or as "none". */
	u32 given;
	/* Those that --bandwidth gave, which their own options override. */
	u32 implied;
	bool best_effort;
	struct pmemu_overrides overrides;
	enum pmemu_model_id model;
	bool no_inject;
	bool paused;

	const char *cpu;
	const char *events_dir;
	const char *output;
	bool json;
	bool help;
	/* Both end with NULL. The words begin with the command's name. */
	char **words, **operands;
};

struct cli_option {
	const char *name;
	/* The short form, or 0. */
	char letter;
	/* The value's name in the help; NULL if it takes none. */
	const char *value;
	const char *help;
	int (*apply)(struct arguments *args, const char *value,
		     struct pmemu_error *err);
	/* Instead of apply, for a field of the device. */
	enum pmemu_device_attr attr;
	int (*apply_field)(struct arguments *args, enum pmemu_device_attr attr,
			   const char *value, struct pmemu_error *err);
	/* Or the offset of the bool that it sets. */
	size_t flag;
	/* Or a variable of the command's own file, to set or to take the value. */
	bool *own_flag;
	const char **own_text;
	u32 *own_count;
	/* The bounds of that count; 0 stands for 1, and for no limit. */
	u32 least, most;
	/* It may be given more than once. */
	bool repeatable;
	/*
	 * apply may get NULL. The value follows "=", or is the next word if that
	 * is no option and cannot be an operand.
	 */
	bool optional;
	/* Where it is given, the command has no operands. */
	bool replaces_operands;
};

#define OPTION_FLAG(member) .flag = offsetof(struct arguments, member)

extern const struct cli_option option_id, option_pid, option_cgroup,
	option_unit;
extern const struct cli_option option_device, option_latency, option_bandwidth,
	option_no_kernel_time, option_best_effort;
/* By PMEMU_DEVICE_A_*. */
extern const struct cli_option field_options[];
extern const struct cli_option option_dram_latency, option_stall_per_miss,
	option_parallelism, option_model, option_no_inject, option_paused;
extern const struct cli_option option_output, option_json, option_help;

/* For the list of each command that describes a device. */
/* It brings the comma before it. */
#define FIELD_OPTION(number, ...) , &field_options[number]
#define FIGURE_OPTIONS                                                  \
	&option_latency PMEMU_DEVICE_LATENCIES(FIELD_OPTION),           \
		&option_bandwidth PMEMU_DEVICE_BANDWIDTHS(FIELD_OPTION) \
			PMEMU_DEVICE_REFINEMENTS(FIELD_OPTION)          \
				PMEMU_DEVICE_FRACTIONS(FIELD_OPTION)
/* clang-format off */
#define SCOPE_OPTIONS_BUT_DEVICE \
	&option_best_effort PMEMU_DEVICE_SCOPE(FIELD_OPTION), &option_no_kernel_time
#define SCOPE_OPTIONS &option_device, SCOPE_OPTIONS_BUT_DEVICE
/* clang-format on */
#define CALIBRATION_OPTIONS \
	&option_dram_latency, &option_stall_per_miss, &option_parallelism
#define DEVICE_OPTIONS FIGURE_OPTIONS, SCOPE_OPTIONS, CALIBRATION_OPTIONS

int parse_interval(const char *text, u64 least_ns, u64 *ns,
		   struct pmemu_error *err);

/* choices names the command's selectors, for the message. */
int require_one_selector(const struct arguments *args, const char *choices,
			 struct pmemu_error *err);
int check_kernel_time(const struct arguments *args, struct pmemu_error *err);
int require_device(const struct arguments *args, struct pmemu_error *err);

/* What the options change in a device. */
struct pmemu_device_edit device_edit(const struct arguments *args);

#endif
