/* SPDX-License-Identifier: GPL-2.0 */
/* What an instruction waits for, and what waits for it. */
#ifndef LAB_PLUGIN_DECODE_H
#define LAB_PLUGIN_DECODE_H

#include <stddef.h>
#include <stdint.h>

/* Where a result can be. */
enum slot {
	/* Fills the unused places of an op. Nothing writes it. */
	SLOT_NONE,
	/* Likewise, and nothing reads it. */
	SLOT_DISCARD,
	/* What the op itself loads. */
	SLOT_LOADED,
	SLOT_FLAGS,
	/* All of x87 and MMX. */
	SLOT_X87,
	SLOT_GENERAL,
	SLOT_VECTOR = SLOT_GENERAL + 16,
	NR_SLOTS = SLOT_VECTOR + 16
};

/* Each does what those before it do. */
enum fence {
	FENCE_NONE,
	/* It only reads the clock. */
	FENCE_CLOCK,
	/* It starts once all before it has retired. */
	FENCE_LOADS,
	/* And once the store buffer is empty. */
	FENCE_ALL,
	/* And nothing passes its own access either. */
	FENCE_LOCKED,
};

/* Each array holds slots. The rare instruction that has more loses the last. */
struct op {
	uint8_t reads[4];
	uint8_t writes[3];
	uint8_t address[2];
	/* An enum fence. */
	uint8_t fence;
};

/* Bytes that are no instruction give an op that depends on nothing. */
struct op decode(const void *bytes, size_t size);

enum persist_kind {
	PERSIST_NONE,
	PERSIST_NT_STORE,
	PERSIST_FLUSH,
	/* "testb $0, LINE", by which a workload says what it will flush next. */
	PERSIST_ANNOUNCEMENT,
	/* It waits for non-temporal stores. */
	PERSIST_FENCE,
};

enum persist_kind decode_persist_kind(const void *bytes, size_t size);

#endif
