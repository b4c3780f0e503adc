/* SPDX-License-Identifier: GPL-2.0 */
/* What is at an address of the current task. Nothing here sleeps or waits for a lock. */
#ifndef PMEMU_MEMORY_ADDRESS_H
#define PMEMU_MEMORY_ADDRESS_H

#include <linux/limits.h>
#include <linux/types.h>

/**
 * struct pmemu_page - the memory behind an address
 * @node: or NUMA_NO_NODE if it has just been unmapped, or is a device's
 * @is_anonymous: it is no file's, though it may be a private copy of a file's
 */
struct pmemu_page {
	int node;
	bool is_anonymous;
};

/* From any context but an NMI. */
struct pmemu_page pmemu_page_at(unsigned long address);

/**
 * struct pmemu_mapping - around an address
 * @name: a file's path as the task sees it, or words in brackets. It is in @room.
 * @offset: of the address in that file
 * @is_file: whether @name is a path
 * @is_pmalloc: whether it is libpmemu's heap
 * @room: for @name
 */
struct pmemu_mapping {
	const char *name;
	u64 offset;
	bool is_file;
	bool is_pmalloc;
	char room[PATH_MAX];
};

/*
 * On the way back to user space, where the task holds no lock. Returns false if there is
 * no mapping, or if another thread is changing them.
 */
bool pmemu_mapping_at(unsigned long address, struct pmemu_mapping *mapping);

/* The length of @path if @mapping is that file or one below that folder, and else 0. */
size_t pmemu_mapping_is_below(const struct pmemu_mapping *mapping,
			      const char *path);

#endif
