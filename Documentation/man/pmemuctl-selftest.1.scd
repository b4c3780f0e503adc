pmemuctl-selftest(1)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemuctl-selftest - check the counters and the emulation on this machine

# SYNOPSIS

*pmemuctl selftest* [_option_...] [*--* _command_ [_argument_...]]

# DESCRIPTION

It tests the stored calibration, or makes one that it does not store. There are
three parts.

*Counters*
	Loops of known traffic are counted with the events of a latency, of the model
	*misses*, and of each bandwidth: a control that stays in L1, a chase and
	scattered stores that miss at each step, and a stream of a known number of
	lines. The table gives each signal's count for one step. A signal is broken
	if it counts in the control, is far from what the steps should give, or
	misses prefetches. Runs would do without it, but the test fails.

*Controls*
	Chases that stay in L1 and in L2 are charged as a target is, by the table's
	events. They never wait for memory, and fail if the model finds that they did
	for over 2% of their time.

*Emulation*
	It times a pointer chase at several latencies. The limit of the error is 5%.

	With a command, which needs two NUMA nodes, it runs that in turns on local
	memory, on the furthest node, and on local memory slowed to that node's latency.
	The limit is 10%. Memory is preferred and not bound, so a command that does not
	fit on a node spills over. It gets no input and its output is discarded. Cached
	files stay on the node that first read them.

# OPTIONS

*--latency* _T_,_T_...
	Up to 16 latencies to chase at. By default, those of 150ns to 2us that are above
	DRAM's.

*--runs* _N_
	Runs of each kind, from 3 to 1000: by default 9 of the chase, and 5 of a command.

*--model*, *--dram-latency*, *--stall-per-miss*, *--no-kernel-time*
	As in *pmemuctl*(1).

*--json*
	Print a whole report of the hardware, even if the counters or the calibration
	fail. It names the host.

# JSON

*passed*, *failure*
	The verdict, and null or the reason.

*version*, *module_version*, *kernel*, *model*, *backend*
	The last two are null if nothing was emulated.

*machine*
	The CPU, its microcode, the hypervisor, SMT, the NMI watchdog, the E-cores, and
	in *topology* each node's CPUs, socket, memory and distances.

*events*
	The CPU's table: each signal's event, with its encoding.

*trials*
	For each set of events, its *verdict* (ok, broken or unavailable), the *broken*
	signals with the counts that show it, and every loop's raw counts in *loops*.

*controls*
	Each one's *user_ns*, *computed_ns* and *verdict*.

*routes*
	Each pair of nodes' latency as an offset from the home pair's, and the signals
	that count its lines.

*calibration*, *calibration_stored*, *cpu_node*, *local_node*
	The figures that were tested, and where.

*rows*, *runs*, *limit_pct*, *command*
	Each emulation's time, error, noise, verdict and report.

# EXIT STATUS

0 if all passed; 1 if not, or if a run was degraded; 2 for a usage error.

# EXAMPLES

Make a report to send with a question:

```
sudo pmemuctl selftest --json >report.json
```

# SEE ALSO

*pmemuctl*(1), *pmemuctl-calibrate*(1), *pmemuctl-doctor*(1)
