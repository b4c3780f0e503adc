/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * How a slowed thread pays what it owes, now. Like a report of flushes, this rides
 * on the 64-bit getpid(). Times are in ticks of the TSC.
 *
 * In:	rdi	PMEMU_SETTLE_KEY. Clear it afterwards.
 *	rsi	when the thread began to settle, less the time that it expects the
 *		way back to take. The time since then is credited against its debt,
 *		if it is no more than PMEMU_SETTLE_CREDIT_MAX_NS.
 *
 * Out:	rdx	the debt that it had
 *	r10	the cost: from rsi until the module was ready to spin
 *	r8	a time so short that it can hold no miss; never 0
 *
 * The call takes the longer of the debt and the cost. Those three registers stay as
 * they are if the thread has no target, is paused or has nothing injected.
 */
#ifndef _UAPI_PMEMU_SETTLE_H
#define _UAPI_PMEMU_SETTLE_H

#define PMEMU_SETTLE_KEY 0x706d656d75737431ULL
#define PMEMU_SETTLE_CREDIT_MAX_NS 10000

#endif
