# SPDX-License-Identifier: GPL-2.0
#
# Makes the cells of a row for each function, from the rounds that rows.sh measures. A
# function's true share is its part of truth less native. Errors are in points.

def median: sort | .[length / 2 | floor];

def function_times:
	[scan("(\\w+_slow)_ns (\\d+)") | {(.[0]): (.[1] | tonumber)}] | add;

def shares:
	(.native | function_times) as $native |
	(.truth | function_times | with_entries(.value -= $native[.key])) as $delay |
	.report as $report |
	$delay | keys_unsorted[] as $name | {
		$name,
		native_ms: ($native[$name] / 1e6),
		truth: (100 * $delay[$name] / ($delay | add)),
		profiled: ([$report.profile.functions[]? | select(.name == $name).share_pct] | add // 0),
		samples: $report.samples
	};

map(shares) | group_by(.name)[] |
map(.truth) as $truths |
((map(.profiled) | median) - ($truths | median)) as $error |
((($truths | max) - ($truths | min)) / 2) as $noise |
[
	"--profile: \(.[0].name)(), share of delay",
	(map(.native_ms) | median), ($truths | median), $error, $noise, length, $limit,
	if $noise > $limit and ($error | fabs) < $limit + $noise then "too noisy"
	elif ($error | fabs) > $limit then "MISSED"
	else "met" end,
	.[-1].samples
] | @tsv
