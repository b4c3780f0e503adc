// SPDX-License-Identifier: GPL-2.0
/* The ids and names are PCL 2.2's; the events for them are our choice. */
#include "tools/lib/events/pcl.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/events/builtin.h"

#define GENS PMEMU_GENS
#define ALL GENS(HSW, SPR)

#define OWNERSHIP "writes are requests for ownership, not write-backs"
#define WALKS "it counts page walks that finish"
#define FLOATS "x87 is left out, and a fused multiply-add counts twice"
#define LOAD_STALLS "it counts stalls while any load is pending"

#define FP "FP_ARITH_INST_RETIRED."
#define UP_TO_4_LANES \
	FP "SCALAR + 2 * " FP "128B_PACKED_DOUBLE + 4 * " FP "4_FLOPS"
/* With 512B_PACKED_DOUBLE. Skylake's file gives 8_FLOPS the umask of 4_FLOPS. */
#define EIGHT_LANES "cpu@" FP "256B_PACKED_SINGLE\\,umask\\=0x60@"
#define PER_US " / duration_time / 1e6"

static const char *const names[PMEMU_PCL_NR_IDS] = {
	[0] = "PCL_L1CACHE_READ",
	[1] = "PCL_L1CACHE_WRITE",
	[2] = "PCL_L1CACHE_READWRITE",
	[3] = "PCL_L1CACHE_HIT",
	[4] = "PCL_L1CACHE_MISS",
	[5] = "PCL_L1DCACHE_READ",
	[6] = "PCL_L1DCACHE_WRITE",
	[7] = "PCL_L1DCACHE_READWRITE",
	[8] = "PCL_L1DCACHE_HIT",
	[9] = "PCL_L1DCACHE_MISS",
	[10] = "PCL_L1ICACHE_READ",
	[11] = "PCL_L1ICACHE_WRITE",
	[12] = "PCL_L1ICACHE_READWRITE",
	[13] = "PCL_L1ICACHE_HIT",
	[14] = "PCL_L1ICACHE_MISS",
	[15] = "PCL_L2CACHE_READ",
	[16] = "PCL_L2CACHE_WRITE",
	[17] = "PCL_L2CACHE_READWRITE",
	[18] = "PCL_L2CACHE_HIT",
	[19] = "PCL_L2CACHE_MISS",
	[20] = "PCL_L2DCACHE_READ",
	[21] = "PCL_L2DCACHE_WRITE",
	[22] = "PCL_L2DCACHE_READWRITE",
	[23] = "PCL_L2DCACHE_HIT",
	[24] = "PCL_L2DCACHE_MISS",
	[25] = "PCL_L2ICACHE_READ",
	[26] = "PCL_L2ICACHE_WRITE",
	[27] = "PCL_L2ICACHE_READWRITE",
	[28] = "PCL_L2ICACHE_HIT",
	[29] = "PCL_L2ICACHE_MISS",
	[30] = "PCL_TLB_HIT",
	[31] = "PCL_TLB_MISS",
	[32] = "PCL_ITLB_HIT",
	[33] = "PCL_ITLB_MISS",
	[34] = "PCL_DTLB_HIT",
	[35] = "PCL_DTLB_MISS",
	[36] = "PCL_CYCLES",
	[37] = "PCL_ELAPSED_CYCLES",
	[38] = "PCL_INTEGER_INSTR",
	[39] = "PCL_FP_INSTR",
	[40] = "PCL_LOAD_INSTR",
	[41] = "PCL_STORE_INSTR",
	[42] = "PCL_LOADSTORE_INSTR",
	[43] = "PCL_INSTR",
	[44] = "PCL_JUMP_SUCCESS",
	[45] = "PCL_JUMP_UNSUCCESS",
	[46] = "PCL_JUMP",
	[47] = "PCL_ATOMIC_SUCCESS",
	[48] = "PCL_ATOMIC_UNSUCCESS",
	[49] = "PCL_ATOMIC",
	[50] = "PCL_STALL_INTEGER",
	[51] = "PCL_STALL_FP",
	[52] = "PCL_STALL_JUMP",
	[53] = "PCL_STALL_LOAD",
	[54] = "PCL_STALL_STORE",
	[55] = "PCL_STALL",
	[56] = "PCL_MFLOPS",
	[57] = "PCL_IPC",
	[58] = "PCL_L1DCACHE_MISSRATE",
	[59] = "PCL_L2DCACHE_MISSRATE",
	[60] = "PCL_MEM_FP_RATIO",
};

