// SPDX-License-Identifier: GPL-2.0
#include "tests/stress/rig.h"

#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <x86intrin.h>

#include "tools/lab/labctl/map.h"
#include "tools/lib/base/text_file.h"

#define L3_STALL_NS 67
#define FIXED_INSTRUCTIONS 0x100
#define CHA_READS 0x0350
#define UNCORE_LINE "socket"

struct pmemu_client *client;
struct pmemu_error error;
enum pmemu_backend_id backend;
char *last_words;

static u64 random_state;
static char context[128];

void set_context(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(context, sizeof(context), format, arguments);
	va_end(arguments);
}

void die(const char *format, ...)
{
	char text[LAST_WORDS_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	if (!last_words)
		fprintf(stderr, "%s%s%s\n", context, *context ? ": " : "",
			text);
	else if (!*last_words)
		strcpy(last_words, text);
	_exit(1);
}

unsigned long parse_number(const char *text)
{
	char *end;
	unsigned long number = strtoul(text, &end, 10);

	if (end == text || *end)
		die("'%s' is no whole number", text);
	return number;
}

void parse_backend(const char *name)
{
	if (!strcmp(name, "direct"))
		backend = PMEMU_BACKEND_DIRECT;
	else if (!strcmp(name, "perf"))
		backend = PMEMU_BACKEND_PERF;
	else
		die("the back end is direct or perf, not '%s'", name);
}

void seed_choices(unsigned int seed, unsigned int stream, unsigned int round)
{
	random_state = ((u64)seed << 32 | round) ^ (u64)stream << 24;
}

/* SplitMix64, for which neighbouring seeds are as good as any. */
unsigned int below(unsigned int limit)
{
	u64 bits = __atomic_add_fetch(&random_state, 0x9e3779b97f4a7c15,
				      __ATOMIC_RELAXED);

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return (bits ^ bits >> 31) % limit;
}

/* Short naps are as likely as long ones, by order of magnitude. */
void nap_up_to(unsigned int us)
{
	usleep(below((us >> below(8)) + 1));
}

int write_file(const char *path, const char *format, ...)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
	va_list arguments;
	int status;

	if (fd < 0)
		return -1;
	va_start(arguments, format);
	status = vdprintf(fd, format, arguments);
	va_end(arguments);
	close(fd);
	return status < 0 ? -1 : 0;
}

char *read_file(const char *path)
{
	char *text = pmemu_text_file_read(path, 1 << 20, &error);

	MUST(!text);
	return text;
}

int nr_cpus(void)
{
	return sysconf(_SC_NPROCESSORS_CONF);
}

unsigned int nr_nodes(void)
{
	const struct lab_topology topology = lab_panel()->topology;

	return lab_nr_nodes(&topology);
}

int pin(pid_t tid, int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	return sched_setaffinity(tid, sizeof(set), &set);
}

void move_to_cgroup(pid_t pid, const char *path)
{
	char file[128];

	snprintf(file, sizeof(file), CGROUPS "%s", path);
	mkdir(file, 0755);
	snprintf(file, sizeof(file), CGROUPS "%s/cgroup.procs", path);
	MUST_SYS(write_file(file, "%d", pid));
}

void become_member(void)
{
	MUST_SYS(setgroups(0, NULL));
	MUST_SYS(setgid(MEMBERS_GID));
	MUST_SYS(setuid(MEMBER_UID));
}

pid_t fork_child(void)
{
	pid_t pid = fork();

	MUST_SYS(pid);
	if (!pid)
		prctl(PR_SET_PDEATHSIG, SIGKILL);
	return pid;
}

pid_t spawn(const char *const *argv, const char *log)
{
	pid_t pid = fork_child();
	int fd;

	if (pid)
		return pid;
	fd = open(log, O_WRONLY | O_CREAT | O_TRUNC, 0644);
	dup2(fd, STDOUT_FILENO);
	dup2(fd, STDERR_FILENO);
	execvp(*argv, (char *const *)argv);
	die("cannot run %s: %m", *argv);
}

int reap(pid_t pid)
{
	int status;

	MUST_SYS(waitpid(pid, &status, 0));
	return status;
}

void kill_and_reap(pid_t pid)
{
	MUST_SYS(kill(pid, SIGKILL));
	reap(pid);
}

void keep_to_uncore(char *text)
{
	const char *uncore = strstr(text, UNCORE_LINE);

	if (uncore)
		memmove(text, uncore, strlen(uncore) + 1);
	else
		*text = '\0';
}

char *registers(void)
{
	char *text = read_file(SILICON "registers");

	if (backend == PMEMU_BACKEND_PERF)
		keep_to_uncore(text);
	return text;
}

void expect_registers(const char *found)
{
	char *now = registers();
	size_t line = 0;

	if (!*found || !strncmp(found, UNCORE_LINE, strlen(UNCORE_LINE)))
		keep_to_uncore(now);
	for (size_t i = 0; found[i] || now[i]; i++) {
		if (found[i] != now[i])
			die("a register was found as '%.*s' and left as '%.*s'",
			    (int)strcspn(found + line, "\n"), found + line,
			    (int)strcspn(now + line, "\n"), now + line);
		if (found[i] == '\n')
			line = i + 1;
	}
	free(now);
}

