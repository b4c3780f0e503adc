#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# pmemuctl config check, --device, and the files that come with pmemud.

. tests/lib.sh

PATH=$(realpath "${BUILD:-build}"):$PATH
export PMEMU_CONFIG=$tmp/pmemu.conf PMEMU_STATE_DIR=$tmp/state

configure() { printf '%s\n' "$@" >"$PMEMU_CONFIG"; }

test_check() {
	local printed

	configure 'group = "root"; epoch = { max = "1.234567ms"; };' \
		'calibration = { dram_latency = "90.125ns"; };' \
		'devices = { far = { latency = "12.345us"; }; };' \
		'rules = ( { cgroup = "/a\\x2db/\"c\""; device = "far"; } );'
	check "a good file passes" pmemuctl config check
	printed=$stdout
	check_match "times are printed exactly" "$printed" '"1234567ns".*"90.125ns".*"12345ns"'
	echo "$printed" >"$tmp/printed"
	check_eq "what is printed loads again" "$(pmemuctl config check "$tmp/printed")" "$printed"

	configure 'grup = "root";' 'backend = "drect";' $'devices = { far = { latency = "\e[2J"; }; };'
	check_exit "every error is told, with its place" 1 \
		"conf:1: 'grup'.*'group'.*conf:2: .*'direct'.*conf:3: .*has 3 errors" pmemuctl config check
	check_match "control characters are escaped" "$stderr" '\\x1b\[2J'
	check_eq "nothing is printed for a bad file" "$stdout" ''

	configure 'group = "no-such-group";'
	check_exit "the group must exist" 1 ":1: .*'no-such-group'" pmemuctl config check
	check_exit "a missing file" 1 'No such file' pmemuctl config check "$tmp/none"
	check_exit "a directory" 1 'Is a directory' pmemuctl config check "$tmp"
	check_exit "an endless file" 1 'larger than' pmemuctl config check /dev/zero
	check_exit "no subcommand" 2 "'check'" pmemuctl config
}

test_tiers() {
	local printed

	configure 'devices = { far = { latency = "900ns"; slow_node = "3, 1-2"; };' \
		'near = { latency = "300ns"; slow_path = "/mnt/a \"b\""; slow_pmalloc = true; second_tier = "far"; }; };'
	check "two tiers pass" pmemuctl config check
	printed=$stdout
	check_match "and are printed" "$printed" 'slow_node = "1,2,3".*slow_path = "/mnt/a ."b."".*second_tier = "far"'
	echo "$printed" >"$tmp/printed"
	check_eq "so that they load again" "$(pmemuctl config check "$tmp/printed")" "$printed"

	configure 'devices = { near = { latency = "300ns"; slow_path = "pool"; }; };'
	check_exit "a path is absolute" 1 ':1: .*begin it with /' pmemuctl config check
	configure 'devices = { far = { latency = "900ns"; slow_node = 2; };' \
		'near = { latency = "300ns"; slow_node = 1; second_tier = "fra"; }; };'
	check_exit "a second tier must be a device" 1 ":2: .*did you mean 'far'" pmemuctl config check
}

test_other_commands() {
	configure 'devices = { far = { latency = "300ns"; }; };'
	check_exit "an unknown device" 125 "'fra'; did you mean 'far'" pmemuctl run --device fra -- true
	check_exit "a device is checked against --dram-latency" 125 '300ns is below' \
		pmemuctl run --device far --dram-latency 400ns -- true
	configure 'calibration = { dram_latency = 90; };'
	check_exit "run does not ignore a bad file" 125 ':1: .*PMEMU_CONFIG=/dev/null' \
		pmemuctl run --latency 300ns -- true
	rm "$PMEMU_CONFIG"
	check_exit "nor a named file that is missing" 125 'cannot read' \
		pmemuctl run --latency 300ns -- true
}

test_shipped_files() {
	# This machine need not have the sample's group, or its unit.
	local examples='s/"pmemu"/"root"/; s/unit = "/cgroup = "\//'

	sed "$examples" daemon/pmemu.conf >"$PMEMU_CONFIG"
	check "the sample is valid" pmemuctl config check
	sed -E "s/^#([a-z})]|\t[a-z-]+ =|\t[a-z_]+ =|\t\{)/\1/; $examples" daemon/pmemu.conf >"$PMEMU_CONFIG"
	check "so are its examples" pmemuctl config check
	check_match "which set every key" "$stdout" 'true.*90ns.*very-far.*/batch'
	sed -n '/^group = /,/^);/p' Documentation/man/pmemu.conf.5.scd | sed "$examples" >"$PMEMU_CONFIG"
	check "so is the man page's" pmemuctl config check

	if ! command -v systemd-analyze >/dev/null; then
		skip "systemd-analyze verify" "systemd is not installed"
		return
	fi
	sed "s|/usr/sbin/pmemud|\"$(command -v pmemud)\"|" daemon/pmemu.service >"$tmp/pmemu.service"
	check "systemd-analyze verify" systemd-analyze verify --man=no --recursive-errors=no \
		"$tmp/pmemu.service" multi-user.target
	check_eq "has nothing to say" "$stdout$stderr" ''
}

test_check
test_tiers
test_other_commands
test_shipped_files
check_exit "pmemud takes no operand" 2 'Usage' pmemud now
check_match "pmemud --help" "$(pmemud --help)" '--reload'
finish
