// SPDX-License-Identifier: GPL-2.0
#include "daemon/rules.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/log.h"
#include "tools/lib/report/report.h"
#include "tools/lib/trial/tune.h"

#define LABEL "pmemud"

/* There may be hundreds of rules, so one trial serves a run of like devices. */
struct enforcer {
	struct pmemu_calibrator calibrator;
	/* What the trial was for; NULL if there is none. */
	const struct pmemu_tuning *tried;
	struct pmemu_trial trial;
};

static bool is_ours(const struct pmemu_target_info *target)
{
	return target->by_admin && *target->selector.cgroup &&
	       !strcmp(target->label, LABEL);
}

/* Stops the target if it runs. It is forgotten once its final report is logged. */
static int retire(struct pmemu_client *client,
		  const struct pmemu_target_info *target, const char *reason,
		  struct pmemu_error *err)
{
	const struct pmemu_selector selector = { .id = target->selector.id };
	struct pmemu_target_info report;

	/* With ENOENT, an administrator has taken the report first. */
	if (pmemu_client_halt(client, &selector, &report, err))
		return err->code == ENOENT ? 0 : -1;
	clearerr(stderr);
	log_info("final report of target %u: %s", selector.id, reason);
	pmemu_report_target(stderr, &report);
	/* Then it stays listed, for 'pmemuctl stop' or the next reload. */
	if (fflush(stderr) || ferror(stderr))
		return 0;
	if (pmemu_client_stop(client, &selector, &report, err))
		return err->code == ENOENT ? 0 : -1;
	return 0;
}

static int collect(struct pmemu_client *client,
		   const struct pmemu_target_info *target,
		   struct pmemu_error *err)
{
	if (!is_ours(target) || target->state == PMEMU_TARGET_RUNNING)
		return 0;
	return retire(
		client, target,
		"an administrator stopped it; a reload applies its rule again",
		err);
}

int rules_collect(struct pmemu_client *client, u32 id, struct pmemu_error *err)
{
	const struct pmemu_selector selector = { .id = id };
	struct pmemu_target_info target;

	if (pmemu_client_get_target(client, &selector, &target, err))
		return err->code == ENOENT ? 0 : -1;
	return collect(client, &target, err);
}

static bool has_rule(const struct pmemu_config *config, const char *cgroup)
{
	for (size_t i = 0; i < config->nr_rules; i++)
		if (!strcmp(config->rules[i].cgroup, cgroup))
			return true;
	return false;
}

/* Leaves those of our targets that are running and, if there is a config, have a rule. */
static int prune(struct pmemu_client *client, const struct pmemu_config *config,
		 const char *reason, struct pmemu_error *err)
{
	struct pmemu_target_list list;
	int status = 0;

	if (pmemu_client_list_targets(client, &list, err))
		return -1;
	for (size_t i = 0; !status && i < list.count; i++) {
		const struct pmemu_target_info *target = &list.items[i];

		if (target->state != PMEMU_TARGET_RUNNING)
			status = collect(client, target, err);
		else if (config && is_ours(target) &&
			 !has_rule(config, target->selector.cgroup))
			status = retire(client, target, reason, err);
	}
	free(list.items);
	return status;
}

int rules_collect_all(struct pmemu_client *client, struct pmemu_error *err)
{
	return prune(client, NULL, NULL, err);
}

int rules_stop_all(struct pmemu_client *client, struct pmemu_error *err)
{
	const struct pmemu_config no_rules = {};

	return prune(client, &no_rules, "pmemud is stopping", err);
}

static void log_rule(const char *verb, const struct pmemu_rule *rule,
		     const struct pmemu_target_info *target)
{
	log_info("%s target %u: cgroup %s on device %s, %s", verb,
		 target->selector.id, rule->cgroup, rule->device->device.name,
		 pmemu_device_describe(&target->tuning.device).text);
	if (target->left_out)
		log_warning(
			"target %u goes without %s, which this machine cannot honour",
			target->selector.id,
			pmemu_figure_names(target->left_out).text);
}

