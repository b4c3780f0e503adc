// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/sweep/parameter.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text.h"
#include "tools/lib/base/text_file.h"

#define DIGITS "0123456789"
#define NAME_LETTERS \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-" DIGITS
/* Whole numbers below this are printed in full. */
#define RANGE_MAX 1e15
/* So that 0..1:0.1 gets to its end. */
#define ROUNDING 1e-9

struct key {
	char text[40];
};

/* For a value that a spreadsheet takes as a number; else empty. No saved text has the tab. */
static struct key number_key(const char *text)
{
	struct key key = {};
	char *end;
	double number = strtod(text, &end);

	if (end != text && !*end)
		snprintf(key.text, sizeof(key.text), "\t%.15g", number);
	return key;
}

/* As the CSV gives it back. The caller frees *bytes. */
static const char *as_saved(const char *value, char **bytes)
{
	const char *text;

	*bytes = pmemu_text_escape(value);
	text = *bytes ? pmemu_trim(*bytes) : "";
	return text + (*text == '\'' && text[1] && strchr("=+-@", text[1]));
}

static int index_value(struct sweep_parameter *parameter, const char *value,
		       struct pmemu_error *err)
{
	char *bytes;
	const char *saved = as_saved(value, &bytes);
	const struct key key = number_key(saved);
	bool is_repeat = json_object_get(parameter->indices, saved);

	json_object_set_new(parameter->indices, saved,
			    json_integer(parameter->count));
	if (*key.text)
		json_object_set_new(
			parameter->indices, key.text,
			json_integer(
				json_object_get(parameter->indices, key.text) ?
					-1 :
					(int)parameter->count));
	free(bytes);
	return is_repeat ?
		       pmemu_fail(
			       err, EINVAL,
			       "'%s' is in the list twice; give it once, and --runs for repeats",
			       value) :
		       0;
}

static int add_value(struct sweep_parameter *parameter, const char *value,
		     struct pmemu_error *err)
{
	if (parameter->count == SWEEP_MAX_VALUES)
		return pmemu_fail(err, E2BIG,
				  "the list has over %d values; shorten it",
				  SWEEP_MAX_VALUES);
	if (index_value(parameter, value, err))
		return -1;
	parameter->values[parameter->count] = strdup(value);
	if (!parameter->values[parameter->count])
		return pmemu_fail(err, ENOMEM, "out of memory");
	parameter->count++;
	return 0;
}

/* Returns what follows it, or NULL if there is none. */
static const char *read_number(const char *text, double *number)
{
	const char *end = text + (*text == '-');

	if (!strspn(end, DIGITS))
		return NULL;
	end += strspn(end, DIGITS);
	if (*end == '.' && strspn(end + 1, DIGITS))
		end += 1 + strspn(end + 1, DIGITS);
	*number = strtod(strndupa(text, end - text), NULL);
	return end;
}

/* @stride is what follows the bounds. */
static int add_range(struct sweep_parameter *parameter, double from, double to,
		     const char *stride, struct pmemu_error *err)
{
	bool multiplies = *stride && stride[1] == 'x';
	const char *rest = stride;
	double step = 1;

	if (*stride)
		rest = read_number(stride + 1 + multiplies, &step);
	if (!rest || *rest)
		return pmemu_fail(
			err, EINVAL,
			"'%s' is no step; write it as in 0..100:25 or 1..16:x2",
			stride + 1);
	if (fabs(from) >= RANGE_MAX || fabs(to) >= RANGE_MAX || from > to ||
	    (multiplies ? from <= 0 || step <= 1 : step <= 0))
		return pmemu_fail(
			err, EINVAL,
			"a range must rise from its first number to its second, below 1e15; or list the values");
	for (int i = 0;; i++) {
		double value = multiplies ? from * pow(step, i) :
					    from + i * step;
		char text[32];

		if (value - to >
		    ROUNDING * (multiplies ? fmin(value, 1) : fmin(step, 1)))
			return 0;
		snprintf(text, sizeof(text), "%.15g",
			 !multiplies && fabs(value) < ROUNDING * step ? 0 :
									value);
		if (add_value(parameter, text, err))
			return -1;
	}
}

