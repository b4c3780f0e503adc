// SPDX-License-Identifier: GPL-2.0
/* A limit on file sizes fails a write halfway, or kills the writer there. */
#include "tools/lib/base/replace.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/unit/unit.h"
#include "tools/lib/base/text_file.h"

#define DRAFT "file" PMEMU_DRAFT_SUFFIX

static struct pmemu_error err;

static int replace(const char *text)
{
	const struct pmemu_rights rights = { 0644, -1, -1 };

	return pmemu_replace_file("file", text, strlen(text), &rights, &err);
}

static void assert_holds(const char *wanted)
{
	char *text = pmemu_text_file_read("file", 64, &err);

	ck_assert_pstr_eq(text, wanted);
	free(text);
}

/* Returns the wait status of a writer whose exit status is its error. */
static int replace_halfway(sighandler_t at_limit)
{
	int status;

	ck_assert_int_eq(chdir(unit_directory()), 0);
	ck_assert_int_eq(replace("old"), 0);
	if (!fork()) {
		signal(SIGXFSZ, at_limit);
		setrlimit(RLIMIT_CORE, &(struct rlimit){});
		setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 4, 4 });
		/* Under `make coverage`, _exit() writes files of its own. */
		_Exit(replace("new and longer") ? err.code : 0);
	}
	ck_assert_int_gt(wait(&status), 0);
	return status;
}

TEST(failed_write_leaves_the_old_file_alone)
{
	int status = replace_halfway(SIG_IGN);

	ck_assert(WIFEXITED(status) && WEXITSTATUS(status) == EFBIG);
	assert_holds("old");
	ck_assert_int_eq(access(DRAFT, F_OK), -1);
}

TEST(killed_writer_hinders_nobody)
{
	int status = replace_halfway(SIG_DFL);

	ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ);
	assert_holds("old");
	ck_assert_int_eq(access(DRAFT, F_OK), 0);
	ck_assert_int_eq(replace("new"), 0);
	assert_holds("new");
	ck_assert_int_eq(access(DRAFT, F_OK), -1);
}

TEST(mode_does_not_depend_on_the_umask)
{
	struct stat status;

	ck_assert_int_eq(chdir(unit_directory()), 0);
	umask(077);
	ck_assert_int_eq(replace(""), 0);
	ck_assert_int_eq(stat("file", &status), 0);
	ck_assert_uint_eq(status.st_mode & 0777, 0644);
}
