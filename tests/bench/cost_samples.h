/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_COST_SAMPLES_H
#define BENCH_COST_SAMPLES_H

/* What samples add to a chase that has so many mappings, none of them slow. */
void count_samples(char *const *operands);

#endif
