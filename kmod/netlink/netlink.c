// SPDX-License-Identifier: GPL-2.0
/* The commands of include/uapi/pmemu_netlink.h, and who may give them. */
#include <linux/module.h>
#include <net/genetlink.h>

#include "kmod/delay/epoch.h"
#include "kmod/delay/meter.h"
#include "kmod/netlink/description.h"
#include "kmod/netlink/dump.h"
#include "kmod/netlink/netlink.h"
#include "kmod/netlink/parse.h"
#include "kmod/netlink/reply.h"
#include "kmod/netlink/setup.h"
#include "kmod/target/control.h"
#include "kmod/target/members.h"
#include "kmod/task/process.h"

static struct genl_family family;

/* Carries a command out under pmemu_mutex, and fills in @reply if it has one. */
typedef int command_fn(struct pmemu_request *request, struct sk_buff *reply);

static int refuse_outsider(struct pmemu_request *request)
{
	if (!uid_valid(request->caller.uid))
		return pmemu_refuse(&request->why, PMEMU_REASON_USER_NAMESPACE);
	if (gid_valid(pmemu_settings.group))
		return pmemu_refuse(&request->why, PMEMU_REASON_NOT_IN_GROUP);
	return pmemu_refuse(&request->why, PMEMU_REASON_NOT_ADMIN);
}

static bool may_change(const struct pmemu_caller *caller)
{
	return caller->admin || caller->member;
}

/* Settling interrupts every CPU, which is not for just anyone to ask. */
static void settle_for(const struct pmemu_caller *caller)
{
	if (may_change(caller))
		pmemu_control_settle();
}

static int get_machine(struct pmemu_request *request, struct sk_buff *reply)
{
	settle_for(&request->caller);
	return pmemu_reply_machine(reply, &request->caller);
}

static int set_machine(struct pmemu_request *request, struct sk_buff *reply)
{
	struct nlattr *const *attrs = request->attrs;
	struct pmemu_settings next = pmemu_settings;
	struct pmemu_refusal *why = &request->why;
	struct pmemu_cpu_description *cpu = NULL;
	int err;

	if (!request->caller.admin)
		return pmemu_refuse(why, PMEMU_REASON_SETTINGS_NEED_ADMIN);
	err = pmemu_parse_settings(request, &next);
	if (!err && attrs[PMEMU_MACHINE_A_CPU]) {
		cpu = kzalloc(sizeof(*cpu), GFP_KERNEL);
		err = cpu ? pmemu_description_read(request, cpu) :
			    pmemu_refuse(why, PMEMU_REASON_NO_MEMORY);
	}
	if (!err && attrs[PMEMU_MACHINE_A_LOAN])
		err = pmemu_settings_lend(next.backend, cpu, why);
	else if (!err)
		err = pmemu_settings_change(
			&next, attrs[PMEMU_MACHINE_A_BACKEND], cpu, why);
	kfree(cpu);
	return err;
}

static int start(struct pmemu_request *request, struct sk_buff *reply)
{
	struct pmemu_target *target;
	struct pmemu_setup *setup;
	int err;

	if (!may_change(&request->caller))
		return refuse_outsider(request);
	setup = pmemu_setup_read(request, NULL);
	if (IS_ERR(setup))
		return PTR_ERR(setup);
	target = pmemu_parse_new_target(request);
	if (IS_ERR(target)) {
		kfree(setup);
		return PTR_ERR(target);
	}

	err = pmemu_control_start(target, setup, &request->why);
	if (err) {
		pmemu_target_free(target);
		return err;
	}
	return pmemu_reply_target(reply, target);
}

static struct pmemu_target *select_to_change(struct pmemu_request *request)
{
	if (!may_change(&request->caller))
		return ERR_PTR(refuse_outsider(request));
	pmemu_control_settle();
	return pmemu_parse_select(request);
}

static struct pmemu_target *select_running(struct pmemu_request *request)
{
	struct pmemu_target *target = select_to_change(request);

	if (IS_ERR(target) || pmemu_target_is_running(target))
		return target;
	return ERR_PTR(pmemu_refuse(&request->why, PMEMU_REASON_ENDED));
}

