#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The presets, and what is refused before the module is asked.

. tests/lib.sh

build=$(realpath "${BUILD:-build}")
PATH=$build:$PATH
export PMEMU_CONFIG=$tmp/pmemu.conf PMEMU_STATE_DIR=$tmp/state
: >"$PMEMU_CONFIG"

listed=$(pmemuctl devices --json)
check_json "each preset has a source, a write-back and a flush" "$listed" \
	'.devices | length >= 10 and all(.source and .write_latency_ns and .flush_latency_ns)'
check_json "optane-100-dimm builds on optane-100" "$listed" \
	'.devices[] | select(.name == "optane-100-dimm") | [.read_latency_ns,
	.read_bandwidth_bytes_per_s, .write_bandwidth_bytes_per_s] == [305, 6600000000, 2300000000]'
check_match "the table has units" "$(pmemuctl devices)" 'optane-100 +305ns +62ns +62ns +39.4GB/s +13.9GB/s'
pmemuctl config check daemon/devices.conf >"$tmp/printed" 2>/dev/null
check_eq "the presets load again as they are printed" \
	"$(PMEMU_CONFIG=$tmp/printed pmemuctl devices --json | jq 'del(.devices[].preset)')" \
	"$(jq 'del(.devices[].preset)' <<<"$listed")"

install -D "$build/pmemuctl" "$tmp/bin/pmemuctl"
check_exit "missing presets are named" 1 'share/pmemu/devices.conf.*install' "$tmp/bin/pmemuctl" devices
install -D daemon/devices.conf "$tmp/share/pmemu/devices.conf"
check_eq "an installed program finds them" "$("$tmp/bin/pmemuctl" devices --json)" "$listed"

echo 'devices = { cxl-a = { preset = "cxl-a"; latency = "1us"; }; };' >"$PMEMU_CONFIG"
check_json "the file's device hides a preset" "$(pmemuctl devices --json)" \
	'[.devices[] | select(.name == "cxl-a") | .read_latency_ns, .read_bandwidth_bytes_per_s] == [1000, 24000000000]'

echo 'devices = { user = { latency = "1us"; kernel_time = false; }; };' >"$PMEMU_CONFIG"
check_json "kernel time is listed as charged, unless a device says otherwise" "$(pmemuctl devices --json)" \
	'[.devices[] | select(.kernel_time | not) | .name] == ["user"]'

show=(pmemuctl devices show)
cat >"$tmp/curves.conf" <<-END
	devices = {
		card = { curves = ( { points = [ "200ns at 1GB/s", "500ns at 8GB/s" ]; },
			{ reads = "50%"; points = [ "900ns at 10GB/s" ]; } ); };
		far = { preset = "card"; latency = "300ns"; read_bandwidth = "4GB/s"; write_bandwidth = "none"; };
		flat = { preset = "card"; curves = (); };
		unlimited = { preset = "card"; read_bandwidth = "unlimited"; };
	};
END
curves=$(PMEMU_CONFIG=$tmp/curves.conf pmemuctl devices --json | jq '.devices[-4:]')
check_json "other figures shift and scale the curves" "$curves" \
	'[.[1].curves[].points[][]] == [300, 5e8, 600, 4e9, 1000, 5e9]'
check_json "which an empty list ends, as no ceiling does" "$curves" 'map(.curves | length) == [2, 2, 0, 0]'
pmemuctl config check "$tmp/curves.conf" >"$tmp/printed" 2>/dev/null
check_eq "curves load again as they are printed" \
	"$(PMEMU_CONFIG=$tmp/printed pmemuctl devices --json | jq '.devices[-4:]')" "$curves"
check_match "show has each one's ends" "$(PMEMU_CONFIG=$tmp/curves.conf "${show[@]}" card --plot "$tmp/card.svg")" \
	'100% reads: 200ns at 1GB/s to 500ns at 8GB/s.*50% reads: 900ns at 10GB/s'
check_eq "and draws them" "$(grep -cE '<text>[0-9]+%<' "$tmp/card.svg")" 2

check_eq "show gives a preset as the list does" "$("${show[@]}" cxl-b --json | jq .)" \
	"$(jq '.devices[] | select(.name == "cxl-b")' <<<"$listed")"
