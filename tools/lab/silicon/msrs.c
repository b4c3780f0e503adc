// SPDX-License-Identifier: GPL-2.0
/* The addresses of a CPU's PMU: what each register holds, and what faults. */
#include <linux/bitops.h>
#include <linux/delay.h>

#include "tools/lab/silicon/pmu.h"

#define COUNTER 0xc1
#define MPERF 0xe7
#define APERF 0xe8
#define SELECT 0x186
#define FIXED 0x309
#define CAPABILITIES 0x345
#define GLOBAL_STATUS 0x38e
#define WIDE_COUNTER 0x4c1
#define V6_COUNTER 0x1900
#define V6_SELECT 0x1901
#define V6_FIXED 0x1980
#define V6_STRIDE 4
#define AMD_GLOBAL_STATUS 0xc0000300
#define AMD_SELECT 0xc0010200
#define AMD_COUNTER 0xc0010201
#define AMD_STRIDE 2

#define STATUS_OTHER_BITS (BIT_ULL(55) | GENMASK_ULL(63, 58))
#define CAPABILITY_WIDE_WRITES BIT_ULL(13)

u32 lab_select_msr(unsigned int index)
{
	if (lab_is_amd())
		return AMD_SELECT + AMD_STRIDE * index;
	if (lab_model->version >= 6)
		return V6_SELECT + V6_STRIDE * index;
	return SELECT + index;
}

u32 lab_counter_msr(unsigned int index)
{
	if (lab_is_amd())
		return AMD_COUNTER + AMD_STRIDE * index;
	if (lab_model->version >= 6)
		return V6_COUNTER + V6_STRIDE * index;
	return COUNTER + index;
}

static u64 select_bits(void)
{
	u64 bits = U32_MAX;

	if (lab_is_amd())
		bits |= LAB_SELECT_AMD_CODE | LAB_SELECT_AMD_GUEST |
			LAB_SELECT_AMD_HOST;
	if (lab_is_amd() || lab_model->version >= 5)
		bits &= ~LAB_SELECT_ANY_THREAD;
	return bits;
}

/* Whether @msr is one of @nr registers that lie @stride apart, and which. */
static bool among(u32 msr, u32 first, u32 stride, u32 nr, u32 *index)
{
	*index = (msr - first) / stride;
	return *index < nr && (msr - first) % stride == 0;
}

static u64 *counter_at(struct lab_pmu *pmu, u32 msr)
{
	const struct lab_core *core = pmu->core;
	bool v6 = lab_model->version >= 6;
	u32 nr = core->nr_general, i;

	if (lab_is_amd())
		return among(msr, AMD_COUNTER, AMD_STRIDE, nr, &i) ?
			       &pmu->general[i].value :
			       NULL;
	if (among(msr, COUNTER, 1, nr, &i) ||
	    (core->wide_writes && among(msr, WIDE_COUNTER, 1, nr, &i)) ||
	    (v6 && among(msr, V6_COUNTER, V6_STRIDE, nr, &i)))
		return &pmu->general[i].value;
	if (among(msr, FIXED, 1, core->nr_fixed, &i) ||
	    (v6 && among(msr, V6_FIXED, V6_STRIDE, core->nr_fixed, &i)))
		return &pmu->fixed[i].value;
	return NULL;
}

static u64 *select_at(struct lab_pmu *pmu, u32 msr)
{
	u32 nr = pmu->core->nr_general, i;

	if (lab_is_amd())
		return among(msr, AMD_SELECT, AMD_STRIDE, nr, &i) ?
			       &pmu->select[i] :
			       NULL;
	if (among(msr, SELECT, 1, nr, &i) ||
	    (lab_model->version >= 6 &&
	     among(msr, V6_SELECT, V6_STRIDE, nr, &i)))
		return &pmu->select[i];
	return NULL;
}

/* Whether @msr is the global register that the two vendors have at these addresses. */
static bool is_global(u32 msr, u32 intel, u32 amd)
{
	return lab_has_global_control() && msr == (lab_is_amd() ? amd : intel);
}

/* The register that keeps what is written to @msr, and the bits that it has. */
static u64 *storage(struct lab_pmu *pmu, u32 msr, u64 *valid)
{
	const struct lab_core *core = pmu->core;
	u64 *reg;

	*valid = select_bits();
	reg = select_at(pmu, msr);
	if (reg)
		return reg;

	*valid = lab_counter_mask(pmu);
	reg = counter_at(pmu, msr);
	if (reg)
		return reg;

	if (is_global(msr, LAB_MSR_GLOBAL_CTRL, LAB_MSR_AMD_GLOBAL_CTRL)) {
		*valid = lab_counter_bits(core);
		return &pmu->global_ctrl;
	}
	if (core->offcore && !lab_has(LAB_GUEST) &&
	    msr - LAB_MSR_OFFCORE < LAB_NR_OFFCORE) {
		*valid = core->offcore->valid;
		return &pmu->offcore[msr - LAB_MSR_OFFCORE];
	}
	if (msr == LAB_MSR_FIXED_CTRL && !lab_is_amd()) {
		*valid = BIT_ULL(core->nr_fixed * LAB_FIXED_FIELD_BITS) - 1;
		return &pmu->fixed_ctrl;
	}
	if (msr == LAB_MSR_TSX_FORCE_ABORT && lab_has(LAB_TSX_ABORT)) {
		*valid = 1;
		return &pmu->force_abort;
	}
	return NULL;
}

