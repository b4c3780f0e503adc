// SPDX-License-Identifier: GPL-2.0
/*
 * sabotage SEED BACKEND KIND
 *
 * Does one of the things below under a target, which must then be degraded or, if
 * the thing is harmless, right. The next target must be right. Prints the reason,
 * or "right".
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "arch/signal.h"
#include "tests/stress/scenes.h"
#include "tools/lab/labctl/map.h"

#define FIRST_SELECT 0x186
#define NR_SELECTS 4
#define COUNT_INSTRUCTIONS 0x4100c0
#define LLC_REFERENCES 0x4f2e
#define OFFCORE_RESPONSE 0x01b7
#define OFFCORE_RESERVED (1ULL << 63)

/* The one whose counters suffer. */
static int cpu;
static struct pmemu_target_info target;

static void control(const char *name, int which_cpu, long long value)
{
	char path[64];

	snprintf(path, sizeof(path), SILICON "%s", name);
	MUST_SYS(write_file(path, "%d %lld", which_cpu, value));
}

/* Only those in use: pmemu has no reason to restore the others. */
static void rewrite_selects(void)
{
	char *all = read_file(SILICON "registers");

	for (int msr = FIRST_SELECT; msr < FIRST_SELECT + NR_SELECTS; msr++) {
		const char *line;
		char name[32];
		int length = snprintf(name, sizeof(name), "cpu%d %#x ", cpu,
				      msr);

		line = strstr(all, name);
		if (line && strtoul(line + length, NULL, 0) & 1 << 22)
			MUST_SYS(write_file(SILICON "wrmsr", "%d %d %d", cpu,
					    msr, COUNT_INSTRUCTIONS));
	}
	free(all);
}

static void free_a_counter(void)
{
	target.tuning.device.write_kbps = 0;
	MUST(pmemu_client_set(client, &target.selector, &target.tuning, &target,
			      &error));
}

static int count_event(struct pmemu_transport *session, u64 config, u64 config1)
{
	const struct pmemu_count_request request = {
		.events = { { PMEMU_UNIT_CORE, config, config1 } },
		.nr_events = 1,
		.pid = getpid(),
	};
	int culprit;

	return pmemu_count_open(session, &request, &culprit, &error);
}

/* The event fails on the first CPU. Undoing that must not cover the last one's tracks. */
static void rewrite_before_refusal(void)
{
	struct pmemu_transport session;

	free_a_counter();
	cpu = nr_cpus() - 1;
	rewrite_selects();
	if (!count_event(&session, OFFCORE_RESPONSE, OFFCORE_RESERVED) ||
	    error.code != ENODEV)
		die("a reserved bit did not fault: %s", error.message);
}

/* In user mode, for this much CPU time. */
static void compute(void)
{
	clock_t end = clock() + CLOCKS_PER_SEC / 5;

	while (clock() < end)
		for (volatile int i = 0; i < 2000000; i++)
			;
}

/* It takes some milliseconds to notice. */
static void stop_counters(void)
{
	control("step", cpu, 0);
	compute();
}

static void reverse_counters(void)
{
	control("step", cpu, -1);
}

static void jump_ahead(void)
{
	control("jump", cpu, 1LL << (42 + below(5)));
}

static void jump_back(void)
{
	control("jump", cpu, -(1LL << (10 + below(30))));
}

/* They part the reads of the two clocks. */
static void raise_smis(void)
{
	for (int each = 0; each < nr_cpus(); each++)
		control("smi", each, 500 + below(500));
}

static void break_clocks(int how)
{
	control("clocks", cpu, how);
	compute();
}

static void stop_mperf(void)
{
	break_clocks(1);
}

static void stop_aperf(void)
{
	break_clocks(2);
}

static void fault_clocks(void)
{
	break_clocks(4);
}

/* Perf drops the newest event first. The session stays open beside the target. */
static void steal_from_session(void)
{
	static struct pmemu_transport session;
	struct pmemu_count_reading reading;
	u32 faults = 0;

	free_a_counter();
	MUST(count_event(&session, LLC_REFERENCES, 0));
	for (int taken = 1; !faults; taken++) {
		control("steal", cpu, (1 << taken) - 1);
		MUST(pmemu_count_read(&session, &reading, &error));
		faults = reading.faults;
		pmemu_count_reading_free(&reading);
	}
}

/* Needs a lab with --suspend. */
static void suspend(void)
{
	MUST_SYS(write_file("/sys/power/mem_sleep", "deep"));
	MUST_SYS(write_file("/sys/power/state", "mem"));
}

static void mend(void)
{
	control("step", cpu, 1);
	control("clocks", cpu, 0);
	if (backend == PMEMU_BACKEND_PERF)
		control("steal", cpu, 0);
	for (int each = 0; each < nr_cpus(); each++)
		control("smi", each, 0);
}

static const struct sabotage {
	const char *name;
	void (*commit)(void);
	enum outcome outcome;
} sabotages[] = {
	{ "select", rewrite_selects, DEGRADED },
	{ "stop", stop_counters, DEGRADED },
	{ "reverse", reverse_counters, DEGRADED },
	{ "jump-ahead", jump_ahead, DEGRADED },
	{ "jump-back", jump_back, DEGRADED },
	{ "suspend", suspend, DEGRADED },
	/* Under direct. */
	{ "select-and-refuse", rewrite_before_refusal, DEGRADED },
	/* Under perf. */
	{ "smi", raise_smis, RIGHT },
	{ "stop-mperf", stop_mperf, DEGRADED },
	{ "stop-aperf", stop_aperf, DEGRADED },
	{ "fault-clocks", fault_clocks, DEGRADED },
	{ "steal", steal_from_session, RIGHT },
};

static const struct sabotage *find(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(sabotages); i++)
		if (!strcmp(name, sabotages[i].name))
			return &sabotages[i];
	die("there is no sabotage '%s'", name);
}

/* In a child, whose end closes what the sabotage has opened. */
static _Noreturn void play(const struct sabotage *sabotage)
{
	enum outcome outcome;

	target = target_for(getpid(), LATENCY_NS);
	/* That leaves counters for sessions. */
	target.tuning.broken_signals = PMEMU_SIGNAL(FAR_FILLS);
	take_nodes_as_alike(&target.tuning);
	/* The uncore too is in use. */
	target.tuning.device.write_kbps = PMEMU_BANDWIDTH_MAX_KBPS;
	MUST(pmemu_client_start(client, &target, &target, &error));
	sabotage->commit();
	work();
	MUST(pmemu_client_stop(client, &target.selector, &target, &error));
	outcome = judge(&target);
	puts(outcome == DEGRADED ? target.degraded : "right");
	exit(outcome != sabotage->outcome);
}

int main(int argc, char **argv)
{
	const struct sabotage *sabotage;
	char *found;
	int status;
	pid_t pid;

	if (argc != 4)
		die("usage: sabotage SEED BACKEND KIND");
	seed_choices(parse_number(argv[1]), 0, 0);
	parse_backend(argv[2]);
	sabotage = find(argv[3]);
	cpu = below(nr_cpus());
	MUST_SYS(pin(0, cpu));
	lab_panel();
	configure();
	found = registers();

	pid = fork_child();
	if (!pid)
		play(sabotage);
	status = reap(pid);
	mend();
	if (status)
		die("the target should have been %s",
		    sabotage->outcome == RIGHT ? "right" : "degraded");
	/* The child has used up sequence numbers. */
	connect_client();
	expect_registers(found);
	if (scene_change() != RIGHT)
		die("the next target is refused or degraded");
	free(found);
	return 0;
}
