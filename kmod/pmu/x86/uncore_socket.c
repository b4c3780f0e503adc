// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>
#include <linux/smp.h>
#include <linux/topology.h>

#include "kmod/pmu/x86/regs.h"
#include "kmod/pmu/x86/uncore_socket.h"

#define CPUID_TOPOLOGY 0xb

/* No event adds over 255 in a cycle, and no box runs at 4 GHz. */
#define MOST_PER_NS 1024

/* Each takes three MSR reads, and a socket can have over a hundred. */
#define BOXES_PER_INTERRUPT 16

/* A call for the socket's CPU. One that reads begins at @first_box. */
struct box_work {
	struct pmemu_socket *socket;
	struct pmemu_socket_unit *unit;
	const struct pmemu_box_slot *slot;
	unsigned int first_box;
	int err;
};

static unsigned int cores_per_package(void)
{
	struct pmemu_cpuid core, package;

	pmemu_regs_cpuid(CPUID_TOPOLOGY, 0, &core);
	pmemu_regs_cpuid(CPUID_TOPOLOGY, 1, &package);
	return (u16)core.ebx ? (u16)package.ebx / (u16)core.ebx : 0;
}

/* Returns 0 where the socket does not say, as some Emerald Rapids parts do not. */
static int stated_nr_boxes(const struct pmemu_uncore *table,
			   enum pmemu_unit unit)
{
	unsigned int limit = pmemu_box_limit(table->kinds[unit]);
	u64 value;

	if (unit != PMEMU_UNIT_CHA)
		return 0;
	if (!table->nr_chas_msr)
		return min(cores_per_package(), limit);
	if (pmemu_regs_read(table->nr_chas_msr, &value))
		return -EIO;
	value &= table->nr_chas_mask;
	return value > limit ? -EIO : (int)value;
}

static int find_boxes(const struct box_work *work)
{
	const struct pmemu_uncore *table = work->socket->table;
	const struct pmemu_box_kind *kind =
		table->kinds[work->slot->event.unit];
	int stated = stated_nr_boxes(table, work->slot->event.unit);
	struct pmemu_socket_unit *unit = work->unit;
	unsigned int i, end;

	if (stated < 0)
		return stated;
	end = stated ? stated : pmemu_box_limit(kind);
	for (i = 0; i < end; i++) {
		struct pmemu_box *box = &unit->boxes[unit->nr_boxes];

		box->kind = kind;
		box->number = i;
		box->msr = pmemu_box_msr(kind, i);
		if (stated || pmemu_box_exists(box))
			unit->nr_boxes++;
	}
	return unit->nr_boxes ? 0 : -EIO;
}

static bool is_in_use(const struct pmemu_socket *socket)
{
	unsigned int i;

	for (i = 0; i < PMEMU_NR_UNCORE_UNITS; i++)
		if (socket->units[i].started)
			return true;
	return false;
}

/* The bits may be write-only, so this writes whatever it reads. */
static int thaw(struct pmemu_socket *socket)
{
	const struct pmemu_uncore *table = socket->table;

	if (!table->global_msr)
		return 0;
	if (pmemu_regs_read(table->global_msr, &socket->found_global))
		return -EIO;
	return pmemu_regs_write(table->global_msr,
				(socket->found_global & ~table->global_freeze) |
					table->global_unfreeze);
}

static bool is_frozen(const struct pmemu_uncore *table)
{
	u64 value;

	return table->global_msr &&
	       (pmemu_regs_read(table->global_msr, &value) ||
		value & table->global_freeze);
}

static void stop_here(void *data)
{
	const struct box_work *work = data;
	const struct pmemu_box_slot *slot = work->slot;
	struct pmemu_socket_unit *unit = work->unit;
	struct pmemu_socket *socket = work->socket;
	unsigned int i;

	for (i = 0; i < unit->nr_boxes; i++)
		pmemu_box_stop(&unit->boxes[i], slot->index, &slot->event);
	if (!(unit->started & BIT(slot->index)))
		return;
	unit->started &= ~BIT(slot->index);
	if (!is_in_use(socket) && socket->table->global_msr)
		pmemu_regs_restore(socket->table->global_msr,
				   socket->found_global);
}

static void start_here(void *data)
{
	struct box_work *work = data;
	const struct pmemu_box_slot *slot = work->slot;
	struct pmemu_socket_unit *unit = work->unit;
	int err = unit->nr_boxes ? 0 : find_boxes(work);
	unsigned int i;

	unit->read_at_ns[slot->index] = ktime_get_ns();
	for (i = 0; !err && i < unit->nr_boxes; i++)
		err = pmemu_box_start(&unit->boxes[i], slot->index,
				      &slot->event);
	if (!err && !is_in_use(work->socket))
		err = thaw(work->socket);

	if (err)
		stop_here(work);
	else
		unit->started |= BIT(slot->index);
	work->err = err;
}

static void read_here(void *data)
{
	const struct box_work *work = data;
	const struct pmemu_box_slot *slot = work->slot;
	struct pmemu_socket_unit *unit = work->unit;
	u64 *read_at_ns = &unit->read_at_ns[slot->index];
	bool intact = !is_frozen(work->socket->table);
	u64 now_ns = ktime_get_ns();
	/* A counter that someone has reset seems to have counted far more. */
	u64 most = (now_ns - *read_at_ns + NSEC_PER_SEC / 10) * MOST_PER_NS;
	unsigned int end = work->first_box + BOXES_PER_INTERRUPT;
	unsigned int i;

	if (end >= unit->nr_boxes)
		*read_at_ns = now_ns;
	for (i = work->first_box; i < end && i < unit->nr_boxes; i++)
		intact &= pmemu_box_read(&unit->boxes[i], slot->index,
					 &slot->event, most);
	if (!intact)
		unit->disturbed |= BIT(slot->index);
}

static int run(struct pmemu_socket *socket, const struct pmemu_box_slot *slot,
	       unsigned int first_box, smp_call_func_t call)
{
	struct box_work work = { socket, pmemu_socket_unit(socket, slot), slot,
				 first_box };

	if (!socket->table || socket->cpu < 0)
		return 0;
	smp_call_function_any(topology_core_cpumask(socket->cpu), call, &work,
			      true);
	return work.err;
}

int pmemu_socket_start(struct pmemu_socket *socket,
		       const struct pmemu_box_slot *slot)
{
	return run(socket, slot, 0, start_here);
}

void pmemu_socket_read(struct pmemu_socket *socket,
		       const struct pmemu_box_slot *slot)
{
	unsigned int box;

	for (box = 0; box < pmemu_socket_unit(socket, slot)->nr_boxes;
	     box += BOXES_PER_INTERRUPT)
		run(socket, slot, box, read_here);
}

void pmemu_socket_stop(struct pmemu_socket *socket,
		       const struct pmemu_box_slot *slot)
{
	run(socket, slot, 0, stop_here);
}
