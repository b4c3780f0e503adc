// SPDX-License-Identifier: GPL-2.0
/* The commands of include/uapi/pmemu_count.h, and the life of sessions. */
#include <linux/module.h>
#include <linux/workqueue.h>
#include <net/genetlink.h>
#include <net/sock.h>

#include "kmod/netlink/attr.h"
#include "kmod/netlink/count.h"
#include "kmod/netlink/count_message.h"
#include "kmod/netlink/dump.h"
#include "kmod/pmu/lock.h"
#include "kmod/target/settings.h"

/* The narrowest core counters take minutes to wrap. */
#define WATCH_PERIOD HZ

static struct genl_family family;

/* Changed under both pmemu_mutex and this lock, which has none inside it. */
static LIST_HEAD(sessions);
static DEFINE_SPINLOCK(sessions_lock);
/* Guarded by pmemu_mutex. */
static u32 last_id;

static void watch(struct work_struct *work)
{
	struct pmemu_session *session;

	mutex_lock(&pmemu_mutex);
	list_for_each_entry(session, &sessions, link)
		pmemu_session_update(session);
	if (!list_empty(&sessions))
		queue_delayed_work(system_dfl_wq, to_delayed_work(work),
				   WATCH_PERIOD);
	mutex_unlock(&pmemu_mutex);
}

static DECLARE_DELAYED_WORK(watching, watch);

/* By the socket itself: its port id can pass to another before the session ends. */
static struct pmemu_session *session_of(const struct sk_buff *request)
{
	struct pmemu_session *session;

	list_for_each_entry(session, &sessions, link)
		if (session->sk == NETLINK_CB(request).sk)
			return session;
	return NULL;
}

static int check_owner(const struct pmemu_caller *owner,
		       struct pmemu_refusal *why)
{
	const struct pmemu_session *session;
	unsigned int nr_own = 0;

	if (!owner->admin && !owner->member)
		return pmemu_refuse(why, PMEMU_REASON_COUNT_NOT_ALLOWED);
	list_for_each_entry(session, &sessions, link)
		nr_own += pmemu_caller_same(&session->owner, owner);
	if (nr_own >= PMEMU_COUNT_MAX_SESSIONS)
		return pmemu_refuse(why, PMEMU_REASON_SESSION_LIMIT);
	return 0;
}

static bool has_core_event(const struct pmemu_session *session)
{
	unsigned int i;

	for (i = 0; i < session->nr_events; i++)
		if (session->events[i].unit == PMEMU_UNIT_CORE)
			return true;
	return false;
}

static int start(struct pmemu_session *session, struct pmemu_request *request)
{
	const struct nlattr *pid_attr = request->attrs[PMEMU_COUNT_A_PID];
	struct pid *pid = NULL;
	int err;

	session->per_thread =
		nla_get_flag(request->attrs[PMEMU_COUNT_A_PER_THREAD]);
	err = pmemu_count_read_events(request, session);
	if (err)
		return err;

	if (pid_attr) {
		pid = find_get_pid(nla_get_u32(pid_attr));
		err = pmemu_lineage_check(pid, &session->owner, &request->why);
	} else if (has_core_event(session)) {
		err = pmemu_refuse(&request->why,
				   PMEMU_REASON_COUNT_WITHOUT_PID);
	}
	if (!err)
		err = pmemu_session_start(session, pid, &request->why);
	put_pid(pid);
	pmemu_count_blame_event(request, session);
	return err;
}

static int add_session(struct pmemu_session *session, const struct sk_buff *skb,
		       struct pmemu_request *request)
{
	int err;

	if (session_of(skb))
		return pmemu_refuse(&request->why,
				    PMEMU_REASON_SOCKET_HAS_SESSION);
	session->owner = pmemu_caller_of(skb);
	err = check_owner(&session->owner, &request->why);
	if (!err)
		err = start(session, request);
	if (err)
		return err;

	session->id = ++last_id;
	session->opener = get_task_pid(current, PIDTYPE_TGID);
	session->sk = NETLINK_CB(skb).sk;
	session->portid = NETLINK_CB(skb).portid;
	sock_hold(session->sk);
	spin_lock(&sessions_lock);
	list_add_tail(&session->link, &sessions);
	spin_unlock(&sessions_lock);
	queue_delayed_work(system_dfl_wq, &watching, WATCH_PERIOD);
	return 0;
}

