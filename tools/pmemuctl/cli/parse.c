// SPDX-License-Identifier: GPL-2.0
/* A command's table of options drives both getopt and its help. */
#include <assert.h>
#include <getopt.h>
#include <string.h>

#include "tools/lib/base/suggest.h"
#include "tools/pmemuctl/cli/command.h"

#define MAX_OPTIONS (48 + PMEMU_DEVICE_A_MAX)
/* getopt's code for a long option is this plus its index. */
#define LONG_CODE 256

struct parser {
	const struct command *command;
	const struct cli_option *options[MAX_OPTIONS];
	bool seen[MAX_OPTIONS];
	size_t count;
	struct option long_options[MAX_OPTIONS + 1];
	char letters[2 * MAX_OPTIONS + sizeof("+:")];
};

static void add_option(struct parser *parser, const struct cli_option *option)
{
	char *letters = strchr(parser->letters, '\0');

	assert(parser->count < MAX_OPTIONS);
	parser->long_options[parser->count] = (struct option){
		.name = option->name,
		.has_arg = option->optional ? optional_argument :
			   option->value    ? required_argument :
					      no_argument,
		.val = LONG_CODE + parser->count,
	};
	parser->options[parser->count++] = option;
	if (option->letter)
		sprintf(letters, "%c%s", option->letter,
			option->value ? ":" : "");
}

static void init_parser(struct parser *parser, const struct command *command)
{
	*parser = (struct parser){ .command = command };
	strcpy(parser->letters,
	       command->operands == OPERANDS_LAST ? "+:" : ":");
	for (size_t i = 0; command->options && command->options[i]; i++)
		add_option(parser, command->options[i]);
	add_option(parser, &option_help);
}

/* -1 for a code that is no option's. */
static int index_of(const struct parser *parser, int code)
{
	if (code >= LONG_CODE)
		return code - LONG_CODE;
	for (size_t i = 0; code && i < parser->count; i++)
		if (parser->options[i]->letter == code)
			return (int)i;
	return -1;
}

static int refuse_unknown(const struct parser *parser, const char *word,
			  struct pmemu_error *err)
{
	const char *names[MAX_OPTIONS], *guess;
	char name[64];

	word += strspn(word, "-");
	snprintf(name, sizeof(name), "%.*s", (int)strcspn(word, "="), word);
	for (size_t i = 0; i < parser->count; i++)
		names[i] = parser->options[i]->name;
	guess = pmemu_suggest(name, names, parser->count);
	pmemu_fail(err, EINVAL, "%s has no option '--%s'",
		   parser->command->name, name);
	return guess ? pmemu_error_append(err, "; did you mean --%s?", guess) :
		       -1;
}

/* Explains getopt's '?' or ':'. */
static int refuse(const struct parser *parser, const char *word,
		  struct pmemu_error *err)
{
	int index = index_of(parser, optopt);
	const struct cli_option *option;

	if (!optopt)
		return refuse_unknown(parser, word, err);
	if (index < 0)
		return pmemu_fail(
			err, EINVAL,
			"%s has no option '-%c'; long options start with two dashes",
			parser->command->name, optopt);
	option = parser->options[index];
	if (option->value)
		return pmemu_fail(err, EINVAL, "--%s needs a value: %s",
				  option->name, option->help);
	return pmemu_fail(err, EINVAL, "--%s takes no value", option->name);
}

static int take_value(const struct cli_option *option, struct arguments *args,
		      const char *value, struct pmemu_error *err)
{
	u64 count;

	if (option->apply)
		return option->apply(args, value, err);
	if (option->apply_field)
		return option->apply_field(args, option->attr, value, err);
	if (option->own_text) {
		*option->own_text = value;
		return 0;
	}
	if (pmemu_parse_count(value, option->least ?: 1,
			      option->most ?: UINT32_MAX, &count, err))
		return -1;
	*option->own_count = (u32)count;
	return 0;
}

static int apply(struct parser *parser, int index, struct arguments *args,
		 struct pmemu_error *err)
{
	const struct cli_option *option = parser->options[index];

	if (!option->apply && !option->value) {
		*(option->own_flag ?: (bool *)args + option->flag) = true;
		return 0;
	}
	if (parser->seen[index] && !option->repeatable)
		return pmemu_fail(err, EINVAL,
				  "--%s is given twice; give it once",
				  option->name);
	parser->seen[index] = true;
	if (take_value(option, args, optarg, err))
		return pmemu_error_prefix(err, "--%s: ", option->name);
	return 0;
}

static bool replaces_operands(const struct parser *parser, const char *word)
{
	for (size_t i = 0; !strncmp(word, "--", 2) && i < parser->count; i++) {
		const struct cli_option *option = parser->options[i];
		size_t length = strlen(option->name);

		if (option->replaces_operands &&
		    !strncmp(word + 2, option->name, length) &&
		    strchr("=", word[2 + length]))
			return true;
	}
	return false;
}

static void take_optional_value(const struct parser *parser, char **argv)
{
	if (optarg || !argv[optind] || *argv[optind] == '-')
		return;
	for (int i = 1; argv[i] && !optarg; i++)
		if ((i > optind && !strcmp(argv[i], "--")) ||
		    replaces_operands(parser, argv[i]))
			optarg = argv[optind++];
}

int parse_arguments(const struct command *command, int argc, char **argv,
		    struct arguments *args, struct pmemu_error *err)
{
	struct parser parser;
	int code;

	init_parser(&parser, command);
	*args = (struct arguments){ .words = argv };
	while ((code = getopt_long(argc, argv, parser.letters,
				   parser.long_options, NULL)) != -1) {
		int index = index_of(&parser, code);

		if (index < 0)
			return refuse(&parser, argv[optind - 1], err);
		if (parser.options[index]->optional)
			take_optional_value(&parser, argv);
		if (apply(&parser, index, args, err))
			return -1;
		if (args->help)
			return 0;
	}
	args->operands = &argv[optind];
	if (*args->operands && command->operands == OPERANDS_NONE)
		return pmemu_fail(err, EINVAL,
				  "%s takes only options, and '%s' is none",
				  command->name, *args->operands);
	return command->check ? command->check(args, err) : 0;
}

const char *command_word(const struct command *command)
{
	const char *space = strrchr(command->name, ' ');

	return space ? space + 1 : command->name;
}

void print_commands(const struct command *const *commands)
{
	puts("Commands:");
	for (; *commands; commands++)
		printf("  %-11s %s\n", command_word(*commands),
		       (*commands)->summary);
}

void print_command_help(const struct command *command)
{
	struct parser parser;

	init_parser(&parser, command);
	printf("Usage: pmemuctl %s %s\n\n%s.\n%s\n", command->name,
	       command->usage, command->summary, command->details ?: "");
	if (command->subcommands) {
		print_commands(command->subcommands);
		putchar('\n');
	}
	puts("Options:");
	for (size_t i = 0; i < parser.count; i++) {
		const struct cli_option *option = parser.options[i];
		char form[48];

		snprintf(form, sizeof(form),
			 option->optional ? "--%s [%s]" : "--%s %s",
			 option->name, option->value ?: "");
		if (option->letter)
			printf("  -%c, %-22s %s\n", option->letter, form,
			       option->help);
		else
			printf("      %-22s %s\n", form, option->help);
	}
}