static int read_status(struct lab_pmu *pmu, u32 msr, u64 *value)
{
	if (msr == CAPABILITIES && !lab_is_amd()) {
		*value = pmu->core->wide_writes ? CAPABILITY_WIDE_WRITES : 0;
	} else if (is_global(msr, LAB_MSR_STATUS_RESET,
			     LAB_MSR_AMD_STATUS_RESET)) {
		*value = 0;
	} else if (is_global(msr, GLOBAL_STATUS, AMD_GLOBAL_STATUS)) {
		lab_pmu_advance(pmu);
		*value = pmu->global_status;
	} else {
		return -EIO;
	}
	return 0;
}

static int read_clock(struct lab_pmu *pmu, bool aperf, u64 *value)
{
	if (lab_has(LAB_GUEST) || pmu->clock_faults & LAB_CLOCKS_FAULT)
		return -EIO;
	if (aperf && pmu->smi_us && pmu->aperf_reads++ % 2)
		udelay(pmu->smi_us);

	if (pmu->clock_faults & (aperf ? LAB_APERF_STANDS : LAB_MPERF_STANDS))
		*value = 1;
	else
		*value = lab_signal_read(pmu->cpu,
					 aperf ? LAB_CYCLES : LAB_REF_CYCLES,
					 LAB_RING_ANY, pmu->core->rate);
	return 0;
}

static int read_msr(struct lab_pmu *pmu, u32 msr, u64 *value)
{
	const u64 *reg;
	u64 valid;

	if (msr == APERF || msr == MPERF)
		return read_clock(pmu, msr == APERF, value);

	reg = storage(pmu, msr, &valid);
	if (!reg)
		return read_status(pmu, msr, value);
	if (valid == lab_counter_mask(pmu))
		lab_pmu_advance(pmu);
	*value = *reg;
	return 0;
}

static int write_msr(struct lab_pmu *pmu, u32 msr, u64 value)
{
	u64 valid, *reg;

	lab_pmu_advance(pmu);
	if (is_global(msr, LAB_MSR_STATUS_RESET, LAB_MSR_AMD_STATUS_RESET)) {
		if (value & ~(lab_counter_bits(pmu->core) | STATUS_OTHER_BITS))
			return -EIO;
		pmu->global_status &= ~value;
		return 0;
	}

	if (msr - COUNTER < pmu->core->nr_general)
		value = sign_extend64(value, 31) & lab_counter_mask(pmu);
	reg = storage(pmu, msr, &valid);
	if (!reg || value & ~valid)
		return -EIO;
	*reg = value;
	lab_pmu_wire(pmu);
	return 0;
}

int lab_pmu_read(struct lab_pmu *pmu, u32 msr, u64 *value)
{
	int err;

	lab_pmu_hold_nmi(pmu, true);
	err = read_msr(pmu, msr, value);
	lab_pmu_hold_nmi(pmu, false);
	return err;
}

int lab_pmu_write(struct lab_pmu *pmu, u32 msr, u64 value)
{
	int err;

	lab_pmu_hold_nmi(pmu, true);
	err = write_msr(pmu, msr, value);
	lab_pmu_hold_nmi(pmu, false);
	return err;
}

/* Not APERF and MPERF, which never stand still, nor version 6's aliases. */
void lab_pmu_print(struct lab_pmu *pmu, struct seq_file *out)
{
	static const u32 blocks[] = {
		COUNTER,	   SELECT,
		LAB_MSR_OFFCORE,   FIXED,
		CAPABILITIES,	   LAB_MSR_FIXED_CTRL,
		WIDE_COUNTER,	   AMD_SELECT,
		AMD_GLOBAL_STATUS, LAB_MSR_TSX_FORCE_ABORT,
	};
	u64 value;

	for (size_t i = 0; i < ARRAY_SIZE(blocks); i++)
		for (u32 msr = blocks[i]; !lab_pmu_read(pmu, msr, &value);
		     msr++)
			seq_printf(out, "cpu%u 0x%x 0x%llx\n", pmu->cpu, msr,
				   value);
}
