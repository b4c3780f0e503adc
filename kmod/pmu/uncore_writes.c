// SPDX-License-Identifier: GPL-2.0
#include <linux/topology.h>

#include "kmod/pmu/lock.h"
#include "kmod/pmu/uncore_writes.h"
#include "kmod/pmu/x86/uncore.h"

/* Changed under pmemu_mutex, and only while the write-back worker is stopped. */
static struct pmemu_uncore_user *user;

bool pmemu_uncore_writes_open(void)
{
	const struct pmemu_uncore *table = pmemu_uncore_table();
	struct pmemu_box_event event = {
		.unit = PMEMU_UNIT_CHA,
		/* Counter 0 is the only one for occupancy events. */
		.counters = PMEMU_BOX_ANY_COUNTER & ~BIT(0),
	};

	lockdep_assert_held(&pmemu_mutex);

	if (!table)
		return false;
	event.config = table->memory_writes.config;
	event.filter = table->memory_writes.filter;
	if (pmemu_uncore_complete(&event, NULL))
		return false;
	user = pmemu_uncore_open(&event, NULL);
	return !IS_ERR(user);
}

void pmemu_uncore_writes_close(void)
{
	lockdep_assert_held(&pmemu_mutex);
	pmemu_uncore_close(user);
}

bool pmemu_uncore_writes_are_by_home(void)
{
	const struct pmemu_uncore *table = pmemu_uncore_table();

	return table && table->traffic_is_by_home;
}

int pmemu_uncore_written_lines(unsigned int socket, u64 *lines)
{
	struct pmemu_socket_counts counts;
	unsigned int i;

	if (!pmemu_uncore_read(user, socket, &counts))
		return -ENODEV;
	if (counts.faults & PMEMU_COUNT_DISTURBED)
		return -EIO;

	*lines = 0;
	for (i = 0; i < counts.nr_boxes; i++)
		*lines += counts.count[i];
	return 0;
}
