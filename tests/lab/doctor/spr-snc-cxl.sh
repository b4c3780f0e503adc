#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --machine spr-snc-cxl
# kernels: 6.1
# when: full
#
# doctor's verdict is what run then does, and selftest agrees.

# shellcheck source=tests/lab/lib/doctor.bash
. tests/lab/lib/doctor.bash

check_machine

finish
