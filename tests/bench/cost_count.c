// SPDX-License-Identifier: GPL-2.0
/*
 * Counts what pmemu costs, in a lab that was started with --count-kernel, and
 * prints a line "SUBJECT.NAME VALUE" for each figure. tests/bench/cost weighs them.
 */
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/bench/cost_samples.h"
#include "tests/bench/cost_shim.h"
#include "tests/bench/cost_symbols.h"
#include "tests/bench/cost_team.h"
#include "tools/lab/labctl/setup.h"
#include "tools/lib/calibration/chase.h"
#include "tools/lib/base/units.h"

#define LATENCY_NS 300
/* Long enough that every payment takes several whole slices. */
#define PAYING_LATENCY_NS 2000
#define CHASE_BYTES (8 << 20)
#define STEPS_PER_CLOCK_READ 64
#define WARM_UP_SECONDS 0.01
#define RUN_SECONDS 0.016
#define PAYING_SECONDS 0.05
#define SYSCALLS 1000
/* The median of these leaves out a span that other kernel work fell into. */
#define SPANS 5
#define MAX_THREADS 100000

static double thread_object_bytes(void)
{
	char *text = read_file("/sys/kernel/slab/pmemu_thread/slab_size");
	double bytes = atof(text);

	free(text);
	return bytes;
}

static double slab_bytes(void)
{
	FILE *file = fopen("/proc/slabinfo", "re");
	double sum = 0, objects, size;
	char line[512];

	if (!file)
		die("/proc/slabinfo: %m");
	while (fgets(line, sizeof(line), file))
		if (sscanf(line, "%*s %*f %lf %lf", &objects, &size) == 2)
			sum += objects * size;
	fclose(file);
	return sum;
}

static void print_switches(const char *kind, u64 nr_threads, struct span span)
{
	double switches = span.kernel[LAB_WATCHED_CALLS];
	char subject[64];

	snprintf(subject, sizeof(subject), "switch.%s.%llu", kind,
		 (unsigned long long)nr_threads);
	if (switches < RALLY_PASSES)
		die("%s: only %.0f switches in %d passes", subject, switches,
		    RALLY_PASSES);
	print_figure(subject, "mean_instructions",
		     span.kernel[LAB_WATCHED_INSTRUCTIONS] / switches);
	print_figure(subject, "most_instructions",
		     span.peak[LAB_PEAK_WATCHED_INSTRUCTIONS]);
	print_figure(subject, "most_reads", span.peak[LAB_PEAK_WATCHED_READS]);
	print_figure(subject, "stretch", span.peak[LAB_PEAK_STRETCH]);
}

static void count_threads(char *const *operands)
{
	struct team ours, others;
	u64 nr_threads;
	double bytes;
	u32 id;

	if (pmemu_parse_count(*operands, TEAM_MIN_THREADS, MAX_THREADS,
			      &nr_threads, &error))
		die("threads: %s", error.message);
	others = team_create(TEAM_MIN_THREADS);
	ours = team_create(nr_threads);

	bytes = slab_bytes();
	id = start_target(ours.pid, LATENCY_NS, false);
	bytes = slab_bytes() - bytes;
	if (read_target(id).threads != nr_threads)
		die("the target lacks some of its threads");
	print_figure("bytes_per_thread", *operands, thread_object_bytes());
	/* Caches grow by whole slabs, so this need not be 0. */
	print_figure("other_bytes", *operands,
		     bytes - nr_threads * thread_object_bytes());

	print_switches("target_target", nr_threads,
		       rally(ours.players[0], ours.players[1]));
	print_switches("target_other", nr_threads,
		       rally(ours.players[0], others.players[0]));
	print_switches("other_other", nr_threads,
		       rally(others.players[0], others.players[1]));
	stop_everything();
	kill_and_reap(ours.pid);
	kill_and_reap(others.pid);
}

/* Without a chase, the work misses no cache. */
static void work(struct pmemu_chase *chase, unsigned int steps)
{
	if (chase)
		pmemu_chase_run(chase, steps);
	else
		for (volatile unsigned int i = 0; i < steps; i++)
			;
}

