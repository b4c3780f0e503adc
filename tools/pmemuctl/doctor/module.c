// SPDX-License-Identifier: GPL-2.0
/* Whether pmemu.ko is loaded and, if not, what stands in the way. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text_file.h"
#include "tools/lib/sys/process.h"
#include "tools/pmemuctl/doctor/doctor.h"
#include "version.h"

#define MODULES "/lib/modules/"
#define OLDEST_KERNEL "5.10"

/* What kmod/compat.h refuses, and DKMS therefore skips without a word. */
static const struct {
	const char *name;
	bool wanted;
} kernel_options[] = {
	{ "CONFIG_USER_RETURN_NOTIFIER", true },
	{ "CONFIG_FTRACE_SYSCALLS", true },
	{ "CONFIG_HIGH_RES_TIMERS", true },
	{ "CONFIG_CGROUPS", true },
	{ "CONFIG_NET", true },
	{ "CONFIG_SMP", true },
	{ "CONFIG_PREEMPT_RT", false },
};

static bool has_option(FILE *config, const char *name)
{
	size_t length = strlen(name);
	char line[256];

	rewind(config);
	while (fgets(line, sizeof(line), config))
		if (!strncmp(line, name, length) &&
		    !strncmp(line + length, "=y", 2))
			return true;
	return false;
}

/* Appends the fix to a cause in err. */
static void advise_building(const char *release, struct pmemu_error *err)
{
	char path[PATH_MAX];
	FILE *config;

	if (strverscmp(release, OLDEST_KERNEL) < 0) {
		pmemu_error_append(err,
				   "; boot Linux " OLDEST_KERNEL " or later");
		return;
	}
	snprintf(path, sizeof(path), MODULES "%s/build/.config", release);
	config = fopen(path, "re");
	if (!config) {
		pmemu_error_append(
			err,
			", whose headers are missing; run 'sudo apt install linux-headers-%s' or 'sudo dnf install kernel-devel-%s', then 'sudo dkms autoinstall', or 'make' in the source tree",
			release, release);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(kernel_options); i++) {
		bool wanted = kernel_options[i].wanted;

		if (has_option(config, kernel_options[i].name) == wanted)
			continue;
		pmemu_error_append(
			err,
			", which %s %s; boot a kernel %s it, such as the distribution's standard one",
			wanted ? "lacks" : "has", kernel_options[i].name,
			wanted ? "with" : "without");
		fclose(config);
		return;
	}
	fclose(config);
	pmemu_error_append(
		err,
		"; run 'sudo dkms autoinstall' if pmemu-dkms is installed, or 'make' in the source tree");
}

/* make leaves pmemu.ko beside pmemuctl. */
static int read_built(const char *release, struct pmemu_modinfo *file,
		      struct pmemu_error *err)
{
	char directory[PATH_MAX], path[PATH_MAX + 16];

	if (pmemu_program_directory(directory, err))
		return -1;
	snprintf(path, sizeof(path), "%s/pmemu.ko", directory);
	return pmemu_modinfo_read(release, path, file, err);
}

static bool find_for_any_kernel(struct pmemu_modinfo *file)
{
	struct pmemu_error err;
	bool found = false;
	glob_t kernels;

	if (glob(MODULES "*", GLOB_ONLYDIR, NULL, &kernels))
		return false;
	for (size_t i = kernels.gl_pathc; i-- && !found;)
		found = !pmemu_modinfo_read(kernels.gl_pathv[i] +
						    strlen(MODULES),
					    "pmemu", file, &err);
	globfree(&kernels);
	return found;
}

static bool fits(const struct pmemu_modinfo *file, const char *release)
{
	/* RHEL links a module there for each kernel of the same ABI. */
	return !strcmp(file->release, release) ||
	       strstr(file->path, "/weak-updates/");
}

static void record_unloaded(struct doctor *doctor,
			    const struct pmemu_modinfo *file, bool installed)
{
	if (pmemu_file_number("/proc/sys/kernel/modules_disabled") == 1)
		record(doctor, "module", VERDICT_OBSTACLE,
		       "pmemu.ko is not loaded, and kernel.modules_disabled forbids loading it; load it at boot, before that is set");
	else if (installed)
		record(doctor, "module", VERDICT_OBSTACLE,
		       "pmemu.ko is installed but not loaded; run 'sudo modprobe pmemu'");
	else
		record(doctor, "module", VERDICT_OBSTACLE,
		       "pmemu.ko is built but not loaded; as root, run insmod on %s",
		       file->path);
	examine_signature(doctor, file);
}

static void examine_files(struct doctor *doctor)
{
	const char *release = doctor->host.identity.kernel;
	struct pmemu_modinfo installed, built = {};
	const struct pmemu_modinfo *other = &installed;
	struct pmemu_error err;

	if (!pmemu_modinfo_read(release, "pmemu", &installed, &err)) {
		if (fits(&installed, release)) {
			record_unloaded(doctor, &installed, true);
			return;
		}
	} else if (err.code != ENOENT) {
		record(doctor, "module", VERDICT_OBSTACLE,
		       "pmemu.ko is not loaded, and doctor %s", err.message);
		return;
	}
	if (!read_built(release, &built, &err)) {
		if (fits(&built, release)) {
			record_unloaded(doctor, &built, false);
			return;
		}
		other = &built;
	}

	if (*other->release || find_for_any_kernel(&installed))
		pmemu_fail(&err, ENOEXEC,
			   "%s was built for Linux %s, and this is %s",
			   other->path, other->release, release);
	else
		pmemu_fail(&err, ENOENT, "pmemu.ko is not built for Linux %s",
			   release);
	advise_building(release, &err);
	record(doctor, "module", VERDICT_OBSTACLE, "%s", err.message);
}

void examine_module(struct doctor *doctor)
{
	const char *version = doctor->host.machine.version;
	struct pmemu_error err;

	if (pmemu_host_open(&doctor->host, &err)) {
		pmemu_identity_read(&doctor->host.identity);
		if (err.code == PMEMU_ENOMODULE)
			examine_files(doctor);
		else
			record(doctor, "module", VERDICT_OBSTACLE,
			       "%s; run this outside the sandbox, if it is in one",
			       err.message);
	} else if (strcmp(version, PMEMU_VERSION)) {
		record(doctor, "module", VERDICT_LIMITED,
		       "pmemu.ko %s is loaded, and pmemuctl is " PMEMU_VERSION
		       "; when no experiment is running, run 'sudo rmmod pmemu' and load it again",
		       version);
	} else {
		record(doctor, "module", VERDICT_OK, "pmemu.ko %s is loaded",
		       version);
	}
}
