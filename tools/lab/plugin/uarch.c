// SPDX-License-Identifier: GPL-2.0
/* Documentation/internals/lab-cores.md has each figure's source. */
#include "tools/lab/plugin/uarch.h"

#include <string.h>

#include "types.h"

/* clang-format off */
static const struct uarch
/*		window, store buffer, fill buffers, L2 queue, prefetch distance */
ivy_bridge =	{ 168, 36, 10, 16, 20 },
haswell =	{ 192, 42, 10, 16, 20 },
skylake =	{ 224, 56, 10, 32, 20 },
sunny_cove =	{ 352, 72, 12, 32, 20 },
golden_cove =	{ 512, 114, 16, 48, 20 },
redwood_cove =	{ 512, 114, 16, 64, 20 },
gracemont =	{ 256, 50, 16, 32, 12 },
zen3 =		{ 256, 64, 24, 64, 24 },
zen4 =		{ 320, 64, 24, 64, 32 },
zen5 =		{ 448, 104, 124, 64, 32 };
/* clang-format on */

static const struct {
	const char *name;
	/* Of the even CPUs, and if it differs of the odd ones. */
	const struct uarch *even, *odd;
} cpus[] = {
	{ .name = "ivb", .even = &ivy_bridge },
	{ .name = "hsx", .even = &haswell },
	{ .name = "skx", .even = &skylake },
	{ .name = "clx", .even = &skylake },
	{ .name = "icx", .even = &sunny_cove },
	{ .name = "spr", .even = &golden_cove },
	{ .name = "gnr", .even = &redwood_cove },
	{ .name = "adl", .even = &golden_cove, .odd = &gracemont },
	{ .name = "zen3", .even = &zen3 },
	{ .name = "zen4", .even = &zen4 },
	{ .name = "zen5", .even = &zen5 },
};

const struct uarch *uarch_of(const char *name, unsigned int cpu)
{
	for (size_t i = 0; i < ARRAY_SIZE(cpus); i++)
		if (!strcmp(cpus[i].name, name))
			return cpu % 2 && cpus[i].odd ? cpus[i].odd :
							cpus[i].even;
	return NULL;
}
