#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1 --nodes 2
# kernels: 6.12
#
# The short form of `make stress`: a little of each part, with a fixed seed.

# shellcheck source=tests/stress/parts.bash
. tests/stress/parts.bash

seed=1 backend=direct

all_storms 0 1
each_fault 40
sabotages
bad_requests 300
backend=perf
sabotages
check_released
finish
