pmemuctl-sweep(1)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemuctl-sweep - time commands on several devices, and plot that

# SYNOPSIS

*pmemuctl sweep* (*--device* _list_ | *--latency* _list_) [_option_...] *--* _command_ [_argument_...]++
*pmemuctl sweep* (*--device* _list_ | *--latency* _list_) [_option_...] *--command* _NAME_=_CMD_...

# DESCRIPTION

*sweep* times commands natively and on slower memory, for every value in the lists that
you give. A _point_ is one combination of them: a command, a value of each parameter, and a
device with its figures. Each command with its parameters also has one native baseline,
which the devices share. Each round runs every point once, and starts one device later than
the round before, so that a drift in the machine's speed affects all points alike.

Progress, with the time left, goes to standard error. It is left out if the CSV or JSON
is printed on the terminal too.
At the end a bar chart gives each point's median, its spread (the range over the
median) and its ratio to native. The chart, the plot, the CSV and the JSON all have
the runs' notes and warnings, and where the command was placed.

The command gets no input. Its output goes through pipes to *$TMPDIR* or _/tmp_, to
be searched for the metrics, and is not shown; only *--keep-output* saves it. What it leaves running is no longer
slowed. *PMEMU_SWEEP* is set, so that libnvmemul does not slow the baseline.

A bandwidth takes counters, so at points with and without one the model may get
different signals. The chart warns of that, and *--model stalls* prevents it.

A run that is not _ok_ is listed with its reason, and is never part of a median:

_failed_
	The command or *--prepare* ended with a status other than 0, a metric is
	missing, the output could not be stored, or the run met its *--timeout*.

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

A list of figures has up to 64 values and ranges between commas. They are sorted, and
each needs its unit. Devices and figures may have at most 256 combinations, and a whole
sweep at most 20,000 points.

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

*--device* _list_
	Up to 64 names, which keep their order. They must slow the same nodes or files.

*--latency*, *--read-latency*, *--write-latency*, *--flush-latency* _list_++
*--bandwidth*, *--read-bandwidth*, *--write-bandwidth* _list_++
*--sequential-latency*, *--block-size*, *--slow-fraction* _list_
	The figures to sweep, which override each device's. Without *--device*, one
	from the first two lines is needed. *--bandwidth* does not go with the other two
	bandwidths.

*--parameter* _NAME_=_list_
	Each value takes the place of {_NAME_} in the commands, *--prepare* and *--cleanup*.
	Other braces stay. A value is text, and stays one argument; in a shell command it
	is quoted for that shell, also between your own quotes, though not in a here-document. Up to 32 parameters may be
	given, each with up to 10,000 values, which keep their order. Write a comma in a value as \\,.
	Numbers can be ranges: 1..8, 0..100:25 or 1..64:x2.

*--command* _NAME_=_CMD_
	One of up to 64 shell commands to compare, in place of the one after *--*. The
	shell's own start is part of its time.

*--runs* _N_
	The number of rounds, from 1 to 1000. The default is 5.

*--precision* _P_%, *--max-runs* _N_
	In place of *--runs*: after 5 rounds, go on until the 95% confidence interval is
	within _P_% of the mean, for each metric or else for the time. A baseline and its devices
	go on together, for up to _N_ rounds; by default 100.

*--warmup* _N_
	Runs of each point that come before its first, and do not count. A resumed sweep
	makes them again. The default is none.

*--timeout* _T_
	Kill the command and its descendants after that time, such as 600s.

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

*--cleanup* _CMD_
	The same after each run, however that ended. If it fails, the run stands, but the
	sweep's status is 1.

*--keep-output* _DIR_
	Save each run's output there, as a .out and a .err file. The column *output_files*
	names them. No earlier file is replaced.

*--dry-run*
	List the runs in their order, and make none. It needs no module. With *--resume* it
	lists those that are missing.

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
	*point* names the device and its figures, *command_name* the command, and each
	parameter has a column of its name. New columns go last.

*--json* [_FILE_]
	Write one object: the same origin, *runs*, and *points*. A point has the *median*, *min*,
	*max* and *mean* of its time and metrics, the *margin* of that mean at 95% confidence,
	and *vs_native*: the median over that of the baseline on the same host.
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
	A CSV that a spreadsheet has saved must have the same
	columns, and its figures are taken as they were saved.

*--plot* _FILE_
	Draw the results as *pmemuctl plot --notes* does, at the end or when
	interrupted. The name ends in .svg, .png or .pdf.

*--plot-only* _NAME_
	Draw only the panel of this metric, or of *time_s*.

Without a file, *--csv* or *--json* has standard output, and the chart goes to
standard error.

*--best-effort*, *--share*, *--slow-node*, *--slow-path*, *--slow-pmalloc*,
*--second-tier*, *--kernel-time*, *--no-kernel-time*,
*--dram-latency*, *--stall-per-miss*, *--parallelism*, *--model*, *--paused*,
*--pmdk* and *--no-settle* are as in *pmemuctl*(1). The native runs preload what the
slowed ones do.

# SLURM

*--slurm*
	Submit the runs as a job array, wait, and add each task's runs to the *--csv* and
	*--json* files as it ends; at least one such file is needed. The submitting host
	needs no module, and the cluster no plugin.
	It does not go with a server or with *--precision*.

*--sbatch* _OPTIONS_
	Your own options for *sbatch*(1), split as a shell would. Repeatable. The defaults
	are *--nodes=1 --exclusive --requeue*.

A task makes one round of one command with one value of each parameter, so each slowed run
has a baseline from its own node. A run that lacks one is degraded. An array has at most 1000
tasks; beyond that, each does the work of several. The nodes must have the same paths as here for pmemuctl, the command and the
results, and you must be in pmemu's group there. The column *slurm_job* names the task.

A task that is requeued keeps its runs. With *--resume*, only the missing ones are submitted.
A node that finishes another's round makes a baseline of its own.

Ctrl-C cancels the job. After any other end of pmemuctl the job goes on, and *--resume*
waits for it. The tasks' runs and logs are meanwhile in the folder _FILE_.slurm.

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

0 if every point has a good run in every round and is as precise as asked, 1 if not or if the sweep could not
be made, and 2 for a usage error. A sweep that signal _N_ interrupts saves its
results and dies of it, which a shell shows as 128+_N_.

# EXAMPLES

```
pmemuctl sweep --latency 150ns,300ns,1us --plot sort.pdf -- sort big.txt

pmemuctl sweep --device cxl-a,cxl-d --parameter threads=1..8:x2 --csv runs.csv \\
	--command 'sort=sort --parallel={threads} big.txt' \\
	--command 'xz=xz -c -T{threads} big.txt' --slurm --sbatch '-p batch -t 30'

pmemuctl sweep --latency 200ns..1us --unit redis-server --csv redis.csv \\
	--metric 'GET/s=([0-9.]+) requests per second' \\
	--plot redis.svg --plot-only GET/s -- redis-benchmark -q -t get
```

# SEE ALSO

*pmemuctl*(1), *pmemuctl-plot*(1)
