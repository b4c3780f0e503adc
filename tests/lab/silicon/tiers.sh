#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --fake-nodes 3
# lab: --no-load --machine spr-snc-cxl
# needs: tiers-programs
# debug: no
#
# The lab's memory where only part is slow: nodes, files, and a second tier.

. tests/lab/lib/device.bash

PATH=$BUILD/bench:$PATH
steps=100000 files=/dev/shm/slow other=/dev/shm/other
export PMEMU_CONFIG=$tmp/pmemu.conf

# slowed NAME NS 'DEVICE OPTIONS' TIERS_ARGUMENT...: a step stalls NS longer than on DRAM.
slowed() {
	local options stall_ns

	read -ra options <<<"$3"
	mark
	must labctl time -o /dev/null "${options[@]}" -- taskset -c 1 tiers -f "$near" "${@:4}" $steps >/dev/null
	take_stock
	stall_ns=$(($(counted l3_stall_ns) - 67 * $(counted load_misses)))
	# Starting the program takes misses too, and some may be slow.
	check_range "$1" $((stall_ns / steps)) $(($2 * 97 / 100)) $(($2 + 10))
}

# The node of CPU 1, and the two others.
near=0 beside=1
[[ -z $PMEMU_LAB_MACHINE ]] || near=1 beside=0
must taskset -pc 1 $$ >/dev/null
must mkdir -p $files/below
must numactl --membind $near fallocate -l 4M $files/below/file
must numactl --membind $near fallocate -l 4M $other
cat >"$PMEMU_CONFIG" <<END
devices = {
	node = { latency = "900ns"; slow_node = 2; };
	file = { latency = "900ns"; slow_path = "$other"; };
	limited = { bandwidth = "1GB/s"; slow_node = 2; };
};
END

slowed "a slow node" 100 "--latency 500ns --slow-node 2" -s 2 chase 25
slowed "a list of them" 300 "--latency 500ns --slow-node $beside,2" -s $beside -t 2 chase 50 25
slowed "a second tier, by node" 300 "--latency 500ns --slow-node $beside --second-tier node" \
	-s $beside -t 2 chase 25 25
slowed "pages are slow where they have moved to" 200 "--latency 500ns --slow-node 2" -s 2 move 0

by_path="--latency 500ns --slow-path $files"
slowed "a file below a slow folder" 300 "$by_path" -s $files/below/file chase 75
slowed "not another file" 0 "$by_path" -s $other chase 100
slowed "a second tier, by path" 300 "$by_path --second-tier file" \
	-s $files/below/file -t $other chase 25 25

# The file's pages are those of a node that is not the first.
must numactl --membind 2 fallocate -l 4M $files/far
slowed "a file on any node" 400 "$by_path" -s $files/far chase 100

must labctl device --latency 500ns --slow-path $other
must labctl time -o /dev/null --latency 500ns --slow-path $files -- true
check_eq "a timed command puts the pages back" "$(lookup "$(labctl device)" pages)" 1024
must labctl device --latency 100ns

check_exit "a node that is not there" 125 '0 to 2, not 3' labctl device --slow-node 1-3
check_exit "a range that descends" 125 '--slow-node' labctl device --slow-node 2-1
check_exit "a file that is not there" 125 'No such file' labctl device --slow-path $files/none
check_exit "or not in memory" 125 'not on tmpfs' labctl device --slow-path COPYING
check_exit "a node of both tiers" 125 'second tier' labctl device --slow-node 2 --second-tier node
check_exit "a second tier with a limit" 125 'no bandwidth' labctl device --second-tier limited

finish
