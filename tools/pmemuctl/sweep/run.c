// SPDX-License-Identifier: GPL-2.0
/* One run of a sweep: the preparation, the target, the command and its output. */
#include <ctype.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "tools/lib/base/samples.h"
#include "tools/pmemuctl/cli/child.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/sweep/capture.h"
#include "tools/pmemuctl/sweep/intruder.h"
#include "tools/pmemuctl/target/flushes.h"
#include "tools/pmemuctl/target/pmdk.h"
#include "tools/pmemuctl/target/target.h"

#define TAIL_BYTES 120
/* For a filter, as in "> >(tee log)", to pass on what the command wrote last. */
#define LINGER_MS 2000
/* What begins and ends between two looks is too short to matter. */
#define LOOKS_PER_RUN 50
#define LOOK_MIN_MS 20
#define LOOK_MAX_MS 1000
/* Of the label in the name of a file. */
#define STEM_LABEL_BYTES 120

/* One command of a run: --prepare's, --cleanup's, or the one that is measured. */
struct step {
	struct sweep *sweep;
	struct sweep_run *run;
	char *const *argv;
	bool measured;
	struct child child;
	struct sweep_capture capture;
	/* Another target that slowed what we measure. */
	u32 overlap;
	bool timed_out;
};

static volatile sig_atomic_t interruption;

static void interrupt(int number)
{
	interruption = number;
}

static void ignore(int number __attribute__((unused)))
{
}

/* Handlers, unlike SIG_IGN, are not passed on to the command. */
static void catch_unless_ignored(int number, sighandler_t handler)
{
	if (signal(number, handler) == SIG_IGN)
		signal(number, SIG_IGN);
}

void sweep_catch_signals(void)
{
	signal(SIGINT, interrupt);
	signal(SIGTERM, interrupt);
	signal(SIGQUIT, interrupt);
	catch_unless_ignored(SIGHUP, interrupt);
	catch_unless_ignored(SIGPIPE, ignore);
	catch_unless_ignored(SIGXFSZ, ignore);
	/* A batch system's warnings are the command's, and between runs nobody's. */
	catch_unless_ignored(SIGUSR1, ignore);
	catch_unless_ignored(SIGUSR2, ignore);
}

int sweep_interruption(void)
{
	return interruption;
}

static bool has_server(const struct sweep *sweep)
{
	return sweep->args->nr_selectors;
}

static int start_target(struct sweep *sweep, size_t point, pid_t command,
			struct pmemu_target_info *target,
			struct pmemu_error *err)
{
	struct pmemu_client *client = sweep->host->client;
	struct pmemu_target_info *request = &sweep->request, self;
	const struct pmemu_selector server = request->selector;
	int status;

	request->tuning.device = sweep_memory_of(sweep, point)->device;
	request->tuning.best_effort =
		sweep_memory_of(sweep, point)->best_effort;
	if (!has_server(sweep))
		request->selector.pid = command;
	status = start_request(sweep->host, sweep->args, &sweep->trial, request,
			       target, err);
	request->selector = server;
	if (status)
		return -1;
	sweep->trial.signals |= target->signals;
	if (!has_server(sweep) || pmemu_client_get_self(client, &self, err) ||
	    self.selector.id != target->selector.id)
		return 0;
	end_target(client, target);
	return pmemu_fail(
		err, EINVAL,
		"this command is itself part of the server's target, so the client would be slowed too; run it from outside");
}

static void finish_target(struct sweep *sweep, char *const *argv,
			  struct pmemu_target_info *target)
{
	bool server = has_server(sweep);
	struct pmemu_error err;

