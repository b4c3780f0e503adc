#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# when: full
#
# pmemu_inline.h under Clang, which takes long to install.

. tests/libpmemu/inline.bash

test_compiler clang clang++

finish
