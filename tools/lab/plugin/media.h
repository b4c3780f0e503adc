/* SPDX-License-Identifier: GPL-2.0 */
/* The inside of the slow memory: its banks, and the buffers in front of its blocks. */
#ifndef LAB_PLUGIN_MEDIA_H
#define LAB_PLUGIN_MEDIA_H

#include "tools/lab/plugin/memory.h"

/* What the media read or write at a time. */
uint64_t media_unit_bytes(void);

/* Occupies the bank of @paddr, and returns the ns until that is free to begin. */
uint64_t media_bank_wait_ns(const struct access *access, uint64_t paddr);

/* If the read buffer has the line, takes it out, and sets @wait_ns until it is there. */
bool media_take_buffered(const struct access *access, uint64_t paddr,
			 uint64_t *wait_ns);

/* The line's block is being read, and its other lines will be there in @ns. */
void media_buffer_block(const struct access *access, uint64_t paddr,
			uint64_t ns);

/* Returns whether the write joins a block that the write buffer has already. */
bool media_merge_write(uint64_t paddr);

#endif
