// SPDX-License-Identifier: GPL-2.0
/*
 * A file is first prepared, which makes every check and leaves nothing changed
 * if one fails, and then applied. What was prepared is kept, so that a module
 * that comes back gets the same settings whatever the file says by then.
 */
#include "daemon/service.h"

#include <stdlib.h>
#include <sysexits.h>
#include <systemd/sd-daemon.h>

#include "daemon/log.h"
#include "daemon/rules.h"
#include "daemon/watchdog.h"
#include "tools/lib/config/syntax.h"
#include "tools/lib/device/device.h"
#include "tools/lib/host/slow_memory.h"
#include "tools/lib/trial/tune.h"

static void disconnect(struct service *service)
{
	pmemu_events_close(service->events);
	service->events = NULL;
	pmemu_host_close(&service->host);
}

static int connect_to_module(struct service *service, struct pmemu_error *err)
{
	if (pmemu_host_open(&service->host, err))
		return -1;
	if (service->host.machine.caller_is_admin)
		service->events = pmemu_events_open(err);
	else
		pmemu_fail(
			err, EPERM,
			"permission denied: pmemud needs CAP_SYS_ADMIN outside any user namespace; run it as root");
	if (service->events)
		return 0;
	disconnect(service);
	return -1;
}

/*
 * For the calibration's sake. Each rule has a trial of its own when it starts, so
 * this one may be refused, as it is if running targets leave it no counters.
 */
static int try_counters(const struct pmemu_host *host,
			const struct pmemu_tuning *tuning,
			struct pmemu_trial *trial, struct pmemu_error *err)
{
	struct pmemu_target_info
		request = { .tuning.device = {
				    .read_latency_ns = PMEMU_LATENCY_MAX_NS,
				    .has_slow_node =
					    tuning->device.has_slow_node,
				    .slow_node = tuning->device.slow_node,
				    .kernel_time = true,
			    } };

	if (pmemu_trial_run(host, &request, pmemu_config_cpu_node(), trial,
			    err) &&
	    trial->broken_signals)
		return -1;
	return 0;
}

static int calibrate(const struct pmemu_host *host,
		     const struct pmemu_config *config,
		     struct pmemu_tuning *tuning, struct pmemu_error *err)
{
	const struct pmemu_calibrator calibrator =
		pmemu_calibrator_of(host, log_info);
	const struct pmemu_overrides overrides =
		pmemu_config_overrides(config, &tuning->device);
	struct pmemu_trial trial;

	if (pmemu_host_check_hardware(host, err) ||
	    try_counters(host, tuning, &trial, err))
		return -1;
	return pmemu_trial_calibrate(&calibrator, &trial, &overrides, tuning,
				     err);
}

static int tune_rule(const struct pmemu_host *host, struct pmemu_config *config,
		     const struct pmemu_rule *rule, struct pmemu_tuning *tuning,
		     struct pmemu_error *err)
{
	struct pmemu_device *device = &tuning->device;

	*device = rule->device->device;
	pmemu_device_decide_kernel_time(&tuning->device, true);
	tuning->best_effort = rule->best_effort || rule->device->best_effort;
	if (!pmemu_slow_memory_locate(device, err) &&
	    !pmemu_slow_memory_check(device, err) &&
	    !pmemu_config_second_tier(config, tuning, err)) {
		if (device->has_slow_node &&
		    calibrate(host, config, tuning, err))
			return -1;
		if (!pmemu_device_check(
			    device, tuning->calibration.dram_latency_ps, err))
			return 0;
	}
	pmemu_config_fault(&config->file, rule->line, "device '%s': %s",
			   device->name, err->message);
	return pmemu_config_verdict(&config->file, err);
}

/* Calibrates even with no rule: members cannot store a result of their own. */
static int fit_to_machine(const struct pmemu_host *host,
			  struct pmemu_config *config,
			  struct pmemu_tuning *tunings, struct pmemu_error *err)
{
	struct pmemu_tuning local = {};

	if (calibrate(host, config, &local, err)) {
		if (err->code == ERANGE && config->calibration_line) {
			pmemu_config_fault(&config->file,
					   config->calibration_line,
					   "calibration: %s", err->message);
			return pmemu_config_verdict(&config->file, err);
		}
		if (config->nr_rules)
			return -1;
		log_warning("%s; going on, as there is no rule to apply",
			    err->message);
		return 0;
	}
	if (pmemu_config_check_latencies(
		    config, local.calibration.dram_latency_ps, err))
		return -1;
	for (size_t i = 0; i < config->nr_rules; i++) {
		const struct pmemu_rule *rule = &config->rules[i];
		struct pmemu_tuning *tuning = &tunings[rule->tuning];

		/* An earlier rule that shares it has filled it in. */
		if (tuning->calibration.dram_latency_ps)
			continue;
		*tuning = local;
		if (tune_rule(host, config, rule, tuning, err))
			return -1;
	}
	return 0;
}

/* Calibrating needs the file's CPU and back end. It lets nobody new in. */
static int try_settings(struct pmemu_host *host,
			struct pmemu_settings_info settings, u32 group,
			struct pmemu_error *err)
{
	settings.group = group;
	return pmemu_client_set_machine(host->client, &settings, err) ?:
		       pmemu_client_get_machine(host->client, &host->machine,
						err);
}

/* These return an exit status. */
static int check_on_machine(struct service *service,
			    struct pmemu_config *config,
			    struct pmemu_tuning *tunings,
			    struct pmemu_error *err)
{
	bool was_borrowed = watchdog_is_borrowed();
	struct pmemu_host *host = &service->host;
	struct pmemu_settings_info before;
	struct pmemu_error ignored;

