#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu spr --speed 10 --nodes 2 --cache-kernel
# lab: --cpu zen4 --speed 10 --nodes 2 --cache-kernel
# kernels: 6.1 6.12
# when: full
#
# More rounds of the sampled storms, with samples inside the kernel's own changes too.

. tests/stress/parts.bash

seed=2 backend=perf

trial "mappings and pages change under three targets" storm 0 2 paths nodes tiers
check_released
finish
