// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/report/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "tools/lib/device/device.h"

#define KERNEL_SHARE_LIMIT 0.10
/* Slow memory is all but unused below these: of the misses, and of the time. */
#define SLOW_MISSES_LIMIT 0.02
#define SLOW_TIME_LIMIT 0.001

/* Two periods of the module's write-back worker, which then knows the ratio. */
#define FIRST_RATIO_NS 8e6
#define UNCHARGED_SHARE_LIMIT 0.05

#define STANDARD_ERRORS_AT_95 1.96

#define TOUCH(name) BIT(PMEMU_TOUCH_##name)

static const char *const state_names[] = {
	[PMEMU_TARGET_RUNNING] = "running",
	[PMEMU_TARGET_ENDED] = "ended",
	[PMEMU_TARGET_STOPPED] = "stopped",
};

static const char *const backend_names[] = {
	[PMEMU_BACKEND_AUTO] = "auto",
	[PMEMU_BACKEND_DIRECT] = "direct",
	[PMEMU_BACKEND_PERF] = "perf",
};

static const char *const origin_names[] = {
	[PMEMU_ORIGIN_NOMINAL] = "nominal",
	[PMEMU_ORIGIN_PUBLISHED] = "published",
	[PMEMU_ORIGIN_FITTED] = "fitted",
};

static const char *const note_texts[PMEMU_NR_NOTES] = {
	[PMEMU_NOTE_NO_STORES] =
		"stalls on stores are not charged, for want of a counter or an event",
	[PMEMU_NOTE_NO_PREFETCHES] =
		"waits for late prefetches are not charged, for want of a counter or an event",
	[PMEMU_NOTE_NO_STREAMS] =
		"a stream that DRAM keeps up with may be slowed too little, for want of a counter or an event",
	[PMEMU_NOTE_NO_NT_STORES] =
		"non-temporal stores are not counted, for want of a counter or an event, so at most a copy's are charged",
	[PMEMU_NOTE_WRITES_OF_SOCKET] =
		"this CPU cannot tell the target's write-backs from its neighbours', so a neighbour that writes adds to the delay",
	[PMEMU_NOTE_WRITES_OF_L2] =
		"write-backs are counted as they leave L2, unchecked by the uncore, so lines that stay in L3 may be charged too",
};

/* What makes totals a mixture, the gravest first. */
static const struct {
	u32 touch;
	const char *text;
} flaws[] = {
	{ TOUCH(CHANGED),
	  "the device was changed from outside, so the totals mix the last settings with earlier ones" },
	{ TOUCH(SHARE_CHANGED),
	  "the device's bandwidth or curves were changed through another target of its share, so the totals mix both figures" },
	{ TOUCH(PAUSED),
	  "the target was paused from outside, and ran at full speed meanwhile" },
	{ TOUCH(RESUMED),
	  "the target was resumed from outside while it had paused itself" },
	{ TOUCH(OVERLAPPED),
	  "another target overlaps this one and held some of its threads, which are missing from these totals" },
	{ TOUCH(CROWDED),
	  "other targets or counting sessions had the counters, so the model lost a term; run it again once they have ended" },
	{ TOUCH(EPOCHS_CHANGED),
	  "the machine's epoch bounds were changed while the target ran" },
};

static const char never_resumed[] =
	"the target began paused and was never resumed, so nothing was slowed";

static const char too_short[] =
	"the run was too short for its write-backs, which only the uncore counts here, and late; run it for longer";

/* A newer module may know more than these tables. */
static const char *name_of(const char *const *names, size_t count, size_t id)
{
	return id < count ? names[id] : "unknown";
}

const char *pmemu_backend_name(enum pmemu_backend_id id)
{
	return name_of(backend_names, ARRAY_SIZE(backend_names), id);
}

const char *pmemu_origin_name(enum pmemu_origin origin)
{
	return name_of(origin_names, ARRAY_SIZE(origin_names), origin);
}

