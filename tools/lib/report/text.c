// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "arch/unified.h"
#include "tools/lib/report/findings.h"
#include "tools/lib/device/curves.h"
#include "tools/lib/report/report.h"
#include "tools/lib/base/text.h"
#include "tools/lib/base/units.h"
#include "version.h"

struct pmemu_name pmemu_selector_name(const struct pmemu_selector *selector)
{
	struct pmemu_name name;

	if (selector->id)
		snprintf(name.text, sizeof(name.text), "target %u",
			 selector->id);
	else if (selector->pid)
		snprintf(name.text, sizeof(name.text), "pid %u", selector->pid);
	else
		snprintf(name.text, sizeof(name.text), "cgroup %s",
			 selector->cgroup);
	return name;
}

void pmemu_report_host(FILE *out, const struct pmemu_host *host)
{
	const struct pmemu_identity *identity = &host->identity;

	pmemu_print_line(out, "pmemu %s (module %s) on %s, Linux %s, %s (%s)",
			 PMEMU_VERSION, host->machine.version, identity->host,
			 identity->kernel, identity->hardware.brand,
			 identity->hardware.cpu_key);
}

static void print_heading(FILE *out, const struct pmemu_target_info *target,
			  const struct pmemu_findings *findings)
{
	const struct pmemu_selector *selector = &target->selector;
	struct pmemu_name subject;

	if (*selector->cgroup)
		snprintf(subject.text, sizeof(subject.text), "cgroup %s",
			 selector->cgroup);
	else if (selector->pid)
		snprintf(subject.text, sizeof(subject.text), "pid %u (%s)",
			 selector->pid, target->comm);
	else
		snprintf(subject.text, sizeof(subject.text),
			 "%s in another pid namespace", target->comm);
	pmemu_print_line(out,
			 "target %u: %s, %s%s, %u thread%s, started by uid %u",
			 selector->id, subject.text, findings->state,
			 target->paused ? ", paused" : "", findings->threads,
			 findings->threads == 1 ? "" : "s", target->uid);
}

static void print_calibration(FILE *out, const char *label,
			      const struct pmemu_calibration *calibration,
			      const struct pmemu_tuning *tuning)
{
	pmemu_print_line(
		out, "  %-12s %sDRAM %s, stall per miss %s, interrupt %s (%s)",
		label, tuning->device.has_slow_node ? "the slow node's " : "",
		pmemu_format_ps(calibration->dram_latency_ps).text,
		pmemu_format_ps(calibration->stall_per_miss_ps).text,
		pmemu_format_ns(calibration->interrupt_cost_ns).text,
		*tuning->calibration_source ? tuning->calibration_source :
					      "source unknown");
}

static void print_constants(FILE *out, const struct pmemu_target_info *target)
{
	const struct pmemu_constants known =
		target->tuning.calibration.constants;
	const char *origin = pmemu_origin_name(target->origin);

	if (target->model != PMEMU_MODEL_UNIFIED) {
		pmemu_print_line(out, "  constants    %s", origin);
		return;
	}
	pmemu_print_line(
		out, "  constants    %s, with a %s stream depth of %.1f",
		origin, known.stream_depth_pct ? "measured" : "nominal",
		pmemu_unified_constants(known).stream_depth_pct / 100.0);
}

void pmemu_report_curves(FILE *out, const struct pmemu_device *device)
{
	const struct pmemu_curves curves = pmemu_device_curves(device);

	for (size_t i = 0; i < curves.count; i++) {
		const struct pmemu_curve *curve = &curves.curve[i];
		struct pmemu_quantity mix = { "any mix" };

		if (curves.count > 1)
			snprintf(mix.text, sizeof(mix.text), "%.0f%% reads",
				 curve->read_bp / PMEMU_BP_PER_PCT);
		pmemu_print_line(out, "  %-12s %s: %s", i ? "" : "under load",
				 mix.text, pmemu_curve_describe(curve).text);
	}
}

