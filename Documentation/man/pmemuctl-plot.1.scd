pmemuctl-plot(1)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemuctl-plot - draw saved results, or make a table or a methods paragraph

# SYNOPSIS

*pmemuctl plot* *-o* _FILE_ [_option_...] _results_...

# DESCRIPTION

The _results_ are the CSV or JSON files of sweeps, of any version, or the timelines of
*pmemuctl run --timeline*. It needs no module and no root.

Runs can differ in their _command_, in each parameter, in their _device_ and in a
device's figures, such as _latency_ or _write_bandwidth_. Those of several files can
also differ in _slow_memory_, _kernel_time_, _model_ and _curve_points_. Good runs that
differ in none are repeats of one point. A command with no name is named after its results file.

By default the x axis is a numeric parameter, or else a device's figure; these make lines.
Failing those it is the command, a text parameter, or the device; these make bars. What else varies
makes the series. With over six series, commands and parameters make panels instead.
Run time and each metric have their own panels.

A point shows its mean, with the 95% confidence interval of Student's t. That takes the
runs to be independent, and does not cover the emulation's own error.

It warns before it joins results from different CPUs, kernels or versions, or whose DRAM
latencies are over 15% apart. It also says how many runs were not good, and repeats the
good ones' warnings.

# OPTIONS

*-o*, *--output* _FILE_
	Up to 16 may be given. The suffix says what to write:

[[ *Suffix*
:[ *Contents*
|  .svg, .png, .pdf
:  The picture, by *gnuplot*(1). Markers, dashes and patterns tell the series apart in grey.
|  .gp
:  The script with its data, to edit. It draws a PDF of its own name.
|  .dat
:  The picture's numbers, between tabs.
|  .md, .tex
:  A Markdown or LaTeX table for each panel.
|  .txt
:  A methods paragraph: machine, devices, model, calibration, version and runs.

*--x* _NAME_
	What goes along the x axis.

*--y* _NAME_
	*time_s* or a metric, in place of all. For a timeline: *slowdown*,
	*read_bytes_per_s*, *write_bytes_per_s*, *slow_share* or *delay_ns*. Repeatable.

*--series* _NAME_, *--panels* _NAME_
	What makes the series, or the panels. If only one of the two is given, all else
	makes the other. Repeatable.

*--where* _NAME_=_VALUE_
	Take only the runs with this value of a parameter, of *command*, or of a column
	of text such as *device*, *point* or *host*. Choosing a device or a point keeps the
	native runs too. Several values for one name are alternatives.

*--ratio*
	Divide each run by the mean of the native runs that have its command, parameters
	and host. The interval allows for their variation too. A run with no native ones is left out, with a warning.

*--median*
	Show medians and ranges.

*--log* *x*|*y*|*xy*|*none*
	By default x is logarithmic if its ends are 16 times apart.

*--x-label* _TEXT_, *--y-label* _TEXT_
	In place of the axes' own.

*--width* _LENGTH_, *--height* _LENGTH_
	The picture's width and each panel's height, in *in*, *cm*, *mm* or *pt*. The default width
	is 3.5in, a paper's column. The text stays at 9pt.

*--notes*
	Put the method and the runs' notes and warnings below the picture.

# FILES

A CSV may have been saved again by a spreadsheet: with semicolons or tabs, decimal commas,
title rows, and its rows and columns in another order. Its decimal mark is that of *time_s*.
A number with a thousands separator is refused, and so is a file of over 1 GiB.
A run that is in two files counts once. A picture has up to 64 panels and 512 series.

# EXAMPLES

```
pmemuctl plot -o figure.pdf --ratio runs.csv
pmemuctl plot -o bars.pdf -o table.tex -o methods.txt --where threads=8 runs.csv
pmemuctl plot -o phases.svg timeline.csv
```

# SEE ALSO

*pmemuctl*(1), *pmemuctl-sweep*(1)
