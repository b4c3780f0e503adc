#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu spr
# kernels: 6.12
#
# A device with curves: its latency follows its load, and writes share the reads' link.
# Its runs are short, and so need a CPU that counts dirty lines under a write bandwidth.

. tests/lab/lib/device.bash

export PMEMU_CONFIG=$tmp/pmemu.conf
cat >"$PMEMU_CONFIG" <<-END
	devices = {
		wide = { curves = ( { points = [ "400ns at 100GB/s", "900ns at 200GB/s" ]; } ); };
		steep = { curves = ( { points = [ "300ns at 0MB/s", "20300ns at $limit" ]; } ); };
		link = { curves = ( { points = [ "100ns at $limit" ]; } ); write_bandwidth = "$limit"; };
		duplex = { curves = ( { points = [ "100ns at $limit" ]; },
			{ reads = "55%"; points = [ "100ns at 20MB/s" ]; } ); write_bandwidth = "1GB/s"; };
	};
END

missed() { counted load_misses store_misses; }

measure "--device wide" load 20000
check_delay "an idle device has its idle latency" "$(missed)" 400
check_json "the report has the curves" "$report" '[.curves[].points[][]] == [400, 1e11, 900, 2e11]'

ready load 20000
emulate --device wide
must labctl latency 150
let_go
must labctl latency 100
collect "$pid"
check_near "what a loaded host has added is not charged again" "$(got computed_ns)" $(($(missed) * 250)) 2

# One line is in flight: load * (300 + 20000 * load) = 6400 gives 11.5 us. A busy host
# lessens the load, and a ceiling alone would give less than a line's time.
measure "--device steep" load 20000
note "a lone chase: $(($(got computed_ns) / $(missed))) ns a miss"
check_range "a chase meets the latency of its own load" "$(got computed_ns)" \
	$(($(missed) * line_ns * 11 / 10)) $(($(missed) * 12000))
check_near "of which the idle part is the read latency's" "$(got read_latency_delay_ns)" $(($(missed) * 200)) 3

measure "--device link" dirty 10000 syscalls 1
check_limited "reads and writes share a link" "$(counted load_misses store_misses writebacks)"

measure "--device duplex" dirty 30000 syscalls 1
lines=$(counted load_misses store_misses writebacks)
check_floor "a mix has the peak of its own curve" $((lines / 2))
check_range "  which is twice the reads'" "$(settled)" 1 $((lines * line_ns * 65 / 100))

measure "--device duplex --no-inject" dirty 30000 syscalls 1
check_range "so it has under --no-inject" "$(got computed_ns)" 1 $((lines * line_ns * 65 / 100))

must labctl device --device cxl-a --bandwidth $limit
ready dirty 2000
let_go
must labctl device --latency 100ns
check_floor "the lab's own CXL has one link too" "$(counted load_misses store_misses writebacks)"
check_exit "but it follows no curve" 125 'does not follow curves' labctl device --device cxl-asic

sleeper
first=$pid
emulate --device steep --share job
sleeper
refused "a share has one set of curves" 1 'other bandwidths or curves' \
	pmemuctl start "${calibrated[@]}" --pid "$pid" --latency 300ns --read-bandwidth $limit --share job
emulate --device steep --share job
check "but its targets can change them in turn" \
	pmemuctl set --pid "$pid" --device link --write-bandwidth none
finish_off "$pid"
check_json "set shifts and scales them" \
	"$(pmemuctl set --pid "$first" --json --latency 400ns --read-bandwidth 20MB/s)" \
	'[.curves[].points[][]] == [400, 0, 20400, 2e7]'
check_json "and --device replaces them" "$(pmemuctl set --pid "$first" --json --device remote-socket)" '.curves == []'

# Sets a device with a read latency and curves of so many letters.
id=$(field "$(pmemuctl status --json --pid "$first")" id)
for length in 7 100 700; do
	check_match "$length bytes that are no curves are refused" \
		"$(send-request 4 1="$id" 4+ 1=300 10/$length end 2>/dev/null)" 'curves are cut short'
done
finish_off "$first"

finish
