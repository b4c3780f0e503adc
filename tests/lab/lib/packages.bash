# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# Shared by the package tests, after tests/lib.sh.

[[ -e /run/lab/settings ]] ||
	bail "this installs packages, so it runs only in the lab; use tests/run"

prepared=$BUILD/lab/packages
packages=("$prepared"/pmemu{,-dkms}_*.deb)
[[ -e ${packages[0]} ]] || bail "there are no packages; run: make test-packages"

# The guest has the host's files, and the host may be a container.
become_a_plain_machine() {
	! dpkg -s pmemu-dkms &>/dev/null ||
		bail "the host has pmemu-dkms installed, and the guest sees it; purge it first"
	rm -rf /usr/sbin/policy-rc.d "/lib/modules/$(uname -r)"
	# Indexing every man page would take minutes.
	rm -f /var/lib/man-db/auto-update
	mkdir -p "/lib/modules/$(uname -r)"
	depmod 2>/dev/null

	# From here on, only the installed programs can be run.
	rm -f "$BUILD"/pmemu{ctl,d}
	export PATH=/usr/sbin:/usr/bin:/sbin:/bin:$BUILD/lab/bin
	hash -r
}

# Where maintainer scripts, DKMS and the daemon write. The two files are the
# shadow tools' backups, and the key is DKMS's own, for all of its modules.
list_machine() {
	{
		find /etc /var/lib/{dkms,systemd} /lib/modules/ -mindepth 1
		find /run /var/{lib,log,cache} /usr/src /var/lib/dpkg/info -maxdepth 1 -name '*pmemu*'
		cat /etc/{group,passwd} "/lib/modules/$(uname -r)/modules.dep"
	} 2>&1 | grep -vxE '/etc/(group|gshadow)-|/var/lib/dkms/mok\.(key|pub)' | sort
}

# check_purge BEFORE: the output of list_machine before the installation.
check_purge() {
	local file left=()

	dpkg -L pmemu pmemu-dkms | grep pmemu >"$tmp/owned"
	check "the packages purge" dpkg --purge pmemu pmemu-dkms
	while read -r file; do
		[[ ! -e $file ]] || left+=("$file")
	done <"$tmp/owned"
	check_eq "none of their files is left" "${left[*]}" ""
	check_eq "nor configuration, state, links, DKMS trees or the group" \
		"$(diff <(echo "$1") <(list_machine))" ""
	check "the module is unloaded" test ! -e /sys/module/pmemu
	check_eq "systemd has forgotten the service" \
		"$(systemctl show -P LoadState -P ActiveState pmemu | xargs)" "not-found inactive"
}
