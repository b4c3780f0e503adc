/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The generic netlink protocol of pmemu.ko.
 *
 * Numbers here never change: new commands and attributes go at the end of
 * their enum, and a client skips attributes that it does not know. A request
 * with an unknown attribute or a value out of range is refused whole. Every
 * refusal changes nothing and carries an extended-ack message, with the codes
 * of pmemu_reasons.h.
 *
 * An administrator has CAP_SYS_ADMIN in the initial user namespace. A member
 * is a process of that namespace in the group PMEMU_MACHINE_A_GROUP. Pids are
 * read and reported in the caller's pid namespace. Administrators see every
 * target; other users see only those that they started.
 *
 * A "selector" is exactly one of PMEMU_TARGET_A_ID, _PID and _CGROUP. A pid or
 * a path selects the newest target started on it, a running one first.
 *
 * PMEMU_CMD_GET_MACHINE (anyone)
 *	Reply: PMEMU_MACHINE_A_*.
 *
 * PMEMU_CMD_SET_MACHINE (administrator)
 *	Request: any of PMEMU_MACHINE_A_BACKEND, _EPOCH_MIN_NS, _EPOCH_MAX_NS,
 *	_GROUP, _MEMBERS_KERNEL_TIME and _CPU. The others keep their values.
 *	With _LOAN, only _BACKEND and _CPU are taken, and the earlier ones come
 *	back once the sender has exited and the counters are idle.
 *	EBUSY: _CPU differs from the present one while counters are in use.
 *
 * PMEMU_CMD_START (administrator; a member, for processes of their own)
 *	Request: PMEMU_TARGET_A_PID or _CGROUP; _DEVICE; _CALIBRATION; and
 *	optionally _MODEL, _NO_INJECT, _HOLD, _LABEL, _EPOCH_MAX_NS,
 *	_E_CORE_CALIBRATION, _BEST_EFFORT, _PAUSED, _OPTIONAL, _TRIAL,
 *	_BROKEN_SIGNALS, _PREFETCH_GAIN_PCT, _ROUTES, _SECOND_DEVICE and _PROFILE.
 *	An administrator may add _EPOCH_SHORTEST_NS with _EPOCH_LONGEST_NS.
 *	Reply: the target.
 *	ESRCH: no such process.  EEXIST: it has a target already.
 *	EINVAL: a kernel thread, or a bad request.  ERANGE: a bad figure.
 *	ENODEV: no PMU.  EOPNOTSUPP: an unknown CPU, or no events for the model
 *	or for a setting of the device.
 *	EBUSY: the counters are taken.  ENOSPC: a limit is reached.
 *	EPERM: the caller may not, or not for this process.
 *
 * PMEMU_CMD_SET (administrator, or the member who started the target)
 *	Request: a selector, and any of PMEMU_TARGET_A_DEVICE, _CALIBRATION,
 *	_E_CORE_CALIBRATION, _EPOCH_MAX_NS, _BEST_EFFORT, _OPTIONAL,
 *	_BROKEN_SIGNALS, _PREFETCH_GAIN_PCT, _ROUTES and _SECOND_DEVICE. A nest
 *	replaces the whole of the earlier one, and _DEVICE both tiers. A target that
 *	began without samples cannot have them. The totals carry on.
 *	Reply: the target.
 *	ENOENT: no such target, or another's.  ESRCH: it has ended.
 *	EPERM: the caller is neither an administrator nor a member.
 *
 * PMEMU_CMD_STOP (as PMEMU_CMD_SET)
 *	Request: a selector, and optionally PMEMU_TARGET_A_HOLD.
 *	Reply: the target's final report.
 *	The target is then forgotten, unless the request has _HOLD, or the target
 *	was running and has _HOLD: then it stays listed until a second
 *	PMEMU_CMD_STOP, as does a target whose last thread has exited. A target's
 *	_HOLD lapses when the process that sent it exits.
 *
 * PMEMU_CMD_GET_TARGET (anyone)
 *	Request: a selector, or NLM_F_DUMP for all in the order of their ids.
 *	Reply: a message of PMEMU_TARGET_A_* for each.
 *
 * PMEMU_CMD_GET_THREAD (anyone; NLM_F_DUMP only)
 *	Request: PMEMU_TARGET_A_ID.
 *	Reply: a message of PMEMU_THREAD_A_* for each thread.
 *
 *	Both dumps resume by id: what exists throughout is listed exactly once.
 *
 * PMEMU_CMD_GET_PROFILE (anyone; NLM_F_DUMP only)
 *	Request: PMEMU_TARGET_A_ID.
 *	Reply: a message of PMEMU_SITE_A_* for each site; none without _PROFILE.
 *
 * PMEMU_CMD_PAUSE, PMEMU_CMD_RESUME (as PMEMU_CMD_SET)
 *	Request: a selector, for every thread of that target; or none, for the
 *	threads of the calling process. A paused thread is neither counted nor
 *	delayed, and its children begin paused.  Reply: the target.
 *
 * PMEMU_CMD_GET_SELF (anyone)
 *	Reply: the calling thread's target, whoever started it, with the
 *	thread's own _PAUSED.  ENOENT: it has none.
 *
 * PMEMU_CMD_PERSIST (anyone)
 *	Request: PMEMU_PERSIST_A_*: what the calling thread has flushed since it
 *	last said so. The lines draw on the target's write bandwidth.
 *	Reply: PMEMU_TARGET_A_ID, _DEVICE, _NO_INJECT and the thread's _PAUSED.
 *	ENOENT: it has no target.
 *
 * PMEMU_CMD_ENDED (sent to the multicast group PMEMU_GENL_EVENTS)
 *	A target has ended or was stopped. Anyone can listen, so this carries
 *	PMEMU_TARGET_A_ID alone. Events reach the initial network namespace.
 */
