/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMUCTL_DEVICES_H
#define PMEMUCTL_DEVICES_H

#include "tools/lib/base/json.h"
#include "tools/lib/curves/family.h"
#include "tools/pmemuctl/cli/command.h"

extern const struct command devices_show_command, devices_import_command,
	devices_measure_command;

extern const struct cli_option option_device_name;

/* One entry of `devices --json`. NULL if memory ran out. */
json_t *named_device_json(const struct pmemu_named_device *named,
			  bool is_preset);

void print_named_device(const struct pmemu_named_device *named, bool is_preset);

int require_device_name(struct pmemu_error *err);

/* @named has its source, and gets the rest from the option and a complete @family. */
int print_new_device(struct pmemu_named_device *named,
		     const struct pmemu_family *family, bool as_json,
		     struct pmemu_error *err);

#endif
