// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/base/suggest.h"
#include "tools/pmemuctl/cli/child.h"
#include "tools/pmemuctl/cli/command.h"
#include "tools/pmemuctl/cli/config.h"
#include "tools/pmemuctl/cli/output.h"
#include "version.h"

static const struct command *const commands[] = {
	/* In the order of the help. */
	&run_command,
	&start_command,
	&set_command,
	&pause_command,
	&resume_command,
	&stop_command,
	&status_command,
	&sweep_command,
	&plot_command,
	&devices_command,
	&calibrate_command,
	&selftest_command,
	&doctor_command,
	&predict_command,
	&stat_command,
	&events_command,
	&pcl_command,
	&config_command,
	NULL,
};

static void print_help(void)
{
	puts("Usage: pmemuctl [COMMAND] [OPTION...]\n\n"
	     "Make programs run as they would on slower memory.\n");
	print_commands(commands);
	puts("\nWith no command, pmemuctl shows the status.\n"
	     "'pmemuctl COMMAND --help' lists a command's options, and\n"
	     "'pmemuctl --version' shows the version.\n\n"
	     "Examples:\n"
	     "  pmemuctl run --latency 300ns -- sort big.txt\n"
	     "  pmemuctl start --latency 300ns --pid 1234");
}

static bool can_run(const struct command *command)
{
	return command->run || command->run_offline;
}

static const struct command *find_command(const struct command *const *choices,
					  const char *word)
{
	while (*choices && strcmp(word, command_word(*choices)))
		choices++;
	return *choices;
}

/* parent is NULL at the top. */
static void refuse_command(const struct command *parent, const char *word)
{
	const struct command *const *choices = parent ? parent->subcommands :
							commands;
	const char *words[ARRAY_SIZE(commands)], *guess;
	size_t count;

	for (count = 0; count < ARRAY_SIZE(words) && choices[count]; count++)
		words[count] = command_word(choices[count]);
	guess = pmemu_suggest(word, words, count);
	if (guess)
		complain("there is no command '%s'; did you mean '%s'?", word,
			 guess);
	else
		complain(
			"there is no command '%s'; 'pmemuctl %s%s--help' lists them",
			word, parent ? parent->name : "", parent ? " " : "");
}

/*
 * The command that begins words, which end with NULL. *length is how many of
 * them name it. Complains if there is none.
 */
static const struct command *choose_command(char *const *words, int *length)
{
	const struct command *command = find_command(commands, words[0]), *sub;

	*length = 1;
	if (!command) {
		refuse_command(NULL, words[0]);
		return NULL;
	}
	if (!command->subcommands || !words[1] || *words[1] == '-')
		return command;
	sub = find_command(command->subcommands, words[1]);
	if (!sub && can_run(command) && command->operands != OPERANDS_NONE)
		return command;
	if (!sub)
		refuse_command(command, words[1]);
	*length = 2;
	return sub;
}

static int configure_start(struct pmemu_host *host, struct arguments *args,
			   struct pmemu_error *err)
{
	if (configure_machine(host, err))
		return -1;
	pmemu_device_decide_kernel_time(&args->device,
					pmemu_host_allows_kernel_time(host));
	return 0;
}

static int execute(const struct command *command, struct arguments *args,
		   struct pmemu_error *err)
{
	struct pmemu_host host;
	int status;

	if (complete_from_config(command, args, err))
		return -1;
	if (command->is_offline ? command->is_offline() : !command->run)
		return command->run_offline(args, err);
	if (pmemu_host_open(&host, err))
		return -1;
	status = command->starts_targets ? configure_start(&host, args, err) :
					   0;
	if (!status)
		status = command->run(&host, args, err);
	pmemu_host_close(&host);
	return status;
}

static int invoke(const struct command *command, int argc, char **argv)
{
	struct arguments args;
	struct pmemu_error err;
	int status;

	if (parse_arguments(command, argc, argv, &args, &err)) {
		complain("%s", err.message);
		fprintf(stderr, "Usage: pmemuctl %s %s\n", command->name,
			command->usage);
		return command->failure_status ?: EXIT_USAGE;
	}
	if (args.help) {
		print_command_help(command);
		return EXIT_SUCCESS;
	}
	if (!can_run(command)) {
		complain("%s needs a command; 'pmemuctl %s --help' lists them",
			 command->name, command->name);
		return EXIT_USAGE;
	}
	status = execute(command, &args, &err);
	if (status >= 0)
		return status;
	complain("%s", err.message);
	return command->failure_status ?: EXIT_FAILURE;
}

static bool is_any_of(const char *word, const char *name, const char *letter)
{
	return !strcmp(word, name) || !strcmp(word, name + strlen("--")) ||
	       !strcmp(word, letter);
}

static int dispatch(int argc, char **argv)
{
	const struct command *command;
	int length;

	if (argc > 1 && is_any_of(argv[1], "--version", "-V")) {
		puts("pmemuctl " PMEMU_VERSION);
		return EXIT_SUCCESS;
	}
	if (argc > 1 && is_any_of(argv[1], "--help", "-h")) {
		command = argc > 2 ? choose_command(argv + 2, &length) : NULL;
		if (command)
			print_command_help(command);
		else if (argc > 2)
			return EXIT_USAGE;
		else
			print_help();
		return EXIT_SUCCESS;
	}
	if (argc < 2 || *argv[1] == '-')
		return invoke(&status_command, argc, argv);
	command = choose_command(argv + 1, &length);
	return command ? invoke(command, argc - length, argv + length) :
			 EXIT_USAGE;
}

/*
 * Otherwise a socket could take the number of a closed stream and be sent our
 * output. Writes still fail, and a command that we run still finds it closed.
 */
static void occupy_closed_streams(void)
{
	int fd;

	do {
		fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	} while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

int main(int argc, char **argv)
{
	struct pmemu_error err;
	int status;

	occupy_closed_streams();
	status = dispatch(argc, argv);
	if (finish_output(stdout, "standard output", &err)) {
		complain("%s", err.message);
		status = status ?: EXIT_FAILURE;
	}
	child_share_fate(status);
	return status;
}
