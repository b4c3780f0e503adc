// SPDX-License-Identifier: GPL-2.0
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/events/countable.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *text = calloc(size + 1, 1);

	require(text);
	fuzz(memcpy(text, data, size), size);
	free(text);
	return 0;
}

void fuzz_require(bool holds, const char *condition, int line)
{
	if (holds)
		return;
	fprintf(stderr, "ERROR: line %d requires %s\n", line, condition);
	abort();
}

const struct pmemu_catalog *fuzz_catalog(void)
{
	static struct pmemu_catalog *catalog;
	struct pmemu_error err;

	if (!catalog)
		catalog = pmemu_catalog_builtin(PMEMU_EXAMPLE_CPU, &err);
	require(catalog);
	return catalog;
}

void fuzz_count(const struct pmemu_catalog *catalog, const char *item)
{
	const double counts[PMEMU_COUNTABLE_MAX_EVENTS] = { 12, 0, 1e19, 1 };
	struct pmemu_error err = {};
	struct pmemu_countable *countable = pmemu_countable_new(catalog, item,
								&err);

	require(countable || *err.message);
	if (!countable)
		return;
	require(!isinf(pmemu_countable_value(
		countable,
		&(struct pmemu_event_counts){ counts, NULL, 2, 5000 })));
	pmemu_countable_free(countable);
}
