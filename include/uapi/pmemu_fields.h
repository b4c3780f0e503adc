/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * A device's fields and a report's accounts, a row each. The module and the
 * tools expand these tables into their structs, netlink messages, options,
 * config keys, sweep axes, JSON and CSV.
 *
 * A row's number is its attribute's, and never changes. A new row takes the
 * next free one, and may stand anywhere in its table. A figure gets its counters
 * in arch/budget.c, and takes effect in arch/model.c or kmod/delay/debt.c.
 */
#ifndef _UAPI_PMEMU_FIELDS_H
#define _UAPI_PMEMU_FIELDS_H

/*
 * X(number, attribute, member, kind, column,
 *   name, key, option, example,
 *   help, list_help)
 *
 * attribute	follows PMEMU_DEVICE_A_
 * member	of struct pmemu_device
 * kind		LATENCY: u32, up to PMEMU_LATENCY_MAX_NS
 *		BANDWIDTH: u32, in 1000 bytes a second, from
 *		PMEMU_BANDWIDTH_MIN_KBPS to PMEMU_BANDWIDTH_MAX_KBPS
 *		SIZE: u32, a power of two from 64 to PMEMU_BLOCK_MAX_BYTES
 *		FRACTION: u32, from 0 to PMEMU_WHOLE_BP, of which 0 is a value
 *		NODE: u32, of which 0 is a value; FLAG; STRING: up to PMEMU_NAME_MAX
 *		PATH: a string of up to PMEMU_SLOW_PATH_MAX, as /proc/PID/maps has paths
 *		NODES: u64, a mask
 *		CURVES: an array of struct pmemu_curve
 * column	in the CSV of a sweep without metrics, or 0. A new one goes last
 * name		in messages
 * key		in pmemu.conf, and with its unit appended in JSON and CSV
 * example	of a value, for messages
 * help		of the option; list_help is of sweep's, which takes a list
 *
 * Latencies, bandwidths and what refines them are the "figures". One that is absent
 * or 0 is not set, and at least one latency or bandwidth must be.
 */
/* clang-format off */
#define PMEMU_DEVICE_LATENCIES(X)						\
	/* The total that a pointer chase sees, and so at least DRAM's. */	\
	X(1, READ_LATENCY_NS, read_latency_ns, LATENCY, 4,			\
	  "read latency", "read_latency", "read-latency", "300ns",		\
	  "the same as --latency", "the same as --latency")			\
	/* It counts only where it is above the read latency. */		\
	X(2, WRITE_LATENCY_NS, write_latency_ns, LATENCY, 5,			\
	  "write latency", "write_latency", "write-latency", "500ns",		\
	  "that of a miss which evicts a dirty line", "write latencies")	\
	/* The module only keeps it, for libpmemu. */				\
	X(5, FLUSH_LATENCY_NS, flush_latency_ns, LATENCY, 8,			\
	  "flush latency", "flush_latency", "flush-latency", "100ns",		\
	  "that of a flush and drain, for libpmemu and --pmdk",			\
	  "flush latencies")

#define PMEMU_DEVICE_BANDWIDTHS(X)						\
	X(3, READ_KBPS, read_kbps, BANDWIDTH, 6,				\
	  "read bandwidth", "read_bandwidth", "read-bandwidth", "6.6GB/s",	\
	  "the limit on reads", "limits on reads")				\
	X(4, WRITE_KBPS, write_kbps, BANDWIDTH, 7,				\
	  "write bandwidth", "write_bandwidth", "write-bandwidth", "2.3GB/s",	\
	  "the limit on writes", "limits on writes")

/* These cost nothing by themselves. */
#define PMEMU_DEVICE_REFINEMENTS(X)						\
	/* It counts only where it is below the read latency. */		\
	X(11, SEQUENTIAL_LATENCY_NS, sequential_latency_ns, LATENCY, 41,	\
	  "sequential latency", "sequential_latency", "sequential-latency",	\
	  "169ns", "that of lines which a prefetcher asks for",			\
	  "sequential latencies")						\
	X(12, BLOCK_BYTES, block_bytes, SIZE, 42,				\
	  "block size", "block_size", "block-size", "256B",			\
	  "the least that an access takes of a bandwidth", "block sizes")

