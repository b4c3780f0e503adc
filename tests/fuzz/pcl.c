// SPDX-License-Identifier: GPL-2.0
/* The corrected list of any data.pcl is within PCL's limit, and fits. */
#include "tests/fuzz/fuzz.h"
#include "tools/pmemuctl/pcl/verdict.h"

void fuzz(char *text, size_t size)
{
	struct pmemu_pcl_finding findings[PMEMU_PCL_MAX_LINES];
	struct pmemu_pcl_set set, corrected;
	struct pmemu_pcl_file file;
	struct pmemu_error err;
	size_t nr_ids = 0;

	if (pmemu_pcl_parse(text, "data.pcl", &file, &err))
		return;
	require(!pmemu_pcl_set_init(&set, fuzz_catalog(),
				    size % (PMEMU_MAX_COUNTERS + 1), &err));
	corrected = set;
	require(!pmemu_pcl_check(&file, &set, findings, &err));
	for (size_t i = 0; i < file.nr_lines; i++) {
		for (size_t j = 0; j < findings[i].nr_ids; j++) {
			require(findings[i].ids[j] < PMEMU_PCL_FIRST_RATE);
			require(pmemu_pcl_set_add(&corrected,
						  findings[i].ids[j],
						  &err) == PMEMU_PCL_OK);
			nr_ids++;
		}
	}
	require(nr_ids <= PMEMU_PCL_MAX_EVENTS && corrected.ids == set.ids);
}
