/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A storm is one round, over and over. Each round is a process with a client
 * and choices of its own, and ends in die() if pmemu breaks a promise. It may
 * wait without a limit, and leave processes behind.
 */
#ifndef STRESS_STORM_H
#define STRESS_STORM_H

#include "tests/stress/rig.h"

/* storm_tasks.c */
void storm_lineage(void);
void storm_stress_ng(void);
void storm_pids(void);
void storm_cgroups(void);
/* What `storm witness` runs. */
_Noreturn void witness(void);

/* storm_delay.c */
void storm_migration(void);
void storm_signals(void);
void storm_freezer(void);
void storm_debugger(void);
void storm_realtime(void);

/* storm_settle.c */
void storm_settlements(void);

/* storm_samples.c */
void storm_paths(void);
void storm_nodes(void);
void storm_tiers(void);

/* storm_machine.c */
void storm_audit(void);
void storm_hotplug(void);
void storm_unload(void);
void storm_sessions(void);
void storm_clients(void);
void storm_daemon(void);
void set_cpu_online(int cpu, bool online);

/* storm.c: a round that overlaps the time between these two proves nothing. */
void begin_reload(void);
void end_reload(void);
void kill_descendants(void);
/* A round that neither ends nor calls this for minutes has stalled. */
void note_progress(void);
extern const char *found_registers;

/* victim.c */
pid_t start_victim(unsigned int nr_threads);
_Noreturn void miss_forever(void);

/* Each of these checks the report, and leaves it in *target. */
void start(struct pmemu_target_info *target);
void look(struct pmemu_target_info *target);
void stop(struct pmemu_target_info *target);
/* Changes its device, or pauses and resumes it. */
void steer(struct pmemu_target_info *target);
void await_payment(struct pmemu_target_info *target);
void expect_sound(const struct pmemu_target_info *target);

#endif
