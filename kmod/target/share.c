// SPDX-License-Identifier: GPL-2.0
#include "kmod/target/share.h"

/* That of any other target in it. */
static const struct pmemu_setup *setup_of_share(
	const struct pmemu_target *target, const char *name)
{
	struct pmemu_target *other;
	unsigned long id;

	if (!*name)
		return NULL;
	xa_for_each(&pmemu_targets, id, other) {
		const struct pmemu_setup *setup = pmemu_target_setup(other);

		if (other != target && pmemu_target_is_running(other) &&
		    pmemu_caller_same(&other->owner, &target->owner) &&
		    !strcmp(setup->device.share, name) && setup->link)
			return setup;
	}
	return NULL;
}

/* One that is in the share may change its figures, but not what is limited. */
static bool agrees(const struct pmemu_link *link,
		   const struct pmemu_device *device, bool is_in_share)
{
	if (is_in_share)
		return !link->read.kbps == !device->read_kbps &&
		       !link->write.kbps == !device->write_kbps;
	return link->read.kbps == device->read_kbps &&
	       link->write.kbps == device->write_kbps;
}

static bool has_same_curves(const struct pmemu_device *a,
			    const struct pmemu_device *b)
{
	if (pmemu_device_has_curves(a) != pmemu_device_has_curves(b))
		return false;
	return !pmemu_device_has_curves(a) ||
	       pmemu_curves_same(&a->curves, &b->curves);
}

/* Returns false if @device needs a link and there is no memory for one. */
static bool provide(struct pmemu_link **link, const struct pmemu_device *device)
{
	if (*link || (!device->read_kbps && !device->write_kbps))
		return true;
	*link = pmemu_link_alloc();
	return *link;
}

int pmemu_share_link(const struct pmemu_target *target,
		     struct pmemu_setup *setup, struct pmemu_refusal *why)
{
	const struct pmemu_device *device = &setup->device;
	const struct pmemu_setup *other = setup_of_share(target, device->share);
	struct pmemu_link *shared = other ? other->link : NULL;

	if (shared && !agrees(shared, device, shared == setup->link))
		return pmemu_refuse(why, PMEMU_REASON_SHARE_DIFFERS);
	/* Each has its own copy of the curves, so they change them one by one. */
	if (shared && shared != setup->link &&
	    !has_same_curves(&other->device, device))
		return pmemu_refuse(why, PMEMU_REASON_SHARE_DIFFERS);

	setup->link = pmemu_link_get(shared);
	setup->second_link = NULL;
	if (provide(&setup->link, device) &&
	    provide(&setup->second_link, &setup->second))
		return 0;
	pmemu_link_put(setup->link);
	return pmemu_refuse(why, PMEMU_REASON_NO_MEMORY);
}

void pmemu_share_note_change(const struct pmemu_target *target,
			     const struct pmemu_device *before)
{
	const struct pmemu_setup *setup = pmemu_target_setup(target);
	struct pmemu_target *other;
	unsigned long id;

	/* To join a share, a target must take the figures that it has. */
	if (!setup->link || strcmp(before->share, setup->device.share) ||
	    (agrees(setup->link, before, false) &&
	     has_same_curves(before, &setup->device)))
		return;
	xa_for_each(&pmemu_targets, id, other)
		if (other != target &&
		    pmemu_target_setup(other)->link == setup->link)
			pmemu_target_touch(other, PMEMU_TOUCH_SHARE_CHANGED);
}
