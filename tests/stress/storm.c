// SPDX-License-Identifier: GPL-2.0
/*
 * storm SEED BACKEND SECONDS ROUNDS NAME...
 *
 * Runs the named storms at once, or "all", beside an audit of every report. It
 * ends when the time is up and each has had its rounds, and prints how many.
 * `storm list BACKEND` prints the names of those that can run on it.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/stress/churn.h"
#include "tests/stress/storm.h"
#include "tools/lab/labctl/map.h"

/* Only there to end a hang. Amid all storms, the debug kernel needs minutes for a start. */
#define STALL_SECONDS 900

static const struct storm {
	const char *name;
	void (*round)(void);
	bool needs_perf;
} storms[] = {
	{ "audit", .round = storm_audit },
	{ "lineage", .round = storm_lineage },
	{ "stress-ng", .round = storm_stress_ng },
	{ "pids", .round = storm_pids },
	{ "cgroups", .round = storm_cgroups },
	{ "migration", .round = storm_migration },
	{ "signals", .round = storm_signals },
	{ "freezer", .round = storm_freezer },
	{ "debugger", .round = storm_debugger },
	{ "realtime", .round = storm_realtime },
	{ "settlements", .round = storm_settlements },
	{ "paths", .round = storm_paths, .needs_perf = true },
	{ "nodes", .round = storm_nodes, .needs_perf = true },
	{ "tiers", .round = storm_tiers, .needs_perf = true },
	{ "hotplug", .round = storm_hotplug },
	{ "sessions", .round = storm_sessions },
	{ "clients", .round = storm_clients },
	{ "daemon", .round = storm_daemon },
	{ "unload", .round = storm_unload },
};

#define NR_STORMS ARRAY_SIZE(storms)

/**
 * struct board - what all the processes share
 * @over: no further round is to begin
 * @loads: odd while the module may be away
 * @rounds: of each storm, those that count
 * @last_words: of each storm's round
 */
static struct board {
	_Atomic bool over;
	_Atomic unsigned int loads;
	_Atomic unsigned int rounds[NR_STORMS];
	char last_words[NR_STORMS][LAST_WORDS_SIZE];
} * board;

const char *found_registers;
static bool chosen[NR_STORMS];
static unsigned int seed;

void begin_reload(void)
{
	board->loads++;
}

void end_reload(void)
{
	board->loads++;
}

static bool reloads(size_t storm)
{
	return storms[storm].round == storm_unload;
}

/* Or the slower storms would never finish a round that counts. */
static void await_other_storms(void)
{
	unsigned int before[NR_STORMS];

	for (size_t i = 0; i < NR_STORMS; i++)
		before[i] = board->rounds[i];
	for (size_t i = 1; i < NR_STORMS; i++)
		while (chosen[i] && !reloads(i) &&
		       board->rounds[i] == before[i] && !board->over)
			usleep(20000);
}

/* Orphans fall to their round, and then to its storm. */
void kill_descendants(void)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/self/task/%d/children", getpid());
	do {
		char *children = read_file(path), *next = children;
		pid_t pid;

		while ((pid = strtol(next, &next, 10)))
			kill(pid, SIGKILL);
		free(children);
	} while (wait(NULL) > 0);
}

void note_progress(void)
{
	alarm(STALL_SECONDS);
}

static _Noreturn void play_round(size_t storm, unsigned int round,
				 unsigned int loads)
{
	last_words = board->last_words[storm];
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	note_progress();
	seed_choices(seed, storm, round);
	connect_client();
	/* Or it might fail later, and leave targets in the new module. */
	if (board->loads == loads)
		storms[storm].round();
	_exit(0);
}

/* A round that a reload has spoiled may be waiting for what will never happen. */
static int await_round(pid_t pid, size_t storm, unsigned int loads)
{
	int status;

	while (!waitpid(pid, &status, WNOHANG)) {
		unsigned int now = board->loads;

		if (now != loads && (now % 2 == 0 || board->over) &&
		    !reloads(storm))
			kill(pid, SIGKILL);
		usleep(10000);
	}
	return status;
}

