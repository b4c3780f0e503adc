#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# kernels: 6.12
#
# pmemud by itself: reloads, restarts, the module's absence and lost events.

. tests/lab/lib/daemon.bash

# set_rules FAR_LATENCY CGROUP...
set_rules() {
	local cgroup rules=''

	for cgroup in "${@:2}"; do
		rules+="${rules:+, }{ cgroup = \"$cgroup\"; device = \"far\"; }"
	done
	configure "devices = { far = { latency = \"$1\"; }; };" "rules = ( $rules );" \
		'group = "4242"; disable_nmi_watchdog = true;'
}

# pass_through CGROUP: one short process runs there.
pass_through() { (echo $BASHPID >"/sys/fs/cgroup$1/cgroup.procs" && exec true); }

switches() {
	echo $(($(proc_status $daemon voluntary_ctxt_switches) + \
		$(proc_status $daemon nonvoluntary_ctxt_switches)))
}

test_refusals() {
	local counters_held=/sys/kernel/debug/pmemu_lab/hold

	check_exit "no file, no start" 78 "cannot read $config" pmemud
	check_exit "no daemon, no reload" 1 'cannot reach the daemon' pmemud --reload
	configure 'devices = { far = { latency = "1us"; slow_node = 3; }; };' \
		'rules = ( { cgroup = "/a"; device = "far"; } );'
	check_exit "a missing slow node fails the start" 78 ":3: device 'far'.*one NUMA node" pmemud
	set_rules 300ns /a
	check_exit "without CAP_SYS_ADMIN, no start" 69 'run it as root' \
		setpriv --bounding-set -sys_admin pmemud
	echo 1 >$counters_held
	check_exit "a rule that cannot be applied fails the start" 69 \
		'pmemu.conf:3: cannot slow /a' pmemud
	echo 0 >$counters_held
	check_eq "and the watchdog is back" "$(<$watchdog)" 1
}

test_start() {
	local before

	must pmemuctl start --device far --cgroup /taken >/dev/null
	set_rules 400ns /a /b /taken
	start_daemon
	taken=$(id_of /taken) a=$(id_of /a) b=$(id_of /b)
	check_eq "rules start, and leave another's target alone" "$(targets)" \
		"$taken /taken running 300, $a /a running 400, $b /b running 400"
	check "the skipped rule is logged" logged ':3: skipped, as /taken'
	check_eq "the watchdog is off" "$(<$watchdog)" 0
	check_exit "a second daemon is refused" 1 'another pmemud' pmemud

	must mkdir /sys/fs/cgroup/a
	pass_through /a
	check_eq "a cgroup made later is matched" "$(figure "$a" threads_seen)" 1

	must wait_until in_state $daemon S
	before=$(switches)
	pass_through /a
	sleep 1.5
	check_eq "idle, it never wakes" "$(switches)" "$before"
}

test_reload() {
	local before

	set_rules 500ns /a /c
	check "a reload succeeds" pmemud --reload
	before=$(targets) c=$(id_of /c)
	check_eq "it changes, stops and starts" "$before" \
		"$taken /taken running 300, $a /a running 500, $c /c running 500"
	check_eq "a changed target keeps its totals" "$(figure "$a" threads_seen)" 2
	check "a removed rule's report is logged" logged \
		"target $b: its rule is gone.target $b: cgroup /b, stopped.*computed"

	configure 'devices = { far = { latncy = "600ns"; }; };'
	check_exit "a bad file fails the reload" 1 \
		"pmemu.conf:2: 'latncy'.*did you mean 'latency'.*nothing was changed" pmemud --reload
	configure 'group = "no-such-group";'
	check_exit "so does a missing group" 1 ":2: .*'no-such-group'" pmemud --reload
	set_rules 50ns /d
	kill -HUP $daemon
	eventually "SIGHUP finds a latency below DRAM's" logged ':2: .*50ns is below.*nothing was changed'
	check_eq "none of them changes a thing" "$(targets) $(<$watchdog)" "$before 0"
}

test_stop_by_hand() {
	must pmemuctl stop --id "$c" &>/dev/null
	eventually "a target stopped by hand is collected" \
		targets_are "$taken /taken running 300, $a /a running 500"
	check "and its report logged" logged "target $c: an administrator stopped it"
	set_rules 500ns /a /c
	must pmemud --reload
	check_match "a reload brings it back" "$(targets)" ' /c running 500$'
}