#ifndef _UAPI_PMEMU_NETLINK_H
#define _UAPI_PMEMU_NETLINK_H

#include <linux/types.h>

/* PMEMU_DEVICE_A_* and PMEMU_ACCOUNTS_A_*. */
#include "pmemu_fields.h"

#define PMEMU_GENL_NAME "pmemu"
#define PMEMU_GENL_VERSION 1
#define PMEMU_GENL_EVENTS "events"

#define PMEMU_LATENCY_MAX_NS 100000
#define PMEMU_EPOCH_FLOOR_NS 5000
#define PMEMU_EPOCH_CEILING_NS 100000000
#define PMEMU_EPOCH_DEFAULT_MIN_NS 10000
#define PMEMU_EPOCH_DEFAULT_MAX_NS 1000000
/* Unless the bounds lie either side of this, the timer alone ends epochs. */
#define PMEMU_LUMP_MAX_NS 100000
#define PMEMU_INTERRUPT_COST_MAX_NS 20000
#define PMEMU_BANDWIDTH_MIN_KBPS 1000
#define PMEMU_BANDWIDTH_MAX_KBPS 4000000000U
#define PMEMU_BLOCK_MAX_BYTES 4096
#define PMEMU_PARALLELISM_MAX_PCT 6400
#define PMEMU_STREAM_DEPTH_MAX_PCT 25600
#define PMEMU_LATE_GAIN_MAX_PCT 3200
#define PMEMU_LATE_SLACK_MAX_NS 1000
#define PMEMU_PERSIST_LINES_MAX 16777216
#define PMEMU_PREFETCH_GAIN_MAX_PCT 1000
#define PMEMU_CURVES_MAX 6
#define PMEMU_CURVE_POINTS_MAX 12
#define PMEMU_PEAK_SPREAD_MAX 16
#define PMEMU_WHOLE_BP 10000
#define PMEMU_ALL_READS_BP PMEMU_WHOLE_BP
/* A route's nodes are below this. */
#define PMEMU_ROUTE_NODES 64
/* The longest strings, without their NUL. */
#define PMEMU_LABEL_MAX 127
#define PMEMU_NAME_MAX 63
#define PMEMU_CGROUP_PATH_MAX 1023
#define PMEMU_SLOW_PATH_MAX 255
#define PMEMU_PROFILE_SITES_MAX 16384
/* In a profile, for all of the kernel's code and memory. */
#define PMEMU_KERNEL_NAME "[kernel]"
/* The longest messages about a target, and about a site, with their headers. */
#define PMEMU_TARGET_MESSAGE_MAX 6144
#define PMEMU_SITE_MESSAGE_MAX 8448
#define PMEMU_NO_GROUP 0xffffffffU

