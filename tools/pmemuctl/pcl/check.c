// SPDX-License-Identifier: GPL-2.0
/* Gives a verdict on each line of a data.pcl, and a file that works. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/base/json.h"
#include "tools/lib/base/text.h"
#include "tools/pmemuctl/cli/outlet.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/events/events.h"
#include "tools/pmemuctl/pcl/pcl.h"

#define DEFAULT_FILE "data.pcl"

static const char *corrected_path;

struct review {
	const struct pmemu_pcl_set *set;
	struct pmemu_pcl_file file;
	struct pmemu_pcl_finding findings[PMEMU_PCL_MAX_LINES];
	int corrected[PMEMU_PCL_MAX_EVENTS];
	size_t nr_corrected;
	size_t nr_wrong;
};

struct reason {
	char text[320];
};

static bool is_short(const struct review *review, size_t i)
{
	return review->file.lines[i].kind == PMEMU_PCL_COUNT &&
	       review->file.nr_ids < review->file.nr_wanted;
}

static void sum_up(struct review *review)
{
	for (size_t i = 0; i < review->file.nr_lines; i++) {
		struct pmemu_pcl_finding *finding = &review->findings[i];

		if (is_short(review, i))
			finding->verdict = PMEMU_PCL_UNREADABLE;
		review->nr_wrong += finding->verdict != PMEMU_PCL_OK;
		for (size_t j = 0; j < finding->nr_ids; j++)
			review->corrected[review->nr_corrected++] =
				finding->ids[j];
	}
}

static void add(struct reason *reason, const char *text)
{
	size_t length = strlen(reason->text);

	if (text)
		snprintf(reason->text + length, sizeof(reason->text) - length,
			 "%s%.160s", length ? "; " : "", text);
}

static struct reason explain_id(const struct review *review, size_t i)
{
	const struct pmemu_pcl_finding *finding = &review->findings[i];
	int id = review->file.lines[i].value, parts[2];
	const struct pmemu_pcl_mapping *mapping = pcl_mapping(review->set, id);
	struct reason reason = {};

	if (finding->verdict == PMEMU_PCL_UNKNOWN) {
		add(&reason, "PCL's ids run from 0 to 60");
	} else if (finding->verdict == PMEMU_PCL_UNSUPPORTED) {
		add(&reason, "this CPU has no event for it");
	} else if (finding->verdict == PMEMU_PCL_NO_COUNTER) {
		add(&reason, "it does not fit beside the lines before it");
	} else if (finding->verdict == PMEMU_PCL_RATE) {
		if (pmemu_pcl_rate_parts(id, parts) == 2)
			sprintf(reason.text,
				"MITgcm refuses it; count %d and %d instead",
				parts[0], parts[1]);
		else
			sprintf(reason.text,
				"MITgcm refuses it; count %d instead",
				parts[0]);
	} else if (finding->repeated) {
		add(&reason, "it repeats an earlier line");
	} else if (mapping && mapping->caveat) {
		snprintf(reason.text, sizeof(reason.text), "approximate: %s",
			 mapping->caveat);
	}
	return reason;
}

static struct reason explain(const struct review *review, size_t i)
{
	const struct pmemu_pcl_line *line = &review->file.lines[i];
	const struct pmemu_pcl_file *file = &review->file;
	struct reason reason = {}, rest = {};

	add(&reason, line->fault);
	add(&reason, line->remark);
	if (line->kind == PMEMU_PCL_ID)
		rest = explain_id(review, i);
	else if (is_short(review, i))
		sprintf(rest.text, "it asks for %zu ids, and the file has %zu",
			file->nr_wanted, file->nr_ids);
	else if (line->kind == PMEMU_PCL_COUNT && file->unread_line)
		sprintf(rest.text, "the ids from line %zu on are not read",
			file->unread_line);
	add(&reason, *rest.text ? rest.text : NULL);
	return reason;
}

static const char *name_of(const struct pmemu_pcl_line *line)
{
	return line->kind == PMEMU_PCL_ID ? pmemu_pcl_name(line->value) : NULL;
}

static void print_corrected(FILE *out, const struct review *review)
{
	fprintf(out, "%zu\n", review->nr_corrected);
	for (size_t i = 0; i < review->nr_corrected; i++)
		fprintf(out, "%d\n", review->corrected[i]);
}

static void print_review(const struct review *review)
{
	for (size_t i = 0; i < review->file.nr_lines; i++) {
		const struct pmemu_pcl_line *line = &review->file.lines[i];
		const struct reason reason = explain(review, i);
		char what[64];

		if (name_of(line))
			snprintf(what, sizeof(what), "%d %s", line->value,
				 name_of(line));
		else if (line->kind == PMEMU_PCL_COUNT)
			snprintf(what, sizeof(what), "count %d", line->value);
		else
			snprintf(what, sizeof(what), "%s", line->word);
		pmemu_print_line(stdout, "line %zu: %-26s %s%s%s%s",
				 line->number, what,
				 pcl_verdict_name(review->findings[i].verdict),
				 *reason.text ? " (" : "", reason.text,
				 *reason.text ? ")" : "");
	}
	if (!review->nr_wrong) {
		print_pcl_use(review->set);
		return;
	}
	printf("\n%zu %s wrong for %s with %u general counters. A corrected file:\n",
	       review->nr_wrong,
	       review->nr_wrong == 1 ? "line is" : "lines are",
	       review->set->catalog->key.text, review->set->nr_counters);
	print_corrected(stdout, review);
}

static json_t *line_json(const struct review *review, size_t i)
{
	const struct pmemu_pcl_line *line = &review->file.lines[i];
	bool is_id = line->kind == PMEMU_PCL_ID && line->value >= 0;
	const struct pmemu_pcl_mapping *mapping =
		is_id ? pcl_mapping(review->set, line->value) : NULL;

	return json_pack("{sI so so ss? ss sb ss}", "line",
			 (json_int_t)line->number, "text",
			 pmemu_json_text(line->word), "id",
			 is_id ? json_integer(line->value) : json_null(),
			 "name", name_of(line), "verdict",
			 pcl_verdict_name(review->findings[i].verdict),
			 "approximate", mapping && mapping->caveat, "reason",
			 explain(review, i).text);
}

static json_t *review_json(const struct review *review)
{
	const struct pmemu_pcl_set *set = review->set;
	json_t *lines = json_array(), *ids = json_array();

	for (size_t i = 0; i < review->file.nr_lines; i++)
		pmemu_json_append(&lines, line_json(review, i));
	for (size_t i = 0; i < review->nr_corrected; i++)
		pmemu_json_append(&ids, json_integer(review->corrected[i]));
	return json_pack("{ss sb so so si si si}", "cpu",
			 set->catalog->key.text, "ok", !review->nr_wrong,
			 "lines", lines, "corrected", ids, "general_counters",
			 (int)set->nr_counters, "general_counters_used",
			 (int)set->nr_events, "fixed_counters_used",
			 __builtin_popcount(set->fixed));
}

static int save(const struct review *review, const char *path,
		struct pmemu_error *err)
{
	struct outlet outlet;
	FILE *draft;
	int status;

	if (outlet_open(&outlet, path, STDOUT_FILENO, err))
		return -1;
	draft = outlet_draft(&outlet, err);
	if (draft)
		print_corrected(draft, review);
	status = draft ? outlet_send(&outlet, err) : -1;
	outlet_close(&outlet);
	return status;
}

static int review_file(const struct arguments *args, struct pmemu_pcl_set *set,
		       struct pmemu_error *err)
{
	struct review review = { .set = set };

	if (pmemu_pcl_read(args->operands[0] ?: DEFAULT_FILE, &review.file,
			   err) ||
	    pmemu_pcl_check(&review.file, set, review.findings, err))
		return -1;
	sum_up(&review);
	if (corrected_path && save(&review, corrected_path, err))
		return -1;
	if (!args->json)
		print_review(&review);
	else if (print_json(stdout, review_json(&review), err))
		return -1;
	return review.nr_wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int check_file(const struct arguments *args, struct pmemu_error *err)
{
	return with_pcl_set(args, review_file, err);
}

static int check(const struct arguments *args, struct pmemu_error *err)
{
	return require_operands(args, 0, 1, "one FILE at most", err);
}

static const struct cli_option option_corrected = {
	.name = "output",
	.letter = 'o',
	.value = "FILE",
	.help = "write the corrected file there too",
	.own_text = &corrected_path,
};

static const struct cli_option *const options[] = {
	&option_cpu_key,   &option_counters, &option_events_dir,
	&option_corrected, &option_json,     NULL,
};

const struct command pcl_check_command = {
	.name = "pcl check",
	.summary = "Tell which lines of a data.pcl are wrong, and correct them",
	.usage = "[OPTION...] [FILE]",
	.details = "FILE is ./" DEFAULT_FILE
		   " by default. The status is 1 if a line is wrong.\n",
	.options = options,
	.operands = OPERANDS_ANYWHERE,
	.check = check,
	.run_offline = check_file,
};
