pmemuctl-stat(1)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemuctl-stat - count core and uncore events for a command or a process

# SYNOPSIS

*pmemuctl stat* *-e* _EVENTS_ [_OPTION_...] *--* _COMMAND_ [_ARGUMENT_...]

*pmemuctl stat* *-e* _EVENTS_ [_OPTION_...] *--pid* _N_

# DESCRIPTION

*stat* counts through pmemu.ko until the command or the process ends. With
*--pid*, SIGINT and SIGTERM end the counting too.

Core events count for the process with its present and future threads and
descendants, in user mode unless they end in *:k* or *:uk*. Uncore events count
in every box of every socket, whichever program causes them. Members of pmemu's
group may count their own processes in user mode; all else needs root.

Nothing is multiplexed. *stat* takes the counters that targets and other *stat*
commands have left, and shares those that already count the same event. If the
list does not fit, it names the first event that does not, and runs nothing.

Of the uncore, pmemu programs the CBo, CHA and IIO boxes. For any other unit (IMC,
UPI, M2M), and for load-latency and front-end events, *stat* refuses and prints the
*perf stat* command that counts them.

The report goes to standard error, or with *--pid* to standard output.

# OPTIONS

*-e*, *--event* _EVENTS_
	A list with commas; it may be given again. Each item is the name of an
	event or a metric, a PCL id or name, a raw code such as *0x5305a3*, or
	perf's spelling such as *cha/event=0x50,umask=0x3/*. *cha_3/.../* is one
	box of each socket. See *pmemuctl-events*(1).

*--pcl* _FILE_
	Count the ids of a _data.pcl_, rates too, in user mode. See
	*pmemuctl-pcl*(1).

*--pid* _N_
	Count for a process that is running.

*-I*, *--interval* _T_
	Report what each interval adds, as in *1s* or *100ms*; at least 1 ms. The
	last report covers the rest.

*--per-box*
	Show each uncore box below its socket.

*--threads*
	Show each thread that ran.

*--events-dir* _DIR_
	Where the event files are.

*-o*, *--output* _FILE_
	Write the report here, or with *-* to standard output. See *pmemuctl*(1).

*--json*, *--csv*
	See *OUTPUT*. Where either goes to standard error, warnings appear only
	inside it.

# OUTPUT

*--json* gives one object, or with *-I* one for each interval, each on a line.

[[ *Key*
:[ *Meaning*
|  time_s
:  From the start until this report
|  elapsed_s
:  The time that it covers
|  cpu_time_s
:  The threads' time on a CPU; 0 without a core event
|  degraded
:  null, or why a count cannot be trusted
|  events
:  An object for each item, in order

Each item has:

[[ *Key*
:[ *Meaning*
|  name, unit
:  The unit is "core", an uncore unit, or null for several
|  count
:  The plain count; null for a metric that is no sum
|  value, scale_unit
:  After MetricExpr and ScaleUnit; null where it divides by zero
|  approximate, warning
:  For a PCL mapping, a deprecated event, or one that a type of core lacks
|  degraded
:  As above, for this item
|  sockets
:  For uncore items: socket, count, value, degraded; with *--per-box* also boxes, each with box and those three
|  threads
:  For core items, with *--threads*: tid, comm, count, value, degraded

*--csv* has the same figures in the columns time_s, elapsed_s, name, unit,
socket, box, tid, comm, count, value, scale_unit, approximate, warning and
degraded. An item's total is the row with no socket and no tid.

# EXIT STATUS

The command's, and a signal that killed it kills pmemuctl too; 126 if it cannot be
run and 127 if it is not found. With *--pid*, 0. It is 125 if pmemuctl failed, and in place of 0
if a count is degraded or the report is lost.

# LIMITS

A list has at most 64 items and 32 distinct events, and a user at most 16 *stat*
commands at a time.

# EXAMPLES

Each socket's memory traffic, every second:

	sudo pmemuctl stat -I 1s -e UNC_CHA_REQUESTS.READS,UNC_CHA_REQUESTS.WRITES -- sleep 10

The stalls of each thread of a process that is being slowed:

	pmemuctl stat --threads -e CYCLE_ACTIVITY.STALLS_L3_MISS --pid 1234

# SEE ALSO

*pmemuctl*(1), *pmemuctl-events*(1), *pmemuctl-pcl*(1), *perf-stat*(1), and
counting.md in the documentation
