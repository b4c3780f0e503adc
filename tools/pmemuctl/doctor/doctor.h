/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of doctor. Each looks at one thing, and records what it finds. */
#ifndef PMEMUCTL_DOCTOR_H
#define PMEMUCTL_DOCTOR_H

#include <jansson.h>

#include "arch/x86/description.h"
#include "tools/lib/config/config.h"
#include "tools/pmemuctl/doctor/modinfo.h"

#define TRIAL_READ_NS 450

#define NOT_COUNTING \
	"the counters do not count: they saw no %s; " PMEMU_PASS_PMU_THROUGH

enum verdict {
	VERDICT_OK,
	/* Emulation works, but less well or not for this user. */
	VERDICT_LIMITED,
	/* An optional part of a device cannot be emulated. */
	VERDICT_UNAVAILABLE,
	/* It could not be tried. */
	VERDICT_UNKNOWN,
	/* Nothing can be emulated until this is mended. */
	VERDICT_OBSTACLE,
};

struct doctor {
	/* Without the module, client is NULL and only identity is filled in. */
	struct pmemu_host host;
	/* Its defaults, if there is no file or the file has errors. */
	const struct pmemu_config *config;
	struct pmemu_cpu_id id;
	/* This CPU's table with the config's description laid over it, or NULL. */
	const struct pmemu_cpu *cpu;
	struct pmemu_described_cpu described;
	/* The module's name for it if it has one, else the table's, or NULL. */
	const char *cpu_name;
	/* The module lets us start targets. Otherwise the table must tell. */
	bool can_try;
	/* Masks of BIT(enum pmemu_signal), from the trials so far. */
	u32 tried_signals, broken_signals;
	/* What a target gets by default; PMEMU_*_DEFAULT and _AUTO if unknown. */
	enum pmemu_model_id model;
	enum pmemu_backend_id backend;
	/* An object with a member for each check; NULL once memory has run out. */
	json_t *findings;
	unsigned int nr_obstacles;
};

/* The text is worded as pmemu's errors are: the cause, then "; " and the fix. */
void record(struct doctor *doctor, const char *check, enum verdict verdict,
	    const char *format, ...) PMEMU_PRINTF(4, 5);

/* Opens doctor->host if it can. */
void examine_module(struct doctor *doctor);

/* Whether the kernel will accept the file's signature, or its lack of one. */
void examine_signature(struct doctor *doctor, const struct pmemu_modinfo *file);

/* The CPU, its PMU and the counters. False if nothing can be emulated with them. */
bool examine_hardware(struct doctor *doctor);

/* Each part of a device, and how well it would be emulated. */
void examine_devices(struct doctor *doctor);

/* Takes the steps of `pmemuctl run`, storing nothing. False if one fails. */
bool examine_run(struct doctor *doctor);

#endif
