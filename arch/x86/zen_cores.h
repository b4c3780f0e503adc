/* SPDX-License-Identifier: GPL-2.0 */
/*
 * AMD's cores, for cpus.c. From Linux's pmu-events files amdzen2 to amdzen5.
 *
 * Demand fills are those of stores too, so a term for store stalls would charge them
 * twice. They leave out the lines that were prefetched into L2: the lines read are a
 * sum. A far fill is from any other node, of this socket or another.
 */
#ifndef PMEMU_ARCH_X86_ZEN_CORES_H
#define PMEMU_ARCH_X86_ZEN_CORES_H

#include "arch/x86/cores.h"

/* clang-format off */
/*
 * Given the names and unit masks of the demand fills from all memory and from far
 * memory, and the name of all prefetches. An operation that loads and stores is not
 * among the plain stores.
 */
#define ZEN(all, all_umask, far, far_umask, prefetches) \
	.sampling = PMEMU_SAMPLING_IBS, \
	SIGNAL(PREFETCHES) = EVENT(prefetches, 0x72, 0xff, 0, ANY), \
	SIGNAL(L3_MISSES) = EVENT(all, 0x43, all_umask, 0, ANY), \
	SIGNAL(FILLS) = EVENT(all, 0x43, all_umask, 0, ANY), \
	SIGNAL(REMOTE_LOADS) = EVENT(far, 0x43, far_umask, 0, ANY), \
	SIGNAL(FAR_FILLS) = EVENT(far, 0x43, far_umask, 0, ANY), \
	SIGNAL(STORES) = EVENT("ls_dispatch.store_dispatch+ls_dispatch.ld_st_dispatch", \
			       0x29, 0x06, 0, ANY)

/* Unit mask E0 is L1's prefetchers, whose lines the fills of L1 already count. */
#define L2_PREFETCHES EVENT("l2_pf_miss_l2_l3.l2_hwpf", 0x72, 0x1f, 0, ANY)

/* These cores count no stalls. It has hits in L3 too, and so is only a bound. */
#define L2_FILL_BUSY EVENT("l2_fill_pending.l2_fill_busy", 0x6d, 0x01, 0, ANY)

#define ZEN2_FAR "ls_refills_from_sys.ls_mabresp_rmt_dram"
#define ZEN2_ALL "ls_refills_from_sys.ls_mabresp_lcl_dram+" ZEN2_FAR

static const struct pmemu_core zen2 = {
	ZEN(ZEN2_ALL, 0x48, ZEN2_FAR, 0x40, "l2_pf_miss_l2_l3"),
	SIGNAL(L3_MISS_CYCLES) = L2_FILL_BUSY,
	SIGNAL(L3_HITS) = EVENT("ls_refills_from_sys.ls_mabresp_lcl_cache", 0x43, 0x02, 0, ANY),
	SIGNAL(READ_LINES) = EVENT(ZEN2_ALL, 0x43, 0x48, 0, ANY,
				   PLUS(EVENT("ls_hw_pf_dc_fill.ls_mabresp_lcl_dram+"
					      "ls_hw_pf_dc_fill.ls_mabresp_rmt_dram",
					      0x5a, 0x48, 0, ANY, PLUS(L2_PREFETCHES)))),
};

#define ZEN3_FAR "ls_dmnd_fills_from_sys.mem_io_remote"
#define ZEN3_ALL "ls_dmnd_fills_from_sys.mem_io_local+" ZEN3_FAR

static const struct pmemu_core zen3 = {
	ZEN(ZEN3_ALL, 0x48, ZEN3_FAR, 0x40, "l2_pf_miss_l2_l3"),
	SIGNAL(L3_MISS_CYCLES) = L2_FILL_BUSY,
	SIGNAL(L3_HITS) = EVENT("ls_dmnd_fills_from_sys.int_cache", 0x43, 0x02, 0, ANY),
	SIGNAL(READ_LINES) = EVENT("ls_any_fills_from_sys.mem_io_local+"
				   "ls_any_fills_from_sys.mem_io_remote",
				   0x44, 0x48, 0, ANY, PLUS(L2_PREFETCHES)),
};

#define ZEN4_EXPANDER "ls_dmnd_fills_from_sys.alternate_memories"
#define ZEN4_FAR "ls_dmnd_fills_from_sys.dram_io_far+" ZEN4_EXPANDER
#define ZEN4_ALL "ls_dmnd_fills_from_sys.dram_io_near+" ZEN4_FAR

/* Extension memory, such as CXL, is remote. Zen 5 has other names for two events. */
#define ZEN4(prefetches, store_stalls) \
	ZEN(ZEN4_ALL, 0xc8, ZEN4_FAR, 0xc0, prefetches), \
	SIGNAL(MEMORY_STALLS) = EVENT("ex_no_retire.load_not_complete", 0xd6, 0xa2, 0, ANY, \
				      PLUS(EVENT(store_stalls, 0xae, 0x04, 0, ANY))), \
	SIGNAL(L3_HITS) = EVENT("ls_dmnd_fills_from_sys.local_ccx", 0x43, 0x02, 0, ANY), \
	SIGNAL(EXPANDER_FILLS) = EVENT(ZEN4_EXPANDER, 0x43, 0x80, 0, ANY), \
	SIGNAL(READ_LINES) = EVENT("ls_any_fills_from_sys.dram_io_near+" \
				   "ls_any_fills_from_sys.dram_io_far+" \
				   "ls_any_fills_from_sys.alternate_memories", \
				   0x44, 0xc8, 0, ANY, PLUS(L2_PREFETCHES))

static const struct pmemu_core zen4 = {
	ZEN4("l2_pf_miss_l2_l3.all", "de_dis_dispatch_token_stalls1.store_queue_rsrc_stall"),
};

static const struct pmemu_core zen5 = {
	ZEN4("l2_pf_miss_l2_l3.l1_dc_l2_hwpf",
	     "de_dispatch_stall_cycle_dynamic_tokens_part1.store_queue_rsrc_stall"),
};
/* clang-format on */

#endif
