/* SPDX-License-Identifier: GPL-2.0 */
/* What the main() of a workload is made of. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "tests/bench/accuracy/work.h"

/* From the arguments ROUNDS MISSES COMPUTE. */
struct sizes parse_sizes(int nr_arguments, char *const *arguments);

/* Prints the lines "elapsed_ns N", "cpu_ns N" and "user_ns N" for run(). */
void measure(void (*run)(const struct sizes *sizes), const struct sizes *sizes);

/* Through the vDSO, as a real program would. */
int64_t read_clock(void);

/* Touched, so that no page fault falls among the rounds. */
int64_t *new_times(long count);

/* Sorts them, and prints the lines "p50_ns N", "p99_ns N" and "p99.9_ns N". */
void print_percentiles(int64_t *taken, long count, double ns_per_unit);

#endif
