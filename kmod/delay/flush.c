// SPDX-License-Identifier: GPL-2.0
/* With interrupts off, the reaper waits for the thread that these find. */
#include <linux/uaccess.h>

#include "kmod/delay/epoch.h"
#include "kmod/delay/flush.h"
#include "kmod/delay/meter.h"
#include "kmod/delay/thread.h"

static void book(struct pmemu_thread *self,
		 const u64 counts[PMEMU_FLUSH_NR_COUNTS])
{
	struct pmemu_accounts flush = {
		.flushed_lines = counts[PMEMU_FLUSH_LINES],
		.drains = counts[PMEMU_FLUSH_DRAINS],
		.flush_delay_ns = counts[PMEMU_FLUSH_DELAY_NS],
	};
	u64 bits = 0;
	int i;

	for (i = 0; i < PMEMU_FLUSH_NR_COUNTS; i++)
		bits |= counts[i];
	if (flush.flushed_lines > PMEMU_PERSIST_LINES_MAX || bits > U32_MAX)
		pmemu_domain_degrade(self->domain, PMEMU_FAULT_FLUSHES);
	else if (bits)
		pmemu_epoch_book_flush(self, &flush,
				       counts[PMEMU_FLUSH_TRANSFERS]);
}

static u64 answer_for(const struct pmemu_thread *self)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(self->domain);
	const struct pmemu_device *device = &setup->device;
	union pmemu_flush_answer answer = {
		.flags = PMEMU_FLUSH_SLOWED,
		.block_lines = pmemu_device_block_lines(device),
		.slow_node = device->has_slow_node ? device->slow_node : -1,
		.latency_ns = device->flush_latency_ns,
	};

	if (device->slow_nodes)
		answer.slow_node = __ffs64(device->slow_nodes);
	if (pmemu_setup_names_mappings(setup))
		answer.flags |= PMEMU_FLUSH_PMALLOC;
	if (READ_ONCE(self->paused))
		answer.flags |= PMEMU_FLUSH_PAUSED;
	if (self->domain->no_inject)
		answer.flags |= PMEMU_FLUSH_NO_INJECT;
	return answer.word;
}

void pmemu_flush_report(struct pt_regs *regs)
{
	const u64 counts[PMEMU_FLUSH_NR_COUNTS] = {
		[PMEMU_FLUSH_LINES] = lower_32_bits(regs->si),
		[PMEMU_FLUSH_DRAINS] = regs->dx,
		[PMEMU_FLUSH_DELAY_NS] = regs->r10,
		[PMEMU_FLUSH_TRANSFERS] = upper_32_bits(regs->si),
	};
	struct pmemu_thread *self;

	/* Flushed lines draw only for what the epochs before them have not. */
	if (regs->si)
		pmemu_meter_close_epoch();
	local_irq_disable();
	self = pmemu_thread_find(current);
	if (self) {
		book(self, counts);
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
	book(self, left);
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
