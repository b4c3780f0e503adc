/* SPDX-License-Identifier: GPL-2.0 */
/* Small loops that each use memory in one way. They need no module. */
#ifndef PMEMU_FIT_KERNELS_H
#define PMEMU_FIT_KERNELS_H

#include "tools/lib/calibration/chase.h"

#define PMEMU_NR_KERNELS 17

/* Kernels of one family are too alike to test each other's fit. */
enum pmemu_family {
	PMEMU_FAMILY_CHASES,
	PMEMU_FAMILY_READS,
	PMEMU_FAMILY_WRITES,
	PMEMU_FAMILY_COPIES,
	PMEMU_FAMILY_STRIDES,
	PMEMU_FAMILY_CONTROL,
	PMEMU_NR_FAMILIES
};

struct pmemu_kernel {
	const char *name;
	enum pmemu_family family;
	/* The chases at once, or the multiplications for each line. */
	unsigned int size;
};

extern const struct pmemu_kernel pmemu_kernels[PMEMU_NR_KERNELS];

/* The memory of a chase, whose links the kernels leave as they are. */
#define PMEMU_KERNEL_BYTES PMEMU_CHASE_LEAST_SIZE
#define PMEMU_KERNEL_CHASES 8

struct pmemu_arena {
	struct pmemu_chase chase;
	/* Evenly spaced around its cycle. */
	void *starts[PMEMU_KERNEL_CHASES];
};

/* pmemu_chase_destroy() frees it. */
int pmemu_arena_create(struct pmemu_arena *arena, u32 node,
		       struct pmemu_error *err);

/* Call it, uncounted, before each run. No kernel but the control then hits a cache. */
void pmemu_kernel_prime(const struct pmemu_kernel *kernel,
			struct pmemu_arena *arena);

/* It takes at most a few milliseconds on DRAM. */
void pmemu_kernel_run(const struct pmemu_kernel *kernel,
		      struct pmemu_arena *arena);

#endif
