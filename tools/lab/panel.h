/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The panel holds the knobs and counts of the lab's memory. The plugin maps it
 * as a file on the host, and the guest sees the same bytes as a PCI BAR.
 */
#ifndef LAB_PANEL_H
#define LAB_PANEL_H

#include "tools/lab/device.h"
#include "tools/lab/topology.h"

#define LAB_PANEL_MAGIC 0x6c656e617062616cULL

/* Every line that memory serves is one miss or one prefetch, never both. */
enum lab_count {
	LAB_LOAD_MISSES,
	LAB_STORE_MISSES,
	/* Lines that the prefetcher brought into L2, and into L3 only. */
	LAB_L2_PREFETCHES,
	LAB_L3_PREFETCHES,
	/* Dirty lines that this CPU's misses and prefetches evicted. */
	LAB_WRITEBACKS,
	/* Each of these is then given for each place: see LAB_AT(). */
	LAB_NR_LINE_KINDS,

	/* Accesses that waited for a prefetch. A load stalls as an L1 miss only. */
	LAB_LATE_PREFETCHES = LAB_NR_LINE_KINDS * (1 + LAB_NR_PLACES),
	/* From here to LAB_STORE_MISS_NS, all are times. */
	LAB_L1D_STALL_NS,
	LAB_L2_STALL_NS,
	LAB_L3_STALL_NS,
	LAB_STORE_STALL_NS,
	/* The stalls of those load misses behind which the store buffer filled. */
	LAB_BACKLOG_STALL_NS,
	/* Time in which the oldest instruction is a load that waits for its line. */
	LAB_RETIRE_STALL_NS,
	/* Times in flight, summed: of all misses of L1, late prefetches too. */
	LAB_FILL_BUFFER_NS,
	/* Of load misses, from when they are known to miss the level. */
	LAB_L2_MISS_NS,
	LAB_L3_MISS_NS,
	/* The time in which there is any of those last. */
	LAB_L3_PENDING_NS,
	/* The time in which L2 waits for any line: a load's, a store's or a prefetch's. */
	LAB_L2_BUSY_NS,
	LAB_STORE_MISS_NS,
	/* Hits too. */
	LAB_STORES_RETIRED,

	/* These three are 0 in kernel mode. Lines that non-temporal stores wrote. */
	LAB_NT_LINES,
	LAB_INSTRUCTIONS,
	/* Advances when the CPU enters the kernel. */
	LAB_USER_TICKS,
	LAB_NR_COUNTS
};

/* The count of those lines of a kind whose home is at an enum lab_place. */
#define LAB_AT(place, kind) (LAB_NR_LINE_KINDS * (1 + (place)) + (kind))

/**
 * struct lab_cpu_counts - has one writer, and host cache lines of its own
 * @count: in user mode
 * @kernel: in kernel mode; all 0 without --cache-kernel
 * @home_reads: lines that this CPU read from each node, in either mode
 * @home_writes: and wrote back to it. A node's total is the sum over all CPUs
 * @media_reads: the reads of slow memory that its buffer did not serve
 * @media_writes: the write-backs to it that its buffer did not merge
 */
struct lab_cpu_counts {
	__u64 count[LAB_NR_COUNTS];
	__u64 kernel[LAB_NR_COUNTS];
	__u64 home_reads[LAB_MAX_NODES];
	__u64 home_writes[LAB_MAX_NODES];
	__u64 media_reads, media_writes;
} __attribute__((aligned(128)));

/* One for each general counter. */
#define LAB_NR_ALARMS 8

/* It rings when the counts in the two masks add up to the total. */
struct lab_alarm {
	__u64 user, kernel;
	__u64 total;
};

/**
 * struct lab_cpu_alarms - when a CPU's counters will overflow; used on that CPU
 * @armed: a mask of the alarms. The plugin clears the bit of one that has rung.
 * @held: the guest is amid what would be one instruction, so an interrupt must wait
 * @masks_entry: an interrupt masks the APIC's entry for the next, as on Intel
 * @alarm: valid where armed
 */
struct lab_cpu_alarms {
	__u64 armed, held, masks_entry;
	struct lab_alarm alarm[LAB_NR_ALARMS];
} __attribute__((aligned(128)));

/* Where an access found its line. */
enum lab_level {
	LAB_LEVEL_NO_ACCESS,
	LAB_LEVEL_L1,
	/* The cache had it, or a prefetch had asked for it. */
	LAB_LEVEL_L2,
	LAB_LEVEL_MEMORY,
};

/**
 * struct lab_record - a sampled op
 * @valid: the plugin sets it and raises an interrupt; the guest clears it
 * @ip: of its instruction, or of the start of its block
 * @level: an enum lab_level
 * @address: the virtual one, if it made an access
 * @store: whether that was a store
 * @place: the enum lab_place of the line's home, at LAB_LEVEL_MEMORY
 */
struct lab_record {
	__u64 valid, ip, level, address, store, place;
};

/* The counters that have PEBS come first. */
#define LAB_NR_PEBS 4
/* This watcher only keeps the count of L1 misses going. */
#define LAB_L1_WATCHER LAB_NR_PEBS
#define LAB_IBS_WATCHER (LAB_NR_PEBS + 1)
#define LAB_NR_WATCHERS 8

