// SPDX-License-Identifier: GPL-2.0
#include <err.h>

#include "tools/lab/labctl/labctl.h"
#include "tools/lab/panel.h"
#include "tools/lib/base/units.h"

uint64_t parse_latency_ns(const char *text)
{
	struct pmemu_error error;
	uint64_t ps;

	if (pmemu_parse_time(text, &ps, &error))
		errx(EXIT_LAB, "latency: %s", error.message);
	if (ps < LAB_DRAM_NS * 1000ULL || ps > LAB_MAX_LATENCY_NS * 1000ULL)
		errx(EXIT_LAB, "the lab's latency is %dns to %dus, not %s",
		     LAB_DRAM_NS, LAB_MAX_LATENCY_NS / 1000, text);
	return (ps + 500) / 1000;
}

uint64_t parse_in_range(const char *what, const char *text, uint64_t min,
			uint64_t max)
{
	struct pmemu_error error;
	uint64_t number;

	if (pmemu_parse_count(text, min, max, &number, &error))
		errx(EXIT_LAB, "%s: %s", what, error.message);
	return number;
}
