pmemu.conf(5)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemu.conf - machine settings, devices and rules for pmemu

# SYNOPSIS

_/etc/pmemu/pmemu.conf_

# DESCRIPTION

*pmemud*(8) applies this file, and *pmemuctl config check* checks it. *pmemuctl*(1)
reads it too, so it should be readable by all.

Every key is optional, and an empty file is valid. An unknown key, a value of
the wrong type and a key given twice are errors. A file with an error is not
used at all.

# SYNTAX

The file is UTF-8 text of at most 256 KiB in libconfig's syntax. A setting is
_key_ *=* _value_*;* and a comment starts with *#*. Blocks are in braces. Lists
are in parentheses, with commas between their elements.

A _time_ is a string with a number and a unit: *ns*, *us*, *ms* or *s*, as in
"300ns" or "0.3us". A _bandwidth_ is one like "6.6GB/s" or "500MiB/s".

A string stays on one line. Write a backslash in it twice, as in
"a\\\\x2db.service". There are no other escapes but \\", neighbouring strings
are not joined, and *@include* is refused.

# MACHINE SETTINGS

*group* = "_name_";
	The group whose members may slow their own processes without root. By
	default only root may. A string of digits is a group id: use one for a
	group that comes from LDAP or the like, as pmemud starts before the
	network does.

*members_kernel_time* = true | false;
	Whether members' targets count and charge their time in the kernel. That shows
	them how much the kernel misses the cache while it runs on their threads. If
	this is false, theirs count user mode only. The default is true.

*backend* = "auto" | "direct" | "perf";
	How the counters are programmed: through the PMU's registers, or as pinned
	perf events, which work beside the NMI watchdog. cpus.md in the documentation
	says how *auto*, the default, chooses.

*disable_nmi_watchdog* = true | false;
	The kernel's NMI watchdog holds a counter. If this is true, pmemud turns
	the watchdog off, and on again when pmemud stops or the key is removed.
	The default is false.

*epoch* = { *min* = _time_; *max* = _time_; };
	The shortest and the longest stretch of a thread's run time between two
	of the timer's interrupts, from 5us to 100ms. The defaults are 10us and
	1ms. Unless *min* is below 100us and *max* above it, no delay is paid
	from the counters' overflow interrupts, and programs that spin are timed
	wrongly unless they settle: see *libpmemu*(3).

*calibration* = { _key_ = _value_; ... };
	Figures to use in place of the measured ones. *dram_latency* is DRAM's
	latency and *stall_per_miss* the part of it that the CPU counts as a stall.
	Either may be given alone; with both, nothing is measured. *remote_latency*
	and *remote_stall_per_miss* are the same for one slow socket of two, as seen from
	the other. *parallelism* is a number, as for *--parallelism*.

*events_dir* = "_path_";
	Where *pmemuctl-events*(1) and the commands like it find event files.

# CPU

*cpu* = { ... };
	Describes a CPU for which the module has no table. It cannot change while
	counters are in use. cpus.md in the documentation explains the signals, and
	how to check a description. Its keys are:

*like* = "_KEY_";
	The known CPU whose events this one has, such as *skx*, *icx*, *spr*,
	*gnr*, *mtl* or *zen5*. The error for any other word lists them all.

_SIGNAL_ = "_EVENT_";
	The event for *l3_stalls*, *store_stalls*, *l2_stalls*, *l1_stalls*,
	*l3_hits*, *l3_misses*, *remote_loads*, *read_lines*, *remote_lines*,
	*dirty_lines*, *fills*, *far_fills*, *remote_fills*, *expander_fills*,
	*stores*, *memory_stalls*, *prefetches*, *l3_miss_cycles*, *instructions* or
	*nt_lines*, in place of the table's. _EVENT_ is a raw code such as
	0x060006a3, perf's form cpu/event=0xa3,umask=0x6,cmask=6/, or a name from
	the event files.

*e_core* = { _SIGNAL_ = "_EVENT_"; ... };
	The same for the E-cores of a hybrid CPU.

# DEVICES

*devices* = { _name_ = { ... }; ... };
	Up to 256 kinds of memory, for rules and for *pmemuctl --device*. A name
	starts with a letter, and has up to 63 letters, digits, dashes and
	underscores.

