// SPDX-License-Identifier: GPL-2.0
/*
 * fail-each SEED BACKEND STRIDE register|allocation [SCENE]
 *
 * Plays each scene, or the one, again and again, and makes its first access or
 * allocation fail, then its second, and so on until one is not reached. With a STRIDE
 * above 1 it skips ahead by up to twice that.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/stress/scenes.h"
#include "tools/lab/labctl/map.h"

#define FAILSLAB "/sys/kernel/debug/failslab/"
/* The debug kernel has no modules but pmemu's and the lab's. */
#define MODULES_START "0xffffffffa0000000"
#define MODULES_END "0xffffffffff000000"

struct injector {
	void (*arm)(unsigned int nth);
	/* Returns whether the fault has happened. */
	bool (*disarm)(void);
};

static unsigned long number_in(const char *path)
{
	char *text = read_file(path);
	unsigned long number = strtoul(text, NULL, 0);

	free(text);
	return number;
}

static void arm_register(unsigned int nth)
{
	MUST_SYS(write_file(SILICON "fail_nth", "%u", nth));
}

static bool disarm_register(void)
{
	bool fired = !number_in(SILICON "fail_nth");

	arm_register(0);
	return fired;
}

/*
 * failslab counts allocations in any task, and fails the one that makes its count
 * a multiple of the interval. The count cannot be read or set, but it is known
 * after each failure.
 */
static unsigned long slab_count;

static void arm_slab(unsigned int nth)
{
	slab_count += nth;
	MUST_SYS(write_file(FAILSLAB "interval", "%lu", slab_count));
	MUST_SYS(write_file(FAILSLAB "times", "1"));
	MUST_SYS(write_file(FAILSLAB "probability", "100"));
}

static bool slab_has_failed(void)
{
	return !number_in(FAILSLAB "times");
}

static bool disarm_slab(void)
{
	bool fired = slab_has_failed();
	struct pmemu_machine machine;

	/* A reload has given the family another number. */
	if (!fired)
		connect_client();
	while (!slab_has_failed())
		if (pmemu_client_get_machine(client, &machine, &error) &&
		    !slab_has_failed())
			die("cannot use up the fault: %s", error.message);
	MUST_SYS(write_file(FAILSLAB "probability", "0"));
	return fired;
}

/* No allocation fails below this function of the kernel. kallsyms is in order. */
static void spare(const char *function)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	char address[17], name[128];
	bool found = false;

	if (!symbols)
		die("/proc/kallsyms: %m");
	while (!found &&
	       fscanf(symbols, "%16s %*c %127[^\n]", address, name) == 2)
		found = !strcmp(name, function);
	if (!found)
		die("the kernel has no %s", function);
	MUST_SYS(write_file(FAILSLAB "reject-start", "0x%s", address));
	if (fscanf(symbols, "%16s", address) != 1)
		die("nothing follows %s", function);
	MUST_SYS(write_file(FAILSLAB "reject-end", "0x%s", address));
	fclose(symbols);
}

static void set_up_failslab(void)
{
	/* Where that fails, Linux 6.12 leaks its own copy of the cache's name. */
	spare("sysfs_slab_add");
	slab_count = number_in(FAILSLAB "interval");
	MUST_SYS(write_file(FAILSLAB "verbose", "0"));
	MUST_SYS(write_file(FAILSLAB "ignore-gfp-wait", "N"));
	MUST_SYS(write_file(FAILSLAB "stacktrace-depth", "32"));
	MUST_SYS(write_file(FAILSLAB "require-start", MODULES_START));
	MUST_SYS(write_file(FAILSLAB "require-end", MODULES_END));
	arm_slab(1);
	disarm_slab();
}

static const struct scene {
	const char *name;
	enum outcome (*play)(void);
} scenes[] = {
	{ "process", scene_process },	{ "cgroup", scene_cgroup },
	{ "change", scene_change },	{ "session", scene_session },
	{ "takeover", scene_takeover }, { "samples", scene_samples },
	{ "reload", scene_reload },
};

static void sweep(const struct scene *scene, const struct injector *injector,
		  unsigned int stride)
{
	unsigned int outcomes[NR_OUTCOMES] = {}, nth = 1 + below(stride);
	char *found = registers();

	for (;; nth += 1 + below(2 * stride - 1)) {
		enum outcome outcome;
		bool fired;

		set_context("%s, fault %u", scene->name, nth);
		injector->arm(nth);
		outcome = scene->play();
		fired = injector->disarm();

		if (scene->play == scene_reload) {
			load_module();
			configure();
		}
		stop_everything();
		expect_registers(found);
		if (fired)
			outcomes[outcome]++;
		else if (outcome == RIGHT)
			break;
		else
			die("it fails with no fault: %s", error.message);
	}
	printf("%s: %u refused, %u degraded, %u right\n", scene->name,
	       outcomes[REFUSED], outcomes[DEGRADED], outcomes[RIGHT]);
	fflush(stdout);
	free(found);
}

int main(int argc, char **argv)
{
	struct injector injector = { arm_register, disarm_register };
	bool played = false;

	if (argc < 5 || argc > 6 || !parse_number(argv[3]))
		die("usage: fail-each SEED BACKEND STRIDE register|allocation [SCENE]");
	seed_choices(parse_number(argv[1]), 0, 0);
	parse_backend(argv[2]);
	lab_panel();
	configure();
	move_to_cgroup(getpid(), SCENE_CGROUP);

	if (!strcmp(argv[4], "allocation")) {
		injector = (struct injector){ arm_slab, disarm_slab };
		set_up_failslab();
	} else if (strcmp(argv[4], "register")) {
		die("it is each register or allocation that fails, not '%s'",
		    argv[4]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(scenes); i++) {
		if ((argv[5] && strcmp(argv[5], scenes[i].name)) ||
		    (scenes[i].play == scene_samples &&
		     backend != PMEMU_BACKEND_PERF))
			continue;
		sweep(&scenes[i], &injector, parse_number(argv[3]));
		played = true;
	}
	if (!played)
		die("this back end has no scene '%s'", argv[5]);
	return 0;
}
