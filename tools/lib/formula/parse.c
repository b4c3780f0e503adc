// SPDX-License-Identifier: GPL-2.0
/* The grammar is that of perf's util/expr.y. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/formula/formula.h"

struct formula_parser {
	const char *text;
	const char *at;
	int nesting;
	struct pmemu_error *err;
};

/* From the loosest to the tightest. */
static const char *const operators[] = { "|", "^", "&", "<>", "+-", "*/%" };

static const struct {
	const char *name;
	int op;
	int nr_args;
} functions[] = {
	{ "min", PMEMU_FORMULA_MIN, 2 },
	{ "max", PMEMU_FORMULA_MAX, 2 },
	{ "d_ratio", PMEMU_FORMULA_RATIO, 2 },
	{ "source_count", PMEMU_FORMULA_SOURCE_COUNT, 1 },
	{ "has_event", PMEMU_FORMULA_HAS_EVENT, 1 },
};

static struct pmemu_formula *conditional(struct formula_parser *parser);

static char peek(struct formula_parser *parser)
{
	while (isspace((u8)*parser->at))
		parser->at++;
	return *parser->at;
}

static bool in_name(char c)
{
	return isalnum((u8)c) || (c && strchr("_.:@#\\", c));
}

static bool take(struct formula_parser *parser, const char *token)
{
	size_t length = strlen(token);

	if (peek(parser) != *token || strncmp(parser->at, token, length) ||
	    (in_name(*token) && in_name(parser->at[length])))
		return false;
	parser->at += length;
	return true;
}

/* Frees what was parsed so far, and returns NULL. */
static struct pmemu_formula *refuse(struct formula_parser *parser,
				    const char *wanted,
				    struct pmemu_formula *so_far)
{
	pmemu_formula_free(so_far);
	pmemu_fail(
		parser->err, EINVAL,
		"the formula needs %s at character %td, where it has '%.24s'",
		wanted, parser->at - parser->text + 1, parser->at);
	return NULL;
}

/* Gives node one more argument. Either may be NULL after a failure. */
static struct pmemu_formula *attach(struct pmemu_formula *node,
				    struct pmemu_formula *arg)
{
	size_t i = 0;

	if (!node || !arg) {
		pmemu_formula_free(node);
		pmemu_formula_free(arg);
		return NULL;
	}
	while (node->arg[i])
		i++;
	node->arg[i] = arg;
	return node;
}

static struct pmemu_formula *number(struct formula_parser *parser)
{
	char *end;
	double value = strtod(parser->at, &end);
	struct pmemu_formula *node;

	if (end == parser->at || in_name(*end))
		return refuse(parser, "a number", NULL);
	parser->at = end;
	node = pmemu_formula_new(PMEMU_FORMULA_NUMBER, NULL, NULL, parser->err);
	if (node)
		node->number = value;
	return node;
}

/* '@' stands for '/', and '\' takes the next character as it is. */
static struct pmemu_formula *name(struct formula_parser *parser)
{
	struct pmemu_formula *node;
	char text[512];
	size_t length = 0;

	for (; in_name(*parser->at); parser->at++) {
		if (length == sizeof(text) - 1)
			return refuse(parser, "the end of a name", NULL);
		if (*parser->at == '\\' && parser->at[1])
			parser->at++;
		text[length++] = *parser->at == '@' ? '/' : *parser->at;
	}
	if (!length)
		return refuse(parser, "a name or a number", NULL);
	node = pmemu_formula_new(PMEMU_FORMULA_NAME, NULL, NULL, parser->err);
	if (node && !(node->name = strndup(text, length))) {
		pmemu_fail(parser->err, ENOMEM, "out of memory");
		return attach(node, NULL);
	}
	return node;
}

static struct pmemu_formula *call(struct formula_parser *parser, int op,
				  int nr_args)
{
	struct pmemu_formula *node = pmemu_formula_new(op, NULL, NULL,
						       parser->err);

	for (int i = 0; node && i < nr_args; i++) {
		if (!take(parser, i ? "," : "("))
			return refuse(parser, i ? "','" : "'('", node);
		node = attach(node, conditional(parser));
	}
	return !node || take(parser, ")") ? node : refuse(parser, "')'", node);
}

static struct pmemu_formula *operand(struct formula_parser *parser)
{
	struct pmemu_formula *node;

	if (take(parser, "(")) {
		node = conditional(parser);
		return !node || take(parser, ")") ? node :
						    refuse(parser, "')'", node);
	}
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		if (take(parser, functions[i].name))
			return call(parser, functions[i].op,
				    functions[i].nr_args);
	return isdigit((u8)*parser->at) || *parser->at == '.' ? number(parser) :
								name(parser);
}

static struct pmemu_formula *signed_operand(struct formula_parser *parser)
{
	struct pmemu_formula *zero, *node;
	bool negative = false;

	while (take(parser, "-"))
		negative = !negative;
	if (!negative)
		return operand(parser);
	zero = pmemu_formula_new(PMEMU_FORMULA_NUMBER, NULL, NULL, parser->err);
	node = zero ? pmemu_formula_new('-', zero, NULL, parser->err) : NULL;
	return attach(node, operand(parser));
}

static struct pmemu_formula *binary(struct formula_parser *parser, size_t level)
{
	struct pmemu_formula *node;

	if (level == ARRAY_SIZE(operators))
		return signed_operand(parser);
	node = binary(parser, level + 1);
	while (node && peek(parser) && strchr(operators[level], *parser->at)) {
		node = pmemu_formula_new(*parser->at++, node, NULL,
					 parser->err);
		node = attach(node, binary(parser, level + 1));
	}
	return node;
}

static struct pmemu_formula *branches(struct formula_parser *parser)
{
	struct pmemu_formula *node = binary(parser, 0);

	if (!node || !take(parser, "if"))
		return node;
	node = pmemu_formula_new(PMEMU_FORMULA_IF, node, NULL, parser->err);
	node = attach(node, binary(parser, 0));
	if (!node)
		return NULL;
	if (!take(parser, "else"))
		return refuse(parser, "'else'", node);
	return attach(node, conditional(parser));
}

static struct pmemu_formula *conditional(struct formula_parser *parser)
{
	struct pmemu_formula *node;

	if (parser->nesting > PMEMU_FORMULA_MAX_NESTING) {
		pmemu_fail(parser->err, E2BIG,
			   "the formula is nested more than %d deep",
			   PMEMU_FORMULA_MAX_NESTING);
		return NULL;
	}
	parser->nesting++;
	node = branches(parser);
	parser->nesting--;
	return node;
}

struct pmemu_formula *pmemu_formula_parse(const char *text,
					  struct pmemu_error *err)
{
	struct formula_parser parser = { .text = text, .at = text, .err = err };
	struct pmemu_formula *formula;

	if (strlen(text) > PMEMU_FORMULA_MAX_LENGTH) {
		pmemu_fail(err, E2BIG,
			   "the formula is longer than %d characters",
			   PMEMU_FORMULA_MAX_LENGTH);
		return NULL;
	}
	formula = conditional(&parser);
	if (formula && peek(&parser))
		return refuse(&parser, "an operator", formula);
	return formula;
}
