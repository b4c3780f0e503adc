pmemuctl(1)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemuctl - run programs as if their memory were slower

# SYNOPSIS

*pmemuctl* [_command_] [_option_...]

*pmemuctl* *--help* [_command_]

*pmemuctl* *--version*

# DESCRIPTION

pmemu reads from the CPU's counters how long a thread has waited for DRAM, and
makes it spin for the extra time that a slower memory would have taken.

A _device_ is the memory to imitate: its latencies and bandwidths. A latency is
the total that a pointer chase sees, not an addition to DRAM's. A _target_ is what
is slowed: a process with its threads and descendants, or a cgroup with all below
it. A target is _degraded_ when its figures cannot be trusted, and its report then
says why. A thread's delay is computed once in each _epoch_, a short stretch of its
run time.

The targets live in the module pmemu.ko, so *pmemud*(8) need not be running. Root
may do anything. Members of the group named in *pmemu.conf*(5) may start, change,
stop and see targets made of their own processes.

pmemu has been tested on a simulated PMU, and has not yet run on a real one.

# COMMANDS

With no command, pmemuctl shows the status.

## run

*pmemuctl run* _device-option_... [_option_...] *--* _command_ [_argument_...]

Run a command on slower memory, from its first instruction; it never starts
unslowed. It keeps standard input and output, and the report goes to standard
error when it ends. Descendants that outlive it stay slowed until *stop*.

Signals sent to pmemuctl go on to the command, and if one kills the command, pmemuctl
dies of it too, after the report. As under *timeout*(1), a command may get a signal
twice if another program sends it to the whole job.

It needs no *numactl*(8): each node's memory is charged from its own latency. Only
where the CPU cannot tell nodes apart does it place the command, and it then says so.
machines.md in the documentation has the rules.

If *--slow-node* names one socket of two, it keeps the command on the other's CPUs. It leaves the
memory policy alone if only some nodes or files are slow.

With *--profile* the report lists the mappings and functions that the delay came from.

With *--timeline* _FILE_ [*--interval* _T_] it saves a row of CSV about every 100ms, or
every _T_ (at least 10ms), and one at the end. A row covers all the target's threads, since
the row before. A cell is empty where there is nothing to go by. If a row cannot be
written, the timeline ends there and the run fails.

