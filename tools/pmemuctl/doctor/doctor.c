// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/doctor/doctor.h"

#include <glob.h>
#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/json.h"
#include "tools/lib/base/text.h"
#include "tools/lib/base/text_file.h"
#include "tools/lib/base/units.h"
#include "tools/lib/calibration/store.h"
#include "tools/lib/report/findings.h"
#include "tools/pmemuctl/cli/command.h"
#include "tools/pmemuctl/cli/config.h"
#include "tools/pmemuctl/cli/output.h"
#include "version.h"

#define CALIBRATE "'sudo pmemuctl calibrate'"
#define UNCORE_DIRECTORY "/sys/devices/system/cpu/intel_uncore_frequency"

#define CHECK_WIDTH 17
#define STATUS_WIDTH 13
#define INDENT (CHECK_WIDTH + STATUS_WIDTH)
#define PAGE_WIDTH 80

static const char *const verdict_names[] = {
	[VERDICT_OK] = "ok",
	[VERDICT_LIMITED] = "limited",
	[VERDICT_UNAVAILABLE] = "unavailable",
	[VERDICT_UNKNOWN] = "unknown",
	[VERDICT_OBSTACLE] = "obstacle",
};

void record(struct doctor *doctor, const char *check, enum verdict verdict,
	    const char *format, ...)
{
	char raw[2 * PATH_MAX], *text, *fix = NULL;
	va_list args;

	va_start(args, format);
	vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);
	doctor->nr_obstacles += verdict == VERDICT_OBSTACLE;

	text = pmemu_text_escape(raw);
	if (text && verdict != VERDICT_OK)
		fix = strstr(text, "; ");
	if (fix) {
		*fix = '\0';
		fix += strlen("; ");
	}
	pmemu_json_put(&doctor->findings, check,
		       json_pack("{ss ss ss?}", "status",
				 verdict_names[verdict], "detail", text, "fix",
				 fix));
	free(text);
}

static void examine_config(struct doctor *doctor)
{
	struct pmemu_error err;

	doctor->config = get_config(&err);
	if (!doctor->config ||
	    (doctor->host.client && configure_machine(&doctor->host, &err)))
		record(doctor, "config", VERDICT_OBSTACLE, "%s", err.message);
}

static void examine_permission(struct doctor *doctor)
{
	struct pmemu_error err;

	if (!doctor->host.client)
		return;
	doctor->can_try = !pmemu_host_check_permission(&doctor->host, &err);
	if (!doctor->can_try)
		record(doctor, "permission", VERDICT_LIMITED, "%s",
		       err.message);
}

static void examine_profile(struct doctor *doctor,
			    const struct pmemu_profile *profile)
{
	const char *difference = pmemu_hardware_difference(
		&profile->hardware, &doctor->host.identity.hardware);
	u32 node = pmemu_node_of_cpu(sched_getcpu());
	const struct pmemu_node_pair *pair = pmemu_profile_local_pair(profile,
								      node);

	if (difference)
		record(doctor, "calibration", VERDICT_LIMITED,
		       "stale: %s has changed since %s, so the next run measures again; run " CALIBRATE,
		       difference, profile->date);
	else if (!pair)
		record(doctor, "calibration", VERDICT_LIMITED,
		       "stale: it lacks node %u, so the next run there measures again; run " CALIBRATE
		       ", outside any cpuset",
		       node);
	else if (!pair->huge_pages)
		record(doctor, "calibration", VERDICT_LIMITED,
		       "measured without huge pages, so its DRAM latency of %s includes page walks; set /sys/kernel/mm/transparent_hugepage/enabled to madvise and run " CALIBRATE,
		       pmemu_format_ps(pair->dram_latency_ps).text);
	else
		record(doctor, "calibration", VERDICT_OK,
		       "DRAM's latency is %s, measured %s",
		       pmemu_format_ps(pair->dram_latency_ps).text,
		       profile->date);
}

static void examine_calibration(struct doctor *doctor)
{
	const struct pmemu_overrides *given = &doctor->config->overrides;
	struct pmemu_profile profile;
	struct pmemu_error err;

	if (json_object_get(doctor->findings, "calibration"))
		return;
	if (given->dram_latency_ps && given->stall_per_miss_ps)
		record(doctor, "calibration", VERDICT_OK,
		       "DRAM's latency is %s, as %s states",
		       pmemu_format_ps(given->dram_latency_ps).text,
		       doctor->config->file.path);
	else if (!pmemu_store_load(pmemu_store_directory(), &profile, &err))
		examine_profile(doctor, &profile);
	else if (err.code == ENOENT)
		record(doctor, "calibration", VERDICT_OK,
		       "none is stored yet, so the first run measures");
	else if (strstr(err.message, "; "))
		record(doctor, "calibration", VERDICT_OBSTACLE, "%s",
		       err.message);
	else
		record(doctor, "calibration", VERDICT_OBSTACLE,
		       "%s; make it readable, or set PMEMU_STATE_DIR",
		       err.message);
}