static bool has_tuning(const struct pmemu_target_info *target,
		       const struct pmemu_tuning *b)
{
	const struct pmemu_tuning *a = &target->tuning;
	struct pmemu_device honoured = b->device;

	pmemu_for_each_figure(attr)
		if ((b->best_effort || b->device.optional & BIT(attr)) &&
		    target->left_out & BIT(attr))
			pmemu_figure_set(&honoured, attr, 0);
	return pmemu_device_same(&a->device, &honoured) &&
	       pmemu_device_same(&a->second, &b->second) &&
	       !memcmp(&a->calibration, &b->calibration,
		       sizeof(a->calibration)) &&
	       (!b->e_core_calibration.dram_latency_ps ||
		!memcmp(&a->e_core_calibration, &b->e_core_calibration,
			sizeof(a->calibration))) &&
	       !strcmp(a->calibration_source, b->calibration_source) &&
	       a->epoch_max_ns == b->epoch_max_ns;
}

static int start(struct enforcer *enforcer, const struct pmemu_tuning *tuning,
		 struct pmemu_target_info *wanted,
		 struct pmemu_target_info *target, struct pmemu_error *err)
{
	const struct pmemu_tuning *tried = enforcer->tried;

	if (tried && tried->best_effort == tuning->best_effort &&
	    pmemu_trial_serves_both(&tried->device, &tuning->device)) {
		pmemu_trial_apply(&enforcer->trial, &wanted->tuning);
	} else {
		enforcer->tried = NULL;
		if (pmemu_trial_before_start(&enforcer->calibrator,
					     pmemu_config_cpu_node(), wanted,
					     &enforcer->trial, err))
			return -1;
		enforcer->tried = tuning;
	}
	return pmemu_trial_start(&enforcer->calibrator, &enforcer->trial,
				 wanted, target, err);
}

static int change(const struct enforcer *enforcer,
		  const struct pmemu_tuning *tuning,
		  struct pmemu_target_info *target, struct pmemu_error *err)
{
	int cpu_node = pmemu_device_same_memory(&target->tuning.device,
						&tuning->device) ?
			       PMEMU_ANY_NODE :
			       (int)pmemu_config_cpu_node();

	return pmemu_trial_set(&enforcer->calibrator, cpu_node, tuning, target,
			       err);
}

static int enforce(struct enforcer *enforcer, const struct pmemu_config *config,
		   const struct pmemu_rule *rule,
		   const struct pmemu_tuning *tuning, struct pmemu_error *err)
{
	struct pmemu_target_info wanted = { .tuning = *tuning,
					    .hold = true,
					    .label = LABEL };
	struct pmemu_target_info target = { .state = PMEMU_TARGET_ENDED };
	struct pmemu_client *client = enforcer->calibrator.host->client;

	strcpy(wanted.selector.cgroup, rule->cgroup);
	if (pmemu_client_get_target(client, &wanted.selector, &target, err) &&
	    err->code != ENOENT)
		return -1;

	if (target.state != PMEMU_TARGET_RUNNING) {
		if (start(enforcer, tuning, &wanted, &target, err))
			return -1;
		log_rule("started", rule, &target);
	} else if (!is_ours(&target)) {
		log_warning(
			"%s:%u: skipped, as %s has someone else's target; run 'pmemuctl stop --id %u' and reload",
			config->file.path, rule->line, rule->cgroup,
			target.selector.id);
	} else if (has_tuning(&target, &wanted.tuning)) {
		log_rule("kept", rule, &target);
	} else {
		if (change(enforcer, tuning, &target, err))
			return -1;
		log_rule("changed", rule, &target);
	}
	return 0;
}

int rules_enforce(const struct pmemu_host *host,
		  const struct pmemu_config *config,
		  const struct pmemu_tuning *tunings, struct pmemu_error *err)
{
	struct enforcer enforcer = { .calibrator.host = host,
				     .calibrator.notify = log_warning };
	size_t nr_failed = 0;

	if (prune(host->client, config, "its rule is gone", err))
		return -1;
	for (size_t i = 0; i < config->nr_rules; i++) {
		const struct pmemu_rule *rule = &config->rules[i];

		if (!enforce(&enforcer, config, rule, &tunings[rule->tuning],
			     err))
			continue;
		log_error("%s:%u: cannot slow %s: %s", config->file.path,
			  rule->line, rule->cgroup, err->message);
		nr_failed++;
	}
	if (nr_failed)
		return pmemu_fail(err, EBUSY,
				  "%zu of the %zu rules could not be applied",
				  nr_failed, config->nr_rules);
	return 0;
}
