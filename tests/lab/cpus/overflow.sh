#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu zen3
# lab: --cpu zen4
# lab: --cpu hsx
# lab: --machine cloud
# kernels: 6.1
# when: full
#
# The overflow interrupt on other counters than Skylake's.

. tests/lab/lib/overflow.bash

check_overflows load

finish