/* Xeon 6 clocks its uncore by the load, and DRAM's latency follows that. */
static void examine_uncore_clock(struct doctor *doctor)
{
	bool varies = false;
	glob_t domains;

	if (glob(UNCORE_DIRECTORY "/uncore*", 0, NULL, &domains))
		return;
	for (size_t i = 0; i < domains.gl_pathc; i++) {
		const char *domain = domains.gl_pathv[i];

		varies |= pmemu_file_number("%s/elc_low_threshold_percent",
					    domain) > 0 &&
			  pmemu_file_number("%s/min_freq_khz", domain) <
				  pmemu_file_number("%s/max_freq_khz", domain);
	}
	globfree(&domains);
	if (varies)
		record(doctor, "uncore_clock", VERDICT_LIMITED,
		       "it follows the load, so the calibration holds only for a program that keeps few cores busy; in " UNCORE_DIRECTORY
		       ", set each min_freq_khz to its max_freq_khz, and run " CALIBRATE);
}

static void examine(struct doctor *doctor)
{
	static struct pmemu_config defaults;

	examine_module(doctor);
	examine_config(doctor);
	if (!doctor->config) {
		pmemu_config_init(&defaults, pmemu_config_path(), complain);
		doctor->config = &defaults;
	}
	examine_permission(doctor);
	if (examine_hardware(doctor))
		examine_devices(doctor);
	examine_calibration(doctor);
	examine_uncore_clock(doctor);
}

/* Breaks between words, but not inside a command in quotes. */
static void print_wrapped(const char *text)
{
	int column = INDENT;

	while (*text) {
		int length = *text == '\'' ? 1 + strcspn(text + 1, "'") : 0;

		length += strcspn(text + length, " ");
		if (column > INDENT && column + 1 + length > PAGE_WIDTH)
			column = printf("\n%*s", INDENT, "") - 1;
		else if (column > INDENT)
			column += printf(" ");
		column += printf("%.*s", length, text);
		text += length + strspn(text + length, " ");
	}
	putchar('\n');
}

static void print_findings(const struct doctor *doctor)
{
	const struct pmemu_identity *identity = &doctor->host.identity;
	unsigned int count = doctor->nr_obstacles;
	const char *check;
	json_t *finding;

	pmemu_print_line(stdout, "%s (%s), Linux %s", identity->hardware.brand,
			 identity->hardware.cpu_key, identity->kernel);
	putchar('\n');
	json_object_foreach(doctor->findings, check, finding) {
		printf("%-*s%-*s", CHECK_WIDTH, check, STATUS_WIDTH,
		       pmemu_json_text_at(finding, "status"));
		print_wrapped(pmemu_json_text_at(finding, "detail"));
		if (pmemu_json_text_at(finding, "fix")) {
			printf("%*s", INDENT, "fix: ");
			print_wrapped(pmemu_json_text_at(finding, "fix"));
		}
	}
	if (count)
		printf("\nEmulation cannot work: %u obstacle%s.\n", count,
		       count > 1 ? "s" : "");
	else if (doctor->can_try)
		puts("\nEmulation can work.");
	else
		puts("\nNo obstacle was seen, but no run was tried; 'sudo pmemuctl doctor' tries one.");
}

static json_t *result_json(const struct doctor *doctor)
{
	const struct pmemu_identity *identity = &doctor->host.identity;
	bool known = doctor->nr_obstacles || doctor->can_try;

	/* clang-format off */
	return json_pack("{so sb ss so so so ss? ss? sO}",
		"can_emulate", known ? json_boolean(!doctor->nr_obstacles) : json_null(),
		"tried", doctor->can_try,
		"version", PMEMU_VERSION,
		"kernel", pmemu_json_text(identity->kernel),
		"cpu", pmemu_json_text(identity->hardware.cpu_key),
		"cpu_name", pmemu_json_text(doctor->cpu_name),
		"model", pmemu_model_name(doctor->model),
		"backend", doctor->backend ? pmemu_backend_name(doctor->backend) : NULL,
		"checks", doctor->findings);
	/* clang-format on */
}

static int run_doctor(const struct arguments *args, struct pmemu_error *err)
{
	struct doctor doctor = { .findings = json_object() };
	int status = 0;

	examine(&doctor);
	if (!doctor.findings)
		status = pmemu_fail(err, ENOMEM, "out of memory");
	else if (args->json)
		status = print_json(stdout, result_json(&doctor), err);
	else
		print_findings(&doctor);
	json_decref(doctor.findings);
	pmemu_host_close(&doctor.host);
	if (status)
		return -1;
	return doctor.nr_obstacles ? EXIT_FAILURE : EXIT_SUCCESS;
}

static const struct cli_option *const options[] = { &option_json, NULL };

const struct command doctor_command = {
	.name = "doctor",
	.summary = "Say what this machine can emulate, and what is in the way",
	.usage = "[--json]",
	.details =
		"It needs neither root nor the module. Where it may start a target, it takes the\n"
		"steps of a run on itself, and tries each part of a device. The status is 1 if\n"
		"there is an obstacle.\n",
	.options = options,
	.run_offline = run_doctor,
};
