/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_COST_SHIM_H
#define BENCH_COST_SHIM_H

/* The instructions that libpmemu-settle.so, which must be preloaded, adds to a call. */
void count_shim(char *const *operands);

#endif
