// SPDX-License-Identifier: GPL-2.0
/*
 * bad-requests SEED BACKEND COUNT root|member|outsider
 *
 * Sends the lab's pmemu.ko requests of both families that are malformed, cut short
 * or out of range, and checks the machine's state after each.
 */
#include <grp.h>
#include <netlink/netlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/stress/requests.h"
#include "tools/lib/netlink/message.h"

#define OTHER_MEMBER_UID 60002
#define OUTSIDER_ID 60003
/* So many requests meet one state of the machine, and what they make of it. */
#define BATCH 100

static struct {
	uid_t uid;
	gid_t gid;
} sender;

static struct pmemu_transport sockets[NR_FAMILIES];
static struct subjects subjects;
static char *found_registers;
/* Root's requests can choose perf, which restores no register of a core. */
static bool backend_changed;
/* The targets that the requests have given two tiers, and the last of them. */
static unsigned int nr_tiered;
static u32 last_tiered_id;

/* The saved id stays root's, to come back by. */
static void act_as(uid_t uid, gid_t gid)
{
	MUST_SYS(setresuid(0, 0, 0));
	MUST_SYS(setresgid(gid, gid, 0));
	MUST_SYS(setresuid(uid, uid, 0));
}

static void describe_tier(FILE *out, const struct pmemu_device *device)
{
	if (device->read_latency_ns > PMEMU_LATENCY_MAX_NS ||
	    device->write_latency_ns > PMEMU_LATENCY_MAX_NS ||
	    device->read_kbps > PMEMU_BANDWIDTH_MAX_KBPS ||
	    device->write_kbps > PMEMU_BANDWIDTH_MAX_KBPS ||
	    device->slow_nodes >> nr_nodes())
		die("a device has a figure or a node out of range");
	if (*device->slow_path &&
	    (*device->slow_path != '/' || strstr(device->slow_path, "/../")))
		die("the slow path '%s' was accepted", device->slow_path);
	fprintf(out, " [%u %u %u %u %#llx '%s' %d '%s']",
		device->read_latency_ns, device->write_latency_ns,
		device->read_kbps, device->write_kbps,
		(unsigned long long)device->slow_nodes, device->slow_path,
		device->slow_pmalloc, device->second_tier);
}

static void check_tiers(const struct pmemu_target_info *target)
{
	const struct pmemu_device *first = &target->tuning.device;
	const struct pmemu_device *second = &target->tuning.second;

	if ((pmemu_device_is_sampled(first) || target->profile) &&
	    !target->is_sampled)
		die("target %u needs samples and takes none",
		    target->selector.id);
	if (!*first->second_tier)
		return;
	if (!pmemu_device_is_sampled(first) ||
	    !pmemu_device_is_sampled(second) ||
	    first->slow_nodes & second->slow_nodes || *second->second_tier)
		die("target %u has tiers that make no pair",
		    target->selector.id);
	if (target->selector.id > last_tiered_id) {
		last_tiered_id = target->selector.id;
		nr_tiered++;
	}
}

static void describe_target(FILE *out, const struct pmemu_target_info *target)
{
	const struct pmemu_calibration *figures = &target->tuning.calibration;

	expect_identity(&target->accounts);
	check_tiers(target);
	if (!figures->stall_per_miss_ps || !figures->dram_latency_ps ||
	    target->model >= PMEMU_NR_MODELS)
		die("target %u has a figure out of range", target->selector.id);
	fprintf(out, "%u: %d %d %d %u %u %u", target->selector.id,
		target->state, target->paused, target->profile,
		figures->dram_latency_ps, figures->stall_per_miss_ps,
		target->tuning.epoch_max_ns);
	describe_tier(out, &target->tuning.device);
	describe_tier(out, &target->tuning.second);
	fputc('\n', out);
}

/* All that a request could change, and the part that only root may. */
struct state {
	char *all, *roots;
};

static struct state take_state(void)
{
	struct pmemu_target_list list;
	struct pmemu_machine machine;
	struct state state;
	size_t size;
	FILE *out = open_memstream(&state.all, &size);

