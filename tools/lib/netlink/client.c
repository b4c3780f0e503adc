// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/netlink/client.h"

#include <netlink/attr.h>
#include <stdlib.h>

#include "tools/lib/netlink/message.h"
#include "tools/lib/netlink/transport.h"

struct pmemu_client {
	struct pmemu_transport transport;
	/* For the targets that it starts; 0 for the machine's. */
	struct pmemu_epoch_bounds epochs;
};

struct pmemu_client *pmemu_client_open(struct pmemu_error *err)
{
	struct pmemu_client *client = calloc(1, sizeof(*client));

	if (!client) {
		pmemu_fail(err, ENOMEM, "out of memory");
		return NULL;
	}
	if (pmemu_transport_open(&client->transport, err)) {
		free(client);
		return NULL;
	}
	return client;
}

void pmemu_client_close(struct pmemu_client *client)
{
	if (!client)
		return;
	pmemu_transport_close(&client->transport);
	free(client);
}

static struct nl_msg *new_request(struct pmemu_client *client,
				  enum pmemu_cmd command, int flags)
{
	return pmemu_transport_request(&client->transport, command, flags);
}

/* Sends msg if it could be built, and frees it. */
static int submit(struct pmemu_client *client, struct nl_msg *msg, bool built,
		  pmemu_receiver *receive, void *context,
		  struct pmemu_error *err)
{
	int status;

	if (built)
		status = pmemu_transport_exchange(&client->transport, msg,
						  receive, context, err);
	else
		status = pmemu_fail(err, ENOMEM, "out of memory");
	nlmsg_free(msg);
	return status;
}

static bool receive_machine(struct nlmsghdr *header, void *machine)
{
	pmemu_read_machine(header, machine);
	return true;
}

static bool receive_target(struct nlmsghdr *header, void *target)
{
	pmemu_read_target(header, target);
	return true;
}

int pmemu_client_get_machine(struct pmemu_client *client,
			     struct pmemu_machine *machine,
			     struct pmemu_error *err)
{
	struct nl_msg *msg = new_request(client, PMEMU_CMD_GET_MACHINE, 0);

	if (submit(client, msg, msg != NULL, receive_machine, machine, err))
		return -1;
	if (client->epochs.max_ns) {
		machine->settings.epoch_min_ns = client->epochs.min_ns;
		machine->settings.epoch_max_ns = client->epochs.max_ns;
	}
	return 0;
}

int pmemu_client_set_machine(struct pmemu_client *client,
			     const struct pmemu_settings_info *settings,
			     struct pmemu_error *err)
{
	struct nl_msg *msg = new_request(client, PMEMU_CMD_SET_MACHINE, 0);
	bool built = msg && pmemu_put_settings(msg, settings);

	return submit(client, msg, built, NULL, NULL, err);
}

int pmemu_client_borrow_machine(struct pmemu_client *client,
				const struct pmemu_settings_info *settings,
				struct pmemu_error *err)
{
	struct nl_msg *msg = new_request(client, PMEMU_CMD_SET_MACHINE, 0);
	bool built = msg && pmemu_put_settings(msg, settings) &&
		     !nla_put_flag(msg, PMEMU_MACHINE_A_LOAN);

	if (submit(client, msg, built, NULL, NULL, err))
		return -1;
	client->epochs.min_ns = settings->epoch_min_ns;
	client->epochs.max_ns = settings->epoch_max_ns;
	return 0;
}

int pmemu_client_start(struct pmemu_client *client,
		       const struct pmemu_target_info *request,
		       struct pmemu_target_info *reply, struct pmemu_error *err)
{
	struct nl_msg *msg = new_request(client, PMEMU_CMD_START, 0);
	bool built = msg && pmemu_put_target(msg, request) &&
		     pmemu_put_epochs(msg, client->epochs);

	return submit(client, msg, built, receive_target, reply, err);
}

int pmemu_client_set(struct pmemu_client *client,
		     const struct pmemu_selector *selector,
		     const struct pmemu_tuning *tuning,
		     struct pmemu_target_info *reply, struct pmemu_error *err)
{
	struct nl_msg *msg = new_request(client, PMEMU_CMD_SET, 0);
	bool built = msg && pmemu_put_selector(msg, selector) &&
		     pmemu_put_tuning(msg, tuning);

	return submit(client, msg, built, receive_target, reply, err);
}

/* A command that carries a selector, or nothing if that is NULL. */
static int ask(struct pmemu_client *client, enum pmemu_cmd command,
	       const struct pmemu_selector *selector,
	       struct pmemu_target_info *reply, struct pmemu_error *err)
{
	struct nl_msg *msg = new_request(client, command, 0);
	bool built = msg && (!selector || pmemu_put_selector(msg, selector));

	return submit(client, msg, built, receive_target, reply, err);
}

