#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cache-kernel
#
# --profile, and what a member sees of it.

. tests/lab/lib/tiers.bash
. tests/lab/lib/users.bash

odd=$'/dev/shm/a\tb\e[0m'
work=(placed share "$slow" write load "$steps" share "$odd" write store "$steps" anonymous load "$steps")
share_of='def share(list; name): [list[] | select(.name | test(name)).share_pct] | add // 0;'

sampled --profile --slow-path /dev/shm -- "${work[@]}"
check_json "two mappings have half of the delay each, and their names are text" "$report" "$share_of"'
	(share(.profile.mappings; "^/dev/shm/slow$") - 50 | fabs) < 15 and
	(share(.profile.mappings; "^/dev/shm/a\\\\x09b\\\\x1b") - 50 | fabs) < 15'
check_json "so have two functions" "$report" "$share_of"'
	(share(.profile.functions; "^load_lines$") - 50 | fabs) < 15 and
	(share(.profile.functions; "^store_lines$") - 50 | fabs) < 15'
name="the spin's own stores do not take the samples"
if [[ $PMEMU_LAB_KERNEL == debug ]]; then
	skip "$name" "this kernel's own checks store so often that they take them"
else
	check_json "$name" "$report" \
		'any(.profile.functions[]; .name == "store_lines" and .samples >= 20)'
fi
check_json "the parts add up to the delay" "$report" \
	'([.profile.functions[].delay_ns] | add) / .computed_ns | . > 0.999 and . <= 1'

capture pmemuctl run "${calibrated[@]}" --latency 500ns --profile -- placed anonymous load $steps
check_match "where all memory is slow, it lists any mapping" "$stderr" \
	'MAPPING.*\[anon [0-9a-f]+-[0-9a-f]+\].*FUNCTION.*load_lines in /'

share_programs
must cp "$(command -v placed)" "$tmp/bin"
must ask-module set-group $pmemu_gid
cd "$tmp" || exit
as_member() {
	capture as $alice pmemuctl run "${calibrated[@]}" --latency 500ns --profile --json -- placed "$@"
	report=$stderr
}
as_member anonymous anonymous anonymous load $steps
check_json "a member sees their function, and of the kernel only a name" "$report" \
	'any(.profile.functions[]; .name == "load_lines") and any(.profile.functions[]; .name == "[kernel]") and
	(.profile | tostring | test("ffff") | not)'
as_member hide anonymous load $steps
check_json "and nothing of a process that may not be traced" "$report" \
	'.computed_ns > 0 and (.profile | tostring | test("load_lines") | not)'

finish
