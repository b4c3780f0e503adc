#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1 --nodes 2
# kernels: 6.12
#
# The short form of `make stress`: a little of each part, with a fixed seed.

. tests/stress/parts.bash

seed=1 backend=direct

# The tools' trial of the counters takes minutes amid all the others: see stress-tools.sh.
mapfile -t others < <(storm list $backend | grep -vxE 'clients|daemon')
trial "all storms but the tools'" storm 0 1 "${others[@]}"
each_fault 40
sabotages
bad_requests 300
backend=perf
sabotages
check_released
finish