A device with a preset's name hides the preset. It needs at least one latency or
bandwidth. Its keys mean what the options of *pmemuctl*(1) do, and "none" leaves
one out.

*preset* = "_name_";
	Start from a preset, or from a device earlier in the file.

*latency* or *read_latency*, *write_latency*, *flush_latency* = _time_;
	Totals, not additions to DRAM's.

*read_bandwidth*, *write_bandwidth*, *bandwidth* = _bandwidth_;
	The last sets each that is not given.

*sequential_latency* = _time_;, *block_size* = _size_;
	As in "169ns" and "256B". They refine the read latency and the bandwidths.

*curves* = ( { *reads* = "_percent_"; *points* = [ "_time_ at _bandwidth_", ... ]; }, ... );
	The latency under load, for up to 6 mixes of reads and writes, with up to 12
	points each. *reads* is 100% unless it is given. The curves set the read latency
	and both bandwidths, and those keys then shift and scale them: see devices.md in
	the documentation. An empty list ends a preset's curves.

*share* = "_name_";
	Targets with this name draw on the same bandwidth.

*slow_node* = _number_ | "_list_";
	Slow only the memory of that NUMA node, or of those in a list such as "1,3".
	pmemud does not move threads: if one socket of two is slow, keep the unit on
	the other, as with *AllowedCPUs=*.

*slow_path* = "_path_";
	Slow only the mappings of that file, or of those below that folder. The path
	is absolute.

*slow_pmalloc* = true | false;
	Slow only what *pmemu_malloc*() and *pmalloc*() give.

*second_tier* = "_name_";
	Another device, for the nodes or the path that it names.

*slow_fraction* = "_percent_";
	Slow that share of memory, as in "75%". It does not go with the four above.

*kernel_time*, *best_effort* = true | false;
	Charge stalls in the kernel too, by default true; leave out what cannot be
	honoured, by default false.

*description*, *source*, *unconfirmed* = "_text_";
	Up to 511 bytes each, for *pmemuctl devices*.

# RULES

*rules* = ( { ... }, ... );
	Up to 256 rules. Each makes one target, which covers what runs now and
	what starts later. Their order does not matter: where one cgroup lies
	within another, the deeper one's rule applies. Two rules for the same
	cgroup are an error.

A rule has *device*, and one of *unit* and *cgroup*:

*device* = "_name_";
	One of *devices*, or a preset.

*best_effort* = true | false;
	Optional, as for a device.

*unit* = "_name_";
	A system service, slice, scope, socket, mount or swap unit; ".service" is
	implied. It need not be running, but one that systemd cannot load is an
	error. For a template's instances or for transient units, name their
	slice. After moving a unit to another slice, reload pmemud.

*cgroup* = "_path_";
	A cgroup (v2) with all below it, as _/proc/PID/cgroup_ gives it. It need
	not exist yet, so a mistyped path is no error: its target has no threads.

# USE BY PMEMUCTL

The commands take *devices*, *calibration* and *events_dir* from the file, and their
options override it field by field.

Where pmemud is not running, root's *run*, *start*, *sweep*, *selftest*, *calibrate*
and *doctor*, and libnvmemul in a program of root's, take *backend*, *epoch* and *cpu*
for their own targets, with the defaults for those that the file lacks. No later
command inherits them, but targets that run at the same time share one back end and
one *cpu*. An absent or empty file changes nothing. Only pmemud applies *group*,
*members_kernel_time*, *disable_nmi_watchdog* and the rules.

A command that needs the file refuses to go on if it is unreadable or has errors.
Only the default file may be absent.

# EXAMPLE

```
group = "pmemu";
devices = {
	far = { latency = "300ns"; };
};
rules = (
	{ unit = "redis-server.service"; device = "far"; },
	{ cgroup = "/batch"; device = "far"; }
);
```

# ENVIRONMENT

*PMEMU_CONFIG*
	Another file to read, for both pmemud and pmemuctl. Users can keep devices of
	their own there, and _/dev/null_ does without a file.

# SEE ALSO

*pmemuctl*(1), *pmemud*(8)
