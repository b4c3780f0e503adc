// SPDX-License-Identifier: GPL-2.0
/* Finds a CPU's event files. */
#include "tools/lib/events/catalog.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/lib/base/text_file.h"
#include "tools/lib/events/builtin.h"
#include "tools/lib/events/directory.h"
#include "tools/lib/events/fields.h"
#include "tools/lib/events/json_file.h"
#include "tools/lib/events/mapfile.h"

#define SOURCE "https://github.com/intel/perfmon"
/* As deep as SKX/metrics/perf. */
#define MAX_LEVELS_BELOW_MAPFILE 3

static bool is_absent(const char *path)
{
	return access(path, F_OK) && (errno == ENOENT || errno == ENOTDIR);
}

static int refuse_cpu(const struct pmemu_catalog *catalog, const char *dir,
		      const char *owner, struct pmemu_error *err)
{
	return pmemu_fail(
		err, EINVAL,
		"%s holds the events of %.200s, not of %s; give another directory, or for 'pmemuctl events' another --cpu",
		dir, owner, catalog->key.text);
}

static int load_file(struct pmemu_catalog *catalog, const char *path,
		     const struct pmemu_hw_event *core, struct pmemu_error *err)
{
	char *text = pmemu_text_file_read(path, PMEMU_EVENT_FILE_MAX_BYTES,
					  err);
	int status;

	if (!text)
		return -1;
	status = pmemu_event_file_parse(&catalog->from_files, text, path, core,
					err);
	free(text);
	return status;
}

static int is_event_file(const struct dirent *file)
{
	static const char *const others[] = { "metricgroups", "_matrix",
					      "_fp_arith_inst" };
	const char *suffix = strrchr(file->d_name, '.');

	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (strstr(file->d_name, others[i]))
			return false;
	return suffix && !strcasecmp(suffix, ".json") && *file->d_name != '.';
}

/* Without a mapfile, as in "alderlake_gracemont_core.json". */
static struct pmemu_hw_event core_by_name(const char *name,
					  struct pmemu_hw_event core)
{
	bool is_atom = strstr(name, "mont_core.");

	if (strchr(name, '_') == strrchr(name, '_') ||
	    !(is_atom || strstr(name, "cove_core.")))
		return core;
	pmemu_hw_event_init(&core, core.layout,
			    is_atom ? "cpu_atom" : "cpu_core");
	core.core_type = is_atom ? PMEMU_CPUID_ATOM : PMEMU_CPUID_CORE;
	return core;
}

/* A file, or those of a directory. Their order numbers the variants. */
static int load_path(struct pmemu_catalog *catalog, const char *path,
		     const struct pmemu_hw_event *core, struct pmemu_error *err)
{
	struct dirent **files;
	int count = scandir(path, &files, is_event_file, alphasort);
	char file[PATH_MAX];
	int status = 0;

	if (count < 0)
		return errno == ENOTDIR ?
			       load_file(catalog, path, core, err) :
			       pmemu_fail_errno(
				       err, "cannot read event files from %s",
				       path);
	for (int i = 0; i < count; i++) {
		const char *name = files[i]->d_name;
		struct pmemu_hw_event own = core_by_name(name, *core);

		if (!status)
			status = load_file(catalog,
					   pmemu_path_join(file, path, name),
					   &own, err);
		free(files[i]);
	}
	free(files);
	return status;
}

static const char *pmu_of(const struct pmemu_map_row *row)
{
	if (!row->core_type)
		return NULL;
	if (row->core_type != PMEMU_CPUID_ATOM)
		return "cpu_core";
	return strcasestr(row->role, "LowPower") ? "cpu_lowpower" : "cpu_atom";
}

/* Intel keeps its metrics in perf's form too: A/B.json has A/perf/B_perf.json. */
static void find_perf_form(char path[PATH_MAX])
{
	const char *name = strrchr(path, '/') + 1;
	char found[PATH_MAX];

	if (snprintf(found, sizeof(found), "%.*sperf/%.*s_perf.json",
		     (int)(name - path), path, (int)strcspn(name, "."),
		     name) < PATH_MAX)
		strcpy(path, found);
}

/* The events are of use without them. */
static void load_metrics(struct pmemu_catalog *catalog, const char *path,
			 const struct pmemu_hw_event *core)
{
	struct pmemu_error err;

	if (!is_absent(path) && load_path(catalog, path, core, &err))
		snprintf(catalog->note, sizeof(catalog->note),
			 "metrics are missing: %.900s", err.message);
}

static int load_row(struct pmemu_catalog *catalog, const char *dir,
		    const struct pmemu_map_row *row, struct pmemu_error *err)
{
	struct pmemu_hw_event core;
	char path[PATH_MAX];

	pmemu_hw_event_init(&core, catalog->layout, pmu_of(row));
	core.core_type = row->core_type;
	core.native_model = row->native_model;
	if (*pmemu_path_join(path, dir, row->path) && row->metrics) {
		find_perf_form(path);
		load_metrics(catalog, path, &core);
		return 0;
	}
	if (!is_absent(path))
		return load_path(catalog, path, &core, err);
	if (!row->experimental && !*catalog->note)
		snprintf(catalog->note, sizeof(catalog->note),
			 "%.512s is missing, though " PMEMU_MAPFILE
			 " lists it for %s",
			 path, catalog->key.text);
	return 0;
}

static int load_rows(struct pmemu_catalog *catalog, const char *dir,
		     const struct pmemu_map *map, struct pmemu_error *err)
{
	for (size_t i = 0; i < map->count; i++)
		if (load_row(catalog, dir, &map->rows[i], err))
			return -1;
	if (map->unknown_type && !*catalog->note)
		snprintf(
			catalog->note, sizeof(catalog->note),
			"%.512s/" PMEMU_MAPFILE
			" lists a file of the unknown type '%.64s', which is not read",
			dir, map->unknown_type);
	return 0;
}

