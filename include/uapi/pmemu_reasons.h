/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * Why the module refuses a request, or degrades a target. A row's place is its
 * number, which never changes: new rows go at the end. The wording may change.
 *
 * A refusal's extended ack has all of its reasons in NLMSGERR_ATTR_COOKIE, a byte
 * each, and the line of the first in NLMSGERR_ATTR_MSG. What the netlink core
 * refuses has no cookie, and older kernels leave it out at the end of a dump.
 *
 * A line is "cause; fix". It has no fix where that depends on the client, or on
 * who is asking: the client adds its own.
 */
#ifndef _UAPI_PMEMU_REASONS_H
#define _UAPI_PMEMU_REASONS_H

#include "pmemu_count.h"

/* As many as the smallest cookie holds. */
#define PMEMU_REASONS_MAX 8

#define PMEMU_QUOTE(token) #token
#define PMEMU_DECIMAL(macro) PMEMU_QUOTE(macro)

/* clang-format off */

/* X(name, errno, line), numbered from 1 */
#define PMEMU_REASONS(X) \
	/* Who asks */ \
	X(USER_NAMESPACE, EPERM, "permission denied: pmemu cannot be used from inside a user namespace; run this on the host") \
	X(NOT_IN_GROUP, EPERM, "permission denied: this needs CAP_SYS_ADMIN or the group named in pmemu.conf; use sudo, or ask to join that group") \
	X(NOT_ADMIN, EPERM, "permission denied: this needs CAP_SYS_ADMIN; use sudo") \
	X(SETTINGS_NEED_ADMIN, EPERM, "permission denied: machine settings need CAP_SYS_ADMIN; ask an administrator") \
	X(CGROUP_NEEDS_ADMIN, EPERM, "permission denied: only an administrator can slow a cgroup; name a process of your own, or ask an administrator") \
	X(EPOCHS_NEED_ADMIN, EPERM, "permission denied: only an administrator can choose epoch bounds; leave them out") \
	X(KERNEL_TIME_FORBIDDEN, EPERM, "permission denied: pmemu.conf forbids kernel time to members; leave it out, or ask an administrator") \
	X(PROCESS_NOT_OWN, EPERM, "permission denied: the process is privileged or another user's (it has other ids than yours, or a capability that you lack); name one of your own, or ask an administrator") \
	X(TARGET_NOT_OWN, EPERM, "permission denied: someone else slows this process; ask them to pause or resume it") \
	/* What is named */ \
	X(NO_SUBJECT, EINVAL, "the request does not say what to slow; give either a pid or a cgroup") \
	X(NOT_ONE_SELECTOR, EINVAL, "the request does not name one target; give exactly one of id, pid and cgroup") \
	X(DUMP_WITH_SELECTOR, EINVAL, "a dump lists every target; leave out the selector or NLM_F_DUMP") \
	X(DUMP_WITHOUT_ID, EINVAL, "the request names no target; give its id") \
	X(CGROUP_NAMESPACE, EINVAL, "paths inside a cgroup namespace are not the machine's; start the target from the host") \
	X(CGROUP_PATH, EINVAL, "the cgroup path is not in plain form; write it as in /proc/PID/cgroup, such as /system.slice/a.service") \
	X(NO_PROCESS, ESRCH, "there is no such process; check the pid with ps") \
	X(PROCESS_EXITED, ESRCH, "there is no such process, or it has exited; check the pid with ps") \
	X(PROCESS_CHANGED, ESRCH, "the process exited or gained privilege just now; check the pid with ps") \
	X(KERNEL_THREAD, EINVAL, "this is a kernel thread, which never runs in user mode; name a user process") \
	X(NO_TARGET, ENOENT, "there is no such target") \
	X(NO_OWN_TARGET, ENOENT, "you have no such target, and no permission for anyone else's") \
	X(PART_OF_TARGET, ENOENT, "it is slowed as part of an ancestor's or a cgroup's target") \
	X(NOT_SLOWED, ENOENT, "this process is not slowed") \
	X(ENDED, ESRCH, "the target has ended") \
	X(PROCESS_HAS_TARGET, EEXIST, "the process already has a target, its own or an ancestor's") \
	X(PROCESS_HAS_ADMINS_TARGET, EEXIST, "the process already has an administrator's target, which comes before yours; ask them to stop it") \
	X(CGROUP_HAS_TARGET, EEXIST, "the cgroup already has a target") \
	/* Figures */ \
	X(NO_DEVICE, EINVAL, "the request has no device; give a latency or a bandwidth") \
	X(LATENCY_RANGE, ERANGE, "the latency is above the limit; give 100us at most") \
	X(LATENCY_BELOW_DRAM, ERANGE, "the latency is below this machine's DRAM latency, and memory cannot be made faster; give the total latency, not an addition") \
	X(BANDWIDTH_RANGE, ERANGE, "the bandwidth is out of range; give from 1MB/s to 4000GB/s") \
	X(NOTHING_TO_SHARE, EINVAL, "only bandwidth can be shared; give one, or no share") \
	X(SHARE_DIFFERS, EINVAL, "the other targets of this share have other bandwidths or curves") \
	X(NO_NODE, EINVAL, "there is no such node with memory; numactl --hardware lists them") \
	X(NOT_TWO_NODES, EOPNOTSUPP, "the counters tell only local memory from remote, so a slow node needs exactly two memory nodes; use two sockets, with sub-NUMA clustering off") \
	X(NOT_TWO_SOCKETS, EOPNOTSUPP, "the counters tell only one socket's memory from another's, and these nodes are not two sockets with CPUs; slow all memory instead") \
	X(CALIBRATION_RANGE, EINVAL, "the calibration is missing or out of range; give a DRAM latency and a stall per miss, each from 1ns to 100us") \
	X(STALL_ABOVE_LATENCY, ERANGE, "the stall per miss is above the DRAM latency, of which it is a part; calibrate again, or give figures that fit") \
	X(ROUTES_CUT, EINVAL, "the routes end in a part of one; send an array of struct pmemu_route") \
	X(ROUTE_RANGE, EINVAL, "a route is out of range; give nodes of this machine, an offset within 100us, and only the signals of far fills") \
	X(EPOCH_RANGE, ERANGE, "the epoch bounds are out of range; give 5us <= shortest <= longest <= 100ms") \
	X(FLUSH_RANGE, ERANGE, "that is more than 1 GiB of lines; report them in several requests") \
	/* Limits */ \
	X(NO_MEMORY, ENOMEM, "the kernel is out of memory; free some and try again") \
	X(TARGET_LIMIT, ENOSPC, "you are at your limit of running targets; stop one first") \
	X(THREAD_LIMIT, ENOSPC, "the process has more threads than one target may; run it with fewer") \
	X(ID_LIMIT, ENOSPC, "target ids have run out; have root reload pmemu.ko") \
	X(NO_HOTPLUG_STATE, ENOSPC, "the kernel has no room for another CPU hotplug callback; have root unload a module that has one") \
	X(NO_HOOKS, ENOMEM, "the scheduler's tracepoints could not be hooked; try again when more memory is free") \
	X(UNLOADING, ENODEV, "pmemu.ko is being unloaded; have root load it again") \
	/* The CPU */ \
	X(VENDOR, ENODEV, "pmemu knows only Intel's and AMD's performance counters; use a CPU of theirs, or try pmemu in its lab") \
	X(NO_PMU, ENODEV, "this machine has no performance counters (no PMU), as is usual in a virtual machine; use bare metal, give the guest a virtual PMU, or try pmemu in its lab") \
	X(NO_TSC_RATE, ENODEV, "the TSC's rate is unknown, so cycles cannot be turned into time; use bare metal, or boot with tsc_early_khz=") \
	X(NO_CLOCK, ENODEV, "this PMU has neither a counter of reference cycles nor APERF and MPERF, so cycles cannot be turned into time; use bare metal, or give the guest the host's fixed counters") \
	X(UNKNOWN_CPU, EOPNOTSUPP, "this CPU is unknown: pmemu has no table of its events; say which CPU it is like, or give its events, in the cpu group of the config file") \
	X(UNKNOWN_E_CORES, EOPNOTSUPP, "this CPU is hybrid, and its E-cores' events are unknown; in the cpu group of the config file, say that it is like a hybrid CPU, or give them in e_core") \
	X(BONNELL, EOPNOTSUPP, "Bonnell has no L3 cache and no event for time stalled on memory, so it can count but not emulate") \
	X(LIKE_UNKNOWN, EINVAL, "the module has no table for the CPU that `like` names; install the module of the same version as the programs") \
	X(LIKE_OTHER_VENDOR, EINVAL, "`like` names another vendor's CPU; name one of this machine's vendor") \
	X(SIGNAL_INCOMPLETE, EINVAL, "an event of the CPU lacks a known signal or a code; give both") \
	X(NOT_HYBRID, EINVAL, "this CPU is not hybrid, so it has no e_core events; give them as the CPU's own, or leave them out") \
	X(NO_SUCH_COUNTERS, EINVAL, "an event of the CPU is limited to counters that this machine lacks; allow others") \
	X(DESCRIPTION_IN_USE, EBUSY, "the CPU's description cannot change while counters are in use") \
	/* Signals and counters */ \
	X(NO_MODEL, EOPNOTSUPP, "this CPU's description has no event for stalls or for L3 misses; add one to the config file") \
	X(WEIGHTED_UNCALIBRATED, EOPNOTSUPP, "this CPU is calibrated by its L3-miss stalls, which the weighted model does not count; use stalls or quartz") \
	X(MODEL_LACKS_EVENT, EOPNOTSUPP, "this CPU lacks an event that the model needs; choose another model") \
	X(MODEL_EVENT_BROKEN, EOPNOTSUPP, "a counter that the model needs does not work here; choose another model, or another machine") \
	X(NO_REMOTE_EVENT, EOPNOTSUPP, "this CPU has no event for loads from another socket, which a slow node needs") \
	X(NO_TRAFFIC_EVENT, EOPNOTSUPP, "this CPU has no working event for a thread's memory traffic, which a bandwidth and a write latency need") \
	X(NO_WRITEBACK_EVENT, EOPNOTSUPP, "neither the core nor a free uncore counts write-backs here, which a write latency and a write bandwidth need") \
	X(TOO_FEW_COUNTERS, EBUSY, "the counters cannot hold the events of this model and device; use a smaller model or fewer settings") \
	X(SESSIONS_HOLD_COUNTERS, EBUSY, "the counters are taken by a counting session") \
	X(TARGETS_HOLD_COUNTERS, EBUSY, "the counters cannot hold the events of this model and device beside those in use") \
	X(KERNEL_TIME_DIFFERS, EBUSY, "the counters are taken by targets that differ from this one in kernel time, and so cannot share them") \
	X(COUNTERS_DISTURBED, EBUSY, "another program has rewritten or taken a CPU's counters") \
	X(EVENT_BITS, EINVAL, "an event's code has privilege, interrupt, pin, any-thread, enable or reserved bits; give only the event, unit mask, edge, invert and counter mask") \
	X(EVENT_OFFCORE, EINVAL, "an offcore response event needs a value for its MSR, and no other event can have one; check the event's code and value") \
	X(SMT_ERRATUM, EOPNOTSUPP, "with SMT on, events 0xD0 to 0xD3 corrupt the sibling thread's counters on this CPU; use an offcore response event, or turn SMT off in the firmware") \
	X(NO_FIXED_COUNTER, EOPNOTSUPP, "event 0 stands for a fixed counter, and this CPU has none with that unit mask; choose another event") \
	X(OFFCORE_TAKEN, EBUSY, "the offcore response MSRs are all taken; count fewer such events at once, or wait for the targets and sessions that have them") \
	X(COUNTERS_TAKEN, EBUSY, "the counters cannot hold these events, or not beside those being counted; use fewer events or a smaller model, or wait for the targets and sessions that have them") \
	/* Back ends */ \
	X(PERF_FULL, EBUSY, "perf has no counter left beside the NMI watchdog and other pinned users; use fewer events, or have root end those or run: sysctl kernel.nmi_watchdog=0") \
	X(PERF_REJECTS, ENODEV, "the kernel's perf driver does not know this PMU or rejects an event; root can boot a newer kernel, or choose the back end direct in pmemu.conf") \
	X(PERF_HOLDS_PMU, EBUSY, "perf or the NMI watchdog holds the performance counters; root can choose the back end auto or perf in pmemu.conf, or end any perf session and run: sysctl kernel.nmi_watchdog=0") \
	X(PMU_UNRESERVABLE, EOPNOTSUPP, "on a version 6 PMU the direct back end cannot keep perf off its counters; root can choose the back end auto or perf in pmemu.conf") \
	X(COUNTER_SWITCHED_ON, EBUSY, "a performance counter is already switched on, by the firmware or by a tool that writes MSRs (likwid, pcm); root can end that tool, or choose the back end perf in pmemu.conf") \
	X(REGISTERS_FAULT, ENODEV, "the PMU's registers fault or ignore writes, as for a reserved bit in an event or in a virtual machine with no working PMU; check the events, use bare metal, or give the guest a virtual PMU") \
	/* Counting sessions */ \
	X(COUNT_NOT_ALLOWED, EPERM, "permission denied: counting needs CAP_SYS_ADMIN, or the group named in pmemu.conf, outside any user namespace; use sudo") \
	X(COUNT_KERNEL_NEEDS_ADMIN, EPERM, "permission denied: counting in the kernel needs CAP_SYS_ADMIN; count in user mode, or ask an administrator") \
	X(COUNT_UNCORE_NEEDS_ADMIN, EPERM, "permission denied: the uncore counts for the whole machine, which needs CAP_SYS_ADMIN; count core events, or ask an administrator") \
	X(COUNT_PROCESS_NOT_OWN, EPERM, "permission denied: the process is another user's, or has privileges; count one of your own, or ask an administrator") \
	X(COUNT_NO_PROCESS, ESRCH, "no such process: it has ended, or the pid is a thread's or the kernel's; check it with ps") \
	X(COUNT_WITHOUT_PID, EINVAL, "core events count for a process; give its pid") \
	X(NO_EVENTS, EINVAL, "the request has no list of events; give one") \
	X(EVENT_INCOMPLETE, EINVAL, "an event needs a unit and a config; give both") \
	X(EVENT_LIMIT, E2BIG, "a session has at most " PMEMU_DECIMAL(PMEMU_COUNT_MAX_EVENTS) " events; count fewer at a time") \
	X(SESSION_LIMIT, ENOSPC, "you are at your limit of " PMEMU_DECIMAL(PMEMU_COUNT_MAX_SESSIONS) " counting sessions; let one of those programs exit first") \
	X(SOCKET_HAS_SESSION, EALREADY, "this socket has a session already; open another socket") \
	X(SOCKET_HAS_NO_SESSION, ENOTCONN, "this socket has no session; open one first") \
	X(NO_SESSION, ENOENT, "there is no such counting session") \
	X(SESSION_ENDED, ECANCELED, "the session was ended during this reading; read it again") \
	/* The uncore */ \
	X(UNKNOWN_UNCORE, EOPNOTSUPP, "pmemu knows no such uncore boxes on this CPU; it has those of Xeons from Haswell-EP to Granite Rapids, except Cascade Lake-AP") \
	X(UNCORE_MODES, EINVAL, "the uncore cannot tell modes or types of core apart; leave them out") \
	X(BOX_EVENT_BITS, EINVAL, "it sets a bit that this unit's select registers lack on this CPU; check its fields") \
	X(BOX_FILTER_BITS, EINVAL, "it sets a bit that this unit's filters lack on this CPU; check its filter, whose low half is filter 0 and high half filter 1") \
	X(BOX_NO_SUCH_COUNTERS, EINVAL, "none of the counters that it names can count it; leave them out") \
	X(BOX_FILTER_TAKEN, EBUSY, "an event that is being counted needs another value in the filter that a box's counters share; count them in separate runs") \
	X(BOX_COUNTERS_TAKEN, EBUSY, "no counter that can count it is left: a box has four, shared with other sessions and with targets that have a write latency; count fewer events at a time") \
	X(BOXES_IN_USE, EBUSY, "another program is counting in the uncore's boxes (perf, likwid, pcm), or has left them switched on; end it, or clear their select registers") \
	X(BOXES_FAULT, ENODEV, "the uncore's registers fault or ignore writes, as in any virtual machine; use bare metal") \
	X(BAD_CURVES, EINVAL, "the curves are cut short, out of order or out of range; send whole ones, as the comment on struct pmemu_curve describes them") \
	X(BLOCK_RANGE, ERANGE, "the block size is out of range; give a power of two from 64B to " PMEMU_DECIMAL(PMEMU_BLOCK_MAX_BYTES) "B") \
	X(FRACTION_RANGE, ERANGE, "the slow fraction is out of range; give 0 to 100%") \
	X(FRACTION_AND_NODE, EINVAL, "a slow fraction is a share of all memory, and cannot go with a slow node or path; give only one") \
	/* Samples */ \
	X(NO_SAMPLING, EOPNOTSUPP, "this needs sampled addresses, which only bare metal has: Intel's P-cores from Skylake on, or AMD's Zen under Linux 6.1 or later") \
	X(SAMPLER_TAKEN, EBUSY, "no counter is left to sample addresses, or another program is sampling with IBS; wait for the other targets and users of perf") \
	X(SAMPLING_NEEDS_PERF, EBUSY, "sampling needs the perf back end, and the direct one is chosen or in use; wait for the other targets and sessions, or have root choose the back end perf in pmemu.conf") \
	X(BEGAN_UNSAMPLED, EINVAL, "this memory needs samples, and the target began without them; stop it and start it again") \
	X(COUNTED_AND_SAMPLED, EINVAL, "a counted slow node cannot go with memory that is sampled; send it among the slow nodes") \
	X(SLOW_PATH, EINVAL, "the slow path is not in plain form; write it as in /proc/PID/maps, such as /dev/shm/pool") \
	X(TIER_WITHOUT_MEMORY, EINVAL, "of two tiers, each must say which memory it is; give both a slow node or a slow path") \
	X(TIERS_OVERLAP, EINVAL, "both tiers name the same memory; give each its own nodes or path") \
	X(SECOND_TIER_SCOPE, EINVAL, "a second tier cannot have a share, or a second tier of its own; leave those out")

