#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine firmware --nodes 2
# kernels: 6.12
# when: full
#
# Two sockets whose firmware holds a counter.

. tests/lab/lib/nodes.bash

check_plain_run 1
check_each_node 1 0 0 1

finish
