#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu icx
# kernels: 6.1
# when: full
#
# Ice Lake-SP: store stalls take a counter mask, and traffic an offcore event.

# shellcheck source=tests/lab/lib/core.bash
. tests/lab/lib/core.bash
# shellcheck source=tests/lab/lib/encodings.bash
. tests/lab/lib/encodings.bash

check_cpu stalls '0x24340a6 0x64306a3 / 0x220 0x6000000ff' '^0x4301b7 .* / 0x3fbfc027f7 '

finish
