// SPDX-License-Identifier: GPL-2.0
/* Runs that are added to a sweep must be made as its earlier ones were. */
#include <string.h>

#include "tools/lib/device/device.h"
#include "tools/lib/report/findings.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/sweep/sweep.h"
#include "tools/pmemuctl/target/settle.h"

/* The default was another in 0.1.0, and pmemu.conf can change it for members. */
static void adopt_kernel_time(struct sweep *sweep, const json_t *records)
{
	const json_t *record;
	bool user_only = false;
	size_t i;

	json_array_foreach(records, i, record)
		user_only |=
			json_is_false(json_object_get(record, "kernel_time"));
	json_array_foreach(records, i, record)
		user_only &=
			!json_is_true(json_object_get(record, "kernel_time")) ||
			!*pmemu_result_text(record, "model");
	if (!user_only || sweep->options->kernel_time ||
	    !sweep->memories[1].device.kernel_time)
		return;
	complain("the earlier runs slowed only user mode, so these do too");
	for (i = 1; i < sweep->nr_memories; i++)
		sweep->memories[i].device.kernel_time = false;
}

static void adopt_model(struct sweep *sweep, const json_t *records)
{
	enum pmemu_model_id *model = &sweep->request.model;
	struct pmemu_error unslowed;
	const json_t *record;
	size_t i;

	if (sweep->args->model)
		return;
	json_array_foreach(records, i, record)
		if (!pmemu_parse_model(pmemu_result_text(record, "model"),
				       model, &unslowed))
			break;
	if (*model && *model != PMEMU_MODEL_UNIFIED)
		complain("the earlier runs had the model %s, so these do too",
			 pmemu_model_name(*model));
}

void sweep_adopt_method(struct sweep *sweep, const json_t *records)
{
	adopt_kernel_time(sweep, records);
	adopt_model(sweep, records);
}

int sweep_adopt_no_settle(struct sweep *sweep, struct pmemu_error *err)
{
	if (*option_no_settle.own_flag || sweep->args->nr_selectors)
		return 0;
	complain("the earlier runs did not settle, so these have --no-settle");
	*option_no_settle.own_flag = true;
	return sweep_identify(sweep, err);
}

/* The files of 0.1.0 lack these keys. */
static int check_same(const json_t *record, const char *key, const char *now,
		      struct pmemu_error *err)
{
	const char *then = pmemu_result_text(record, key);

	if (!*then || !strcmp(then, now))
		return 0;
	return pmemu_fail(
		err, EINVAL,
		"--resume: the model's %s at %s were %s, and would now be %s; name another file",
		key, pmemu_result_text(record, "point"), then, now);
}

int sweep_check_method(const struct sweep *sweep, size_t memory,
		       const json_t *records, struct pmemu_error *err)
{
	bool kernel_time = sweep->method.tuning.device.kernel_time;
	struct pmemu_findings now;
	const json_t *record;
	size_t i;

	pmemu_findings_derive(&sweep->method, &now);
	json_array_foreach(records, i, record) {
		const char *model = pmemu_result_text(record, "model");
		const char *slow = pmemu_result_text(record, "slow_memory");
		const json_t *charged = json_object_get(record, "kernel_time");
		bool is_here = !strcmp(pmemu_result_text(record, "point"),
				       sweep->memories[memory].label);

		if (!*model || !pmemu_result_is_good(record) ||
		    strcmp(pmemu_result_text(record, "device"),
			   sweep->memories[memory].device.name))
			continue;
		if (is_here && *slow && strcmp(slow, now.slow_memory.message))
			return pmemu_fail(
				err, EINVAL,
				"--resume: the slow memory of the earlier runs was %s, not %s; give the same --slow-node, --slow-path or --slow-fraction",
				slow, now.slow_memory.message);
		if (json_is_boolean(charged) &&
		    json_is_true(charged) != kernel_time)
			return pmemu_fail(
				err, EINVAL,
				"--resume: the earlier runs had --%skernel-time; give that",
				kernel_time ? "no-" : "");
		if (is_here && strcmp(model, now.model))
			return pmemu_fail(
				err, EINVAL,
				"--resume: the earlier runs at %s had the model %s, and these would have %s; give --model %s, or name another file",
				sweep->memories[memory].label, model, now.model,
				model);
		if (is_here &&
		    (check_same(record, "signals", now.signals.message, err) ||
		     check_same(record, "constants", now.constants, err)))
			return -1;
	}
	return 0;
}
