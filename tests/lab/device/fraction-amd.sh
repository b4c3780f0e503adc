#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --cpu zen3
# when: full
#
# A slow fraction where no stalls are counted.

. tests/lab/device/fraction.sh