	/* The search comes last, so that the target does not run on during it. */
	if (server)
		flushes_list_threads(sweep->host->client, target);
	else
		flushes_list_command(argv);
	read_target(sweep->host->client, target);
	clear_target(sweep->host->client, target);
	/* 'run' only notes this, but here the run stands for its point. */
	if (target->touches & BIT(PMEMU_TOUCH_CHANGED_ITSELF))
		degrade(target,
			"the device was changed by the program, as by 'pmemuctl set' or init_pflush()");
	if (server && target->state == PMEMU_TARGET_ENDED)
		degrade(target, "the server ended during the run");
	if (target->state == PMEMU_TARGET_RUNNING)
		end_target(sweep->host->client, target);
	if (server && !target->accounts.epochs && !target->accounts.kernel_ns)
		degrade(target,
			"the server did not run at all while the client did; check that it is the right one");
	if (flushes_check(target, &err))
		degrade(target, err.message);
}

int sweep_rehearse(struct sweep *sweep, size_t point, struct pmemu_error *err)
{
	static char *const never_run[] = { "true", NULL };
	struct child child;
	int status = child_fork(&child, never_run, NULL, err);

	if (!status) {
		status = start_target(sweep, point, child.pid, &sweep->method,
				      err);
		if (!status)
			end_target(sweep->host->client, &sweep->method);
		child_abandon(&child);
	}
	child_return_signals();
	return status;
}

static void mark(struct sweep_run *run, enum pmemu_outcome outcome,
		 const char *reason)
{
	if (run->outcome != PMEMU_OUTCOME_OK)
		return;
	run->outcome = outcome;
	snprintf(run->reason, sizeof(run->reason), "%.*s",
		 (int)sizeof(run->reason) - 1, reason);
}

/* With the last line that it wrote, which is where most programs say why. */
static void mark_failure(struct step *step, const char *who)
{
	char line[TAIL_BYTES + 1], reason[sizeof(step->run->reason)];

	sweep_capture_last_line(&step->capture, line, sizeof(line));
	snprintf(reason, sizeof(reason), "%s ended with status %d%s%s", who,
		 step->run->exit_status, *line ? ": " : "", line);
	mark(step->run, PMEMU_OUTCOME_FAILED, reason);
}

/* A baseline has no target, so the module cannot tell us of these. */
static void look_around(struct step *step)
{
	u32 server = step->sweep->request.selector.pid;

	if (!step->measured)
		return;
	if (!step->overlap)
		step->overlap = sweep_find_overlap(
			step->sweep, step->run->report.selector.id);
	step->run->suspended |= sweep_has_stopped(getpid()) ||
				(server && sweep_has_stopped(server));
}

/* An epoll of the command's output and, in *signals, of what the child holds. */
static int open_epoll(const struct step *step, int *signals)
{
	struct epoll_event event = { .events = EPOLLIN };
	int epoll = epoll_create1(EPOLL_CLOEXEC), status;

	*signals = signalfd(-1, &step->child.held_signals, SFD_CLOEXEC);
	status = epoll_ctl(epoll, EPOLL_CTL_ADD, *signals, &event);
	for (size_t i = 0; i < ARRAY_SIZE(step->capture.streams); i++)
		status |= epoll_ctl(epoll, EPOLL_CTL_ADD,
				    step->capture.streams[i].read_end, &event);
	if (!status)
		return epoll;
	close(epoll);
	return -1;
}

static void attend(struct step *step, int epoll, double start_ns)
{
	const struct timespec now = {};
	u64 timeout_ns = step->measured ? step->sweep->options->timeout_ns : 0;
	double look_ms = 0, end_ms = timeout_ns ? timeout_ns / 1e6 : INFINITY;

	while (!child_wait_for(&step->child, &now, &step->run->exit_status)) {
		double elapsed_ms = (pmemu_now_ns() - start_ns) / 1e6;
		struct epoll_event event;

		if (elapsed_ms >= look_ms) {
			if (look_ms)
				look_around(step);
			look_ms = elapsed_ms +
				  MIN(MAX(elapsed_ms / LOOKS_PER_RUN,
					  LOOK_MIN_MS),
				      LOOK_MAX_MS);
		}
		if (elapsed_ms >= end_ms) {
			sweep_kill_family(step->child.pid);
			step->timed_out = true;
			end_ms = INFINITY;
		}
		sweep_capture_read(&step->capture);
		epoll_wait(epoll, &event, 1,
			   MIN(look_ms, end_ms) - elapsed_ms + 1);
	}
}

