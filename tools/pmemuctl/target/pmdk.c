// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/target/pmdk.h"

#include <stdlib.h>

#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/target/preload.h"

static bool wanted;

const struct cli_option option_pmdk = {
	.name = "pmdk",
	.help = "charge the persists of libpmem, libpmem2 and libpmemobj",
	.own_flag = &wanted,
};

int pmdk_prepare(const struct pmemu_device *device, struct pmemu_error *err)
{
	char directory[PATH_MAX];

	if (!wanted)
		return 0;
	if (preload_find(PMDK_SHIM, directory, err) ||
	    preload_add(directory, PMDK_SHIM, err))
		return pmemu_error_prefix(err, "--pmdk: ");
	if (setenv("PMEM_IS_PMEM_FORCE", "1", 1) ||
	    setenv("PMEM2_FORCE_GRANULARITY", "CACHE_LINE", 0))
		return pmemu_fail(err, ENOMEM, "out of memory");
	if (!device->flush_latency_ns && !device->write_kbps)
		complain(
			"warning: persists are counted but cost nothing; give --flush-latency, --write-bandwidth, or a --device that has them");
	return 0;
}

void pmdk_conclude(const struct pmemu_target_info *target)
{
	if (wanted && !target->accounts.flushed_lines)
		complain(
			"warning: --pmdk saw no persist. It sees only calls into a shared libpmem or libpmem2: not a static or set-user-ID program, or one that clears LD_PRELOAD. An inline CLWB needs pmemu-inline; see libpmemu(3)");
}
