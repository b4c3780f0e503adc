// SPDX-License-Identifier: GPL-2.0
#include "tests/unit/unit.h"
#include "tools/lib/netlink/count.h"

TEST(a_difference_pairs_up_sockets_and_threads_that_came_in_between)
{
	struct pmemu_socket_reading old_sockets[] = {
		{ .event = 0, .socket = 1, .nr_boxes = 2, .counts = { 1, 2 } },
		{ .event = 1, .socket = 1, .nr_boxes = 1, .counts = { 3 } },
	};
	struct pmemu_socket_reading new_sockets[] = {
		{ .event = 0, .socket = 0, .nr_boxes = 1, .counts = { 10 } },
		{ .event = 0,
		  .socket = 1,
		  .nr_boxes = 2,
		  .counts = { 20, 30 } },
		{ .event = 1, .socket = 0, .nr_boxes = 1, .counts = { 40 } },
		{ .event = 1, .socket = 1, .nr_boxes = 1, .counts = { 50 } },
	};
	struct pmemu_thread_reading old_threads[] = {
		{ .index = 1, .core = { .counts = { 4 }, .run_ns = { 5 } } },
	};
	struct pmemu_thread_reading new_threads[] = {
		{ .index = 0, .core.counts = { 60 } },
		{ .index = 1, .core = { .counts = { 70 }, .run_ns = { 80 } } },
		{ .index = 2, .core.counts = { 90 } },
	};
	const struct pmemu_count_reading before = {
		100, 0, { .counts = { 4 } }, old_sockets, 2, old_threads, 1,
	};
	const struct pmemu_count_reading after = {
		250, 0, { .counts = { 220 } }, new_sockets, 4, new_threads, 3,
	};
	struct pmemu_count_reading counted;

	ck_assert(pmemu_count_subtract(&after, &before, &counted));
	ck_assert_uint_eq(counted.elapsed_ns, 150);
	ck_assert_uint_eq(counted.core.counts[0], 216);
	ck_assert_uint_eq(counted.sockets[0].counts[0], 10);
	ck_assert_uint_eq(counted.sockets[1].counts[1], 28);
	ck_assert_uint_eq(counted.sockets[2].counts[0], 40);
	ck_assert_uint_eq(counted.sockets[3].counts[0], 47);
	ck_assert_uint_eq(counted.threads[0].core.counts[0], 60);
	ck_assert_uint_eq(counted.threads[1].core.counts[0], 66);
	ck_assert_uint_eq(counted.threads[1].core.run_ns[0], 75);
	ck_assert_uint_eq(counted.threads[2].core.counts[0], 90);
	ck_assert_uint_eq(new_sockets[1].counts[1], 30);
	pmemu_count_reading_free(&counted);
}
