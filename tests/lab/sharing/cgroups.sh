#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# kernels: 6.12
#
# Which threads a cgroup target has, and which target wins where two overlap.
# Every request first brings membership up to date, so nothing here waits.

. tests/lib.sh
. tests/lab/lib/users.bash

root=/sys/fs/cgroup
move() { echo "$1" >"$root$2/cgroup.procs" || bail "cannot move $1 to $2"; }

# within CGROUP COMMAND...
within() {
	move "$BASHPID" "$1"
	exec "${@:2}"
}

share_programs
must ask-module set-group $pmemu_gid
must mkdir -p $root/a/b/c $root/ab $root/other

occupy within /a occupant
top=$pid
occupy within /a/b/c occupant threads 2
deep=("${ids[@]}")
occupy within /ab occupant
beside=$pid

start_target pmemuctl start --cgroup /a
a=$id
check_threads "a target takes the whole subtree of /a, and not /ab" "$a" "$top" "${deep[@]}"
refused "a cgroup has one target" EEXIST ask-module start /a
for path in /a/ //a /a/../ab /a/.; do
	refused "the path $path, which could never match, is refused" EINVAL \
		ask-module start $path
done
refused "so is a path from inside a cgroup namespace" EINVAL \
	bash -c "echo \$\$ >$root/other/cgroup.procs; exec unshare --cgroup ask-module start /"

occupy within /a/b occupant children 2
check_threads "new processes and their children join" "$a" "$top" "${deep[@]}" "${ids[@]}"
for child in "${ids[@]}"; do
	move "$child" /other
done

occupy occupant threads 3
move "$pid" /a/b
check_threads "every thread of a process that moves in joins" "$a" \
	"$top" "${deep[@]}" "${ids[@]}"
before=$(ask-module show "$a")
move "$pid" /a
check_eq "a move within the subtree changes nothing" "$(ask-module show "$a")" "$before"
move "$pid" /ab
check_threads "every thread of a process that moves out leaves" "$a" "$top" "${deep[@]}"

must mkdir -p $root/split/one
echo threaded >$root/split/one/cgroup.type
move "$pid" /split
start_target pmemuctl start --cgroup /split/one
echo "${ids[2]}" >$root/split/one/cgroup.threads
check_threads "a thread that moves alone joins alone" "$id" "${ids[2]}"

must mkdir $root/again
occupy within /again occupant
start_target pmemuctl start --cgroup $root/again
kill "$pid"
must wait_until rmdir $root/again 2>/dev/null
check_target "a target outlives its cgroup" "$id" '^running .* threads=0 seen=1 '
must mkdir $root/again
occupy within /again occupant
check_threads "and takes the next one of that name" "$id" "$pid"
check "stop finds it by path" pmemuctl stop --cgroup /again

abyss=/shaft$(printf '/d%.0s' {1..100})
must mkdir -p "$root$abyss"
occupy within "$abyss" occupant
start_target pmemuctl start --cgroup /shaft
check_threads "a target takes a task that is 100 levels below it" "$id" "$pid"
must ask-module stop "$id"

start_target pmemuctl start --cgroup /a/b
b=$id
check_threads "the deeper cgroup's target wins" "$b" "${deep[@]}"
check_threads "and the other keeps the rest" "$a" "$top"
start_target pmemuctl start --cgroup /
everything=$id
check_threads "also when the shallower one starts later" "$b" "${deep[@]}"
check_match "a target on / takes what no other has" \
	"$(ask-module threads "$everything")" "(^|[^0-9])$beside([^0-9]|$)"
must ask-module stop "$everything"

start_target pmemuctl start --pid "${deep[0]}"
check_threads "a process's target wins over a cgroup's" "$id" "${deep[@]}"
check_target "which is not degraded by that" "$b" ' threads=0 .*degraded=no'
move "${deep[0]}" /a/b
check_threads "and keeps its threads when they move" "$id" "${deep[@]}"
must ask-module stop "$id"
check_threads "after its stop they fall to the deepest cgroup's" "$b" "${deep[@]}"
must ask-module stop "$b"
check_threads "and after that one's, to the next" "$a" "$top" "${deep[@]}"

occupy as $alice occupant children 2
family=("${ids[@]}")
start_target as $alice pmemuctl start --pid "$pid"
move "${family[1]}" /a
check_threads "an administrator's cgroup target wins over a member's process target" \
	"$a" "$top" "${deep[@]}" "${family[1]}"
check_target "which is degraded" "$id" " threads=2 .*degraded=an administrator's"
refused "a member cannot take the process back" EEXIST \
	as $alice ask-module start "${family[1]}"
must ask-module stop "$id"
move "${family[1]}" /other

start_target as $alice pmemuctl start --pid "${family[0]}"
members=$id
start_target pmemuctl start --pid "${family[2]}"
check_threads "an administrator's process target wins over a member's" "$id" "${family[2]}"
check_target "which is degraded" "$members" " threads=2 .*degraded=an administrator's"
must ask-module stop "$members"
start_target as $alice pmemuctl start --pid "${family[0]}"
check_target "also when the member's starts later" "$id" \
	" threads=2 .*degraded=an administrator's"
must ask-module stop "$id"

start_target pmemuctl start --pid "${family[0]}"
check_threads "of two process targets of one rank, the first keeps its threads" \
	"$id" "${family[@]:0:2}"

must mkdir $root/unused
start_target pmemuctl start --cgroup /unused
check_match "a cgroup that has had no thread is warned of" "$stdout" 'no thread has been in this cgroup'
check_match "and is no success in the end" "$(pmemuctl stop --id "$id")" 'degraded +no thread was ever'

check "the module unloads with cgroup targets running" rmmod pmemu
move "$top" /other
finish