/* A watcher's byte: in which modes it watches, and what. */
#define LAB_WATCH_KERNEL 0x01
#define LAB_WATCH_USER 0x02
#define LAB_WATCH_L3_MISSES 0x04
#define LAB_WATCH_L1_MISSES 0x08
#define LAB_WATCH_STORES 0x10
#define LAB_WATCH_OPS 0x20

/* The count starts again from a random number below this. */
#define LAB_IBS_RANDOM 128

/**
 * struct lab_ibs - AMD's op sampling. It stands still while it has a valid record.
 * @count: goes up
 * @max: the count at which an op is tagged
 * @rate: to count cycles, their rate in eighths of the TSC's; 0 to count ops
 * @counted_at: the TSC up to which cycles are counted
 * @misses_only: a tagged op that does not go to memory is dropped
 * @tagged: the tagged op's place in the running block, from 1; or 0
 * @record: of that op
 */
struct lab_ibs {
	__u64 count, max, rate, counted_at, misses_only, tagged;
	struct lab_record record;
};

/**
 * struct lab_cpu_sampler - a CPU's address sampling; used on that CPU
 * @watch: a byte for each watcher, so that an NMI cannot undo a change to another
 * @watching: all of them at once
 * @l1_misses: of loads in user and in kernel mode, while anything is watched
 * @pebs_enabled: a mask of the counters that may write a record
 * @pebs_left: each counter's events from now to the one that it records
 * @pebs: its record
 * @ibs: runs while its watcher is set
 */
struct lab_cpu_sampler {
	union {
		__u8 watch[LAB_NR_WATCHERS];
		__u64 watching;
	};
	__u64 l1_misses[2];
	__u64 pebs_enabled, pebs_left[LAB_NR_PEBS];
	struct lab_record pebs[LAB_NR_PEBS];
	struct lab_ibs ibs;
} __attribute__((aligned(128)));

/* In kernel mode. None includes the shim's or pmemu_lab.ko's own work. */
enum lab_kernel_count {
	LAB_KERNEL_INSTRUCTIONS,
	/* Those of them in pmemu.ko. */
	LAB_MODULE_INSTRUCTIONS,
	/* Instructions that take tens of cycles. */
	LAB_COUNTER_READS,
	LAB_CLOCK_READS,
	LAB_DIVISIONS,
	/* Times that the module spun with interrupts off. */
	LAB_SPINS,
	LAB_WATCHED_CALLS,
	/* The module's, from such a call until interrupts are on again. */
	LAB_WATCHED_INSTRUCTIONS,
	LAB_NR_KERNEL_COUNTS
};

/* The most seen at one time. The guest clears them. */
enum lab_peak {
	/* Instructions with interrupts off, where the module ran; not its spin. */
	LAB_PEAK_STRETCH,
	LAB_PEAK_WATCHED_INSTRUCTIONS,
	LAB_PEAK_WATCHED_READS,
	LAB_NR_PEAKS
};

struct lab_cpu_tally {
	__u64 count[LAB_NR_KERNEL_COUNTS];
	__u64 peak[LAB_NR_PEAKS];
} __attribute__((aligned(128)));

struct lab_range {
	__u64 start, end;
};

/**
 * struct lab_tally - what --count-kernel counts; the guest sets the addresses
 * @enabled: whether the option was given
 * @module: pmemu.ko's code
 * @shim: the part of it that stands in for register accesses
 * @silicon: pmemu_lab.ko's code
 * @counter_read: the shim's function that stands in for RDPMC
 * @watched: a function of the module that is called with interrupts off
 * @cpu: the counts
 */
struct lab_tally {
	__u64 enabled;
	struct lab_range module, shim, silicon;
	__u64 counter_read;
	__u64 watched;
	struct lab_cpu_tally cpu[LAB_MAX_CPUS];
};

/**
 * struct lab_panel - the shared file
 * @magic: LAB_PANEL_MAGIC
 * @tsc_khz: TSC ticks in a millisecond of the guest's time
 * @topology: as the options gave it
 * @latency_ns: the knob: the least that a miss takes; 0 makes it free
 * @device: the other knobs
 * @watches_user: whether --no-spin was not given
 * @caches_kernel: whether --cache-kernel was given
 * @trim_ticks: the part of a miss that passes outside the plugin's spin
 * @cpu: what each CPU has done since boot
 * @alarms: when to interrupt each CPU
 * @tally: what --count-kernel adds to that
 * @samplers: which accesses each CPU records
 */
struct lab_panel {
	__u64 magic;
	__u64 tsc_khz;
	struct lab_topology topology;
	__u64 latency_ns;
	struct lab_device device;
	__u64 watches_user;
	__u64 caches_kernel;
	__s64 trim_ticks;
	struct lab_cpu_counts cpu[LAB_MAX_CPUS];
	struct lab_cpu_alarms alarms[LAB_MAX_CPUS];
	struct lab_tally tally;
	struct lab_cpu_sampler samplers[LAB_MAX_CPUS];
};

#endif