check_json "and one's own as no preset" "$("${show[@]}" --json user)" '.preset == false'
check_match "its text has the figures and the source" "$("${show[@]}" optane-100)" '305ns.*Izraelevitz'
check_exit "it takes one name" 2 'one device' "${show[@]}" cxl-a cxl-b
check_exit "that it knows" 1 "did you mean 'optane-100'" "${show[@]}" optane100
check "it draws a device" "${show[@]}" optane-100 --plot "$tmp/device.svg"
check_match "with its name, and a curve for each mix" "$(<"$tmp/device.svg")" 'on optane-100 .GB/s'
check_eq "which are three" "$(grep -cE '<text>(100|67|50)%<' "$tmp/device.svg")" 3
check_exit "but not one with no bandwidth" 1 'lacks one' "${show[@]}" user --plot "$tmp/none.svg"
check "which leaves no file" test ! -e "$tmp/none.svg"
check_exit "a picture that cannot be saved is an error" 1 'cannot write to' \
	"${show[@]}" cxl-a --plot "$tmp/absent/device.svg"

check_exit "a mistyped preset" 125 "did you mean 'optane-100'" pmemuctl run --device optane100 -- true
check_exit "a synonym is no second option" 125 'given twice' pmemuctl run --latency 1us --read-latency 2us -- true
check_exit "a device needs a figure" 125 'is missing' pmemuctl run --slow-node 1 -- true
check_exit "a fraction is a percentage" 125 'no unit.*75%' pmemuctl run --latency 1us --slow-fraction 0.75 -- true
check_exit "of up to 100" 125 '0 to 100' pmemuctl run --latency 1us --slow-fraction 101% -- true
check_exit "and no node is slow beside it" 125 'give only one' \
	pmemuctl run --latency 1us --slow-fraction 75% --slow-node 1 -- true
check_exit "a bandwidth in bits" 125 'bandwidth: .*bits' pmemuctl run --bandwidth 10Gb/s -- true

sweep=(pmemuctl sweep --latency '300ns,1us')
check_exit "sweep needs a list" 2 'nothing to sweep' pmemuctl sweep -- true
check_exit "and block sizes alone slow nothing" 2 'nothing to sweep' pmemuctl sweep --block-size 64B,256B -- true
check_exit "a range of them must double" 2 'no power of two.*x2' pmemuctl sweep --latency 1us --block-size 64B..1KiB -- true
check_exit "a fraction alone slows nothing" 2 'nothing to sweep' pmemuctl sweep --slow-fraction 25%,50% -- true
check_exit "a range of them cannot double from 0" 2 'leads nowhere' "${sweep[@]}" --slow-fraction 0%..50%:x2 -- true
check_exit "nor step by 0" 2 'leads nowhere' "${sweep[@]}" --slow-fraction 10%..50%:0% -- true
check_exit "nor go with a slow node" 2 'give only one' "${sweep[@]}" --slow-fraction 50% --slow-node 1 -- true
check_exit "sweep needs a command" 2 'no command' "${sweep[@]}" --csv "$tmp/out" --
check_exit "a plot's kind is known" 2 '\.svg, \.png or \.pdf' "${sweep[@]}" --plot a.jpg -- true
check_exit "standard output takes one format" 2 'both' "${sweep[@]}" --csv --json -- true
check_exit "a metric has a column to itself" 2 "column 'status'" "${sweep[@]}" --metric status=x -- true
check_exit "a grid has a limit" 2 '2500 combinations' \
	pmemuctl sweep --latency 1us..50us:1us --write-latency 1us..50us:1us -- true

measure=(pmemuctl devices measure --name card)
check_exit "a measurement needs a node" 2 '[-]-node' "${measure[@]}"
check_exit "that has memory" 1 'node 9999 has no memory' "${measure[@]}" --node 9999
check_exit "and a core for the load" 1 'second core' \
	taskset -c "$(grep -oP 'Cpus_allowed_list:\s*\K\d+' /proc/self/status)" "${measure[@]}" --node 0

# 2 million misses in 1 s, each 200 ns longer, two at a time.
printf '%s\n' '1000.00,msec,task-clock' '3000000000,,cycles' \
	'1500000,,ls_dmnd_fills_from_sys.mem_io_local' '500000,,ls_dmnd_fills_from_sys.mem_io_remote' \
	'0,,de_dis_dispatch_token_stalls1.store_queue_rsrc_stall' >"$tmp/zen"
predict=(pmemuctl predict --json --cpu AuthenticAMD-25-1-1 --dram-latency 100ns --latency 300ns)
check_json "predict counts misses where stalls are not counted" "$("${predict[@]}" --parallelism 2 "$tmp/zen")" \
	'.model == "unified" and .coarse and .slowdown == 1.2'
echo '276666667,,l2_fill_pending.l2_fill_busy' >>"$tmp/zen"
check_json "or finds from their time in flight that they came in pairs" "$("${predict[@]}" "$tmp/zen")" \
	'(.coarse | not) and (.slowdown * 1000 | round) == 1200'
sed -i 1d "$tmp/zen"
check_exit "for which it needs the time" 1 'task-clock' "${predict[@]}" "$tmp/zen"

finish
