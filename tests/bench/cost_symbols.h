/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_COST_SYMBOLS_H
#define BENCH_COST_SYMBOLS_H

/*
 * Tells the lab's tally where the loaded modules are, and has it watch one
 * function of pmemu.ko. Exits if the lab is not counting.
 */
void aim_tally(const char *watched);

#endif
