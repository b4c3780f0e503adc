// SPDX-License-Identifier: GPL-2.0
/*
 * The points of a sweep, their names and their commands. They are numbered as digits are:
 * the first parameter changes most slowly, then come the command and the memory.
 */
#include <stdlib.h>
#include <string.h>

#include "tools/pmemuctl/sweep/sweep.h"

/* A spreadsheet saves a figure as it shows it. */
#define BANDWIDTH_TOLERANCE 1e-5

struct bindings {
	struct sweep_binding items[PMEMU_MAX_PARAMETERS + 1];
};

static size_t nr_commands(const struct sweep *sweep)
{
	return sweep->options->nr_commands ?: 1;
}

int sweep_lay_out(struct sweep *sweep, struct pmemu_error *err)
{
	const struct sweep_options *options = sweep->options;

	if (sweep_lay_out_memories(sweep, err))
		return -1;
	sweep->nr_cases = nr_commands(sweep);
	for (size_t i = 0; i < options->nr_parameters; i++)
		sweep->nr_cases *= options->parameters[i].count;
	sweep->nr_points = sweep->nr_cases * sweep->nr_memories;
	sweep->points = calloc(sweep->nr_points, sizeof(*sweep->points));
	sweep->tallies = calloc(sweep->nr_points * (1 + options->nr_metrics),
				sizeof(*sweep->tallies));
	sweep->slots = calloc(sweep->nr_points * SWEEP_MAX_RUNS,
			      sizeof(*sweep->slots));
	sweep->rounds = calloc(sweep->nr_cases, sizeof(*sweep->rounds));
	if (!sweep->points || !sweep->tallies || !sweep->slots ||
	    !sweep->rounds)
		return pmemu_fail(err, ENOMEM, "out of memory");
	for (size_t i = 0; i < sweep->nr_cases; i++)
		sweep_extend_case(sweep, i, options->runs);
	return 0;
}

void sweep_free_points(struct sweep *sweep)
{
	for (size_t i = 0;
	     sweep->tallies &&
	     i < sweep->nr_points * (1 + sweep->options->nr_metrics);
	     i++)
		pmemu_tally_free(&sweep->tallies[i]);
	free(sweep->memories);
	free(sweep->points);
	free(sweep->tallies);
	free(sweep->slots);
	free(sweep->rounds);
}

static const struct sweep_command *command_of(const struct sweep *sweep,
					      size_t point)
{
	return &sweep->options->commands[sweep_case_of(sweep, point) %
					 nr_commands(sweep)];
}

const char *sweep_command_name(const struct sweep *sweep, size_t point)
{
	return command_of(sweep, point)->name;
}

static struct bindings bindings_of(const struct sweep *sweep, size_t point)
{
	size_t number = sweep_case_of(sweep, point) / nr_commands(sweep);
	struct bindings out = {};

	for (size_t i = sweep->options->nr_parameters; i--;) {
		const struct sweep_parameter *parameter =
			&sweep->options->parameters[i];

		out.items[i] = (struct sweep_binding){
			parameter->name,
			parameter->values[number % parameter->count]
		};
		number /= parameter->count;
	}
	return out;
}

struct sweep_label sweep_label(const struct sweep *sweep, size_t point)
{
	const struct bindings bindings = bindings_of(sweep, point);
	const char *name = sweep_command_name(sweep, point);
	struct pmemu_error start = {};
	struct sweep_label out;

	pmemu_error_append(&start, "%s%s", name, *name ? ", " : "");
	for (const struct sweep_binding *binding = bindings.items;
	     binding->name; binding++)
		pmemu_error_append(&start, "%s=%.80s, ", binding->name,
				   binding->value);
	snprintf(out.text, sizeof(out.text), "%.*s%s",
		 (int)(sizeof(out.text) - sizeof(sweep->memories->label)),
		 start.message, sweep_memory_of(sweep, point)->label);
	return out;
}

void sweep_put_point(json_t **json, const struct sweep *sweep, size_t point)
{
	const struct bindings bindings = bindings_of(sweep, point);
	json_t *parameters = json_object();

	for (const struct sweep_binding *binding = bindings.items;
	     binding->name; binding++)
		pmemu_json_put(&parameters, binding->name,
			       *binding->value ?
				       pmemu_json_text(binding->value) :
				       json_string(""));
	pmemu_json_put(json, "point",
		       pmemu_json_text(sweep_memory_of(sweep, point)->label));
	pmemu_json_put(json, "point_number", pmemu_json_number(1 + point));
	pmemu_json_put(json, "command_name",
		       pmemu_json_text(sweep_command_name(sweep, point)));
	pmemu_json_put(json, "parameters", parameters);
}

static bool is_on(const json_t *record, const struct sweep_memory *memory)
{
	if (strcmp(pmemu_result_text(record, "point"), memory->label))
		return false;
	pmemu_for_each_axis(attr) {
		double own = pmemu_figure_in_column(&memory->device, attr);

		if (fabs(pmemu_result_number(record,
					     pmemu_figure_column(attr).text) -
			 own) > (pmemu_figure_is_bandwidth(attr) ?
					 BANDWIDTH_TOLERANCE * own :
					 0))
			return false;
	}
	return true;
}

int sweep_find_point(const struct sweep *sweep, const json_t *record)
{
	const struct sweep_options *options = sweep->options;
	const json_t *values = json_object_get(record, "parameters");
	size_t number = 0, command = 0, memory = 0;

	for (size_t i = 0; i < options->nr_parameters; i++) {
		const struct sweep_parameter *parameter =
			&options->parameters[i];
		const char *value = pmemu_json_text_at(values, parameter->name);
		int index = value ? sweep_parameter_find(parameter, value) : -1;

		if (index < 0)
			return -1;
		number = number * parameter->count + index;
	}
	while (command < nr_commands(sweep) &&
	       strcmp(options->commands[command].name,
		      pmemu_result_text(record, "command_name")))
		command++;
	while (memory < sweep->nr_memories &&
	       !is_on(record, &sweep->memories[memory]))
		memory++;
	if (command == nr_commands(sweep) || memory == sweep->nr_memories)
		return -1;
	return (number * nr_commands(sweep) + command) * sweep->nr_memories +
	       memory;
}

char **sweep_words(const struct sweep *sweep, size_t point, const char *script)
{
	const struct bindings bindings = bindings_of(sweep, point);
	char *const shell[] = {
		"/bin/sh", "-c",
		(char *)(script ?: command_of(sweep, point)->script), NULL
	};
	char *const *forms = shell[2] ? shell : sweep->args->operands;
	char **words;
	size_t count = 0;

	while (forms[count])
		count++;
	words = calloc(count + 1, sizeof(*words));
	for (size_t i = 0; words && i < count; i++) {
		words[i] = (forms == shell ?
				    sweep_fill_script :
				    sweep_fill_word)(forms[i], bindings.items);
		if (!words[i]) {
			sweep_free_words(words);
			return NULL;
		}
	}
	return words;
}

void sweep_free_words(char **words)
{
	for (size_t i = 0; words && words[i]; i++)
		free(words[i]);
	free(words);
}
