// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/netlink/advice.h"

#include <linux/capability.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LEAVE_OUT "leave them out, or use --best-effort"
#define SMALLER "use a smaller model or fewer settings, or "

/* For the reasons whose line has no fix: anyone's, and a member's where it differs. */
static const struct {
	const char *fix;
	const char *for_member;
} fixes[PMEMU_NR_REASONS] = {
	[PMEMU_REASON_NO_TARGET] = { "status lists them" },
	[PMEMU_REASON_NO_OWN_TARGET] = { "status lists yours" },
	[PMEMU_REASON_PART_OF_TARGET] = { "name that target, which status --threads shows" },
	[PMEMU_REASON_NOT_SLOWED] = { "start it with pmemuctl run" },
	[PMEMU_REASON_ENDED] = { "stop collects its report" },
	[PMEMU_REASON_PROCESS_HAS_TARGET] = { "change that with set, or stop it first: status --threads shows which it is" },
	[PMEMU_REASON_CGROUP_HAS_TARGET] = { "change that with set, or stop it first" },
	[PMEMU_REASON_SHARE_DIFFERS] = { "give theirs, which status shows, or another name" },
	[PMEMU_REASON_BONNELL] = { "use pmemuctl stat, or another machine" },
	[PMEMU_REASON_DESCRIPTION_IN_USE] = { "stop all targets first, and the counting sessions that status shows" },
	[PMEMU_REASON_NO_REMOTE_EVENT] = { "slow a share of all memory with --slow-fraction" },
	[PMEMU_REASON_NO_SAMPLING] = { "slow a share of all memory with --slow-fraction, and do without --profile" },
	[PMEMU_REASON_NO_TRAFFIC_EVENT] = { LEAVE_OUT },
	[PMEMU_REASON_NO_WRITEBACK_EVENT] = { LEAVE_OUT },
	[PMEMU_REASON_SESSIONS_HOLD_COUNTERS] = {
		"pmemuctl status shows whose, and pmemuctl stop --session ends it",
		"wait for it, or ask an administrator to end it",
	},
	[PMEMU_REASON_TARGETS_HOLD_COUNTERS] = {
		SMALLER "stop the other targets",
		SMALLER "wait for the other targets",
	},
	[PMEMU_REASON_KERNEL_TIME_DIFFERS] = {
		"choose kernel time as they do, or stop them: status shows whose they are",
		"choose kernel time as they do if you may, wait for them, or ask an administrator",
	},
	[PMEMU_REASON_COUNTERS_DISTURBED] = {
		"end it, stop all targets and start again",
		"ask an administrator to end it and to stop all targets",
	},
	[PMEMU_REASON_NO_SESSION] = { "status lists those that you may end" },
};

static pmemu_adviser *own_adviser;

void pmemu_set_adviser(pmemu_adviser *adviser)
{
	own_adviser = adviser;
}

static bool is_administrator(void)
{
	struct __user_cap_header_struct self = {
		.version = _LINUX_CAPABILITY_VERSION_3
	};
	struct __user_cap_data_struct caps[_LINUX_CAPABILITY_U32S_3];

	return !syscall(SYS_capget, &self, caps) &&
	       caps->effective & CAP_TO_MASK(CAP_SYS_ADMIN);
}

static const char *fix_for(enum pmemu_reason reason)
{
	const char *own = own_adviser ? own_adviser(reason) : NULL;

	if (own)
		return own;
	if (fixes[reason].for_member && !is_administrator())
		return fixes[reason].for_member;
	return fixes[reason].fix;
}

static int cause_length(const char *line)
{
	return strcspn(line, ";");
}

int pmemu_fail_for(struct pmemu_error *err, enum pmemu_reason reason)
{
	const char *line = pmemu_reason_line(reason), *fix = fix_for(reason);
	int code = -pmemu_refuse(NULL, reason);

	return fix ? pmemu_fail(err, code, "%.*s; %s", cause_length(line), line,
				fix) :
		     pmemu_fail(err, code, "%s", line);
}

void pmemu_word_refusal(struct pmemu_error *err,
			const struct pmemu_refusal *why)
{
	int code = err->code;

	if (!pmemu_reason_line(why->reasons[0]))
		return;
	pmemu_fail_for(err, why->reasons[0]);
	err->code = code;
	for (unsigned int i = 1; i < why->nr_reasons; i++) {
		const char *line = pmemu_reason_line(why->reasons[i]);

		if (line)
			pmemu_error_append(err, " (also: %.*s)",
					   cause_length(line), line);
	}
}
