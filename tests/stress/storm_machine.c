// SPDX-License-Identifier: GPL-2.0
/* Storms of CPUs, of the module itself, and of its clients. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/stress/storm.h"
#include "tools/lib/base/samples.h"

/* No other storm's targets have a flush latency. */
#define CLIENTS_FLUSH_NS 777
#define CLIENTS_DEVICE                                                \
	"--latency=300ns", "--flush-latency=777ns", "--model=stalls", \
		"--dram-latency=100ns", "--stall-per-miss=67ns"

#define CLIENT_LOG "/run/storm-client.log"
#define DAEMON_LOG "/run/storm-daemon.log"

#define RULED "/ruled"
#define CONFIG "/etc/pmemu/pmemu.conf"

static void audit_threads(u32 id)
{
	struct pmemu_thread_list threads;

	/* The target may have gone since it was listed. */
	if (pmemu_client_list_threads(client, id, &threads, &error) &&
	    error.code != ENOENT)
		die("cannot list threads: %s", error.message);
	for (size_t i = 0; i < threads.count; i++)
		expect_identity(&threads.items[i].accounts);
	free(threads.items);
}

static void audit_profile(u32 id)
{
	struct pmemu_site_list sites;

	if (pmemu_client_list_sites(client, id, &sites, &error) &&
	    error.code != ENOENT)
		die("cannot read a profile: %s", error.message);
	for (size_t i = 0; i < sites.count; i++)
		if (!sites.items[i].nr_samples)
			die("target %u has a site with no sample", id);
	pmemu_site_list_free(&sites);
}

void storm_audit(void)
{
	struct pmemu_target_list list;

	MUST(pmemu_client_list_targets(client, &list, &error));
	for (size_t i = 0; i < list.count; i++) {
		expect_sound(&list.items[i]);
		audit_threads(list.items[i].selector.id);
		if (list.items[i].profile)
			audit_profile(list.items[i].selector.id);
	}
	free(list.items);
	usleep(50000);
}

void set_cpu_online(int cpu, bool online)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online",
		 cpu);
	MUST_SYS(write_file(path, "%d", online));
}

static void read_session(struct pmemu_transport *session)
{
	struct pmemu_count_reading reading;
	u32 faults;

	MUST(pmemu_count_read(session, &reading, &error));
	faults = reading.faults;
	for (size_t i = 0; i < reading.nr_sockets; i++)
		faults |= reading.sockets[i].faults;
	faults &= ~PMEMU_COUNT_OFFLINE;
	if (faults)
		die("a session is degraded: %s",
		    pmemu_count_fault_text(faults));
	pmemu_count_reading_free(&reading);
}

/* Any CPU but the first, so also a socket's reader, and all of the second socket. */
void storm_hotplug(void)
{
	pid_t pid = start_victim(2);
	struct pmemu_target_info target = target_for(pid, 1000);
	struct pmemu_transport session;

	target.tuning.device.write_latency_ns = 2000;
	target.tuning.best_effort = true;
	start(&target);
	MUST(open_session(&session, pid, true));

	for (int i = below(nr_cpus()); i >= 0; i--) {
		int cpu = 1 + below(nr_cpus() - 1);

		pin(pid, cpu);
		set_cpu_online(cpu, false);
		read_session(&session);
	}
	await_payment(&target);
	for (int cpu = 1; cpu < nr_cpus(); cpu++)
		set_cpu_online(cpu, true);
	pin(pid, 1 + below(nr_cpus() - 1));
	await_payment(&target);
	read_session(&session);
	stop(&target);
}

/* Whatever the answers are. */
static _Noreturn void keep_asking(pid_t victim)
{
	struct pmemu_target_info target, report;
	struct pmemu_count_reading reading;
	struct pmemu_transport session;
	struct pmemu_target_list list;

	connect_client();
	for (;;) {
		target = target_for(victim, 300);
		target.tuning.device.write_latency_ns = 1000 * below(2);
		pmemu_client_start(client, &target, &target, &error);
		if (!open_session(&session, victim, below(2))) {
			if (!pmemu_count_read(&session, &reading, &error))
				pmemu_count_reading_free(&reading);
			pmemu_transport_close(&session);
		}
		pmemu_client_list_targets(client, &list, &error);
		free(list.items);
		pmemu_client_stop(client, &target.selector, &report, &error);
		nap_up_to(2000);
	}
}

