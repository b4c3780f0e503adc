// SPDX-License-Identifier: GPL-2.0
/* Storms of the mappings and pages that a sampled target's addresses lead to. */
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/stress/churn.h"
#include "tests/stress/storm.h"

#define SLOW_NODE 1
/* Of each sort that a round waits for. */
#define ENOUGH_SAMPLES 20
/* A sample adds to a site for each kind of access that it was. */
#define SITES_PER_SAMPLE 3

enum memory {
	BY_PATH,
	BY_NODE,
	IN_TWO_TIERS
};

static enum memory memory;
static struct churn *victim;
static struct pmemu_target_info target;

static void name_folder(struct pmemu_device *device, const char *folder)
{
	snprintf(device->slow_path, sizeof(device->slow_path), "%s/%s",
		 victim->home, folder);
}

/* No bandwidth, whose counters might not fit beside those of the other storms. */
static void choose_figures(struct pmemu_device *device)
{
	device->read_latency_ns = 300 + below(700);
}

static struct pmemu_target_info any_target(void)
{
	struct pmemu_target_info request = target_for(victim->pid, 0);
	struct pmemu_tuning *tuning = &request.tuning;

	/* Its terms make the kinds of sample take turns. */
	request.model = PMEMU_MODEL_DEFAULT;
	/* Without a profile or a path, a sample is dealt with in its interrupt. */
	request.profile = memory != BY_NODE;
	request.hold = true;
	take_nodes_as_alike(tuning);
	choose_figures(&tuning->device);
	if (memory == BY_NODE)
		tuning->device.slow_nodes = 1 << SLOW_NODE;
	else
		name_folder(&tuning->device, CHURN_SLOW);
	if (memory == IN_TWO_TIERS) {
		strcpy(tuning->device.second_tier, "far");
		choose_figures(&tuning->second);
		name_folder(&tuning->second, CHURN_FAR);
		tuning->second.slow_nodes = 1 << SLOW_NODE;
	}
	return request;
}

static bool is_in_slow_folder(const char *name)
{
	const char *folder = target.tuning.device.slow_path;
	size_t length = strlen(folder);

	return !strncmp(name, folder, length) && name[length] == '/';
}

struct totals {
	u64 samples, in_slow_folder, delay_ns;
};

static struct totals read_profile(void)
{
	struct pmemu_site_list sites;
	struct totals totals = {};

	MUST(pmemu_client_list_sites(client, target.selector.id, &sites,
				     &error));
	if (memory == BY_NODE && sites.count)
		die("a target with no profile has sites");
	for (size_t i = 0; i < sites.count; i++) {
		const struct pmemu_site_info *site = &sites.items[i];

		if (is_in_slow_folder(site->data))
			totals.in_slow_folder += site->nr_samples;
		else if (memory == BY_PATH &&
			 strcmp(site->data, "[pmemu_malloc]"))
			die("'%s' was taken for slow memory", site->data);
		totals.samples += site->nr_samples;
		totals.delay_ns += site->delay_ns;
	}
	pmemu_site_list_free(&sites);
	return totals;
}

/* One turn of every wait. */
static struct totals watch(void)
{
	int status;

	usleep(5000);
	if (waitpid(victim->pid, &status, WNOHANG))
		die("the victim ended with wait status %#x", status);
	look(&target);
	return read_profile();
}

static void retune(void)
{
	struct pmemu_tuning tuning = any_target().tuning;
	struct pmemu_target_info report;

	MUST(pmemu_client_pause(client, &target.selector, &report, &error));
	MUST(pmemu_client_resume(client, &target.selector, &report, &error));
	MUST(pmemu_client_set(client, &target.selector, &tuning, &report,
			      &error));
}

static bool has_seen_all_memory(struct totals profile)
{
	return target.slow_samples >= ENOUGH_SAMPLES &&
	       target.samples >= target.slow_samples + ENOUGH_SAMPLES &&
	       target.accounts.computed_ns > target.second_delay_ns &&
	       (memory == BY_NODE || profile.in_slow_folder) &&
	       (memory != IN_TWO_TIERS || target.second_delay_ns);
}

static void await_samples(void)
{
	u64 before = target.samples;

	while (target.samples < before + ENOUGH_SAMPLES)
		watch();
}

/* Long enough for every thread to have come. */
static void gather_on(int cpu)
{
	unsigned int before = victim->steps;

	victim->cpu = cpu;
	while (victim->steps < before + 10)
		watch();
}

/* Samples must go on elsewhere while the CPU is away, and on it once it is back. */
static void replug_cpu(void)
{
	int cpu = 1 + below(nr_cpus() - 1);

	gather_on(cpu);
	set_cpu_online(cpu, false);
	look(&target);
	await_samples();
	set_cpu_online(cpu, true);
	gather_on(cpu);
	await_samples();
	victim->cpu = CHURN_ANY_CPU;
}

/* Only a final report can be compared with a dump. */
static void stop_and_compare(void)
{
	struct totals profile;

	MUST(pmemu_client_halt(client, &target.selector, &target, &error));
	profile = read_profile();
	stop(&target);
	if (target.slow_samples > target.samples ||
	    target.second_delay_ns > target.accounts.computed_ns ||
	    (memory != IN_TWO_TIERS && target.second_delay_ns))
		die("a part of the samples or of the delay is above the whole");
	if (memory == BY_NODE)
		return;
	if (profile.samples < target.slow_samples ||
	    profile.samples > SITES_PER_SAMPLE * target.slow_samples)
		die("the profile has %llu samples, and the report %llu",
		    (unsigned long long)profile.samples,
		    (unsigned long long)target.slow_samples);
	if (profile.delay_ns > target.accounts.computed_ns)
		die("the profile has %llu ns of a delay of %llu",
		    (unsigned long long)profile.delay_ns,
		    (unsigned long long)target.accounts.computed_ns);
}

static void start_anew(void)
{
	target = any_target();
	start(&target);
	if (!target.is_sampled)
		die("the target takes no samples");
}

/* One target sees every change, some are stopped at once, and the last loses its victim. */
static void play(enum memory chosen, const char *name)
{
	memory = chosen;
	victim = start_churn(name);

	start_anew();
	churn_restart_count();
	while (!has_seen_all_memory(watch()) || !churn_has_made_all())
		if (!below(8))
			retune();
	replug_cpu();
	stop_and_compare();

	for (int i = below(3); i >= 0; i--) {
		start_anew();
		nap_up_to(20000);
		stop_and_compare();
	}

	start_anew();
	await_samples();
	kill_descendants();
	while (target.state == PMEMU_TARGET_RUNNING) {
		usleep(2000);
		look(&target);
	}
	stop_and_compare();
	remove_churn_files();
}

void storm_paths(void)
{
	play(BY_PATH, "paths");
}

void storm_nodes(void)
{
	play(BY_NODE, "nodes");
}

void storm_tiers(void)
{
	play(IN_TWO_TIERS, "tiers");
}
