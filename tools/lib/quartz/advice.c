// SPDX-License-Identifier: GPL-2.0
/* A program that libnvmemul slows has nvmemul.ini, and none of pmemuctl's options. */
#include <string.h>

#include "tools/lib/quartz/quartz.h"

#define ONE_NODE "name one node in topology.physical_nodes, to slow all memory"
#define BY_PMEMUCTL "start the program with 'pmemuctl run', which has "

const char *pmemu_quartz_advise(enum pmemu_reason reason)
{
	switch (reason) {
	case PMEMU_REASON_NO_WRITEBACK_EVENT:
		return "set bandwidth.write = -1 in nvmemul.ini";
	case PMEMU_REASON_NO_TRAFFIC_EVENT:
		return "set bandwidth.enable = false in nvmemul.ini";
	case PMEMU_REASON_NO_REMOTE_EVENT:
	case PMEMU_REASON_NOT_TWO_NODES:
	case PMEMU_REASON_NOT_TWO_SOCKETS:
		return ONE_NODE;
	case PMEMU_REASON_KERNEL_TIME_DIFFERS:
		return "wait for those targets to end";
	case PMEMU_REASON_TOO_FEW_COUNTERS:
	case PMEMU_REASON_TARGETS_HOLD_COUNTERS:
	case PMEMU_REASON_COUNTERS_TAKEN:
		return "limit no bandwidth in nvmemul.ini, or wait for any other targets";
	case PMEMU_REASON_PROCESS_HAS_TARGET:
		return "end that target first, with 'pmemuctl stop'";
	case PMEMU_REASON_MODEL_LACKS_EVENT:
	case PMEMU_REASON_MODEL_EVENT_BROKEN:
		return BY_PMEMUCTL "a choice of models";
	default:
		return NULL;
	}
}

void pmemu_quartz_reword(struct pmemu_error *err)
{
	char *fix = strrchr(err->message, ';');

	/* Options stay if the fix names their command. */
	if (!fix || !strstr(fix, " --") || strstr(fix, "numactl -") ||
	    strstr(fix, "pmemuctl ") || strchr(fix, '\''))
		return;
	*fix = '\0';
	pmemu_error_append(err, "; " BY_PMEMUCTL "an option for this");
}
