/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TESTS_LIBPMEMU_COSTS_H
#define TESTS_LIBPMEMU_COSTS_H

static volatile unsigned long lines, drains;

/* Makes a call that persists so many lines and drains so many times. */
#define COSTS(nr_lines, nr_drains, call) \
	(call, lines += (nr_lines), drains += (nr_drains))

#endif
