// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "tests/unit/unit.h"
#include "tools/lib/netlink/advice.h"

TEST_LOOP(every_reason_gets_one_fix, PMEMU_NR_REASONS - 1)
{
	const char *line = pmemu_reason_line(_i + 1);
	struct pmemu_error err;

	pmemu_fail_for(&err, _i + 1);
	ck_assert_int_gt(err.code, 0);
	assert_contains(err.message, "; ");
	ck_assert_ptr_eq(strchr(err.message, ';'), strrchr(err.message, ';'));
	ck_assert_msg(!strstr(line, "pmemuctl") && !strstr(line, "status"),
		      "the module names a client's command: %s", line);
}

TEST(further_reasons_are_named)
{
	struct pmemu_refusal why = {};
	struct pmemu_error err = { .code = ERANGE };

	ck_assert_int_eq(pmemu_refuse(&why, PMEMU_REASON_LATENCY_RANGE),
			 -ERANGE);
	ck_assert_int_eq(pmemu_refuse(&why, PMEMU_REASON_NO_NODE), -ERANGE);
	pmemu_refuse(&why, PMEMU_REASON_NO_NODE);
	pmemu_word_refusal(&err, &why);
	ck_assert_str_eq(
		err.message,
		"the latency is above the limit; give 100us at most (also: there is no such node with memory)");
}

TEST(a_newer_modules_message_stays)
{
	const struct pmemu_refusal why = { { 255 }, 1 };
	struct pmemu_error err = { .code = EBUSY, .message = "its own words" };

	pmemu_word_refusal(&err, &why);
	ck_assert_str_eq(err.message, "its own words");
}

TEST(the_first_reasons_are_kept)
{
	struct pmemu_refusal why = {};

	for (int reason = 1; reason < PMEMU_NR_REASONS; reason++)
		pmemu_refuse(&why, reason);
	ck_assert_uint_eq(why.nr_reasons, PMEMU_REASONS_MAX);
	ck_assert_uint_eq(why.reasons[PMEMU_REASONS_MAX - 1],
			  PMEMU_REASONS_MAX);
}
