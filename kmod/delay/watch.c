// SPDX-License-Identifier: GPL-2.0
#include "arch/arith.h"
#include "arch/curves.h"
#include "arch/slice.h"
#include "arch/traffic.h"
#include "kmod/delay/watch.h"
#include "kmod/memory/writeback.h"

/* A CXL card's latency is up by 9% at a tenth of its peak. */
#define CLIMBING_PEAK_PER_UNFELT 10

/* The model's delay, had each of @written lines evicted a dirty one. */
static u64 write_latency_ns(const struct pmemu_setup *setup,
			    const struct pmemu_counts *epoch_counts,
			    const struct pmemu_calibration *calibration,
			    u64 read, u64 written)
{
	struct pmemu_counts counts = *epoch_counts;
	const struct pmemu_device *device = &setup->device;
	const struct pmemu_latencies latencies = {
		device->read_latency_ns,
		setup->budget.watched[PMEMU_DEVICE_A_WRITE_LATENCY_NS],
	};
	struct pmemu_delay delay;

	counts.signal[pmemu_device_read_signal(device)] = read;
	counts.written_lines = written;
	pmemu_model_delay_at_ns(setup->budget.model, &counts, device, latencies,
				calibration, &delay);
	return delay.write_ps / PS_PER_NS;
}

/* What a thread would have lost, had @lines been held to @kbps. */
static u64 bandwidth_ns(const struct pmemu_domain *domain, atomic64_t *queue,
			u32 kbps, u64 lines, u64 busy_ns, u64 delay_ns)
{
	u64 service_ns = pmemu_transfer_ns(lines, kbps);
	u64 span_ns = busy_ns + delay_ns, excess_ns;
	/* A thread with short epochs must not use up the idle time of one with long ones. */
	u64 burst_ns = max_t(u64, busy_ns,
			     READ_ONCE(domain->epochs.max_ns) / 4 * 5);

	/* Where the delay takes no time, a queue would only grow. */
	if (domain->no_inject || !service_ns)
		return service_ns - min(service_ns, span_ns);
	excess_ns = pmemu_overload_ns(queue, service_ns, burst_ns, delay_ns);
	/* Among many threads, the same share of each one's own time is at stake. */
	return max(excess_ns, pmemu_scale(span_ns, excess_ns, service_ns));
}

/* How much of a bandwidth that is left out a program may use, and not feel it. */
static u32 unfelt_kbps(const struct pmemu_setup *setup,
		       enum pmemu_device_attr attr)
{
	u32 kbps = setup->budget.watched[attr];

	return pmemu_curves_climb(&setup->device.curves) ?
		       kbps / CLIMBING_PEAK_PER_UNFELT :
		       kbps;
}

void pmemu_watch_epoch(const struct pmemu_thread *thread,
		       const struct pmemu_counts *counts,
		       const struct pmemu_calibration *calibration,
		       const struct pmemu_accounts *epoch)
{
	struct pmemu_domain *domain = thread->domain;
	const struct pmemu_setup *setup = pmemu_domain_setup(domain);
	const u32 *watched = setup->budget.watched;
	u64 busy_ns = pmemu_slice_span_ns(counts);
	u64 read = epoch->read_lines, written, shared = 0;
	struct pmemu_transfers transfers;

	if (!(setup->budget.signals &
	      BIT(pmemu_device_read_signal(&setup->device))))
		read = pmemu_traffic_at_most(counts, calibration);
	written = pmemu_writeback_bound(setup, counts->signal, read);
	transfers = pmemu_traffic_transfers(&setup->device, read, written,
					    counts, calibration);

	/* Writes that are left out would have shared the reads' link. */
	if (watched[PMEMU_DEVICE_A_WRITE_KBPS] && setup->device.curves.count)
		shared = transfers.written;
	if (watched[PMEMU_DEVICE_A_READ_KBPS])
		pmemu_domain_doubt(
			domain, PMEMU_FAULT_READ_BANDWIDTH,
			bandwidth_ns(domain, &domain->read_load,
				     unfelt_kbps(setup,
						 PMEMU_DEVICE_A_READ_KBPS),
				     transfers.read + shared, busy_ns,
				     epoch->computed_ns));
	else if (shared && setup->link)
		pmemu_domain_doubt(
			domain, PMEMU_FAULT_WRITE_BANDWIDTH,
			bandwidth_ns(domain, &domain->read_load,
				     READ_ONCE(setup->link->read.kbps),
				     transfers.read + shared, busy_ns,
				     epoch->computed_ns));
	pmemu_domain_doubt(
		domain, PMEMU_FAULT_WRITE_BANDWIDTH,
		bandwidth_ns(domain, &domain->write_load,
			     unfelt_kbps(setup, PMEMU_DEVICE_A_WRITE_KBPS),
			     transfers.written, busy_ns, epoch->computed_ns));
	if (watched[PMEMU_DEVICE_A_WRITE_LATENCY_NS] >
	    setup->device.read_latency_ns)
		pmemu_domain_doubt(domain, PMEMU_FAULT_WRITE_LATENCY,
				   write_latency_ns(setup, counts, calibration,
						    read, written));
}

/* Its stalls may be on a cache, and the socket's writes a neighbour's: it takes both. */
static u64 unseen_nt_stores_ns(struct pmemu_domain *domain,
			       const struct pmemu_counts *counts,
			       const struct pmemu_calibration *calibration,
			       const struct pmemu_accounts *epoch)
{
	const struct pmemu_setup *setup = pmemu_domain_setup(domain);
	u64 busy_ns = pmemu_slice_span_ns(counts);
	u64 lines = pmemu_traffic_nt_at_most(&setup->device, epoch->read_lines,
					     counts, calibration);

	if (!lines)
		return 0;
	lines = min(lines, pmemu_writeback_surplus(
				   setup, busy_ns + epoch->computed_ns));
	/* Each may have taken a block. */
	return bandwidth_ns(domain, &domain->write_load,
			    READ_ONCE(setup->link->write.kbps),
			    lines * pmemu_device_block_lines(&setup->device),
			    busy_ns, epoch->computed_ns);
}

/* Within a bound of all stores, they were charged as evicted lines: a block each. */
static u64 mistaken_nt_stores_ns(const struct pmemu_setup *setup,
				 const struct pmemu_counts *counts,
				 const struct pmemu_calibration *calibration,
				 const struct pmemu_accounts *epoch)
{
	if (!epoch->write_bandwidth_delay_ns ||
	    pmemu_device_block_lines(&setup->device) == 1 ||
	    setup->budget.signals & PMEMU_SIGNAL(DIRTY_LINES) ||
	    !pmemu_traffic_may_be_nt_copy(&setup->device, epoch->read_lines,
					  counts, calibration))
		return 0;
	return epoch->write_bandwidth_delay_ns;
}

void pmemu_watch_nt_stores(const struct pmemu_thread *thread,
			   const struct pmemu_counts *counts,
			   const struct pmemu_calibration *calibration,
			   const struct pmemu_accounts *epoch)
{
	struct pmemu_domain *domain = thread->domain;
	const struct pmemu_setup *setup = pmemu_domain_setup(domain);
	u64 ns;

	if (!setup->link || !setup->budget.uses_uncore)
		return;
	ns = unseen_nt_stores_ns(domain, counts, calibration, epoch);
	/* Those of a thread that is flushing have taken one line each. */
	if (!thread->is_flushing)
		ns += mistaken_nt_stores_ns(setup, counts, calibration, epoch);
	pmemu_domain_doubt(domain, PMEMU_FAULT_NT_STORES, ns);
}
