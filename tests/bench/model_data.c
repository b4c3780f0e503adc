// SPDX-License-Identifier: GPL-2.0
#include "tests/bench/model_data.h"

#include <err.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "arch/x86/cpu.h"

#define AT_140_NS_FILE "slowdowns-140ns.csv"

const u32 slow_latency_ns[NR_SLOW_MEMORIES] = { 140, 190 };

/* It stands in for Zen 3's time with a fill in flight. */
static const struct pmemu_event l2_miss_cycles = {
	.name = "OFFCORE_REQUESTS_OUTSTANDING.CYCLES_WITH_DEMAND_DATA_RD",
	.config = 0x01000160,
};

/* The caller frees the result. */
static struct pmemu_perf_stat *read_stat(const char *directory,
					 const char *name, double *seconds)
{
	struct pmemu_perf_stat *stat;
	struct pmemu_error error;
	char path[PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s", directory, name);
	file = fopen(path, "r");
	if (!file)
		err(1, "%s", path);
	stat = pmemu_perf_stat_read(file, &error);
	fclose(file);
	if (!stat)
		errx(1, "%s: %s", path, error.message);
	*seconds = pmemu_perf_stat_cpu_seconds(stat);
	if (*seconds <= 0)
		errx(1, "%s: no user and sys times; record it in the text form",
		     path);
	return stat;
}

static void set_group(struct workload *w, enum grouping grouping,
		      const char *text, size_t length)
{
	snprintf(w->group[grouping], sizeof(w->group[grouping]), "%.*s",
		 (int)length, text);
}

/* Names look like 505.mcf_r, bfs-road and histogram_parallel. */
static void set_names(struct workload *w, char *directory)
{
	const char *name = basename(directory), *spec = strchr(name, '.');
	const char *stem = spec ? spec + 1 : name, *suite;
	size_t stem_length = strcspn(stem, "-_");

	snprintf(w->name, sizeof(w->name), "%s", name);
	set_group(w, BY_FAMILY, stem, stem_length);
	suite = basename(dirname(directory));
	set_group(w, BY_SUITE, suite, strlen(suite));
}

static struct pmemu_counts counts_of(const struct pmemu_perf_stat *stat,
				     const struct pmemu_cpu *cpu,
				     enum pmemu_model_id model,
				     const char *directory)
{
	struct pmemu_error error;
	struct pmemu_perf_run run = {};

	if (pmemu_perf_run_get(stat, cpu, PMEMU_CORE_MAIN, model, &run, &error))
		errx(1, "%s/local.txt: %s", directory, error.message);
	return run.counts;
}

static void load(struct workload *w, const struct pmemu_cpu *cpu,
		 char *directory)
{
	struct pmemu_core zen_core = *cpu->core[PMEMU_CORE_MAIN];
	double local_seconds, remote_seconds;
	struct pmemu_cpu like_zen = *cpu;
	struct pmemu_perf_stat *local;

	zen_core.events[PMEMU_SIGNAL_L3_STALLS].name = NULL;
	zen_core.events[PMEMU_SIGNAL_L2_STALLS].name = NULL;
	like_zen.core[PMEMU_CORE_MAIN] = &zen_core;

	pmemu_perf_stat_free(
		read_stat(directory, "remote.txt", &remote_seconds));
	local = read_stat(directory, "local.txt", &local_seconds);
	for (int model = PMEMU_MODEL_STALLS; model < PMEMU_NR_MODELS; model++)
		w->counts[model] = counts_of(local, cpu, model, directory);
	w->like_zen4 = counts_of(local, &like_zen, PMEMU_MODEL_UNIFIED,
				 directory);
	zen_core.events[PMEMU_SIGNAL_MEMORY_STALLS].name = NULL;
	zen_core.events[PMEMU_SIGNAL_L3_MISS_CYCLES] = l2_miss_cycles;
	w->like_zen3 = counts_of(local, &like_zen, PMEMU_MODEL_UNIFIED,
				 directory);
	pmemu_perf_stat_free(local);
	w->slowdown[AT_190_NS] = remote_seconds / local_seconds;
	set_names(w, directory);
}

/* From its line "SUITE/PROGRAM,SLOWDOWN". */
static void find_at_140_ns(struct workload *w, const char *directory)
{
	char path[PATH_MAX], line[256], suite[64], name[64];
	double slowdown;
	FILE *file;

	snprintf(path, sizeof(path), "%s/" AT_140_NS_FILE, directory);
	file = fopen(path, "r");
	if (!file)
		err(1, "%s", path);
	while (fgets(line, sizeof(line), file))
		if (sscanf(line, "%63[^/]/%63[^,],%lf", suite, name,
			   &slowdown) == 3 &&
		    !strcmp(suite, w->group[BY_SUITE]) &&
		    !strcmp(name, w->name))
			w->slowdown[AT_140_NS] = slowdown;
	fclose(file);
	if (w->slowdown[AT_140_NS] <= 0)
		errx(1, "%s has no line for %s", path, w->name);
}

struct dataset dataset_load(const char *directory)
{
	struct dataset data = { .cpu = pmemu_cpu_by_key("skx") };
	char pattern[PATH_MAX];
	glob_t found;
	size_t i;

	snprintf(pattern, sizeof(pattern), "%s/*/*/local.txt", directory);
	if (glob(pattern, 0, NULL, &found))
		return data;
	data.count = found.gl_pathc;
	data.workloads = calloc(data.count, sizeof(*data.workloads));
	if (!data.workloads)
		err(1, "%s", directory);
	for (i = 0; i < data.count; i++) {
		load(&data.workloads[i], data.cpu, dirname(found.gl_pathv[i]));
		find_at_140_ns(&data.workloads[i], directory);
	}
	globfree(&found);
	return data;
}
