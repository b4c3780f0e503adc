#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-load --machine zen4-nps4
# kernels: 6.12
# when: full
#
# predict counts misses on AMD.

. tests/lab/lib/predict.bash

check_chase '.coarse | not'
finish
