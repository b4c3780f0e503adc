// SPDX-License-Identifier: GPL-2.0
#include "pmemu.h"
#include "tools/libpmemu/ask.h"
#include "tools/libpmemu/ledger.h"
#include "tools/libpmemu/settle.h"

static int ask(enum pmemu_cmd command, struct pmemu_target_info *target)
{
	int error;

	ledger_report_all();
	error = ask_module(command, target);
	ledger_invalidate();
	if (!error)
		return 0;
	errno = error == ENOENT || error == PMEMU_ENOMODULE ? ESRCH : error;
	return -1;
}

void pmemu_settle(void)
{
	settle(&ledger_own()->backoff);
}

int pmemu_pause(void)
{
	struct pmemu_target_info target;

	return ask(PMEMU_CMD_PAUSE, &target);
}

int pmemu_resume(void)
{
	struct pmemu_target_info target;

	ledger_own()->backoff = (struct backoff){};
	return ask(PMEMU_CMD_RESUME, &target);
}

int pmemu_get_totals(struct pmemu_totals *totals)
{
	struct pmemu_target_info target;
	const struct pmemu_accounts_info *accounts = &target.accounts;

	if (ask(PMEMU_CMD_GET_SELF, &target))
		return -1;
	*totals = (struct pmemu_totals){
		.delay_ns = accounts->computed_ns,
		.settled_ns = accounts->paid_ns + accounts->credited_ns,
		.stall_ns = accounts->load_stall_ns,
		.read_lines = accounts->read_lines,
		.written_lines = accounts->written_lines,
		.flushed_lines = accounts->flushed_lines,
		.drains = accounts->drains,
		.flush_delay_ns = accounts->flush_delay_ns,
		.paused = target.paused,
		.degraded = *target.degraded != '\0',
	};
	return 0;
}
