#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# pmemuctl devices import, on files made here and on real measurements.

. tests/lib.sh

PATH=$(realpath "${BUILD:-build}"):$PATH
measured=$(realpath -m ../shared/devices)
export PMEMU_CONFIG=/dev/null
cd "$tmp" || exit

import() { pmemuctl devices import --name card "$@"; }

# figures ARGUMENT... prints the device's latency, its two ceilings in MB/s, and its mixes.
figures() {
	import --json "$@" | jq -c '[.read_latency_ns, (.read_bandwidth_bytes_per_s,
		.write_bandwidth_bytes_per_s | . // 0 | . / 1e6 | round), [.curves[].read_pct | round]]'
}

# refuses NAME STDERR_REGEX ARGUMENT...
refuses() {
	capture import "${@:3}"
	check_match "$1" "$status [$stdout] $stderr" "^[12] \[\] .*($2)"
}

# mlc OPTIONS PEAK_MB_PER_S [IDLE_NS]
mlc() {
	printf '%s\n' 'Intel(R) Memory Latency Checker - v3.9' \
		"Command line parameters: --loaded_latency $1 " '' \
		$'Inject\tLatency\tBandwidth' $'Delay\t(ns)\tMB/sec' ==========
	printf ' %s\t%s\t%s\n' 00000 900.50 "$2.0" 00500 310.00 9000.5 20000 "${3:-240}.40" 700.0
}

test_mlc() {
	local wanted='[240,30000,0,[100]]' type

	mlc -j2 30000 >reads
	mlc -W2 36000 >two-to-one
	mlc -W5 40000 >one-to-one
	mlc -W6 28000 >writes
	check_json "a curve rises in bandwidth, in ns and bytes" "$(import --json reads)" \
		'.name == "card" and .curves == [{ read_pct: 100, points: [
		{ latency_ns: 240.4, bytes_per_s: 700000000 }, { latency_ns: 310, bytes_per_s: 9000500000 },
		{ latency_ns: 900.5, bytes_per_s: 30000000000 }] }]'
	check_eq "reads alone set no ceiling on writes" "$(figures reads)" "$wanted"
	check_eq "that of writes is the most on any curve" "$(figures writes two-to-one reads one-to-one)" \
		'[240,30000,28000,[100,67,50,0]]'
	check_eq "in whichever mix" "$(figures reads two-to-one)" '[240,30000,11999,[100,67]]'
	check_eq "a file may hold several runs" "$(figures <(cat one-to-one reads))" '[240,30000,20000,[100,50]]'
	for type in 3:75 7:67 8:50 10:67 12:80; do
		check_json "-W${type%:*} is ${type#*:}% reads" "$(figures <(mlc "-W${type%:*}" 30000))" \
			".[3] == [${type#*:}]"
	done

	{
		sed '2s/.*/Using Read-only traffic type/' reads
		printf '\nMeasuring cache-to-cache transfer latency (in ns)...\n  0\t 24.8\t 70.4\n'
	} >whole
	check_eq "other tables of a whole output are left out" "$(figures whole)" "$wanted"
	check_eq "CRLF and blank lines" "$(figures <(sed 's/$/\r\n/' reads))" "$wanted"
	check_eq "a job log's other lines" "$(figures <(sed -e '8a srun: a warning' -e '$a done\n0: 10 21' reads))" "$wanted"
	check_eq "and its times" "$(figures <(sed 's/^/12:00:01 /' reads))" "$wanted"
	check_eq "numbers after the table" "$(figures <(cat reads && printf '12.3user\n0 24.8 70.4\n'))" "$wanted"
	check_eq "a wrapped command line" "$(figures <(mlc $'-j2\n-W5' 40000))" '[240,40000,20000,[50]]'
	check_eq "a mail's quotes" "$(figures <(sed 's/^/> /' reads))" "$wanted"
	check_eq "a spreadsheet's cells" "$(figures <(sed 's/\t/;/g' reads))" "$wanted"
	check_eq "lower case" "$(figures <(tr '[:upper:]' '[:lower:]' <two-to-one))" '[240,36000,11999,[67]]'

	refuses "a table alone has no mix" ':4: .*--reads' <(tail -n 6 reads)
	refuses "nor has a run with a file of threads" --reads <(mlc -othreads 30000)
	refuses "nor an unknown type of traffic" --reads <(mlc -W99 30000)
	check_eq "--reads is for those alone" "$(figures --reads 50% reads <(mlc -othreads 40000))" \
		'[240,30000,20000,[100,50]]'
	refuses "MLC's own refusal is quoted" "no curve.*'Unknown option'" <(head -n 1 reads && echo Unknown option)
	refuses "an empty file" 'no curve' /dev/null
	refuses "a decimal comma" ':7: .*decimal points' <(sed 's/\([0-9]\)\.\([0-9]\)/\1,\2/g' reads)
	refuses "other units" 'not MLC' <(sed 's/(ns)/(cycles)/' reads)
	refuses "a run without latencies" 'without -T' <(sed 's/900.50/0.00/' reads)
	refuses "a table without its end" 'cut short.* 0 to 500' <(head -n 8 reads)
	refuses "or its start" 'cut short.* 500 to 20000' <(sed 7d reads)
	refuses "delays of one's own that never idle" 'no idle latency' <(mlc -gdelays 30000 | head -n 8)
	refuses "a --reads that no table needs" 'leave it out' --reads 50 reads
	refuses "a buffer that fits in the cache" 'larger than the caches' <(mlc -b1m 30000 5)
	refuses "one mix twice" 'reads already has a curve for 100%' reads whole
	refuses "two memories" 'one memory' reads <(mlc -W2 30000 90)
	refuses "an endless file" 'over the limit' /dev/zero
	refuses "too many points" 'at most 1024 points' <(cat reads && seq -f '%g 300 1000' 20001 21022)
}