enum pmemu_cmd {
	PMEMU_CMD_UNSPEC,
	PMEMU_CMD_GET_MACHINE,
	PMEMU_CMD_SET_MACHINE,
	PMEMU_CMD_START,
	PMEMU_CMD_SET,
	PMEMU_CMD_STOP,
	PMEMU_CMD_GET_TARGET,
	PMEMU_CMD_GET_THREAD,
	PMEMU_CMD_ENDED,
	PMEMU_CMD_PAUSE,
	PMEMU_CMD_RESUME,
	PMEMU_CMD_GET_SELF,
	PMEMU_CMD_PERSIST,
	PMEMU_CMD_GET_PROFILE,
};

enum pmemu_backend_id {
	PMEMU_BACKEND_AUTO,
	PMEMU_BACKEND_DIRECT,
	PMEMU_BACKEND_PERF,
	PMEMU_NR_BACKENDS
};

enum pmemu_model_id {
	/* PMEMU_MODEL_UNIFIED. Never in a reply. */
	PMEMU_MODEL_DEFAULT,
	PMEMU_MODEL_STALLS,
	PMEMU_MODEL_FULL,
	PMEMU_MODEL_QUARTZ,
	PMEMU_MODEL_WEIGHTED,
	PMEMU_MODEL_MISSES,
	/* It has the terms that the CPU's events and the free counters allow. */
	PMEMU_MODEL_UNIFIED,
	PMEMU_NR_MODELS
};

/* Where a model's constants come from. */
enum pmemu_origin {
	PMEMU_ORIGIN_NOMINAL,
	/* Fitted to published measurements of this CPU. */
	PMEMU_ORIGIN_PUBLISHED,
	/* Fitted on this machine. */
	PMEMU_ORIGIN_FITTED,
};

/* What a report must say about how its figures were made. */
enum pmemu_note {
	/* The model counts misses, not stalls. */
	PMEMU_NOTE_COARSE,
	/* The model's term for these found no counter. */
	PMEMU_NOTE_NO_STORES,
	PMEMU_NOTE_NO_PREFETCHES,
	/* Write-backs are the socket's, so a neighbour's count as the target's. */
	PMEMU_NOTE_WRITES_OF_SOCKET,
	/* Write-backs are L2's, unchecked against the uncore's. */
	PMEMU_NOTE_WRITES_OF_L2,
	/* No lines are counted, so nothing bounds the pace of a stream. */
	PMEMU_NOTE_NO_STREAMS,
	/* Non-temporal stores show only in the uncore's writes, if at all. */
	PMEMU_NOTE_NO_NT_STORES,
	PMEMU_NR_NOTES
};

/* What has happened to a target. "Itself" is any of its own threads. */
enum pmemu_touch {
	/* Its device, calibration or longest epoch was changed. */
	PMEMU_TOUCH_CHANGED,
	PMEMU_TOUCH_CHANGED_ITSELF,
	/* A change to another target of its share changed its bandwidth or curves. */
	PMEMU_TOUCH_SHARE_CHANGED,
	/* The machine's epoch bounds changed under it. */
	PMEMU_TOUCH_EPOCHS_CHANGED,
	PMEMU_TOUCH_BEGAN_PAUSED,
	PMEMU_TOUCH_PAUSED,
	PMEMU_TOUCH_PAUSED_ITSELF,
	PMEMU_TOUCH_RESUMED,
	PMEMU_TOUCH_RESUMED_ITSELF,
	/* A thread that it covers was in another target. */
	PMEMU_TOUCH_OVERLAPPED,
	/* Other targets or counting sessions cost it a term of its model. */
	PMEMU_TOUCH_CROWDED,
	PMEMU_NR_TOUCHES
};

