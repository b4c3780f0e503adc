// SPDX-License-Identifier: GPL-2.0
/*
 * Shares the boxes among users. An event keeps its counter while it has a user. A
 * socket's registers are restored before its last CPU goes offline, as nothing
 * could reach them afterwards, and programmed again when one returns.
 */
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/topology.h>
#include <linux/workqueue.h>

#include "arch/assign.h"
#include "kmod/pmu/x86/pmu.h"
#include "kmod/pmu/x86/uncore.h"
#include "kmod/pmu/x86/uncore_socket.h"

/* A counter takes over four minutes to wrap. */
#define WATCH_PERIOD HZ

/* Where a socket stood when a user came. */
struct baseline {
	unsigned int nr_returns;
	u64 total[PMEMU_COUNT_MAX_BOXES];
};

struct pmemu_uncore_user {
	struct pmemu_box_slot *slot;
	struct baseline baseline[];
};

static const struct pmemu_uncore *table __ro_after_init;
static int hotplug_state __ro_after_init;

/*
 * Guards what follows, every user and the boxes' registers, also while another CPU
 * makes a call for its holder. It nests inside cpus_read_lock(), and that inside
 * pmemu_mutex, except in the works that read the boxes. The hotplug callbacks have
 * the hotplug lock to themselves, and so do without it.
 */
static DEFINE_MUTEX(uncore_mutex);
static struct pmemu_box_slot slots[PMEMU_NR_UNCORE_UNITS * PMEMU_BOX_COUNTERS];
static unsigned int nr_users;
/* By logical package id. They exist only while there is a user. */
static struct pmemu_socket *sockets;
static unsigned int nr_sockets;

static void lock(void)
{
	cpus_read_lock();
	mutex_lock(&uncore_mutex);
}

static void unlock(void)
{
	mutex_unlock(&uncore_mutex);
	cpus_read_unlock();
}

/* NULL while there is no user, and for a CPU that has never been online. */
static struct pmemu_socket *socket_of(unsigned int cpu)
{
	unsigned int package = topology_logical_package_id(cpu);
	struct pmemu_socket *socket;

	if (package >= nr_sockets)
		return NULL;
	socket = &sockets[package];
	if (!socket->table) {
		socket->table = table;
		socket->id = topology_physical_package_id(cpu);
		socket->cpu = -1;
	}
	return socket;
}

static void for_all_slots(struct pmemu_socket *socket,
			  void (*call)(struct pmemu_socket *socket,
				       const struct pmemu_box_slot *slot))
{
	const struct pmemu_box_slot *slot;

	for (slot = slots; slot < slots + ARRAY_SIZE(slots); slot++)
		if (slot->nr_users)
			call(socket, slot);
}

static void restart(struct pmemu_socket *socket,
		    const struct pmemu_box_slot *slot)
{
	if (pmemu_socket_start(socket, slot))
		pmemu_socket_unit(socket, slot)->disturbed |= BIT(slot->index);
}

static int on_cpu_online(unsigned int cpu)
{
	struct pmemu_socket *socket = socket_of(cpu);

	if (!socket || socket->cpu >= 0)
		return 0;
	socket->cpu = cpu;
	socket->nr_returns++;
	for_all_slots(socket, restart);
	return 0;
}

static int on_cpu_offline(unsigned int cpu)
{
	unsigned int other = cpumask_any_but(topology_core_cpumask(cpu), cpu);
	struct pmemu_socket *socket = socket_of(cpu);

	if (!socket)
		return 0;
	if (other < nr_cpu_ids) {
		socket->cpu = other;
		return 0;
	}
	for_all_slots(socket, pmemu_socket_read);
	for_all_slots(socket, pmemu_socket_stop);
	socket->cpu = -1;
	return 0;
}

static void watch(struct work_struct *work)
{
	struct pmemu_socket *socket;

	lock();
	for (socket = sockets; socket < sockets + nr_sockets; socket++)
		for_all_slots(socket, pmemu_socket_read);
	if (nr_users)
		queue_delayed_work(system_dfl_wq, to_delayed_work(work),
				   WATCH_PERIOD);
	unlock();
}

