#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# needs: library-users
#
# libpmemu-settle.so settles once in each call, and changes nothing else.

. tests/lib.sh

BUILD=$(realpath "${BUILD:-build}")
shim=$BUILD/libpmemu-settle.so
locks=$BUILD/lab/bin/uses-locks

# clocks_and_locks LIBRARY: those that it defines.
clocks_and_locks() {
	nm -D --defined-only --without-symbol-versions "$1" | awk '{ print $3 }' | sort -u |
		grep -E -e '^(clock_gettime|gettimeofday|timespec_get)$' \
			-e '^(pthread_(mutex|spin|rwlock|cond|barrier)|sem|mtx|cnd)_[a-z]*(lock|wait|signal|broadcast|post)$'
}

# build NAME FLAG...
build() { must cc -D_GNU_SOURCE -I. -Iinclude -o "$tmp/$1" tests/libpmemu/uses-locks.c "${@:2}"; }

# silent NAME LIBRARIES COMMAND...: a library that fails to preload only says so.
silent() {
	capture env LD_PRELOAD="$2" "${@:3}"
	check_eq "$1" "$status$stderr" 0
}

check_eq "the shim has each of libc's clocks, locks, conditions, barriers and semaphores" \
	"$(clocks_and_locks "$shim")" "$(clocks_and_locks "$(cc -print-file-name=libc.so.6)")"

silent "libc alone does what the test expects" '' "$locks" old
silent "so it does behind the shim, with both layouts of a condition" "$shim" "$locks" old
build counting -DCOUNT -rdynamic
silent "each call settles once" "$shim" "$tmp/counting"
check_exit "which it does not without the shim" 1 nr_settlements "$tmp/counting"

silent "jemalloc, which locks before any constructor, starts behind it" "$shim libjemalloc.so.2" "$locks"
silent "and before it" "libjemalloc.so.2 $shim" "$locks"
silent "signal handlers persist beside it" "$BUILD/libpmemu-pmdk.so $shim" "$BUILD/lab/bin/uses-signals" fork

# As libfaketime does.
cat >"$tmp/1970.c" <<'END'
#include <time.h>
int clock_gettime(clockid_t clock, struct timespec *now) { *now = (struct timespec){ 42 }; return 0; }
END
for style in gnu sysv; do
	must cc -shared -fPIC -Wl,--hash-style=$style -o "$tmp/1970.so" "$tmp/1970.c"
	check_eq "a user's own clock behind it is the one that is read: $style hash" \
		"$(LD_PRELOAD="$shim $tmp/1970.so" date +%s)" 42
done

for sanitizer in address thread; do
	build $sanitizer -fsanitize=$sanitizer
	silent "-fsanitize=$sanitizer starts behind it, and reports nothing" "$shim" "$tmp/$sanitizer"
done

# As pmemuctl names it.
for_platform="$BUILD/settle/\${PLATFORM}.so"
check_match "the loader finds it by the platform's name" \
	"$(LD_PRELOAD=$for_platform cat /proc/self/maps)" libpmemu-settle.so
# shellcheck disable=SC2016
echo 'void _start(void) { asm("int $0x80" :: "a"(1), "b"(0)); }' >"$tmp/32.c"
must cc -m32 -nostdlib -pie -o "$tmp/32" "$tmp/32.c"
silent "a 32-bit child says nothing" "$for_platform" "$tmp/32"
check_match "as it would of the 64-bit library" "$(LD_PRELOAD=$shim "$tmp/32" 2>&1)" ELFCLASS64

check "with no target, pmemu_settle() seldom makes a system call" "$BUILD/lab/bin/uses-settle" idle

finish
