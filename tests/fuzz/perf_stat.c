// SPDX-License-Identifier: GPL-2.0
/* No count that is accepted is far above the cycles, as a wrapped one would be. */
#include "arch/x86/cpu.h"
#include "tests/fuzz/fuzz.h"
#include "tools/pmemuctl/predict/perf_stat_event.h"
#include "tools/pmemuctl/predict/perf_stat_run.h"

void fuzz(char *text, size_t size)
{
	FILE *file = fmemopen(text, size, "r");
	struct pmemu_perf_stat *stat;
	double share[PMEMU_NR_CORE_TYPES];
	struct pmemu_error err;

	require(file);
	stat = pmemu_perf_stat_read(file, &err);
	for (int model = 0; stat && model < PMEMU_NR_MODELS; model++) {
		struct pmemu_perf_run run = {};

		if (!pmemu_model_signals(model) ||
		    pmemu_perf_run_get(stat, pmemu_cpu_by_key("skx"),
				       PMEMU_CORE_MAIN, model, &run, &err))
			continue;
		for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
			require(run.counts.signal[i] <= 2 * run.counts.cycles);
	}
	if (stat &&
	    !pmemu_perf_core_shares(stat, pmemu_cpu_by_key("adl"), share, &err))
		require(share[0] + share[1] > 0.99 &&
			share[0] + share[1] < 1.01);
	pmemu_perf_stat_free(stat);
	fclose(file);
}
