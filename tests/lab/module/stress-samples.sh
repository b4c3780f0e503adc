#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1 --nodes 2
# kernels: 6.12
#
# The short form of `make stress` for targets that take samples, by PEBS.

. tests/stress/parts.bash

seed=1 backend=perf

trial "mappings and pages change under three targets" storm 0 1 paths nodes tiers
each_fault 10 samples
trial "bad requests from the root" bad-requests 1000 root
check_match "some of which made two tiers" "$stdout" ' [1-9][0-9]* targets of two tiers'
trial "bad requests from a member, who reads no other's profile" bad-requests 300 member
check_released
finish
