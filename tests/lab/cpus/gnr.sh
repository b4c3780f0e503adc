#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu gnr
# kernels: 6.1
# when: full
#
# Granite Rapids.

# shellcheck source=tests/lab/lib/core.bash
. tests/lab/lib/core.bash
# shellcheck source=tests/lab/lib/encodings.bash
. tests/lab/lib/encodings.bash

check_cpu stalls '0x24340a6 0x9430947 / 0x220 0x6000000ff' '^0x43012a .* / 0x3f3fc04477 '

finish