/*
 * part is NULL, or the directory below dir that the user has named. Returns 1
 * if the mapfile says nothing of that.
 */
static int load_mapped(struct pmemu_catalog *catalog, const char *dir,
		       const char *part, struct pmemu_error *err)
{
	struct pmemu_map map;
	char path[PATH_MAX];
	char *text;
	int status;

	text = pmemu_text_file_read(pmemu_path_join(path, dir, PMEMU_MAPFILE),
				    PMEMU_MAPFILE_MAX_BYTES, err);
	if (!text)
		return -1;
	status = pmemu_mapfile_parse(text, path, part, &catalog->key, &map,
				     err);
	if (!status && part && !map.count)
		status = map.first_key ?
				 refuse_cpu(catalog,
					    pmemu_path_join(path, dir, part),
					    map.first_key, err) :
				 1;
	else if (!status)
		status = load_rows(catalog, dir, &map, err);
	free(text);
	return status;
}

/* Someone else's mapfile, in /tmp say, must not decide what is counted. */
static bool has_mapfile_for(const char *above, const char *dir)
{
	struct stat mapfile, directory;
	char path[PATH_MAX];

	return !stat(pmemu_path_join(path, above, PMEMU_MAPFILE), &mapfile) &&
	       !stat(dir, &directory) && mapfile.st_uid == directory.st_uid;
}

/* Returns 1 unless dir is one CPU's directory in a tree with a mapfile. */
static int load_part(struct pmemu_catalog *catalog, const char *dir,
		     struct pmemu_error *err)
{
	char whole[PATH_MAX], above[PATH_MAX], *slash;

	if (!realpath(dir, whole))
		return 1;
	strcpy(above, whole);
	for (int level = 0;
	     level < MAX_LEVELS_BELOW_MAPFILE && (slash = strrchr(above, '/'));
	     level++) {
		*slash = '\0';
		if (has_mapfile_for(above, dir))
			return load_mapped(catalog, above,
					   whole + strlen(above) + 1, err);
	}
	return 1;
}

static int load_unmapped(struct pmemu_catalog *catalog, const char *dir,
			 struct pmemu_error *err)
{
	char path[PATH_MAX], metrics[PATH_MAX];
	const char *owner = pmemu_event_dir_of_cpu(dir, &catalog->key, path);
	struct pmemu_hw_event core;

	if (owner)
		return refuse_cpu(catalog, dir, owner, err);
	pmemu_hw_event_init(&core, catalog->layout, NULL);
	if (load_path(catalog, path, &core, err))
		return -1;
	load_metrics(catalog, pmemu_path_join(metrics, dir, "metrics/perf"),
		     &core);
	return 0;
}

static int load(struct pmemu_catalog *catalog, const char *given,
		struct pmemu_error *err)
{
	char dir[PATH_MAX];
	int status;

	if (pmemu_event_dir_find_tree(given, dir))
		return load_mapped(catalog, dir, NULL, err);
	status = load_part(catalog, dir, err);
	return status > 0 ? load_unmapped(catalog, dir, err) : status;
}

static void explain_lack(struct pmemu_catalog *catalog, const char *dir)
{
	size_t length = strlen(catalog->note);

	if (!length)
		length = snprintf(catalog->note, sizeof(catalog->note),
				  "%.512s has no event files for %s", dir,
				  catalog->key.text);
	snprintf(
		catalog->note + length, sizeof(catalog->note) - length,
		", so only the built-in events are known. For more, %s, and give that directory with --events-dir, as events_dir in pmemu.conf, or move it to " PMEMU_EVENTS_DIR,
		pmemu_layout_is_intel(catalog->layout) ?
			"run 'git clone " SOURCE "'" :
			"copy tools/perf/pmu-events/arch/x86 from Linux's source");
}

struct pmemu_catalog *pmemu_catalog_builtin(const char *cpu,
					    struct pmemu_error *err)
{
	struct pmemu_catalog *catalog = calloc(1, sizeof(*catalog));

	if (!catalog) {
		pmemu_fail(err, ENOMEM, "out of memory");
		return NULL;
	}
	if (pmemu_cpu_key_parse(cpu, &catalog->key, err) ||
	    pmemu_builtin_events_add(&catalog->builtin, &catalog->key, err)) {
		pmemu_catalog_close(catalog);
		return NULL;
	}
	pmemu_entries_sort(&catalog->builtin);
	catalog->layout = pmemu_layout_of(&catalog->key);
	catalog->list = &catalog->builtin;
	return catalog;
}

struct pmemu_catalog *pmemu_catalog_open(const char *cpu, const char *dir,
					 struct pmemu_error *err)
{
	struct pmemu_catalog *catalog = pmemu_catalog_builtin(cpu, err);

	if (!catalog)
		return NULL;
	if ((dir || !is_absent(PMEMU_EVENTS_DIR)) &&
	    load(catalog, dir ?: PMEMU_EVENTS_DIR, err)) {
		pmemu_catalog_close(catalog);
		return NULL;
	}
	pmemu_entries_sort(&catalog->from_files);
	if (catalog->from_files.count)
		catalog->list = &catalog->from_files;
	else
		explain_lack(catalog, dir ?: PMEMU_EVENTS_DIR);
	return catalog;
}

void pmemu_catalog_close(struct pmemu_catalog *catalog)
{
	if (!catalog)
		return;
	pmemu_entries_free(&catalog->from_files);
	pmemu_entries_free(&catalog->builtin);
	free(catalog);
}
