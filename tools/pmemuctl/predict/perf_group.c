// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/predict/perf_group.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tools/lib/base/text_file.h"

#define PARANOID "/proc/sys/kernel/perf_event_paranoid"
/* The highest setting that lets users count their own programs. */
#define PARANOID_USER_MODE 2
#define E_CORE_PMU_TYPE "/sys/bus/event_source/devices/cpu_atom/type"
#define SMT_ACTIVE "/sys/devices/system/cpu/smt/active"
#define FIXED_COUNTERS 3

static int open_event(struct perf_event_attr *attr, pid_t pid, int leader)
{
	attr->size = sizeof(*attr);
	return (int)syscall(SYS_perf_event_open, attr, pid, -1, leader,
			    PERF_FLAG_FD_CLOEXEC);
}

/* Returns 0 or an errno. */
static int try_cycles(bool kernel)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.disabled = 1,
		.exclude_kernel = !kernel,
	};
	int fd = open_event(&attr, 0, -1);

	if (fd < 0)
		return errno;
	close(fd);
	return 0;
}

int pmemu_perf_check_access(bool *kernel, struct pmemu_error *err)
{
	int paranoid = pmemu_file_number(PARANOID), error = try_cycles(false);

	*kernel = !try_cycles(true);
	if (!error)
		return 0;
	if ((error == EACCES || error == EPERM) &&
	    paranoid > PARANOID_USER_MODE)
		return pmemu_fail(
			err, error,
			"kernel.perf_event_paranoid is %d, which keeps users from the counters; have root run 'sysctl kernel.perf_event_paranoid=1', or 2 to allow only user mode",
			paranoid);
	if (error == EACCES || error == EPERM)
		return pmemu_fail(
			err, error,
			"perf_event_open is forbidden here, though kernel.perf_event_paranoid allows it; run this outside the container or sandbox");
	if (error == EBUSY)
		return pmemu_fail(
			err, error,
			"another driver holds all the counters; stop its profiler, or pmemu's targets");
	errno = error;
	pmemu_fail_errno(
		err,
		"this machine has no performance counters that perf can use");
	return pmemu_error_append(
		err,
		"; in a virtual machine, pass the PMU through, or give a FILE that perf stat recorded elsewhere");
}

static int pmu_of(enum pmemu_core_type type)
{
	return type == PMEMU_CORE_MAIN ? PERF_TYPE_RAW :
					 pmemu_file_number(E_CORE_PMU_TYPE);
}

bool pmemu_perf_has_pmu(enum pmemu_core_type type)
{
	return pmu_of(type) >= 0;
}

/* perf places the events itself, so the plan only has to name them. */
static int make_plan(struct pmemu_plan *plan,
		     const struct pmemu_perf_request *request,
		     enum pmemu_core_type type, struct pmemu_error *err)
{
	const struct pmemu_cpu *cpu = request->cpu;
	const struct pmemu_core_pmu pmu = {
		.vendor = cpu->vendor,
		.core = cpu->core[type],
		.general = PMEMU_ANY_COUNTER,
		.nr_fixed = cpu->vendor == PMEMU_VENDOR_INTEL ? FIXED_COUNTERS :
								0,
		.smt = pmemu_file_number(SMT_ACTIVE) > 0,
		.clock = request->ref_cycles ? PMEMU_CLOCK_BOTH :
					       PMEMU_CLOCK_CYCLES,
	};
	const struct pmemu_demand demand = { .metered = true,
					     .signals.user = request->signals };

	if (pmemu_plan_make(plan, &pmu, &demand))
		return pmemu_fail(err, EOPNOTSUPP, "%s cannot count that",
				  cpu->name);
	return 0;
}

static bool counts_kernel(const struct pmemu_perf_request *request,
			  unsigned int planned)
{
	/* A plan has the cycles first. */
	return planned ? request->kernel_signals : request->kernel_cycles;
}

int pmemu_perf_group_open(struct pmemu_perf_group *group,
			  const struct pmemu_perf_request *request,
			  enum pmemu_core_type type, pid_t pid,
			  struct pmemu_error *err)
{
	int pmu = pmu_of(type);
	struct pmemu_plan *plan = &group->plan;

	if (make_plan(plan, request, type, err))
		return -1;
	group->signals = request->signals;
	for (unsigned int i = 0; i < plan->nr_planned; i++) {
		struct perf_event_attr attr = {
			.type = pmu,
			.config = plan->planned[i].event.config,
			.config1 = plan->planned[i].event.offcore,
			.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
			.disabled = !i,
			.pinned = !i,
			.inherit = !!pid,
			.enable_on_exec = !i && pid,
			.exclude_kernel = !counts_kernel(request, i),
		};

		group->fd[i] = open_event(&attr, pid, i ? group->fd[0] : -1);
		if (group->fd[i] < 0) {
			pmemu_fail_errno(err, "perf refuses the event r%llx",
					 attr.config);
			plan->nr_planned = i;
			pmemu_perf_group_close(group);
			return -1;
		}
	}
	if (!pid)
		ioctl(group->fd[0], PERF_EVENT_IOC_ENABLE, 0);
	return 0;
}

void pmemu_perf_group_close(struct pmemu_perf_group *group)
{
	while (group->plan.nr_planned)
		close(group->fd[--group->plan.nr_planned]);
}

int pmemu_perf_group_read(const struct pmemu_perf_group *group,
			  struct pmemu_perf_totals *totals,
			  struct pmemu_error *err)
{
	const struct pmemu_plan *plan = &group->plan;
	struct {
		u64 count, running_ns;
	} values[PMEMU_MAX_PLANNED] = {};

	/* A pinned event without a counter reads as the end of a file. */
	for (unsigned int i = 0; i < plan->nr_planned; i++)
		if (read(group->fd[i], &values[i], sizeof(*values)) !=
		    sizeof(*values))
			return pmemu_fail(
				err, EBUSY,
				"other users of perf hold the counters");
	*totals = (struct pmemu_perf_totals){
		.counts.signals = group->signals,
		.counts.busy_ps = values[0].running_ns * PS_PER_NS,
	};
	for (unsigned int i = 0; i < plan->nr_readers; i++) {
		u64 count = values[plan->reader[i].planned].count;
		unsigned int slot = plan->reader[i].slot;

		if (slot == PMEMU_SLOT_CYCLES)
			totals->counts.cycles = count;
		else if (slot == PMEMU_SLOT_REF_CYCLES)
			totals->ref_cycles = count;
		else
			totals->counts.signal[slot - PMEMU_SLOT_FIRST_SIGNAL] +=
				count;
	}
	return 0;
}
