/* SPDX-License-Identifier: GPL-2.0 */
/* What the config file gives to the commands. It is read once, if at all. */
#ifndef PMEMUCTL_CLI_CONFIG_H
#define PMEMUCTL_CLI_CONFIG_H

#include "tools/pmemuctl/cli/command.h"

/* It is no error that the default file is missing. */
struct pmemu_config *get_config(struct pmemu_error *err);

/* Fills in what the options left open: --device, the calibration, events_dir. */
int complete_from_config(const struct command *command, struct arguments *args,
			 struct pmemu_error *err);

/* Adds the file's figures for this device's memory to those that are given. */
int complete_overrides(const struct pmemu_device *device,
		       struct pmemu_overrides *given, struct pmemu_error *err);

/* pmemu_host_configure() with that file. */
int configure_machine(struct pmemu_host *host, struct pmemu_error *err);

/* The part of that which lays the options over the device that is named, if any. */
int complete_device(struct arguments *args, struct pmemu_error *err);

#endif
