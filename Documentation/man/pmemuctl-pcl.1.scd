pmemuctl-pcl(1)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemuctl-pcl - check lists of PCL events, such as MITgcm's data.pcl

# SYNOPSIS

*pmemuctl pcl check* [_option_...] [_file_]

*pmemuctl pcl rates* [_option_...]

# DESCRIPTION

PCL, the Performance Counter Library, numbers 61 portable events from 0 to 60.
pmemu maps them for Haswell, Broadwell, Skylake, Cascade Lake, Ice Lake, and
Sapphire, Emerald and Granite Rapids, with no event files. *pmemuctl events
show* _id_ prints a mapping; an approximate one says how it differs.

*check* reads _file_, by default _./data.pcl_, as MITgcm does: a count, then
that many ids, of which only the first on each line counts. It gives each line
a verdict.

*ok*
	It can be counted beside the lines before it.

*unknown*
	PCL has no such id.

*rate*
	Ids 56 to 60, which MITgcm refuses in a list.

*unsupported*
	The CPU has no event for it.

*out of counters*
	It does not fit beside the lines before it, or is past PCL's 16 events.

*unreadable*
	Fortran stops there: a comment, a name, 9.0, a byte order mark, or a count
	above the number of ids.

If a line is wrong, *check* prints a corrected file. That has the parts of a
rate in its place if they fit, and leaves out what cannot be counted. Id 0
passes, though MITgcm's own range check refuses it.

*rates* tries 56 to 60 in that order, so Mflop/s first, and keeps each that
still fits. It prints the formulas, which are inferred from PCL's names. Mflop/s
has no events on Haswell, and takes five counters on Skylake-SP.

# OPTIONS

*--cpu* _id_
	Another CPU than this machine's, such as GenuineIntel-6-55-4.

*--counters* _n_
	How many general counters to use: by default 4 before Ice Lake, and 8 from
	then on. The earlier CPUs have 8 too if the firmware turns SMT off.

*-o*, *--output* _file_
	*check* writes the corrected file there, even if nothing was wrong.

*--json*
	Print JSON.

*--events-dir* _dir_
	Accepted as by *pmemuctl-events*(1), and not needed.

# EXIT STATUS

0 on success; 1 if a line is wrong, or the file is unreadable or over 64 KiB; 2
for a wrong command line.

# SEE ALSO

*pmemuctl*(1), *pmemuctl-events*(1), and *pmemuctl-stat*(1), whose *--pcl*
measures a list.
