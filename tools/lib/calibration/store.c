// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/calibration/store.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/lib/base/replace.h"
#include "tools/lib/base/tsc.h"

#define DIRECTORY_MODE 0755
#define FILE_MODE 0644

const char *pmemu_store_directory(void)
{
	const char *directory = secure_getenv("PMEMU_STATE_DIR");

	return directory && *directory ? directory : "/var/lib/pmemu";
}

static int parse(FILE *file, struct pmemu_profile *profile,
		 struct pmemu_error *err)
{
	json_error_t fault;
	json_t *json = json_loadf(file, JSON_REJECT_DUPLICATES, &fault);
	int status;

	if (!json)
		return pmemu_fail(err, EBADMSG, "line %d: %s", fault.line,
				  fault.text);
	status = pmemu_profile_from_json(json, profile, err);
	json_decref(json);
	return status;
}

int pmemu_store_load(const char *directory, struct pmemu_profile *profile,
		     struct pmemu_error *err)
{
	char path[PATH_MAX];
	FILE *file;
	int status;

	snprintf(path, sizeof(path), "%s/" PMEMU_STORE_FILE, directory);
	file = fopen(path, "re");
	if (!file)
		return pmemu_fail_errno(err, "cannot read %s", path);
	status = parse(file, profile, err);
	fclose(file);
	if (!status)
		return 0;
	if (err->code == EPROTONOSUPPORT) {
		pmemu_error_prefix(err, "%s is from a newer pmemu: ", path);
		return pmemu_error_append(
			err, "; upgrade pmemu, or remove the file");
	}
	pmemu_error_prefix(err, "%s is corrupt: ", path);
	return pmemu_error_append(
		err, "; 'pmemuctl calibrate' replaces it%s",
		pmemu_store_is_writable(directory) ?
			"" :
			" if root runs that, and PMEMU_STATE_DIR names another directory");
}

int pmemu_store_load_current(const char *directory,
			     const struct pmemu_hardware *hardware,
			     struct pmemu_profile *profile,
			     struct pmemu_error *err)
{
	const char *difference;

	if (pmemu_store_load(directory, profile, err)) {
		if (err->code == ENOENT)
			pmemu_fail(err, ENOENT, "no calibration is stored");
		return -1;
	}
	difference = pmemu_hardware_difference(&profile->hardware, hardware);
	if (difference)
		return pmemu_fail(err, ESTALE,
				  "%s has changed since the calibration of %s",
				  difference, profile->date);
	return 0;
}

bool pmemu_store_is_writable(const char *directory)
{
	char copy[PATH_MAX];

	if (!eaccess(directory, W_OK | X_OK))
		return true;
	if (errno != ENOENT)
		return false;
	snprintf(copy, sizeof(copy), "%s", directory);
	return !eaccess(dirname(copy), W_OK | X_OK);
}

/* Each writer has a file of its own until the rename. */
static int publish(const char *directory, const char *text, size_t length,
		   struct pmemu_error *err)
{
	const struct pmemu_rights rights = { FILE_MODE, -1, -1 };
	char path[PATH_MAX], own[PATH_MAX + 24];

	/* Every user reads the result, whatever the writer's umask. */
	if (mkdir(directory, DIRECTORY_MODE) ? errno != EEXIST :
					       chmod(directory, DIRECTORY_MODE))
		return pmemu_fail_errno(err, "cannot create %s", directory);
	snprintf(path, sizeof(path), "%s/" PMEMU_STORE_FILE, directory);
	snprintf(own, sizeof(own), "%s.%" PRIx64, path, pmemu_monotonic_ns());
	if (pmemu_replace_file(own, text, length, &rights, err))
		errno = err->code;
	else if (!rename(own, path))
		return 0;
	pmemu_fail_errno(err, "cannot write %s", path);
	unlink(own);
	return -1;
}

int pmemu_store_save(const char *directory, const struct pmemu_profile *profile,
		     struct pmemu_error *err)
{
	json_t *json = pmemu_profile_to_json(profile);
	char *text = json_dumps(json, JSON_INDENT(2));
	size_t length;
	int status;

	json_decref(json);
	if (!text)
		return pmemu_fail(err, ENOMEM, "out of memory");
	length = strlen(text);
	text[length++] = '\n';
	status = publish(directory, text, length, err);
	free(text);
	return status;
}
