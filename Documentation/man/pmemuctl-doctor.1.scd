pmemuctl-doctor(1)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemuctl-doctor - say what this machine can emulate, and what is in the way

# SYNOPSIS

*pmemuctl doctor* [*--json*]

# DESCRIPTION

Runs the checks below, and gives the cause and the fix of each obstacle. It needs
neither root nor pmemu.ko.

If pmemu.ko is loaded and lets the user start targets, doctor _tries_: it takes the
steps of *pmemuctl run --latency 450ns* with itself for the command. It tries the
counters, calibrates if it must but stores nothing, and slows a short pointer chase.
Then it asks for each part of a device in turn. Only after that does it say that
emulation can work. Root's doctor takes the machine settings from the file: see
*pmemu.conf*(5).

Otherwise it goes by CPUID, perf and the CPU's table, and says "expected". That
assumes that every counter is free and sound.

# OPTIONS

*--json*
	Print the result as JSON.

# CHECKS

*module*
	Whether pmemu.ko is loaded and of this version. If not: whether it is
	installed, or built beside pmemuctl, and for which kernel; whether this
	kernel has its headers and the options that pmemu needs.

*signature*
	Only if the module is not loaded and the kernel insists on signatures, under
	Secure Boot, lockdown or *module.sig_enforce*: whether the file is signed,
	and whether its key is among the firmware's enrolled ones. doctor does not
	verify the signature, and cannot see a key that is built into the kernel.

*config*, *permission*
	Only if the config file has errors, or the user may not start targets.

*cpu*
	Whether the CPU has a table, built in or from the config file.

*pmu*
	Whether there are counters at all. Most virtual machines have none. A loaded
	module is believed over CPUID.

*counters*
	Whether they can be had, and count what they should. It names a broken one that
	runs can do without.

*run*
	Only if it tries: whether the chase was slowed, and through which back end.

*read_latency*, *write_latency*, *read_bandwidth*, *write_bandwidth*, *slow_node*, *slow_path*, *kernel_time*
	Whether that part of a device can be emulated, with which model, and with the
	notes that its reports would have. Each is tried with only a read latency
	beside it; several together may need more counters than there are. They are
	left out if nothing can run.

*calibration*
	Whether the stored one is sound and this machine's. A stale one is no obstacle,
	as the next run measures again, unless that measuring fails.

*uncore_clock*
	Only on a Xeon whose uncore's clock follows the load, as DRAM's latency then
	does.

Each check ends in one of:

*ok*
	It works.

*limited*
	It works, but less well, or not for this user.

*unavailable*
	This part of a device cannot be emulated here. The others can.

*unknown*
	It could not be found out.

*obstacle*
	Nothing can be emulated until this is mended.

# JSON

*can_emulate*
	True if a run was tried and worked, false if there is an obstacle, and otherwise
	null.

*tried*
	The module was tried, rather than the table read.

*version*, *kernel*, *cpu*, *cpu_name*
	pmemuctl's version, the kernel's release, the CPU's id and its table's name.

*model*, *backend*
	What a target with a read latency gets. Null if not known.

*checks*
	An object with a member for each check, which has *status*, *detail* and
	*fix*. The fix may be null.

# EXIT STATUS

0 if no obstacle was seen, even if nothing could be tried; 1 if there is one, even if
it is only that the module is not loaded; 2 for a usage error.

# EXAMPLES

Refuse to begin an experiment that needs a write latency:

```
sudo pmemuctl doctor --json | jq -e '.can_emulate and .checks.write_latency.status == "ok"'
```

# SEE ALSO

*pmemuctl*(1), *pmemu.conf*(5), *pmemud*(8)
