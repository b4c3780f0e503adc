/* SPDX-License-Identifier: GPL-2.0 */
/* A command is one file that defines one of these, its name below, and a line in main.c. */
#ifndef PMEMUCTL_CLI_COMMAND_H
#define PMEMUCTL_CLI_COMMAND_H

#include "tools/pmemuctl/cli/options.h"

#define EXIT_USAGE 2

struct command {
	/* A sub-command's has both words, as in "events list". */
	const char *name;
	/* One line, for the list of commands. */
	const char *summary;
	/* What follows the name in the usage line. */
	const char *usage;
	/* Lines for the command's own help, or NULL. */
	const char *details;
	/* Ends with NULL. Every command has --help besides. */
	const struct cli_option *const *options;
	/*
	 * Ends with NULL; may be NULL. The next word chooses among them. With
	 * none of them there the command itself runs, if it has a run function.
	 */
	const struct command *const *subcommands;
	enum {
		OPERANDS_NONE,
		OPERANDS_ANYWHERE,
		/* The first one ends the options: the rest is a command line. */
		OPERANDS_LAST,
	} operands;
	/* The status for every failure, if not EXIT_FAILURE and EXIT_USAGE. */
	int failure_status;
	/* It starts targets, so the config file's machine settings apply. */
	bool starts_targets;
	/* Refuses options that are missing or do not go together. May be NULL. */
	int (*check)(const struct arguments *args, struct pmemu_error *err);
	/*
	 * The first gets a connection to the module. Where both are set, is_offline()
	 * chooses. They return the exit status, or -1 for main() to print err.
	 */
	int (*run)(const struct pmemu_host *host, const struct arguments *args,
		   struct pmemu_error *err);
	int (*run_offline)(const struct arguments *args,
			   struct pmemu_error *err);
	bool (*is_offline)(void);
};

extern const struct command start_command, run_command, set_command,
	stop_command, status_command, calibrate_command, selftest_command,
	predict_command, config_command, pause_command, resume_command,
	devices_command, sweep_command, doctor_command, stat_command,
	events_command, pcl_command, plot_command;

/* argv[0] is the command's name. */
int parse_arguments(const struct command *command, int argc, char **argv,
		    struct arguments *args, struct pmemu_error *err);

/* The word that chooses the command: the last of its name. */
const char *command_word(const struct command *command);

void print_commands(const struct command *const *commands);
void print_command_help(const struct command *command);

#endif