enum pmemu_target_state {
	PMEMU_TARGET_RUNNING,
	/* Its last thread has gone. */
	PMEMU_TARGET_ENDED,
	/* PMEMU_CMD_STOP ended it. */
	PMEMU_TARGET_STOPPED,
};

enum pmemu_machine_attr {
	PMEMU_MACHINE_A_UNSPEC,
	PMEMU_MACHINE_A_VERSION, /* string: the module's */
	PMEMU_MACHINE_A_CPU_NAME, /* string; absent for an unknown CPU */
	/* string: why nothing can be emulated here; absent if it can */
	PMEMU_MACHINE_A_OBSTACLE,
	PMEMU_MACHINE_A_BACKEND, /* u32: enum pmemu_backend_id */
	PMEMU_MACHINE_A_EPOCH_MIN_NS, /* u32 */
	PMEMU_MACHINE_A_EPOCH_MAX_NS, /* u32 */
	PMEMU_MACHINE_A_GROUP, /* u32: a gid, or PMEMU_NO_GROUP */
	PMEMU_MACHINE_A_HOOKED, /* flag: hooks and counters are in use */
	PMEMU_MACHINE_A_CALLER_IS_ADMIN, /* flag */
	PMEMU_MACHINE_A_CALLER_IS_MEMBER, /* flag */
	/* nest of uapi/pmemu_cpu.h; in requests only. Empty: the built-in table */
	PMEMU_MACHINE_A_CPU,
	/* u8: 1, as at first, if members may ask for kernel time; else 0 */
	PMEMU_MACHINE_A_MEMBERS_KERNEL_TIME,
	/* In replies only. Strings such as "8-15,20", absent if there are none. */
	PMEMU_MACHINE_A_E_CORES, /* a hybrid CPU's */
	/* E-cores that lack the others' L3, so that no calibration holds there */
	PMEMU_MACHINE_A_LOW_POWER_CORES,
	PMEMU_MACHINE_A_LOAN, /* flag; in requests only */
	PMEMU_MACHINE_A_OBSTACLE_REASON, /* u32: _OBSTACLE's enum pmemu_reason */

	__PMEMU_MACHINE_A_END,
	PMEMU_MACHINE_A_MAX = __PMEMU_MACHINE_A_END - 1
};

enum pmemu_target_attr {
	PMEMU_TARGET_A_UNSPEC,
	PMEMU_TARGET_A_ID, /* u32: from 1, not reused while the module lives */
	PMEMU_TARGET_A_PID, /* u32; 0 in a reply if outside the namespace */
	/* string: a cgroup v2 path from the root, such as "/a.slice/b" */
	PMEMU_TARGET_A_CGROUP,
	PMEMU_TARGET_A_DEVICE, /* nest of PMEMU_DEVICE_A_* */
	PMEMU_TARGET_A_CALIBRATION, /* nest of PMEMU_CALIBRATION_A_* */
	PMEMU_TARGET_A_MODEL, /* u32: enum pmemu_model_id */
	PMEMU_TARGET_A_NO_INJECT, /* flag: compute the debt, then drop it */
	PMEMU_TARGET_A_HOLD, /* flag: its starter will collect the report */
	PMEMU_TARGET_A_LABEL, /* string: the starter's, to know it again */
	/* u32: shorter epochs than the machine's longest; 0 for no such wish */
	PMEMU_TARGET_A_EPOCH_MAX_NS,

	/* In replies only. */
	PMEMU_TARGET_A_STATE, /* u32: enum pmemu_target_state */
	PMEMU_TARGET_A_UID, /* u32: who started it */
	PMEMU_TARGET_A_BY_ADMIN, /* flag */
	PMEMU_TARGET_A_COMM, /* string: the process's name, any bytes */
	PMEMU_TARGET_A_BACKEND, /* u32: enum pmemu_backend_id */
	PMEMU_TARGET_A_THREADS, /* u32: threads now */
	PMEMU_TARGET_A_THREADS_SEEN, /* u32: threads ever */
	PMEMU_TARGET_A_ACCOUNTS, /* nest of PMEMU_ACCOUNTS_A_*: all threads ever */
	/* string: why the figures cannot be trusted; absent if they can */
	PMEMU_TARGET_A_DEGRADED,
	PMEMU_TARGET_A_NOTES, /* u32: a mask of 1 << enum pmemu_note */
	/* u32: a mask of 1 << PMEMU_DEVICE_A_*: see _BEST_EFFORT and _OPTIONAL */
	PMEMU_TARGET_A_LEFT_OUT,

