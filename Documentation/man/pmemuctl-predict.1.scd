pmemuctl-predict(1)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemuctl-predict - predict a program's slowdown on slower memory, without the module

# SYNOPSIS

*pmemuctl predict* *--latency* _T_ [_option_...] *--* _command_ [_argument_...]

*pmemuctl predict* *--latency* _T_ *--dram-latency* _T_ [_option_...] _file_

# DESCRIPTION

The first form runs _command_ at full speed and counts it through
*perf_event_open*(2), with its threads and descendants, from its exec until it
exits. The second reads what *perf-stat*(1) recorded on any machine; *-* is
standard input. Both use the module's tables and models.

The slowdown is that of CPU time, summed over threads. It is that of elapsed time
too for a program that never waits for I/O or for another thread. Time asleep does not
grow.

One word after *--* is read as a _file_ if it names a file that is no program.

# OPTIONS

*--latency* _T_, *--read-latency* _T_, *--device* _NAME_
	The memory's total read latency. A device's other figures are left out.

*--dram-latency* _T_, *--stall-per-miss* _T_
	For a _command_, these replace what is measured, as does the group
	*calibration* of *pmemu.conf*(5). For a _file_ they are those of the machine
	that made it. The stall per miss then defaults to the latency less the time
	until a miss is known: 30ns on Intel's large cores from Skylake on, and 7ns
	on a hybrid CPU's E-cores. It lies between a fifth of the latency and all of
	it.

*--model* _NAME_, *--parallelism* _N_
	As for *pmemuctl run*. A model that is named is never exchanged for another.

*--no-kernel-time*
	Leave out a _command_'s stalls in the kernel.

*--cpu* _ID_
	The CPU that made the _file_, as in *GenuineIntel-6-55-4* or *spr*. By default
	it is this machine's, with the group *cpu* of *pmemu.conf*(5).

*-o*, *--output* _FILE_
	Where a _command_'s report goes, in place of standard error. A _file_'s goes to
	standard output.

*--json*
	See JSON below.

# COUNTING A COMMAND

What a user may count depends on *kernel.perf_event_paranoid*:

[- *Setting*
:- *Result*
|[ 1 or less
:[ User and kernel mode
|  2
:  User mode, and the report says so
|  3 or more
:  Refused

First predict tries each counter on loops whose traffic is known, and measures
DRAM with a pointer chase of 16 times the last-level cache, at most 64 MiB, and a
stream. It does both on each type of core, and stores nothing. It uses the constants of
*pmemuctl calibrate --fit*, if they are stored. If no model can be counted it names
the counters at fault, and does not run the command.

Events are never multiplexed. Where a counter is dead, counts something else or is
taken, predict leaves out that term and says so. With four counters and the NMI
watchdog on, the term for late prefetches is lost; *sysctl kernel.nmi_watchdog=0* frees the
counter.

On several nodes, one or two more counters give the share of misses that other
nodes served, which are charged from the latency measured there. A command that is
bound as follows needs neither:

	numactl --cpunodebind=0 --membind=0 pmemuctl predict --latency 300ns -- ./program

A prediction is *degraded* if:

- the counters cannot tell which node's memory it was, and that changes the
  slowdown by over 5%, or they cannot see a slower node that it may have used;
- over a fifth of the CPU time was not counted, because another user of perf took
  the counters, or a set-user-ID program ran;
- DRAM's latency varied by over 10% while it was measured.

# READING A FILE

Record the program on local DRAM. The default model needs the L3 stalls, or else the
misses, and has each further term for which the file has the events. If the file lacks
one that is needed, the error gives the perf command to use.

[- *In the file*
:- *Result*
|[ The text, *-x* and *-j* forms, with or without *-r*
:[ Read, with any separator of punctuation or blanks
|  Any locale's digit groups; any letter case; UTF-16
:  Read
|  A prefix on each line, as mail and job logs add
:  Read. A line that starts with # is a comment
|  *-I*, *-A*, *--per-core* and their like
:  Summed. Refused if an event lacks over 2% of the parts
|  _NAME_*:u*, *cpu/*_NAME_*/u*
:  Read. All stalls need the same suffix. Without plain cycles, the slowdown is that of user time
|  *r60006a3*, *cpu/event=0xa3,umask=6,cmask=6/*
:  Read as the event with that code
|  *cpu_core/*_NAME_*/* and *cpu_atom/*_NAME_*/*
:  Each type of core weighs by its share of the time. One with over 1% needs its events
|  CYCLE_ACTIVITY for MEMORY_ACTIVITY
:  Read, with a note
|  No time
:  Read, but misses and lines need *task-clock* or the user and system times. From Sandy Bridge to Broadwell the default is then *weighted*
|  One event twice
:  Averaged. Refused if the two differ by over 10% of the cycles
|  No L3 hits
:  Estimated from the offcore demand reads, with a note
|  No load stalls or misses in a million cycles
:  Refused: the counter is dead
|  Stalls above the cycles, or above those that include them
:  Refused, beyond 10% of the cycles
|  Several runs; over 16 MiB
:  Refused

# JSON

*slowdown*
	1.0 is none.

*terms*
	For *loads*, *stores*, *prefetches* and *in_flight*: what each has *added*, its
	*share* of the delay, and whether its events were *counted*. The text form has
	only those that were.

*model*, *coarse*, *constants*, *cpu*, *read_latency_ns*, *dram_latency_ns*, *stall_per_miss_ns*, *l3_hits_estimated*
	What the slowdown rests on.

*counted_mode*
	*all*, *user* or *kernel*.

*e_cores*
	Their *time_share*, *dram_latency_ns* and *stall_per_miss_ns*; or null.

*notes*
	The sentences that end the text form.

*command*, *cpu_time_s*, *elapsed_s*, *far_share*, *degraded*
	Only for a _command_. *far_share* is that of the misses that other nodes
	served, and *degraded* the reason. Each may be null.

# EXIT STATUS

For a _command_ it is as for *pmemuctl run*: the command's own, 126 or 127 if that
cannot be run, and 125 if it was not run, or in place of 0 if the prediction is
degraded or lost. For a _file_ it is 0, or 1 on an error. Wrong usage gives 2.

# EXAMPLES

	pmemuctl predict --latency 300ns -- sort -o /dev/null big.txt

On one machine, and then on any other:

```
perf stat -o run.txt -e cycles,CYCLE_ACTIVITY.STALLS_L3_MISS,EXE_ACTIVITY.BOUND_ON_STORES \\
	-e CYCLE_ACTIVITY.STALLS_L1D_MISS,LONGEST_LAT_CACHE.MISS -- ./program
pmemuctl predict --cpu skx --dram-latency 90ns --latency 190ns run.txt
```

# SEE ALSO

*pmemuctl*(1), *pmemu.conf*(5), *perf-stat*(1), and model.md in the documentation.
