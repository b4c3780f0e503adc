// SPDX-License-Identifier: GPL-2.0
/*
 * The module and this library word a message as "cause; fix", with pmemuctl's
 * options. A program that libnvmemul slows has none.
 */
#include <string.h>

#include "tools/lib/quartz/quartz.h"

#define ONE_NODE "name one node in topology.physical_nodes, to slow all memory"
#define BY_PMEMUCTL "start the program with 'pmemuctl run', which has "

/* By a phrase of the cause or the fix. The first that matches counts. */
static const struct {
	const char *phrase;
	const char *fix;
} fixes[] = {
	{ "counts write-backs here",
	  "set bandwidth.write = -1 in nvmemul.ini" },
	{ "which a slow node needs", ONE_NODE },
	{ "a slow node needs two", ONE_NODE },
	{ "choose kernel time", "wait for those targets to end" },
	{ "a smaller model",
	  "limit no bandwidth in nvmemul.ini, or wait for any other targets" },
	{ "change that with set",
	  "end that target first, with 'pmemuctl stop'" },
	{ "--best-effort", "set bandwidth.enable = false in nvmemul.ini" },
	{ "choose another model", BY_PMEMUCTL "a choice of models" },
};

static const char *fix_for(const char *message, const char *old_fix)
{
	for (size_t i = 0; i < ARRAY_SIZE(fixes); i++)
		if (strstr(message, fixes[i].phrase))
			return fixes[i].fix;
	/* Options stay if the fix names their command. */
	if (!strstr(old_fix, " --") || strstr(old_fix, "numactl -") ||
	    strstr(old_fix, "pmemuctl ") || strchr(old_fix, '\''))
		return NULL;
	return BY_PMEMUCTL "an option for this";
}

void pmemu_quartz_reword(struct pmemu_error *err)
{
	char *old_fix = strrchr(err->message, ';');
	const char *fix = old_fix ? fix_for(err->message, old_fix) : NULL;

	if (!fix)
		return;
	*old_fix = '\0';
	pmemu_error_append(err, "; %s", fix);
}