int pmemu_client_stop(struct pmemu_client *client,
		      const struct pmemu_selector *selector,
		      struct pmemu_target_info *reply, struct pmemu_error *err)
{
	return ask(client, PMEMU_CMD_STOP, selector, reply, err);
}

int pmemu_client_halt(struct pmemu_client *client,
		      const struct pmemu_selector *selector,
		      struct pmemu_target_info *reply, struct pmemu_error *err)
{
	struct nl_msg *msg = new_request(client, PMEMU_CMD_STOP, 0);
	bool built = msg && pmemu_put_selector(msg, selector) &&
		     !nla_put_flag(msg, PMEMU_TARGET_A_HOLD);

	return submit(client, msg, built, receive_target, reply, err);
}

int pmemu_client_get_target(struct pmemu_client *client,
			    const struct pmemu_selector *selector,
			    struct pmemu_target_info *reply,
			    struct pmemu_error *err)
{
	return ask(client, PMEMU_CMD_GET_TARGET, selector, reply, err);
}

int pmemu_client_pause(struct pmemu_client *client,
		       const struct pmemu_selector *selector,
		       struct pmemu_target_info *reply, struct pmemu_error *err)
{
	return ask(client, PMEMU_CMD_PAUSE, selector, reply, err);
}

int pmemu_client_resume(struct pmemu_client *client,
			const struct pmemu_selector *selector,
			struct pmemu_target_info *reply,
			struct pmemu_error *err)
{
	return ask(client, PMEMU_CMD_RESUME, selector, reply, err);
}

int pmemu_client_get_self(struct pmemu_client *client,
			  struct pmemu_target_info *reply,
			  struct pmemu_error *err)
{
	return ask(client, PMEMU_CMD_GET_SELF, NULL, reply, err);
}

static bool append_target(struct nlmsghdr *header, void *context)
{
	struct pmemu_target_list *list = context;
	struct pmemu_target_info *items = pmemu_grow(list->items, list->count,
						     sizeof(*items));

	if (!items)
		return false;
	list->items = items;
	pmemu_read_target(header, &items[list->count++]);
	return true;
}

static bool append_thread(struct nlmsghdr *header, void *context)
{
	struct pmemu_thread_list *list = context;
	struct pmemu_thread_info *items = pmemu_grow(list->items, list->count,
						     sizeof(*items));

	if (!items)
		return false;
	list->items = items;
	pmemu_read_thread(header, &items[list->count++]);
	return true;
}

int pmemu_client_list_targets(struct pmemu_client *client,
			      struct pmemu_target_list *list,
			      struct pmemu_error *err)
{
	struct nl_msg *msg = new_request(client, PMEMU_CMD_GET_TARGET,
					 NLM_F_DUMP);

	*list = (struct pmemu_target_list){};
	if (!submit(client, msg, msg != NULL, append_target, list, err))
		return 0;
	free(list->items);
	*list = (struct pmemu_target_list){};
	return -1;
}

/* A dump of one target's parts. */
static int list_parts(struct pmemu_client *client, enum pmemu_cmd command,
		      u32 target_id, pmemu_receiver *append, void *list,
		      struct pmemu_error *err)
{
	const struct pmemu_selector selector = { .id = target_id };
	struct nl_msg *msg = new_request(client, command, NLM_F_DUMP);
	bool built = msg && pmemu_put_selector(msg, &selector);

	return submit(client, msg, built, append, list, err);
}

int pmemu_client_list_threads(struct pmemu_client *client, u32 target_id,
			      struct pmemu_thread_list *list,
			      struct pmemu_error *err)
{
	*list = (struct pmemu_thread_list){};
	if (!list_parts(client, PMEMU_CMD_GET_THREAD, target_id, append_thread,
			list, err))
		return 0;
	free(list->items);
	*list = (struct pmemu_thread_list){};
	return -1;
}

static bool append_site(struct nlmsghdr *header, void *context)
{
	struct pmemu_site_list *list = context;
	struct pmemu_site_info *items = pmemu_grow(list->items, list->count,
						   sizeof(*items));

	if (!items)
		return false;
	list->items = items;
	return pmemu_read_site(header, &items[list->count++]);
}

void pmemu_site_list_free(struct pmemu_site_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		free(list->items[i].code);
		free(list->items[i].data);
	}
	free(list->items);
	*list = (struct pmemu_site_list){};
}

int pmemu_client_list_sites(struct pmemu_client *client, u32 target_id,
			    struct pmemu_site_list *list,
			    struct pmemu_error *err)
{
	*list = (struct pmemu_site_list){};
	if (!list_parts(client, PMEMU_CMD_GET_PROFILE, target_id, append_site,
			list, err))
		return 0;
	pmemu_site_list_free(list);
	return -1;
}