[[ *Column*
:[ *Meaning*
|  time_s, interval_s
:  the time since the command began, and since the last row
|  delay_ns
:  the delay that was paid or credited, and that of flushes
|  slowdown
:  CPU time / (CPU time - delay)
|  read_bytes_per_s, read_is_estimate, write_bytes_per_s
:  the slow memory's traffic, as in *status --watch*
|  slow_share
:  the slow memory's share of the stalls on loads, from 0 to 1. On AMD it is that of the samples, if there are any
|  degraded
:  1 once the run is degraded, else 0

Other options: *--model*, *--no-inject*, *--paused*, *--quartz-config*, *--pmdk*,
*--no-settle*, *--output*, *--json*.

## start

*pmemuctl start* _device-option_... (*--pid* _N_ | *--cgroup* _PATH_ | *--unit* _NAME_)

Slow what is already running, and print the new target. A cgroup's target follows
the tasks that move in and out.

Other options: *--model*, *--no-inject*, *--paused*, *--json*.

## set

*pmemuctl set* _device-option_... (*--pid* _N_ | *--id* _N_ | *--cgroup* _PATH_ | *--unit* _NAME_)

Change the device of a running target. What is not given stays as it is, and the
totals carry on. The value *none* clears a setting, and *--device* replaces every
latency, bandwidth and curve. The calibration stays too, unless the slow memory changes.

Other options: *--json*.

## pause

*pmemuctl pause* [*--pid* _N_ | *--id* _N_ | *--cgroup* _PATH_ | *--unit* _NAME_] [*--json*]

Let all of a target's threads run at full speed, uncounted. With no target named,
it is the one that the command runs in, and nothing is printed.

## resume

*pmemuctl resume* [*--pid* _N_ | *--id* _N_ | *--cgroup* _PATH_ | *--unit* _NAME_] [*--json*]

Slow them again. A script under *run --paused* can call this, with no target named,
once it has loaded its data.

## stop

*pmemuctl stop* (*--pid* _N_ | *--id* _N_ | *--cgroup* _PATH_ | *--unit* _NAME_ | *--all* | *--session* _N_) [*--json*]

Stop slowing a target, and print its final report. Its processes carry on at full
speed. This also clears a target that has ended. A target whose report could not be
written stays listed, for another *stop*.

*--session* takes the counters from a *stat*, whose counts are then degraded. Root's
*--all* does so for every member's.

## status

*pmemuctl status* [*--pid* _N_ | *--id* _N_ | *--cgroup* _PATH_ | *--unit* _NAME_] [*--threads*] [*--json*]

Show the machine, and the targets with their delays. A target whose processes have
all ended stays listed until *stop* clears it. Each *stat* that holds counters is
listed as a session.

With *--watch* [*--interval* _T_] [*--count* _N_], show a table of targets and their
threads every second, or every _T_ (at least 10ms), until interrupted or _N_ are
shown. Each figure is of the last interval. _SLOWDOWN_ is CPU time / (CPU time -
delay), and _DELAY_ is delay / CPU time. _WRITE_ is counted only for a device that
needs it, and is otherwise a dash. Where no lines are counted, _READ_ is marked with ~
and estimated from the stalls, which miss prefetched and overlapped lines. _WRITE_
includes flushed lines. With *--json*, each table is one line.

## devices

*pmemuctl devices* [*--json*]

List the presets and the devices of *pmemu.conf*(5), with their sources and what
about them is unconfirmed. This needs neither the module nor root.

*pmemuctl devices show* _NAME_ [*--plot* _FILE_] [*--json*]

Show one of them. *--plot* has gnuplot draw its latency against its bandwidth, as pmemu
imitates it for each mix of reads and writes. _FILE_ ends in .svg, .png or .pdf.

*pmemuctl devices import* *--name* _NAME_ [_option_...] _FILE_...

Print a device for *pmemu.conf*(5), from measurements of a real one. A _FILE_ is the
output of Intel's Memory Latency Checker (MLC), whole or of *--loaded_latency*, or
Mess's or PROFET's JSON. devices.md in the documentation says how the figures are chosen.

*--reads* _PERCENT_
	The share of reads in a table of MLC's that does not say it, as after MLC's *-o*.

*--clock* _FREQUENCY_, *--latency-unit* *ns*
	A JSON file's latencies are cycles of this clock, as PROFET's are; or they
	are nanoseconds. One of the two is needed unless its bandwidths are in GB/s.

*--bandwidth-unit* *MB/s*|*GB/s*
	A JSON file whose peak is below 1000 is taken to be in GB/s, and above 4000
	in MB/s. Between the two, this is needed.

*--json*
	Print the device as *devices --json* does, but with all that was measured in
	its *curves*.

*pmemuctl devices measure* *--node* _N_ *--name* _NAME_ [*--json*]

Measure the memory of NUMA node _N_ under load, and print a device as *import* does.
It keeps one socket's CPUs busy for some seconds, within the affinity that it was given,
and needs neither the module nor root. devices.md has the method.

## sweep, plot, predict, doctor, calibrate, selftest, stat, events, pcl

Each has its own page, as *pmemuctl-sweep*(1). A command that needs a calibration
makes one, so *calibrate* is seldom needed.

## config

*pmemuctl config check* [_file_]

Check a configuration, by default _/etc/pmemu/pmemu.conf_, as *pmemud*(8) does,
and print what it sets, in a form that loads again. An error gives the file, the
line and the wrong value, and the status is 1. This needs neither the module nor
root. A note says if the units were not looked up, for want of systemd, or the
latencies not compared with DRAM's, for want of a calibration.

# DEVICE OPTIONS

Any one latency or bandwidth makes a device. An option that this machine cannot
honour is refused. devices.md in the documentation says what each charges and needs.

A time _T_ needs its unit, as in 300ns or 0.3us, and is at most 100us. A bandwidth
_B_ is from 1MB/s to 4TB/s, in kB/s, MB/s, GB/s, TB/s or KiB/s to TiB/s. A small b
is refused, as it may mean bits. *none*, and *unlimited* for a bandwidth, leave a
setting out.

*--latency* _T_, *--read-latency* _T_
	The total read latency, from DRAM's own up.

*--write-latency* _T_
	The latency of a miss that evicts a dirty line, and of a non-temporal store.

*--flush-latency* _T_
	The latency of a flush and drain, through *libpmemu*(3), *--pmdk*, or a program's
	own instructions if it is built with *pmemu-inline*. A run whose program has other
	flush instructions is degraded: see *libpmemu*(3).

*--read-bandwidth* _B_, *--write-bandwidth* _B_, *--bandwidth* _B_
	Limits on the target's traffic. The last sets each that is not given.

*--sequential-latency* _T_
	The latency of a line that a prefetcher has asked for. It has no effect unless
	it is below the read latency.

*--block-size* _SIZE_
	The least that an access takes of a bandwidth: a power of two from 64B to 4KiB.

*--share* _NAME_
	One user's targets with this name draw on the same bandwidth, which must be
	given too.

*--slow-node* _NODES_
	Slow only the memory of these NUMA nodes, as in 2, 1,3 or 2-3. This and the next
	three need a CPU that samples addresses, unless the slow memory is one socket
	of two: see tiers.md in the documentation.

*--slow-path* _PATH_
	Slow only the mappings of this file, or of the files below this folder, and
	what *pmemu_malloc*() gives. It need not exist yet.

*--slow-pmalloc*
	Slow only what *pmemu_malloc*() and *pmalloc*() give.

*--second-tier* _NAME_
	Slow other nodes or files too, as that device of *pmemu.conf*(5), which
	names them.

*--slow-fraction* _P_%
	Slow that share of memory, as if the device's pages were interleaved with
	DRAM's. It does not go with the four above.

*--kernel-time*, *--no-kernel-time*
	Charge the target's stalls in the kernel too, which is the default, or do not.
	*pmemu.conf*(5) can forbid it to members.

*--device* _NAME_
	One that *devices* lists. The options above override its settings. A preset's
	write latency or bandwidth that this machine cannot honour is left out, and
	degrades the run only if it could have mattered. Where a preset's write or
	flush latency equals its read latency, it follows *--latency*.

*--best-effort*
	Leave out a write latency or a bandwidth that this machine cannot honour.
	The report lists them, and the run is not degraded for it.

*--dram-latency* _T_
	DRAM's latency, in place of the calibrated one, on every type of core. For
	one slow socket of two, it is that socket's as seen from the other.

*--stall-per-miss* _T_
	Likewise the part of that latency which the CPU counts as a stall.

*--parallelism* _N_
	How many of the program's misses are in flight at once, from 1, the default,
	to 64. Only a coarse model uses it: see *--model*.

# OTHER OPTIONS

An option that takes a value may be given only once.

*--pid* _N_
	A process, with its threads and descendants. The number is read in the
	caller's pid namespace.

*--id* _N_
	A target, by the number that *status* shows.

*--cgroup* _PATH_
	A cgroup (v2), with all below it, such as /system.slice/redis.service.

*--unit* _NAME_
	A systemd unit's cgroup. Without a suffix, .service is implied.

*--session* _N_
	A counting session, by the number that *status* shows.

*--all*
	Every target that *status* shows.

*--model* _M_
	The delay model. The default, *unified*, has the terms that the CPU and its
	free counters allow. *full*, *stalls*, *weighted*, *misses* and *quartz*
	reproduce earlier results; model.md in the documentation compares them. A model that counts nothing but misses is coarse, and
	reports say so.

*--no-inject*
	Compute the delay without paying it.

*--paused*
	Begin at full speed, until *resume*.

*--quartz-config* _FILE_
	Take the device, the NUMA nodes and the statistics report from Quartz's
	nvmemul.ini and the *NVMEMUL\_\** variables. Other options override it. See
	quartz.md in the documentation.

*--pmdk*
	Charge the persists of programs that use libpmem, libpmem2 or libpmemobj, and
	have those take any file for persistent memory. See *libpmemu*(3).

*--no-settle*
	Do not preload the library that has the command pay its delay before it reads a
	clock or uses a lock. Its own percentiles are then not valid for operations shorter than
	a lump (see REPORTS). See *libpmemu*(3).

*--threads*
	List each thread too.

*--watch*, *--interval* _T_, *--count* _N_
	Show a live table, every _T_, _N_ times.

*--profile*
	Say where a run's delay came from. It needs sampled addresses.

*--timeline* _FILE_
	Save a run's delay, traffic and slow share over time: see *run*.

*-o*, *--output* _FILE_
	Write the report to this file, or with *-* to standard output. A file's old
	text is replaced only by a whole report. The report is appended instead if
	pmemuctl was started with the file open for writing, as with _/dev/stdout_,
	or if something else writes to it meanwhile. A report that cannot be written
	goes to standard error, and *stop* can still collect it.

*--json*
	Report in JSON, with the units in the keys.

*-h*, *--help*
	Show the commands, or one command's options.

*-V*, *--version*
	Show the version.

# REPORTS

All the delay that the model computes is accounted for:

	computed = paid + credited + owed + dropped

_paid_ was spent spinning. _credited_ is the cost of pmemu's own interruptions,
which counts as delay. _owed_ is not yet paid, and _dropped_ never will be.

A thread pays in _lumps_, and the report gives their mean length, weighted by length.
Compare that with the operations that the program times. Those much longer than a lump are
timed right. So are those of a lump or more that end in a _settlement_: a payment that the
program asks for. Of shorter ones only the mean is right.

The report splits the computed delay among the device's settings. The delay of
flushes is paid by the program itself, and shown apart.

With *--no-kernel-time*, only stalls in user mode are charged. The larger a target's
share of kernel time, which the report gives, the more of its work runs unslowed.

A _note_ says how the figures were made, and a _warning_ what may make this run
mislead.

The report says what has interfered with the target. These are warnings for a target
of *start*, and degrade a *run*:

- its device or its share's was changed from outside, or the machine's
  epoch bounds were;
- it was paused from outside, or resumed from outside when it had not begun paused;
- it began paused and was never resumed;
- another target held some of its threads;
- other targets or a *stat* had the counters, so that its model lost a term.

What a program does to its own target is a note. A command that was stopped and
continued, as by Ctrl-Z, is a warning: its delay is right, but not the time on its
clock.

With *--json*, a target is one object; *status* and *stop --all* print
{"targets": [...]}. Among its keys:

[[ *Key*
:[ *Meaning*
|  id, pid, cgroup, state
:  The target; it is running, ended or stopped
|  read_latency_ns, read_bandwidth_bytes_per_s, ...
:  The device's settings; null if not set
|  curves
:  Those in force. Each has read_pct, the share of reads, and points of latency_ns and bytes_per_s, by rising bandwidth
|  computed_ns, paid_ns, credited_ns, owed_ns, dropped_ns
:  As above; devices.md names each setting's part
|  threads, epochs, mean_epoch_ns, longest_epoch_ns
:  What was slowed, and how long its epochs were
|  lump_ns, settlements
:  How finely the delay was paid, and how often the program asked to pay
|  model, backend, epoch_min_ns, epoch_max_ns, calibration, machine, kernel, version
:  How and where the figures were made
|  signals, constants
:  What the model read; and *fitted*, *published* or *nominal*. calibration has their values: stream_depth, stream_depth_measured, late_gain, late_slack_ns
|  slow_share_pct, samples, delay_error_pct
:  The slow memory's share of the waits; the number of samples behind it; their chance error at 95% confidence, as a percentage of the time on the device
|  second
:  A second tier's settings, and its computed_ns; or null
|  profile
:  Of *run --profile*: the lists mappings and functions, whose rows have name, delay_ns, samples and share_pct; a function's has file too
|  placement
:  Where *run* put the command, and why; null if it did not
|  notes, warnings, left_out
:  Lists, which may be empty
|  degraded
:  null, or the reason

# EXIT STATUS

0 for success, 1 for failure and 2 for a usage error; *sweep* and *stat* have more,
in their own pages. *run* gives its command's status, or:

*125*
	pmemuctl failed or was used wrongly; or the command gave 0, but the run was
	degraded or its report could not be written.

*126*
	The command cannot be run.

*127*
	The command was not found.

*128*+_N_
	Signal _N_ killed the command, and then pmemuctl.

# ENVIRONMENT

*PMEMU_CONFIG*
	The configuration, in place of _/etc/pmemu/pmemu.conf_.

*PMEMU_STATE_DIR*
	The calibration's directory, in place of _/var/lib/pmemu_.

# FILES

_/etc/pmemu/pmemu.conf_
	Machine settings, devices and rules. *pmemu.conf*(5) says which of them each
	command takes.

_/usr/share/pmemu/devices.conf_
	The presets. It is found from the program's own directory.

_/var/lib/pmemu/calibration.json_
	The stored calibration. One in a newer format is refused, and never replaced.

# EXAMPLES

Sort on memory of 300 ns, and keep the report:

	pmemuctl run --latency 300ns --json -o report.json -- sort big.txt

Put a program's memory on Optane:

	pmemuctl run --device optane-100 -- ./program

Slow a service, make it slower, and let it go:

```
pmemuctl start --latency 300ns --unit redis-server
pmemuctl set --latency 1us --unit redis-server
pmemuctl stop --unit redis-server
```

# SEE ALSO

*pmemuctl-sweep*(1), *pmemuctl-plot*(1), *pmemuctl-predict*(1), *pmemuctl-doctor*(1),
*pmemuctl-calibrate*(1), *pmemuctl-selftest*(1), *pmemuctl-stat*(1),
*pmemuctl-events*(1), *pmemuctl-pcl*(1), *libpmemu*(3), *pmemu.conf*(5),
*pmemud*(8), *perf-stat*(1)
