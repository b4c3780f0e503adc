// SPDX-License-Identifier: GPL-2.0
/*
 * From Linux's pmu-events files amdzen2 to amdzen5. No event counts load stalls.
 * Demand fills are those of stores too, so store stalls would charge them twice.
 * They leave out the lines that were prefetched into L2: the lines read are a sum.
 * A far fill is from any other node, of this socket or another.
 */
#include "arch/x86/cores.h"

/* An operation that loads and stores is not among the plain stores. */
#define STORES                              \
	EVENT("ls_dispatch.store_dispatch+" \
	      "ls_dispatch.ld_st_dispatch", \
	      0x29, 0x06, 0, ANY)

/* Unit mask E0 is L1's prefetchers, whose lines the fills of L1 already count. */
static const struct pmemu_event l2_prefetches = {
	EVENT("l2_pf_miss_l2_l3.l2_hwpf", 0x72, 0x1f, 0, ANY),
};

#define ZEN2_FILLS                                       \
	EVENT("ls_refills_from_sys.ls_mabresp_lcl_dram+" \
	      "ls_refills_from_sys.ls_mabresp_rmt_dram", \
	      0x43, 0x48, 0, ANY)
#define ZEN2_FAR_FILLS \
	EVENT("ls_refills_from_sys.ls_mabresp_rmt_dram", 0x43, 0x40, 0, ANY)

static const struct pmemu_event zen2_prefetches = {
	EVENT("ls_hw_pf_dc_fill.ls_mabresp_lcl_dram+"
	      "ls_hw_pf_dc_fill.ls_mabresp_rmt_dram",
	      0x5a, 0x48, 0, ANY),
	.plus = &l2_prefetches,
};

static const struct pmemu_core zen2 = {
	.events = {
		[PMEMU_SIGNAL_L3_HITS] = {
			EVENT("ls_refills_from_sys.ls_mabresp_lcl_cache",
			      0x43, 0x02, 0, ANY),
		},
		[PMEMU_SIGNAL_L3_MISSES] = { ZEN2_FILLS },
		[PMEMU_SIGNAL_FILLS] = { ZEN2_FILLS },
		[PMEMU_SIGNAL_REMOTE_LOADS] = { ZEN2_FAR_FILLS },
		[PMEMU_SIGNAL_FAR_FILLS] = { ZEN2_FAR_FILLS },
		[PMEMU_SIGNAL_STORES] = { STORES },
		[PMEMU_SIGNAL_READ_LINES] = {
			ZEN2_FILLS,
			.plus = &zen2_prefetches,
		},
	},
};

#define ZEN3_FILLS                                    \
	EVENT("ls_dmnd_fills_from_sys.mem_io_local+"  \
	      "ls_dmnd_fills_from_sys.mem_io_remote", \
	      0x43, 0x48, 0, ANY)
#define ZEN3_FAR_FILLS \
	EVENT("ls_dmnd_fills_from_sys.mem_io_remote", 0x43, 0x40, 0, ANY)

static const struct pmemu_core zen3 = {
	.events = {
		[PMEMU_SIGNAL_L3_HITS] = {
			EVENT("ls_dmnd_fills_from_sys.int_cache",
			      0x43, 0x02, 0, ANY),
		},
		[PMEMU_SIGNAL_L3_MISSES] = { ZEN3_FILLS },
		[PMEMU_SIGNAL_FILLS] = { ZEN3_FILLS },
		[PMEMU_SIGNAL_REMOTE_LOADS] = { ZEN3_FAR_FILLS },
		[PMEMU_SIGNAL_FAR_FILLS] = { ZEN3_FAR_FILLS },
		[PMEMU_SIGNAL_STORES] = { STORES },
		[PMEMU_SIGNAL_READ_LINES] = {
			EVENT("ls_any_fills_from_sys.mem_io_local+"
			      "ls_any_fills_from_sys.mem_io_remote",
			      0x44, 0x48, 0, ANY),
			.plus = &l2_prefetches,
		},
	},
};

#define ZEN4_FILLS                                         \
	EVENT("ls_dmnd_fills_from_sys.dram_io_near+"       \
	      "ls_dmnd_fills_from_sys.dram_io_far+"        \
	      "ls_dmnd_fills_from_sys.alternate_memories", \
	      0x43, 0xc8, 0, ANY)
#define ZEN4_FAR_FILLS                                     \
	EVENT("ls_dmnd_fills_from_sys.dram_io_far+"        \
	      "ls_dmnd_fills_from_sys.alternate_memories", \
	      0x43, 0xc0, 0, ANY)

/* Extension memory, such as CXL, is remote. Zen 5 has the same encodings. */
static const struct pmemu_core zen4 = {
	.events = {
		[PMEMU_SIGNAL_L3_HITS] = {
			EVENT("ls_dmnd_fills_from_sys.local_ccx",
			      0x43, 0x02, 0, ANY),
		},
		[PMEMU_SIGNAL_L3_MISSES] = { ZEN4_FILLS },
		[PMEMU_SIGNAL_FILLS] = { ZEN4_FILLS },
		[PMEMU_SIGNAL_REMOTE_LOADS] = { ZEN4_FAR_FILLS },
		[PMEMU_SIGNAL_FAR_FILLS] = { ZEN4_FAR_FILLS },
		[PMEMU_SIGNAL_STORES] = { STORES },
		[PMEMU_SIGNAL_EXPANDER_FILLS] = {
			EVENT("ls_dmnd_fills_from_sys.alternate_memories",
			      0x43, 0x80, 0, ANY),
		},
		[PMEMU_SIGNAL_READ_LINES] = {
			EVENT("ls_any_fills_from_sys.dram_io_near+"
			      "ls_any_fills_from_sys.dram_io_far+"
			      "ls_any_fills_from_sys.alternate_memories",
			      0x44, 0xc8, 0, ANY),
			.plus = &l2_prefetches,
		},
	},
};

const struct pmemu_cpu pmemu_zen2 = {
	AMD_CPU("zen2", "Zen 2", 0x17),
	.models = { { 0x30, 0xff } },
	.core = { &zen2 },
};

const struct pmemu_cpu pmemu_zen3 = {
	AMD_CPU("zen3", "Zen 3", 0x19),
	.models = { { 0x00, 0x0f }, { 0x20, 0x2f }, { 0x40, 0x5f } },
	.core = { &zen3 },
};

const struct pmemu_cpu pmemu_zen4 = {
	AMD_CPU("zen4", "Zen 4", 0x19),
	.models = { { 0x10, 0x1f }, { 0x30, 0x3f }, { 0x60, 0xff } },
	.core = { &zen4 },
};

const struct pmemu_cpu pmemu_zen5 = {
	AMD_CPU("zen5", "Zen 5", 0x1a),
	.models = { { 0x00, 0x2f }, { 0x40, 0x4f }, { 0x60, 0x7f } },
	.core = { &zen4 },
};
