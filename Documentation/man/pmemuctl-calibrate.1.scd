pmemuctl-calibrate(1)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemuctl-calibrate - measure this machine's DRAM, and store the result

# SYNOPSIS

*pmemuctl calibrate* [*--fit*] [*--json*]

# DESCRIPTION

A calibration describes a _pair_: the CPUs of one node with the memory of one node.
A node's _home pair_ has its own memory or, if it has none that the cpuset allows,
the nearest. For each type of core, but never from a low-power one, it holds:

*DRAM latency*
	What a step of a pointer chase takes. A device's latency is compared with it.

*stall per miss*
	The part of that which the CPU counts as a stall. Where no stall is counted it
	is the latency, and the pair is measured again as soon as stalls are.

*stream depth*
	The lines that a stream keeps in flight: the latency over its time for a line.
	Under 4 it is no stream, and the model's nominal depth holds. A pair that was
	stored without one gets it at its next use by someone who can store, and keeps
	its other figures. Calibrate again after turning a prefetcher on or off.

*interrupt cost*
	What a timer interrupt takes beyond the part that pmemu.ko times itself.

*calibrate* measures the home pair of each node, the caller's first, and then the
other pairs that were stored. It leaves out those that a cpuset hides, that are too
noisy, or for which there is no time or memory. The result replaces the stored one.
Running targets keep the figures that they started with.

It is seldom needed. A command that starts a target measures the one pair that it
lacks: the home pair, or that of one slow socket of two. It measures again if the CPU, its
cache, the number of nodes, the amount of memory or the machine id has changed. A
user who cannot store a calibration takes a stored pair that is like theirs by the
firmware's distances, and otherwise measures for that one use.

# METHOD

The chase is a random cycle through 8 to 64 MB of huge pages. It is flushed before
each lap, so every step misses however large the cache is. It is timed in slices of
512 steps, and the figure is the median of the slices within 5% of the fastest. If
the fastest quarter spreads over more than 5%, it tries again, and in the end
refuses.

The stream reads 4 MB of the same memory after a flush, in 32 slices.

So programs that share the CPU, or use memory in bursts, do not move the result. A
load that keeps the memory channels busy without a pause does: it cannot be told
from slower memory. Calibrate such a machine when it is idle. On a Xeon 6, whose
uncore's clock follows the load, *pmemuctl-doctor*(1) says how to fix that clock.

*Time*
	All that one command measures takes at most 10 s, and a fit some more.

*Memory*
	It takes at most a third of what is free on the node and in its cgroup, and
	refuses if that is under 8 MB. It never binds memory, and is the first to be
	killed should memory run out all the same.

*Other users*
	There is no lock. If targets hold the counters that it needs for stalls, it
	refuses at once.

A measured or stored latency must be from 20 ns to 5 µs, and its stall per miss from
a fifth of it to all of it. A stall that is up to 10% above the latency is taken
for the latency.

# FITTING THE MODEL

A second node is really slower memory. *--fit* runs 17 small loops, the _kernels_, on the caller's
own node and on the nearest that is at least 25% slower: 1 to 8 pointer chases; read,
write, copy and strided streams with no, some and much work; and a control that stays
in the cache. The fastest of 5 to 25 runs counts, once another is within 5% of it.

From the counts on the caller's node the model predicts each slowdown. The fit tries stream
depths from half to twice the measured one, and a few gains and slacks of late
prefetches. A constant moves only if that lessens the error. The score is the mean
error with each of the six families of kernels left out of the fit in turn.

A fit that scores no better than the defaults is not taken, and removes an earlier one.
Otherwise it is stored, holds for all pairs' main cores, and outlasts later calibrations
of the same machine. Reports then say that their constants are *fitted*.

The slower node must have the bandwidth for one thread's stream, or the fit takes that
lack for a small depth. Kernels are simpler than programs, so expect more than the score.

# OPTIONS

*--fit*
	Also fit the model, as above.

*--json*
	Print the file's contents, and *stored*. With *--fit*, *fit_attempt* has the
	constants, *error_bp* and *default_error_bp* in hundredths of a percent, *taken*,
	and for each of the *kernels* its *measured*, *default* and *fitted* slowdown.

# FILES

_/var/lib/pmemu/calibration.json_
	*PMEMU_STATE_DIR* names another directory. A file in a newer format is refused,
	and never replaced.

# EXIT STATUS

0 if a calibration was stored; 1 if not, or if *--fit* could not be tried; 2 for a usage error.

# SEE ALSO

*pmemuctl*(1), *pmemuctl-selftest*(1), *pmemu.conf*(5)
