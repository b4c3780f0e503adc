// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/sweep/spool.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/lib/base/text_file.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/target/settle.h"

/* Once the variable is gone, which the commands must not see. */
static char job_name[64];

bool sweep_is_task(void)
{
	return *job_name || getenv(SWEEP_SPOOL_VARIABLE);
}

const char *sweep_job_name(void)
{
	return job_name;
}

struct sweep_path sweep_spool_path(const char *folder, const char *format, ...)
{
	struct sweep_path path;
	int used = snprintf(path.text, sizeof(path.text), "%.*s/",
			    PATH_MAX + 16, folder);
	va_list args;

	va_start(args, format);
	vsnprintf(path.text + used, sizeof(path.text) - used, format, args);
	va_end(args);
	return path;
}

static const char *host_name(const struct sweep *sweep, u16 number)
{
	const json_t *value;
	const char *name;

	json_object_foreach(sweep->hosts, name, value)
		if (json_integer_value(value) == number)
			return name;
	return "";
}

/* For each memory, the host of its good run or null. NULL if the block needs no run. */
static json_t *block_json(const struct sweep *sweep, size_t baseline, u32 round)
{
	json_t *hosts = json_array();
	bool is_whole = true;

	for (size_t i = 0; i < sweep->nr_memories; i++) {
		const struct sweep_slot *slot = sweep_slot(sweep, baseline + i,
							   round);

		is_whole &= slot->good;
		pmemu_json_append(
			&hosts,
			slot->good ? json_string(host_name(sweep, slot->host)) :
				     json_null());
	}
	if (!is_whole)
		return json_pack("{sIsiso}", "baseline", (json_int_t)baseline,
				 "round", round, "hosts", hosts);
	json_decref(hosts);
	return NULL;
}

static int write_task(const struct sweep *sweep, const char *path,
		      json_t *blocks, struct pmemu_error *err)
{
	json_t *plan = json_pack("{sosO?sb}", "blocks", blocks, "earlier",
				 sweep->last_slowed, "no_settle",
				 *option_no_settle.own_flag);
	FILE *file = fopen(path, "we");
	bool written = file && !json_dumpf(plan, file, JSON_COMPACT) &&
		       fputc('\n', file) >= 0;

	json_decref(plan);
	if (file && !fclose(file) && written)
		return 0;
	return pmemu_fail_errno(err, "cannot write %s", path);
}

int sweep_spool_plan(const struct sweep *sweep, const char *folder,
		     struct pmemu_error *err)
{
	json_t *blocks = json_array();
	size_t count, nr_tasks;
	int status = 0;

	for (u32 round = 1; round <= sweep->options->runs; round++)
		for (size_t baseline = 0; baseline < sweep->nr_points;
		     baseline += sweep->nr_memories)
			json_array_append_new(
				blocks, block_json(sweep, baseline, round));
	count = json_array_size(blocks);
	nr_tasks = MIN(count, SWEEP_MAX_TASKS);
	for (size_t task = 0; task < nr_tasks && !status; task++) {
		json_t *own = json_array();

		for (size_t i = task; i < count; i += nr_tasks)
			json_array_append(own, json_array_get(blocks, i));
		status = write_task(
			sweep,
			sweep_spool_path(folder, SWEEP_TASK_FILE, task).text,
			own, err);
	}
	json_decref(blocks);
	return status ?: (int)nr_tasks;
}

struct task {
	json_t *plan, *records;
	/* A set of baseline_key()s: of the good baselines in the plan and the records. */
	json_t *baselines;
};

static struct pmemu_error baseline_key(size_t baseline, u32 round,
				       const char *host)
{
	struct pmemu_error key = {};

	pmemu_error_append(&key, "%zu %u %s", baseline, round, host);
	return key;
}

static u32 round_of(const json_t *record)
{
	return pmemu_result_number(record, "round");
}

static bool has_baseline(const struct task *task, size_t baseline, u32 round,
			 const char *host)
{
	return json_object_get(task->baselines,
			       baseline_key(baseline, round, host).message);
}

static void add_baseline(struct task *task, size_t baseline, u32 round,
			 const char *host)
{
	if (host)
		json_object_set_new(task->baselines,
				    baseline_key(baseline, round, host).message,
				    json_true());
}

static int check_block(const struct sweep *sweep, const json_t *block,
		       struct pmemu_error *err)
{
	double baseline = pmemu_result_number(block, "baseline"),
	       round = pmemu_result_number(block, "round");

	if (baseline >= 0 && baseline < sweep->nr_points &&
	    !((size_t)baseline % sweep->nr_memories) && round >= 1 &&
	    round <= SWEEP_MAX_RUNS &&
	    json_array_size(json_object_get(block, "hosts")) ==
		    sweep->nr_memories)
		return 0;
	return pmemu_fail(err, EINVAL, "it is for other lists; give the same");
}

