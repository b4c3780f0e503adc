// SPDX-License-Identifier: GPL-2.0
#include "tools/slurm/folder.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/slurm/options.h"

#define FOLDER_VARIABLE "SLURM_PMEMU_FOLDER"

static const char *after(const char *word, const char *start)
{
	return strncmp(word, start, strlen(start)) ? NULL :
						     word + strlen(start);
}

/* Leaves @output alone if srun's own words, before the command's, name none. */
static void find_output_option(int nr_command_words, char output[PATH_MAX])
{
	FILE *words = fopen("/proc/self/cmdline", "re");
	int left = -nr_command_words;
	bool is_value = false;
	char *word = NULL;
	size_t size = 0;

	if (!words)
		return;
	while (getdelim(&word, &size, '\0', words) > 0)
		left++;
	rewind(words);
	while (left-- > 0 && getdelim(&word, &size, '\0', words) > 0) {
		const char *value = after(word, "--output=") ?:
							       after(word, "-o");

		if (is_value || value)
			snprintf(output, PATH_MAX, "%s",
				 is_value ? word : value);
		is_value = !strcmp(word, "-o") || !strcmp(word, "--output");
	}
	free(word);
	fclose(words);
}

void folder_export(spank_t spank)
{
	char output[PATH_MAX], folder[PATH_MAX], **command;
	struct stat file;
	int nr_words;

	snprintf(output, sizeof(output), "%s",
		 getenv("SLURM_STDOUTMODE") ?: "");
	if (!spank_get_item(spank, S_JOB_ARGV, &nr_words, &command))
		find_output_option(nr_words, output);
	/* Nothing belongs beside /dev/null. */
	if (!*output || (!stat(output, &file) && !S_ISREG(file.st_mode)))
		return;
	if (realpath(dirname(output), folder))
		setenv(FOLDER_VARIABLE, folder, 1);
}

static bool find_beside_stdout(char folder[PATH_MAX])
{
	char output[PATH_MAX] = "";
	struct stat file;

	return !fstat(STDOUT_FILENO, &file) && S_ISREG(file.st_mode) &&
	       readlink("/proc/self/fd/1", output, sizeof(output) - 1) > 0 &&
	       realpath(dirname(output), folder);
}

bool folder_find(spank_t spank, bool is_batch, char folder[PATH_MAX])
{
	/* A batch script's is that of the job which submitted it. */
	const char *inherited = is_batch ? NULL :
					   job_getenv(spank, FOLDER_VARIABLE);

	/* An inherited folder may be on another node's own disk. */
	if (!find_beside_stdout(folder) &&
	    !(inherited && realpath(inherited, folder)) &&
	    !getcwd(folder, PATH_MAX))
		return false;
	return !is_batch || !spank_setenv(spank, FOLDER_VARIABLE, folder, 1);
}
