/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMEMU_SYS_PROCESS_H
#define PMEMU_SYS_PROCESS_H

#include <limits.h>

#include "tools/lib/base/error.h"
#include "types.h"

struct pmemu_process {
	/* The effective one. */
	u32 uid;
	/* Where it last ran. */
	int cpu;
};

/* Fails unless pid is a live process that runs user code. */
int pmemu_process_inspect(u32 pid, struct pmemu_process *process,
			  struct pmemu_error *err);

/* That of the running program's file, with no final slash. */
int pmemu_program_directory(char directory[PATH_MAX], struct pmemu_error *err);

#endif
