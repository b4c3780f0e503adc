/* SPDX-License-Identifier: GPL-2.0 */
/* The commands of include/uapi/pmemu_netlink.h, on plain structs. */
#ifndef PMEMU_NETLINK_CLIENT_H
#define PMEMU_NETLINK_CLIENT_H

#include <errno.h>

#include "arch/x86/description.h"
#include "arch/model.h"
#include "tools/lib/base/error.h"

/* The error code while pmemu.ko is not loaded. Others are the protocol's. */
#define PMEMU_ENOMODULE ENOPKG

#define PMEMU_COMM_SIZE 64
#define PMEMU_REASON_SIZE 512
#define PMEMU_CPU_LIST_SIZE 512

struct pmemu_epoch_bounds {
	u32 min_ns;
	u32 max_ns;
};

/* In these structs a string that the module left out is empty. */
struct pmemu_settings_info {
	enum pmemu_backend_id backend;
	u32 epoch_min_ns;
	u32 epoch_max_ns;
	u32 group;
	bool members_kernel_time;
	/* In requests only. */
	struct pmemu_cpu_description cpu;
};

struct pmemu_machine {
	char version[64];
	char cpu_name[128];
	char obstacle[PMEMU_REASON_SIZE];
	enum pmemu_reason obstacle_reason;
	struct pmemu_settings_info settings;
	/* Lists of CPUs, such as "8-15,20". */
	char e_cores[PMEMU_CPU_LIST_SIZE];
	char low_power_cores[PMEMU_CPU_LIST_SIZE];
	bool hooked;
	bool caller_is_admin;
	bool caller_is_member;
};

#define PMEMU_ACCOUNT_MEMBER(number, attr, member, ...) u64 member;

struct pmemu_accounts_info {
	PMEMU_ACCOUNTS(PMEMU_ACCOUNT_MEMBER)
};

/* The first member that is set counts. */
struct pmemu_selector {
	u32 id;
	u32 pid;
	char cgroup[PMEMU_CGROUP_PATH_MAX + 1];
};

/* What can be changed while a target runs. */
struct pmemu_tuning {
	struct pmemu_device device;
	/* The one that device.second_tier names; else all 0. */
	struct pmemu_device second;
	struct pmemu_calibration calibration;
	/* All 0 unless the CPU is hybrid and its E-cores have their own. */
	struct pmemu_calibration e_core_calibration;
	char calibration_source[PMEMU_LABEL_MAX + 1];
	u32 epoch_max_ns;
	bool best_effort;
	/* What a trial found. The first is a mask of BIT(enum pmemu_signal). */
	u32 broken_signals;
	u32 prefetch_gain_pct;
	/* In requests only, and the sender's to free. With none, a target keeps its own. */
	const struct pmemu_route *routes;
	size_t nr_routes;
};

struct pmemu_target_info {
	/* What pmemu_client_start() sends. */
	struct pmemu_selector selector;
	struct pmemu_tuning tuning;
	enum pmemu_model_id model;
	bool no_inject;
	bool hold;
	bool paused;
	bool trial;
	bool profile;
	char label[PMEMU_LABEL_MAX + 1];

	/* What only the module fills in. */
	enum pmemu_target_state state;
	u32 uid;
	bool by_admin;
	char comm[PMEMU_COMM_SIZE];
	enum pmemu_backend_id backend;
	enum pmemu_origin origin;
	u32 threads;
	u32 threads_seen;
	struct pmemu_accounts_info accounts;
	char degraded[PMEMU_REASON_SIZE];
	/* Masks of BIT(enum pmemu_note) and of BIT(enum pmemu_device_attr). */
	u32 notes;
	u32 left_out;
	/* A mask of BIT(enum pmemu_touch). */
	u32 touches;
	struct pmemu_epoch_bounds epochs;
	/* A mask of BIT(enum pmemu_signal), and for a trial what those counted. */
	u32 signals;
	u64 counts[PMEMU_NR_SIGNALS];
	u64 cycles;
	/* Whether it takes samples, and if so what they came to. */
	bool is_sampled;
	u64 samples, slow_samples, sampling_error_ns, second_delay_ns;

	/* What only the command's parent knows: a signal had stopped it for a while. */
	bool was_suspended;
};

struct pmemu_thread_info {
	u32 tid;
	u32 pid;
	char comm[PMEMU_COMM_SIZE];
	struct pmemu_accounts_info accounts;
	bool paused;
};

