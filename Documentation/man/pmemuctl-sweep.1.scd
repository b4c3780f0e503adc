pmemuctl-sweep(1)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemuctl-sweep - time a command at each of several latencies, and plot that

# SYNOPSIS

*pmemuctl sweep* (*--latency* _list_ | *--device* _NAME_) [_option_...] *--* _command_ [_argument_...]

# DESCRIPTION

A _point_ is one combination of the lists, or the native baseline. Each round runs
the command once at every point, and starts one point later than the round before, so
that a drift in the machine's speed affects all points alike.

Progress goes to standard error, unless that and the CSV or JSON are on a terminal.
At the end a bar chart gives each point's median, its spread (the range over the
median) and its ratio to native. The chart, the plot, the CSV and the JSON all have
the runs' notes and warnings, and where the command was placed.

The command gets no input. Its output goes through pipes to *$TMPDIR* or _/tmp_, to
be searched for the metrics, and is not shown. What it leaves running is no longer
slowed. *PMEMU_SWEEP* is set, so that libnvmemul does not slow the baseline.

A bandwidth takes counters, so at points with and without one the model may get
different signals. The chart warns of that, and *--model stalls* prevents it.

A run that is not _ok_ is listed with its reason, and is never part of a median:

_failed_
	The command or *--prepare* ended with a status other than 0, a metric is
	missing, or the output could not be stored.

_degraded_
	Its target was degraded, changed, paused from outside or never resumed.
	Or another target slowed the command or the server, in a baseline too. Or
	the sweep, the command or the server was stopped or frozen, as by Ctrl-Z;
	such a run is made again, up to three times in all.

_interrupted_
	SIGHUP, SIGINT, SIGQUIT or SIGTERM ended the sweep. Other signals that come
	during a run are the command's.

A baseline run has no target, so the module records no interference with it. Instead
the sweep looks for other targets, and for stopped children and servers, 50 times in a
run, but no more often than every 20ms and at least once a second.

# LISTS

A list has up to 64 values and ranges between commas, and all lists together make
up to 256 points. Values are sorted, and each needs its unit.

[[ *List*
:[ *Values*
|  150ns,300ns,1us
:  those three
|  200ns..1us
:  five, evenly spaced
|  200ns..1us:400ns
:  200ns, 600ns, 1us
|  1GB/s..4GB/s:x2,unlimited
:  1GB/s, 2GB/s, 4GB/s, no limit
|  0%..100%:50%
:  0%, 50%, 100%

# OPTIONS

*--latency*, *--read-latency*, *--write-latency*, *--flush-latency* _list_++
*--bandwidth*, *--read-bandwidth*, *--write-bandwidth* _list_++
*--sequential-latency*, *--block-size*, *--slow-fraction* _list_
	The figures to sweep. Any one in the first two lines will do. They override those of *--device*,
	which alone makes one point. *--bandwidth* does not go with the other two
	bandwidths.

*--runs* _N_
	The number of rounds, from 1 to 1000. The default is 5.

*--metric* _NAME_=_REGEX_
	A figure that the command prints; up to 8 may be given. It is the first
	group, or else the whole match, on the last line of standard output that
	matches, or failing that of standard error. A match that is only a piece of
	a number, as 345 is of 12,345, fails the run. A filter that outlives the
	command has two seconds to pass its output on.

	The syntax is that of *grep -E*, with \\d for a digit and no
	back-references. Groups nest up to 20 deep, and a pattern has up to 1000
	parts with its repeats written out. A run fails if it takes over a second
	to find the figure in a line that matches.

*--prepare* _CMD_
	A shell command to run before each run, unslowed and untimed.

*--pid* _N_, *--cgroup* _PATH_, *--unit* _NAME_
	Slow this server for the length of each run. The command is its client, and
	is not slowed. A server of which any part is slowed already is refused, as
	it has no baseline. If one socket of two is slow, keep the server on the other
	yourself.

*--csv* [_FILE_]
	Write a row for each run as it ends, with the machine, kernel, calibration,
	model and version. Only a run whose status is ok has values in *time_s* and
	the metrics. A slowed run also has its *kernel_share*, *warnings* and
	*notes*. *curve_points* has the device's curves at that point, or "none".
	New columns go last.

*--json* [_FILE_]
	Write one object: the same origin, *runs*, and *points* with their medians.
	A file is valid JSON after every run, and *complete* tells whether all ran.

*--resume*
	Go on from the *--csv* or *--json* file, or from its _FILE_.partial if that
	is later, and make only the runs that have no good result. The others stay
	listed. With no such file the sweep begins, so a batch job that is requeued
	needs only one command line. A higher *--runs* adds rounds.

	It refuses another command, other lists, another kind of CPU, a device whose
	figures or *curve_points* have changed, and other options that bear on a
	result. A server may have another pid. The CSV of
	version 0.1.0 names neither command nor options, so there it cannot check
	them. A sweep of 0.1.0 goes on with *--no-settle*, and without kernel time
	if it had none. Without *--model*, a sweep goes on with the model that it had.
	A CSV that a spreadsheet has saved must have commas, decimal
	points and the same columns, and its figures are taken as they were saved.

*--plot* _FILE_
	Draw the medians and ranges with *gnuplot*(1), at the end or when
	interrupted. The name ends in .svg, .png or .pdf. Run time and each metric
	get a panel. The first list above that has several values is the x axis,
	and the others make the curves.

*--plot-only* _NAME_
	Draw only the panel of this metric, or of *time_s*.

Without a file, *--csv* or *--json* has standard output, and the chart goes to
standard error.

*--device*, *--best-effort*, *--share*, *--slow-node*, *--slow-path*, *--slow-pmalloc*,
*--second-tier*, *--kernel-time*, *--no-kernel-time*,
*--dram-latency*, *--stall-per-miss*, *--parallelism*, *--model*, *--paused*,
*--pmdk* and *--no-settle* are as in *pmemuctl*(1). The native runs preload what the
slowed ones do.

# FILES

Each run is added to the CSV and JSON files as it ends, and synced. A write that
fails is taken back, so neither holds half a row; one that a power cut tears is
dropped by *--resume*. Their directory must be writable, and a file has one sweep
at a time. A terminal, a pipe or a log that the shell has opened is just written to.

If _FILE_ has earlier results, the new ones go to _FILE_.partial. That takes its
place only when the sweep has finished and a slowed run was good. The same holds
for a plot. The _FILE_.partial of an earlier sweep becomes _FILE_.partial.1 at the
first good run, and is removed when _FILE_ is replaced. A sweep that is refused
changes nothing.

# EXIT STATUS

0 if every point has a good run in every round, 1 if not or if the sweep could not
be made, and 2 for a usage error. A sweep that signal _N_ interrupts saves its
results and dies of it, which a shell shows as 128+_N_.

# EXAMPLES

```
pmemuctl sweep --latency 150ns,300ns,1us --plot sort.pdf -- sort big.txt

pmemuctl sweep --latency 200ns..1us --unit redis-server --csv redis.csv \\
	--metric 'GET/s=([0-9.]+) requests per second' \\
	--plot redis.svg --plot-only GET/s -- redis-benchmark -q -t get
```

# SEE ALSO

*pmemuctl*(1)
