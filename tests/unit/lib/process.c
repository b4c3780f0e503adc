// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/unit/unit.h"
#include "tools/lib/sys/process.h"

TEST(name_cannot_pass_for_other_fields)
{
	struct pmemu_process process;
	struct pmemu_error err;

	prctl(PR_SET_NAME, ") Z 1\nTgid: 1");
	ck_assert_int_eq(pmemu_process_inspect(getpid(), &process, &err), 0);
	ck_assert_uint_eq(process.uid, geteuid());
}

TEST(zombie_and_missing_pid_are_refused)
{
	struct pmemu_process process;
	struct pmemu_error err;
	pid_t child = fork();
	siginfo_t info;

	if (!child)
		_exit(0);
	ck_assert_int_eq(waitid(P_PID, child, &info, WEXITED | WNOWAIT), 0);
	ck_assert_int_eq(pmemu_process_inspect(child, &process, &err), -1);
	assert_contains(err.message, "has exited");
	ck_assert_int_eq(pmemu_process_inspect(INT32_MAX, &process, &err), -1);
	ck_assert_int_eq(err.code, ESRCH);
}
