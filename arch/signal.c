// SPDX-License-Identifier: GPL-2.0
#include "arch/signal.h"

#define NAME(id, name, delays) [id] = #name,

static const char *const names[] = { PMEMU_SIGNALS(NAME) };

const char *pmemu_signal_name(enum pmemu_signal signal)
{
	return names[signal];
}

enum pmemu_signal pmemu_signal_by_name(const char *name)
{
	enum pmemu_signal signal = 0;

	while (signal < PMEMU_NR_SIGNALS && strcmp(names[signal], name))
		signal++;
	return signal;
}
