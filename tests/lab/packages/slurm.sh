#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# needs: test-packages
# when: full
#
# The package pmemu-slurm, set up as Documentation/admin/slurm.md says.

. tests/lib.sh
. tests/lab/lib/packages.bash
. tests/lab/lib/slurm.bash

plugin=("$prepared"/pmemu-slurm_*.deb)

check_eq "pmemu does not depend on Slurm" \
	"$(for each in "${packages[@]}"; do dpkg-deb -f "$each" Depends Recommends; done | grep -ci slurm)" 0

prepare_slurm
rm -f /var/lib/man-db/auto-update "$tmp/bin/pmemuctl"
check "pmemu-slurm installs without pmemu" dpkg -i "${plugin[@]}"
grep -x '    required .*' Documentation/admin/slurm.md >>/etc/slurm/plugstack.conf
start_slurm
check_exit "a node without pmemu fails a slowed job" 125 'pmemu must be installed' \
	as_user alice srun --pmemu-latency=300ns true

# The lab has loaded the module, so the files are enough.
dpkg-deb --fsys-tarfile "${packages[0]}" | must tar -x -C / ./usr
check_exit "with pmemu the job runs, and its loader finds the shim" 0 '^$' \
	as_user alice srun --pmemu-device=cxl-a grep -q libpmemu-settle /proc/self/maps
check_reports "  and has a report" "$tmp/alice" 'map(.device) == ["cxl-a"]'

check "pmemu-slurm purges" dpkg --purge pmemu-slurm
check_exit "  and takes the plugin along" 1 'Failed to load plugin' as_user alice sbatch --wrap true

finish
