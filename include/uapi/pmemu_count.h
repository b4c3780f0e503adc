/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * Counting events through pmemu.ko: the generic netlink family "pmemu_count".
 *
 * A session is a list of events. It belongs to the socket that opened it, and
 * ends when that socket is closed or the module is unloaded. Its registers then
 * hold what they held before. Nothing is multiplexed: a list that does not fit
 * beside the targets and the other sessions is refused.
 *
 * Core events count for one process, with its present and future threads and
 * descendants. Uncore events count in every box of every socket.
 *
 * CAP_SYS_ADMIN in the initial user namespace allows everything. A member of
 * pmemu's group may count core events of their own processes, in user mode.
 *
 * Unknown attributes are refused. Every refusal has an extended-ack message and
 * changes nothing. Where one event is at fault, NLMSGERR_ATTR_OFFS points at it.
 *
 * PMEMU_COUNT_CMD_OPEN
 * --------------------
 *
 *    PMEMU_COUNT_A_EVENTS: NLA_NESTED, up to PMEMU_COUNT_MAX_EVENTS of
 *        any type: NLA_NESTED
 *            PMEMU_EVENT_A_UNIT: NLA_U32, enum pmemu_unit
 *            PMEMU_EVENT_A_CONFIG: NLA_U64, the select register without its
 *                enable, privilege and interrupt bits. For the core's fixed
 *                counter N it is (N + 1) << 8.
 *            PMEMU_EVENT_A_CONFIG1: NLA_U64, optional. Core: the offcore
 *                response value. Uncore: filter 0 in the low half and filter 1
 *                in the high half. A state or opcode filter that the event
 *                needs and that is 0 lets everything pass.
 *            PMEMU_EVENT_A_COUNTERS: NLA_U8, a mask of the general counters
 *                that can count it; optional, by default all
 *            PMEMU_EVENT_A_MODES: NLA_U8, core only: enum pmemu_count_mode
 *                bits; optional, by default user mode
 *            PMEMU_EVENT_A_CORE_TYPES: NLA_U8, core only: where it counts. Bit 0
 *                is for P-cores and CPUs that are not hybrid, bit 1 for E-cores.
 *                Optional, by default both.
 *    PMEMU_COUNT_A_PID: NLA_U32, in the sender's pid namespace. Core events
 *        need it.
 *    PMEMU_COUNT_A_PER_THREAD: NLA_FLAG, list each thread in every reading
 *
 *    E2BIG       too many events
 *    EALREADY    the socket has a session
 *    EBUSY       too few counters are left, two events need different values in
 *                one filter, or another program is using the counters
 *    EINVAL      an event sets a bit that its unit lacks
 *    ENODEV      the registers are missing, or fault
 *    ENOSPC      the sender has PMEMU_COUNT_MAX_SESSIONS sessions
 *    EOPNOTSUPP  pmemu knows no such unit on this CPU
 *    EPERM, ESRCH, ENOMEM
 *
 * PMEMU_COUNT_CMD_READ
 * --------------------
 *
 * A dump, with no attributes. All figures run from the opening. It gives one
 * PMEMU_COUNT_CMD_TOTAL, a PMEMU_COUNT_CMD_SOCKET for each uncore event and
 * socket, and, if asked for at the opening, a PMEMU_COUNT_CMD_THREAD for each
 * thread, ended ones too. ENOTCONN: the socket has no session. ECANCELED: it
 * was ended part of the way through.
 *
 * TOTAL:
 *    PMEMU_COUNT_A_ELAPSED_NS: NLA_U64
 *    PMEMU_COUNT_A_FAULTS: NLA_U32, enum pmemu_count_fault bits, of core events
 *    PMEMU_COUNT_A_COUNTS: an array of u64, one for each event; 0 for uncore
 *    PMEMU_COUNT_A_RUN_NS: an array of u64, the threads' time on a CPU, for each
 *        bit of PMEMU_EVENT_A_CORE_TYPES
 *
 * SOCKET:
 *    PMEMU_COUNT_A_INDEX: NLA_U32, the event's place in the list
 *    PMEMU_COUNT_A_SOCKET: NLA_U32, the physical package id
 *    PMEMU_COUNT_A_FAULTS: NLA_U32
 *    PMEMU_COUNT_A_BOXES: an array of u8, the numbers of the socket's boxes
 *    PMEMU_COUNT_A_COUNTS: an array of u64, one for each of those
 *
 * THREAD:
 *    PMEMU_COUNT_A_INDEX: NLA_U32, the thread's own for the whole session
 *    PMEMU_COUNT_A_PID: NLA_U32, its thread id
 *    PMEMU_COUNT_A_COMM: NLA_NUL_STRING
 *    PMEMU_COUNT_A_COUNTS, PMEMU_COUNT_A_RUN_NS: as in TOTAL
 *
 * Arrays are aligned to 4 bytes only.
 *
 * PMEMU_COUNT_CMD_LIST
 * --------------------
 *
 * A dump, with no attributes, of the sessions that hold counters: all for an
 * administrator, and the sender's own for anyone else.
 *
 *    PMEMU_COUNT_A_ID: NLA_U32, from 1
 *    PMEMU_COUNT_A_UID: NLA_U32, who opened it
 *    PMEMU_COUNT_A_BY_ADMIN: NLA_FLAG
 *    PMEMU_COUNT_A_PID: NLA_U32, the process that did; 0 if outside the namespace
 *    PMEMU_COUNT_A_NR_EVENTS: NLA_U32
 *
 * PMEMU_COUNT_CMD_END
 * -------------------
 *
 * Takes the counters from the session PMEMU_COUNT_A_ID. Its readings keep the core
 * events' TOTAL up to then, with PMEMU_COUNT_ENDED. ENOENT: LIST does not show it.
 */
