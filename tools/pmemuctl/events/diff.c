// SPDX-License-Identifier: GPL-2.0
/* What a release of the event files changes for one CPU. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text.h"
#include "tools/lib/events/directory.h"
#include "tools/lib/events/item.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/events/entry_report.h"
#include "tools/pmemuctl/events/events.h"

enum change {
	ADDED,
	REMOVED,
	REENCODED,
	DEPRECATED,
	/* Its counters, scale or formula. */
	CHANGED,
	NR_CHANGES,
};

static const struct {
	const char *key, *word;
} changes[NR_CHANGES] = {
	[ADDED] = { "added", "added" },
	[REMOVED] = { "removed", "removed" },
	[REENCODED] = { "reencoded", "re-encoded" },
	[DEPRECATED] = { "deprecated", "deprecated" },
	[CHANGED] = { "changed", "changed" },
};

struct diff {
	const struct pmemu_entry_list *old, *new;
	/* By old entry: the new one that it has become, or NULL. */
	const struct pmemu_entry **partners;
	/* By new entry: it is an old one's partner. */
	bool *taken;
	bool json;
	json_t *lists[NR_CHANGES];
	size_t counts[NR_CHANGES];
};

static bool same_text(const char *a, const char *b)
{
	return !strcmp(a ?: "", b ?: "");
}

static bool same_cores(const struct pmemu_hw_event *a,
		       const struct pmemu_hw_event *b)
{
	return a->core_type == b->core_type &&
	       (!a->core_type || !strcmp(a->pmu, b->pmu));
}

static bool same_encoding(const struct pmemu_entry *a,
			  const struct pmemu_entry *b)
{
	return a->is_metric == b->is_metric &&
	       pmemu_hw_event_same(&a->event, &b->event);
}

static bool same_use(const struct pmemu_entry *a, const struct pmemu_entry *b)
{
	return a->event.counters == b->event.counters &&
	       a->event.counters_smt_off == b->event.counters_smt_off &&
	       a->event.taken_alone == b->event.taken_alone &&
	       same_text(a->formula, b->formula) &&
	       same_text(a->scale_unit, b->scale_unit);
}

/* Both lists are in the order of their names. */
static void pair(struct diff *diff, bool only_equals)
{
	const struct pmemu_entry *new = diff->new->entries;
	size_t first = 0;

	for (size_t i = 0; i < diff->old->count; i++) {
		const struct pmemu_entry *old = &diff->old->entries[i];

		for (size_t j = first;
		     !diff->partners[i] && j < diff->new->count; j++) {
			int order = pmemu_name_compare(new[j].event.name,
						       old->event.name);

			if (order > 0)
				break;
			first += order < 0;
			if (order < 0 || diff->taken[j] ||
			    !same_cores(&old->event, &new[j].event) ||
			    (only_equals && !same_encoding(old, &new[j])))
				continue;
			diff->partners[i] = &new[j];
			diff->taken[j] = true;
		}
	}
}

static void print_side(const char *side, const struct pmemu_entry *entry)
{
	pmemu_print_line(stdout, "    %s %s", side,
			 pmemu_entry_summary(entry).text);
}

/* old is NULL unless the entry is to be compared with it. */
static void report(struct diff *diff, enum change change,
		   const struct pmemu_entry *entry,
		   const struct pmemu_entry *old)
{
	char selector[PMEMU_SELECTOR_SIZE];
	json_t *item;

	diff->counts[change]++;
	if (diff->json) {
		item = pmemu_entry_json(entry);
		if (old)
			pmemu_json_put(&item, "old", pmemu_entry_json(old));
		pmemu_json_append(&diff->lists[change], item);
		return;
	}
	pmemu_entry_selector(entry, selector);
	pmemu_print_line(stdout, "%-10s  %s", changes[change].word, selector);
	if (old) {
		print_side("old", old);
		print_side("new", entry);
	}
}

