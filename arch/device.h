/* SPDX-License-Identifier: GPL-2.0 */
/* The memory to imitate, as the table in uapi/pmemu_fields.h describes it. */
#ifndef PMEMU_ARCH_DEVICE_H
#define PMEMU_ARCH_DEVICE_H

#ifdef __KERNEL__
#include <linux/string.h>
#else
#include <string.h>
#endif

#include "types.h"
#include "uapi/pmemu_netlink.h"

#define PMEMU_LINE_BYTES 64

/* Masks of BIT(PMEMU_DEVICE_A_*). */
#define PMEMU_FIGURES ((u32)(0 PMEMU_DEVICE_FIGURES(PMEMU_ROW_BIT)))
#define PMEMU_AXES ((u32)(0 PMEMU_DEVICE_AXES(PMEMU_ROW_BIT)))
#define PMEMU_LATENCIES ((u32)(0 PMEMU_DEVICE_LATENCIES(PMEMU_ROW_BIT)))
#define PMEMU_BANDWIDTHS ((u32)(0 PMEMU_DEVICE_BANDWIDTHS(PMEMU_ROW_BIT)))
/* A device needs one of these. */
#define PMEMU_COSTS (PMEMU_LATENCIES | PMEMU_BANDWIDTHS)

_Static_assert(PMEMU_DEVICE_A_MAX < 32, "masks of device fields are u32");
_Static_assert((1 PMEMU_DEVICE_FIELDS(PMEMU_ROW_BIT)) ==
		       (2ULL << PMEMU_DEVICE_A_MAX) - 1,
	       "a device field's number is repeated or skipped");
_Static_assert((3 PMEMU_ACCOUNTS(PMEMU_ROW_BIT)) ==
		       (2ULL << PMEMU_ACCOUNTS_A_MAX) - 1,
	       "an account's number is repeated or skipped");

#define PMEMU_FIGURE_MEMBER(number, attr, member, ...) u32 member;
#define PMEMU_NODE_MEMBER(member) \
	u32 member;               \
	bool has_##member;
#define PMEMU_FRACTION_MEMBER(member) PMEMU_NODE_MEMBER(member)
#define PMEMU_FLAG_MEMBER(member) bool member;
#define PMEMU_STRING_MEMBER(member) char member[PMEMU_NAME_MAX + 1];
#define PMEMU_PATH_MEMBER(member) char member[PMEMU_SLOW_PATH_MAX + 1];
#define PMEMU_SCOPE_MEMBER(number, attr, member, kind, ...) \
	PMEMU_##kind##_MEMBER(member)

struct pmemu_curves {
	u32 count;
	struct pmemu_curve curve[PMEMU_CURVES_MAX];
};

static inline size_t pmemu_curves_size(const struct pmemu_curves *curves)
{
	return curves->count * sizeof(curves->curve[0]);
}

static inline bool pmemu_curves_same(const struct pmemu_curves *a,
				     const struct pmemu_curves *b)
{
	return a->count == b->count &&
	       !memcmp(a->curve, b->curve, pmemu_curves_size(a));
}

/* What is not set is 0. */
struct pmemu_device {
	PMEMU_DEVICE_FIGURES(PMEMU_FIGURE_MEMBER)
	/* As PMEMU_TARGET_A_OPTIONAL: the figures that only a preset has given. */
	u32 optional;
	PMEMU_DEVICE_FRACTIONS(PMEMU_SCOPE_MEMBER)
	PMEMU_DEVICE_SCOPE(PMEMU_SCOPE_MEMBER)
	u64 slow_nodes;
	/* For the tools: without this or kernel_time, the machine's default holds. */
	bool no_kernel_time;
	char name[PMEMU_NAME_MAX + 1];
	struct pmemu_curves curves;
};

/* Whether any are in force. */
static inline bool pmemu_device_has_curves(const struct pmemu_device *device)
{
	return device->read_kbps && device->read_latency_ns &&
	       device->curves.count;
}

static inline bool pmemu_is_block_size(u64 bytes)
{
	return bytes >= PMEMU_LINE_BYTES && bytes <= PMEMU_BLOCK_MAX_BYTES &&
	       !(bytes & (bytes - 1));
}

static inline u32 pmemu_device_block_lines(const struct pmemu_device *device)
{
	return device->block_bytes / PMEMU_LINE_BYTES ?: 1;
}

