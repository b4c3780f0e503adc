// SPDX-License-Identifier: GPL-2.0
/* unit-tests [--tap]. CK_RUN_SUITE=units runs tests/unit/lib/units.c alone. */
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/unit/unit.h"

/* Only to end a hang: no test depends on how fast the machine is. */
#define TIMEOUT_S 120

static SRunner *runner;
static char scratch[] = P_tmpdir "/pmemu-unit-XXXXXX";

static TCase *add_suite(const char *file)
{
	const char *base = basename(file);
	/* Check keeps the pointer. */
	const char *name = strndup(base, strcspn(base, "."));
	Suite *suite = suite_create(name);
	TCase *tests = tcase_create(name);

	tcase_set_timeout(tests, TIMEOUT_S);
	suite_add_tcase(suite, tests);
	if (!runner)
		runner = srunner_create(NULL);
	srunner_add_suite(runner, suite);
	return tests;
}

/* The constructors of one file run one after another. */
void unit_register(const char *file, const TTest *test, int nr_rows)
{
	static const char *last_file = "";
	static TCase *tests;

	if (strcmp(file, last_file))
		tests = add_suite(file);
	last_file = file;
	tcase_add_loop_test(tests, test, 0, nr_rows);
}

/* Each test is a process of its own, so path starts out empty. */
const char *unit_directory(void)
{
	static char path[sizeof(scratch) + sizeof("/XXXXXX")];

	if (!*path) {
		sprintf(path, "%s/XXXXXX", scratch);
		ck_assert_ptr_nonnull(mkdtemp(path));
	}
	return path;
}

static int remove_entry(const char *path, const struct stat *status, int type,
			struct FTW *walk)
{
	(void)status;
	(void)type;
	(void)walk;
	return remove(path);
}

int main(int argc, char **argv)
{
	bool tap = argc == 2 && !strcmp(argv[1], "--tap");

	if (argc > 1 && !tap) {
		fprintf(stderr, "Usage: [CK_RUN_SUITE=NAME] %s [--tap]\n",
			argv[0]);
		return 2;
	}
	if (!mkdtemp(scratch)) {
		perror(scratch);
		return EXIT_FAILURE;
	}
	if (tap)
		srunner_set_tap(runner, "-");
	srunner_set_fork_status(runner, CK_FORK);
	srunner_run_all(runner, tap ? CK_SILENT : CK_ENV);
	nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	return srunner_ntests_failed(runner) || !srunner_ntests_run(runner);
}
