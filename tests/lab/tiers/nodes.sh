#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu spr --fake-nodes 3
# kernels: 6.12
#
# Slow nodes on one socket, pages that move between them, and two tiers.

. tests/lab/lib/tiers.bash

sampled --slow-node 1 -- placed anonymous node 1 load $steps
check_share "a fake node is slow" 100
check_json "the report has it as a number and as a list" "$report" \
	'.slow_node == 1 and .slow_nodes == [1] and .slow_memory == "node 1" and .placement == null'
sampled --slow-node 1 -- placed anonymous node 2 load $steps
check_share "another is not" 0
sampled --slow-node 1-2 -- placed anonymous node 1 load $((steps / 2)) node 2 load $((steps / 2))
check_share "both of a list are" 100
# The shares take some milliseconds to follow.
sampled --slow-node 1 -- placed anonymous node 0 load $steps node 1 load $((3 * steps))
steps=$((3 * steps)) check_share "pages are slow from when they are moved there" 100

export PMEMU_CONFIG=$tmp/pmemu.conf
cat >"$PMEMU_CONFIG" <<'END'
devices = {
	far = { latency = "900ns"; slow_node = 2; };
	narrow = { read_bandwidth = "100MB/s"; slow_node = 2; };
	near = { latency = "500ns"; slow_node = 1; second_tier = "far"; };
	anywhere = { latency = "900ns"; };
};
END
sampled --device near -- placed anonymous node 2 load $((steps / 2))
check_share "a second tier has its own latency" 100
check_json "and its own part of the report" "$report" \
	'.second.read_latency_ns == 900 and .second.computed_ns > 0.95 * .computed_ns'
sampled --slow-node 1 --second-tier narrow -- placed anonymous node 2 load $steps
check_range "or its own bandwidth" "$(got read_bandwidth_delay_ns)" $((steps * 100)) $((steps * 700))
sampled --slow-node 1 --second-tier narrow -- placed anonymous node 1 load $steps
check_share "which the first does not draw on" 100

run=(pmemuctl run "${calibrated[@]}" --latency 500ns)
refused "two tiers cannot have one node" 125 'same memory' "${run[@]}" --slow-node 1,2 --second-tier far -- true
refused "and each needs memory" 125 'each must say' "${run[@]}" --slow-node 1 --second-tier anywhere -- true
refused "a list's nodes must be there" 125 'no node 5' "${run[@]}" --slow-node 1,5 -- true

finish
