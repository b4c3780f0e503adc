# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Assertions for test scripts, in the guest and on the host. They print TAP.
# A script ends with `finish`; one that dies before it has no plan, and fails.

set -u -o pipefail
export LC_ALL=C

# With the lab's true figures, a test does not depend on a quiet host.
# shellcheck disable=SC2034
calibrated=(--dram-latency 100ns --stall-per-miss 67ns)

# In the lab. Without it, a start or stop on busy CPUs can take a second.
steady=/sys/kernel/debug/pmemu_lab/steady
[[ ! -w $steady ]] || echo 1 >$steady

tmp=$(mktemp -d) || exit 1
trap 'rm -rf "$tmp"' EXIT
tests_run=0 tests_failed=0
status=0 stdout='' stderr=''

note() { printf '%s\n' "$@" | sed 's/^/# /'; }

# pass NAME
pass() { echo "ok $((++tests_run)) - $1"; }

# fail NAME [DETAIL...]
fail() {
	echo "not ok $((++tests_run)) - $1"
	((++tests_failed))
	(($# < 2)) || note "${@:2}"
	return 1
}

# skip NAME REASON
skip() { echo "ok $((++tests_run)) - $1 # SKIP $2"; }

# copy_pmemuctl DIRECTORY: with what it preloads, for a user who cannot reach the build.
copy_pmemuctl() { must cp -rL "$BUILD/pmemuctl" "$BUILD/settle" "$1"; }

finish() {
	echo "1..$tests_run"
	exit $((tests_failed > 0))
}

# For a step that the rest of the script depends on.
bail() {
	echo "Bail out! $*"
	exit 1
}

must() { "$@" || bail "status $? from: $*"; }

# Sets status, stdout and stderr.
capture() {
	"$@" >"$tmp/stdout" 2>"$tmp/stderr"
	status=$?
	stdout=$(<"$tmp/stdout")
	stderr=$(<"$tmp/stderr")
}

# check NAME COMMAND...
check() {
	(($# > 1)) || bail "no command to check: $1"
	capture "${@:2}"
	if ((status == 0)); then
		pass "$1"
	else
		fail "$1" "status $status from: ${*:2:12}" "$stdout" "$stderr"
	fi
}

# check_eq NAME GOT WANTED
check_eq() {
	if [[ $2 == "$3" ]]; then
		pass "$1"
	else
		fail "$1" "got:    $2" "wanted: $3"
	fi
}

# check_match NAME TEXT REGEX
check_match() {
	if [[ $3 && $2 =~ $3 ]]; then
		pass "$1"
	else
		fail "$1" "got:    $2" "wanted: /$3/"
	fi
}

# check_range NAME INTEGER LOWEST HIGHEST. An empty bound would count as 0.
check_range() {
	if [[ $2 =~ ^-?[0-9]+$ && $3 && $4 ]] && (($2 >= $3 && $2 <= $4)); then
		pass "$1"
	else
		fail "$1" "got:    $2" "wanted: $3 to $4"
	fi
}

# check_near NAME INTEGER WANTED PERCENT. Two zeros are no agreement.
check_near() {
	if [[ $3 =~ ^[1-9][0-9]*$ ]]; then
		check_range "$1" "$2" $(($3 - $3 * $4 / 100)) $(($3 + $3 * $4 / 100))
	else
		fail "$1" "the reference is '$3', not a positive number"
	fi
}

# check_json NAME JSON JQ_FILTER: the filter gives true.
check_json() {
	if [[ $(jq "$3" <<<"$2" 2>&1) == true ]]; then
		pass "$1"
	else
		fail "$1" "got:    $2" "wanted: $3"
	fi
}

# check_exit NAME STATUS STDERR_REGEX COMMAND...
check_exit() {
	capture "${@:4}"
	if ((status == $2)) && [[ $stderr =~ $3 ]]; then
		pass "$1"
	else
		fail "$1" "from:   ${*:4}" "wanted: status $2 and /$3/" \
			"got:    status $status and: $stderr"
	fi
}

# Polls until the command succeeds. The limit is only there to end a hang.
wait_until() {
	local deadline=$((SECONDS + ${patience:-60}))

	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.002
	done
}

# eventually NAME COMMAND...
eventually() { check "$1" wait_until "${@:2}"; }
