/* SPDX-License-Identifier: GPL-2.0 */
/* Why a thread was delayed, for perf and ftrace. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM pmemu

#if !defined(PMEMU_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define PMEMU_TRACE_H

#include <linux/tracepoint.h>

#include "kmod/delay/thread.h"

/* clang-format off */

/*
 * An epoch can close in another task's context, and the last one after its task has
 * gone. The tid is then 0, but the thread's number is still that of its join.
 */
#define THREAD_FIELDS \
	__field(u32, target) __field(u32, thread) __field(pid_t, tid)
#define THREAD_ASSIGN(from) ( \
	__entry->target = (from)->domain->id, \
	__entry->thread = (from)->index, \
	__entry->tid = pmemu_thread_has_left(from) ? 0 : (from)->task->pid)
#define THREAD_FORMAT "target=%u thread=%u tid=%d"
#define THREAD_ARGS __entry->target, __entry->thread, __entry->tid

#define SIGNAL_FIELD(id, name, ...) __field(u64, name)
#define SIGNAL_ASSIGN(id, name, ...) __entry->name = counts->signal[id];
#define SIGNAL_FORMAT(id, name, ...) " " #name "=%llu"
#define SIGNAL_ARG(id, name, ...) , __entry->name

TRACE_EVENT(pmemu_epoch,
	TP_PROTO(const struct pmemu_thread *thread, const struct pmemu_counts *counts,
		 const struct pmemu_accounts *epoch),
	TP_ARGS(thread, counts, epoch),
	TP_STRUCT__entry(
		THREAD_FIELDS
		__field(u64, user_ns)
		__field(u64, debt_ns)
		__field(u64, bandwidth_ns)
		__field(u64, owed_ns)
		__field(u64, cycles)
		__field(u64, written_lines)
		PMEMU_SIGNALS(SIGNAL_FIELD)
	),
	TP_fast_assign(
		THREAD_ASSIGN(thread);
		__entry->user_ns = epoch->user_ns;
		__entry->debt_ns = epoch->computed_ns;
		__entry->bandwidth_ns = epoch->read_bandwidth_delay_ns +
					epoch->write_bandwidth_delay_ns;
		__entry->owed_ns = pmemu_accounts_owed_ns(&thread->accounts);
		__entry->cycles = counts->cycles;
		__entry->written_lines = epoch->written_lines;
		PMEMU_SIGNALS(SIGNAL_ASSIGN)
	),
	TP_printk(THREAD_FORMAT " user_ns=%llu debt_ns=%llu bandwidth_ns=%llu owed_ns=%llu cycles=%llu written_lines=%llu"
		  PMEMU_SIGNALS(SIGNAL_FORMAT),
		  THREAD_ARGS, __entry->user_ns, __entry->debt_ns, __entry->bandwidth_ns,
		  __entry->owed_ns, __entry->cycles, __entry->written_lines
		  PMEMU_SIGNALS(SIGNAL_ARG))
);

TRACE_EVENT(pmemu_flush,
	TP_PROTO(const struct pmemu_thread *thread, const struct pmemu_accounts *flush),
	TP_ARGS(thread, flush),
	TP_STRUCT__entry(
		THREAD_FIELDS
		__field(u64, lines)
		__field(u64, debt_ns)
	),
	TP_fast_assign(
		THREAD_ASSIGN(thread);
		__entry->lines = flush->flushed_lines;
		__entry->debt_ns = flush->computed_ns;
	),
	TP_printk(THREAD_FORMAT " lines=%llu debt_ns=%llu",
		  THREAD_ARGS, __entry->lines, __entry->debt_ns)
);

TRACE_EVENT(pmemu_payment,
	TP_PROTO(const struct pmemu_thread *thread, u64 paid_ns),
	TP_ARGS(thread, paid_ns),
	TP_STRUCT__entry(
		THREAD_FIELDS
		__field(u64, paid_ns)
		__field(u64, owed_ns)
	),
	TP_fast_assign(
		THREAD_ASSIGN(thread);
		__entry->paid_ns = paid_ns;
		__entry->owed_ns = pmemu_accounts_owed_ns(&thread->accounts);
	),
	TP_printk(THREAD_FORMAT " paid_ns=%llu owed_ns=%llu",
		  THREAD_ARGS, __entry->paid_ns, __entry->owed_ns)
);

/* It has no address, as whoever may trace need not be allowed to see that. */
TRACE_EVENT(pmemu_sample,
	TP_PROTO(const struct pmemu_thread *thread, enum pmemu_access access,
		 const struct pmemu_observation *observation, u64 weight_ns),
	TP_ARGS(thread, access, observation, weight_ns),
	TP_STRUCT__entry(
		THREAD_FIELDS
		__field(u8, access)
		__field(u8, tier)
		__field(u32, period)
		__field(u64, weight_ns)
	),
	TP_fast_assign(
		THREAD_ASSIGN(thread);
		__entry->access = access;
		__entry->tier = observation->tier == PMEMU_FAST ? 0 : observation->tier + 1;
		__entry->period = observation->period;
		__entry->weight_ns = weight_ns;
	),
	TP_printk(THREAD_FORMAT " access=%s tier=%u period=%u weight_ns=%llu", THREAD_ARGS,
		  __print_symbolic(__entry->access, { 0, "miss" }, { 1, "load" }, { 2, "store" }),
		  __entry->tier, __entry->period, __entry->weight_ns)
);

DECLARE_EVENT_CLASS(pmemu_membership,
	TP_PROTO(const struct pmemu_thread *thread),
	TP_ARGS(thread),
	TP_STRUCT__entry(THREAD_FIELDS),
	TP_fast_assign(THREAD_ASSIGN(thread);),
	TP_printk(THREAD_FORMAT, THREAD_ARGS)
);

DEFINE_EVENT(pmemu_membership, pmemu_join,
	TP_PROTO(const struct pmemu_thread *thread),
	TP_ARGS(thread)
);

DEFINE_EVENT(pmemu_membership, pmemu_leave,
	TP_PROTO(const struct pmemu_thread *thread),
	TP_ARGS(thread)
);

TRACE_EVENT(pmemu_degrade,
	TP_PROTO(const struct pmemu_domain *domain, const char *fault),
	TP_ARGS(domain, fault),
	TP_STRUCT__entry(
		__field(u32, target)
		__array(char, fault, 28)
	),
	TP_fast_assign(
		__entry->target = domain->id;
		strscpy_pad(__entry->fault, fault, sizeof(__entry->fault));
	),
	TP_printk("target=%u fault=%s", __entry->target, __entry->fault)
);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH kmod/delay
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
