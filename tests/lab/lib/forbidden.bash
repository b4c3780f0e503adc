# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# What plain users must not be able to do. Source tests/lib.sh, then this, and
# call check_forbidden_acts as root.

. tests/lab/lib/users.bash

# check_out_of_reach WHOSE ID: alice tries another's running target.
check_out_of_reach() {
	local verb before

	before=$(ask-module show "$2")
	for verb in show threads set stop; do
		refused "a member cannot $verb $1 target" ENOENT \
			as $alice ask-module $verb "$2"
	done
	before=${before%% threads=*}
	check_target "$1 target is as it was" "$2" "^running ${before#* } "
}

check_others_targets() {
	local admins=$1 pid ids id

	occupy as $bob occupant
	refused "a member cannot slow another user's process" EPERM \
		as $alice ask-module start "$pid"
	refused "nor root's" EPERM as $alice ask-module start $$
	refused "nor a cgroup" EPERM as $alice ask-module start /

	start_target as $bob pmemuctl start --pid "$pid"
	check_out_of_reach "another member's" "$id"
	check_out_of_reach "an administrator's" "$admins"
	check_eq "a member's list has neither" "$(as $alice ask-module list 2>&1; echo $?)" 0
	must ask-module stop "$id"
	kill "$pid"
}

check_machine_settings() {
	refused "a member cannot change machine settings" EPERM \
		as $alice ask-module set-group $alice
	refused "nor can root without CAP_SYS_ADMIN" EPERM \
		setpriv --bounding-set=-sys_admin ask-module set-group $alice
}

check_outsider() {
	local pid ids

	occupy as $outsider occupant
	refused "a user outside the group cannot slow their own process" EPERM \
		as $outsider ask-module start "$pid"
	check_exit "nor run one" 125 'permission denied' \
		as $outsider pmemuctl run --latency 300ns "${calibrated[@]}" -- true
	kill "$pid"
}

# check_namespace_root UID ID: that user becomes root in a namespace.
check_namespace_root() {
	local root=(as "$1" unshare --map-root-user) pid ids
	local who="uid $1 as root in a user namespace"

	occupy "${root[@]}" occupant
	refused "$who starts nothing" EPERM "${root[@]}" ask-module start "$pid"
	refused "$who stops nothing" EPERM "${root[@]}" ask-module stop "$2"
	refused "$who sets nothing" EPERM "${root[@]}" ask-module set-group 0
	check_eq "$who sees nothing" "$("${root[@]}" ask-module list 2>&1; echo $?)" 0
	kill "$pid"
}

# check_privileged_exec KIND COMMAND...: the command makes a program privileged.
check_privileged_exec() {
	local program=$tmp/bin/$1 pid ids id

	must cp "$tmp/bin/occupant" "$program"
	must "${@:2}" "$program"
	occupy as $alice pmemuctl run --latency 300ns "${calibrated[@]}" \
		-- "$program" 2>/dev/null
	id=$(as $alice ask-module list)
	check_target "a $1 program leaves a member's target, which says so" "$id" \
		"^over pid=$pid .* threads=0 seen=1 degraded=a privileged"
	refused "and cannot be put in another" EPERM as $alice ask-module start "$pid"
	kill "$pid"
	must wait_until has_no_target $alice
}

has_no_target() { capture as "$1" ask-module list && [[ $status$stdout == 0 ]]; }

check_target_limit() {
	local limit=256 pid ids targets

	occupy as $alice occupant children $((limit + 1))
	capture as $alice ask-module start "${ids[@]:1}"
	mapfile -t targets <<<"$stdout"
	check_match "a member gets $limit targets and no more" \
		"${#targets[@]} $stderr" "^$limit ENOSPC: "
	check "which leaves another member their own" \
		as $bob pmemuctl run --latency 300ns "${calibrated[@]}" -- true
	must as $alice ask-module stop "${targets[0]}"
	check "a stop makes room" as $alice ask-module start "${ids[-1]}"
	must as $alice ask-module stop "${targets[@]:1}" "$stdout"
	kill "$pid"
}

# check_forbidden_acts GID ID: the configured group, and a running target of an
# administrator's or the daemon's that does not cover this script.
check_forbidden_acts() {
	pmemu_gid=$1
	share_programs

	check_others_targets "$2"
	check_machine_settings
	check_outsider
	check_namespace_root $alice "$2"
	check_namespace_root 0 "$2"
	check_privileged_exec setuid chmod u+s
	check_privileged_exec setgid chmod g+s
	check_privileged_exec file-capability setcap cap_net_raw+p
	check_target_limit
}