static int set(struct pmemu_request *request, struct sk_buff *reply)
{
	struct pmemu_target *target = select_running(request);
	struct pmemu_setup *setup;
	int err;

	if (IS_ERR(target))
		return PTR_ERR(target);
	setup = pmemu_setup_read(request, pmemu_target_setup(target));
	if (IS_ERR(setup))
		return PTR_ERR(setup);
	err = pmemu_control_change(target, setup, &request->why);
	return err ?: pmemu_reply_target(reply, target);
}

static int stop(struct pmemu_request *request, struct sk_buff *reply)
{
	struct pmemu_target *target = select_to_change(request);
	bool keep = nla_get_flag(request->attrs[PMEMU_TARGET_A_HOLD]);
	int err;

	if (IS_ERR(target))
		return PTR_ERR(target);
	if (!pmemu_target_is_final(target)) {
		keep |= pmemu_process_lives(target->holder);
		pmemu_control_stop(target);
	}
	err = pmemu_reply_target(reply, target);
	if (!keep)
		pmemu_control_forget(target);
	return err;
}

static int get_target(struct pmemu_request *request, struct sk_buff *reply)
{
	struct pmemu_target *target;

	settle_for(&request->caller);
	target = pmemu_parse_select(request);
	return IS_ERR(target) ? PTR_ERR(target) :
				pmemu_reply_target(reply, target);
}

static struct pmemu_target *own_to_change(struct pmemu_request *request)
{
	const struct pmemu_thread *self = pmemu_members_self();

	if (!self)
		return ERR_PTR(
			pmemu_refuse(&request->why, PMEMU_REASON_NOT_SLOWED));
	if (!may_change(&request->caller))
		return ERR_PTR(refuse_outsider(request));
	if (!pmemu_target_is_visible(pmemu_thread_target(self),
				     &request->caller))
		return ERR_PTR(pmemu_refuse(&request->why,
					    PMEMU_REASON_TARGET_NOT_OWN));
	return pmemu_thread_target(self);
}

static int set_paused(struct pmemu_request *request, bool paused,
		      struct sk_buff *reply)
{
	bool whole = pmemu_parse_nr_selectors(request);
	struct pmemu_target *target = whole ? select_running(request) :
					      own_to_change(request);

	if (IS_ERR(target))
		return PTR_ERR(target);
	pmemu_members_pause(target, whole ? NULL : task_tgid(current), paused);
	return pmemu_reply_target(reply, target);
}

static int pause(struct pmemu_request *request, struct sk_buff *reply)
{
	return set_paused(request, true, reply);
}

static int resume(struct pmemu_request *request, struct sk_buff *reply)
{
	return set_paused(request, false, reply);
}

static int get_self(struct pmemu_request *request, struct sk_buff *reply)
{
	const struct pmemu_thread *self = pmemu_members_self();

	return self ? pmemu_reply_self(reply, self) :
		      pmemu_refuse(&request->why, PMEMU_REASON_NOT_SLOWED);
}

static command_fn *const commands[] = {
	[PMEMU_CMD_GET_MACHINE] = get_machine,
	[PMEMU_CMD_SET_MACHINE] = set_machine,
	[PMEMU_CMD_START] = start,
	[PMEMU_CMD_SET] = set,
	[PMEMU_CMD_STOP] = stop,
	[PMEMU_CMD_GET_TARGET] = get_target,
	[PMEMU_CMD_PAUSE] = pause,
	[PMEMU_CMD_RESUME] = resume,
	[PMEMU_CMD_GET_SELF] = get_self,
};

static int run_command(const struct sk_buff *skb, command_fn *command,
		       struct pmemu_request *request, struct sk_buff *reply)
{
	int err;

	/* A target that asks for its own report gets it up to the moment. */
	pmemu_meter_close_epoch();
	mutex_lock(&pmemu_mutex);
	pmemu_settings_reclaim();
	request->caller = pmemu_caller_of(skb);
	err = command(request, reply);
	mutex_unlock(&pmemu_mutex);
	return err;
}

/*
 * This is inside the run that is being timed, so it must not wait for pmemu_mutex.
 * With interrupts off, the reaper waits for the thread that it finds.
 */
static int persist(struct pmemu_request *request, struct sk_buff *reply)
{
	struct pmemu_accounts flush;
	struct pmemu_thread *self;
	int err;

	err = pmemu_parse_flush(request, &flush);
	if (err)
		return err;

	local_irq_disable();
	self = pmemu_thread_find(current);
	if (self) {
		/* It pays as it enters the system call that reads the reply. */
		pmemu_epoch_book_flush(self, &flush, flush.flushed_lines);
		err = pmemu_reply_persist(reply, self);
	} else {
		err = pmemu_refuse(&request->why, PMEMU_REASON_NOT_SLOWED);
	}
	local_irq_enable();
	return err;
}