void pmemu_report_method(FILE *out, const struct pmemu_target_info *target)
{
	const struct pmemu_tuning *tuning = &target->tuning;
	const struct pmemu_device *device = &tuning->device;
	struct pmemu_findings findings;

	pmemu_findings_derive(target, &findings);
	if (target->left_out)
		pmemu_print_line(
			out,
			"  left out     %s, which this machine cannot honour",
			pmemu_figure_names(target->left_out).text);
	if (*device->share)
		pmemu_print_line(
			out,
			"  shared       one bandwidth for the targets of '%s'",
			device->share);
	pmemu_print_line(out, "  slow memory  %s%s, in user%s mode",
			 findings.slow_memory.message,
			 pmemu_device_names_memory(device) ? " only" : "",
			 device->kernel_time ? " and kernel" : "");
	pmemu_print_line(out, "  method       model %s%s, back end %s%s",
			 findings.model, findings.coarse ? " (coarse)" : "",
			 findings.backend,
			 target->no_inject ? ", not injected" : "");
	pmemu_print_line(out, "  signals      %s", findings.signals.message);
	if (target->epochs.max_ns)
		pmemu_print_line(out, "  epoch bounds %s to %s",
				 pmemu_format_ns(target->epochs.min_ns).text,
				 pmemu_format_ns(target->epochs.max_ns).text);
	print_calibration(out, "calibration", &tuning->calibration, tuning);
	if (tuning->e_core_calibration.dram_latency_ps)
		print_calibration(out, "on E-cores",
				  &tuning->e_core_calibration, tuning);
	print_constants(out, target);
	for (size_t i = 0; i < findings.notes.count; i++)
		pmemu_print_line(out, "  note         %s",
				 findings.notes.text[i]);
}

