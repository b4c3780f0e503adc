// SPDX-License-Identifier: GPL-2.0
/* Curves that are accepted make a device that the module would take. */
#include <stdlib.h>

#include "arch/curves.h"
#include "tests/fuzz/fuzz.h"
#include "tools/lib/curves/import.h"

void fuzz(char *text, size_t size __attribute__((unused)))
{
	struct pmemu_family *family = calloc(1, sizeof(*family));
	struct pmemu_curve_hints hints = {};
	struct pmemu_device device = {};
	struct pmemu_error err;

	require(family);
	if (!pmemu_family_read(family, text, "file", &hints, &err) &&
	    !pmemu_family_complete(family, &err) &&
	    !pmemu_family_to_device(family, &device, &err)) {
		require(pmemu_curves_are_valid(&device.curves));
		require(device.read_latency_ns &&
			device.read_latency_ns <= PMEMU_LATENCY_MAX_NS);
		require(device.read_kbps <= PMEMU_BANDWIDTH_MAX_KBPS);
		require(device.write_kbps <= PMEMU_BANDWIDTH_MAX_KBPS);
	}
	free(family);
}