	/* In requests too. */
	/* as _CALIBRATION, which a hybrid CPU's E-cores otherwise share */
	PMEMU_TARGET_A_E_CORE_CALIBRATION,
	/* flag: leave out a write latency or bandwidth that cannot be honoured */
	PMEMU_TARGET_A_BEST_EFFORT,
	PMEMU_TARGET_A_PAUSED, /* flag; in a reply, every thread is paused */
	/*
	 * u32: as _LEFT_OUT: figures to leave out if they cannot be honoured.
	 * The target is degraded if its traffic could have felt one of those
	 */
	PMEMU_TARGET_A_OPTIONAL,
	/* flag: it is there to check the counters, and its replies have _COUNTS */
	PMEMU_TARGET_A_TRIAL,
	/* u32: a mask of 1 << enum pmemu_signal: those not to be used */
	PMEMU_TARGET_A_BROKEN_SIGNALS,
	/* u32: prefetched lines per 100 that the CPU counts; 0 means 100 */
	PMEMU_TARGET_A_PREFETCH_GAIN_PCT,
	/* an array of struct pmemu_route; in requests only */
	PMEMU_TARGET_A_ROUTES,
	/* In replies only. */
	PMEMU_TARGET_A_SIGNALS, /* u32: as _BROKEN_SIGNALS: those in use */
	/* an array of u64, by enum pmemu_signal, up to the last closed epoch */
	PMEMU_TARGET_A_COUNTS,
	PMEMU_TARGET_A_TOUCHES, /* u32: a mask of 1 << enum pmemu_touch */
	/*
	 * u32: in a request, its own epoch bounds in place of the machine's. In a
	 * reply, those in force, which _EPOCH_MAX_NS may have lowered
	 */
	PMEMU_TARGET_A_EPOCH_SHORTEST_NS,
	PMEMU_TARGET_A_EPOCH_LONGEST_NS,
	/* u32, in replies with _DEGRADED: all causes, as 1 << enum pmemu_fault */
	PMEMU_TARGET_A_FAULTS,
	PMEMU_TARGET_A_ORIGIN, /* u32, in replies: enum pmemu_origin */
	/* u64, with _COUNTS: the core cycles that its user time took */
	PMEMU_TARGET_A_CYCLES,

	/* as _DEVICE, for other memory. Both must be sampled; the first has the kernel time */
	PMEMU_TARGET_A_SECOND_DEVICE,
	PMEMU_TARGET_A_PROFILE, /* flag: keep sites for PMEMU_CMD_GET_PROFILE */
	/* u64 each, in replies about a target that takes samples. */
	PMEMU_TARGET_A_SAMPLES,
	PMEMU_TARGET_A_SLOW_SAMPLES, /* those of them in either tier */
	/* the standard error that chance in those gives to the computed delay */
	PMEMU_TARGET_A_SAMPLING_ERROR_NS,
	PMEMU_TARGET_A_SECOND_DELAY_NS, /* the second tier's part of that delay */

	__PMEMU_TARGET_A_END,
	PMEMU_TARGET_A_MAX = __PMEMU_TARGET_A_END - 1
};

/*
 * How the memory of one node differs, from the CPUs of another or the same, from
 * the memory that the calibration describes. Lines that come by a route which is
 * not listed degrade the target, once they are enough to matter.
 */
struct pmemu_route {
	__u16 cpu_node;
	__u16 memory_node;
	/* To add to the DRAM latency, and to the stall per miss. */
	__s32 offset_ps;
	/* As _BROKEN_SIGNALS: which of far, remote and expander fills count it. */
	__u32 signals;
};

struct pmemu_curve_point {
	/* Of reads and writes together. */
	__u32 kbps;
	__u32 latency_ns;
};

