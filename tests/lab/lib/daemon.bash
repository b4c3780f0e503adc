# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What the tests of pmemud share.

. tests/lib.sh

config=/etc/pmemu/pmemu.conf
watchdog=/proc/sys/kernel/nmi_watchdog
log=$tmp/log
override='calibration = { dram_latency = "100ns"; stall_per_miss = "67ns"; };'
patience=60
mkdir -p /etc/pmemu

# configure LINE...
configure() { printf '%s\n' "$override" "$@" >$config; }

# Prints "ID CGROUP STATE LATENCY_NS" for each target, joined by commas.
targets() {
	local line listed='' id cgroup state status_text

	status_text=$(pmemuctl status) || listed='status failed'
	while read -r line; do
		if [[ $line =~ ^target\ ([0-9]+):\ cgroup\ ([^,]*),\ ([a-z]+) ]]; then
			id=${BASH_REMATCH[1]} cgroup=${BASH_REMATCH[2]} state=${BASH_REMATCH[3]}
		elif [[ $line =~ read\ latency\ ([0-9]+)ns ]]; then
			listed+="${listed:+, }$id $cgroup $state ${BASH_REMATCH[1]}"
		fi
	done <<<"$status_text"
	echo "$listed"
}

targets_are() { [[ $(targets) == "$1" ]]; }

# id_of CGROUP. Trials take ids too, so a test cannot know one beforehand.
id_of() { [[ $(targets) =~ ([0-9]+)\ "$1"\  ]] && echo "${BASH_REMATCH[1]}"; }

# figure ID KEY prints a whole number from the target's report.
figure() {
	[[ $(pmemuctl status --json --id "$1") =~ \"$2\":\ *([0-9]+) ]] &&
		echo "${BASH_REMATCH[1]}"
}

# proc_status PID KEY
proc_status() {
	[[ $(</proc/"$1"/status) =~ $'\n'$2:[[:space:]]*([^[:space:]]+) ]] &&
		echo "${BASH_REMATCH[1]}"
}

in_state() { [[ $(proc_status "$1" State) == "$2" ]]; }

logged() { [[ $(<"$log") =~ $1 ]]; }

# start_daemon [OPTION...] sets daemon, and begins a new log.
start_daemon() {
	: >"$log"
	pmemud "$@" 2>>"$log" &
	daemon=$!
	wait_until logged 'is in force' || bail "pmemud did not start: $(<"$log")"
}

# end_daemon SIGNAL sets status.
end_daemon() {
	kill "-$1" "$daemon"
	wait "$daemon"
	status=$?
} 2>/dev/null
