/* SPDX-License-Identifier: GPL-2.0 */
/* What the main() of a workload is made of. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "tests/bench/accuracy/work.h"

/* From the arguments ROUNDS MISSES COMPUTE. */
struct sizes parse_sizes(int nr_arguments, char *const *arguments);

/* Prints the lines "elapsed_ns N", "cpu_ns N" and "user_ns N" for run(). */
void measure(void (*run)(const struct sizes *sizes), const struct sizes *sizes);

#endif