static DECLARE_DELAYED_WORK(watching, watch);

static int get_sockets(void)
{
	unsigned int cpu;

	if (!nr_users) {
		sockets = kvcalloc(topology_max_packages(), sizeof(*sockets),
				   GFP_KERNEL);
		if (!sockets)
			return -ENOMEM;
		nr_sockets = topology_max_packages();
		for_each_online_cpu(cpu)
			if (socket_of(cpu))
				socket_of(cpu)->cpu = cpu;
		/* Sockets that are offline are listed too, as not counted. */
		for_each_present_cpu(cpu)
			socket_of(cpu);
		queue_delayed_work(system_dfl_wq, &watching, WATCH_PERIOD);
	}
	nr_users++;
	return 0;
}

static void put_sockets(void)
{
	if (--nr_users)
		return;
	kvfree(sockets);
	sockets = NULL;
	nr_sockets = 0;
}

/* Returns the slot that counts @event already, or a free one that can. */
static struct pmemu_box_slot *choose_slot(const struct pmemu_box_event *event,
					  struct pmemu_refusal *why)
{
	struct pmemu_box_slot *own =
		&slots[(event->unit - PMEMU_UNIT_CHA) * PMEMU_BOX_COUNTERS];
	u8 allowed = event->counters, index;
	unsigned int i;

	for (i = 0; i < PMEMU_BOX_COUNTERS; i++) {
		const struct pmemu_box_event *other = &own[i].event;

		if (!own[i].nr_users)
			continue;
		if (other->config == event->config &&
		    other->filter == event->filter)
			return &own[i];
		if (pmemu_box_events_conflict(other, event))
			return ERR_PTR(pmemu_refuse(
				why, PMEMU_REASON_BOX_FILTER_TAKEN));
		allowed &= ~BIT(i);
	}
	if (!pmemu_assign_counters(&allowed, 1, &index))
		return ERR_PTR(
			pmemu_refuse(why, PMEMU_REASON_BOX_COUNTERS_TAKEN));
	own[index] = (struct pmemu_box_slot){ .event = *event, .index = index };
	return &own[index];
}

static void stop_slot(const struct pmemu_box_slot *slot)
{
	struct pmemu_socket *socket;

	for (socket = sockets; socket < sockets + nr_sockets; socket++) {
		pmemu_socket_stop(socket, slot);
		pmemu_socket_unit(socket, slot)->disturbed &= ~BIT(slot->index);
	}
}

static int refuse_for_boxes(int err, struct pmemu_refusal *why)
{
	if (err == -EBUSY)
		return pmemu_refuse(why, PMEMU_REASON_BOXES_IN_USE);
	return pmemu_refuse(why, PMEMU_REASON_BOXES_FAULT);
}

static int get_slot(struct pmemu_box_slot *slot, struct pmemu_refusal *why)
{
	struct pmemu_socket *socket;
	int err = 0;

	for (socket = sockets; socket < sockets + nr_sockets; socket++) {
		if (!slot->nr_users)
			err = pmemu_socket_start(socket, slot);
		else
			pmemu_socket_read(socket, slot);
		if (pmemu_socket_unit(socket, slot)->disturbed &
		    BIT(slot->index))
			err = -EBUSY;
		if (err)
			break;
	}
	if (err) {
		if (!slot->nr_users)
			stop_slot(slot);
		return refuse_for_boxes(err, why);
	}
	slot->nr_users++;
	return 0;
}

static struct pmemu_uncore_user *new_user(const struct pmemu_box_event *event,
					  struct pmemu_refusal *why)
{
	struct pmemu_box_slot *slot = choose_slot(event, why);
	struct pmemu_uncore_user *user;
	unsigned int i, box;
	int err;