#define CAUSE(number, attr, member, total, cause, ...) \
	| BIT(PMEMU_DEVICE_A_##cause)

/* Each setting that is in force, and each that was. */
static void print_shares(FILE *out, const struct pmemu_target_info *target)
{
	const struct pmemu_accounts_info *accounts = &target->accounts;
	u32 causes = BIT(PMEMU_DEVICE_A_READ_LATENCY_NS) PMEMU_ACCOUNTS(CAUSE);
	u32 in_force = pmemu_device_settings(&target->tuning.device) & causes;
	const char *label = "of which";

	for (int attr = 1; attr <= PMEMU_DEVICE_A_MAX; attr++) {
		u64 share_ns = pmemu_delay_share_ns(accounts, attr);

		if (!share_ns && !(in_force & BIT(attr)))
			continue;
		pmemu_print_line(out, "  %-12s %-15s %9s %4.0f%%", label,
				 pmemu_setting_name(attr),
				 pmemu_format_ns(share_ns).text,
				 100.0 * share_ns /
					 (accounts->computed_ns ?: 1));
		label = "";
	}
}

/* Lines are counted only where a setting needs them, so 0 is not shown as none. */
static void print_traffic(FILE *out, const struct pmemu_accounts_info *accounts)
{
	if (accounts->read_lines)
		pmemu_print_line(out, "  read         %s",
				 pmemu_format_bytes(accounts->read_lines *
						    PMEMU_LINE_BYTES)
					 .text);
	if (accounts->written_lines)
		pmemu_print_line(out, "  written      %s",
				 pmemu_format_bytes(accounts->written_lines *
						    PMEMU_LINE_BYTES)
					 .text);
	if (accounts->flushed_lines || accounts->drains)
		pmemu_print_line(
			out,
			"  flushes      %" PRIu64 " lines in %" PRIu64
			" drains, %s of flush latency",
			accounts->flushed_lines, accounts->drains,
			pmemu_format_ns(accounts->flush_delay_ns).text);
}

static void print_accounts(FILE *out, const struct pmemu_target_info *target,
			   const struct pmemu_findings *findings)
{
	const struct pmemu_accounts_info *accounts = &target->accounts;

	pmemu_print_line(
		out,
		"  delay        %s computed = %s paid + %s credited + %s owed + %s dropped",
		pmemu_format_ns(accounts->computed_ns).text,
		pmemu_format_ns(accounts->paid_ns).text,
		pmemu_format_ns(accounts->credited_ns).text,
		pmemu_format_ns(accounts->owed_ns).text,
		pmemu_format_ns(accounts->dropped_ns).text);
	print_shares(out, target);
	if (accounts->far_delay_ns)
		pmemu_print_line(
			out,
			"  other nodes  %s of the delay, each from its own latency",
			pmemu_format_ns(accounts->far_delay_ns).text);
	if (findings->slow_share >= 0 && findings->slow_share < 1)
		pmemu_print_line(out, "  slow share   %.1f%% of the %s",
				 100 * findings->slow_share,
				 accounts->load_stall_ns ? "waits for loads" :
							   "samples");
	if (*target->tuning.device.second_tier)
		pmemu_print_line(out, "  second tier  %s of the delay",
				 pmemu_format_ns(target->second_delay_ns).text);
	if (pmemu_device_is_sampled(&target->tuning.device))
		pmemu_print_line(
			out,
			"  samples      %" PRIu64
			", whose chance error is within %.1f%% of the time, at 95%% confidence",
			target->samples, 100 * findings->sampling_error);
	print_traffic(out, accounts);
	pmemu_print_line(
		out, "  time         %s user, %s kernel (%.0f%%), %s overhead",
		pmemu_format_ns(accounts->user_ns).text,
		pmemu_format_ns(accounts->kernel_ns).text,
		findings->kernel_share * 100,
		pmemu_format_ns(accounts->overhead_ns).text);
	pmemu_print_line(out, "  epochs       %" PRIu64 ", mean %s, longest %s",
			 accounts->epochs,
			 pmemu_format_ns(findings->mean_epoch_ns).text,
			 pmemu_format_ns(accounts->longest_epoch_ns).text);
	if (accounts->lump_ns)
		pmemu_print_line(
			out,
			"  lumps        %s of delay at a time, with %" PRIu64
			" settlements; shorter operations are right only in their mean",
			pmemu_format_ns(accounts->lump_ns).text,
			accounts->settlements);
}

void pmemu_report_target(FILE *out, const struct pmemu_target_info *target)
{
	const struct pmemu_device *device = &target->tuning.device;
	struct pmemu_findings findings;

	pmemu_findings_derive(target, &findings);
	print_heading(out, target, &findings);
	pmemu_print_line(out, "  device       %s%s%s", device->name,
			 *device->name ? ": " : "",
			 pmemu_device_describe(device).text);
	pmemu_report_curves(out, device);
	pmemu_report_method(out, target);
	/* A target that has only just started has nothing to show yet. */
	if (target->accounts.epochs || target->state != PMEMU_TARGET_RUNNING)
		print_accounts(out, target, &findings);
	for (size_t i = 0; i < findings.warnings.count; i++)
		pmemu_print_line(out, "  warning      %s",
				 findings.warnings.text[i]);
	if (*target->degraded)
		pmemu_print_line(out, "  degraded     %s", target->degraded);
}

void pmemu_report_threads(FILE *out, const struct pmemu_thread_list *threads)
{
	if (threads->count)
		pmemu_print_line(out, "  %7s %7s %9s %9s %9s %9s %9s %9s  %s",
				 "TID", "PID", "EPOCHS", "COMPUTED", "PAID",
				 "CREDITED", "OWED", "DROPPED", "NAME");
	for (size_t i = 0; i < threads->count; i++) {
		const struct pmemu_thread_info *thread = &threads->items[i];
		const struct pmemu_accounts_info *accounts = &thread->accounts;

		pmemu_print_line(
			out, "  %7u %7u %9" PRIu64 " %9s %9s %9s %9s %9s  %s%s",
			thread->tid, thread->pid, accounts->epochs,
			pmemu_format_ns(accounts->computed_ns).text,
			pmemu_format_ns(accounts->paid_ns).text,
			pmemu_format_ns(accounts->credited_ns).text,
			pmemu_format_ns(accounts->owed_ns).text,
			pmemu_format_ns(accounts->dropped_ns).text,
			thread->comm, thread->paused ? " (paused)" : "");
	}
}