static int index_task(const struct sweep *sweep, struct task *task,
		      struct pmemu_error *err)
{
	json_t *block, *record;
	size_t i;

	json_array_foreach(json_object_get(task->plan, "blocks"), i, block) {
		if (check_block(sweep, block, err))
			return -1;
		add_baseline(task, pmemu_result_number(block, "baseline"),
			     round_of(block),
			     json_string_value(json_array_get(
				     json_object_get(block, "hosts"), 0)));
	}
	json_array_foreach(task->records, i, record) {
		int point = sweep_check_record(sweep, record, err);

		if (point < 0)
			return -1;
		if (pmemu_result_is_good(record) &&
		    (size_t)point == sweep_baseline_of(sweep, point))
			add_baseline(task, point, round_of(record),
				     pmemu_result_text(record, "host"));
	}
	return 0;
}

/* A line that a lost node has torn is no run. Free the task in any case. */
static int read_task(const struct sweep *sweep, const char *path,
		     struct task *task, struct pmemu_error *err)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	ssize_t length;
	size_t size;
	int status;

	*task = (struct task){ .records = json_array(),
			       .baselines = json_object() };
	if (!file)
		return pmemu_fail_errno(err, "cannot open %s", path);
	while ((length = getline(&line, &size, file)) > 0) {
		json_t *json = json_loadb(line, length, 0, NULL);

		if (task->plan)
			json_array_append_new(task->records, json);
		else
			task->plan = json ?: json_object();
	}
	free(line);
	status = ferror(file) ? pmemu_fail_errno(err, "cannot read %s", path) :
				0;
	fclose(file);
	if (status)
		return status;
	return index_task(sweep, task, err) ?
		       pmemu_error_prefix(err, "%s: ", path) :
		       0;
}

static void free_task(struct task *task)
{
	json_decref(task->plan);
	json_decref(task->records);
	json_decref(task->baselines);
}

/* We may have been killed between saving a task's runs and removing its file. */
static bool is_gathered(const struct sweep *sweep, size_t point,
			const json_t *record)
{
	const struct pmemu_tally *tally = sweep_tally(sweep, point, SWEEP_TIME);
	double time = pmemu_result_number(record, PMEMU_TIME_NAME);

	if (!sweep_slot(sweep, point, round_of(record))->good)
		return false;
	for (size_t i = 0; i < tally->count; i++)
		if (fabs(tally->items[i].value - time) <= 1e-12 * time)
			return true;
	return point != sweep_baseline_of(sweep, point);
}

static int gather_record(struct sweep *sweep, const struct task *task,
			 json_t *record, struct pmemu_error *err)
{
	size_t point = sweep_find_point(sweep, record);

	if (pmemu_result_is_good(record) && is_gathered(sweep, point, record))
		return 0;
	if (pmemu_result_is_good(record) &&
	    !has_baseline(task, sweep_baseline_of(sweep, point),
			  round_of(record),
			  pmemu_result_text(record, "host"))) {
		json_object_set_new(record, "status",
				    json_string(pmemu_outcome_name(
					    PMEMU_OUTCOME_DEGRADED)));
		json_object_set_new(
			record, "reason",
			json_string(
				"its node made no good baseline to compare it with"));
	}
	if (!pmemu_result_is_good(record))
		complain("%s: %s: %s", sweep_label(sweep, point).text,
			 pmemu_result_text(record, "status"),
			 pmemu_result_text(record, "reason"));
	return sweep_journal_add(sweep, point, record, err);
}

/* A slot whose run went wrong has had its try. */
static int conclude_records(struct sweep *sweep, const json_t *records,
			    struct pmemu_error *err)
{
	bool *is_updated = must_allocate(sweep->nr_points, sizeof(bool));
	const json_t *record;
	int status = 0;
	size_t i;

	json_array_foreach(records, i, record) {
		size_t point = sweep_find_point(sweep, record);
		struct sweep_slot *slot = sweep_slot(sweep, point,
						     round_of(record));

		if (!slot->done && round_of(record) <= sweep->options->runs &&
		    strcmp(pmemu_result_text(record, "status"),
			   pmemu_outcome_name(PMEMU_OUTCOME_INTERRUPTED))) {
			slot->done = true;
			sweep->nr_done++;
		}
		if (!status && !is_updated[point])
			status = sweep_json_update(sweep, point, err);
		is_updated[point] = true;
	}
	free(is_updated);
	return status;
}

int sweep_spool_gather(struct sweep *sweep, const char *folder, size_t number,
		       struct pmemu_error *err)
{
	const struct sweep_path path = sweep_spool_path(folder, SWEEP_TASK_FILE,
							number);
	struct task task;
	int status;