static struct span work_for(struct pmemu_chase *chase, double seconds)
{
	double end = now_seconds() + seconds;
	struct span span;

	span_begin(&span);
	while (now_seconds() < end)
		work(chase, STEPS_PER_CLOCK_READ);
	span_end(&span);
	return span;
}

static struct span make_syscalls(struct pmemu_chase *chase)
{
	struct span span;

	span_begin(&span);
	for (int i = 0; i < SYSCALLS; i++) {
		if (chase)
			pmemu_chase_run(chase, 1);
		getppid();
	}
	span_end(&span);
	return span;
}

/* id is the caller's target, or 0. */
static struct span typical_work(struct pmemu_chase *chase, u32 id)
{
	struct span spans[SPANS];

	for (int i = 0; i < SPANS; i++) {
		u64 before = id ? read_target(id).accounts.interrupts : 0;

		spans[i] = work_for(chase, RUN_SECONDS);
		if (id)
			spans[i].interrupts =
				read_target(id).accounts.interrupts - before;
	}
	return median_span(spans, SPANS);
}

static struct span typical_syscalls(struct pmemu_chase *chase)
{
	struct span spans[SPANS];

	for (int i = 0; i < SPANS; i++)
		spans[i] = make_syscalls(chase);
	return median_span(spans, SPANS);
}

static struct span typical_rally(const struct team *team)
{
	struct span spans[SPANS];

	for (int i = 0; i < SPANS; i++)
		spans[i] = rally(team->players[0], team->players[1]);
	return median_span(spans, SPANS);
}

static void count_target(const char *kind, struct pmemu_chase *chase,
			 bool no_inject)
{
	struct span native = typical_work(chase, 0), hooked;
	struct span native_calls = typical_syscalls(chase), hooked_calls;
	u32 id = start_target(getpid(), LATENCY_NS, no_inject);
	char subject[64];

	work_for(chase, WARM_UP_SECONDS);
	hooked = typical_work(chase, id);
	hooked_calls = typical_syscalls(chase);
	stop_everything();

	snprintf(subject, sizeof(subject), "%s.interrupt", kind);
	print_extra(subject, &hooked, &native, hooked.interrupts);
	print_figure(subject, "per_second", hooked.interrupts / hooked.seconds);
	snprintf(subject, sizeof(subject), "%s.syscall", kind);
	print_extra(subject, &hooked_calls, &native_calls, SYSCALLS);
}

/* A pass is a switch and two system calls, with the kernel's part of each. */
static void count_passes(void)
{
	struct team team = team_create(TEAM_MIN_THREADS);
	struct span native = typical_rally(&team), hooked;

	start_target(team.pid, LATENCY_NS, false);
	hooked = typical_rally(&team);
	stop_everything();
	kill_and_reap(team.pid);
	print_extra("pass", &hooked, &native, RALLY_PASSES);
}

static void count_paying(struct pmemu_chase *chase)
{
	struct span span;

	start_target(getpid(), PAYING_LATENCY_NS, false);
	span = work_for(chase, PAYING_SECONDS);
	stop_everything();
	print_figure("paying", "spins", span.kernel[LAB_SPINS]);
	print_figure("paying", "stretch", span.peak[LAB_PEAK_STRETCH]);
}

static void count_targets(char *const *operands __attribute__((unused)))
{
	struct pmemu_chase chase;

	count_passes();
	MUST_SYS(pin(0, MEASURED_CPU));
	MUST(pmemu_chase_create(&chase, CHASE_BYTES, &error));
	count_target("compute", NULL, false);
	count_target("no_inject", &chase, true);
	count_paying(&chase);
	pmemu_chase_destroy(&chase);
}

static double all_instructions(const struct span *span)
{
	return span->user_instructions + span->kernel[LAB_KERNEL_INSTRUCTIONS];
}

static struct span run_program(char *const *argv)
{
	posix_spawn_file_actions_t actions;
	struct span span;
	int status;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null",
					 O_WRONLY, 0);
	span_begin(&span);
	if (posix_spawnp(&pid, *argv, &actions, NULL, argv, environ) ||
	    waitpid(pid, &status, 0) < 0 || status)
		die("%s failed or cannot be run", *argv);
	span_end(&span);
	posix_spawn_file_actions_destroy(&actions);
	return span;
}