test_kill() {
	local before kernel_ns

	before=$(targets) kernel_ns=$(figure "$a" kernel_ns)
	end_daemon KILL
	configure 'rules = 1;'
	check_exit "a bad file stops the next daemon" 78 ':2: rules' pmemud
	set_rules 500ns /a /c
	start_daemon
	check_eq "the one after that adopts the targets" "$(targets)" "$before"
	check_eq "with their totals" "$(figure "$a" threads_seen) $(figure "$a" kernel_ns)" "2 $kernel_ns"
}

has_both_rules() { [[ $(targets) =~ ^[0-9]+\ /a\ running\ 500,\ [0-9]+\ /c\ running\ 500$ ]]; }

test_module() {
	local as_member=(setpriv --reuid 4000 --regid 4242 --clear-groups)

	echo 'not a config file' >$config
	must rmmod pmemu
	eventually "it sees the module go" logged 'was unloaded'
	must insmod "$PMEMU_KO"
	eventually "it applies the last good file when it is back" has_both_rules
	set_rules 500ns /a /c
	copy_pmemuctl /run
	check "the group too: a member can use a device" \
		"${as_member[@]}" /run/pmemuctl run --device far -- true
	check_match "with the file's calibration" "$stderr" '500ns.*DRAM 100ns.*\(pmemu.conf\)'
	capture pmemuctl run --device far --latency 700ns --dram-latency 90ns -- true
	check_match "options go before the file" "$stderr" '700ns.*DRAM 90ns, stall per miss 67ns'

	must kill -STOP $daemon
	must rmmod pmemu
	must insmod "$PMEMU_KO"
	must kill -CONT $daemon
	eventually "it notices a reload that it slept through" has_both_rules
}

test_overrun() {
	local resident reports

	set_rules 500ns /many/{1..256}
	must pmemud --reload
	resident=$(proc_status $daemon VmRSS)
	note "VmRSS with 256 rules: $resident kB"
	check_range "it stays under 5 MB" "$resident" 1 4882

	must kill -STOP $daemon
	must wait_until in_state $daemon T
	: >"$log"
	must pmemuctl stop --all &>/dev/null
	must kill -CONT $daemon
	eventually "after an overrun every target is collected" targets_are ''
	check "there was an overrun" logged 'events were lost'
	must wait_until in_state $daemon S
	reports=$(grep -c 'final report' "$log")
	check_eq "each report is logged once" "$reports" 256
}

test_termination() {
	set_rules 500ns /a
	must pmemud --reload
	must pmemuctl start --latency 300ns --cgroup /taken >/dev/null
	end_daemon TERM
	check_eq "SIGTERM is a clean exit" "$status" 0
	check_match "it stops its own targets only" "$(targets)" '^[0-9]+ /taken running 300$'
	check "with a report" logged 'pmemud is stopping.target [0-9]+: cgroup /a, stopped'
	check_eq "the watchdog is back, though its first keeper was killed" "$(<$watchdog)" 1
	check_eq "nothing is left in /run/pmemu" "$(ls -A /run/pmemu)" ''
}

test_watchdog() {
	echo "$override disable_nmi_watchdog = true;" >"$tmp/other.conf"
	start_daemon --config "$tmp/other.conf"
	echo "$override" >"$tmp/other.conf"
	must pmemud --reload
	check_eq "removing the key puts the watchdog back" "$(<$watchdog)" 1
	echo 0 >$watchdog
	echo "$override disable_nmi_watchdog = true;" >"$tmp/other.conf"
	must pmemud --reload
	end_daemon INT
	check_eq "one that was off stays off" "$(<$watchdog)" 0

	must rmmod pmemu
	check_exit "no module, no start" 69 'pmemu.ko is not loaded' pmemud
}

# The lab has no NMI watchdog, so a file stands in for its sysctl.
echo 1 >/run/watchdog
must mount --bind /run/watchdog $watchdog
must mkdir /sys/fs/cgroup/taken
test_refusals
test_start
test_reload
test_stop_by_hand
test_kill
test_module
test_overrun
test_termination
test_watchdog
finish
