/* SPDX-License-Identifier: GPL-2.0 */
/* Which machine this is: for reports, and to notice a stale calibration. */
#ifndef PMEMU_SYS_IDENTITY_H
#define PMEMU_SYS_IDENTITY_H

#include "arch/x86/cpu.h"

struct pmemu_hardware {
	/* As perf names CPUs: "GenuineIntel-6-55-4". */
	char cpu_key[48];
	char brand[64];
	/* Of the last-level cache; 0 if the kernel does not tell. */
	u32 cache_kib;
	u32 nodes;
	u32 memory_mib;
	/* A keyed hash of /etc/machine-id; empty if there is none. */
	char machine_id[33];
};

struct pmemu_identity {
	struct pmemu_hardware hardware;
	char host[65];
	char kernel[65];
};

void pmemu_identity_read(struct pmemu_identity *identity);

/* "GenuineIntel" or "AuthenticAMD"; NULL for any other. */
const char *pmemu_vendor_name(enum pmemu_vendor vendor);

/* From a cpu_key: a decimal family, then the model and any stepping in hex. */
bool pmemu_cpu_id_parse(const char *key, struct pmemu_cpu_id *id);

/* NULL for the same machine, else what differs, such as "the CPU". */
const char *pmemu_hardware_difference(const struct pmemu_hardware *a,
				      const struct pmemu_hardware *b);

/* The NUMA node of a CPU; 0 on a kernel without NUMA. */
u32 pmemu_node_of_cpu(int cpu);

#endif