static int doit(struct sk_buff *skb, struct genl_info *info)
{
	struct pmemu_request request = PMEMU_REQUEST(info);
	u8 cmd = info->genlhdr->cmd;
	struct sk_buff *reply;
	void *header;
	int err;

	/* First, so that no change is made that could not then be reported. */
	reply = genlmsg_new(PMEMU_TARGET_MESSAGE_MAX, GFP_KERNEL);
	if (!reply)
		return pmemu_ack_refusal(info->extack, PMEMU_REASON_NO_MEMORY);
	header = genlmsg_put_reply(reply, info, &family, 0, cmd);

	if (!header)
		err = -EMSGSIZE;
	else if (cmd == PMEMU_CMD_PERSIST)
		err = persist(&request, reply);
	else
		err = run_command(skb, commands[cmd], &request, reply);

	if (err || cmd == PMEMU_CMD_SET_MACHINE) {
		nlmsg_free(reply);
		return pmemu_request_finish(&request, err);
	}
	genlmsg_end(reply, header);
	return genlmsg_reply(reply, info);
}

/**
 * struct dump - where a dump stands, kept in netlink_callback.ctx
 * @caller: who asked; the rest of a dump runs as whoever reads it
 * @next: the first index not yet sent
 */
struct dump {
	struct pmemu_caller caller;
	unsigned long next;
};

static struct dump *dump_of(struct netlink_callback *cb)
{
	BUILD_BUG_ON(sizeof(struct dump) > sizeof(cb->ctx));
	return (struct dump *)cb->ctx;
}

/* Refusals wait for the dump itself: here, Linux 6.1 leaves cb->extack NULL. */
static int begin_dump(struct netlink_callback *cb)
{
	struct dump *dump = dump_of(cb);

	cb->min_dump_alloc = PMEMU_SITE_MESSAGE_MAX;
	mutex_lock(&pmemu_mutex);
	*dump = (struct dump){ .caller = pmemu_caller_of(cb->skb) };
	settle_for(&dump->caller);
	mutex_unlock(&pmemu_mutex);
	return 0;
}

static int dump_targets(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct dump *dump = dump_of(cb);
	struct pmemu_target *target;
	unsigned long id;

	if (nlmsg_attrlen(cb->nlh, GENL_HDRLEN))
		return pmemu_ack_refusal(cb->extack,
					 PMEMU_REASON_DUMP_WITH_SELECTOR);

	mutex_lock(&pmemu_mutex);
	xa_for_each_start(&pmemu_targets, id, target, dump->next) {
		void *header;

		if (!pmemu_target_is_visible(target, &dump->caller))
			continue;
		header = pmemu_dump_begin(skb, cb, &family,
					  PMEMU_CMD_GET_TARGET);
		if (!header || !pmemu_dump_end(skb, header,
					       pmemu_reply_target(skb, target)))
			break;
		dump->next = id + 1;
	}
	mutex_unlock(&pmemu_mutex);
	return skb->len;
}

static void put_threads(struct sk_buff *skb, struct netlink_callback *cb,
			struct pmemu_target *target)
{
	struct dump *dump = dump_of(cb);
	struct pmemu_thread *thread;
	unsigned long index;

	xa_for_each_start(&target->threads, index, thread, dump->next) {
		void *header = pmemu_dump_begin(skb, cb, &family,
						PMEMU_CMD_GET_THREAD);

		if (!header || !pmemu_dump_end(skb, header,
					       pmemu_reply_thread(skb, thread)))
			break;
		dump->next = index + 1;
	}
}

static void put_sites(struct sk_buff *skb, struct netlink_callback *cb,
		      struct pmemu_target *target)
{
	struct pmemu_site_profile *profile = target->domain.profile;
	struct dump *dump = dump_of(cb);
	struct pmemu_site_total total;

	while (profile && pmemu_profile_find(profile, &dump->next, &total)) {
		void *header = pmemu_dump_begin(skb, cb, &family,
						PMEMU_CMD_GET_PROFILE);

		if (!header ||
		    !pmemu_dump_end(skb, header, pmemu_reply_site(skb, &total)))
			break;
		dump->next++;
	}
}

