/* SPDX-License-Identifier: GPL-2.0 */
/* The netlink family of include/uapi/pmemu_count.h. */
#ifndef PMEMU_COUNT_H
#define PMEMU_COUNT_H

int pmemu_count_init(void);

/* Ends every session. */
void pmemu_count_exit(void);

#endif
