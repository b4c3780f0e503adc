/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_DEVICE_PERSIST_H
#define BENCH_DEVICE_PERSIST_H

/* The TEST does nothing, but tells the lab which line it is: QEMU does not. */
static inline void flush_line(const volatile void *line)
{
	asm volatile("testb $0, %0\n\tclflush %0"
		     :
		     : "m"(*(const volatile char *)line)
		     : "cc", "memory");
}

#endif
