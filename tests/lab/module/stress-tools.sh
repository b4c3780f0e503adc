#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1 --nodes 2
# kernels: debug
# when: full
#
# The storms that stress.sh leaves out on the debug kernel. Together they can outlast a boot's time.

. tests/stress/parts.bash

seed=1 backend=direct

trial "the tools' storms" storm 0 1 clients daemon hotplug unload
check_released
finish