/* X(name, line), numbered from 0. A report has the line of its lowest. */
#define PMEMU_FAULTS(X) \
	X(REGISTERS, "another program, or a suspend, rewrote a counter's control register") \
	X(COUNTER_LOST, "a pinned perf event lost its counter to another user of perf") \
	X(COUNTS, "a counter stood still, jumped or ran backwards") \
	X(CPU, "the counters of a CPU could not be programmed, so threads ran there unslowed") \
	X(UNCORE, "another program or a suspend rewrote the uncore's counters, or the slow node's CPUs all went offline, so write-backs were miscounted") \
	X(VCPU, "a thread runs a KVM guest, which cannot be slowed") \
	X(SLOW_SOCKET, "a thread ran on the slow node's own socket, where the counters cannot tell that node from DRAM; bind the program to the other socket's CPUs") \
	X(FLUSHES, "a thread could not report its flushes as it made them; let its seccomp filter allow getpid()") \
	X(NO_MEMORY, "a thread was missed for lack of kernel memory") \
	X(THREAD_LIMIT, "a thread was missed: the target is at its limit of threads") \
	X(UNSETTLED, "a thread may have been missed: threads came and went faster than they could be attached") \
	X(PRIVILEGED, "a privileged or another user's process is not slowed") \
	X(OUTRANKED, "an administrator's target took over a thread") \
	X(LOW_POWER_CORE, "threads ran on low-power cores, for which no calibration holds; keep them off those with taskset") \
	X(UNMEASURED_NODE, "much of the memory came from another node, whose latency was not measured; keep the program to one node with numactl --cpunodebind=N --preferred=N") \
	X(MIXED_NODES, "the memory is spread over nodes whose latencies differ, and no counter tells them apart; keep the program to one node with numactl --cpunodebind=N --preferred=N") \
	X(SLOWER_NODE, "the program used another node's memory that is slower than the device, and memory cannot be made faster; keep it to a nearer node with numactl, or give a longer latency") \
	X(READ_BANDWIDTH, "the device's read bandwidth was left out for want of a counter, and the program may have exceeded it; set it to unlimited to do without") \
	X(WRITE_BANDWIDTH, "the device's write bandwidth was left out for want of a counter, and the program may have exceeded it; set it to unlimited to do without") \
	X(WRITE_LATENCY, "the device's write latency was left out for want of a counter, and the program may have written enough to feel it; set it to none to do without") \
	X(NO_THREAD, "no thread was ever in the cgroup, so nothing was slowed; compare its path with /proc/PID/cgroup") \
	X(DROPPED, "over 1% of the delay was dropped: threads were killed or left while they owed it") \
	X(NT_STORES, "the program may write with non-temporal stores, which have no counter here and would change its write bandwidth; keep it to one node of an Ice Lake or later, persist through PMDK, or set the block size or the write bandwidth to none") \
	X(FEW_SAMPLES, "too few addresses were sampled to tell how much of the traffic was slow; run it for longer, with longer-lived threads, and on P-cores") \
	X(CACHE_HITS, "the samples cannot tell which memory the program's streams were in, as nearly all were hits in a cache or none came; slow all memory, or a fraction of it")

#define PMEMU_REASON_ENUM(name, error, line) PMEMU_REASON_##name,
#define PMEMU_FAULT_ENUM(name, line) PMEMU_FAULT_##name,

enum pmemu_reason {
	PMEMU_REASON_NONE,
	PMEMU_REASONS(PMEMU_REASON_ENUM)
	PMEMU_NR_REASONS
};

enum pmemu_fault {
	PMEMU_FAULTS(PMEMU_FAULT_ENUM)
	PMEMU_NR_FAULTS
};

/* clang-format on */

#endif