/* Sets the run's status, time and report. */
static int time_command(struct step *step, const int fds[3],
			struct pmemu_error *err)
{
	struct sweep *sweep = step->sweep;
	struct sweep_run *run = step->run;
	bool slowed = step->measured &&
		      !sweep_is_native(sweep_memory_of(sweep, run->point));
	struct sweep_freeze_watch watch;
	int epoll, signals, status = 0;
	double start_ns;

	flushes_forget();
	if (child_fork(&step->child, step->argv, fds, err))
		return -1;
	sweep_capture_close_write_ends(&step->capture);
	epoll = open_epoll(step, &signals);
	if (epoll < 0 || sweep_freeze_watch_start(&watch)) {
		child_abandon(&step->child);
		status = pmemu_fail(
			err, EAGAIN,
			"out of file descriptors or threads; raise ulimit -n or -u");
		goto out_epoll;
	}
	if (slowed && start_target(sweep, run->point, step->child.pid,
				   &run->report, err)) {
		child_abandon(&step->child);
		status = -1;
		goto out;
	}
	look_around(step);
	start_ns = pmemu_now_ns();
	status = child_release(&step->child);
	attend(step, epoll, start_ns);
	if (step->measured) {
		run->values[SWEEP_TIME] = (pmemu_now_ns() - start_ns) / 1e9;
		run->suspended |= child_was_suspended();
	}
	look_around(step);
	if (slowed) {
		finish_target(sweep, step->argv, &run->report);
		sweep->method = run->report;
	}
	if (status)
		status = pmemu_fail(err, status, "cannot run '%s': %s",
				    *step->argv, strerror(status));
out:
	run->suspended |= sweep_freeze_watch_end(&watch) && step->measured;
out_epoll:
	close(epoll);
	close(signals);
	return status;
}

static int execute(struct step *step, const int fds[3], struct pmemu_error *err)
{
	int status = time_command(step, fds, err);

	child_return_signals();
	if (interruption)
		mark(step->run, PMEMU_OUTCOME_INTERRUPTED,
		     strsignal(interruption));
	return status;
}

static void add_warning(struct sweep_run *run, const char *text)
{
	if (run->nr_warnings < ARRAY_SIZE(run->warnings))
		run->warnings[run->nr_warnings++] = text;
}

static void find_metrics(struct step *step)
{
	const struct sweep_options *options = step->sweep->options;
	struct sweep_run *run = step->run;
	char reason[sizeof(run->reason)];
	bool ambiguous = false;

	if (step->capture.error) {
		snprintf(reason, sizeof(reason),
			 "its output could not be stored: %s; make room%s",
			 strerror(step->capture.error),
			 options->keep_output ? "" : ", or set TMPDIR");
		mark(run, PMEMU_OUTCOME_FAILED, reason);
		return;
	}
	for (size_t i = 0; i < options->nr_metrics; i++) {
		double *value = &run->values[1 + i], other;
		struct pmemu_error err;

		if (sweep_capture_find(&step->capture, &options->metrics[i],
				       value, &other, &err)) {
			*value = NAN;
			mark(run, PMEMU_OUTCOME_FAILED, err.message);
		}
		ambiguous |= !isnan(other) && other != *value;
	}
	if (ambiguous)
		add_warning(
			run,
			"a metric is taken from standard output, but standard error has another value for it; narrow the pattern");
}