/* The first row for an id and a CPU counts. */
static const struct pmemu_pcl_mapping mappings[] = {
	{ 0, GENS(HSW, ICL), "PCL_L1DCACHE_READ + PCL_L1ICACHE_READ",
	  "it adds load instructions to fetches of code" },
	{ 1, ALL, "PCL_L1DCACHE_WRITE", "it counts stores" },
	{ 2, GENS(HSW, ICL), "PCL_L1DCACHE_READWRITE + PCL_L1ICACHE_READ",
	  "it adds loads and stores to fetches of code" },
	{ 3, GENS(HSW, ICL), "PCL_L1DCACHE_HIT + PCL_L1ICACHE_HIT",
	  "stores are left out" },
	{ 4, ALL, "PCL_L1DCACHE_MISS + PCL_L1ICACHE_MISS",
	  "it counts lines filled" },
	{ 5, ALL, "PCL_LOAD_INSTR", "it counts loads" },
	{ 6, ALL, "PCL_STORE_INSTR", "it counts stores" },
	{ 7, ALL, "PCL_L1DCACHE_READ + PCL_L1DCACHE_WRITE",
	  "it counts loads and stores" },
	{ 8, GENS(HSW, BDW), "MEM_LOAD_UOPS_RETIRED.L1_HIT",
	  "stores are left out" },
	{ 8, GENS(SKL, SPR), "MEM_LOAD_RETIRED.L1_HIT", "stores are left out" },
	{ 9, ALL, "L1D.REPLACEMENT",
	  "it counts lines filled, also by prefetches" },
	{ 10, GENS(HSW, ICL), "PCL_L1ICACHE_HIT + PCL_L1ICACHE_MISS",
	  "it counts fetches that hit or miss" },
	{ 12, GENS(HSW, ICL), "PCL_L1ICACHE_READ",
	  "it counts fetches that hit or miss" },
	{ 13, GENS(HSW, BDW), "ICACHE.HIT", NULL },
	{ 13, GENS(SKL, ICL), "ICACHE_64B.IFTAG_HIT", NULL },
	{ 14, GENS(HSW, BDW), "ICACHE.MISSES", NULL },
	{ 14, GENS(SKL, ICL), "ICACHE_64B.IFTAG_MISS", NULL },
	{ 14, GENS(SPR, SPR), "PCL_L2ICACHE_READ",
	  "it counts reads of code that reach L2" },
	{ 15, ALL, "PCL_L2DCACHE_READ + PCL_L2ICACHE_READ", NULL },
	{ 16, ALL, "PCL_L2DCACHE_WRITE", OWNERSHIP },
	{ 17, GENS(ICL, ICL),
	  "PCL_L2DCACHE_READ + L2_RQSTS.ALL_RFO + PCL_L2ICACHE_READ", NULL },
	{ 17, ALL, "L2_RQSTS.ALL_DEMAND_REFERENCES", NULL },
	{ 18, ALL, "PCL_L2CACHE_READWRITE - PCL_L2CACHE_MISS", NULL },
	{ 19, ALL, "L2_RQSTS.ALL_DEMAND_MISS", NULL },
	{ 20, ALL, "L2_RQSTS.ALL_DEMAND_DATA_RD", NULL },
	{ 21, ALL, "L2_RQSTS.ALL_RFO", OWNERSHIP },
	{ 22, ALL, "PCL_L2DCACHE_READ + PCL_L2DCACHE_WRITE", OWNERSHIP },
	{ 23, ALL, "L2_RQSTS.DEMAND_DATA_RD_HIT + L2_RQSTS.RFO_HIT", NULL },
	{ 24, ALL, "L2_RQSTS.DEMAND_DATA_RD_MISS + L2_RQSTS.RFO_MISS", NULL },
	{ 25, ALL, "L2_RQSTS.ALL_CODE_RD", NULL },
	{ 27, ALL, "PCL_L2ICACHE_READ", NULL },
	{ 28, ALL, "L2_RQSTS.CODE_RD_HIT", NULL },
	{ 29, ALL, "L2_RQSTS.CODE_RD_MISS", NULL },
	{ 31, GENS(HSW, SKX), "PCL_ITLB_MISS + PCL_DTLB_MISS", NULL },
	{ 31, ALL, "PCL_ITLB_MISS + PCL_DTLB_MISS", WALKS },
	{ 33, GENS(HSW, SKX), "ITLB_MISSES.MISS_CAUSES_A_WALK", NULL },
	{ 33, ALL, "ITLB_MISSES.WALK_COMPLETED", WALKS },
	{ 35, GENS(HSW, SKX),
	  "DTLB_LOAD_MISSES.MISS_CAUSES_A_WALK + DTLB_STORE_MISSES.MISS_CAUSES_A_WALK",
	  NULL },
	{ 35, ALL,
	  "DTLB_LOAD_MISSES.WALK_COMPLETED + DTLB_STORE_MISSES.WALK_COMPLETED",
	  WALKS },
	{ 36, ALL, "CPU_CLK_UNHALTED.THREAD", NULL },
	{ 37, ALL, "#tsc_ticks", NULL },
	{ 39, GENS(BDW, SPR),
	  "FP_ARITH_INST_RETIRED.SCALAR + FP_ARITH_INST_RETIRED.VECTOR",
	  FLOATS },
	{ 40, GENS(HSW, BDW), "MEM_UOPS_RETIRED.ALL_LOADS",
	  "it counts micro-operations" },
	{ 40, GENS(SKL, SPR), "MEM_INST_RETIRED.ALL_LOADS", NULL },
	{ 41, GENS(HSW, BDW), "MEM_UOPS_RETIRED.ALL_STORES",
	  "it counts micro-operations" },
	{ 41, GENS(SKL, SPR), "MEM_INST_RETIRED.ALL_STORES", NULL },
	{ 42, GENS(HSW, BDW), "PCL_LOAD_INSTR + PCL_STORE_INSTR",
	  "it counts micro-operations" },
	{ 42, GENS(SKL, SPR), "MEM_INST_RETIRED.ANY", NULL },
	{ 43, ALL, "INST_RETIRED.ANY", NULL },
	{ 44, ALL, "PCL_JUMP - PCL_JUMP_UNSUCCESS", NULL },
	{ 45, ALL, "BR_MISP_RETIRED.ALL_BRANCHES", NULL },
	{ 46, ALL, "BR_INST_RETIRED.ALL_BRANCHES", NULL },
	{ 49, GENS(HSW, BDW), "MEM_UOPS_RETIRED.LOCK_LOADS",
	  "it counts locked loads" },
	{ 49, GENS(SKL, SPR), "MEM_INST_RETIRED.LOCK_LOADS",
	  "it counts locked loads" },
	{ 52, ALL, "INT_MISC.RECOVERY_CYCLES",
	  "it counts cycles of recovery, also from machine clears" },
	{ 53, GENS(HSW, HSW), "CYCLE_ACTIVITY.STALLS_LDM_PENDING",
	  LOAD_STALLS },
	{ 53, GENS(BDW, ICL), "CYCLE_ACTIVITY.STALLS_MEM_ANY", LOAD_STALLS },
	{ 53, GENS(SPR, SPR), "EXE_ACTIVITY.BOUND_ON_LOADS", LOAD_STALLS },
	{ 54, ALL, "RESOURCE_STALLS.SB",
	  "it counts cycles with the store buffer full" },
	{ 55, GENS(HSW, HSW), "CYCLE_ACTIVITY.CYCLES_NO_EXECUTE",
	  "it counts cycles in which nothing executes" },
	{ 55, ALL, "CYCLE_ACTIVITY.STALLS_TOTAL",
	  "it counts cycles in which nothing executes" },
	{ 56, GENS(BDW, SKL),
	  "(" UP_TO_4_LANES " + 8 * " FP "256B_PACKED_SINGLE)" PER_US,
	  "x87 is left out" },
	{ 56, GENS(SKX, SPR),
	  "(" UP_TO_4_LANES " + 8 * " EIGHT_LANES " + 16 * " FP
	  "512B_PACKED_SINGLE)" PER_US,
	  "x87 and half precision are left out" },
	{ 57, ALL, "PCL_INSTR / PCL_CYCLES", NULL },
	{ 58, ALL, "PCL_L1DCACHE_MISS / PCL_L1DCACHE_READWRITE",
	  "it is lines filled over loads and stores" },
	{ 59, ALL, "PCL_L2DCACHE_MISS / PCL_L2DCACHE_READWRITE", OWNERSHIP },
	{ 60, GENS(BDW, SPR), "PCL_LOADSTORE_INSTR / PCL_FP_INSTR", FLOATS },
};

