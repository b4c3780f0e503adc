/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where libpfm4 4.13 encodes an event otherwise than Intel's files do. pmemu
 * follows the files. Both columns are patterns for fnmatch(), with FNM_EXTMATCH.
 */
#ifndef PMEMU_TESTS_ARCH_LIBPFM_EXCEPTIONS_H
#define PMEMU_TESTS_ARCH_LIBPFM_EXCEPTIONS_H

static const struct {
	const char *pmu, *name;
} exceptions[] = {
	/* A fixed counter, or the same count on a general one. */
	{ "@(wsm_dp|spr)", "INST_RETIRED.ANY" },
	{ "@(snb_ep|hsw_ep|bdw_ep)", "UNC_M_CLOCKTICKS" },
	/* Two encodings of one count. */
	{ "@(wsm_dp|snb_ep)", "BR_@(INST|MISP)_RETIRED.ALL_BRANCHES" },
	{ "atom", "BR_INST_RETIRED.MISPRED" },
	{ "@(hsw_ep|bdw_ep|skx|clx)", "UOPS_RETIRED.@(TOTAL|STALL)_CYCLES" },
	/* libpfm4 has fewer or other bits in the umask. */
	{ "@(hsw_ep|bdw_ep)", "L2_RQSTS.@(*_HIT|L2_PF_MISS)" },
	{ "ivb_ep", "MEM_LOAD_UOPS_LLC_MISS_RETIRED.LOCAL_DRAM" },
	{ "ivb_ep", "UNC_@(H|R2)_RING_*_USED.*_VR1_*" },
	{ "hsw_ep", "UNC_@(C|H|S|R2)_RING_*_USED.@(ALL|ANY|UP|DOWN|CW|CCW)" },
	{ "bdw_ep", "UNC_S_RING_*_USED.DOWN" },
	{ "skx", "UNC_C_TOR_*.IRQ" },
	{ "atom", "@(BUS_*|SNOOP_STALL_DRV).@(SELF|ALL_AGENTS)" },
	{ "atom", "@(BOGUS_BR|CYCLES_DIV_BUSY|HW_INT_RCV)" },
	{ "atom", "@(L1D_CACHE.@(LD|ST)|PREFETCH.@(*NTA|*T0|SW_L2))" },
	{ "spr", "MEM_TRANS_RETIRED.STORE_SAMPLE" },
	/* It gives the name the code of a neighbour. */
	{ "@(ivb|ivb_ep)", "MOVE_ELIMINATION.INT_*" },
	{ "ivb_ep", "@(UNC_H_BYPASS_IMC.*|UNC_P_FREQ_MIN_PERF_P_CYCLES)" },
	{ "@(ivb_ep|hsw_ep)", "UNC_M_CAS_COUNT.RD_[RW]MM" },
	{ "hsw_ep", "@(UNC_C_RING_BOUNCES.*|UNC_C_RxR_*_RETRY2.BL_SBO)" },
	{ "hsw_ep", "UNC_R[23]_STALL_NO_SBO_CREDIT.*" },
	{ "hsw_ep", "UNC_M_*_CAS_RANK?.BANK*" },
	{ "bdw_ep", "UNC_Q_RxL_FLITS_G0.IDLE" },
	{ "icx", "MEM_LOAD_MISC_RETIRED.UC" },
	/* Its Westmere is the EP model, whose sources and requests differ. */
	{ "wsm_dp", "MEM_UNCORE_RETIRED.REMOTE_DRAM" },
	{ "wsm_dp", "OFFCORE_RESPONSE_0.ANY_DATA.*" },
	/* One of the two sets a further field: cmask, any, ExtSel, UMaskExt. */
	{ "wsm_dp", "UOPS_EXECUTED.CORE_STALL_COUNT*" },
	{ "atom", "UOPS_RETIRED.STALL@(ED_CYCLES|S)" },
	{ "snb_ep", "UNC_Q_CTO_COUNT" },
	{ "skx", "UNC_UPI_?xL_BASIC_HDR_MATCH.RSP@(CNFLT|I)" },
	{ "spr", "ARITH.@(IDIV|INT_DIVIDER)_ACTIVE" },
	/* It drops the event code, or mixes up umask and extra register. */
	{ "@(icx|spr)", "TOPDOWN.*_SLOTS" },
	{ "spr", "@(EXE.AMX_BUSY|INT_MISC.UNKNOWN_BRANCH_CYCLES)" },
	{ "spr", "UOPS_RETIRED.MS" },
	/* The file of Linux 6.1 lacks the umask, which that of Intel has. */
	{ "skx", "UNC_P_POWER_STATE_OCCUPANCY.CORES_C[036]" },
};

#endif