static int open_session(struct sk_buff *skb, struct genl_info *info)
{
	struct pmemu_request request = PMEMU_REQUEST(info);
	struct pmemu_session *session = kzalloc(sizeof(*session), GFP_KERNEL);
	int err;

	if (!session)
		return pmemu_ack_refusal(info->extack, PMEMU_REASON_NO_MEMORY);
	mutex_lock(&pmemu_mutex);
	pmemu_settings_reclaim();
	err = add_session(session, skb, &request);
	mutex_unlock(&pmemu_mutex);
	if (err)
		kfree(session);
	return pmemu_request_finish(&request, err);
}

static void end_sessions(bool all)
{
	struct pmemu_session *session, *next;

	mutex_lock(&pmemu_mutex);
	list_for_each_entry_safe(session, next, &sessions, link) {
		if (!all && !sock_flag(session->sk, SOCK_DEAD))
			continue;
		/* While it is listed, its own close() waits for this. */
		pmemu_session_stop(session);
		spin_lock(&sessions_lock);
		list_del(&session->link);
		spin_unlock(&sessions_lock);
		sock_put(session->sk);
		put_pid(session->opener);
		kfree(session);
	}
	mutex_unlock(&pmemu_mutex);
}

static bool ends_session(u32 portid)
{
	const struct pmemu_session *session;
	bool ends = false;

	spin_lock(&sessions_lock);
	list_for_each_entry(session, &sessions, link)
		ends |= session->portid == portid &&
			sock_flag(session->sk, SOCK_DEAD);
	spin_unlock(&sessions_lock);
	return ends;
}

/*
 * Runs in close(), so the registers are restored by the time that it returns. But
 * it runs for every program's sockets, which must not wait for pmemu_mutex.
 */
static int on_netlink_event(struct notifier_block *block, unsigned long event,
			    void *data)
{
	const struct netlink_notify *notify = data;

	if (event == NETLINK_URELEASE && notify->protocol == NETLINK_GENERIC &&
	    ends_session(notify->portid))
		end_sessions(false);
	return NOTIFY_DONE;
}

static struct notifier_block closings = { .notifier_call = on_netlink_event };

/**
 * struct dump - what a dump sends next, kept in netlink_callback.ctx
 * @total_sent: the first message has gone
 * @was_running: that message said that the session still counts, and more is to come
 * @event: the event whose sockets come next
 * @package: its next logical package
 * @thread: the index of the next thread
 */
struct dump {
	bool total_sent;
	bool was_running;
	unsigned int event;
	unsigned int package;
	unsigned long thread;
};

/* Each of these returns whether it has sent all that it has. */

static bool dump_total(struct sk_buff *skb, const struct netlink_callback *cb,
		       struct dump *dump, struct pmemu_session *session)
{
	void *header;

	if (dump->total_sent)
		return true;
	pmemu_session_update(session);
	dump->was_running = !pmemu_session_has_ended(session);
	header = pmemu_dump_begin(skb, cb, &family, PMEMU_COUNT_CMD_TOTAL);
	dump->total_sent = header &&
			   pmemu_dump_end(skb, header,
					  pmemu_count_put_total(skb, session));
	return dump->total_sent;
}

static bool dump_sockets(struct sk_buff *skb, const struct netlink_callback *cb,
			 struct dump *dump, const struct pmemu_session *session)
{
	struct pmemu_socket_counts counts;

	for (; dump->event < session->nr_events;
	     dump->event++, dump->package = 0) {
		const struct pmemu_uncore_user *user =
			session->events[dump->event].uncore;

		for (; user && dump->package < topology_max_packages();
		     dump->package++) {
			void *header;

			if (!pmemu_uncore_read(user, dump->package, &counts))
				continue;
			header = pmemu_dump_begin(skb, cb, &family,
						  PMEMU_COUNT_CMD_SOCKET);
			if (!header ||
			    !pmemu_dump_end(skb, header,
					    pmemu_count_put_socket(
						    skb, dump->event, &counts)))
				return false;
		}
	}
	return true;
}

static bool dump_threads(struct sk_buff *skb, const struct netlink_callback *cb,
			 struct dump *dump, const struct pmemu_session *session)
{
	struct pmemu_thread_tally thread;

	if (!session->per_thread || !session->lineage)
		return true;
	for (; pmemu_lineage_thread(session->lineage, &dump->thread, &thread);
	     dump->thread++) {
		void *header = pmemu_dump_begin(skb, cb, &family,
						PMEMU_COUNT_CMD_THREAD);

		if (!header || !pmemu_dump_end(skb, header,
					       pmemu_count_put_thread(
						       skb, session,
						       dump->thread, &thread)))
			return false;
	}
	return true;
}

