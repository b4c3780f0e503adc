// SPDX-License-Identifier: GPL-2.0
#include "tests/bench/inline_loops.h"

void persist_bare(const struct way *way, char *start, const char *end)
{
	persist_records(way, start, end);
}
