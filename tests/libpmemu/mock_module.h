/* SPDX-License-Identifier: GPL-2.0 */
/* Answers libpmemu's reports as uapi/pmemu_flush.h says, on a machine without pmemu.ko. */
#ifndef TESTS_LIBPMEMU_MOCK_MODULE_H
#define TESTS_LIBPMEMU_MOCK_MODULE_H

#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "tests/libpmemu/expect.h"
#include "uapi/pmemu_flush.h"

static volatile struct {
	/* 0 for a process that has no target. */
	unsigned int latency_ns;
	unsigned int block_lines;
	unsigned long lines, drains, transfers;
} mock;

static void answer_report(int number, siginfo_t *info, void *context)
{
	greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
	union pmemu_flush_answer answer = { 0 };

	(void)number;
	(void)info;
	registers[REG_RAX] = 1;
	if (registers[REG_RDI] != (greg_t)PMEMU_FLUSH_KEY)
		return;
	mock.lines += (__u32)registers[REG_RSI];
	mock.transfers += (__u64)registers[REG_RSI] >> 32;
	mock.drains += registers[REG_RDX];
	answer.flags = mock.latency_ns ? PMEMU_FLUSH_SLOWED : 0;
	answer.block_lines = mock.block_lines ?: 1;
	answer.slow_node = -1;
	answer.latency_ns = mock.latency_ns;
	registers[REG_R8] = answer.word;
}

static void mock_module(unsigned int latency_ns)
{
	static struct sigaction action;

	mock.latency_ns = latency_ns;
	action.sa_sigaction = answer_report;
	action.sa_flags = SA_SIGINFO;
	expect(!sigaction(SIGSYS, &action, NULL));
	filter(SYS_getpid, SECCOMP_RET_TRAP);
}

#endif
