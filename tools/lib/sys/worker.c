// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/sys/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/lib/base/tsc.h"

#define NS_PER_MS 1000000

struct shared_outcome {
	bool finished;
	int status;
	struct pmemu_error err;
	max_align_t result[];
};

/* The child holds the pipe's other end for as long as it lives. */
static bool ends_by(int pipe_end, u64 deadline_ns)
{
	struct pollfd end = { .fd = pipe_end };
	int ready;

	do {
		u64 now_ns = pmemu_monotonic_ns();

		ready = poll(&end, 1,
			     (MAX(deadline_ns, now_ns) - now_ns) / NS_PER_MS);
	} while (ready < 0 && errno == EINTR);
	return ready > 0;
}

/* The caller's program is to hear of its own children only. */
static void reap(pid_t child)
{
	const struct timespec no_wait = {};
	siginfo_t other = {};
	sigset_t sigchld;

	/* ECHILD, where SIGCHLD is ignored, also comes only once it has gone. */
	while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
		;
	waitid(P_ALL, 0, &other, WEXITED | WSTOPPED | WNOHANG | WNOWAIT);
	if (other.si_pid)
		return;
	sigemptyset(&sigchld);
	sigaddset(&sigchld, SIGCHLD);
	sigtimedwait(&sigchld, NULL, &no_wait);
}

static int fork_and_wait(struct pmemu_worker *worker,
			 struct shared_outcome *outcome,
			 struct pmemu_error *err)
{
	int ends[2] = { -1, -1 };
	pid_t child;

	if (worker->deadline_ns && pipe2(ends, O_CLOEXEC))
		return pmemu_fail_errno(err, "cannot make a pipe");
	child = fork();
	if (!child) {
		outcome->status = worker->work(worker->input, outcome->result,
					       &outcome->err);
		outcome->finished = true;
		_exit(0);
	}
	if (child < 0)
		pmemu_fail_errno(err, "cannot fork");
	close(ends[1]);
	if (child > 0) {
		worker->pid = child;
		worker->late = worker->deadline_ns &&
			       !ends_by(ends[0], worker->deadline_ns);
		if (worker->late && !outcome->finished)
			kill(child, SIGKILL);
		reap(child);
	}
	close(ends[0]);
	return child < 0 ? -1 : 0;
}

int pmemu_worker_run(struct pmemu_worker *worker, struct pmemu_error *err)
{
	size_t size = sizeof(struct shared_outcome) + worker->size;
	struct shared_outcome *outcome =
		mmap(NULL, size, PROT_READ | PROT_WRITE,
		     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int status = -1;

	if (outcome == MAP_FAILED)
		return pmemu_fail_errno(err, "cannot map memory");
	memcpy(outcome->result, worker->result, worker->size);
	if (!fork_and_wait(worker, outcome, err)) {
		memcpy(worker->result, outcome->result, worker->size);
		*err = outcome->err;
		worker->killed = !outcome->finished;
		status = worker->killed ? -1 : outcome->status;
	}
	munmap(outcome, size);
	return status;
}