static int add_item(struct sweep_parameter *parameter, const char *item,
		    struct pmemu_error *err)
{
	double from, to;
	const char *rest = read_number(item, &from);

	rest = rest && !strncmp(rest, "..", 2) ? read_number(rest + 2, &to) :
						 NULL;
	if (!rest || (*rest && *rest != ':'))
		return add_value(parameter, item, err);
	return add_range(parameter, from, to, rest, err) ?
		       pmemu_error_prefix(err, "in '%s': ", item) :
		       0;
}

static int add_items(struct sweep_parameter *parameter, char *item,
		     struct pmemu_error *err)
{
	char *end = item;

	for (const char *c = parameter->list;; c++) {
		if (*c && *c != ',') {
			c += *c == '\\' && c[1] == ',';
			*end++ = *c;
			continue;
		}
		*end = '\0';
		end = item;
		if (add_item(parameter, item, err))
			return -1;
		if (!*c)
			return 0;
	}
}

int sweep_parameter_parse(const char *text, struct sweep_parameter *parameter,
			  struct pmemu_error *err)
{
	size_t length = strspn(text, NAME_LETTERS);
	char *item;
	int status;

	*parameter = (struct sweep_parameter){};
	if (!length || text[length] != '=' || !text[length + 1] ||
	    length > PMEMU_COLUMN_NAME_MAX || strchr("-" DIGITS, *text))
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not NAME=LIST, with a name of up to %d letters, digits, _ and -; write it as in threads=1,2,4",
			text, PMEMU_COLUMN_NAME_MAX);
	memcpy(parameter->name, text, length);
	parameter->list = text + length + 1;
	parameter->values = calloc(SWEEP_MAX_VALUES,
				   sizeof(*parameter->values));
	parameter->indices = json_object();
	item = strdup(parameter->list);
	status = item && parameter->values && parameter->indices ?
			 add_items(parameter, item, err) :
			 pmemu_fail(err, ENOMEM, "out of memory");
	free(item);
	return status;
}

void sweep_parameter_free(struct sweep_parameter *parameter)
{
	while (parameter->count)
		free(parameter->values[--parameter->count]);
	free(parameter->values);
	json_decref(parameter->indices);
}

int sweep_parameter_find(const struct sweep_parameter *parameter,
			 const char *saved)
{
	char *bytes;
	const char *text = as_saved(saved, &bytes);
	const struct key key = number_key(text);
	const json_t *index = json_object_get(parameter->indices, text);

	if (!index && *key.text)
		index = json_object_get(parameter->indices, key.text);
	free(bytes);
	return index ? json_integer_value(index) : -1;
}

static bool is_place_for(const char *text, const char *name)
{
	size_t length = strlen(name);

	return *text == '{' && !strncmp(text + 1, name, length) &&
	       text[1 + length] == '}';
}

bool sweep_has_place_for(const char *text, const char *name)
{
	while (*text && !is_place_for(text, name))
		text++;
	return *text;
}

struct form {
	const char *text;
	const struct sweep_binding *bindings;
};

static const struct sweep_binding *binding_at(
	const char *text, const struct sweep_binding *binding)
{
	while (binding->name && !is_place_for(text, binding->name))
		binding++;
	return binding->name ? binding : NULL;
}

static void put_word(FILE *out, const void *context)
{
	const struct form *form = context;

	for (const char *c = form->text; *c; c++) {
		const struct sweep_binding *binding =
			binding_at(c, form->bindings);

		if (binding) {
			fputs(binding->value, out);
			c += strlen(binding->name) + 1;
		} else {
			fputc(*c, out);
		}
	}
}

char *sweep_fill_word(const char *word, const struct sweep_binding *bindings)
{
	return pmemu_bytes_of(put_word, &(const struct form){ word, bindings });
}

