// SPDX-License-Identifier: GPL-2.0
/* With interrupts off, the reaper waits for the thread that these find. */
#include <linux/uaccess.h>

#include "kmod/delay/epoch.h"
#include "kmod/delay/flush.h"
#include "kmod/delay/meter.h"
#include "kmod/delay/thread.h"

static void book(struct pmemu_thread *self, u64 lines, u64 drains, u64 delay_ns)
{
	struct pmemu_accounts flush = {
		.flushed_lines = lines,
		.drains = drains,
		.flush_delay_ns = delay_ns,
	};

	if (lines > PMEMU_PERSIST_LINES_MAX || drains > U32_MAX ||
	    delay_ns > U32_MAX)
		pmemu_domain_degrade(self->domain, PMEMU_FAULT_FLUSHES);
	else if (lines || drains || delay_ns)
		pmemu_epoch_book_flush(self, &flush);
}

static u64 answer_for(const struct pmemu_thread *self)
{
	const struct pmemu_device *device =
		&pmemu_domain_setup(self->domain)->device;
	union pmemu_flush_answer answer = {
		.flags = PMEMU_FLUSH_SLOWED,
		.slow_node = device->has_slow_node ? device->slow_node : -1,
		.latency_ns = device->flush_latency_ns,
	};

	if (READ_ONCE(self->paused))
		answer.flags |= PMEMU_FLUSH_PAUSED;
	if (self->domain->no_inject)
		answer.flags |= PMEMU_FLUSH_NO_INJECT;
	return answer.word;
}

void pmemu_flush_report(struct pt_regs *regs)
{
	struct pmemu_thread *self;

	/* Flushed lines draw only for what the epochs before them have not. */
	if (regs->si)
		pmemu_meter_close_epoch();
	local_irq_disable();
	self = pmemu_thread_find(current);
	if (self) {
		book(self, regs->si, regs->dx, regs->r10);
		self->tally = (void __user *)regs->r9;
		regs->r8 = answer_for(self);
	}
	local_irq_enable();
}

static void collect(struct pmemu_thread *self)
{
	struct pmemu_flush_tally tally;
	u64 left[PMEMU_FLUSH_NR_COUNTS];
	int i;

	if (copy_from_user_nofault(&tally, self->tally, sizeof(tally)) ||
	    copy_to_user_nofault(self->tally->told, tally.made,
				 sizeof(tally.made)))
		return;
	for (i = 0; i < PMEMU_FLUSH_NR_COUNTS; i++)
		left[i] = tally.made[i] - tally.told[i];
	if (left[PMEMU_FLUSH_LINES] > 2 * PMEMU_FLUSH_BATCH_LINES)
		pmemu_domain_degrade(self->domain, PMEMU_FAULT_FLUSHES);
	book(self, left[PMEMU_FLUSH_LINES], left[PMEMU_FLUSH_DRAINS],
	     left[PMEMU_FLUSH_DELAY_NS]);
}

void pmemu_flush_collect(void)
{
	struct pmemu_thread *self;

	local_irq_disable();
	self = pmemu_thread_find(current);
	if (self && self->tally)
		collect(self);
	local_irq_enable();
}

void pmemu_flush_forget(void)
{
	struct pmemu_thread *self;

	local_irq_disable();
	self = pmemu_thread_find(current);
	if (self)
		self->tally = NULL;
	local_irq_enable();
}