test_json() {
	echo '{"50": [[44, 600], [0.5, 215]], "75": [], "100": [[0, 210.4], [32, 500]]}' >mess
	echo '{"100": [[-90, 500], [30000, 1000]]}' >profet
	echo '{"100": [[100, 300], [2000, 900]]}' >either

	check_eq "Mess's are GB/s and ns" "$(figures mess)" '[210,32000,22000,[100,50]]'
	refuses "PROFET's need their clock" 'ambiguous.*--clock' profet
	check_eq "and are then MB/s and cycles" "$(figures --clock 2.5GHz profet)" '[200,30000,0,[100]]'
	check_json "a bandwidth that smoothing took below 0 is 0" "$(import --json --clock '2500 mhz' profet)" \
		'.curves[0].points[0] == { latency_ns: 200, bytes_per_s: 0 }'
	check_eq "or MB/s and ns" "$(figures --latency-unit ns profet)" '[500,30000,0,[100]]'
	refuses "a peak that fits both units" 'ambiguous.*--bandwidth-unit' either
	check_eq "takes the one that is given" "$(figures --bandwidth-unit GB/s either)" '[300,2000000,0,[100]]'
	refuses "a unit that cannot be" 'no bandwidth' --bandwidth-unit GB/s profet
	refuses "two units for the latency" 'either' --clock 2GHz --latency-unit ns profet
	refuses "a clock without its unit" '2\.3GHz' --clock 2 profet
	refuses "a bandwidth far below 0" 'no bandwidth' <(echo '{"100": [[-9, 200], [30, 400]]}')
	refuses "a key that is no share" "'101' is not a percentage" <(sed s/100/101/ mess)
	refuses "a key twice" duplicate <(sed s/75/50/ mess)
	refuses "a point of three numbers" "point 1 of '50'" <(sed 's/600/600, 1/' mess)
	refuses "a comment" ':1: .*expected' <(echo '// from the lab' && cat mess)
	refuses "other JSON" "'a' is no list" <(echo '{"a": 1}')
	refuses "no points" 'no curve' <(echo '{"100": []}')
	refuses "too many curves" 'at most 128 curves' <(jq -n '[range(129) | { ("\(. / 2)"): [[1, 200]] }] | add')
}

# kept FILE... prints the device as pmemu.conf has it.
kept() { import "$@" >kept.conf && PMEMU_CONFIG=kept.conf pmemuctl devices show card --json; }

test_device() {
	local file=$'a "b\\\n\xff' name

	cp reads "$file"
	import "$file" one-to-one >pmemu.conf
	check_eq "what is printed is a pmemu.conf, whatever the file's name" \
		"$(PMEMU_CONFIG=pmemu.conf pmemuctl devices --json | jq -c '.devices[-1] | del(.curves)')" \
		"$(import --json "$file" one-to-one | jq -c 'del(.curves)')"
	check_json "with the curves" "$(kept reads one-to-one)" '.curves | map([.read_pct, (.points[] | .[])]) == [
		[100, 240, 7e8, 310, 90005e5, 901, 3e10], [50, 240, 7e8, 310, 90005e5, 901, 4e10]]'
	jq -n '[range(51) | { ("\(100 - .)"): [range(1000) / 1000 | [30 * ., 200 / (1.2 - .)]] }] | add' >fine
	check_json "of many, it keeps the usual mixes" "$(kept fine)" '[.curves[].read_pct] == [100, 85, 75, 67, 50]'
	# shellcheck disable=SC2016
	check_json "and points that keep to the shape" "$(kept fine)" '.curves[0].points |
		[range(1; length) as $i | [.[$i - 1, $i]] | (map(.bytes_per_s) | add / 6e10) as $load |
		(map(.latency_ns) | add / 2) * (1.2 - $load) / 200] | length > 5 and min > 0.99 and max < 1.03'
	check_json "a latency that falls with the load is noise" \
		"$(kept <(echo '{"100": [[1, 200], [5, 190], [10, 320], [20, 300], [30, 900]]}'))" \
		'[.curves[0].points[].latency_ns] == [200, 200, 300, 300, 900]'
	refuses "peaks that are far apart" 'times apart' reads <(mlc -W5 600000)
	for name in 'my card' 2nd True ''; do
		check_exit "'$name' is no name" 2 my-card pmemuctl devices import --name "$name" reads
	done
	check_exit "a name is needed" 2 --name pmemuctl devices import reads
	refuses "and a file" FILE
}

# real NAME WANTED ARGUMENT...
real() {
	if cd "$measured" 2>/dev/null; then
		check_eq "$1" "$(figures "${@:3}" | jq -c '.[3] |= length')" "$2"
	else
		skip "$1" "there is no ../shared"
	fi
}

test_mlc
test_json
test_device
real "a CXL card" '[250,48039,46985,4]' mlc/cxl/log_d0_c16_w{0,2,5,6}_r0
real "MLC 3.1a, whole" '[64,110656,0,1]' mlc/whole/ivybridge_mlc.txt
real "MLC 3.10, whole" '[92,210643,0,1]' mlc/whole/skylake_mlc.txt
real "Mess's curves" '[117,240602,82470,33]' curves/mess-sapphire-rapids-ddr5.json
real "PROFET's" '[176,34362,56821,51]' --clock 2.3GHz curves/profet-cascade-lake-remote.json
finish