#ifndef PMEMU_UAPI_COUNT_H
#define PMEMU_UAPI_COUNT_H

#define PMEMU_COUNT_GENL_NAME "pmemu_count"
#define PMEMU_COUNT_GENL_VERSION 1

#define PMEMU_COUNT_MAX_EVENTS 32
/* For each user; all administrators count as one. */
#define PMEMU_COUNT_MAX_SESSIONS 16
#define PMEMU_COUNT_MAX_BOXES 144

enum pmemu_count_cmd {
	PMEMU_COUNT_CMD_UNSPEC,
	PMEMU_COUNT_CMD_OPEN,
	PMEMU_COUNT_CMD_READ,
	PMEMU_COUNT_CMD_TOTAL,
	PMEMU_COUNT_CMD_SOCKET,
	PMEMU_COUNT_CMD_THREAD,
	PMEMU_COUNT_CMD_LIST,
	PMEMU_COUNT_CMD_END,
};

enum pmemu_unit {
	PMEMU_UNIT_CORE,
	/* The CBo, on Haswell-EP and Broadwell-EP. */
	PMEMU_UNIT_CHA,
	PMEMU_UNIT_IIO,
	PMEMU_NR_UNITS
};

enum pmemu_count_mode {
	PMEMU_COUNT_USER = 1 << 0,
	PMEMU_COUNT_KERNEL = 1 << 1,
};

/* Why a count cannot be trusted. Once set, a bit stays for the session. */
enum pmemu_count_fault {
	/* Another program, or a suspend, changed or took the registers. */
	PMEMU_COUNT_DISTURBED = 1 << 0,
	/* For some of the time, the socket had no CPU online to count with. */
	PMEMU_COUNT_OFFLINE = 1 << 1,
	/* A thread was missed: no memory, the limit, or too fast a forking. */
	PMEMU_COUNT_MISSED = 1 << 2,
	/* A task is not the member's own, or has gained privilege. */
	PMEMU_COUNT_PRIVILEGED = 1 << 3,
	/* By PMEMU_COUNT_CMD_END. This one is in TOTAL, and holds for every event. */
	PMEMU_COUNT_ENDED = 1 << 4,
};

enum pmemu_count_attr {
	PMEMU_COUNT_A_UNSPEC,
	PMEMU_COUNT_A_PAD,
	PMEMU_COUNT_A_EVENTS,
	PMEMU_COUNT_A_PID,
	PMEMU_COUNT_A_PER_THREAD,
	PMEMU_COUNT_A_ELAPSED_NS,
	PMEMU_COUNT_A_FAULTS,
	PMEMU_COUNT_A_COUNTS,
	PMEMU_COUNT_A_RUN_NS,
	PMEMU_COUNT_A_INDEX,
	PMEMU_COUNT_A_SOCKET,
	PMEMU_COUNT_A_BOXES,
	PMEMU_COUNT_A_COMM,
	PMEMU_COUNT_A_ID,
	PMEMU_COUNT_A_UID,
	PMEMU_COUNT_A_BY_ADMIN,
	PMEMU_COUNT_A_NR_EVENTS,
	PMEMU_NR_COUNT_ATTRS
};

enum pmemu_event_attr {
	PMEMU_EVENT_A_UNSPEC,
	PMEMU_EVENT_A_UNIT,
	PMEMU_EVENT_A_CONFIG,
	PMEMU_EVENT_A_CONFIG1,
	PMEMU_EVENT_A_COUNTERS,
	PMEMU_EVENT_A_MODES,
	PMEMU_EVENT_A_CORE_TYPES,
	PMEMU_NR_EVENT_ATTRS
};

#endif
