#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu zen4 --speed 10 --nodes 2
# kernels: 6.12
#
# A storm of mappings and pages by IBS, which tags nothing under --no-spin.

. tests/stress/parts.bash

seed=1 backend=perf

trial "mappings and pages change under two tiers" storm 0 1 tiers
check_released
finish
