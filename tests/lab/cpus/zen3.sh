#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu zen3
# kernels: 6.1
# when: full
#
# Zen 3 counts misses, in other registers, and has no counter of reference cycles.

# shellcheck source=tests/lab/lib/core.bash
. tests/lab/lib/core.bash
# shellcheck source=tests/lab/lib/encodings.bash
. tests/lab/lib/encodings.bash

check_cpu misses '0x410076 0x434843 / ' '^0x410076 0x431f72 0x434843 0x434844 /'

finish