static void count_bystander_loop(char *const *operands __attribute__((unused)))
{
	struct team team = team_create(TEAM_MIN_THREADS);
	struct span native, hooked;

	MUST_SYS(pin(0, MEASURED_CPU));
	native = typical_syscalls(NULL);
	start_target(team.pid, LATENCY_NS, false);
	hooked = typical_syscalls(NULL);
	stop_everything();
	kill_and_reap(team.pid);

	print_extra("loop", &hooked, &native, SYSCALLS);
	print_figure("loop", "native", all_instructions(&native) / SYSCALLS);
}

/*
 * Two runs of a program differ by more than the hooks add, so this takes no
 * difference: it counts the hooks' calls and instructions in one run.
 */
static void count_bystander(char *const *command)
{
	struct team team = team_create(TEAM_MIN_THREADS);
	struct span span;

	start_target(team.pid, LATENCY_NS, false);
	MUST_SYS(pin(0, MEASURED_CPU));
	/* The first run fetches its files from the host. */
	run_program(command);
	span = run_program(command);
	stop_everything();
	kill_and_reap(team.pid);

	print_figure(*command, "instructions", all_instructions(&span));
	print_figure(*command, "syscalls", span.kernel[LAB_WATCHED_CALLS]);
	print_figure(*command, "module_instructions",
		     span.kernel[LAB_MODULE_INSTRUCTIONS]);
}

/* Of the hooks for switches, system calls, forks, execs and exits. */
static double provoke_hooks(const struct team *team)
{
	char *const program[] = { "true", NULL };
	struct span span;

	span_begin(&span);
	rally(team->players[0], team->players[1]);
	run_program(program);
	span_end(&span);
	return span.kernel[LAB_MODULE_INSTRUCTIONS];
}

static void count_idle(char *const *operands __attribute__((unused)))
{
	struct team team = team_create(TEAM_MIN_THREADS);
	double fewest = INFINITY;

	start_target(team.pid, LATENCY_NS, false);
	MUST_SYS(pin(0, MEASURED_CPU));
	print_figure("hooks", "with_target", provoke_hooks(&team));
	stop_everything();
	/* RCU frees the threads once, some time later. A hook would run each time. */
	for (int i = 0; i < SPANS && fewest; i++)
		fewest = fmin(fewest, provoke_hooks(&team));
	print_figure("hooks", "without_target", fewest);
	kill_and_reap(team.pid);
}

static void read_device(int argc, char **argv)
{
	static const struct option options[] = { SETUP_OPTIONS, { NULL } };
	struct setup setup = {};
	int option, index;

	while ((option = getopt_long(argc, argv, "+", options, &index)) != -1) {
		if (option != SETUP_OPTION)
			exit(EXIT_FAILURE);
		setup_add(&setup, options[index].name, optarg);
	}
	setup_finish(&setup);
	target_device = setup.device;
	target_device.kernel_time = !setup.no_kernel_time;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int min_operands;
		const char *watched;
		void (*count)(char *const *operands);
	} subjects[] = {
		{ "threads", 1, "on_sched_switch", count_threads },
		{ "targets", 0, "on_sched_switch", count_targets },
		{ "samples", 1, "on_sched_switch", count_samples },
		{ "idle", 0, "on_sched_switch", count_idle },
		{ "shim", 0, "on_sys_enter", count_shim },
		{ "loop", 0, "on_sys_enter", count_bystander_loop },
		{ "bystander", 1, "on_sys_enter", count_bystander },
	};

	read_device(argc, argv);
	for (size_t i = 0; i < ARRAY_SIZE(subjects); i++) {
		if (argc - optind < 1 + subjects[i].min_operands ||
		    strcmp(argv[optind], subjects[i].name))
			continue;
		aim_tally(subjects[i].watched);
		connect_client();
		MUST_SYS(pin(0, OTHER_CPU));
		subjects[i].count(argv + optind + 1);
		return EXIT_SUCCESS;
	}
	die("usage: cost-count [DEVICE-OPTIONS] threads N | samples N | targets | idle | shim | loop | bystander COMMAND...");
}