static void judge(struct step *step)
{
	bool reads_output = step->sweep->options->nr_metrics ||
			    *step->run->output;
	struct sweep_run *run = step->run;
	char reason[sizeof(run->reason)];

	if (step->timed_out) {
		snprintf(
			reason, sizeof(reason),
			"it was killed at its --timeout of %s",
			pmemu_format_ns(step->sweep->options->timeout_ns).text);
		mark(run, PMEMU_OUTCOME_FAILED, reason);
		run->suspended = false;
		return;
	}
	if (reads_output && !interruption &&
	    sweep_capture_finish(&step->capture, LINGER_MS))
		add_warning(
			run,
			"the command left something running with its output open; what that wrote later was not searched");
	if (run->report.model && *option_pmdk.own_flag &&
	    !run->report.accounts.flushed_lines)
		add_warning(
			run,
			"--pmdk saw no persist; libpmemu(3) says which calls it sees");
	if (run->suspended)
		mark(run, PMEMU_OUTCOME_DEGRADED,
		     "it was stopped for a while, as by Ctrl-Z, and that is in its time");
	if (run->exit_status)
		mark_failure(step, "the command");
	if (*run->report.degraded)
		mark(run, PMEMU_OUTCOME_DEGRADED, run->report.degraded);
	if (step->overlap) {
		snprintf(reason, sizeof(reason),
			 "another target, %u, slowed %s during the run",
			 step->overlap,
			 has_server(step->sweep) ? "the server or its client" :
						   "the command");
		mark(run, PMEMU_OUTCOME_DEGRADED, reason);
	}
	if (reads_output)
		find_metrics(step);
}

/* As "DIR/3-redis,threads=4,cxl-a.2", for round 2. The number keeps long names apart. */
static void name_output(const struct sweep *sweep, struct sweep_run *run)
{
	char name[STEM_LABEL_BYTES + 1], *end = name;
	const struct sweep_label label = sweep_label(sweep, run->point);

	for (const char *c = label.text; *c && end < name + STEM_LABEL_BYTES;
	     c++)
		if (*c != ' ' || c == label.text || c[-1] != ',')
			*end++ = isalnum((u8)*c) || strchr(",=.-", *c) ? *c :
									 '_';
	*end = '\0';
	snprintf(run->output, sizeof(run->output), "%s/%zu-%s.%u",
		 sweep->options->keep_output, run->point + 1, name, run->round);
}

/* @who is the option whose @script it is. Without them it is the measured command. */
static int take_step(struct sweep *sweep, struct sweep_run *run,
		     const char *who, const char *script,
		     struct pmemu_error *err)
{
	char **argv = sweep_words(sweep, run->point, script);
	struct step step = { sweep, run, argv, .measured = !script };
	bool keeps = step.measured && run->round && sweep->options->keep_output;
	int fds[3], status;

	if (!argv)
		return pmemu_fail(err, ENOMEM, "out of memory");
	if (keeps)
		name_output(sweep, run);
	status = sweep_capture_open(
		&step.capture, script || keeps || sweep->options->nr_metrics,
		keeps ? run->output : NULL, fds, err);
	if (!status)
		status = execute(&step, fds, err);
	sweep_capture_finish(&step.capture, 0);
	if (!status && step.measured)
		judge(&step);
	else if (!status && run->exit_status)
		mark_failure(&step, who);
	sweep_capture_close(&step.capture);
	sweep_free_words(argv);
	return status;
}

int sweep_run(struct sweep *sweep, struct sweep_run *run,
	      struct pmemu_error *err)
{
	for (size_t i = 0; i < SWEEP_MAX_QUANTITIES; i++)
		run->values[i] = NAN;
	if (sweep->options->prepare &&
	    take_step(sweep, run, "--prepare", sweep->options->prepare, err))
		return -1;
	return run->outcome == PMEMU_OUTCOME_OK ?
		       take_step(sweep, run, "the command", NULL, err) :
		       0;
}

/* The run before it has been saved, and is as good as it was. */
int sweep_clean_up(struct sweep *sweep, size_t point, struct pmemu_error *err)
{
	struct sweep_run run = { .point = point };

	if (!sweep->options->cleanup)
		return 0;
	if (take_step(sweep, &run, "--cleanup", sweep->options->cleanup, err))
		return -1;
	if (run.outcome == PMEMU_OUTCOME_FAILED) {
		complain("after %s: %s", sweep_label(sweep, point).text,
			 run.reason);
		sweep->has_failed_cleanup = true;
	}
	return 0;
}
