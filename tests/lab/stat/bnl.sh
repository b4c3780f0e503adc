#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu bnl
# kernels: 6.1
# when: full
#
# Bonnell can emulate nothing, but it can count.

. tests/lab/lib/stat.bash

check_core "$instructions" instructions
refused "it has no boxes" 125 'perf stat -e' pmemuctl stat -e "$reads" -- true

finish