const char *pmemu_pcl_name(int id)
{
	return id >= 0 && id < PMEMU_PCL_NR_IDS ? names[id] : NULL;
}

int pmemu_pcl_find(const char *text)
{
	size_t nr_digits = strspn(text, "0123456789");

	if (nr_digits && nr_digits <= 2 && !text[nr_digits])
		return pmemu_pcl_name(atoi(text)) ? atoi(text) : -1;
	for (int id = 0; id < PMEMU_PCL_NR_IDS; id++)
		if (!strcasecmp(text, names[id]))
			return id;
	return -1;
}

size_t pmemu_pcl_rate_parts(int id, int parts[2])
{
	static const int all[][2] = {
		{ 39, -1 }, { 43, 36 }, { 9, 7 }, { 24, 22 }, { 42, 39 },
	};

	memcpy(parts, all[id - PMEMU_PCL_FIRST_RATE], sizeof(*all));
	return parts[1] < 0 ? 1 : 2;
}

int pmemu_pcl_require(const struct pmemu_cpu_key *key, struct pmemu_error *err)
{
	if (pmemu_generation_of(key))
		return 0;
	return pmemu_fail(
		err, ENODEV,
		"PCL's events are not mapped for %s, but for Haswell, Broadwell, Skylake, Ice Lake, and Sapphire to Granite Rapids",
		key->text);
}

const struct pmemu_pcl_mapping *pmemu_pcl_mapping(
	int id, const struct pmemu_cpu_key *key, struct pmemu_error *err)
{
	if (pmemu_pcl_require(key, err))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(mappings); i++)
		if (mappings[i].id == id &&
		    mappings[i].generations & pmemu_generation_of(key))
			return &mappings[i];
	pmemu_fail(err, EOPNOTSUPP,
		   "%s (%d) is unsupported: %s has no event for it", names[id],
		   id, key->text);
	return NULL;
}