	MUST(pmemu_client_get_machine(client, &machine, &error));
	backend_changed |= machine.settings.backend != backend;
	MUST(pmemu_client_list_targets(client, &list, &error));
	fprintf(out, "%s %d %u %u %u\n", machine.cpu_name,
		machine.settings.backend, machine.settings.epoch_min_ns,
		machine.settings.epoch_max_ns, machine.settings.group);
	for (size_t i = 0; i < list.count; i++)
		if (list.items[i].by_admin)
			describe_target(out, &list.items[i]);
	fflush(out);
	state.roots = strdup(state.all);
	for (size_t i = 0; i < list.count; i++)
		if (!list.items[i].by_admin)
			describe_target(out, &list.items[i]);
	fclose(out);
	if (list.count)
		subjects.newest_id = list.items[list.count - 1].selector.id;
	free(list.items);
	return state;
}

static void free_state(struct state state)
{
	free(state.all);
	free(state.roots);
}

/* The answer is there by the time that send() returns. -1 for a refusal. */
static int exchange(struct request *request)
{
	const struct pmemu_transport *transport = &sockets[request->family];
	int fd = nl_socket_get_fd(transport->socket);
	static struct nlmsghdr buffer[4096];

	request->header.nlmsg_type = transport->family;
	MUST_SYS(send(fd, &request->header, request->size, 0));
	for (;;) {
		int size = recv(fd, buffer, sizeof(buffer), MSG_DONTWAIT);

		if (size < 0)
			die("no answer: %m");
		for (struct nlmsghdr *header = buffer; nlmsg_ok(header, size);
		     header = nlmsg_next(header, &size))
			if (header->nlmsg_type == NLMSG_ERROR ||
			    header->nlmsg_type == NLMSG_DONE)
				return pmemu_read_verdict(header, &error);
	}
}

/* Before pmemu sees them, the kernel refuses an unknown command or a short header. */
static bool needs_reason(const struct request *request)
{
	return error.code != EOPNOTSUPP &&
	       request->size >= NLMSG_HDRLEN + GENL_HDRLEN &&
	       !request->command.reserved &&
	       !(request->header.nlmsg_flags & 0xff00);
}

static void open_socket(enum family family)
{
	static const char *const names[] = { PMEMU_GENL_NAME,
					     PMEMU_COUNT_GENL_NAME };

	pmemu_transport_close(&sockets[family]);
	MUST(pmemu_transport_open_family(&sockets[family], names[family], 1,
					 &error));
}

/* Returns whether it was accepted. */
static bool try_request(struct state *before)
{
	static struct request request;
	struct state after;
	bool accepted;

	make_request(&request, &subjects);
	act_as(sender.uid, sender.gid);
	/* A socket has one session. */
	if (request.family == FAMILY_COUNT && below(2))
		open_socket(FAMILY_COUNT);
	accepted = !exchange(&request);
	act_as(0, 0);

	if (accepted && request.malformed)
		die("a malformed command %d of family %d was accepted",
		    request.command.cmd, request.family);
	if (!accepted && !*error.message && needs_reason(&request))
		die("command %d of family %d got %s and no reason",
		    request.command.cmd, request.family,
		    strerrorname_np(error.code));

	after = take_state();
	if (((!accepted || sender.uid == OUTSIDER_ID) &&
	     strcmp(before->all, after.all)) ||
	    (sender.uid && strcmp(before->roots, after.roots)))
		die("command %d, %s, changed\n%sto\n%s", request.command.cmd,
		    accepted ? "by a plain user" : "though refused",
		    before->all, after.all);
	free_state(*before);
	*before = after;
	return accepted;
}

static pid_t start_sleeper(bool members)
{
	pid_t pid = fork_child();
	int status;

	if (!pid) {
		if (members)
			become_member();
		for (;;)
			raise(SIGSTOP);
	}
	MUST_SYS(waitpid(pid, &status, WUNTRACED));
	return pid;
}

static void reset_machine(void)
{
	pmemu_transport_close(&sockets[FAMILY_COUNT]);
	sockets[FAMILY_COUNT].socket = NULL;
	stop_everything();
	configure();
	if (backend_changed)
		keep_to_uncore(found_registers);
	expect_registers(found_registers);
	free(found_registers);
	found_registers = registers();
	backend_changed = false;
}