void connect_client(void)
{
	pmemu_client_close(client);
	client = pmemu_client_open(&error);
	MUST(!client);
}

void configure(void)
{
	const struct pmemu_settings_info settings = {
		.backend = backend,
		.epoch_min_ns = 500000,
		.epoch_max_ns = 2000000,
		.group = MEMBERS_GID,
	};

	MUST_SYS(write_file(SILICON "steady", "1"));
	connect_client();
	MUST(pmemu_client_set_machine(client, &settings, &error));
}

int load_module(void)
{
	int fd = open(getenv("PMEMU_KO") ?: "", O_RDONLY | O_CLOEXEC);
	int status;

	if (fd < 0)
		die("cannot open $PMEMU_KO: %m");
	status = syscall(SYS_finit_module, fd, "", 0);
	close(fd);
	return status;
}

/* A dump that is being read holds the module. */
void unload_module(void)
{
	while (syscall(SYS_delete_module, "pmemu", O_NONBLOCK)) {
		if (errno != EWOULDBLOCK)
			die("rmmod: %m");
		usleep(1000);
	}
}

static void add_count(volatile __u64 *count, u64 amount)
{
	__atomic_fetch_add(count, amount, __ATOMIC_RELAXED);
}

void feign_misses(unsigned int count)
{
	volatile __u64 *counts = lab_panel()->cpu[sched_getcpu()].count;

	add_count(&counts[LAB_L3_STALL_NS], (u64)count * L3_STALL_NS);
	add_count(&counts[LAB_LOAD_MISSES], count);
	add_count(&counts[LAB_WRITEBACKS], count / 2);
}

void wait_for_miss(void)
{
	volatile struct lab_panel *panel = lab_panel();
	u64 ticks = panel->tsc_khz * LAB_DRAM_NS / 1000000, begun = __rdtsc();

	while (__rdtsc() - begun < ticks)
		;
	feign_misses(1);
	add_count(&panel->cpu[sched_getcpu()].count[LAB_USER_TICKS], ticks);
}

struct pmemu_target_info target_for(pid_t pid, u32 latency_ns)
{
	return (struct pmemu_target_info){
		.selector.pid = pid,
		.model = PMEMU_MODEL_STALLS,
		.tuning.device.read_latency_ns = latency_ns,
		.tuning.device.kernel_time = true,
		.tuning.calibration = {
			.dram_latency_ps = LAB_DRAM_NS * 1000,
			.stall_per_miss_ps = L3_STALL_NS * 1000,
		},
	};
}

void take_nodes_as_alike(struct pmemu_tuning *tuning)
{
	static struct pmemu_route routes[LAB_MAX_NODES * LAB_MAX_NODES];
	unsigned int nr = nr_nodes();

	tuning->routes = routes;
	tuning->nr_routes = nr * nr;
	for (size_t i = 0; i < tuning->nr_routes; i++)
		routes[i] = (struct pmemu_route){ .cpu_node = i / nr,
						  .memory_node = i % nr };
}

/* A fixed counter, which leaves the general ones to the targets. */
int open_session(struct pmemu_transport *session, pid_t pid, bool uncore)
{
	const struct pmemu_count_request request = {
		.events = { { PMEMU_UNIT_CORE, .config = FIXED_INSTRUCTIONS },
			    { PMEMU_UNIT_CHA, .config = CHA_READS } },
		.nr_events = 1 + uncore,
		.pid = pid,
		.per_thread = true,
	};
	int culprit;

	return pmemu_count_open(session, &request, &culprit, &error);
}

/* The module derives what is owed, so a wrong sum shows as a part that has wrapped. */
void expect_identity(const struct pmemu_accounts_info *a)
{
	unsigned __int128 sum = (unsigned __int128)a->paid_ns + a->credited_ns +
				a->owed_ns + a->dropped_ns;

	if (sum != a->computed_ns)
		die("computed %llu is not paid %llu + credited %llu + owed %llu + dropped %llu",
		    (unsigned long long)a->computed_ns,
		    (unsigned long long)a->paid_ns,
		    (unsigned long long)a->credited_ns,
		    (unsigned long long)a->owed_ns,
		    (unsigned long long)a->dropped_ns);
}

void stop_everything(void)
{
	struct pmemu_target_list list;
	struct pmemu_machine machine;
	struct pmemu_target_info report;

	/* A held report takes a second stop. */
	for (int pass = 0; pass < 2; pass++) {
		MUST(pmemu_client_list_targets(client, &list, &error));
		for (size_t i = 0; i < list.count; i++) {
			MUST(pmemu_client_stop(client, &list.items[i].selector,
					       &report, &error));
			expect_identity(&report.accounts);
		}
		free(list.items);
	}
	MUST(pmemu_client_get_machine(client, &machine, &error));
	if (machine.hooked)
		die("the hooks are in use with no target");
}
