/* SPDX-License-Identifier: GPL-2.0 */
/* The installed pmemuctl. */
#ifndef PMEMU_SLURM_CTL_H
#define PMEMU_SLURM_CTL_H

/* What ctl_run() returns in place of an exit status. */
enum {
	CTL_NOT_RUN = -1,
	CTL_KILLED = -2,
};

/* From the plugin's arguments in plugstack.conf, which only root writes. */
void ctl_locate(int argc, char **argv);
const char *ctl_prefix(void);

/*
 * Runs pmemuctl with the caller's rights, and waits for it. argv[0] is its name.
 * An output of -1 is discarded. With CTL_NOT_RUN, errno says why.
 */
int ctl_run(const char *const *argv, char *const *env, int output);
/* The same from an orphan, as a target takes in its process's descendants. */
int ctl_run_apart(const char *const *argv, char *const *env, int output);

/* To the user. Slurm's own log has a lock, which a fork may have copied as held. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
