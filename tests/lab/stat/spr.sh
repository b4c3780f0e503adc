#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu spr --nodes 2
# kernels: 6.1
# when: full
#
# The uncore of Sapphire Rapids.

# shellcheck source=tests/lab/lib/stat.bash
. tests/lab/lib/stat.bash

check_traffic "$reads" "$writes" home_reads home_writes 12
check_iio 12

finish