static _Noreturn void rage(size_t storm)
{
	char *words = board->last_words[storm];

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	for (unsigned int round = 0;; round++) {
		unsigned int loads;
		int status;
		pid_t pid;

		if (reloads(storm))
			await_other_storms();
		while ((loads = board->loads) % 2 && !board->over)
			usleep(20000);
		if (board->over)
			_exit(0);

		*words = '\0';
		pid = fork_child();
		if (!pid)
			play_round(storm, round, loads);
		status = await_round(pid, storm, loads);
		kill_descendants();

		if (board->loads != loads && !reloads(storm))
			continue;
		if (status)
			die("%s, round %u: %s", storms[storm].name, round,
			    *words ? words :
			    WTERMSIG(status) == SIGALRM ?
				     "stalled" :
				     strsignal(WTERMSIG(status)));
		board->rounds[storm]++;
	}
}

static bool all_have_had(unsigned int rounds)
{
	for (size_t i = 1; i < NR_STORMS; i++)
		if (chosen[i] && board->rounds[i] < rounds)
			return false;
	return true;
}

/* Returns whether all went well. */
static bool supervise(unsigned int seconds, unsigned int rounds)
{
	time_t end = time(NULL) + seconds;
	bool well = true;
	int status;

	while (well && (time(NULL) < end || !all_have_had(rounds))) {
		usleep(50000);
		well = !waitpid(-1, NULL, WNOHANG);
	}
	board->over = true;
	while (wait(&status) > 0)
		well &= !status;
	return well;
}

static bool can_run(size_t storm)
{
	return !storms[storm].needs_perf || backend == PMEMU_BACKEND_PERF;
}

/* "all" leaves the sampled storms out, as the others leave no counter for samples. */
static void choose(const char *name)
{
	bool known = false;

	for (size_t i = 0; i < NR_STORMS; i++)
		if ((!strcmp(name, "all") && !storms[i].needs_perf) ||
		    (!strcmp(name, storms[i].name) && can_run(i)))
			known = chosen[i] = true;
	if (!known)
		die("this back end has no storm '%s'; `storm list BACKEND` names them",
		    name);
}

/* Leaves the machine fit for the next run, even after a failure. */
static void calm_down(void)
{
	for (int cpu = 1; cpu < nr_cpus(); cpu++)
		set_cpu_online(cpu, true);
	load_module();
	connect_client();
	stop_everything();
	expect_registers(found_registers);
}

int main(int argc, char **argv)
{
	bool well;

	if (argc == 2 && !strcmp(argv[1], "witness"))
		witness();
	if (argc == 3 && !strcmp(argv[1], "churn"))
		resume_churn(parse_number(argv[2]));
	if (argc == 3 && !strcmp(argv[1], "list")) {
		parse_backend(argv[2]);
		for (size_t i = 1; i < NR_STORMS; i++)
			if (can_run(i))
				puts(storms[i].name);
		return 0;
	}
	if (argc < 6)
		die("usage: storm SEED BACKEND SECONDS ROUNDS NAME...");
	seed = parse_number(argv[1]);
	parse_backend(argv[2]);
	choose("audit");
	for (int i = 5; i < argc; i++)
		choose(argv[i]);

	board = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE,
		     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (board == MAP_FAILED)
		die("mmap: %m");
	lab_panel();
	configure();
	found_registers = registers();

	for (size_t i = 0; i < NR_STORMS; i++)
		if (chosen[i] && !fork_child())
			rage(i);
	well = supervise(parse_number(argv[3]), parse_number(argv[4]));
	calm_down();

	printf("rounds:");
	for (size_t i = 0; i < NR_STORMS; i++)
		if (chosen[i])
			printf(" %s %u", storms[i].name, board->rounds[i]);
	putchar('\n');
	return !well;
}
