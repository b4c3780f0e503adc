# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2034
#
# What the tests of a sweep's journal and of its records share.

. tests/lab/lib/core.bash

cd "$tmp" || exit
sweep=(pmemuctl sweep "${calibrated[@]}" --latency 300ns)
# It prints the number of its run, after doing what the file at.NUMBER says.
job=(--metric 'n=run ([0-9]+)' -- sh -c 'read n <count; n=$((n + 1)); echo $n >count; [ ! -e at.$n ] || . ./at.$n; echo run $n')
at() {
	rm -f at.*
	echo 0 >count
	echo "$2" >"at.$1"
}
column() { cut -d, -f"$2" "$1" | tail -n +2 | paste -sd' '; }
