#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --init systemd --no-load --speed 10
# when: full
# needs: test-packages
#
# The installed packages at work, from dpkg -i to the purge, with the lab's
# module where DKMS would put its own. dkms.sh has the DKMS build.

. tests/lib.sh
. tests/lab/lib/packages.bash
. tests/lab/lib/forbidden.bash

config=/etc/pmemu/pmemu.conf
module=/lib/modules/$(uname -r)/updates/dkms/pmemu.ko

# configure LATENCY. With no kernel time, as ask-module's targets must share the counters.
configure() {
	cat "/usr/share/pmemu/pmemu.conf" - >$config <<-END
		calibration = { dram_latency = "100ns"; stall_per_miss = "67ns"; };
		members_kernel_time = false;
		devices = { far = { latency = "$1"; kernel_time = false; }; };
		rules = ( { unit = "chase.service"; device = "far"; } );
	END
}

# field KEY: a number in the report on the unit's target.
field() {
	[[ $(pmemuctl status --unit chase --json) =~ \"$1\":\ *([0-9]+) ]] &&
		echo "${BASH_REMATCH[1]}"
}

delay_exceeds() { (($(field computed_ns) > $1)); }

test_installation() {
	check "the packages install where there are no kernel headers" dpkg -i "${packages[@]}" ||
		bail "nothing is installed"
	note "installed after $SECONDS s"
	check_eq "the service is enabled, though it cannot start" \
		"$(systemctl show -P ActiveState -P UnitFileState pmemu | xargs)" "failed enabled"
	check "the group exists" getent group pmemu
	check_eq "pmemuctl is the package's" "$(command -v pmemuctl)" /usr/bin/pmemuctl
}

# Sets rule_id.
test_service() {
	local so_far

	must install -D "$PMEMU_KO" "$module"
	must depmod 2>/dev/null
	cat >/run/systemd/system/chase.service <<-END
		[Unit]
		DefaultDependencies=no
		[Service]
		ExecStart=$BUILD/lab/bin/workload forever
	END
	configure 300ns
	check "systemctl start pmemu" systemctl start pmemu ||
		bail "$(journalctl -u pmemu -o cat)"
	must systemctl start chase
	eventually "a configured unit is slowed" delay_exceeds 1000000
	check_eq "at its device's latency" "$(field read_latency_ns)" 300
	rule_id=$(field id)

	configure 600ns
	check "systemctl reload pmemu" systemctl reload pmemu
	check_eq "the same target has the new latency" \
		"$(field id) $(field read_latency_ns)" "$rule_id 600"
	so_far=$(field computed_ns)
	eventually "and its delay goes on growing" delay_exceeds $((so_far + 1000000))

	# It would take a host core from the remaining tests.
	must systemctl kill --signal STOP chase
}

test_group() {
	pmemu_gid=$(getent group pmemu | cut -d: -f3)
	share_programs
	must cp "$BUILD/lab/bin/workload" "$tmp/bin"
	check "a member runs a program on a named device" \
		as $alice /usr/bin/pmemuctl run --device far --json -- workload load 20000
	check_json "and it pays a delay" "$stderr" \
		'[.. | objects | .read_latency_ns == 600, .paid_ns > 0 | select(.)] | length >= 2'
	check_forbidden_acts "$pmemu_gid" "$rule_id"
}

test_upgrade() {
	cp $config "$tmp/edited"
	check "pmemu installs over itself" dpkg -i "${packages[0]}"
	check "the edited configuration is kept" cmp $config "$tmp/edited"
	check_eq "and its rule is in force" "$(field read_latency_ns)" 600
}

become_a_plain_machine
cd / || exit
before=$(list_machine)

test_installation
test_service
test_group
test_upgrade

must systemctl kill --signal KILL chase
must rm -r "${module%/dkms/*}"
must depmod 2>/dev/null
# The calibration above is given, so nothing has been stored.
must touch /var/lib/pmemu/calibration.json
check_purge "$before"
finish
