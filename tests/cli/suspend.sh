#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A suspend to memory under a target. No script in the guest could go on after waking,
# so this one runs on the host.

. tests/lib.sh

for backend in direct perf; do
	check "under $backend, the target ends and the next one is sound" \
		tools/lab/pmemu-lab run --no-spin --speed 1 --nodes 2 --kernel 6.12 --suspend \
		--backend $backend --timeout 150 -- sabotage 1 $backend suspend
	check_match "the first is degraded, with the reason" "$stdout" 'a suspend, rewrote'
done

finish
