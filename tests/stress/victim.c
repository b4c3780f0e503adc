// SPDX-License-Identifier: GPL-2.0
/* The processes that storms slow, and their targets. */
#include <immintrin.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/stress/storm.h"

#define OWED_MAX_NS 10000000000ULL

/* Twice the lab's cache. */
static char lines[8192][64];

/* Only a real miss raises a counter's interrupt, and only beside a flush is one real. */
static void miss_really(unsigned int number)
{
	char *line = lines[number % ARRAY_SIZE(lines)];

	_mm_clflush(line);
	(void)*(volatile char *)line;
}

/* It pays each way: after the timer or an overflow, and on entering a system call. */
void miss_forever(void)
{
	for (unsigned int next = 0;;) {
		for (int i = 0; i < 3000; i++) {
			feign_misses(4);
			if (i % 100 == 0)
				miss_really(next++);
		}
		usleep(1000);
	}
}

static void *victim_thread(void *unused __attribute__((unused)))
{
	miss_forever();
}

/* Its threads start while the caller goes on. */
pid_t start_victim(unsigned int nr_threads)
{
	pthread_t thread;
	pid_t pid;

	/* Or they would all be the one page of zeros. */
	if (!**lines)
		memset(lines, 1, sizeof(lines));
	pid = fork_child();
	if (pid)
		return pid;
	while (--nr_threads)
		if (pthread_create(&thread, NULL, victim_thread, NULL))
			die("cannot start a thread");
	miss_forever();
}

/*
 * Storms kill debtors, leave cgroups empty, and spread a victim over nodes whose routes
 * are unmeasured, or measured by the tools amid the storm. Their threads also end
 * before they have had many samples. Nothing else may degrade.
 */
void expect_sound(const struct pmemu_target_info *target)
{
	const char *reason = target->degraded;

	expect_identity(&target->accounts);
	if (target->accounts.owed_ns > target->threads_seen * OWED_MAX_NS)
		die("target %u owes more than its threads can",
		    target->selector.id);
	if (target->is_sampled && (strstr(reason, "too few addresses") ||
				   strstr(reason, "the samples cannot tell")))
		return;
	if (*reason && !strstr(reason, "delay was dropped") &&
	    !strstr(reason, "another node") &&
	    !strstr(reason, "spread over nodes") &&
	    !strstr(reason, "no thread was ever"))
		die("target %u is degraded: %s", target->selector.id, reason);
}

static void accept_report(struct pmemu_target_info *target,
			  const struct pmemu_target_info *report)
{
	const struct pmemu_accounts_info *before = &target->accounts;

	expect_sound(report);
	if (report->accounts.computed_ns < before->computed_ns ||
	    report->accounts.paid_ns < before->paid_ns ||
	    report->accounts.dropped_ns < before->dropped_ns ||
	    report->samples < target->samples ||
	    report->slow_samples < target->slow_samples)
		die("the totals of target %u fell", report->selector.id);
	*target = *report;
}

void start(struct pmemu_target_info *target)
{
	MUST(pmemu_client_start(client, target, target, &error));
	expect_sound(target);
}

void look(struct pmemu_target_info *target)
{
	struct pmemu_target_info report;

	MUST(pmemu_client_get_target(client, &target->selector, &report,
				     &error));
	accept_report(target, &report);
}

void stop(struct pmemu_target_info *target)
{
	struct pmemu_target_info report;

	MUST(pmemu_client_stop(client, &target->selector, &report, &error));
	accept_report(target, &report);
	if (target->threads || target->accounts.owed_ns)
		die("stopped target %u has threads or debt",
		    target->selector.id);
}

/* Most of these need other counters than a latency alone, and some the uncore. */
static struct pmemu_device any_device(void)
{
	struct pmemu_device device = { .read_latency_ns = 100 + below(900),
				       .kernel_time = true };

	if (!below(3))
		device.write_latency_ns = 2000;
	if (!below(3))
		device.read_kbps = 100000 + below(1000000);
	if (device.read_kbps && below(2)) {
		snprintf(device.share, sizeof(device.share), "%d", getpid());
		/* A target that joins a share must give the others' figure. */
		device.read_kbps = 500000;
	}
	/* And their curves. */
	if (device.read_kbps &&
	    (*device.share ? getpid() % 2 == 1 : below(2) == 1))
		device.curves = (struct pmemu_curves){
			1,
			{ { PMEMU_ALL_READS_BP,
			    2,
			    { { 0, 100 }, { 1000, 900 } } } }
		};
	return device;
}

void steer(struct pmemu_target_info *target)
{
	const struct pmemu_selector *selector = &target->selector;
	struct pmemu_tuning tuning = target->tuning;
	struct pmemu_target_info report;

	if (below(4)) {
		tuning.device = any_device();
		tuning.best_effort = true;
		MUST(pmemu_client_set(client, selector, &tuning, &report,
				      &error));
	} else {
		MUST(pmemu_client_pause(client, selector, &report, &error));
		nap_up_to(2000);
		MUST(pmemu_client_resume(client, selector, &report, &error));
	}
	accept_report(target, &report);
}

static u64 settled_ns(const struct pmemu_target_info *target)
{
	return target->accounts.paid_ns + target->accounts.credited_ns;
}

void await_payment(struct pmemu_target_info *target)
{
	u64 before_ns;

	look(target);
	before_ns = settled_ns(target);
	while (settled_ns(target) == before_ns) {
		usleep(2000);
		look(target);
	}
}