static int read_session(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct dump *dump = (struct dump *)cb->ctx;
	struct pmemu_session *session;
	int err = 0;

	BUILD_BUG_ON(sizeof(*dump) > sizeof(cb->ctx));

	mutex_lock(&pmemu_mutex);
	session = session_of(cb->skb);
	if (!session)
		err = pmemu_ack_refusal(cb->extack,
					PMEMU_REASON_SOCKET_HAS_NO_SESSION);
	/* Its sockets and threads have gone, and the reading would seem whole. */
	else if (dump->was_running && pmemu_session_has_ended(session))
		err = pmemu_ack_refusal(cb->extack, PMEMU_REASON_SESSION_ENDED);
	else if (dump_total(skb, cb, dump, session) &&
		 dump_sockets(skb, cb, dump, session) &&
		 dump_threads(skb, cb, dump, session))
		dump->was_running = false;
	mutex_unlock(&pmemu_mutex);
	return err ? err : skb->len;
}

static bool is_listed_for(const struct pmemu_session *session,
			  const struct pmemu_caller *caller)
{
	return !pmemu_session_has_ended(session) &&
	       (caller->admin || pmemu_caller_same(caller, &session->owner));
}

/**
 * struct listing - where a list stands, kept in netlink_callback.ctx
 * @caller: who asked; the rest of a dump runs as whoever reads it
 * @last_id: of the last session sent
 */
struct listing {
	struct pmemu_caller caller;
	u32 last_id;
};

static int begin_list(struct netlink_callback *cb)
{
	struct listing *listing = (struct listing *)cb->ctx;

	BUILD_BUG_ON(sizeof(*listing) > sizeof(cb->ctx));

	mutex_lock(&pmemu_mutex);
	*listing = (struct listing){ .caller = pmemu_caller_of(cb->skb) };
	mutex_unlock(&pmemu_mutex);
	return 0;
}

static int list_sessions(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct listing *listing = (struct listing *)cb->ctx;
	const struct pmemu_session *session;

	mutex_lock(&pmemu_mutex);
	list_for_each_entry(session, &sessions, link) {
		void *header;

		if (session->id <= listing->last_id ||
		    !is_listed_for(session, &listing->caller))
			continue;
		header = pmemu_dump_begin(skb, cb, &family,
					  PMEMU_COUNT_CMD_LIST);
		if (!header ||
		    !pmemu_dump_end(skb, header,
				    pmemu_count_put_holder(skb, session)))
			break;
		listing->last_id = session->id;
	}
	mutex_unlock(&pmemu_mutex);
	return skb->len;
}

static int take_counters(struct sk_buff *request, struct genl_info *info)
{
	u32 id = pmemu_attr_u32(info->attrs[PMEMU_COUNT_A_ID], 0);
	struct pmemu_session *session;
	struct pmemu_caller caller;
	bool found = false;

	mutex_lock(&pmemu_mutex);
	caller = pmemu_caller_of(request);
	list_for_each_entry(session, &sessions, link) {
		if (session->id != id || !is_listed_for(session, &caller))
			continue;
		pmemu_session_update(session);
		pmemu_session_stop(session);
		found = true;
	}
	mutex_unlock(&pmemu_mutex);
	return found ? 0 :
		       pmemu_ack_refusal(info->extack, PMEMU_REASON_NO_SESSION);
}

static const struct nla_policy id_policy[PMEMU_COUNT_A_ID + 1] = {
	[PMEMU_COUNT_A_ID] = { .type = NLA_U32 },
};

static const struct genl_ops ops[] = {
	PMEMU_OP(PMEMU_COUNT_CMD_OPEN, pmemu_count_open_policy,
		 .doit = open_session),
	PMEMU_OP(PMEMU_COUNT_CMD_READ, pmemu_empty_policy,
		 .dumpit = read_session),
	PMEMU_OP(PMEMU_COUNT_CMD_LIST, pmemu_empty_policy, .start = begin_list,
		 .dumpit = list_sessions),
	PMEMU_OP(PMEMU_COUNT_CMD_END, id_policy, .doit = take_counters),
};

static struct genl_family family __ro_after_init = {
	.name = PMEMU_COUNT_GENL_NAME,
	.version = PMEMU_COUNT_GENL_VERSION,
	.module = THIS_MODULE,
	.netnsok = true,
	.parallel_ops = true,
	.ops = ops,
	.n_ops = ARRAY_SIZE(ops),
};

int __init pmemu_count_init(void)
{
	int err = netlink_register_notifier(&closings);

	if (err)
		return err;
	err = genl_register_family(&family);
	if (err)
		netlink_unregister_notifier(&closings);
	return err;
}

void pmemu_count_exit(void)
{
	genl_unregister_family(&family);
	netlink_unregister_notifier(&closings);
	end_sessions(true);
	cancel_delayed_work_sync(&watching);
}
