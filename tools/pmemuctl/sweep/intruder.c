// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/sweep/intruder.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "tools/lib/base/text_file.h"

/* Against a cycle, which pids that are used again could make. */
#define MAX_GENERATIONS 64

struct proc_text {
	char text[4096];
};

/* Empty if the process has gone. */
static struct proc_text read_proc(u32 pid, const char *name)
{
	struct proc_text out = {};
	char path[64];

	snprintf(path, sizeof(path), "/proc/%u/task/%u/%s", pid, pid, name);
	pmemu_file_start(path, out.text, sizeof(out.text));
	return out;
}

/* Returns the letter of its state. */
static char read_stat(u32 pid, u32 *parent)
{
	const struct proc_text stat = read_proc(pid, "stat");
	char state = '?';

	*parent = 0;
	sscanf(strrchr(stat.text, ')') ?: "", ") %c %u", &state, parent);
	return state;
}

typedef bool visitor(u32 pid, int generation);

/* Until visit() is true. Each thread lists only the children that it forked itself. */
static bool any_child(u32 pid, int generation, visitor *visit)
{
	char pattern[64];
	glob_t lists = {};
	bool found = false;

	snprintf(pattern, sizeof(pattern), "/proc/%u/task/*/children", pid);
	if (generation < MAX_GENERATIONS)
		glob(pattern, GLOB_NOSORT, NULL, &lists);
	for (size_t i = 0; !found && i < lists.gl_pathc; i++) {
		FILE *list = fopen(lists.gl_pathv[i], "re");
		u32 child;

		while (list && !found && fscanf(list, "%u", &child) == 1)
			found = visit(child, generation + 1);
		if (list)
			fclose(list);
	}
	globfree(&lists);
	return found;
}

static bool has_stopped(u32 pid, int generation)
{
	u32 parent;

	return read_stat(pid, &parent) == 'T' ||
	       any_child(pid, generation, has_stopped);
}

bool sweep_has_stopped(u32 pid)
{
	return has_stopped(pid, 0);
}

/* Stopped first, it forks no more, and its dead children keep their pids. */
static bool kill_family(u32 pid, int generation)
{
	kill(pid, SIGSTOP);
	any_child(pid, generation, kill_family);
	kill(pid, SIGKILL);
	return false;
}

void sweep_kill_family(u32 pid)
{
	kill_family(pid, 0);
}

/*
 * A frozen cgroup or a suspended machine sends no SIGCONT, but does interrupt
 * this call, as nothing else can while signals are held. It has a thread of its
 * own so that it is under way whenever that happens.
 */
static void *await_freeze(void *epoll)
{
	struct epoll_event event;

	return epoll_wait(*(int *)epoll, &event, 1, -1) < 0 ? epoll : NULL;
}

int sweep_freeze_watch_start(struct sweep_freeze_watch *watch)
{
	struct epoll_event event = { .events = EPOLLIN };

	watch->epoll = epoll_create1(EPOLL_CLOEXEC);
	watch->end = eventfd(0, EFD_CLOEXEC);
	if (!epoll_ctl(watch->epoll, EPOLL_CTL_ADD, watch->end, &event) &&
	    !pthread_create(&watch->thread, NULL, await_freeze, &watch->epoll))
		return 0;
	close(watch->epoll);
	close(watch->end);
	return -1;
}

bool sweep_freeze_watch_end(const struct sweep_freeze_watch *watch)
{
	void *was_frozen;

	eventfd_write(watch->end, 1);
	pthread_join(watch->thread, &was_frozen);
	close(watch->epoll);
	close(watch->end);
	return was_frozen;
}

static bool is_within(const char *cgroup, const char *ancestor)
{
	size_t length = strlen(ancestor);

	return !strncmp(cgroup, ancestor, length) &&
	       (length == 1 || strchr("/\n", cgroup[length]));
}

static bool is_in_cgroup(u32 pid, const char *cgroup)
{
	const struct proc_text lines = read_proc(pid, "cgroup");
	const char *line = strstr(lines.text, "0::/");

	return line && is_within(line + strlen("0::"), cgroup);
}

static bool is_measured(const struct pmemu_selector *server, u32 pid)
{
	if (*server->cgroup && is_in_cgroup(pid, server->cgroup))
		return true;
	for (int i = 0; pid && i < MAX_GENERATIONS; i++) {
		if (pid == server->pid || pid == (u32)getpid())
			return true;
		read_stat(pid, &pid);
	}
	return false;
}

static bool overlaps(const struct sweep *sweep,
		     const struct pmemu_target_info *target)
{
	const struct pmemu_selector *server = &sweep->request.selector;
	const char *cgroup = target->selector.cgroup;
	struct pmemu_thread_list threads;
	struct pmemu_error err;
	bool found = false;

	/* Even while it has no thread: a worker can start at any time. */
	if (*server->cgroup && *cgroup &&
	    (is_within(server->cgroup, cgroup) ||
	     is_within(cgroup, server->cgroup)))
		return true;
	if (pmemu_client_list_threads(sweep->host->client, target->selector.id,
				      &threads, &err))
		return false;
	for (size_t i = 0; i < threads.count && !found; i++)
		if (!i || threads.items[i].pid != threads.items[i - 1].pid)
			found = is_measured(server, threads.items[i].pid);
	free(threads.items);
	return found;
}

u32 sweep_find_overlap(const struct sweep *sweep, u32 own_id)
{
	struct pmemu_target_list targets;
	struct pmemu_error err;
	u32 id = 0;

	if (pmemu_client_list_targets(sweep->host->client, &targets, &err))
		return 0;
	for (size_t i = 0; i < targets.count && !id; i++) {
		const struct pmemu_target_info *target = &targets.items[i];

		if (target->state == PMEMU_TARGET_RUNNING &&
		    target->selector.id != own_id && overlaps(sweep, target))
			id = target->selector.id;
	}
	free(targets.items);
	return id;
}
