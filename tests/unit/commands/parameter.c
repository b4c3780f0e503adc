// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/sweep/parameter.h"

#include <stdlib.h>

#include "tests/unit/unit.h"

static struct sweep_parameter parameter;
static struct pmemu_error err;

static const struct {
	const char *text, *values;
} lists[] = {
	{ "n=4,1,2", "4|1|2|" },
	{ "n=1..3,8", "1|2|3|8|" },
	{ "n=1..20:x2", "1|2|4|8|16|" },
	{ "n=0..0.3:0.1", "0|0.1|0.2|0.3|" },
	{ "n=-0.3..0.1:0.1", "-0.3|-0.2|-0.1|0|0.1|" },
	{ "n=1000000..100000000000:x1000", "1000000|1000000000|" },
	{ "n=,-O2", "|-O2|" },
	{ "n=a\\,b,c\\d", "a,b|c\\d|" },
	{ "n=../x,1..,1.2..3.4.5,a=b,01,1", "../x|1..|1.2..3.4.5|a=b|01|1|" },
};

TEST_ROWS(list_keeps_its_order_and_text, lists)
{
	struct pmemu_error all = {};

	ck_assert(!sweep_parameter_parse(lists[_i].text, &parameter, &err));
	for (size_t i = 0; i < parameter.count; i++) {
		pmemu_error_append(&all, "%s|", parameter.values[i]);
		ck_assert_int_eq(sweep_parameter_find(&parameter,
						      parameter.values[i]),
				 i);
	}
	ck_assert_str_eq(all.message, lists[_i].values);
	sweep_parameter_free(&parameter);
}

static const struct {
	const char *text, *complaint;
} bad_lists[] = {
	{ "threads", "NAME=LIST" },   { "=1", "NAME=LIST" },
	{ "n=", "NAME=LIST" },	      { "a b=1", "NAME=LIST" },
	{ "2=1", "NAME=LIST" },	      { "n=1,2,1", "twice" },
	{ "n=1..3,2", "twice" },      { "n=4..1", "must rise" },
	{ "n=0..8:x2", "must rise" }, { "n=1..8:0", "must rise" },
	{ "n=1..8:two", "no step" },  { "n=1..99999999999", "over 10000" },
};

TEST_ROWS(bad_list_is_refused, bad_lists)
{
	ck_assert(sweep_parameter_parse(bad_lists[_i].text, &parameter, &err));
	assert_contains(err.message, bad_lists[_i].complaint);
	sweep_parameter_free(&parameter);
}

TEST(value_is_found_as_a_spreadsheet_saved_it)
{
	ck_assert(!sweep_parameter_parse("n=0.50,1e3,07,007, x", &parameter,
					 &err));
	ck_assert_int_eq(sweep_parameter_find(&parameter, "0.5"), 0);
	ck_assert_int_eq(sweep_parameter_find(&parameter, "1000"), 1);
	ck_assert_int_eq(sweep_parameter_find(&parameter, "7"), -1);
	ck_assert_int_eq(sweep_parameter_find(&parameter, "x"), 4);
	sweep_parameter_free(&parameter);
}

TEST(only_declared_names_are_filled_and_only_once)
{
	const struct sweep_binding bindings[] = { { "a", "{b}" },
						  { "b", "x y" },
						  {} };
	char *word = sweep_fill_word("{a}{b}{c}{}{{b}}{b", bindings);

	ck_assert_str_eq(word, "{b}x y{c}{}{x y}{b");
	free(word);
}

static const char *const scripts[] = {
	"printf [%s] {v}",
	"printf [%s] \"{v}\"",
	"printf [%s] '{v}'",
	"printf [%s] ${v}",
	"printf [%s] {v}>&1",
	"printf [%s] $unset_name{v}",
	"# it's\nprintf [%s] {v}",
	"printf [%s] \"$(printf %s {v})\"",
	"printf [%s] \"$(printf %s \"{v}\")\"",
	": \\' \"'\" '\"' $((1 + (2))); (printf [%s] {v})",
};
static const char *const values[] = {
	"plain",       "",	     "a  b",
	"*",	       "it's \"x\"", "$(echo no) `echo no` $HOME \\",
	"; exit 3\n#", "2",	     "A=1"
};

TEST_ROWS(shell_takes_a_value_as_one_word_of_text, scripts)
{
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		const struct sweep_binding bindings[] = { { "v", values[i] },
							  {} };
		char *script = sweep_fill_script(scripts[_i], bindings),
		     got[100] = "", wanted[100];
		FILE *out = popen(script, "r");

		ck_assert_uint_gt(fread(got, 1, sizeof(got) - 1, out), 0);
		ck_assert_int_eq(pclose(out), 0);
		snprintf(wanted, sizeof(wanted), "[%s]", values[i]);
		ck_assert_str_eq(got, wanted);
		free(script);
	}
}
