// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/sys/systemd.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-bus.h>
#include <unistd.h>

#include "types.h"

#define SYSTEMD "org.freedesktop.systemd1"
#define SYSTEMD_OBJECT "/org/freedesktop/systemd1"
#define NAME_CHARACTERS \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:-_.\\@"

struct unit_type {
	const char *suffix;
	/* NULL for a type that has no processes. */
	const char *interface;
};

static const struct unit_type unit_types[] = {
	{ ".service", SYSTEMD ".Service" },
	{ ".scope", SYSTEMD ".Scope" },
	{ ".slice", SYSTEMD ".Slice" },
	{ ".socket", SYSTEMD ".Socket" },
	{ ".mount", SYSTEMD ".Mount" },
	{ ".swap", SYSTEMD ".Swap" },
	{ ".automount", NULL },
	{ ".device", NULL },
	{ ".path", NULL },
	{ ".target", NULL },
	{ ".timer", NULL },
};

static const struct unit_type *type_of(const char *name)
{
	const char *suffix = strrchr(name, '.');

	for (size_t i = 0; suffix && i < ARRAY_SIZE(unit_types); i++)
		if (!strcmp(suffix, unit_types[i].suffix))
			return &unit_types[i];
	return NULL;
}

int pmemu_unit_full_name(const char *text, char name[PMEMU_UNIT_NAME_SIZE],
			 struct pmemu_error *err)
{
	const struct unit_type *type = type_of(text);
	int length = snprintf(name, PMEMU_UNIT_NAME_SIZE, "%s%s", text,
			      type ? "" : ".service");

	if (*name == '.' || length >= PMEMU_UNIT_NAME_SIZE ||
	    name[strspn(name, NAME_CHARACTERS)])
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not a unit's name; give one that 'systemctl list-units --all' shows",
			text);
	if (type && !type->interface)
		return pmemu_fail(
			err, EINVAL,
			"%s has no processes of its own; name a service, a scope or a slice",
			name);
	if (strrchr(name, '.')[-1] == '@')
		return pmemu_fail(
			err, EINVAL,
			"%s is a template; name one instance, or the slice that holds them all",
			name);
	return 0;
}

/* systemd puts "_" before a name that could be taken for a control file. */
static bool needs_escape(const char *name)
{
	static const char *const controllers[] = {
		"cpu",	 "cpuacct", "cpuset",  "io",
		"blkio", "memory",  "devices", "pids",
	};
	size_t stem = strrchr(name, '.') - name;

	for (size_t i = 0; i < ARRAY_SIZE(controllers); i++)
		if (strlen(controllers[i]) == stem &&
		    !strncmp(name, controllers[i], stem))
			return true;
	return *name == '_' || !strncmp(name, "cgroup.", strlen("cgroup."));
}

static void append_unit(char path[PATH_MAX], const char *name)
{
	size_t used = strlen(path);

	snprintf(path + used, PATH_MAX - used, "/%s%s",
		 needs_escape(name) ? "_" : "", name);
}

int pmemu_unit_place(const char *root, const char *slice, const char *name,
		     char path[PMEMU_CGROUP_SIZE], struct pmemu_error *err)
{
	char place[PATH_MAX];

	snprintf(place, sizeof(place), "/%s", root);
	/* "a-b.slice" lies in "a.slice", and "-.slice" is the root. */
	if (strcmp(slice, "-.slice")) {
		for (const char *dash = strchr(slice, '-'); dash;
		     dash = strchr(dash + 1, '-')) {
			char parent[PMEMU_UNIT_NAME_SIZE];

			snprintf(parent, sizeof(parent), "%.*s.slice",
				 (int)(dash - slice), slice);
			append_unit(place, parent);
		}
		append_unit(place, slice);
	}
	if (strcmp(name, slice))
		append_unit(place, name);
	return pmemu_cgroup_canonical(place, "", path, err);
}

static int get_property(sd_bus *bus, const char *object, const char *interface,
			const char *property, char value[PATH_MAX],
			struct pmemu_error *err)
{
	sd_bus_error refusal = SD_BUS_ERROR_NULL;
	char *reply = NULL;
	int status = sd_bus_get_property_string(bus, SYSTEMD, object, interface,
						property, &refusal, &reply);

	if (status < 0)
		pmemu_fail(
			err, -status,
			"systemd does not tell the unit's %s: %s; name its cgroup instead",
			property,
			refusal.message ? refusal.message : strerror(-status));
	else
		snprintf(value, PATH_MAX, "%s", reply);
	sd_bus_error_free(&refusal);
	free(reply);
	return status < 0 ? -1 : 0;
}

static int locate(sd_bus *bus, const char *object, const char *name,
		  char path[PMEMU_CGROUP_SIZE], struct pmemu_error *err)
{
	char state[PATH_MAX], cgroup[PATH_MAX], id[PATH_MAX], slice[PATH_MAX];
	const struct unit_type *type = type_of(name);

	if (get_property(bus, object, type->interface, "ControlGroup", cgroup,
			 err))
		return -1;
	if (*cgroup)
		return pmemu_cgroup_canonical(cgroup, "", path, err);

	if (get_property(bus, object, SYSTEMD ".Unit", "LoadState", state, err))
		return -1;
	if (strcmp(state, "loaded"))
		return pmemu_fail(
			err, ENOENT,
			"systemd cannot load %s (%s); 'systemctl list-unit-files' shows the units",
			name, state);
	/* The name may be an alias, and the cgroup is named after the id. */
	if (get_property(bus, object, SYSTEMD ".Unit", "Id", id, err) ||
	    get_property(bus, object, type->interface, "Slice", slice, err) ||
	    get_property(bus, SYSTEMD_OBJECT, SYSTEMD ".Manager",
			 "ControlGroup", cgroup, err))
		return -1;
	return pmemu_unit_place(cgroup,
				strcmp(type->suffix, ".slice") ? slice : id, id,
				path, err);
}

/* Root has a socket of its own, which is there before D-Bus is. */
static int connect_to_systemd(sd_bus **bus)
{
	int status;

	if (geteuid())
		return sd_bus_open_system(bus);
	status = sd_bus_new(bus);
	if (status < 0)
		return status;
	status = sd_bus_set_address(*bus, "unix:path=/run/systemd/private");
	if (status >= 0)
		status = sd_bus_start(*bus);
	if (status < 0)
		sd_bus_unref(*bus);
	return status;
}

int pmemu_unit_cgroup(const char *text, char path[PMEMU_CGROUP_SIZE],
		      struct pmemu_error *err)
{
	char name[PMEMU_UNIT_NAME_SIZE], *object;
	sd_bus *bus;
	int status;

	if (pmemu_unit_full_name(text, name, err))
		return -1;
	status = connect_to_systemd(&bus);
	if (status < 0)
		return pmemu_fail(
			err, -status,
			"cannot ask systemd about %s: %s; check that systemd and D-Bus are running, or name the cgroup instead",
			name, strerror(-status));
	/* systemd loads a unit when its object is first used. */
	if (sd_bus_path_encode(SYSTEMD_OBJECT "/unit", name, &object) < 0) {
		status = pmemu_fail(err, ENOMEM, "out of memory");
	} else {
		status = locate(bus, object, name, path, err);
		free(object);
	}
	sd_bus_flush_close_unref(bus);
	return status;
}
