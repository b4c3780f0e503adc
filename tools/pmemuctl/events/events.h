/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands that name events share. */
#ifndef PMEMUCTL_EVENTS_H
#define PMEMUCTL_EVENTS_H

#include "tools/lib/events/catalog.h"
#include "tools/pmemuctl/cli/command.h"

extern const struct cli_option option_cpu_key, option_events_dir;

extern const struct command events_show_command, events_decode_command,
	events_diff_command;

/* That of --cpu and --events-dir. */
struct pmemu_catalog *open_catalog(const struct arguments *args,
				   struct pmemu_error *err);

/* what names the operands, for the message. */
int require_operands(const struct arguments *args, size_t least, size_t most,
		     const char *what, struct pmemu_error *err);

#endif
