// SPDX-License-Identifier: GPL-2.0
/* A time or a bandwidth that is read prints as nearly itself. */
#include <sys/param.h>

#include "tests/fuzz/fuzz.h"
#include "tools/lib/base/units.h"

static void round_trip(const char *text,
		       int (*parse)(const char *text, uint64_t *value,
				    struct pmemu_error *err),
		       struct pmemu_quantity (*format)(uint64_t value))
{
	struct pmemu_error err;
	uint64_t value, again;

	/* The very largest round up to more than can be read. */
	if (parse(text, &value, &err) || value > UINT64_MAX / 2)
		return;
	require(!parse(format(value).text, &again, &err));
	require(MAX(value, again) - MIN(value, again) <= value / 1000);
}

void fuzz(char *text, size_t size __attribute__((unused)))
{
	struct pmemu_error err;
	uint64_t value;

	round_trip(text, pmemu_parse_time, pmemu_format_ps);
	round_trip(text, pmemu_parse_bandwidth, pmemu_format_bandwidth);
	if (!pmemu_parse_hundredths(text, &value, &err))
		require(value <= (UINT32_MAX + 1ULL) * 100);
	if (!pmemu_parse_count(text, 3, 70000, &value, &err))
		require(value >= 3 && value <= 70000);
}
