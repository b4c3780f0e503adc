# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# The tutorial's own commands, as a member of the group $pmemu_gid.

tutorial=$PWD/Documentation/user/tutorial.md
work=$tmp/home/pmemu-tutorial

must chmod -R a+rX "$tmp"
must install -d -o 1234 "$tmp/home"

# follow FIRST_LINE_REGEX SIZES runs the commands from that line on.
follow() {
	# shellcheck disable=SC2016  # They are Markdown's backquotes.
	sed -n "/$1/,\$p" "$tutorial" |
		sed -n '/^```sh$/,/^```$/ { /^```/d; /^keys=/d; p }' >"$tmp/commands"
	# shellcheck disable=SC2086  # Each size is a word.
	check "every command succeeds" setpriv --reuid 1234 --regid 1234 --groups "$pmemu_gid" \
		env -C "$tmp/home" HOME="$tmp/home" PATH=/usr/local/bin:/usr/bin $2 bash -e "$tmp/commands"
}

follow_all() {
	follow '^## Install' 'keys=1000 requests=1000 records=100 runs=2 threads=1,2'
	check_eq "the figure is of two programs on three devices, at each thread count" \
		"$(grep -c ,ok, "$work/runs.csv") $(grep -c '^threads & cxl{-}a & cxl{-}d & optane{-}100 ' "$work/table.tex")" '32 2'
	check_match "the transactions are charged on the preset" "$stderr" 'optane-100.* [1-9][0-9]* drains'
	check_match "and all made" "$stdout" 'pushed 100 records'
	check "and the figure is drawn" grep -qa %%EOF "$work/figure.pdf"
	check "the plot shows the throughput" grep -q throughput "$work/redis.svg"
	check_range "the table has each latency, and the baseline" "$(grep -vc '^#' "$work/redis.csv")" 6 11
	check_json "no target is left" "$(pmemuctl status --json)" '.targets == []'
}
