// SPDX-License-Identifier: GPL-2.0
/* A config file that loads prints as one that loads, and prints the same. */
#include "tools/lib/config/config.h"

#include <sanitizer/lsan_interface.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"

/* libconfig 1.5 loses the string at which it finds a syntax error. */
const char *__lsan_default_suppressions(void)
{
	return "leak:strbuf_append\nleak:libconfig_yylex\n";
}

static void ignore(const char *format __attribute__((unused)), ...)
{
}

/* NULL if it is refused. */
static char *load_and_print(const char *text, size_t size)
{
	int fd = memfd_create("pmemu.conf", 0);
	char path[32], *printed = NULL;
	struct pmemu_config config;
	struct pmemu_error err;

	require(write(fd, text, size) == (ssize_t)size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (!pmemu_config_load(path, ignore, &config, &err)) {
		FILE *out = open_memstream(&printed, &size);

		require(out);
		pmemu_config_print(out, &config);
		fclose(out);
		pmemu_config_free(&config);
	}
	close(fd);
	return printed;
}

void fuzz(char *text, size_t size)
{
	char *first = load_and_print(text, size), *second;

	if (!first)
		return;
	second = load_and_print(first, strlen(first));
	require(second && !strcmp(first, second));
	free(first);
	free(second);
}
