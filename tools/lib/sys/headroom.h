/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How many bytes can be taken before the kernel thinks of killing for them. The
 * page cache counts as free. Where the kernel does not tell, there is no limit.
 */
#ifndef PMEMU_SYS_HEADROOM_H
#define PMEMU_SYS_HEADROOM_H

#include "types.h"

u64 pmemu_node_headroom(u32 node);

/* Under the limits of the caller's memory cgroup and of those above it. */
u64 pmemu_cgroup_headroom(void);

/* Should memory run out all the same, this process is the one to be killed. */
void pmemu_be_first_victim(void);

#endif