/* Every other batch has a target of root's, on this process, which it never delays. */
static void begin_batch(void)
{
	struct pmemu_target_info own = target_for(getpid(), 300);

	reset_machine();
	own.no_inject = true;
	own.profile = backend == PMEMU_BACKEND_PERF && below(2);
	if (below(2))
		MUST(pmemu_client_start(client, &own, &own, &error));
	act_as(sender.uid, sender.gid);
	open_socket(FAMILY_TARGETS);
	open_socket(FAMILY_COUNT);
	act_as(0, 0);
}

static u32 start_profile(uid_t uid, gid_t gid, pid_t pid)
{
	struct pmemu_target_info target = target_for(pid, 300);

	target.profile = true;
	target.tuning.device.kernel_time = false;
	act_as(uid, gid);
	connect_client();
	MUST(pmemu_client_start(client, &target, &target, &error));
	return target.selector.id;
}

/* Another's target must look like one that is not there. */
static void expect_profile(u32 id, uid_t uid, gid_t gid, bool is_readable)
{
	struct pmemu_site_list sites;

	act_as(uid, gid);
	connect_client();
	if (!pmemu_client_list_sites(client, id, &sites, &error)) {
		if (!is_readable)
			die("user %u has read the profile of target %u", uid,
			    id);
	} else if (is_readable || error.code != ENOENT) {
		die("user %u, profile of target %u: %s", uid, id,
		    error.message);
	}
	pmemu_site_list_free(&sites);
}

static void check_profiles_are_private(void)
{
	u32 roots = start_profile(0, 0, subjects.pids[0]);
	u32 members = start_profile(MEMBER_UID, MEMBERS_GID, subjects.pids[1]);

	expect_profile(roots, MEMBER_UID, MEMBERS_GID, false);
	expect_profile(roots, OUTSIDER_ID, OUTSIDER_ID, false);
	expect_profile(members, OTHER_MEMBER_UID, MEMBERS_GID, false);
	expect_profile(members, OUTSIDER_ID, OUTSIDER_ID, false);
	expect_profile(members, MEMBER_UID, MEMBERS_GID, true);
	expect_profile(members, 0, 0, true);
	expect_profile(roots, 0, 0, true);
}

static void parse_sender(const char *name)
{
	if (!strcmp(name, "member")) {
		sender.uid = MEMBER_UID;
		sender.gid = MEMBERS_GID;
	} else if (!strcmp(name, "outsider")) {
		sender.uid = sender.gid = OUTSIDER_ID;
	} else if (strcmp(name, "root")) {
		die("the sender is root, member or outsider, not '%s'", name);
	}
}

/* The subjects are no children of this process, or its target would take them. */
static void start_subjects(void)
{
	pid_t pid;

	for (int i = 0; i < NR_SUBJECTS; i++)
		subjects.pids[i] = start_sleeper(i);
	pid = fork_child();
	if (pid) {
		int status = reap(pid);

		for (int i = 0; i < NR_SUBJECTS; i++)
			kill_and_reap(subjects.pids[i]);
		exit(status != 0);
	}
}

int main(int argc, char **argv)
{
	unsigned int count, accepted = 0;
	struct state state = {};

	if (argc != 5)
		die("usage: bad-requests SEED BACKEND COUNT root|member|outsider");
	parse_backend(argv[2]);
	count = parse_number(argv[3]);
	parse_sender(argv[4]);
	MUST_SYS(setgroups(0, NULL));
	start_subjects();
	configure();
	found_registers = registers();
	if (backend == PMEMU_BACKEND_PERF && sender.uid == MEMBER_UID)
		check_profiles_are_private();

	for (unsigned int i = 0; i < count; i++) {
		set_context("request %u", i);
		seed_choices(parse_number(argv[1]), sender.uid % 256, i);
		if (i % BATCH == 0) {
			begin_batch();
			free_state(state);
			state = take_state();
		}
		accepted += try_request(&state);
	}
	reset_machine();
	printf("%u accepted, %u refused, %u targets of two tiers\n", accepted,
	       count - accepted, nr_tiered);
	free_state(state);
	free(found_registers);
	return 0;
}
