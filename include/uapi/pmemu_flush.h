/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * How a slowed thread reports its flushes and learns of its device. It may be
 * out of descriptors, in a signal handler or under seccomp, so this rides on a
 * system call that needs nothing, and that is harmless without the module:
 * the 64-bit getpid(), with these registers.
 *
 *	rdi	PMEMU_FLUSH_KEY. Clear it afterwards.
 *	rsi	lines, up to PMEMU_PERSIST_LINES_MAX; in its upper half, transfers
 *	rdx	drains, up to U32_MAX
 *	r10	the nanoseconds that the thread spun for them, up to U32_MAX
 *	r9	the address of the thread's struct pmemu_flush_tally, or 0
 *	r8	0. If the thread has a target, it comes back as a
 *		union pmemu_flush_answer.
 *
 * The counts are booked as by PMEMU_CMD_PERSIST. Larger ones degrade the target.
 */
#ifndef _UAPI_PMEMU_FLUSH_H
#define _UAPI_PMEMU_FLUSH_H

#include <linux/types.h>

#define PMEMU_FLUSH_KEY 0x706d656d75666c31ULL

/* Report at least this often, so that bandwidth is waited for in time. */
#define PMEMU_FLUSH_BATCH_LINES 4096

enum pmemu_flush_count {
	PMEMU_FLUSH_LINES,
	PMEMU_FLUSH_DRAINS,
	PMEMU_FLUSH_DELAY_NS,
	/* The lines of every block that they opened, and so the bandwidth that they take. */
	PMEMU_FLUSH_TRANSFERS,
	PMEMU_FLUSH_NR_COUNTS
};

/*
 * When the thread calls exit, exit_group or execve, the module books what is
 * made and not told, and sets told to made. More than two batches of lines
 * degrade the target.
 */
struct pmemu_flush_tally {
	__u64 made[PMEMU_FLUSH_NR_COUNTS];
	__u64 told[PMEMU_FLUSH_NR_COUNTS];
};

#define PMEMU_FLUSH_SLOWED 0x1 /* in every answer */
#define PMEMU_FLUSH_PAUSED 0x2
#define PMEMU_FLUSH_NO_INJECT 0x4
/* A private mapping of /dev/zero is slow, if its offset is PMEMU_PMALLOC_OFFSET or more. */
#define PMEMU_FLUSH_PMALLOC 0x8
#define PMEMU_PMALLOC_OFFSET (1ULL << 60)

union pmemu_flush_answer {
	__u64 word;
	struct {
		__u8 flags;
		__u8 block_lines; /* a power of two */
		__s16 slow_node; /* -1 for none; of several, the first */
		__u32 latency_ns;
	};
};

#endif
