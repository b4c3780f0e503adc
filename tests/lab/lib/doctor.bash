# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the tests of doctor share.

. tests/lab/lib/calibration.bash

# Where a plain user can run it, and with no pmemu.ko beside it.
must chmod 755 "$tmp"
copy_pmemuctl "$tmp"
export PMEMU_CONFIG=$tmp/pmemu.conf
: >"$PMEMU_CONFIG"

# Both set status, and report to the JSON.
as_root() {
	capture "$tmp/pmemuctl" doctor --json
	report=$stdout
}

as_user() {
	capture setpriv --reuid=60001 --regid=60001 --clear-groups "$tmp/pmemuctl" doctor --json
	report=$stdout
}

# check_agrees NAME STATUS [PREFIX...]: doctor has that status, and run fares alike.
check_agrees() {
	local verdict

	capture "${@:3}" "$tmp/pmemuctl" doctor --json
	report=$stdout verdict="$status $(field "$stdout" can_emulate)"
	capture "${@:3}" "$tmp/pmemuctl" run --latency 450ns -- true
	check_eq "$1" "$verdict $status" "$2 $( (($2)) && echo false 125 || echo true 0)" ||
		note "$report" "$stderr"
}

# finding CHECK prints "STATUS: DETAIL; FIX".
finding() {
	local text=${report#*\""$1"\": \{}

	[[ $text == "$report" ]] ||
		echo "$(field "$text" status): $(field "$text" detail); $(field "$text" fix)"
}

# finds NAME EXIT_STATUS CHECK REGEX
finds() { check_match "$1" "$status $(finding "$3")" "^$2 $4"; }

# stand_in PATH TEXT covers a file of the kernel's, until it is unmounted.
stand_in() {
	echo "$2" >"$tmp/${1##*/}"
	must mount --bind "$tmp/${1##*/}" "$1"
}
