// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/plugin/media.h"

#include <pthread.h>

#include "tools/lab/plugin/cache.h"
#include "tools/lab/plugin/queue.h"

/* An Optane DIMM's 16 KB (Yang et al., FAST 2020). */
#define BUFFER_BLOCKS 64

struct buffered_block {
	/* Its number plus 1, so that 0 is none. */
	uint64_t tag;
	/* A mask of the lines that no CPU has been given. */
	uint64_t lines;
	uint64_t arrival;
};

/* First in, first out. */
struct block_buffer {
	pthread_mutex_t lock;
	uint64_t nr_added;
	struct buffered_block blocks[BUFFER_BLOCKS];
};

static struct queue banks[LAB_MAX_BANKS];
static struct block_buffer read_buffer = { .lock = PTHREAD_MUTEX_INITIALIZER };
static struct block_buffer write_buffer = { .lock = PTHREAD_MUTEX_INITIALIZER };

uint64_t media_unit_bytes(void)
{
	return machine.panel->device.media.block_bytes ?: CACHE_LINE;
}

static bool has_blocks(void)
{
	return media_unit_bytes() > CACHE_LINE;
}

static uint64_t tag_of(uint64_t paddr)
{
	return paddr / media_unit_bytes() + 1;
}

static uint64_t bit_of_line(uint64_t paddr)
{
	return 1ULL << paddr % media_unit_bytes() / CACHE_LINE;
}

static uint64_t real_issue(const struct access *access)
{
	return issued_at(access) + access->lost;
}

uint64_t media_bank_wait_ns(const struct access *access, uint64_t paddr)
{
	const volatile struct lab_media *media = &machine.panel->device.media;
	uint64_t nr_banks = media->nr_banks, busy, turn, bank;

	if (!nr_banks)
		return 0;
	busy = transfer_ticks(nr_banks * media_unit_bytes(), media->kbps);
	/* A controller hashes addresses, so that no stride keeps to one bank. */
	bank = hash(tag_of(paddr), 32) * nr_banks >> 32;
	turn = take_turn(&banks[bank], busy, access);
	return ticks_to_ns(turn - MIN(turn, busy));
}

/* The caller holds the lock, for both. */
static struct buffered_block *find(struct block_buffer *buffer, uint64_t paddr)
{
	uint64_t tag = tag_of(paddr);

	for (int i = 0; i < BUFFER_BLOCKS; i++)
		if (buffer->blocks[i].tag == tag)
			return &buffer->blocks[i];
	return NULL;
}

static struct buffered_block *add(struct block_buffer *buffer, uint64_t paddr)
{
	struct buffered_block *block =
		&buffer->blocks[buffer->nr_added++ % BUFFER_BLOCKS];

	block->tag = tag_of(paddr);
	return block;
}

bool media_take_buffered(const struct access *access, uint64_t paddr,
			 uint64_t *wait_ns)
{
	struct buffered_block *block;
	bool has_line;

	if (!has_blocks())
		return false;
	pthread_mutex_lock(&read_buffer.lock);
	block = find(&read_buffer, paddr);
	has_line = block && block->lines & bit_of_line(paddr);
	if (has_line) {
		block->lines &= ~bit_of_line(paddr);
		*wait_ns = ticks_to_ns(block->arrival -
				       MIN(block->arrival, real_issue(access)));
	}
	pthread_mutex_unlock(&read_buffer.lock);
	return has_line;
}

void media_buffer_block(const struct access *access, uint64_t paddr,
			uint64_t ns)
{
	struct buffered_block *block;

	if (!has_blocks())
		return;
	pthread_mutex_lock(&read_buffer.lock);
	block = find(&read_buffer, paddr) ?: add(&read_buffer, paddr);
	block->lines = ~bit_of_line(paddr);
	block->arrival = real_issue(access) + ticks(ns);
	pthread_mutex_unlock(&read_buffer.lock);
}

bool media_merge_write(uint64_t paddr)
{
	bool merges;

	if (!has_blocks())
		return false;
	pthread_mutex_lock(&write_buffer.lock);
	merges = find(&write_buffer, paddr);
	if (!merges)
		add(&write_buffer, paddr);
	pthread_mutex_unlock(&write_buffer.lock);
	return merges;
}
