pmemud(8)

; SPDX-License-Identifier: GPL-2.0

# NAME

pmemud - keep chosen services on emulated slow memory

# SYNOPSIS

*pmemud* [*--config* _file_]

*pmemud --reload*

# DESCRIPTION

pmemud reads *pmemu.conf*(5), gives its machine settings to pmemu.ko, and
starts a target for each rule. If no valid calibration is stored, it measures
one first. It stays in the foreground and logs to standard error; the unit
_pmemu.service_ runs it.

Its targets have the label "pmemud", and it never changes one that someone else
started. service.md in the documentation says what a reload, a kill and the
unloading of the module do to them.

It needs root with CAP_SYS_ADMIN, in the initial user, network and cgroup
namespaces.

# OPTIONS

*-c*, *--config* _file_
	Read _file_, not _/etc/pmemu/pmemu.conf_.

*--reload*
	Have the running daemon read its file again, wait until it has done so,
	and print its errors and warnings.

*-h*, *--help*
	Show the options.

*-V*, *--version*
	Show the version.

# SIGNALS

*SIGHUP*
	Read the file again, as for *--reload*, but tell only the log.

*SIGTERM*, *SIGINT*
	Stop the daemon's targets, log their final reports, put the NMI watchdog
	back and exit. The module keeps its machine settings, the group included.

# EXIT STATUS

*0*
	It was told to stop; or, with *--reload*, the file is in force.

*1*
	The reload failed, another pmemud is running, or the caller is not root.

*2*
	The command line is wrong.

*69*
	The module is not loaded, or a rule or a setting cannot be applied on this
	machine. With no rules, a machine without counters is only a warning.

*75*
	The calibration was too noisy or was interrupted. systemd tries again.

*78*
	The file cannot be read or has errors.

# ENVIRONMENT

*PMEMU_CONFIG*
	The file to read, if *--config* is not given.

*PMEMU_STATE_DIR*
	Where the calibration is stored, in place of _/var/lib/pmemu_.

# FILES

_/etc/pmemu/pmemu.conf_
	The settings.

_/var/lib/pmemu/calibration.json_
	The stored calibration.

_/run/pmemu_
	The daemon's lock, the socket for *--reload*, and the file
	_nmi-watchdog-was-on_ while the watchdog is to be put back.

# SEE ALSO

*pmemuctl*(1), *pmemu.conf*(5)
