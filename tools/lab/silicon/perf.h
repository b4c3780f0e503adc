/* SPDX-License-Identifier: GPL-2.0 */
/* A perf driver for the simulated counters, which acts as x86's does. */
#ifndef LAB_SILICON_PERF_H
#define LAB_SILICON_PERF_H

#include <linux/perf_event.h>

#include "tools/lab/silicon/pmu.h"

int lab_perf_init(void);
void lab_perf_exit(void);

/* The perf type of @cpu's raw events. */
u32 lab_perf_type(unsigned int cpu);

/* Every event select or none, through the kernel's map. Callers take turns. */
int lab_reserve_selects(void);
void lab_release_selects(void);

/*
 * The rest is placement.c, for events whose hw.config is their select and
 * hw.extra_reg.config their offcore filter. hw.idx is a bit of the global control.
 */
int lab_perf_add(struct perf_event *event, int flags);
void lab_perf_del(struct perf_event *event, int flags);
void lab_perf_start(struct perf_event *event, int flags);
void lab_perf_stop(struct perf_event *event, int flags);
void lab_perf_read(struct perf_event *event);

/* Brings its count up to date; in an NMI too. */
void lab_perf_update(struct perf_event *event);
void lab_perf_write_msr(u32 msr, u64 value);

/* Whether a new event and its group could ever be on a @core together. */
bool lab_perf_group_fits(struct perf_event *event, const struct lab_core *core);

/* From their next placement on, @cpu's events cannot have these counters. */
void lab_perf_withhold(unsigned int cpu, u64 counters);

/* sampling.c. An event can be started once lab_sampling_prepare() has returned 0. */
int lab_sampling_init(void);
void lab_sampling_exit(void);
int lab_sampling_prepare(void);
void lab_sampling_start(struct perf_event *event);
void lab_sampling_stop(struct perf_event *event);

/* Loads its counter with the rest of its period, or with the next. */
void lab_sampling_reload(struct perf_event *event);

/* Hands a sample to perf. Returns true if the event must stop, as it is throttled. */
bool lab_sampling_report(struct perf_event *event,
			 struct perf_sample_data *data, struct pt_regs *regs);

/* Tells perf how long a handler took, since that reading of sched_clock(). */
void lab_sampling_took(u64 start_ns);

/* The code that perf makes up for the fixed counter of reference cycles. */
#define LAB_PERF_REF_CYCLES 0x0300

#endif
