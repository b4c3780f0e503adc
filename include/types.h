/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's integer types and helpers, for code that runs on both sides. */
#ifndef PMEMU_TYPES_H
#define PMEMU_TYPES_H

#ifdef __KERNEL__
#include <linux/bits.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/types.h>
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t s32;
typedef int64_t s64;

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n) (1UL << (n))
#endif

#define PS_PER_NS 1000U

#endif