	if (pmemu_config_resolve(config, true, err))
		return EX_CONFIG;
	if (pmemu_client_get_machine(host->client, &host->machine, err))
		return EX_UNAVAILABLE;
	before = service->config.file.path ? service->config.settings :
					     host->machine.settings;
	/* Two changes cannot wait, as calibrating needs the counters. */
	if (config->disable_nmi_watchdog && watchdog_turn_off(err))
		return EX_UNAVAILABLE;
	if (!try_settings(host, config->settings, before.group, err) &&
	    !fit_to_machine(host, config, tunings, err))
		return EXIT_SUCCESS;
	try_settings(host, before, before.group, &ignored);
	if (!was_borrowed)
		watchdog_put_back();
	if (config->file.nr_faults)
		return EX_CONFIG;
	/* A calibration that was noisy or interrupted is worth another try. */
	return err->code == EAGAIN || err->code == EINTR ? EX_TEMPFAIL :
							   EX_UNAVAILABLE;
}

/* They are large, so rules with one device share one. Returns how many there are. */
static size_t number_tunings(struct pmemu_config *config)
{
	size_t count = 0;

	for (size_t i = 0; i < config->nr_rules; i++) {
		struct pmemu_rule *rule = &config->rules[i];
		const struct pmemu_rule *first = config->rules;

		while (first->device != rule->device ||
		       first->best_effort != rule->best_effort)
			first++;
		rule->tuning = first == rule ? count++ : first->tuning;
	}
	return count;
}

static int prepare(struct service *service, struct pmemu_error *err)
{
	struct pmemu_tuning *tunings;
	struct pmemu_config config;
	int status;

	if (pmemu_config_load(service->config_path, log_error, &config, err))
		return EX_CONFIG;
	tunings = calloc(number_tunings(&config) + 1, sizeof(*tunings));
	if (tunings) {
		status = check_on_machine(service, &config, tunings, err);
	} else {
		pmemu_fail(err, ENOMEM, "out of memory");
		status = EX_TEMPFAIL;
	}
	if (status) {
		free(tunings);
		pmemu_config_free(&config);
		return status;
	}
	free(service->tunings);
	pmemu_config_free(&service->config);
	service->config = config;
	service->tunings = tunings;
	return EXIT_SUCCESS;
}

static bool apply(const struct service *service)
{
	const struct pmemu_config *config = &service->config;
	struct pmemu_client *client = service->host.client;
	struct pmemu_error err;
	bool failed =
		pmemu_client_set_machine(client, &config->settings, &err) ||
		rules_enforce(&service->host, config, service->tunings, &err);

	if (!config->disable_nmi_watchdog)
		watchdog_put_back();
	if (failed) {
		log_error("%s", err.message);
		sd_notify(0,
			  "STATUS=Not all settings are applied; see the log");
		return false;
	}
	log_info("%s is in force", config->file.path);
	sd_notify(0, "STATUS=The settings are in force");
	return true;
}

int service_start(struct service *service)
{
	struct pmemu_error err;
	int status = connect_to_module(service, &err) ? EX_UNAVAILABLE :
							prepare(service, &err);

	if (status) {
		log_error("%s", err.message);
		disconnect(service);
		return status;
	}
	if (apply(service))
		return EXIT_SUCCESS;
	service_stop(service);
	return EX_UNAVAILABLE;
}

/* The machine settings stay, so that members' jobs outlast a restart. */
void service_stop(struct service *service)
{
	struct pmemu_error err;

	if (service->host.client && rules_stop_all(service->host.client, &err))
		log_error("cannot stop the targets: %s", err.message);
	watchdog_put_back();
	disconnect(service);
	free(service->tunings);
	pmemu_config_free(&service->config);
}

bool service_reload(struct service *service)
{
	struct pmemu_error err;

	service_follow_module(service);
	if (!service->host.client)
		pmemu_fail(
			&err, PMEMU_ENOMODULE,
			"pmemu.ko is not loaded; run 'modprobe pmemu' and reload again");
	else if (!prepare(service, &err))
		return apply(service);
	log_error("%s; nothing was changed", err.message);
	return false;
}

static void on_ended(u32 id, void *client)
{
	struct pmemu_error err;

	/* The module's departure is announced, and dealt with then. */
	if (rules_collect(client, id, &err) && err.code != PMEMU_ENOMODULE)
		log_error("target %u: %s", id, err.message);
}

void service_read_events(struct service *service)
{
	struct pmemu_client *client = service->host.client;
	struct pmemu_error err;
	bool lost = false;
	int status;

	/* The kernel drops events unannounced until the queue is empty: list last. */
	while ((status = pmemu_events_read(service->events, on_ended, client,
					   &err)) &&
	       err.code == ENOBUFS)
		lost = true;
	if (status)
		log_error("%s", err.message);
	if (!lost)
		return;
	log_info("events were lost; listing the targets to catch up");
	if (rules_collect_all(client, &err))
		log_error("%s", err.message);
}

void service_follow_module(struct service *service)
{
	struct pmemu_machine machine;
	struct pmemu_error err;

	if (service->host.client) {
		if (!pmemu_client_get_machine(service->host.client, &machine,
					      &err))
			return;
		disconnect(service);
		log_warning(
			"pmemu.ko was unloaded, and its targets' totals are lost; nothing is slowed until it is back");
		sd_notify(0, "STATUS=Waiting for pmemu.ko");
	}
	if (!connect_to_module(service, &err)) {
		log_info("pmemu.ko is back");
		apply(service);
	} else if (err.code != PMEMU_ENOMODULE) {
		log_error("%s", err.message);
	}
}
