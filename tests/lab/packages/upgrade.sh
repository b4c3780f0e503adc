#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --init systemd --no-load --no-spin --speed 1
# when: full
# needs: test-packages
#
# The packages, installed over 0.1.0's, keep its configuration and run the tutorial.

. tests/lib.sh
. tests/lab/lib/packages.bash
. tests/lab/lib/tutorial.bash

config=/etc/pmemu/pmemu.conf
released=("$prepared"/released/pmemu{,-dkms}_*.deb)
if [[ ! -e ${released[0]} ]]; then
	skip "an upgrade" "this tree lacks the history of 0.1.0"
	finish
fi

become_a_plain_machine
cd / || exit
# A container's dpkg leaves out the examples.
rm -f /etc/dpkg/dpkg.cfg.d/*
must dpkg -i "${released[@]}" &>/dev/null
check_eq "0.1.0 is installed" "$(pmemuctl --version)" 'pmemuctl 0.1.0'
echo 'calibration = { dram_latency = "100ns"; stall_per_miss = "67ns"; };' >>$config
cp $config "$tmp/edited"

# That is the default answer to dpkg's question about an edited file.
check "the packages install over it" dpkg --force-confold -i "${packages[@]}"
check "and keep its configuration" cmp $config "$tmp/edited"
must install -D "$PMEMU_KO" "/lib/modules/$(uname -r)/updates/dkms/pmemu.ko"
must depmod 2>/dev/null
check "with which the service starts" systemctl restart pmemu
pmemu_gid=$(getent group pmemu | cut -d: -f3)
follow_all
finish
