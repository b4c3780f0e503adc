// SPDX-License-Identifier: GPL-2.0
#include "tests/stress/scenes.h"

#include <string.h>
#include <unistd.h>

#include "tools/lab/labctl/map.h"

#define MISSES_PER_CPU 4000

static enum outcome refusal(void)
{
	if (error.code != ENOMEM && error.code != ENODEV &&
	    error.code != EBUSY && error.code != EOPNOTSUPP)
		die("an odd refusal: %s", error.message);
	if (strstr(error.message, "the kernel refused"))
		die("a refusal with no reason: %s", error.message);
	return REFUSED;
}

void work(void)
{
	pid_t pid = fork_child();

	if (pid) {
		reap(pid);
		return;
	}
	for (int cpu = 0; cpu < nr_cpus(); cpu++) {
		MUST_SYS(pin(0, cpu));
		for (int i = 0; i < MISSES_PER_CPU; i++)
			wait_for_miss();
	}
	_exit(0);
}

enum outcome judge(const struct pmemu_target_info *report)
{
	u64 wanted_ns = (u64)nr_cpus() * MISSES_PER_CPU *
			(LATENCY_NS - LAB_DRAM_NS);
	u64 got_ns = report->accounts.computed_ns -
		     report->accounts.write_bandwidth_delay_ns;

	expect_identity(&report->accounts);
	if (*report->degraded && !strstr(report->degraded, "was dropped"))
		return DEGRADED;
	if (got_ns < wanted_ns * 99 / 100 || got_ns > wanted_ns * 101 / 100)
		die("a delay of %llu ns for one of %llu, in %llu ns of user time, and no warning",
		    (unsigned long long)got_ns, (unsigned long long)wanted_ns,
		    (unsigned long long)report->accounts.user_ns);
	return RIGHT;
}

static enum outcome play_target(struct pmemu_target_info target,
				const struct pmemu_tuning *change)
{
	if (pmemu_client_start(client, &target, &target, &error))
		return refusal();
	/* If this is refused, the target must go on as it was. */
	if (change &&
	    pmemu_client_set(client, &target.selector, change, &target, &error))
		refusal();
	work();
	if (pmemu_client_stop(client, &target.selector, &target, &error))
		return refusal();
	return judge(&target);
}

enum outcome scene_process(void)
{
	return play_target(target_for(getpid(), LATENCY_NS), NULL);
}

/* If the process's own target is refused, the cgroup's must not have lost it. */
enum outcome scene_takeover(void)
{
	struct pmemu_target_info outer = target_for(0, LATENCY_NS);
	struct pmemu_target_info inner = target_for(getpid(), LATENCY_NS);

	strcpy(outer.selector.cgroup, SCENE_CGROUP);
	if (pmemu_client_start(client, &outer, &outer, &error))
		return refusal();
	if (!pmemu_client_start(client, &inner, &inner, &error))
		return *inner.degraded ? DEGRADED : RIGHT;
	refusal();
	if (pmemu_client_get_target(client, &outer.selector, &outer, &error))
		return refusal();
	if (!*outer.degraded && (!outer.threads || outer.touches))
		die("a refused start has taken a thread from another target");
	return REFUSED;
}

enum outcome scene_cgroup(void)
{
	struct pmemu_target_info target = target_for(0, LATENCY_NS);

	strcpy(target.selector.cgroup, SCENE_CGROUP);
	return play_target(target, NULL);
}

/* The change needs more counters, a share and the uncore. */
enum outcome scene_change(void)
{
	struct pmemu_target_info target = target_for(getpid(), LATENCY_NS);
	struct pmemu_tuning change = target.tuning;

	change.device.write_kbps = PMEMU_BANDWIDTH_MAX_KBPS;
	strcpy(change.device.share, "faults");
	return play_target(target, &change);
}

/* Feigned misses give no sample, so the tiers give way to all memory before the work. */
enum outcome scene_samples(void)
{
	struct pmemu_target_info target = target_for(getpid(), LATENCY_NS);
	const struct pmemu_tuning all_memory = target.tuning;
	struct pmemu_tuning *tuning = &target.tuning;
	struct pmemu_site_list sites;

	target.profile = true;
	take_nodes_as_alike(tuning);
	tuning->device.read_kbps = PMEMU_BANDWIDTH_MAX_KBPS;
	tuning->second = tuning->device;
	tuning->second.slow_nodes = 1;
	strcpy(tuning->device.slow_path, "/dev/shm/faults");
	strcpy(tuning->device.second_tier, "far");
	if (pmemu_client_start(client, &target, &target, &error))
		return refusal();
	if (!target.is_sampled || !target.profile || !tuning->second.slow_nodes)
		die("a target has started without its samples, profile or second tier");
	if (pmemu_client_set(client, &target.selector, &all_memory, &target,
			     &error))
		return refusal();
	work();
	if (pmemu_client_list_sites(client, target.selector.id, &sites, &error))
		return refusal();
	pmemu_site_list_free(&sites);
	if (pmemu_client_stop(client, &target.selector, &target, &error))
		return refusal();
	return judge(&target);
}

static enum outcome judge_reading(const struct pmemu_count_reading *reading)
{
	u32 faults = reading->faults;

	for (size_t i = 0; i < reading->nr_sockets; i++)
		faults |= reading->sockets[i].faults;
	if (faults)
		return DEGRADED;
	if (reading->nr_threads != 2 || !reading->nr_sockets)
		die("a reading of %zu threads and %zu sockets, and no warning",
		    reading->nr_threads, reading->nr_sockets);
	return RIGHT;
}

enum outcome scene_session(void)
{
	struct pmemu_count_reading reading;
	struct pmemu_transport session;
	enum outcome outcome;

	if (open_session(&session, getpid(), true))
		return refusal();
	work();
	if (pmemu_count_read(&session, &reading, &error)) {
		outcome = refusal();
	} else {
		outcome = judge_reading(&reading);
		pmemu_count_reading_free(&reading);
	}
	pmemu_transport_close(&session);
	return outcome;
}

enum outcome scene_reload(void)
{
	unload_module();
	if (!load_module())
		return RIGHT;
	if (errno != ENOMEM)
		die("insmod: %m");
	return REFUSED;
}
