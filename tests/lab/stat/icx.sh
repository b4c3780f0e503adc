#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu icx --nodes 2
# kernels: 6.1
# when: full
#
# The uncore of Ice Lake-SP, whose 40 CHAs lie in three ranges.

# shellcheck source=tests/lab/lib/stat.bash
. tests/lab/lib/stat.bash

check_traffic "$reads" "$writes" home_reads home_writes 40
check_iio 6

finish