#define VARIABLE "pmemu_value%td"
#define MAX_NESTING 32

/* What the shell is within: a quote, or ( for a command of its own. */
struct nesting {
	char open[MAX_NESTING];
	size_t depth;
};

static char innermost(const struct nesting *nesting)
{
	return nesting->depth ? nesting->open[nesting->depth - 1] : '(';
}

/* Returns how many bytes belong together. */
static size_t follow_quotes(struct nesting *nesting, const char *c)
{
	char within = innermost(nesting);
	bool substitutes = *c == '$' && c[1] == '(';

	if (nesting->depth && *c == (within == '(' ? ')' : within)) {
		nesting->depth--;
		return 1;
	}
	if (within == '\'')
		return 1;
	if (*c == '\\' && c[1] && c[1] != '{')
		return 2;
	if (nesting->depth < MAX_NESTING &&
	    (substitutes || *c == '`' || (within != '"' && strchr("'\"(", *c))))
		nesting->open[nesting->depth++] = c[substitutes];
	return 1 + substitutes;
}

static bool begins_comment(const char *script, const char *c)
{
	return *c == '#' && (c == script || strchr(" \t\n;", c[-1]));
}

static bool follows_variable(const char *script, const char *place)
{
	while (place > script &&
	       (isalnum((unsigned char)place[-1]) || place[-1] == '_'))
		place--;
	return place > script && place[-1] == '$';
}

/* Even a plain value could become an assignment, a descriptor or part of a name. */
static bool needs_variable(const char *script,
			   const struct sweep_binding *binding)
{
	for (const char *c = script; *c; c++)
		if (is_place_for(c, binding->name) &&
		    (!pmemu_is_plain_word(binding->value) ||
		     strchr(binding->value, '=') ||
		     strspn(c + strlen(binding->name) + 2, "<>") ||
		     follows_variable(script, c)))
			return true;
	return false;
}

/* A plain one needs no quotes, which arithmetic would refuse. */
static void put_variable(FILE *out, ptrdiff_t number, char within,
			 bool is_plain)
{
	const char *open = "\"", *close = "\"";

	if (within == '\'') {
		open = "'\"";
		close = "\"'";
	} else if (within == '"' || is_plain) {
		open = close = "";
	}
	fprintf(out, "%s${" VARIABLE "}%s", open, number, close);
}

/* In a variable, a value is never parsed, even where we mistake the quotes around it. */
static void put_script(FILE *out, const void *context)
{
	const struct form *form = context;
	const struct sweep_binding *binding;
	struct nesting nesting = {};
	u64 variables = 0;

	for (binding = form->bindings; binding->name; binding++) {
		if (!needs_variable(form->text, binding))
			continue;
		variables |= BIT(binding - form->bindings);
		fprintf(out, VARIABLE "=", binding - form->bindings);
		pmemu_print_quoted(out, binding->value);
		fputs("; ", out);
	}
	for (const char *c = form->text; *c;) {
		char within = innermost(&nesting);

		/* Whoever writes ${name} means the value too. */
		if (*c == '$' && within != '\'' &&
		    binding_at(c + 1, form->bindings))
			c++;
		binding = binding_at(c, form->bindings);
		if (!binding) {
			size_t length =
				within == '(' && begins_comment(form->text, c) ?
					strcspn(c, "\n") :
					follow_quotes(&nesting, c);

			fwrite(c, 1, length, out);
			c += length;
			continue;
		}
		c += strlen(binding->name) + 2;
		if (variables & BIT(binding - form->bindings))
			put_variable(out, binding - form->bindings, within,
				     pmemu_is_plain_word(binding->value));
		else
			fputs(binding->value, out);
	}
}

char *sweep_fill_script(const char *script,
			const struct sweep_binding *bindings)
{
	return pmemu_bytes_of(put_script,
			      &(const struct form){ script, bindings });
}
