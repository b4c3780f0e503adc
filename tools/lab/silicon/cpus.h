/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LAB_SILICON_CPUS_H
#define LAB_SILICON_CPUS_H

#include "tools/lab/silicon/boxes.h"
#include "tools/lab/silicon/cores.h"
#include "tools/lab/silicon/quirks.h"

/**
 * struct lab_cpu - one model
 * @name: as in pmemu-lab's --cpu
 * @version: of Intel's architectural performance monitoring; 0 for AMD
 * @core: its cores
 * @uncore: or NULL
 * @small_core: on a hybrid part, that of the CPUs with odd numbers
 * @amd_v2: AMD's PerfMonV2, which has a global control
 * @pebs: the lab has PEBS for @core
 * @ibs: and AMD's op sampling, which has Zen 4's extensions where @amd_v2 is set
 */
struct lab_cpu {
	const char *name;
	u8 version;
	const struct lab_core *core;
	const struct lab_uncore *uncore;
	const struct lab_core *small_core;
	bool amd_v2, pebs, ibs;
};

/* The one being simulated, once lab_cpu_choose() has returned true. */
extern const struct lab_cpu *lab_model;

/* After lab_quirks_choose(). */
bool lab_cpu_choose(const char *name);
const struct lab_core *lab_core_of(unsigned int cpu);

static inline bool lab_is_amd(void)
{
	return !lab_model->version;
}

static inline bool lab_has_global_control(void)
{
	return !lab_is_amd() || lab_model->amd_v2;
}

#endif
