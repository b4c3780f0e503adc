# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

. tests/lib.sh

shim=$(realpath "${BUILD:-build}/libpmemu-settle.so")
# A runtime that waits in libc would settle there.
export OMP_WAIT_POLICY=active

# build COMPILER NAME FLAG...
build() {
	must "$1" -O2 -I. -Iinclude -rdynamic -o "$tmp/$2" "tests/libpmemu/runtimes/$2.c" "${@:3}"
}

# settles NAME COMMAND...
settles() {
	capture env LD_PRELOAD="$shim" "${@:2}"
	check_eq "$1" "$status$stderr" 0
}

# The ways in which a program can be bound to a function.
# shellcheck disable=SC2034 # the tests use it
bindings=('-Wl,-z,lazy' '-Wl,-z,now' '-fno-plt' '-fno-pie -no-pie')