/* How much of memory they apply to. If absent, all of it. */
#define PMEMU_DEVICE_FRACTIONS(X)						\
	X(13, SLOW_BP, slow_bp, FRACTION, 43,					\
	  "slow fraction", "slow_fraction", "slow-fraction", "75%",		\
	  "slow this share of memory, as if interleaved",			\
	  "shares of memory to slow: 0%..100%:25%")

/* Where the figures apply. */
#define PMEMU_DEVICE_SCOPE(X)							\
	/* One owner's targets: they start alike, and change together. */	\
	X(8, SHARE, share, STRING, 0,						\
	  "share", "share", "share", "ranks",					\
	  "targets with this name draw on one bandwidth", "")			\
	/* Counted, on two sockets. The calibration is then that node's. */	\
	X(6, SLOW_NODE, slow_node, NODE, 0,					\
	  "slow node", "slow_node", "slow-node", "1",				\
	  "slow only the memory of these NUMA nodes, as in 2 or 1,3", "")	\
	/* These two are sampled, and go with SLOW_NODES, not SLOW_NODE. */	\
	X(15, SLOW_PATH, slow_path, PATH, 0,					\
	  "slow path", "slow_path", "slow-path", "/dev/shm/pool",		\
	  "slow only mappings of this file, or of those below it", "")		\
	X(16, SLOW_PMALLOC, slow_pmalloc, FLAG, 0,				\
	  "slow pmalloc", "slow_pmalloc", "slow-pmalloc", "true",		\
	  "slow only what pmemu_malloc() and pmalloc() give", "")		\
	/* The name of PMEMU_TARGET_A_SECOND_DEVICE, and refused without it. */	\
	X(17, SECOND_TIER, second_tier, STRING, 0,				\
	  "second tier", "second_tier", "second-tier", "far-card",		\
	  "a device of pmemu.conf for other nodes or files", "")		\
	X(7, KERNEL_TIME, kernel_time, FLAG, 0,					\
	  "kernel time", "kernel_time", "kernel-time", "false",			\
	  "charge stalls in the kernel too, as by default", "")

#define PMEMU_DEVICE_FIGURES(X)							\
	PMEMU_DEVICE_LATENCIES(X)						\
	PMEMU_DEVICE_BANDWIDTHS(X)						\
	PMEMU_DEVICE_REFINEMENTS(X)

/* What a sweep can vary. */
#define PMEMU_DEVICE_AXES(X)							\
	PMEMU_DEVICE_FIGURES(X)							\
	PMEMU_DEVICE_FRACTIONS(X)

#define PMEMU_DEVICE_FIELDS(X)							\
	PMEMU_DEVICE_AXES(X)							\
	PMEMU_DEVICE_SCOPE(X)							\
	/* Sampled, on any machine. The calibration is the CPU's own node's. */	\
	X(14, SLOW_NODES, slow_nodes, NODES, 0, "slow nodes", "slow_nodes",	\
	  "", "", "", "")							\
	/* Of no effect without a read latency and a read bandwidth. */		\
	X(10, CURVES, curves, CURVES, 0, "curves", "curves", "", "", "", "")	\
	/* A preset's, for reports. It changes nothing. */			\
	X(9, NAME, name, STRING, 0, "name", "name", "", "", "", "")

/*
 * X(number, attribute, member, total, cause, column), in the order of the JSON
 *
 * attribute	follows PMEMU_ACCOUNTS_A_; each is a u64
 * member	of struct pmemu_accounts, and the key in JSON and CSV
 * total	how threads make a target's: SUM or MAX. The module does not store
 *		what is DERIVED, but works it out for each message
 * cause	follows PMEMU_DEVICE_A_: the field that caused this share of
 *		computed_ns, or UNSPEC. What the shares leave is the read latency's
 * column	as above
 *
 * In every message, computed = paid + credited + owed + dropped.
 */
