#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# pmemuctl pcl check and pcl rates.

. tests/lib.sh

PATH=$(realpath "${BUILD:-build}"):$PATH
export PMEMU_CONFIG=/dev/null
skylake=GenuineIntel-6-55-4
samples=${SAMPLES:-../shared/samples}

# verdicts FILE [CPU]: the status, the lines that are wrong, the corrected ids.
verdicts() {
	capture pmemuctl pcl check --json --cpu "${2:-$skylake}" "$1"
	echo "$status $(jq -r '[.lines[] | select(.verdict != "ok") | "\(.line):\(.verdict)"]
		+ ["="] + .corrected | join(" ")' <<<"$stdout")"
}

# judge NAME CONTENT WANTED [CPU]
judge() {
	printf '%b' "$2" >"$tmp/data.pcl"
	check_eq "$1" "$(verdicts "$tmp/data.pcl" "${@:4}")" "$3"
}

judge "what Fortran accepts" '\r\n +3 ids\r\n\t09,x\r\n\n36/\n2*43\nrubbish' '0 = 9 36 43'
judge "id 0 is real, 61 is not" '2\n0\n61\n' '1 3:unknown = 0'
judge "an unsupported id" '2\n11\n9\n' '1 2:unsupported = 9'
judge "a rate yields to later lines" '3\n58\n19\n46\n' '1 2:rate = 19 46'
judge "sums share counters" '4\n40\n41\n7\n5\n' '0 = 40 41 7 5'
judge "a comment, a name and 9.0" '# x\n2\npcl_cycles\n9.0\n' \
	'1 1:unreadable 3:unreadable 4:unreadable = 36 9'
judge "a byte order mark" '\xef\xbb\xbf1\n9\n' '1 1:unreadable = 9'
judge "too few ids" '2\n9 19\n' '1 1:unreadable = 9'
judge "a null value" '1\n,\n' '0 = 36'
judge "overflow" '1\n4294967305\n' '1 2:unknown ='
judge "Ice Lake's counters are not alike" '6\n46\n9\n19\n40\n41\n20\n' \
	'1 7:out of counters = 46 9 19 40 41' GenuineIntel-6-6A

printf '2\n57\n9\n' >"$tmp/data.pcl"
echo old >"$tmp/log"
env -C "$tmp" pmemuctl pcl check --cpu $skylake -o /dev/stderr >/dev/null 2>>"$tmp/log"
check_match "a corrected file follows what a log has" "$(<"$tmp/log")" $'^old\n[0-9]'
capture env -C "$tmp" pmemuctl pcl check --cpu $skylake -o fixed.pcl
check_match "./data.pcl is the default" "$status $stdout" '^1 .*line 2: 57 PCL_IPC +rate'
check_eq "the corrected file passes" "$(verdicts "$tmp/fixed.pcl")" '0 = 43 36 9'
check_exit "an empty file" 1 'has no count' pmemuctl pcl check --cpu $skylake /dev/null
check_exit "an endless file" 1 'limit of 64 KiB' pmemuctl pcl check --cpu $skylake /dev/zero
check_exit "a CPU without a mapping" 1 'not mapped' pmemuctl pcl rates --cpu AuthenticAMD-25-1

rates() { pmemuctl pcl rates --json "$@" | jq -c 'map(select(.verdict == "ok").id)'; }
check_eq "rates on four counters" "$(rates --cpu $skylake)" '[57,58]'
check_eq "Mflop/s comes first" "$(rates --cpu $skylake --counters 8)" '[56,57,58]'
check_match "the same in text" "$(pmemuctl pcl rates --cpu $skylake)" \
	'^56 PCL_MFLOPS +out of counters.*together: 57 58.That takes 3 of 4 general'

for sample in 'ok:0 = 36 43 19 40 53' 'rate:1 3:rate = 40 43 36 19' \
	'too-many:1 6:out of counters 7:out of counters = 9 19 40 41'; do
	file=data-${sample%%:*}.pcl
	if [[ -r $samples/$file ]]; then
		check_eq "$file" "$(verdicts "$samples/$file")" "${sample#*:}"
	else
		skip "$file" "SAMPLES names no directory with it"
	fi
done

finish
