/* SPDX-License-Identifier: GPL-2.0 */
/* The list of files whose code a run has mapped: one path on each line. */
#ifndef PMEMU_BINARY_MAPPED_H
#define PMEMU_BINARY_MAPPED_H

/* The list is a memfd of this name. The variable has its path in /proc. */
#define PMEMU_CODE_LIST_NAME "pmemu-code"
#define PMEMU_CODE_LIST_VARIABLE "PMEMU_CODE_LIST"

/* Adds those in @maps, as /proc/self/maps, with one write for each. */
__attribute__((visibility("hidden"))) void pmemu_list_mapped_code(
	const char *maps, int list);

#endif