#define PMEMU_ACCOUNTS(X)							\
	/* Debt: from the model, spun away, and covered by overhead. */		\
	X(2, COMPUTED_NS, computed_ns, SUM, UNSPEC, 0)				\
	X(3, PAID_NS, paid_ns, SUM, UNSPEC, 0)					\
	X(4, CREDITED_NS, credited_ns, SUM, UNSPEC, 0)				\
	X(5, OWED_NS, owed_ns, DERIVED, UNSPEC, 0)				\
	X(6, DROPPED_NS, dropped_ns, SUM, UNSPEC, 0)				\
	/* Time on a CPU. pmemu's own, credited or not, is the overhead. */	\
	X(10, USER_NS, user_ns, SUM, UNSPEC, 0)					\
	X(11, KERNEL_NS, kernel_ns, DERIVED, UNSPEC, 0)				\
	X(12, OVERHEAD_NS, overhead_ns, SUM, UNSPEC, 0)				\
	/* Counted stalls on L3 misses, in the modes that are charged. */	\
	X(13, LOAD_STALL_NS, load_stall_ns, SUM, UNSPEC, 0)			\
	X(14, STORE_STALL_NS, store_stall_ns, SUM, UNSPEC, 0)			\
	/* The part of the loads' that is put down to the slow memory. */	\
	X(27, SLOW_STALL_NS, slow_stall_ns, SUM, UNSPEC, 0)			\
	/* The timer's and overflows. An epoch's length is in user time. */	\
	X(9, INTERRUPTS, interrupts, SUM, UNSPEC, 0)				\
	X(7, EPOCHS, epochs, SUM, UNSPEC, 0)					\
	X(8, LONGEST_EPOCH_NS, longest_epoch_ns, MAX, UNSPEC, 0)		\
	/* The mean of what was owed at one time, weighted by itself. */	\
	X(25, LUMP_NS, lump_ns, DERIVED, UNSPEC, 34)				\
	/* Requests as in pmemu_settle.h. */					\
	X(26, SETTLEMENTS, settlements, SUM, UNSPEC, 0)				\
	X(15, WRITE_LATENCY_NS, write_latency_delay_ns, SUM, WRITE_LATENCY_NS, 0) \
	X(16, READ_BANDWIDTH_NS, read_bandwidth_delay_ns, SUM, READ_KBPS, 0)	\
	X(17, WRITE_BANDWIDTH_NS, write_bandwidth_delay_ns, SUM, WRITE_KBPS, 0)	\
	X(18, KERNEL_DELAY_NS, kernel_delay_ns, SUM, KERNEL_TIME, 0)		\
	/* Of computed_ns, by the share of lines: for another node's memory. */	\
	X(24, FAR_DELAY_NS, far_delay_ns, SUM, UNSPEC, 0)			\
	/* 64-byte lines from and to the slow memory, as far as counted. */	\
	X(19, READ_LINES, read_lines, SUM, UNSPEC, 0)				\
	X(20, WRITTEN_LINES, written_lines, SUM, UNSPEC, 0)			\
	/* Sums of PMEMU_PERSIST_A_*. That delay is no part of computed_ns. */	\
	X(21, FLUSHED_LINES, flushed_lines, SUM, UNSPEC, 0)			\
	X(22, DRAINS, drains, SUM, UNSPEC, 0)					\
	X(23, FLUSH_DELAY_NS, flush_delay_ns, SUM, UNSPEC, 0)

#define PMEMU_ROW_COUNT(...) +1
#define PMEMU_ROW_BIT(number, ...) | 1ULL << (number)
#define PMEMU_DEVICE_ATTR(number, attr, ...) PMEMU_DEVICE_A_##attr = (number),
#define PMEMU_ACCOUNTS_ATTR(number, attr, ...) PMEMU_ACCOUNTS_A_##attr = (number),

enum pmemu_device_attr {
	PMEMU_DEVICE_A_UNSPEC,
	PMEMU_DEVICE_FIELDS(PMEMU_DEVICE_ATTR)
	PMEMU_DEVICE_A_MAX = 0 PMEMU_DEVICE_FIELDS(PMEMU_ROW_COUNT)
};

enum pmemu_accounts_attr {
	PMEMU_ACCOUNTS_A_UNSPEC,
	PMEMU_ACCOUNTS_A_PAD,
	PMEMU_ACCOUNTS(PMEMU_ACCOUNTS_ATTR)
	PMEMU_ACCOUNTS_A_MAX = PMEMU_ACCOUNTS_A_PAD PMEMU_ACCOUNTS(PMEMU_ROW_COUNT)
};
/* clang-format on */

#endif