/*
 * Latency against bandwidth, for one mix of reads and writes. From point to point
 * the bandwidth rises, to the curve's peak, and the latency does not fall. A device
 * has up to PMEMU_CURVES_MAX, with the most reads first. No peak is over
 * PMEMU_PEAK_SPREAD_MAX times the first curve's, or as far below it.
 *
 * They give a shape. Latencies are shifted so that the very first is the device's
 * read latency, and bandwidths scaled so that the first peak is its read bandwidth.
 * Writes are part of the load if it has a write bandwidth.
 */
struct pmemu_curve {
	/* The share of reads in the traffic, up to PMEMU_ALL_READS_BP. */
	__u16 read_bp;
	__u16 nr_points;
	struct pmemu_curve_point points[PMEMU_CURVE_POINTS_MAX];
};

enum pmemu_calibration_attr {
	PMEMU_CALIBRATION_A_UNSPEC,
	/* Both u32, required: 1 ns <= stall <= latency <= PMEMU_LATENCY_MAX_NS. */
	PMEMU_CALIBRATION_A_DRAM_LATENCY_PS,
	PMEMU_CALIBRATION_A_STALL_PER_MISS_PS,
	/* u32: what a timer interrupt costs beyond what the module can time */
	PMEMU_CALIBRATION_A_INTERRUPT_COST_NS,
	/* string: where the figures come from, for reports; as long as a label */
	PMEMU_CALIBRATION_A_SOURCE,
	/* u32, for a coarse model: misses in flight at once; by default 100 */
	PMEMU_CALIBRATION_A_PARALLELISM_PCT,
	/* u32 each, for PMEMU_MODEL_UNIFIED. Without them it has its own. */
	PMEMU_CALIBRATION_A_STREAM_DEPTH_PCT, /* a stream's lines in flight */
	/* These two go together, and mean that the model was fitted here. */
	PMEMU_CALIBRATION_A_LATE_GAIN_PCT,
	PMEMU_CALIBRATION_A_LATE_SLACK_NS,

	__PMEMU_CALIBRATION_A_END,
	PMEMU_CALIBRATION_A_MAX = __PMEMU_CALIBRATION_A_END - 1
};

enum pmemu_persist_attr {
	PMEMU_PERSIST_A_UNSPEC,
	PMEMU_PERSIST_A_LINES, /* u32: up to PMEMU_PERSIST_LINES_MAX */
	PMEMU_PERSIST_A_DRAINS, /* u32 */
	PMEMU_PERSIST_A_DELAY_NS, /* u32: what the thread spun for them itself */

	__PMEMU_PERSIST_A_END,
	PMEMU_PERSIST_A_MAX = __PMEMU_PERSIST_A_END - 1
};

/*
 * An instruction's accesses to one mapping of slow memory. There may be several alike.
 * A name is a path, or words in brackets; it is absent if it is not known.
 */
enum pmemu_site_attr {
	PMEMU_SITE_A_UNSPEC,
	PMEMU_SITE_A_PAD,
	PMEMU_SITE_A_CODE, /* string, any bytes: the instruction's mapping */
	PMEMU_SITE_A_OFFSET, /* u64: its place in that file */
	PMEMU_SITE_A_DATA, /* string, any bytes: the mapping that it accessed */
	PMEMU_SITE_A_DELAY_NS, /* u64: its part of the computed delay */
	PMEMU_SITE_A_SAMPLES, /* u32 */
};

enum pmemu_thread_attr {
	PMEMU_THREAD_A_UNSPEC,
	PMEMU_THREAD_A_TID, /* u32; 0 if outside the caller's namespace */
	PMEMU_THREAD_A_PID, /* u32; likewise */
	PMEMU_THREAD_A_COMM, /* string: any bytes */
	PMEMU_THREAD_A_ACCOUNTS, /* nest of PMEMU_ACCOUNTS_A_* */
	PMEMU_THREAD_A_PAUSED, /* flag */

	__PMEMU_THREAD_A_END,
	PMEMU_THREAD_A_MAX = __PMEMU_THREAD_A_END - 1
};

#endif
