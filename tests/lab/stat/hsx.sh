#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu hsx --nodes 2 --smp 4
# kernels: 6.1
# when: full
#
# A CBo counts the traffic of its own socket's cores, wherever the memory is.

# shellcheck source=tests/lab/lib/stat.bash
. tests/lab/lib/stat.bash

check_traffic cbox/event=0x35,umask=0x3,filter_opc=0x182/ cbox/event=0x37,umask=0x1/ \
	data_reads writebacks 2

finish
