/* SPDX-License-Identifier: GPL-2.0 */
/* From the plugin's record of an op to perf's sample. */
#ifndef LAB_SILICON_RECORD_H
#define LAB_SILICON_RECORD_H

#include <linux/io.h>
#include <linux/perf_event.h>
#include <linux/version.h>

#include "tools/lab/panel.h"

/* From Linux 6.1 on, a field that the sample's flags do not name is stack garbage. */
#define LAB_GARBAGE 0xdeadbeefdeadbeefULL

/* Returns false if there is none. */
static inline bool lab_record_take(struct lab_record __iomem *from,
				   struct lab_record *record)
{
	if (!readq(&from->valid))
		return false;
	*record = (struct lab_record){
		.valid = true,
		.ip = readq(&from->ip),
		.level = readq(&from->level),
		.address = readq(&from->address),
		.store = readq(&from->store),
		.place = readq(&from->place),
	};
	writeq(false, &from->valid);
	return true;
}

/* The other registers stay those of the interrupt, which may be in another mode. */
static inline void lab_record_set_ip(const struct lab_record *record,
				     struct pt_regs *regs, bool exact)
{
	regs->ip = record->ip;
	regs->cs = (s64)record->ip < 0 ? __KERNEL_CS : __USER_CS;
	regs->flags &= ~PERF_EFLAGS_EXACT;
	if (exact)
		regs->flags |= PERF_EFLAGS_EXACT;
}

static inline void lab_sample_init(struct perf_sample_data *data, u64 period)
{
	data->addr = LAB_GARBAGE;
	data->data_src.val = LAB_GARBAGE;
	perf_sample_data_init(data, 0, period);
}

static inline void lab_sample_mark(struct perf_sample_data *data, u64 field)
{
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 1, 0)
	data->sample_flags |= field;
#endif
}

#endif
