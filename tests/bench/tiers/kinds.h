/* SPDX-License-Identifier: GPL-2.0 */
/* The workload's kinds, which tiers.c describes. Each returns the ns that its steps took. */
#ifndef BENCH_TIERS_KINDS_H
#define BENCH_TIERS_KINDS_H

#include <stdbool.h>
#include <stdint.h>

/* @words are the arguments between the kind and the steps, and end with NULL. */
typedef int64_t kind_fn(char *const *words, long steps);

kind_fn run_chase, run_switch, run_move, run_functions, run_mappings;
kind_fn run_turns, run_threads;

/* The option -e. */
extern bool times_functions;

/* Exits unless @word is a number in that range. */
long number(const char *word, long min, long max);

#endif