#define ADD_SHARE(number, attr, member, total, cause, ...) \
	share_ns[PMEMU_DEVICE_A_##cause] += accounts->member;

u64 pmemu_delay_share_ns(const struct pmemu_accounts_info *accounts,
			 enum pmemu_device_attr attr)
{
	u64 share_ns[PMEMU_DEVICE_A_MAX + 1] = {};
	u64 rest_ns = accounts->computed_ns;

	PMEMU_ACCOUNTS(ADD_SHARE)
	if (attr != PMEMU_DEVICE_A_READ_LATENCY_NS)
		return share_ns[attr];
	for (int i = 1; i <= PMEMU_DEVICE_A_MAX; i++)
		rest_ns -= MIN(rest_ns, share_ns[i]);
	return rest_ns;
}

double pmemu_parallelism(const struct pmemu_calibration *calibration)
{
	return (calibration->parallelism_pct ?: 100) / 100.0;
}

static PMEMU_PRINTF(2, 3) void remark(struct pmemu_remarks *remarks,
				      const char *format, ...)
{
	va_list args;

	if (remarks->count == PMEMU_MAX_REMARKS)
		return;
	va_start(args, format);
	vsnprintf(remarks->text[remarks->count++], sizeof(remarks->text[0]),
		  format, args);
	va_end(args);
}

static bool was_never_resumed(const struct pmemu_target_info *target)
{
	return (target->touches & (TOUCH(BEGAN_PAUSED) | TOUCH(RESUMED) |
				   TOUCH(RESUMED_ITSELF))) ==
	       TOUCH(BEGAN_PAUSED);
}

/* A target that begins paused is waiting for just that resume. */
static u32 unasked_touches(const struct pmemu_target_info *target)
{
	if (target->touches & TOUCH(BEGAN_PAUSED) ||
	    !(target->touches & TOUCH(PAUSED_ITSELF)))
		return target->touches & ~TOUCH(RESUMED);
	return target->touches;
}

/* The most that the device could charge for @lines, written back within @span_ns. */
static double write_cost_ns(const struct pmemu_tuning *tuning, double lines,
			    double span_ns)
{
	const struct pmemu_device *device = &tuning->device;
	double read_ns = MAX(device->read_latency_ns,
			     tuning->calibration.dram_latency_ps / PS_PER_NS);
	double cost_ns = lines * (device->write_latency_ns - read_ns);

	if (!device->write_kbps)
		return cost_ns;
	return MAX(cost_ns,
		   lines * PMEMU_LINE_BYTES * 1e6 / device->write_kbps -
			   span_ns);
}

/* With no bound of a thread's own, no write-back is charged before the first ratio. */
static bool lost_first_writes(const struct pmemu_target_info *target)
{
	const struct pmemu_accounts_info *accounts = &target->accounts;
	double native_ns = (double)accounts->user_ns + accounts->kernel_ns;
	double device_ns = native_ns + accounts->computed_ns;
	double early, lines;

	if (target->state == PMEMU_TARGET_RUNNING || !native_ns ||
	    !(target->notes & BIT(PMEMU_NOTE_WRITES_OF_SOCKET)))
		return false;
	early = MIN(1, FIRST_RATIO_NS / native_ns);
	lines = early * accounts->read_lines;
	/* The rest of the run, if it is the longer part, shows how much it writes. */
	if (early < 0.5)
		lines = MIN(lines,
			    accounts->written_lines * early / (1 - early));
	return write_cost_ns(&target->tuning, lines, early * device_ns) >
	       UNCHARGED_SHARE_LIMIT * device_ns;
}

const char *pmemu_run_flaw(const struct pmemu_target_info *target)
{
	if (was_never_resumed(target))
		return never_resumed;
	for (size_t i = 0; i < ARRAY_SIZE(flaws); i++)
		if (unasked_touches(target) & flaws[i].touch)
			return flaws[i].text;
	return lost_first_writes(target) ? too_short : NULL;
}

/* What has degraded the target is said once, as that. */
static void warn_of(const char *flaw, const struct pmemu_target_info *target,
		    struct pmemu_findings *findings)
{
	if (strcmp(flaw, target->degraded))
		remark(&findings->warnings, "%s", flaw);
}

static void add_history(const struct pmemu_target_info *target,
			struct pmemu_findings *findings)
{
	u32 touches = target->touches;

	if (was_never_resumed(target) && target->state != PMEMU_TARGET_RUNNING)
		warn_of(never_resumed, target, findings);
	for (size_t i = 0; i < ARRAY_SIZE(flaws); i++)
		if (unasked_touches(target) & flaws[i].touch)
			warn_of(flaws[i].text, target, findings);
	if (lost_first_writes(target))
		warn_of(too_short, target, findings);
	if (target->was_suspended)
		remark(&findings->warnings,
		       "the command was stopped and continued, as by Ctrl-Z, so the times that it measured may include the wait");
	if (touches >> PMEMU_NR_TOUCHES)
		remark(&findings->warnings,
		       "something happened to the target that this program is too old to name; upgrade it");

	if (touches & TOUCH(BEGAN_PAUSED) && !was_never_resumed(target))
		remark(&findings->notes,
		       "the target began paused, and ran at full speed until %s",
		       touches & TOUCH(RESUMED) ?
			       "it was resumed from outside" :
			       "the program resumed it");
	if (touches & TOUCH(PAUSED_ITSELF))
		remark(&findings->notes,
		       "the program paused itself, and ran at full speed meanwhile");
	if (touches & TOUCH(CHANGED_ITSELF))
		remark(&findings->notes,
		       "the program changed its own device, whose last settings are shown");
}

/* The stalls tell how many misses there were, and the delay how many were slow. */
static bool is_slow_memory_idle(const struct pmemu_target_info *target)
{
	const struct pmemu_calibration *node = &target->tuning.calibration;
	const struct pmemu_accounts_info *accounts = &target->accounts;
	double node_ns = (double)node->dram_latency_ps / PS_PER_NS;
	double extra_ns = target->tuning.device.read_latency_ns - node_ns;
	double misses = (double)accounts->load_stall_ns * PS_PER_NS /
			(node->stall_per_miss_ps ?: 1);
	double slow = accounts->read_lines;

	if (extra_ns >= 1 && accounts->computed_ns / extra_ns > slow)
		slow = accounts->computed_ns / extra_ns;
	return slow <= SLOW_MISSES_LIMIT * misses ||
	       slow * node_ns <= SLOW_TIME_LIMIT * accounts->user_ns;
}

static void warn_of_idle_memory(const struct pmemu_target_info *target,
				struct pmemu_findings *findings)
{
	const struct pmemu_device *device = &target->tuning.device;
	u32 node = device->slow_nodes ?
			   (u32)__builtin_ctzll(device->slow_nodes) :
			   device->slow_node;

	if (*device->slow_path)
		remark(&findings->warnings,
		       "%snearly nothing was slow, as few misses were in mappings of the slow path; compare it with /proc/PID/maps, and mind that read() and write() are not slowed",
		       target->accounts.flushed_lines ?
			       "but for the flushes, " :
			       "");
	else if (device->slow_pmalloc)
		remark(&findings->warnings,
		       "nearly nothing was slow, as few misses were in memory from pmemu_malloc() or pmalloc(); allocate the data with those, after the start");
	else if (target->accounts.flushed_lines)
		remark(&findings->warnings,
		       "but for the flushes, nearly nothing was slow, as little memory came from node %u; create the pool anew there, as on a tmpfs mounted with mpol=bind:%u or under 'numactl --membind %u'",
		       node, node, node);
	else
		remark(&findings->warnings,
		       "nearly nothing was slow, as little memory came from node %u; put the data there, as with 'numactl --membind %u', pmemu_malloc() or pmalloc()",
		       node, node);
}

static void add_notes(const struct pmemu_target_info *target,
		      struct pmemu_findings *findings)
{
	const struct pmemu_calibration *calibration =
		&target->tuning.calibration;
	struct pmemu_remarks *notes = &findings->notes;

	if (findings->coarse)
		remark(notes,
		       "the model is coarse: it counts misses, not stalls, and takes %g to be in flight at once (--parallelism)",
		       pmemu_parallelism(calibration));
	else if (calibration->parallelism_pct > 100)
		remark(notes,
		       "the stated parallelism is not used, as this model sees how misses overlap");
	for (size_t note = 0; note < PMEMU_NR_NOTES; note++)
		if ((target->notes & BIT(note)) && note_texts[note])
			remark(notes, "%s", note_texts[note]);
	if (target->notes >> PMEMU_NR_NOTES)
		remark(notes,
		       "the module has a note that this program is too old to read; upgrade it");
	if (target->tuning.device.kernel_time &&
	    findings->kernel_share > KERNEL_SHARE_LIMIT)
		remark(notes,
		       "the target's own stalls in the kernel are charged, but kernel threads, such as those of write-back, stay unslowed");
	if (target->tuning.broken_signals)
		remark(notes,
		       "these counters failed their trial, and are not used: %s",
		       pmemu_signal_names(target->tuning.broken_signals)
			       .message);
	if (target->tuning.prefetch_gain_pct > 100)
		remark(notes,
		       "this CPU counts only %u%% of prefetched lines, so the rest are estimated",
		       100 * 100 / target->tuning.prefetch_gain_pct);
}

static void add_warnings(const struct pmemu_target_info *target,
			 struct pmemu_findings *findings)
{
	const struct pmemu_accounts_info *accounts = &target->accounts;
	const struct pmemu_device *device = &target->tuning.device;
	bool is_over = target->state != PMEMU_TARGET_RUNNING;
	bool only_flushes = (pmemu_device_settings(device) & PMEMU_COSTS) ==
			    BIT(PMEMU_DEVICE_A_FLUSH_LATENCY_NS);

	if (findings->kernel_share > KERNEL_SHARE_LIMIT && !device->kernel_time)
		remark(&findings->warnings,
		       "%.0f%% of the target's time was in the kernel, which is not slowed",
		       findings->kernel_share * 100);
	if (!is_over && *target->selector.cgroup && !target->threads_seen)
		remark(&findings->warnings,
		       "no thread has been in this cgroup yet, so nothing is slowed");
	if ((is_over || accounts->user_ns) &&
	    pmemu_device_names_memory(device) && !only_flushes &&
	    !was_never_resumed(target) && is_slow_memory_idle(target))
		warn_of_idle_memory(target, findings);
	if (is_over && only_flushes && !accounts->drains)
		remark(&findings->warnings,
		       "nothing was slowed: a flush latency reaches only programs that use libpmemu, are built with pmemu-inline, or run with --pmdk");
}

static struct pmemu_error slow_memory_of(const struct pmemu_tuning *tuning)
{
	const struct pmemu_device *device = &tuning->device;
	struct pmemu_error words = pmemu_device_memory(device);

	if (!*words.message)
		pmemu_error_append(&words,
				   device->has_slow_bp ? "interleaved" : "all");
	if (*device->second_tier)
		pmemu_error_append(&words, ", then %s as %s (%s)",
				   pmemu_device_memory(&tuning->second).message,
				   device->second_tier,
				   pmemu_device_describe(&tuning->second).text);
	return words;
}

void pmemu_findings_derive(const struct pmemu_target_info *target,
			   struct pmemu_findings *findings)
{
	const struct pmemu_accounts_info *accounts = &target->accounts;
	double busy_ns = (double)accounts->kernel_ns + accounts->user_ns;
	bool running = target->state == PMEMU_TARGET_RUNNING;

	*findings = (struct pmemu_findings){
		.state = name_of(state_names, ARRAY_SIZE(state_names),
				 target->state),
		.model = pmemu_model_name(target->model) ?: "unknown",
		.signals = pmemu_signal_names(
			target->signals & pmemu_model_signals(target->model)),
		.constants = pmemu_origin_name(target->origin),
		.backend = pmemu_backend_name(target->backend),
		.threads = running ? target->threads : target->threads_seen,
		.slow_memory = slow_memory_of(&target->tuning),
		.slow_share = -1,
		.coarse = target->notes & BIT(PMEMU_NOTE_COARSE),
	};
	if (accounts->kernel_ns)
		findings->kernel_share = accounts->kernel_ns / busy_ns;
	if (accounts->epochs)
		findings->mean_epoch_ns = accounts->user_ns / accounts->epochs;
	if (accounts->load_stall_ns)
		findings->slow_share = (double)accounts->slow_stall_ns /
				       accounts->load_stall_ns;
	else if (target->samples)
		findings->slow_share = (double)target->slow_samples /
				       target->samples;
	if (busy_ns)
		findings->sampling_error = STANDARD_ERRORS_AT_95 *
					   target->sampling_error_ns /
					   (busy_ns + accounts->computed_ns);
	add_history(target, findings);
	add_warnings(target, findings);
	add_notes(target, findings);
}
