pmemuctl-events(1)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemuctl-events - look up a CPU's events by name or by register value

# SYNOPSIS

*pmemuctl events list* [_option_...] [_pattern_]

*pmemuctl events show* [_option_...] _name_

*pmemuctl events decode* [_option_...] _value_

*pmemuctl events diff* [_option_...] _old-dir_ _new-dir_

# DESCRIPTION

These commands read Intel's perfmon files, or the pmu-events files of Linux or
FreeBSD. With no files they know the built-in events. They need neither the
module nor root.

*list*
	The events whose name holds _pattern_, in which \* and ? are wildcards.

*show*
	An event's register value, counters, errata, perf's spelling and all its
	fields. A name that the files repeat is shown as its variants.

*decode*
	The fields of a select register's _value_, such as 0x55305a3, and the
	names with that encoding. It points out a value that counts kernel time,
	arms an interrupt or counts nothing.

*diff*
	What the files in _new-dir_ add, remove, re-encode or deprecate for one
	CPU. An event is "changed" if its counters, scale or formula are.

# NAMES

*show* and *pmemuctl stat -e* take these. Letter case plays no part, and ":"
may stand for ".". A core event may end in *:u*, *:k* or *:uk*.

_NAME_
	An event or a metric. Where Skylake renamed one of Haswell's events, the
	old name gives the successor and a note.

_NAME_*#2*
	One variant of a repeated name.

*0x5305a3*, *r5305a3*
	A raw code of the core.

*cha/event=0x35,umask=0x21/*
	perf's spelling. A name may stand before the fields, as in
	*cpu/*_NAME_*,cmask=1/* or _NAME_*/cmask=1/*. *cha_3/.../* is one box, and *cpu_atom/*_NAME_*/*
	one core type.

*cycles*, *instructions*, *ref-cycles*, *branches*, *branch-misses*, *cache-references*, *cache-misses*
	As in perf. AMD's CPUs lack *ref-cycles* and the two for the cache.

*PCL_CYCLES*, *36*
	A PCL name or id; see *pmemuctl-pcl*(1).

# OPTIONS

*--cpu* _id_
	Another CPU than this machine's, such as GenuineIntel-6-55-4: the vendor,
	the family in decimal, then the model and stepping in hex. Without it, a
	_dir_ named after a server, such as _skylakex_, chooses that CPU.

*--events-dir* _dir_
	Where the files are. By default that is *events_dir* of *pmemu.conf*(5),
	or else _/usr/share/pmemu/events_.

*--metrics*
	*list* the metrics instead of the events.

*--unit* _unit_
	*decode* the select of an uncore unit, such as CHA.

*--json*
	*list* and *show* print an array. Each item has *name*, *unit* ("core" or
	the uncore unit) and *config*: the select value without enable, privilege
	and interrupt bits, as a hex string. A metric has the unit "metric" and a
	null config. *selector* is a name that chooses that item alone. *decode* and
	*diff* print an object.

# EXIT STATUS

0 on success, also if *diff* finds differences; 1 if nothing matches or a file
is broken; 2 for a wrong command line.

# EXAMPLES

```
git clone https://github.com/intel/perfmon
pmemuctl events list --events-dir perfmon l3_miss
pmemuctl events decode --cpu GenuineIntel-6-3F 0x55305a3
```

# SEE ALSO

*pmemuctl*(1), *pmemuctl-stat*(1), *pmemuctl-pcl*(1), and events.md in the
documentation.
