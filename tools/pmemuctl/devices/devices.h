/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMUCTL_DEVICES_H
#define PMEMUCTL_DEVICES_H

#include "tools/lib/base/json.h"
#include "tools/pmemuctl/cli/command.h"

extern const struct command devices_import_command;

/* One entry of `devices --json`. NULL if memory ran out. */
json_t *named_device_json(const struct pmemu_named_device *named,
			  bool is_preset);

#endif
