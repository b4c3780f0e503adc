// SPDX-License-Identifier: GPL-2.0
/*
 * sabotage SEED BACKEND select|stop|reverse|jump-ahead|jump-back|smi|suspend
 *
 * Does that to one CPU's counters under a target, which must then be degraded or
 * right. The next target must be right. Prints the reason, or "right".
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tests/stress/scenes.h"
#include "tools/lab/labctl/map.h"

#define FIRST_SELECT 0x186
#define NR_SELECTS 4
#define COUNT_INSTRUCTIONS 0x4100c0

static int cpu;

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

static void set_step(int step)
{
	MUST_SYS(write_file(SILICON "step", "%d %d", cpu, step));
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
	set_step(0);
	compute();
}

static void reverse_counters(void)
{
	set_step(-1);
}

static void jump(long long distance)
{
	MUST_SYS(write_file(SILICON "jump", "%d %lld", cpu, distance));
}

static void jump_ahead(void)
{
	jump(1LL << (42 + below(5)));
}

static void jump_back(void)
{
	jump(-(1LL << (10 + below(30))));
}

/* Under perf they part the reads of the two clocks. */
static void set_smis(int us)
{
	for (int each = 0; each < nr_cpus(); each++)
		MUST_SYS(write_file(SILICON "smi", "%d %d", each, us));
}

static void raise_smis(void)
{
	set_smis(500 + below(500));
}

/* Needs a lab with --suspend. */
static void suspend(void)
{
	MUST_SYS(write_file("/sys/power/mem_sleep", "deep"));
	MUST_SYS(write_file("/sys/class/rtc/rtc0/wakealarm", "+5"));
	MUST_SYS(write_file("/sys/power/state", "mem"));
}

static const struct sabotage {
	const char *name;
	void (*commit)(void);
} sabotages[] = {
	{ "select", rewrite_selects },	 { "stop", stop_counters },
	{ "reverse", reverse_counters }, { "jump-ahead", jump_ahead },
	{ "jump-back", jump_back },	 { "smi", raise_smis },
	{ "suspend", suspend },
};

static const struct sabotage *find(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(sabotages); i++)
		if (!strcmp(name, sabotages[i].name))
			return &sabotages[i];
	die("there is no sabotage '%s'", name);
}

int main(int argc, char **argv)
{
	struct pmemu_target target = target_for(getpid(), LATENCY_NS);
	const struct sabotage *sabotage;
	char *found;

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

	/* The uncore too is in use. */
	target.tuning.device.write_kbps = PMEMU_BANDWIDTH_MAX_KBPS;
	MUST(pmemu_client_start(client, &target, &target, &error));
	sabotage->commit();
	work();
	set_step(1);
	set_smis(0);
	MUST(pmemu_client_stop(client, &target.selector, &target, &error));
	puts(judge(&target) == DEGRADED ? target.degraded : "right");

	expect_registers(found);
	if (scene_change() != RIGHT)
		die("the next target is refused or degraded");
	free(found);
	return 0;
}
