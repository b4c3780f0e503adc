// SPDX-License-Identifier: GPL-2.0
/*
 * Looking the latency up by the last bandwidth would oscillate, since a higher latency
 * lowers the bandwidth. The lines in flight do not fall as the latency rises: so it is
 * looked up by those, and moves towards its goal from one side.
 */
#include <linux/ktime.h>

#include "arch/curves.h"
#include "kmod/memory/link.h"

/* Several epochs of a busy thread. A change in load is known after two windows. */
#define WINDOW_MIN_NS (300 * NSEC_PER_USEC)
#define WINDOW_MAX_NS (2 * NSEC_PER_MSEC)
/* With fewer, the lines of long epochs would fill one window and leave the next empty. */
#define EPOCHS_PER_WINDOW 2

void pmemu_load_init(struct pmemu_load *load)
{
	atomic64_set(&load->opened_ns, ktime_get_mono_fast_ns());
	load->window_ns = WINDOW_MIN_NS;
	load->line_cost = PMEMU_RATIO_ONE;
}

/* Lines that waited in the channel's queue were in flight for longer. */
static u32 latency_met_ns(const struct pmemu_link *link,
			  const struct pmemu_device *device)
{
	u32 ns = device->read_latency_ns + READ_ONCE(link->load.rise_ns);
	struct pmemu_wait wait;

	return pmemu_channel_congested_ns(&link->read, &wait) ?
		       max(ns, wait.latency_ns) :
		       ns;
}

static void close_window(struct pmemu_link *link,
			 const struct pmemu_device *device, u64 length_ns)
{
	struct pmemu_load *load = &link->load;
	u64 reads = atomic64_xchg(&load->read_lines, 0);
	u64 lines = atomic64_xchg(&load->written_lines, 0) + reads;
	u64 spans_ns = atomic64_xchg(&load->line_spans_ns, 0);
	u32 read_bp = pmemu_read_bp(reads, lines);
	u32 line_cost = pmemu_curves_line_cost(&device->curves, read_bp);
	u64 service_ns = pmemu_channel_service_ns(
		&link->read, pmemu_lines_as_reads(lines, line_cost));

	WRITE_ONCE(load->line_cost, line_cost);
	WRITE_ONCE(load->rise_ns,
		   pmemu_curves_next_rise_ns(
			   &device->curves, read_bp, device->read_latency_ns,
			   pmemu_scale(PMEMU_RATIO_ONE, service_ns, length_ns),
			   latency_met_ns(link, device)));
	WRITE_ONCE(load->window_ns,
		   clamp_t(u64, pmemu_scale(spans_ns, EPOCHS_PER_WINDOW, lines),
			   WINDOW_MIN_NS, WINDOW_MAX_NS));
}

u32 pmemu_load_add(struct pmemu_link *link, const struct pmemu_device *device,
		   u64 read_lines, u64 written_lines, u64 span_ns)
{
	struct pmemu_load *load = &link->load;
	u32 rise_ns = READ_ONCE(load->rise_ns);
	s64 now_ns = ktime_get_mono_fast_ns();
	s64 opened_ns = atomic64_read(&load->opened_ns);

	atomic64_add(read_lines, &load->read_lines);
	atomic64_add(written_lines, &load->written_lines);
	atomic64_add((read_lines + written_lines) *
			     min_t(u64, span_ns, WINDOW_MAX_NS),
		     &load->line_spans_ns);
	if (now_ns - opened_ns >= READ_ONCE(load->window_ns) &&
	    atomic64_try_cmpxchg(&load->opened_ns, &opened_ns, now_ns))
		close_window(link, device, now_ns - opened_ns);
	/* Until it has waited for them, a long epoch's lines look like an overload. */
	return min(rise_ns, READ_ONCE(load->rise_ns));
}