	if (access(path.text, F_OK))
		return 0;
	status = read_task(sweep, path.text, &task, err);
	for (size_t i = 0; !status && i < json_array_size(task.records); i++)
		status = gather_record(sweep, &task,
				       json_array_get(task.records, i), err);
	if (!status && json_array_size(task.records))
		status = sweep_journal_save(sweep, err) ?:
				 conclude_records(sweep, task.records, err);
	if (!status)
		unlink(path.text);
	free_task(&task);
	return status;
}

static void reopen_slot(struct sweep *sweep, size_t point, u32 round)
{
	struct sweep_slot *slot = sweep_slot(sweep, point, round);

	sweep->nr_done -= slot->done;
	*slot = (struct sweep_slot){};
}

static void open_blocks(struct sweep *sweep, const json_t *blocks)
{
	const json_t *block, *host;
	size_t i, memory;

	for (u32 round = 1; round <= sweep->options->runs; round++)
		for (i = 0; i < sweep->nr_points; i++)
			sweep_slot(sweep, i, round)->done = true;
	sweep->nr_done = sweep->nr_slots;
	json_array_foreach(blocks, i, block)
		json_array_foreach(json_object_get(block, "hosts"), memory,
				   host) {
			size_t point = pmemu_result_number(block, "baseline") +
				       memory;

			reopen_slot(sweep, point, round_of(block));
			if (json_is_string(host))
				sweep_fill_slot(sweep, point, round_of(block),
						json_string_value(host));
		}
}

/* After a requeue. What another node made counts only with its baseline. */
static void take_own_runs(struct sweep *sweep, const struct task *task,
			  const char *own_host)
{
	const json_t *record;
	size_t i;

	json_array_foreach(task->records, i, record) {
		size_t point = sweep_find_point(sweep, record);
		const char *host = pmemu_result_text(record, "host");

		if (pmemu_result_is_good(record) &&
		    (!strcmp(host, own_host) ||
		     has_baseline(task, sweep_baseline_of(sweep, point),
				  round_of(record), host)))
			sweep_fill_slot(sweep, point, round_of(record), host);
	}
}

static void ask_for_own_baselines(struct sweep *sweep, const struct task *task,
				  const char *own_host)
{
	const json_t *block;
	size_t i;

	json_array_foreach(json_object_get(task->plan, "blocks"), i, block) {
		size_t baseline = pmemu_result_number(block, "baseline");

		for (size_t memory = 1; memory < sweep->nr_memories; memory++) {
			const struct sweep_slot *slot = sweep_slot(
				sweep, baseline + memory, round_of(block));

			if ((!slot->good ||
			     slot->host ==
				     sweep_host_number(sweep, own_host)) &&
			    !has_baseline(task, baseline, round_of(block),
					  own_host))
				reopen_slot(sweep, baseline, round_of(block));
		}
	}
}

static int take_task(struct sweep *sweep, const char *path, json_t **earlier,
		     struct pmemu_error *err)
{
	const char *own_host = sweep->host->identity.host;
	struct task task;
	int status = read_task(sweep, path, &task, err);

	/* Its records have the options that the plan gives, so they are checked after that. */
	if (json_is_true(json_object_get(task.plan, "no_settle")) &&
	    !*option_no_settle.own_flag) {
		free_task(&task);
		return sweep_adopt_no_settle(sweep, err) ?:
			       take_task(sweep, path, earlier, err);
	}
	if (!status) {
		*earlier = json_pack("[O]",
				     json_object_get(task.plan, "earlier"));
		sweep_adopt_method(sweep, *earlier);
		open_blocks(sweep, json_object_get(task.plan, "blocks"));
		take_own_runs(sweep, &task, own_host);
		ask_for_own_baselines(sweep, &task, own_host);
	}
	free_task(&task);
	return status;
}

int sweep_spool_begin_task(struct sweep *sweep, json_t **earlier,
			   struct pmemu_error *err)
{
	struct sweep_path path;
	u64 number;

	if (pmemu_parse_count(getenv("SLURM_ARRAY_TASK_ID") ?: "", 0,
			      SWEEP_MAX_TASKS - 1, &number, err))
		return pmemu_fail(
			err, EINVAL,
			SWEEP_SPOOL_VARIABLE
			" is set outside a sweep's job array; unset it");
	path = sweep_spool_path(getenv(SWEEP_SPOOL_VARIABLE), SWEEP_TASK_FILE,
				(size_t)number);
	snprintf(job_name, sizeof(job_name), "%.20s_%zu",
		 getenv("SLURM_ARRAY_JOB_ID") ?: "", (size_t)number);
	unsetenv(SWEEP_SPOOL_VARIABLE);
	if (take_task(sweep, path.text, earlier, err))
		return pmemu_error_append(
			err, "%s",
			err->code == ENOENT ?
				"; the results must be on a file system that the nodes share" :
				"");
	sweep->log = fopen(path.text, "ae");
	if (!sweep->log)
		return pmemu_fail_errno(err, "cannot write to %s", path.text);
	/* It ends a line that is torn. */
	fputc('\n', sweep->log);
	return 0;
}
