/* SPDX-License-Identifier: GPL-2.0 */
/* The keys of one entry of an event file, as text and as numbers. */
#ifndef PMEMU_EVENTS_RECORD_H
#define PMEMU_EVENTS_RECORD_H

#include "tools/lib/events/entries.h"

#define MAX_VALUES 32

/* The keys that mean something here. Others are only shown. */
/* clang-format off */
#define RECORD_KEYS(KEY) \
	KEY(AnyThread) KEY(BriefDescription) KEY(ConfigCode) KEY(Counter) \
	KEY(CounterHTOff) KEY(CounterMask) KEY(CounterType) KEY(Deprecated) \
	KEY(EdgeDetect) KEY(EnAllCores) KEY(EnAllSlices) KEY(Equal) \
	KEY(Errata) KEY(EventCode) KEY(EventName) KEY(ExtSel) KEY(FCMask) \
	KEY(Filter) KEY(FILTER_VALUE) KEY(Invert) KEY(MetricExpr) \
	KEY(MetricName) KEY(MSRIndex) KEY(MSRValue) KEY(PortMask) \
	KEY(ProgrammingRestriction) KEY(PublicDescription) KEY(RdWrMask) \
	KEY(ScaleUnit) KEY(SliceId) KEY(TakenAlone) KEY(ThreadMask) \
	KEY(UMask) KEY(UMask2) KEY(UMaskExt) KEY(Unit)
/* clang-format on */

enum event_key {
#define KEY(name) KEY_##name,
	RECORD_KEYS(KEY)
#undef KEY
	NR_RECORD_KEYS
};

/* One object of the file's array. */
struct event_record {
	/* Trimmed. NULL for what is absent, empty, "null", "na" or "tbd". */
	const char *values[NR_RECORD_KEYS];
};

struct numbers {
	u64 at[MAX_VALUES];
	size_t count;
};

int pmemu_record_read(struct event_record *record, json_t *object,
		      struct pmemu_entry_list *list, struct pmemu_error *err);

int pmemu_record_refuse(const struct event_record *record, enum event_key key,
			const char *wanted, struct pmemu_error *err);

/* An absent key gives no number, and at[0] is then 0. */
int pmemu_record_numbers(const struct event_record *record, enum event_key key,
			 struct numbers *numbers, struct pmemu_error *err);

int pmemu_record_number(const struct event_record *record, enum event_key key,
			u64 *value, struct pmemu_error *err);

int pmemu_record_flag(const struct event_record *record, enum event_key key,
		      bool *flag, struct pmemu_error *err);

bool pmemu_record_has(const struct event_record *record, enum event_key key,
		      const char *part);

#endif
