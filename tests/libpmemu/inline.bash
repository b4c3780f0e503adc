# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the tests of pmemu_inline.h ask of each compiler.

. tests/lib.sh

BUILD=$(realpath "${BUILD:-build}")
inline=(-include include/pmemu_inline.h -L"$BUILD" "-Wl,--no-as-needed,-lpmemu,-rpath,$BUILD")

sites() { "$BUILD/lab/bin/count-flushes" "$@"; }
disassembled() { objdump -d "$1" | grep -cP '\t(clflush|clflushopt|clwb) '; }

check_covered() { check_eq "$1" "$(sites "$tmp/built")" "$(disassembled "$tmp/built" | grep -vx 0) 0"; }

# test_compiler CC CXX
test_compiler() {
	local flags

	for flags in -O0 -O2 '-O3 -fno-pie -no-pie' '-O2 -flto'; do
		# shellcheck disable=SC2086
		must "$1" $flags -D_GNU_SOURCE -I. -Iinclude -mclwb -mclflushopt -pthread "${inline[@]}" \
			-o "$tmp/built" tests/libpmemu/uses-inline.c
		check_covered "$1 $flags: each flush is hooked"
		if ! grep -qw clwb /proc/cpuinfo; then
			skip "$1 $flags: each is charged" "this CPU has no CLWB"
			continue
		fi
		check "$1 $flags: each is charged once, and drained by each fence" "$tmp/built" forms
		check "$1 $flags: its block is known, however it is addressed" "$tmp/built" addresses
		check "$1 $flags: no register, flag or red zone changes" "$tmp/built" registers
	done

	cat >"$tmp/late.c" <<'END'
#define _GNU_SOURCE 1
#include <emmintrin.h>
#include <sched.h>
#ifdef __cplusplus
#include <atomic>
#include <memory>
#endif
int main(void)
{
	static char line;

	_mm_clflush(&line);
	_mm_mfence();
	__sync_synchronize();
	return sched_getcpu() < 0;
}
END
	echo 'int other(void) { return 0; }' >"$tmp/other.c"
	printf '\t.section .note.GNU-stack, "", @progbits\n' >"$tmp/plain.S"
	for flags in "$1 -std=c89" "$1 -masm=intel" "$1 -flto $tmp/other.c" "$1 $tmp/plain.S" \
		"$1 -shared -fPIC" "$2 -x c++ -std=c++17"; do
		# shellcheck disable=SC2086
		must $flags -O2 -Wall -Wextra -pedantic -Werror "${inline[@]}" -o "$tmp/built" "$tmp/late.c"
		check_covered "${flags//$tmp\//}: it builds with no warning, and is hooked"
	done
}