	if (IS_ERR(slot))
		return ERR_CAST(slot);
	user = kvzalloc(struct_size(user, baseline, nr_sockets), GFP_KERNEL);
	if (!user)
		return ERR_PTR(pmemu_refuse(why, PMEMU_REASON_NO_MEMORY));
	err = get_slot(slot, why);
	if (err) {
		kvfree(user);
		return ERR_PTR(err);
	}

	user->slot = slot;
	for (i = 0; i < nr_sockets; i++) {
		const struct pmemu_socket_unit *unit =
			pmemu_socket_unit(&sockets[i], slot);

		user->baseline[i].nr_returns = sockets[i].nr_returns;
		for (box = 0; box < unit->nr_boxes; box++)
			user->baseline[i].total[box] =
				unit->boxes[box].counter[slot->index].total;
	}
	return user;
}

int pmemu_uncore_complete(struct pmemu_box_event *event,
			  struct pmemu_refusal *why)
{
	enum pmemu_reason flaw;

	if (!table || !table->kinds[event->unit])
		return pmemu_refuse(why, PMEMU_REASON_UNKNOWN_UNCORE);
	flaw = pmemu_box_event_complete(table->kinds[event->unit], event);
	return flaw ? pmemu_refuse(why, flaw) : 0;
}

struct pmemu_uncore_user *pmemu_uncore_open(const struct pmemu_box_event *event,
					    struct pmemu_refusal *why)
{
	struct pmemu_uncore_user *user;

	lock();
	if (get_sockets()) {
		user = ERR_PTR(pmemu_refuse(why, PMEMU_REASON_NO_MEMORY));
	} else {
		user = new_user(event, why);
		if (IS_ERR(user))
			put_sockets();
	}
	unlock();
	return user;
}

void pmemu_uncore_close(struct pmemu_uncore_user *user)
{
	lock();
	if (!--user->slot->nr_users)
		stop_slot(user->slot);
	put_sockets();
	unlock();
	kvfree(user);
}

static void read_socket(const struct pmemu_box_slot *slot,
			struct pmemu_socket *socket,
			const struct baseline *baseline,
			struct pmemu_socket_counts *counts)
{
	const struct pmemu_socket_unit *unit = pmemu_socket_unit(socket, slot);
	unsigned int i;

	pmemu_socket_read(socket, slot);
	counts->id = socket->id;
	counts->faults = unit->disturbed & BIT(slot->index) ?
				 PMEMU_COUNT_DISTURBED :
				 0;
	if (socket->cpu < 0 || socket->nr_returns != baseline->nr_returns)
		counts->faults |= PMEMU_COUNT_OFFLINE;

	counts->nr_boxes = unit->nr_boxes;
	for (i = 0; i < unit->nr_boxes; i++) {
		counts->number[i] = unit->boxes[i].number;
		counts->count[i] = unit->boxes[i].counter[slot->index].total -
				   baseline->total[i];
	}
}

bool pmemu_uncore_read(const struct pmemu_uncore_user *user,
		       unsigned int package, struct pmemu_socket_counts *counts)
{
	bool exists;

	lock();
	exists = package < nr_sockets && sockets[package].table;
	if (exists)
		read_socket(user->slot, &sockets[package],
			    &user->baseline[package], counts);
	unlock();
	return exists;
}

const struct pmemu_uncore *pmemu_uncore_table(void)
{
	return table;
}

/* As on Cascade Lake-AP. Each die has its own boxes, at the same addresses. */
static bool __init has_several_dies(void)
{
	unsigned int cpu;
	bool several;

	cpus_read_lock();
	cpu = cpumask_first(cpu_online_mask);
	several = !cpumask_equal(topology_die_cpumask(cpu),
				 topology_core_cpumask(cpu));
	cpus_read_unlock();
	return several;
}

int __init pmemu_uncore_init(void)
{
	if (!has_several_dies())
		table = pmemu_uncore_find(&pmemu_pmu.id);
	hotplug_state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN,
						  "pmemu/uncore:online",
						  on_cpu_online,
						  on_cpu_offline);
	return min(hotplug_state, 0);
}

void pmemu_uncore_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
	cancel_delayed_work_sync(&watching);
}