/* The caller frees items. */
struct pmemu_target_list {
	struct pmemu_target_info *items;
	size_t count;
};

struct pmemu_thread_list {
	struct pmemu_thread_info *items;
	size_t count;
};

/* As PMEMU_SITE_A_*. A name that is not known is empty. */
struct pmemu_site_info {
	char *code, *data;
	u64 offset, delay_ns;
	u32 nr_samples;
};

struct pmemu_site_list {
	struct pmemu_site_info *items;
	size_t count;
};

void pmemu_site_list_free(struct pmemu_site_list *list);

/*
 * A client belongs to one load of the module: after a reload, when ids mean
 * other targets, it fails with PMEMU_ENOMODULE and must be opened again.
 */
struct pmemu_client;

struct pmemu_client *pmemu_client_open(struct pmemu_error *err);
void pmemu_client_close(struct pmemu_client *client);

int pmemu_client_get_machine(struct pmemu_client *client,
			     struct pmemu_machine *machine,
			     struct pmemu_error *err);
int pmemu_client_set_machine(struct pmemu_client *client,
			     const struct pmemu_settings_info *settings,
			     struct pmemu_error *err);

/*
 * Settings for this process's targets, which leave no trace: the back end and the
 * CPU for as long as it lives, and epoch bounds for what this client starts.
 */
int pmemu_client_borrow_machine(struct pmemu_client *client,
				const struct pmemu_settings_info *settings,
				struct pmemu_error *err);

/* These write *reply only on success, and it may overlap the request. */
int pmemu_client_start(struct pmemu_client *client,
		       const struct pmemu_target_info *request,
		       struct pmemu_target_info *reply,
		       struct pmemu_error *err);
int pmemu_client_set(struct pmemu_client *client,
		     const struct pmemu_selector *selector,
		     const struct pmemu_tuning *tuning,
		     struct pmemu_target_info *reply, struct pmemu_error *err);
int pmemu_client_stop(struct pmemu_client *client,
		      const struct pmemu_selector *selector,
		      struct pmemu_target_info *reply, struct pmemu_error *err);
/* As a stop, but the target stays listed until one: deliver the report first. */
int pmemu_client_halt(struct pmemu_client *client,
		      const struct pmemu_selector *selector,
		      struct pmemu_target_info *reply, struct pmemu_error *err);
int pmemu_client_get_target(struct pmemu_client *client,
			    const struct pmemu_selector *selector,
			    struct pmemu_target_info *reply,
			    struct pmemu_error *err);
/* Without a selector, these two act on the calling process. */
int pmemu_client_pause(struct pmemu_client *client,
		       const struct pmemu_selector *selector,
		       struct pmemu_target_info *reply,
		       struct pmemu_error *err);
int pmemu_client_resume(struct pmemu_client *client,
			const struct pmemu_selector *selector,
			struct pmemu_target_info *reply,
			struct pmemu_error *err);
/* The calling thread's target, with the thread's own paused. */
int pmemu_client_get_self(struct pmemu_client *client,
			  struct pmemu_target_info *reply,
			  struct pmemu_error *err);

int pmemu_client_list_targets(struct pmemu_client *client,
			      struct pmemu_target_list *list,
			      struct pmemu_error *err);
int pmemu_client_list_threads(struct pmemu_client *client, u32 target_id,
			      struct pmemu_thread_list *list,
			      struct pmemu_error *err);
int pmemu_client_list_sites(struct pmemu_client *client, u32 target_id,
			    struct pmemu_site_list *list,
			    struct pmemu_error *err);

/* A subscription to PMEMU_CMD_ENDED, likewise for one load of the module. */
struct pmemu_events;

struct pmemu_events *pmemu_events_open(struct pmemu_error *err);
void pmemu_events_close(struct pmemu_events *events);

/* To poll for reading. */
int pmemu_events_fd(const struct pmemu_events *events);

/*
 * Calls ended() for each waiting event, and never blocks. ENOBUFS means that
 * events were lost: list the targets to catch up, and carry on.
 */
int pmemu_events_read(struct pmemu_events *events,
		      void (*ended)(u32 target_id, void *context),
		      void *context, struct pmemu_error *err);

/* The kernel's announcements of netlink families, which need no module. */
struct pmemu_events *pmemu_families_open(struct pmemu_error *err);
/* Reads all that waits. Returns whether pmemu.ko may have come or gone. */
bool pmemu_families_read(struct pmemu_events *families);

#endif
