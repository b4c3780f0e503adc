#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu spr
# kernels: 6.12
# when: full
#
# Write latency and bandwidth where the plain LLC-miss event leaves prefetches out.

. tests/lab/lib/device.bash

checks_of_write_latency
checks_of_bandwidth

finish
