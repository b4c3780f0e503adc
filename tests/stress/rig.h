/* SPDX-License-Identifier: GPL-2.0 */
/* What the stress programs share. They run as root in a lab with --no-spin. */
#ifndef STRESS_RIG_H
#define STRESS_RIG_H

#include <sys/types.h>

#include "tools/lib/netlink/count.h"

#define SILICON "/sys/kernel/debug/pmemu_lab/"
#define CGROUPS "/sys/fs/cgroup"
#define MEMBERS_GID 60000
#define MEMBER_UID 60001

/* This process's socket, the last failure on it, and the back end under test. */
extern struct pmemu_client *client;
extern struct pmemu_error error;
extern enum pmemu_backend_id backend;

/* Where die() leaves its message in place of printing it, if set. */
#define LAST_WORDS_SIZE 1024
extern char *last_words;

__attribute__((noreturn)) void die(const char *format, ...) PMEMU_PRINTF(1, 2);
/* What die() says first. */
void set_context(const char *format, ...) PMEMU_PRINTF(1, 2);

/* For a call of the tools' library, and for a system call. */
#define MUST(call) ((call) ? die("%s: %s", #call, error.message) : (void)0)
#define MUST_SYS(call) ((call) < 0 ? die("%s: %m", #call) : (void)0)

unsigned long parse_number(const char *text);
void parse_backend(const char *name);

/* The same three numbers always give the same choices. */
void seed_choices(unsigned int seed, unsigned int stream, unsigned int round);
unsigned int below(unsigned int limit);
#define ONE_OF(array) ((array)[below(ARRAY_SIZE(array))])
void nap_up_to(unsigned int us);

/* -1 and errno on failure. */
int write_file(const char *path, const char *format, ...) PMEMU_PRINTF(2, 3);
/* The caller frees it. */
char *read_file(const char *path);

int nr_cpus(void);
unsigned int nr_nodes(void);
int pin(pid_t tid, int cpu);
/* Makes the cgroup if need be. */
void move_to_cgroup(pid_t pid, const char *path);
void become_member(void);

/* Each is killed if its parent dies. */
pid_t fork_child(void);
pid_t spawn(const char *const *argv, const char *log);
/* Returns the wait status. */
int reap(pid_t pid);
void kill_and_reap(pid_t pid);

/* Those that pmemu must restore; perf restores none of its own. The caller frees it. */
char *registers(void);
/* Cuts the cores' registers from that text. */
void keep_to_uncore(char *text);
void expect_registers(const char *found);

void connect_client(void);
/* Sets the lab up, and the back end, the group and epochs that it can follow. */
void configure(void);
int load_module(void);
void unload_module(void);

/*
 * With --no-spin the lab counts no misses. This adds some to the calling CPU's
 * counts, from where they take the same way as real ones. They take no time, so
 * their delay is only roughly right: it is scaled by a ratio of very few cycles.
 */
void feign_misses(unsigned int count);
/* One that takes DRAM's time, which counts as user time. Its delay is exact. */
void wait_for_miss(void);

/* A request with the lab's true calibration. */
struct pmemu_target_info target_for(pid_t pid, u32 latency_ns);
/* Without far fills the pages would decide, and another node's would degrade it. */
void take_nodes_as_alike(struct pmemu_tuning *tuning);
int open_session(struct pmemu_transport *session, pid_t pid, bool uncore);
void expect_identity(const struct pmemu_accounts_info *accounts);
/* Stops every target, and requires that nothing stays hooked. */
void stop_everything(void);

#endif
