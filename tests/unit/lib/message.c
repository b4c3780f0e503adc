// SPDX-License-Identifier: GPL-2.0
#include <netlink/genl/genl.h>

#include "tests/unit/unit.h"
#include "tools/lib/netlink/message.h"

static struct nl_msg *new_message(void)
{
	struct nl_msg *msg = nlmsg_alloc();

	ck_assert_ptr_nonnull(genlmsg_put(msg, 0, 0, GENL_MIN_ID, 0, 0,
					  PMEMU_CMD_START, PMEMU_GENL_VERSION));
	return msg;
}

TEST(longest_request_reads_back)
{
	static struct pmemu_target_info sent = {
		.tuning = { .device = { .read_latency_ns = 300,
					.write_latency_ns = 400,
					.flush_latency_ns = 94,
					.read_kbps = 6600000,
					.write_kbps = 2300000,
					.has_slow_node = true,
					.kernel_time = true,
					.optional = 0x1e,
					.share = "ranks",
					.name = "optane-100" },
			    .calibration = { 90000, 60000, 700,
					     .parallelism_pct = 250 },
			    .e_core_calibration = { 110000, 80000, 900 },
			    .epoch_max_ns = 10000,
			    .best_effort = true },
		.paused = true,
		.model = PMEMU_MODEL_STALLS,
		.hold = true,
	};
	struct nl_msg *msg = new_message();
	struct pmemu_target_info read;

	memset(sent.selector.cgroup, 'c', PMEMU_CGROUP_PATH_MAX);
	memset(sent.tuning.calibration_source, 's', PMEMU_LABEL_MAX);
	memset(sent.label, 'l', PMEMU_LABEL_MAX);
	ck_assert(pmemu_put_target(msg, &sent));
	pmemu_read_target(nlmsg_hdr(msg), &read);
	ck_assert_str_eq(read.selector.cgroup, sent.selector.cgroup);
	ck_assert_str_eq(read.label, sent.label);
	ck_assert_mem_eq(&read.tuning, &sent.tuning, sizeof(read.tuning));
	ck_assert_int_eq(read.model, sent.model);
	ck_assert(read.hold && read.paused && !read.no_inject);
	nlmsg_free(msg);
}

#define NAME(number, attr, ...) [number] = #attr,

static void assert_order(const char *const *names, size_t count,
			 const char *released)
{
	char text[1024] = "";

	for (size_t i = 0; i < count; i++)
		if (names[i])
			sprintf(strchr(text, '\0'), "%s ", names[i]);
	text[strlen(released)] = '\0';
	ck_assert_str_eq(text, released);
}

TEST(released_attributes_keep_their_numbers)
{
	const char *device[] = { PMEMU_DEVICE_FIELDS(NAME) };
	const char *accounts[] = { PMEMU_ACCOUNTS(NAME) };

	assert_order(device, ARRAY_SIZE(device),
		     "READ_LATENCY_NS WRITE_LATENCY_NS READ_KBPS WRITE_KBPS "
		     "FLUSH_LATENCY_NS SLOW_NODE KERNEL_TIME SHARE NAME ");
	assert_order(
		accounts, ARRAY_SIZE(accounts),
		"COMPUTED_NS PAID_NS CREDITED_NS OWED_NS DROPPED_NS EPOCHS "
		"LONGEST_EPOCH_NS INTERRUPTS USER_NS KERNEL_NS OVERHEAD_NS "
		"LOAD_STALL_NS STORE_STALL_NS WRITE_LATENCY_NS "
		"READ_BANDWIDTH_NS WRITE_BANDWIDTH_NS KERNEL_DELAY_NS "
		"READ_LINES WRITTEN_LINES FLUSHED_LINES DRAINS "
		"FLUSH_DELAY_NS FAR_DELAY_NS LUMP_NS SETTLEMENTS ");
}

TEST(selector_sends_one_attribute)
{
	const struct pmemu_selector both = { .id = 3, .pid = 12 };
	struct nl_msg *msg = new_message();
	struct pmemu_target_info read;

	ck_assert(pmemu_put_selector(msg, &both));
	pmemu_read_target(nlmsg_hdr(msg), &read);
	ck_assert_uint_eq(read.selector.id, 3);
	ck_assert_uint_eq(read.selector.pid, 0);
	nlmsg_free(msg);
}

TEST(accounts_have_64_bits_and_skip_the_unknown)
{
	struct nl_msg *msg = new_message();
	struct nlattr *nest = nla_nest_start(msg, PMEMU_THREAD_A_ACCOUNTS);
	struct pmemu_thread_info thread;

	nla_put_u64(msg, PMEMU_ACCOUNTS_A_MAX + 1, 1);
	nla_put_u64(msg, PMEMU_ACCOUNTS_A_PAID_NS, 1ULL << 40);
	nla_nest_end(msg, nest);
	pmemu_read_thread(nlmsg_hdr(msg), &thread);
	ck_assert_uint_eq(thread.accounts.paid_ns, 1ULL << 40);
	ck_assert_uint_eq(thread.accounts.computed_ns, 0);
	nlmsg_free(msg);
}

TEST_LOOP(refusal_ends_a_request_or_a_dump, 2)
{
	struct nl_msg *msg = nlmsg_alloc_simple(_i ? NLMSG_DONE : NLMSG_ERROR,
						0);
	struct nlmsgerr verdict = { .error = -EBUSY };
	struct pmemu_error err;

	nlmsg_append(msg, &verdict, _i ? sizeof(int) : sizeof(verdict),
		     NLMSG_ALIGNTO);
	nla_put_string(msg, NLMSGERR_ATTR_MSG, "taken");
	ck_assert_int_eq(pmemu_read_verdict(nlmsg_hdr(msg), &err), -1);
	ck_assert_int_eq(err.code, EBUSY);
	ck_assert_str_eq(err.message, "taken");
	nlmsg_free(msg);
}
