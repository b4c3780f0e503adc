/* SPDX-License-Identifier: GPL-2.0 */
/* From a command line to a target: a new one, or one that exists. */
#ifndef PMEMUCTL_TARGET_H
#define PMEMUCTL_TARGET_H

#include "tools/lib/trial/tune.h"
#include "tools/pmemuctl/cli/options.h"

#define SELECTOR_OPTIONS &option_pid, &option_id, &option_cgroup, &option_unit
#define SELECTORS "--pid, --id, --cgroup and --unit"

/* For a command that may do without one. */
int check_selector(const struct arguments *args, struct pmemu_error *err);
int require_command(const struct arguments *args, struct pmemu_error *err);

/* The selector in args, with a unit turned into its cgroup. */
int resolve_selector(const struct arguments *args,
		     struct pmemu_selector *selector, struct pmemu_error *err);

int find_target(const struct pmemu_host *host, const struct arguments *args,
		struct pmemu_target_info *target, struct pmemu_error *err);

/* Puts "pid 12: " or the like before the message. Returns -1. */
int blame(const struct pmemu_selector *selector, struct pmemu_error *err);

/* Whether this caller can start a target on this machine at all. */
int check_can_start(const struct pmemu_host *host, struct pmemu_error *err);

/* The process or cgroup that args name for a new target, and a CPU that it uses. */
int choose_subject(const struct pmemu_host *host, const struct arguments *args,
		   struct pmemu_selector *selector, int *cpu,
		   struct pmemu_error *err);

struct pmemu_calibrator make_calibrator(const struct pmemu_host *host);

/* Finds the memory of tuning's device, and its second tier. It needs no calibration. */
int complete_tiers(const struct pmemu_host *host, struct pmemu_tuning *tuning,
		   struct pmemu_error *err);

/* Tries the counters for request's device and model. It then points into trial. */
int try_request(const struct pmemu_host *host, const struct arguments *args,
		u32 cpu_node, struct pmemu_target_info *request,
		struct pmemu_trial *trial, struct pmemu_error *err);

/* Sets the calibration for request's device and model, and the trial's node. */
int calibrate_request(const struct pmemu_host *host,
		      const struct arguments *args,
		      const struct pmemu_trial *trial,
		      struct pmemu_target_info *request,
		      struct pmemu_error *err);

/*
 * Fills in all of a request but its selector, for a process that runs on cpu, by
 * both of the above. This may calibrate, so make every other check first.
 */
int prepare_request(const struct pmemu_host *host, const struct arguments *args,
		    int cpu, struct pmemu_target_info *request,
		    struct pmemu_trial *trial, struct pmemu_error *err);

/* Its errors name the subject or the command, as those of try_request() do. */
int start_request(const struct pmemu_host *host, const struct arguments *args,
		  const struct pmemu_trial *trial,
		  struct pmemu_target_info *request,
		  struct pmemu_target_info *target, struct pmemu_error *err);

/* Keeps us, and the commands that we run, off the CPUs of a slow node. */
int leave_slow_node(const struct pmemu_device *device, struct pmemu_error *err);

/* The module's own reason, if it has one, came first and stays. */
void degrade(struct pmemu_target_info *target, const char *reason);

/* Brings *target up to date after its command. Whatever disturbed it degrades it. */
void read_target(struct pmemu_client *client, struct pmemu_target_info *target);

/* Has the module forget a target that is over. */
void clear_target(struct pmemu_client *client,
		  const struct pmemu_target_info *target);

/* Stops a held target that runs, takes its report, and has it forgotten. */
void end_target(struct pmemu_client *client, struct pmemu_target_info *target);

#endif
