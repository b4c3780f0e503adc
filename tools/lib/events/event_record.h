/* SPDX-License-Identifier: GPL-2.0 */
/* One object of an event file's array, and the encoding that it gives. */
#ifndef PMEMU_EVENT_RECORD_H
#define PMEMU_EVENT_RECORD_H

#include "tools/lib/events/entries.h"

/* The keys that mean something here. Others are only shown. */
/* clang-format off */
#define PMEMU_RECORD_KEYS(KEY) \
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

enum pmemu_record_key {
#define KEY(name) KEY_##name,
	PMEMU_RECORD_KEYS(KEY)
#undef KEY
	NR_RECORD_KEYS
};

struct pmemu_record {
	/* Trimmed. NULL for what is absent, empty, "null", "na" or "tbd". */
	const char *values[NR_RECORD_KEYS];
};

/* The values live as long as both the object and the list. */
int pmemu_record_read(struct pmemu_record *record, json_t *object,
		      struct pmemu_entry_list *list, struct pmemu_error *err);

int pmemu_record_flag(const struct pmemu_record *record,
		      enum pmemu_record_key key, bool *flag,
		      struct pmemu_error *err);

/* Fills in an event that has its unit: all but the filters. */
int pmemu_record_encode(const struct pmemu_record *record,
			struct pmemu_hw_event *event, struct pmemu_error *err);

/* Fails for a filter that is not understood, in a record that may be sound. */
int pmemu_record_filter(const struct pmemu_record *record,
			struct pmemu_hw_event *event, struct pmemu_error *err);

#endif
