#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --fake-nodes 2
#
# The delay follows the pages that a running target moves with move_pages().

. tests/lab/lib/migrant.bash

steps=100000

start_migrant 0
check_slow "pages on node 0 are fast" 0 10
tell move 1
check_slow "moved to node 1, they are slow" 90 110
tell move 0
check_slow "and moved back, fast again" 0 10
stop_migrant

finish
