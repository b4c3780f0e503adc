// SPDX-License-Identifier: GPL-2.0
/*
 * The SPANK plugin. Slurm calls it in this order:
 *
 *   callback         in                      as     to
 *   init             each program                   offer the options
 *   init_post_opt    sbatch                  user   export them
 *   local_user_init  srun                    user   export the output's folder
 *   user_init        slurmstepd              both   make room for the tasks
 *   task_init        each task, before exec  user   start its target
 *   task_exit        slurmstepd              root   collect, after the last task
 *
 * In slurmstepd, an error from init, init_post_opt or user_init fails the launch,
 * for which Slurm drains a batch job's node. So only a task ever fails, by exiting.
 * An error from task_init would not do: Slurm ignores it if the plugin is optional.
 */
#include <slurm/slurm.h>
#include <slurm/spank.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/slurm/collect.h"
#include "tools/slurm/ctl.h"
#include "tools/slurm/folder.h"
#include "tools/slurm/options.h"

/* That of 'pmemuctl run'. */
#define EXIT_NOT_SLOWED 125

// cppcheck-suppress unknownMacro
SPANK_PLUGIN(pmemu, 1)

/* The step's, on this node. */
static struct task *tasks;
static uint32_t nr_tasks, nr_exited;

int slurm_spank_init(spank_t spank, int argc, char **argv)
{
	ctl_locate(argc, argv);
	return options_register(spank);
}

int slurm_spank_init_post_opt(spank_t spank, int argc, char **argv)
{
	(void)spank, (void)argc, (void)argv;
	return spank_context() == S_CTX_ALLOCATOR ? options_export() : 0;
}

int slurm_spank_local_user_init(spank_t spank, int argc, char **argv)
{
	(void)argc, (void)argv;
	if (options_given())
		folder_export(spank);
	return 0;
}

int slurm_spank_user_init(spank_t spank, int argc, char **argv)
{
	uint32_t step;
	void *room;

	(void)argc, (void)argv;
	if (!spank_get_item(spank, S_JOB_STEPID, &step) &&
	    step == SLURM_BATCH_SCRIPT)
		options_import(spank);
	if (!options_given() ||
	    spank_get_item(spank, S_JOB_LOCAL_TASK_COUNT, &nr_tasks))
		return 0;
	room = mmap(NULL, nr_tasks * sizeof(*tasks), PROT_READ | PROT_WRITE,
		    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (room != MAP_FAILED)
		tasks = room;
	return 0;
}

int slurm_spank_task_init(spank_t spank, int argc, char **argv)
{
	int index;

	(void)argc, (void)argv;
	if (!options_given())
		return 0;
	if (tasks && !spank_get_item(spank, S_TASK_ID, &index) &&
	    task_slow(spank, &tasks[index]))
		return 0;
	complain("the task cannot be slowed, so it was not run");
	_exit(EXIT_NOT_SLOWED);
}

/* What a task leaves in the background runs until the last one ends, so stays slow. */
int slurm_spank_task_exit(spank_t spank, int argc, char **argv)
{
	(void)argc, (void)argv;
	if (tasks && ++nr_exited == nr_tasks)
		collect_reports(spank, tasks, nr_tasks);
	return 0;
}