static void compare(struct diff *diff)
{
	pair(diff, true);
	pair(diff, false);
	for (size_t i = 0; i < diff->new->count; i++)
		if (!diff->taken[i])
			report(diff, ADDED, &diff->new->entries[i], NULL);
	for (size_t i = 0; i < diff->old->count; i++) {
		const struct pmemu_entry *old = &diff->old->entries[i];
		const struct pmemu_entry *new = diff->partners[i];

		if (!new)
			report(diff, REMOVED, old, NULL);
		else if (!same_encoding(old, new))
			report(diff, REENCODED, new, old);
		else if (!same_use(old, new))
			report(diff, CHANGED, new, old);
		if (new &&new->deprecated && !old->deprecated)
			report(diff, DEPRECATED, new, NULL);
	}
}

static int print_diff(struct diff *diff, struct pmemu_error *err)
{
	json_t *all = diff->json ? json_object() : NULL;

	for (int i = 0; diff->json && i < NR_CHANGES; i++)
		diff->lists[i] = json_array();
	compare(diff);
	for (int i = 0; i < NR_CHANGES; i++) {
		if (diff->json)
			pmemu_json_put(&all, changes[i].key, diff->lists[i]);
		else
			printf("%zu %s%s", diff->counts[i], changes[i].word,
			       i + 1 < NR_CHANGES ? ", " : ".\n");
	}
	return diff->json ? print_json(stdout, all, err) : EXIT_SUCCESS;
}

static int diff_lists(const struct pmemu_entry_list *old,
		      const struct pmemu_entry_list *new, bool json,
		      struct pmemu_error *err)
{
	struct diff diff = {
		.old = old,
		.new = new,
		.partners = calloc(old->count, sizeof(*diff.partners)),
		.taken = calloc(new->count, sizeof(*diff.taken)),
		.json = json,
	};
	int status = diff.partners && diff.taken ?
			     print_diff(&diff, err) :
			     pmemu_fail(err, ENOMEM, "out of memory");

	free(diff.partners);
	free(diff.taken);
	return status;
}

/* Pairing tries each variant of a name against each. */
static int check_variants(const struct pmemu_entry_list *list, const char *dir,
			  struct pmemu_error *err)
{
	for (size_t i = PMEMU_MAX_VARIANTS; i < list->count; i++) {
		const char *name = list->entries[i].event.name;

		if (!pmemu_name_compare(
			    name,
			    list->entries[i - PMEMU_MAX_VARIANTS].event.name))
			return pmemu_fail(err, E2BIG,
					  "%s: %s has more than %d variants",
					  dir, name, PMEMU_MAX_VARIANTS);
	}
	return 0;
}

static struct pmemu_catalog *open_release(const char *cpu, const char *dir,
					  struct pmemu_error *err)
{
	struct pmemu_catalog *catalog = pmemu_catalog_open(cpu, dir, err);

	if (!catalog)
		return NULL;
	if (!catalog->from_files.count)
		pmemu_fail(
			err, ENOENT,
			"%s has no event files for %s; name the CPU to compare with --cpu",
			dir, catalog->key.text);
	if (!catalog->from_files.count ||
	    check_variants(catalog->list, dir, err)) {
		pmemu_catalog_close(catalog);
		return NULL;
	}
	if (*catalog->note)
		complain("note: %s", catalog->note);
	return catalog;
}

static int diff_releases(const struct arguments *args, struct pmemu_error *err)
{
	char *const *dirs = args->operands;
	const char *cpu = args->cpu				     ?:
				  pmemu_event_dir_guess_cpu(dirs[0]) ?:
				  pmemu_event_dir_guess_cpu(dirs[1]);
	struct pmemu_catalog *old = open_release(cpu, dirs[0], err);
	struct pmemu_catalog *new = old ? open_release(cpu, dirs[1], err) :
					  NULL;
	int status = new ? diff_lists(old->list, new->list, args->json, err) :
			   -1;

	pmemu_catalog_close(old);
	pmemu_catalog_close(new);
	return status;
}

static int check(const struct arguments *args, struct pmemu_error *err)
{
	return require_operands(
		args, 2, 2, "two directories of event files, the older first",
		err);
}

static const struct cli_option *const options[] = { &option_cpu_key,
						    &option_json, NULL };

const struct command events_diff_command = {
	.name = "events diff",
	.summary = "Show what a release of the event files changes",
	.usage = "[OPTION...] OLD_DIR NEW_DIR",
	.options = options,
	.operands = OPERANDS_ANYWHERE,
	.check = check,
	.run_offline = diff_releases,
};
