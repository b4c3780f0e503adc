#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1 --memory 2G --timeout 1200
# when: full
# debug: no
# shellcheck disable=SC2317  # wait_until calls its functions.
#
# The module's quotas. permissions.sh has a member's limit of targets, and
# stat/guards.sh those of counting.

. tests/lib.sh
. tests/lab/lib/users.bash

share_programs
must ask-module set-group $pmemu_gid
device=(--latency 300ns "${calibrated[@]}")

are_listed() { [[ $(as "$alice" ask-module list | wc -w) == "$1" ]]; }
has_ended() { [[ $(ask-module show "$1") == over* ]]; }

test_targets() {
	local targets

	capture ask-module start /limit/{1..4096}
	mapfile -t targets <<<"$stdout"
	check_eq "administrators get 4096 targets" "$status ${#targets[@]}" "0 4096"
	check_exit "and no more" 125 'limit of running targets; stop one' pmemuctl run "${device[@]}" -- true
	# As those targets are, so that it can share their counters.
	check "which leaves a member their own" as $bob pmemuctl run "${device[@]}" --no-kernel-time -- true
}

test_reports() {
	local oldest

	occupy as $alice occupant
	oldest=$(as $alice ask-module start "$pid")
	kill "$pid"
	wait_until has_ended "$oldest" || bail "target $oldest does not end"
	occupy as $alice occupant children 256
	must as $alice ask-module start "${ids[@]:1}" >/dev/null
	kill "$pid"
	eventually "a member's 257th report pushes one out" are_listed 256
	refused "which is the oldest" ENOENT ask-module show "$oldest"
}

test_threads() {
	must sysctl -q kernel.threads-max=40000 kernel.pid_max=65536
	ulimit -u 40000
	occupy as $alice prlimit --stack=65536 occupant threads 16384
	check_exit "a member's process with 16385 threads" 1 'more threads than one target may' \
		as $alice pmemuctl start "${device[@]}" --pid "$pid"
	kill "$pid"
}

test_reports
test_threads
check_exit "stat's items" 125 '\b64\b' pmemuctl stat -e "$(seq -s, -f cpu/event=0xc0,cmask=%g/ 65)" -- true
test_targets
finish
