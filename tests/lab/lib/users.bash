# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Users, occupants and targets, for tests of who gets which target. Source
# tests/lib.sh first. The users need no account.

alice=60001 bob=60002 outsider=60003
pmemu_gid=60000

# Plain users may be unable to reach the build directory.
share_programs() {
	local program

	[[ $PATH != "$tmp"/bin:* ]] || return 0
	must chmod 755 "$tmp"
	must mkdir -p "$tmp/bin"
	# An installed one is within everybody's reach.
	[[ ! -e $BUILD/pmemuctl ]] || copy_pmemuctl "$tmp/bin"
	for program in ask-module occupant send-request; do
		must cp "$(command -v $program)" "$tmp/bin"
	done
	PATH=$tmp/bin:$PATH
}

# as UID COMMAND...: all but the outsider are in the group $pmemu_gid.
as() {
	local groups=--groups=$pmemu_gid

	(($1 != outsider)) || groups=--clear-groups
	setpriv --reuid="$1" --regid="$1" "$groups" "${@:2}"
}

# occupy COMMAND... starts an occupant. Sets pid, and ids to all that it prints.
occupy() {
	read -ra ids < <("$@") || bail "no occupant from: $*"
	pid=${ids[0]}
}

# start_target COMMAND... takes a `pmemuctl start`. Sets id.
start_target() {
	capture "$@" --latency 300ns "${calibrated[@]}" --json
	[[ $stdout =~ \"id\":\ *([0-9]+) ]] || bail "no target from: $*: $stderr"
	id=${BASH_REMATCH[1]}
}

# check_threads NAME ID [TID...]: the target has exactly these.
check_threads() {
	local tid got=() wanted=()

	capture ask-module threads "$2"
	# Array indices come out sorted.
	for tid in $stdout; do got[tid]+=x; done
	for tid in "${@:3}"; do wanted[tid]=x; done
	check_eq "$1" "${!got[*]} ${got[*]}$stderr" "${!wanted[*]} ${wanted[*]}"
}

# check_target NAME ID REGEX, on the line from `ask-module show`.
check_target() { check_match "$1" "$(ask-module show "$2" 2>&1)" "$3"; }

# refused NAME ERRNO COMMAND... takes an ask-module.
refused() { check_exit "$1" 1 "^$2: ." "${@:3}"; }
