/* SPDX-License-Identifier: GPL-2.0 */
/* Whether what the counters saw in the loops is what every real CPU would see. */
#ifndef PMEMU_TRIAL_JUDGE_H
#define PMEMU_TRIAL_JUDGE_H

#include "arch/signal.h"
#include "tools/lib/trial/loop.h"

/* Up to this the module takes the count of lines as it is. */
#define PMEMU_PREFETCH_GAIN_SLACK_PCT 110

struct pmemu_loop_counts {
	/* 0 if the loop did not run. */
	u64 steps;
	u64 signal[PMEMU_NR_SIGNALS];
	/* As in a target's accounts. The judge does without the second. */
	u64 user_ns;
	u64 load_stall_ns;
};

/* The loops on one type of core. */
struct pmemu_evidence {
	/* A mask of BIT(enum pmemu_signal): those that were counted. */
	u32 signals;
	/* Whether the loops' memory was another socket's. */
	bool remote;
	struct pmemu_loop_counts loop[PMEMU_NR_LOOPS];
};

enum pmemu_flaw {
	PMEMU_FLAW_NONE,
	PMEMU_FLAW_TOO_FEW,
	PMEMU_FLAW_TOO_MANY,
	/* It is far below the stalls of the next level, which it includes. */
	PMEMU_FLAW_NOT_NESTED,
	/* It sees next to none of the lines that prefetchers fetch. */
	PMEMU_FLAW_BLIND,
	/* It counts clean lines too. No fault: so does a Xeon whose L3 takes victims. */
	PMEMU_FLAW_CLEAN,
};

/* What is wrong with a signal, and the count that shows it. */
struct pmemu_finding {
	enum pmemu_flaw flaw;
	enum pmemu_loop loop;
	u64 count;
	u64 steps;
	/* The judge leaves this to its caller. */
	enum pmemu_core_type core_type;
};

/* Whether the loop has anything to add. Ask in the loops' order. */
bool pmemu_evidence_needs(const struct pmemu_evidence *evidence,
			  enum pmemu_loop loop);

/* Returns a mask of the broken signals, and fills in every finding. */
u32 pmemu_evidence_judge(const struct pmemu_evidence *evidence,
			 struct pmemu_finding findings[PMEMU_NR_SIGNALS]);

/*
 * The stream's prefetched lines per 100 that READ_LINES counted; 100 if it missed
 * few. Without L3_MISSES, every line is taken for prefetched.
 */
u32 pmemu_evidence_prefetch_gain_pct(const struct pmemu_evidence *evidence);

/*
 * As "l3_stalls (CYCLE_ACTIVITY.STALLS_L3_MISS) counted 0 in the 8192 steps of a
 * pointer chase, which is too few". event may be NULL.
 */
void pmemu_finding_describe(const struct pmemu_finding *finding,
			    enum pmemu_signal signal, const char *event,
			    char *text, size_t size);

#endif