static inline u32 pmemu_device_slow_bp(const struct pmemu_device *device)
{
	return device->has_slow_bp ? device->slow_bp : PMEMU_WHOLE_BP;
}

/* Whether its pages lie among those of DRAM. */
static inline bool pmemu_device_is_interleaved(
	const struct pmemu_device *device)
{
	return pmemu_device_slow_bp(device) < PMEMU_WHOLE_BP;
}

/* libpmemu's heap stands for a pool, so it is slow wherever a path is. */
static inline bool pmemu_device_has_pmalloc(const struct pmemu_device *device)
{
	return device->slow_pmalloc || *device->slow_path;
}

/* Whether only sampled addresses can tell its memory from the rest. */
static inline bool pmemu_device_is_sampled(const struct pmemu_device *device)
{
	return device->slow_nodes || pmemu_device_has_pmalloc(device);
}

static inline bool pmemu_device_names_memory(const struct pmemu_device *device)
{
	return device->has_slow_node || pmemu_device_is_sampled(device);
}

/* Whether its memory is the same as @b's, and is told from the rest in the same way. */
static inline bool pmemu_device_same_memory(const struct pmemu_device *a,
					    const struct pmemu_device *b)
{
	return a->has_slow_node == b->has_slow_node &&
	       a->slow_node == b->slow_node && a->slow_nodes == b->slow_nodes &&
	       a->slow_pmalloc == b->slow_pmalloc &&
	       !strcmp(a->slow_path, b->slow_path);
}

/* Those that the model charges for. */
struct pmemu_latencies {
	u32 read_ns;
	u32 write_ns;
};

static inline struct pmemu_latencies pmemu_device_latencies(
	const struct pmemu_device *device)
{
	return (struct pmemu_latencies){ device->read_latency_ns,
					 device->write_latency_ns };
}

/* In the order of their numbers. */
#define PMEMU_FOR_EACH_FIELD(attr, mask)                        \
	for (enum pmemu_device_attr attr = __builtin_ctz(mask); \
	     attr <= PMEMU_DEVICE_A_MAX; attr++)                \
		if (!((mask)&BIT(attr))) {                      \
		} else
#define pmemu_for_each_figure(attr) PMEMU_FOR_EACH_FIELD(attr, PMEMU_FIGURES)
#define pmemu_for_each_axis(attr) PMEMU_FOR_EACH_FIELD(attr, PMEMU_AXES)

#define PMEMU_FIGURE_CASE(number, attr, member, ...) \
	case number:                                 \
		return &device->member;

/* NULL for a field that is none of the axes. */
static inline u32 *pmemu_device_figure(struct pmemu_device *device, int attr)
{
	switch (attr) {
		PMEMU_DEVICE_AXES(PMEMU_FIGURE_CASE)
	}
	return NULL;
}

static inline u32 pmemu_figure_get(const struct pmemu_device *device, int attr)
{
	const u32 *figure = pmemu_device_figure((struct pmemu_device *)device,
						attr);

	return figure ? *figure : 0;
}

#define PMEMU_SAME_LATENCY(member) (a->member == b->member)
#define PMEMU_SAME_BANDWIDTH PMEMU_SAME_LATENCY
#define PMEMU_SAME_SIZE PMEMU_SAME_LATENCY
#define PMEMU_SAME_FLAG PMEMU_SAME_LATENCY
#define PMEMU_SAME_NODE(member) \
	(a->member == b->member && a->has_##member == b->has_##member)
#define PMEMU_SAME_FRACTION PMEMU_SAME_NODE
#define PMEMU_SAME_STRING(member) (!strcmp(a->member, b->member))
#define PMEMU_SAME_PATH PMEMU_SAME_STRING
#define PMEMU_COMPARE(number, attr, member, kind, ...) \
	same &= PMEMU_SAME_##kind(member);

/* Whether they slow a program in the same way, whatever their names. */
static inline bool pmemu_device_alike(const struct pmemu_device *a,
				      const struct pmemu_device *b)
{
	bool same = true;

	PMEMU_DEVICE_AXES(PMEMU_COMPARE)
	PMEMU_DEVICE_SCOPE(PMEMU_COMPARE)
	return same && a->slow_nodes == b->slow_nodes &&
	       pmemu_curves_same(&a->curves, &b->curves);
}

#endif
