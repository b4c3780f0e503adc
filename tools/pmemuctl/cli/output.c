// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/cli/output.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/lib/base/json.h"
#include "tools/lib/base/text.h"

/* Enough for 100 us to the picosecond, and too few to show binary rounding. */
#define JSON_STYLE (JSON_INDENT(2) | JSON_REAL_PRECISION(9))

void complain(const char *format, ...)
{
	char message[2 * sizeof(struct pmemu_error)];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	/* Keeps the order where both streams go to one file. */
	fflush(stdout);
	pmemu_print_line(stderr, "pmemuctl: %s", message);
}

void *must_allocate(size_t count, size_t size)
{
	void *memory = calloc(count ?: 1, size);

	if (memory)
		return memory;
	complain("out of memory");
	exit(EXIT_FAILURE);
}

int print_json(FILE *out, json_t *json, struct pmemu_error *err)
{
	char *text = json_dumps(json, JSON_STYLE);

	json_decref(json);
	if (!text)
		return pmemu_fail(err, ENOMEM, "out of memory");
	fprintf(out, "%s\n", text);
	free(text);
	return 0;
}

int print_target(FILE *out, const struct pmemu_host *host,
		 const struct pmemu_target_info *target, bool json,
		 struct pmemu_error *err)
{
	if (json)
		return print_json(out, pmemu_report_json(host, target, NULL),
				  err);
	pmemu_report_host(out, host);
	pmemu_report_target(out, target);
	return 0;
}

static json_t *sessions_json(const struct pmemu_session_list *sessions)
{
	json_t *list = json_array();

	for (size_t i = 0; i < sessions->count; i++) {
		const struct pmemu_session_info *session = &sessions->items[i];
		json_t *json = json_object();

		pmemu_json_put(&json, "session",
			       pmemu_json_number(session->id));
		pmemu_json_put(&json, "uid", pmemu_json_number(session->uid));
		pmemu_json_put(&json, "pid", pmemu_json_figure(session->pid));
		pmemu_json_put(&json, "events",
			       pmemu_json_number(session->nr_events));
		pmemu_json_append(&list, json);
	}
	return list;
}

static json_t *targets_json(const struct pmemu_host *host,
			    const struct pmemu_target_list *targets,
			    const struct pmemu_thread_list *threads,
			    const struct pmemu_session_list *sessions)
{
	json_t *list = json_array(), *json = json_object();

	for (size_t i = 0; i < targets->count; i++)
		pmemu_json_append(
			&list, pmemu_report_json(host, &targets->items[i],
						 threads ? &threads[i] : NULL));
	pmemu_json_put(&json, "targets", list);
	if (sessions)
		pmemu_json_put(&json, "sessions", sessions_json(sessions));
	return json;
}

static void print_session(const struct pmemu_session_info *session)
{
	printf("session %u: pid %u of uid %u holds counters for %u event%s, as 'pmemuctl stat' does; 'pmemuctl stop --session %u' ends it\n",
	       session->id, session->pid, session->uid, session->nr_events,
	       session->nr_events == 1 ? "" : "s", session->id);
}

int print_targets(const struct pmemu_host *host,
		  const struct pmemu_target_list *targets,
		  const struct pmemu_thread_list *threads,
		  const struct pmemu_session_list *sessions, bool json,
		  struct pmemu_error *err)
{
	if (json)
		return print_json(
			stdout, targets_json(host, targets, threads, sessions),
			err);
	pmemu_report_host(stdout, host);
	for (size_t i = 0; i < targets->count; i++) {
		pmemu_report_target(stdout, &targets->items[i]);
		if (threads)
			pmemu_report_threads(stdout, &threads[i]);
	}
	if (!targets->count)
		puts("No targets.");
	for (size_t i = 0; sessions && i < sessions->count; i++)
		print_session(&sessions->items[i]);
	return 0;
}

/* A spreadsheet may split at a semicolon, and runs a cell that starts like a formula. */
void print_csv_text(FILE *out, const char *bytes)
{
	const char *quote = strpbrk(bytes, ",\";") ? "\"" : "";
	char *text = pmemu_text_escape(bytes);

	fprintf(out, "%s%s", quote,
		*bytes && strchr("=+-@", *bytes) ? "'" : "");
	for (const char *c = text ?: ""; *c; c++) {
		if (*c == '"')
			fputc('"', out);
		fputc(*c, out);
	}
	fputs(quote, out);
	free(text);
}

int finish_output(FILE *out, const char *name, struct pmemu_error *err)
{
	if (fflush(out) || ferror(out))
		return pmemu_fail_errno(err, "cannot write to %s", name);
	return 0;
}

FILE *open_scratch(struct pmemu_error *err)
{
	int fd = memfd_create("scratch", MFD_CLOEXEC);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w+");

	if (file)
		return file;
	pmemu_fail_errno(err, "cannot make a file in memory");
	if (fd >= 0)
		close(fd);
	return NULL;
}

bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_inherited_writer(int fd, const struct stat *file)
{
	struct stat status;

	return !fcntl(fd, F_GETFD) &&
	       (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY &&
	       !fstat(fd, &status) && is_same_file(&status, file);
}

int find_inherited(const struct stat *file, int preferred)
{
	const struct dirent *entry;
	int found = -1;
	DIR *all;

	if (is_inherited_writer(preferred, file))
		return preferred;
	if (is_inherited_writer(STDOUT_FILENO, file))
		return STDOUT_FILENO;
	all = opendir("/proc/self/fd");
	if (!all)
		return -1;
	while (found < 0 && (entry = readdir(all)))
		if (*entry->d_name != '.' &&
		    is_inherited_writer(atoi(entry->d_name), file))
			found = atoi(entry->d_name);
	closedir(all);
	return found;
}

/* Not by the name itself, under which another command may be writing by now. */
static bool can_create_beside(const char *path)
{
	const char *slash = strrchr(path, '/');
	char scratch[PATH_MAX];
	int fd;

	snprintf(scratch, sizeof(scratch), "%.*s.pmemu.XXXXXX",
		 slash ? (int)(slash + 1 - path) : 0, path);
	fd = mkostemp(scratch, O_CLOEXEC);
	if (fd < 0)
		return false;
	close(fd);
	unlink(scratch);
	return true;
}

bool is_writable(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return errno == ENOENT && *path && can_create_beside(path);
	if (S_ISDIR(status.st_mode)) {
		errno = EISDIR;
		return false;
	}
	/* Opening a FIFO just to try would hand its reader an end of file. */
	return !eaccess(path, W_OK);
}
