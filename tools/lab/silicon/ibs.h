/* SPDX-License-Identifier: GPL-2.0 */
/* The perf PMU ibs_op, on the CPUs that have it. */
#ifndef LAB_SILICON_IBS_H
#define LAB_SILICON_IBS_H

#include <linux/perf_event.h>

int lab_ibs_init(void);
void lab_ibs_exit(void);

/*
 * For a precise event of the core's PMU, and always fails. If IBS can stand in for it,
 * the event has ibs_op's type afterwards, so perf tries that next.
 */
int lab_ibs_forward(struct perf_event *event);

#endif
