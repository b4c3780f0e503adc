/* SPDX-License-Identifier: GPL-2.0 */
/* The CLFLUSH, CLFLUSHOPT and CLWB instructions in a program or a library. */
#ifndef PMEMU_BINARY_FLUSHES_H
#define PMEMU_BINARY_FLUSHES_H

struct pmemu_flush_sites {
	/* By whether pmemu_inline.h has put its call after them. */
	unsigned int hooked, bare;
	/* Those of the hooked CLFLUSHes that the hook would take for CLFLUSHOPT. */
	unsigned int mistaken;
};

/* What is not a readable ELF file for x86 has none. */
struct pmemu_flush_sites pmemu_count_flush_sites(const char *path);

#endif
