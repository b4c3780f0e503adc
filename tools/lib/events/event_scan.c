// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/event_scan.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define ONE_VALUE \
	(JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES)

struct scanner {
	struct pmemu_entry_list *list;
	const char *path;
	const char *text;
	const char *at;
	/* A copy of text, in which strings are cut out. */
	char *copy;
	pmemu_scan_visitor *visit;
	void *context;
	struct pmemu_scanned object;
	struct pmemu_error *err;
};

static int refuse(const struct scanner *scanner)
{
	json_error_t fault;
	json_t *root = json_loads(scanner->text, JSON_REJECT_DUPLICATES,
				  &fault);

	if (!root)
		return pmemu_fail(
			scanner->err, EINVAL,
			"%s:%d:%d: not valid JSON: %s; mend the file or fetch it again",
			scanner->path, fault.line, fault.column, fault.text);
	json_decref(root);
	return pmemu_fail(
		scanner->err, EINVAL,
		"%s is no event file: it should be an array, or an object with the array \"Events\"",
		scanner->path);
}

static char peek(struct scanner *scanner)
{
	const char *at = scanner->at;

	while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
		at++;
	scanner->at = at;
	return *at;
}

static bool take(struct scanner *scanner, char token)
{
	if (peek(scanner) != token)
		return false;
	scanner->at++;
	return true;
}

/* NULL unless a string of printable ASCII with no escape comes next. */
static char *take_plain_string(struct scanner *scanner)
{
	const char *start, *end;

	if (!take(scanner, '"'))
		return NULL;
	start = scanner->at;
	for (end = start; *end != '"'; end++)
		if (*end < ' ' || *end > '~' || *end == '\\')
			return NULL;
	scanner->at = end + 1;
	scanner->copy[end - scanner->text] = '\0';
	return scanner->copy + (start - scanner->text);
}

static bool take_plain_object(struct scanner *scanner)
{
	struct pmemu_scanned *object = &scanner->object;

	object->count = 0;
	if (!take(scanner, '{'))
		return false;
	do {
		const char *key = take_plain_string(scanner);
		char *value = key && take(scanner, ':') ?
				      take_plain_string(scanner) :
				      NULL;

		if (!value || object->count == PMEMU_MAX_MEMBERS)
			return false;
		object->members[object->count].key = key;
		object->members[object->count++].value = value;
	} while (take(scanner, ','));
	return take(scanner, '}');
}

static json_t *take_value(struct scanner *scanner)
{
	json_error_t end;
	json_t *value = json_loads(scanner->at, ONE_VALUE, &end);

	if (value)
		scanner->at += end.position;
	return value;
}

static char *keep_as_text(struct pmemu_entry_list *list, const json_t *value)
{
	char *dump, *text;

	if (json_is_string(value))
		return pmemu_entries_keep(list, json_string_value(value));
	if (json_is_boolean(value))
		return pmemu_entries_keep(list,
					  json_is_true(value) ? "1" : "0");
	dump = json_dumps(value, JSON_ENCODE_ANY);
	text = dump ? pmemu_entries_keep(list, dump) : NULL;
	free(dump);
	return text;
}

static int visit_tree(struct scanner *scanner, json_t *tree)
{
	struct pmemu_scanned *object = &scanner->object;
	const char *key;
	json_t *value;

	if (!json_is_object(tree) || json_object_size(tree) > PMEMU_MAX_MEMBERS)
		return pmemu_fail(
			scanner->err, EINVAL,
			"%s: entry %zu should be an object of %d fields at most",
			scanner->path, object->number, PMEMU_MAX_MEMBERS);
	object->count = 0;
	json_object_foreach(tree, key, value) {
		object->members[object->count].key = key;
		object->members[object->count].value =
			keep_as_text(scanner->list, value);
		if (!object->members[object->count++].value)
			return pmemu_fail(scanner->err, ENOMEM,
					  "out of memory");
	}
	return scanner->visit(scanner->context, object, scanner->err);
}

static int scan_element(struct scanner *scanner)
{
	json_t *tree;
	int status;

	scanner->object.number++;
	scanner->object.source = scanner->at;
	if (take_plain_object(scanner))
		return scanner->visit(scanner->context, &scanner->object,
				      scanner->err);
	scanner->at = scanner->object.source;
	tree = take_value(scanner);
	status = tree ? visit_tree(scanner, tree) : refuse(scanner);
	json_decref(tree);
	return status;
}

static int scan_array(struct scanner *scanner)
{
	if (!take(scanner, '['))
		return refuse(scanner);
	if (take(scanner, ']'))
		return 0;
	do {
		if (scan_element(scanner))
			return -1;
	} while (take(scanner, ','));
	return take(scanner, ']') ? 0 : refuse(scanner);
}

static int scan_member(struct scanner *scanner)
{
	json_t *value = take_value(scanner);
	const char *key = json_string_value(value);
	bool is_events = key && !strcasecmp(key, "Events");
	bool valid = key && take(scanner, ':');

	json_decref(value);
	if (!valid || (is_events && scanner->object.has_header))
		return refuse(scanner);
	if (is_events) {
		scanner->object.has_header = true;
		return scan_array(scanner);
	}
	value = take_value(scanner);
	valid = value;
	json_decref(value);
	return valid ? 0 : refuse(scanner);
}

static int scan_root(struct scanner *scanner)
{
	if (!take(scanner, '{'))
		return scan_array(scanner);
	do {
		if (scan_member(scanner))
			return -1;
	} while (take(scanner, ','));
	return take(scanner, '}') && scanner->object.has_header ?
		       0 :
		       refuse(scanner);
}

int pmemu_event_scan(struct pmemu_entry_list *list, const char *text,
		     const char *path, pmemu_scan_visitor *visit, void *context,
		     struct pmemu_error *err)
{
	struct scanner scanner = {
		.list = list,
		.path = path,
		.text = pmemu_entries_keep(list, text),
		.copy = pmemu_entries_keep(list, text),
		.visit = visit,
		.context = context,
		.err = err,
	};

	if (!scanner.text || !scanner.copy)
		return pmemu_fail(err, ENOMEM, "out of memory");
	scanner.at = scanner.text;
	if (scan_root(&scanner))
		return -1;
	return peek(&scanner) ? refuse(&scanner) : 0;
}
