/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which `perf stat` spells an event. */
#ifndef PMEMUCTL_PREDICT_PERF_STAT_NAME_H
#define PMEMUCTL_PREDICT_PERF_STAT_NAME_H

#include "types.h"

/* The privilege levels that an event's suffix asked for. */
enum pmemu_perf_mode {
	PMEMU_PERF_ALL,
	PMEMU_PERF_USER,
	PMEMU_PERF_KERNEL,
	PMEMU_PERF_NR_MODES
};

/* A hybrid CPU has one for each type of core. */
enum pmemu_perf_pmu {
	PMEMU_PERF_PLAIN,
	PMEMU_PERF_CPU_CORE,
	PMEMU_PERF_CPU_ATOM,
	PMEMU_PERF_CPU_LOWPOWER,
	PMEMU_PERF_NR_PMUS
};

/* What to look for: a name in any letter case, or else a raw code. */
struct pmemu_perf_event {
	const char *name;
	u64 config;
	/* Only a time may have a unit or a fraction. */
	bool is_time;
};

struct pmemu_perf_spelling {
	enum pmemu_perf_mode mode;
	enum pmemu_perf_pmu pmu;
};

extern const char *const pmemu_perf_pmu_names[PMEMU_PERF_NR_PMUS];

/* A quick test, which is true for every line that names the event. */
bool pmemu_perf_may_name(const char *line,
			 const struct pmemu_perf_event *event);

/* The end of the event's name, if text starts with it. */
const char *pmemu_perf_name_read(const char *text,
				 const struct pmemu_perf_event *event,
				 struct pmemu_perf_spelling *spelling);

bool pmemu_perf_is_name_char(char c);

#endif