/* Of the one target that the request names. */
static int dump_parts(struct sk_buff *skb, struct netlink_callback *cb)
{
	const struct genlmsghdr *request = nlmsg_data(cb->nlh);
	const struct nlattr *id = nlmsg_find_attr(cb->nlh, GENL_HDRLEN,
						  PMEMU_TARGET_A_ID);
	const struct dump *dump = dump_of(cb);
	struct pmemu_target *target;
	int err = 0;

	if (!id)
		return pmemu_ack_refusal(cb->extack,
					 PMEMU_REASON_DUMP_WITHOUT_ID);

	mutex_lock(&pmemu_mutex);
	target = xa_load(&pmemu_targets, nla_get_u32(id));
	if (!target || !pmemu_target_is_visible(target, &dump->caller))
		err = pmemu_ack_refusal(cb->extack,
					pmemu_no_target_reason(&dump->caller));
	else if (request->cmd == PMEMU_CMD_GET_THREAD)
		put_threads(skb, cb, target);
	else
		put_sites(skb, cb, target);
	mutex_unlock(&pmemu_mutex);
	return err ? err : skb->len;
}

/* No GENL_ADMIN_PERM, which would mean CAP_NET_ADMIN: the commands check. */
static const struct genl_ops ops[] = {
	PMEMU_OP(PMEMU_CMD_GET_MACHINE, pmemu_empty_policy, .doit = doit),
	PMEMU_OP(PMEMU_CMD_SET_MACHINE, pmemu_machine_policy, .doit = doit),
	PMEMU_OP(PMEMU_CMD_START, pmemu_start_policy, .doit = doit),
	PMEMU_OP(PMEMU_CMD_SET, pmemu_set_policy, .doit = doit),
	PMEMU_OP(PMEMU_CMD_STOP, pmemu_stop_policy, .doit = doit),
	PMEMU_OP(PMEMU_CMD_GET_TARGET, pmemu_selector_policy, .doit = doit,
		 .start = begin_dump, .dumpit = dump_targets),
	PMEMU_OP(PMEMU_CMD_GET_THREAD, pmemu_id_policy, .start = begin_dump,
		 .dumpit = dump_parts),
	PMEMU_OP(PMEMU_CMD_PAUSE, pmemu_selector_policy, .doit = doit),
	PMEMU_OP(PMEMU_CMD_RESUME, pmemu_selector_policy, .doit = doit),
	PMEMU_OP(PMEMU_CMD_GET_SELF, pmemu_empty_policy, .doit = doit),
	PMEMU_OP(PMEMU_CMD_PERSIST, pmemu_persist_policy, .doit = doit),
	PMEMU_OP(PMEMU_CMD_GET_PROFILE, pmemu_id_policy, .start = begin_dump,
		 .dumpit = dump_parts),
};

static const struct genl_multicast_group groups[] = {
	{ .name = PMEMU_GENL_EVENTS },
};

static struct genl_family family __ro_after_init = {
	.name = PMEMU_GENL_NAME,
	.version = PMEMU_GENL_VERSION,
	.module = THIS_MODULE,
	.netnsok = true,
	/* Starting the engine takes too long to hold up every other family. */
	.parallel_ops = true,
	.ops = ops,
	.n_ops = ARRAY_SIZE(ops),
	.mcgrps = groups,
	.n_mcgrps = ARRAY_SIZE(groups),
};

static void notify_ended(u32 id)
{
	struct sk_buff *skb = genlmsg_new(nla_total_size(sizeof(id)),
					  GFP_KERNEL);
	void *header = skb ? genlmsg_put(skb, 0, 0, &family, 0,
					 PMEMU_CMD_ENDED) :
			     NULL;

	if (!header || nla_put_u32(skb, PMEMU_TARGET_A_ID, id)) {
		/* Listeners see an overrun, and know to read all targets again. */
		genl_set_err(&family, &init_net, 0, 0, -ENOBUFS);
		nlmsg_free(skb);
		return;
	}
	genlmsg_end(skb, header);
	genlmsg_multicast(&family, skb, 0, 0, GFP_KERNEL);
}

int __init pmemu_netlink_init(void)
{
	pmemu_control_init(notify_ended);
	return genl_register_family(&family);
}

void pmemu_netlink_exit(void)
{
	genl_unregister_family(&family);
}