/* One cycle: with nothing running, with a thread in debt, or amid requests too. */
void storm_unload(void)
{
	unsigned int load = below(4);
	struct pmemu_target_info target;
	pid_t asker = 0;

	begin_reload();
	if (load >= 1) {
		target = target_for(start_victim(1), 10000);
		start(&target);
	}
	if (load >= 2) {
		pid_t victim = start_victim(1);

		asker = fork_child();
		if (!asker) {
			last_words = calloc(1, LAST_WORDS_SIZE);
			keep_asking(victim);
		}
	}
	nap_up_to(100000);
	unload_module();
	expect_registers(found_registers);
	if (asker)
		kill_and_reap(asker);
	MUST_SYS(load_module());
	configure();
	end_reload();
}

/* Half of them end with their process, and half by a close. */
void storm_sessions(void)
{
	pid_t pid = start_victim(1 + below(3));
	struct pmemu_transport session;

	MUST(open_session(&session, pid, below(2)));
	nap_up_to(20000);
	read_session(&session);
	if (below(2))
		kill_and_reap(pid);
	read_session(&session);
	if (below(2))
		pmemu_transport_close(&session);
}

static void stop_clients_targets(void)
{
	struct pmemu_target_list list;

	MUST(pmemu_client_list_targets(client, &list, &error));
	for (size_t i = 0; i < list.count; i++)
		if (list.items[i].tuning.device.flush_latency_ns ==
		    CLIENTS_FLUSH_NS)
			stop(&list.items[i]);
	free(list.items);
}

/* A socket that is offline degrades what stat counts. */
static void expect_success(const char *const *command)
{
	int status = reap(spawn(command, CLIENT_LOG));
	char *said = read_file(CLIENT_LOG);

	if (status && !strstr(said, "no CPU online"))
		die("%s ended with wait status %#x: %s", command[1], status,
		    said);
	free(said);
}

/* A whole run is timed, so that the kill can fall anywhere in the next. */
void storm_clients(void)
{
	char pid[16];
	const char *const commands[][12] = {
		{ "pmemuctl", "run", CLIENTS_DEVICE, "--no-inject", "--",
		  "true" },
		{ "pmemuctl", "start", CLIENTS_DEVICE, "--pid", pid },
		{ "pmemuctl", "status", "--threads" },
		{ "pmemuctl", "stat", "-e", "cha/event=0x0/", "--", "true" },
	};
	const char *const *command = ONE_OF(commands);
	double begun_ns, whole_ns;
	pid_t doomed;

	snprintf(pid, sizeof(pid), "%d", start_victim(1));
	begun_ns = pmemu_now_ns();
	expect_success(command);
	whole_ns = pmemu_now_ns() - begun_ns;
	stop_clients_targets();

	doomed = spawn(command, CLIENT_LOG);
	usleep(whole_ns / 1e6 * below(1000));
	kill_and_reap(doomed);
	stop_clients_targets();
}

static void write_config(u32 latency_ns)
{
	mkdir("/etc/pmemu", 0755);
	MUST_SYS(write_file(
		CONFIG ".new",
		"group = \"%d\"; backend = \"%s\";\n"
		"epoch = { min = \"500us\"; max = \"2ms\"; };\n"
		"calibration = { dram_latency = \"100ns\"; stall_per_miss = \"67ns\"; };\n"
		"devices = { far = { latency = \"%uns\"; }; };\n"
		"rules = ( { cgroup = \"" RULED "\"; device = \"far\"; } );\n",
		MEMBERS_GID, backend == PMEMU_BACKEND_PERF ? "perf" : "direct",
		latency_ns));
	MUST_SYS(rename(CONFIG ".new", CONFIG));
}

static void await_rule(pid_t daemon, struct pmemu_target_info *target,
		       u32 latency_ns)
{
	const struct pmemu_selector selector = { .cgroup = RULED };
	int status;

	while (pmemu_client_get_target(client, &selector, target, &error) ||
	       target->tuning.device.read_latency_ns != latency_ns) {
		if (waitpid(daemon, &status, WNOHANG))
			die("pmemud ended with wait status %#x: %s", status,
			    read_file(DAEMON_LOG));
		usleep(10000);
	}
}

/* It is killed as it starts or reloads. The next one must take its target over. */
void storm_daemon(void)
{
	static const char *const command[] = { "pmemud", NULL };
	struct pmemu_target_info target;
	pid_t daemon;

	move_to_cgroup(start_victim(1), RULED);
	write_config(300);
	daemon = spawn(command, DAEMON_LOG);
	if (below(2)) {
		await_rule(daemon, &target, 300);
		write_config(400);
		MUST_SYS(kill(daemon, SIGHUP));
	}
	nap_up_to(500000);
	kill_and_reap(daemon);

	write_config(500);
	daemon = spawn(command, DAEMON_LOG);
	await_rule(daemon, &target, 500);
	await_payment(&target);
	kill_and_reap(daemon);
	stop(&target);
}
