// SPDX-License-Identifier: GPL-2.0
/* The events command, and its list. */
#include "tools/pmemuctl/events/events.h"

#include <errno.h>
#include <stdlib.h>

#include "tools/lib/events/directory.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/events/entry_report.h"

static bool wants_metrics;

static int apply_cpu_key(struct arguments *args, const char *value,
			 struct pmemu_error *err)
{
	struct pmemu_cpu_key key;

	args->cpu = value;
	return pmemu_cpu_key_parse(value, &key, err);
}

const struct cli_option option_cpu_key = {
	.name = "cpu",
	.value = "ID",
	.help = "another CPU than this, such as " PMEMU_EXAMPLE_CPU,
	.apply = apply_cpu_key,
};

static int apply_events_dir(struct arguments *args, const char *value,
			    struct pmemu_error *err)
{
	args->events_dir = value;
	return *value ? 0 : pmemu_fail(err, EINVAL, "give a directory");
}

const struct cli_option option_events_dir = {
	.name = "events-dir",
	.value = "DIR",
	.help = "the event files; else the config's, or " PMEMU_EVENTS_DIR,
	.apply = apply_events_dir,
};

struct pmemu_catalog *open_catalog(const struct arguments *args,
				   struct pmemu_error *err)
{
	const char *cpu = args->cpu;

	if (!cpu && args->events_dir)
		cpu = pmemu_event_dir_guess_cpu(args->events_dir);
	return pmemu_catalog_open(cpu, args->events_dir, err);
}

int require_operands(const struct arguments *args, size_t least, size_t most,
		     const char *what, struct pmemu_error *err)
{
	size_t count = 0;

	while (args->operands[count])
		count++;
	if (count < least || count > most)
		return pmemu_fail(err, EINVAL, "give %s", what);
	return 0;
}

static int refuse_pattern(const struct pmemu_catalog *catalog,
			  const char *pattern, size_t nr_others,
			  struct pmemu_error *err)
{
	pmemu_fail(err, ENOENT, "no %s of %s matches '%s'",
		   wants_metrics ? "metric" : "event", catalog->key.text,
		   pattern);
	if (!nr_others)
		return -1;
	return pmemu_error_append(err, "; try %s --metrics",
				  wants_metrics ? "without" : "with");
}

static bool has_metrics(const struct pmemu_entry_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->entries[i].is_metric)
			return true;
	return false;
}

static int print_list(const struct pmemu_catalog *catalog, const char *pattern,
		      bool json, struct pmemu_error *err)
{
	json_t *array = json ? json_array() : NULL;
	size_t count = 0, nr_others = 0;

	for (size_t i = 0; i < catalog->list->count; i++) {
		const struct pmemu_entry *entry = &catalog->list->entries[i];

		if (!pmemu_name_matches(entry->event.name, pattern ?: ""))
			continue;
		if (entry->is_metric != wants_metrics) {
			nr_others++;
			continue;
		}
		count++;
		if (json)
			pmemu_json_append(&array, pmemu_entry_json(entry));
		else
			pmemu_entry_print_line(stdout, entry);
	}
	if (json && print_json(stdout, array, err))
		return -1;
	if (*catalog->note)
		complain("note: %s", catalog->note);
	if (!count && pattern)
		return refuse_pattern(catalog, pattern, nr_others, err);
	return EXIT_SUCCESS;
}

static int list(const struct arguments *args, struct pmemu_error *err)
{
	struct pmemu_catalog *catalog = open_catalog(args, err);
	int status;

	if (!catalog)
		return -1;
	if (wants_metrics && !has_metrics(catalog->list))
		status = pmemu_fail(
			err, ENOENT,
			"there are no metrics of %s in perf's form; give --events-dir Intel's whole tree, which has them in directories such as SKX/metrics/perf, or Linux's tools/perf/pmu-events%s%s",
			catalog->key.text, *catalog->note ? ": " : "",
			catalog->note);
	else
		status = print_list(catalog, args->operands[0], args->json,
				    err);
	pmemu_catalog_close(catalog);
	return status;
}

static int check(const struct arguments *args, struct pmemu_error *err)
{
	return require_operands(args, 0, 1,
				"one PATTERN at most, in quotes if it has a *",
				err);
}

static const struct cli_option option_metrics = {
	.name = "metrics",
	.help = "list the metrics instead",
	.own_flag = &wants_metrics,
};

static const struct cli_option *const options[] = {
	&option_cpu_key,
	&option_events_dir,
	&option_metrics,
	&option_json,
	NULL,
};

static const struct command list_command = {
	.name = "events list",
	.summary = "List the events, or those with PATTERN in their name",
	.usage = "[OPTION...] [PATTERN]",
	.details = "PATTERN matches in any case, and may hold * and ?.\n",
	.options = options,
	.operands = OPERANDS_ANYWHERE,
	.check = check,
	.run_offline = list,
};

static const struct command *const subcommands[] = {
	&list_command,
	&events_show_command,
	&events_decode_command,
	&events_diff_command,
	NULL,
};

const struct command events_command = {
	.name = "events",
	.summary = "Look up a CPU's events by name or by register value",
	.usage = "COMMAND [OPTION...]",
	.details = "It needs neither the module nor root.\n",
	.subcommands = subcommands,
};
