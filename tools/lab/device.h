/* SPDX-License-Identifier: GPL-2.0 */
/* The knobs of the lab's slow memory, which are part of the panel. */
#ifndef LAB_DEVICE_H
#define LAB_DEVICE_H

#include <linux/types.h>

#define LAB_MAX_LATENCY_NS 100000
#define LAB_MAX_BANKS 64
#define LAB_WHOLE_BP 10000

#define LAB_NR_PAGE_SETS 8
/* 8 GB of them. */
#define LAB_MAX_PAGES (1 << 21)
/* Where the sets are in the panel's file, whose size host/machine.sh gives. */
#define LAB_PAGE_SETS_OFFSET (2 << 20)

/* A bit for each page of RAM, counted without the hole below 4 GB. Knobs number sets from 1. */
struct lab_page_set {
	__u64 words[LAB_MAX_PAGES / 64];
};

/**
 * struct lab_tier - another slow memory, which has latencies and no limits
 * @nodes: a mask of the nodes that it is
 * @page_set: or the number of the set of its pages
 * @latency_ns: the least that a miss takes
 * @write_latency_ns: what a write-back takes
 * @flush_latency_ns: and the CLFLUSH of a dirty line that was announced
 */
struct lab_tier {
	__u64 nodes;
	__u64 page_set;
	__u64 latency_ns;
	__u64 write_latency_ns;
	__u64 flush_latency_ns;
};

/**
 * struct lab_media - the inside of the slow memory; 0 is "none"
 * @kbps: what all banks together can read and write, in 1000 bytes a second
 * @nr_banks: each serves one block at a time
 * @block_bytes: the least that is read or written, if that is more than a line
 * @buffer_latency_ns: what a read takes whose block is in the buffer
 */
struct lab_media {
	__u64 kbps;
	__u64 nr_banks;
	__u64 block_bytes;
	__u64 buffer_latency_ns;
};

/**
 * struct lab_device - how the slow memory differs from DRAM; 0 is "not at all"
 * @write_latency_ns: what a write-back takes
 * @flush_latency_ns: and a CLFLUSH
 * @read_kbps: the limit of all CPUs together, in 1000 bytes a second
 * @write_kbps: likewise
 * @shares_link: writes take a turn under the reads' limit too
 * @dram_nodes: a mask of the nodes that no knob slows
 * @dram_bp: and the share of the other nodes' pages, out of LAB_WHOLE_BP
 * @page_set: the number of a set, outside of which no page is slow
 * @spares_kernel: no knob slows the kernel's accesses
 * @prefetches: the CPUs' stream prefetchers are on
 * @media: what is inside it
 * @second: takes its pages, whatever the other knobs say of them
 */
struct lab_device {
	__u64 write_latency_ns;
	__u64 flush_latency_ns;
	__u64 read_kbps;
	__u64 write_kbps;
	__u64 shares_link;
	__u64 dram_nodes;
	__u64 dram_bp;
	__u64 page_set;
	__u64 spares_kernel;
	__u64 prefetches;
	struct lab_media media;
	struct lab_tier second;
};

#endif
