// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/target/timeline.h"

#include <string.h>
#include <unistd.h>

#include "tools/lib/base/samples.h"
#include "tools/lib/base/tsc.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/target/rates.h"

#define DEFAULT_INTERVAL_NS (NS_PER_S / 10)
/* Ten of the longest epochs, as only closed ones are in the accounts. */
#define LEAST_INTERVAL_NS (10 * PMEMU_EPOCH_DEFAULT_MAX_NS)

#define HEADING                                                                  \
	"time_s,interval_s,delay_ns,slowdown,read_bytes_per_s,read_is_estimate," \
	"write_bytes_per_s,slow_share,degraded\n"

static const char *path;
static u64 interval_ns;

const struct cli_option option_timeline = {
	.name = "timeline",
	.value = "FILE",
	.help = "save delay, traffic and the slow share over time, as CSV",
	.own_text = &path,
};

static int apply_interval(struct arguments *args __attribute__((unused)),
			  const char *value, struct pmemu_error *err)
{
	return parse_interval(value, LEAST_INTERVAL_NS, &interval_ns, err);
}

const struct cli_option option_timeline_interval = {
	.name = "interval",
	.value = "T",
	.help = "the time between its rows; by default 100ms",
	.apply = apply_interval,
};

int timeline_check(const struct arguments *args, struct pmemu_error *err)
{
	if (interval_ns && !path)
		return pmemu_fail(err, EINVAL,
				  "--interval needs --timeline FILE");
	if (path && args->output && !strcmp(path, args->output))
		return pmemu_fail(
			err, EINVAL,
			"--timeline and --output cannot both have '%s'; give each its own file",
			path);
	return 0;
}

int timeline_open(struct timeline *timeline, struct pmemu_error *err)
{
	*timeline = (struct timeline){ .is_kept = path };
	if (path && outlet_open(&timeline->outlet, path, STDERR_FILENO, err))
		return pmemu_error_prefix(err, "--timeline: ");
	return 0;
}

void timeline_close(struct timeline *timeline)
{
	outlet_close(&timeline->outlet);
}

void timeline_begin(struct timeline *timeline)
{
	timeline->began_ns = pmemu_now_ns();
	timeline->last_ns = timeline->began_ns;
}

static void put_cell(FILE *out, int decimals, double value)
{
	if (value >= 0)
		fprintf(out, "%.*f", decimals, value);
	fputc(',', out);
}

static void put_row(FILE *out, struct timeline *timeline,
		    const struct pmemu_target_info *target)
{
	double now_ns = pmemu_now_ns(), span_ns = now_ns - timeline->last_ns;
	const struct rates rates =
		rates_between(&timeline->last, &target->accounts, span_ns,
			      target->tuning.calibration.stall_per_miss_ps);
	u64 samples = target->samples - timeline->samples;
	u64 slow_samples = target->slow_samples - timeline->slow_samples;

	if (!timeline->has_heading)
		fputs(HEADING, out);
	put_cell(out, 6, (now_ns - timeline->began_ns) / NS_PER_S);
	put_cell(out, 6, span_ns / NS_PER_S);
	put_cell(out, 0, rates.delay_ns);
	put_cell(out, 4, rates.slowdown);
	put_cell(out, 0, rates.read_bytes_per_s);
	put_cell(out, 0, rates.read_is_estimate);
	put_cell(out, 0, rates.write_bytes_per_s);
	put_cell(out, 4,
		 target->accounts.load_stall_ns || !samples ?
			 rates.slow_share :
			 (double)slow_samples / samples);
	fprintf(out, "%d\n", !!*target->degraded);
	timeline->has_heading = true;
	timeline->last_ns = now_ns;
	timeline->last = target->accounts;
	timeline->samples = target->samples;
	timeline->slow_samples = target->slow_samples;
}

static void add_row(struct timeline *timeline,
		    const struct pmemu_target_info *target)
{
	struct pmemu_error err;
	FILE *draft = outlet_draft(&timeline->outlet, &err);

	if (draft)
		put_row(draft, timeline, target);
	if (draft && !outlet_send(&timeline->outlet, &err))
		return;
	complain("the timeline ends here: %s", err.message);
	timeline->is_kept = false;
}

int timeline_follow(struct timeline *timeline, const struct child *child,
		    struct pmemu_client *client,
		    const struct pmemu_target_info *target)
{
	u64 ns = interval_ns ?: DEFAULT_INTERVAL_NS;
	const struct timespec interval = { ns / NS_PER_S, ns % NS_PER_S };
	struct pmemu_target_info now;
	struct pmemu_error ignored;
	int status;

	/* The final report says why a target could not be read. */
	while (!child_wait_for(child, timeline->is_kept ? &interval : NULL,
			       &status))
		if (!pmemu_client_get_target(client, &target->selector, &now,
					     &ignored))
			add_row(timeline, &now);
	return status;
}

bool timeline_end(struct timeline *timeline,
		  const struct pmemu_target_info *target)
{
	if (timeline->is_kept)
		add_row(timeline, target);
	return timeline->is_kept || !path;
}
